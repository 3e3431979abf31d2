package genetic

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/integers"
	"geotour/vrp"
	"geotour/vrp/internal/neighbours"
)

const (
	depot          = 0  //kernel:share
	neighbourCount = 16 // of a stop, towards which it may move
	// mostPenalty keeps the cost of a plan with breeding.MostStops routes within 64 bits.
	mostPenalty geo.Cost = 1 << 48
	// Effort counts positions brought up to date, and effortOfVisit for each look at a stop. Its bound only
	// binds from some 3,000 stops on, where it keeps a launch short and a cancel quick.
	usualEffort, effortOfVisit = 15_000_000, 200 //kernel:share
	noLimit                    = 1 << 62
)

// rules are the numbers of a model, as they begin the card's copy.
//
//kernel:share
type rules struct {
	stops, width int64 // width of a list of neighbours
	capacity     vrp.Load
	maxStops     int64
	maxLength    geo.Cost
	// penalty is what an impossible leg or trip costs: more than the whole of the plan to start from.
	penalty geo.Cost
	// firstRate is the lowest fine for a step of load over the capacity.
	firstRate float64
	effort    int64 // that a decoder may spend on improving
	// Flags. With measured, moves need the lengths along routes.
	limited, symmetric, measured int64
}

// model is the problem as the decoders see it. Place 0 is the depot, and key k belongs to place k+1.
// Kernel twin: Model.
type model struct {
	rules
	costs      []geo.Cost // row by row
	demand     []vrp.Load
	neighbours []int32
	// home ranks the stops along one long path, so that stops of close ranks tend to lie close.
	home []int32

	data   []byte  // all of the above, in one piece
	places []int32 // of the problem
}

func orNoLimit[T ~int64](limit T) T {
	if limit == 0 {
		return noLimit
	}
	return min(limit, noLimit)
}

// newModel takes the stops that a plan serves. It returns nil once it is late.
func newModel(run *backend.Run, p *vrp.Problem, start *vrp.Plan, effort int64, late func() bool) (*model, error) {
	m := &model{places: []int32{int32(p.Depot)}}
	for _, route := range start.Routes {
		m.places = append(m.places, route.Stops...)
	}
	slices.Sort(m.places[1:])
	n, limits, symmetric := len(m.places), p.Limits, p.Costs.Symmetric()
	oneIf := integers.OneIf[int64]
	m.rules = rules{
		stops: int64(n - 1), width: int64(min(n-2, neighbourCount)), penalty: min(start.Cost()+1, mostPenalty),
		effort: effort, capacity: orNoLimit(limits.Capacity), maxStops: orNoLimit(int64(limits.MaxStops)),
		maxLength: orNoLimit(limits.MaxLength), limited: oneIf(limits.Any()), symmetric: oneIf(symmetric),
		measured: oneIf(!symmetric || limits.MaxLength > 0),
	}
	carried := 1.0
	for _, place := range m.places[1:] {
		carried += float64(p.DemandOf(int(place)))
	}
	m.firstRate = 2 * float64(start.Cost()) / carried
	if err := m.allocate(run); err != nil {
		return nil, err
	}
	for place := 1; place < n && limits.Capacity > 0; place++ {
		m.demand[place] = p.DemandOf(int(m.places[place]))
	}
	m.fillCosts(run, p.Costs, late)
	if late() {
		return nil, run.Err()
	}
	nearness := func(from, to int) geo.Cost { return m.nearness(int32(from+1), int32(to+1)) }
	lists, err := neighbours.ByCost(run, n-1, int(m.width), nearness, late)
	if err != nil || late() {
		return nil, err
	}
	for k, stop := range lists {
		m.neighbours[int(m.width)+k] = stop + 1
	}
	m.rankHomes()
	return m, nil
}

func (m *model) allocate(run *backend.Run) error {
	n, head := int(m.stops+1), binary.Size(m.rules)
	size := head + 8*n*(n+1) + 4*n*int(m.width+1)
	if err := run.ClaimMemory("the table of costs for the method genetic", uint64(size)); err != nil {
		return err
	}
	words, err := backend.Make[int64](run, (size+7)/8)
	if err != nil {
		return err
	}
	m.data = unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
	m.costs = unsafe.Slice((*geo.Cost)(&words[head/8]), n*n)
	m.demand = unsafe.Slice((*vrp.Load)(&words[head/8+n*n]), n)
	small := unsafe.Slice((*int32)(unsafe.Pointer(&m.data[head+8*n*(n+1)])), n*int(m.width+1))
	m.home, m.neighbours = small[:n], small[n:]
	*(*rules)(unsafe.Pointer(&words[0])) = m.rules
	return nil
}

func (m *model) fillCosts(run *backend.Run, costs geo.Costs, late func() bool) {
	run.Stage("distances", run.Host())
	n := len(m.places)
	run.For(n, 16, func(_, lo, hi int) {
		from := make([]int32, n)
		for i := lo; i < hi && !late(); i++ {
			row := m.costs[i*n:][:n]
			for j := range from {
				from[j] = m.places[i]
			}
			costs.Legs(from, m.places, row)
			for j, cost := range row {
				row[j] = min(cost, m.penalty)
			}
			row[i] = 0
		}
	})
}

func (m *model) cost(from, to int32) geo.Cost { return m.costs[int64(from)*(m.stops+1)+int64(to)] }

func (m *model) nearness(a, b int32) geo.Cost {
	if m.symmetric == 1 {
		return m.cost(a, b)
	}
	return min(m.cost(a, b), m.cost(b, a))
}

// rankHomes always goes on to the nearest stop.
func (m *model) rankHomes() {
	left := integers.Below[int32](int(m.stops) + 1)[1:]
	for here := int32(depot); len(left) > 0; {
		nearest := 0
		for k, stop := range left {
			if m.cost(here, stop) < m.cost(here, left[nearest]) {
				nearest = k
			}
		}
		here = left[nearest]
		m.home[here] = int32(int(m.stops) - len(left))
		left[nearest], left = left[len(left)-1], left[:len(left)-1]
	}
}

func (m *model) allows(load vrp.Load, stops int32, length geo.Cost) bool {
	return load <= m.capacity && int64(stops) <= m.maxStops && length <= m.maxLength
}
