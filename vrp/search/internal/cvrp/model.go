package cvrp

import (
	"math"
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
	"geotour/vrp"
	"geotour/vrp/internal/neighbours"
)

//kernel:share
const (
	// A stop's nearest listed stops are where strings are removed, and the first placed of them are where
	// it may be put back.
	listed, placed = 64, 32
	// A string holds up to as many stops as a route does, within these bounds. All strings hold about ten on average.
	shortestString, longestString, stopsInStrings = 3, 10, 30
	// spacingUnit is one step of cost in a stop's spacing.
	spacingUnit = 16
	// exactUpTo is the most stops on the Earth whose true costs are tabled; more go by geodesy.Estimate.
	exactUpTo = 600
)

// model is the problem as the search reads it. Its stops are those of the start plan, numbered from 0 in
// visiting order, which keeps neighbours close in memory. Kernel twin: Model.
type model struct {
	stops     int32
	places    []int32 // the problem's number of each stop, and last of the depot
	stopData  []stopData
	symmetric bool

	empty      slack // of a route without stops
	limited    slack // 1 for each limit that is set
	meanDemand vrp.Load
	// A proposal removes up to so many strings, of up to so many stops each and together.
	mostStrings, longestString, mostRemoved int32

	estimate *geodesy.Estimate // with Places as places has them
	table    []geo.Cost        // by rows; if there is one, it gives the costs
	rows     []int32           // of the table, as places has them
	width    int

	nearest                [][listed]int32 // a short list is filled up with the stop itself
	toNearest, fromNearest [][placed]geo.Cost
}

// stopData is what a proposal needs of a stop.
//
//kernel:share
//kernel:aligned
type stopData struct {
	demand    vrp.Load
	out, back geo.Cost // from and to the depot
	spacing   geo.Cost // in spacingUnits: how far apart stops are around here
}

// newModel returns nil if the run is cancelled or late comes to hold.
func newModel(run *backend.Run, p *vrp.Problem, start *vrp.Plan, late func() bool) (*model, error) {
	run.Stage("prepare search", run.Host())
	m := &model{symmetric: p.Costs.Symmetric(), mostRemoved: maxRemoved}
	m.empty, m.limited = slacksOf(p.Limits)
	for _, route := range start.Routes {
		m.places = append(m.places, route.Stops...)
	}
	m.stops = int32(len(m.places))
	m.places = append(m.places, int32(p.Depot))
	m.takeCosts(run, p.Costs)
	m.takeStopData(run, p)
	if err := m.listNearest(run, late); err != nil || m.nearest == nil {
		return nil, err
	}
	m.measureSpacing()
	perRoute := (m.stops + int32(len(start.Routes))/2) / int32(len(start.Routes))
	m.longestString = min(max(perRoute, shortestString), longestString)
	m.mostStrings = min(stopsInStrings/m.longestString, maxStrings)
	return m, nil
}

func (m *model) takeCosts(run *backend.Run, costs geo.Costs) {
	switch costs := costs.(type) {
	case *geo.Table:
		m.table, m.rows, m.width = costs.Cells(), m.places, costs.Len()
	case *geodesy.Formula:
		costs = costs.Select(m.places, run.Loop)
		m.estimate = costs.Estimate(run.Loop)
		if costs.Curvature() == 0 || m.stops > exactUpTo {
			return
		}
		m.width = costs.Len()
		m.table, m.rows = make([]geo.Cost, m.width*m.width), make([]int32, m.width)
		for row := range m.width {
			m.rows[row] = int32(row)
			costs.Row(row, 0, m.table[row*m.width:][:m.width])
		}
	}
}

func (m *model) takeStopData(run *backend.Run, p *vrp.Problem) {
	m.stopData = hugepage.Make[stopData](int(m.stops))
	run.Loop(len(m.stopData), func(lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			place, f := int(m.places[stop]), &m.stopData[stop]
			f.demand, f.out = p.DemandOf(place)*m.limited.load, p.Costs.Cost(p.Depot, place)
			f.back = f.out
			if !m.symmetric {
				f.back = p.Costs.Cost(place, p.Depot)
			}
		}
	})
	for stop := range m.stopData {
		m.meanDemand += m.stopData[stop].demand
	}
	const mostMean = 1 << 56 // overfilled multiplies it
	m.meanDemand = min((m.meanDemand+vrp.Load(m.stops)/2)/vrp.Load(m.stops), mostMean)
}

func (m *model) listNearest(run *backend.Run, late func() bool) (err error) {
	var lists []int32
	if m.estimate != nil {
		stops := *m.estimate
		stops.Places = stops.Places[:m.stops]
		lists, err = neighbours.InSpace(run, &stops, neighbours.Shape{Nearest: listed}, late)
	} else {
		lists, err = neighbours.ByCost(run, int(m.stops), listed, func(i, j int) geo.Cost {
			return min(m.between(int32(i), int32(j)), m.between(int32(j), int32(i)))
		}, late)
	}
	if lists == nil || err != nil {
		return err
	}
	run.Stage("prepare search", run.Host())
	nearest := unsafe.Slice((*[listed]int32)(lists), m.stops)
	m.toNearest = hugepage.Make[[placed]geo.Cost](len(nearest))
	m.fromNearest = m.toNearest
	if !m.symmetric {
		m.fromNearest = make([][placed]geo.Cost, len(nearest))
	}
	run.For(len(nearest), 256, func(_, lo, hi int) {
		for stop := int32(lo); stop < int32(hi) && (stop > int32(lo) || !late()); stop++ {
			for k := listed - 1; k >= 0 && nearest[stop][k] == neighbours.None; k-- {
				nearest[stop][k] = stop
			}
			m.measureLegs(stop, forward, nearest[stop][:placed], m.toNearest[stop][:])
			if !m.symmetric {
				m.measureLegs(stop, backward, nearest[stop][:placed], m.fromNearest[stop][:])
			}
		}
	})
	if run.Err() == nil && !late() {
		m.nearest = nearest
	}
	return run.Err()
}

// measureSpacing gives each stop the scale of its temperature: the geometric mean of the average cost to
// its ten nearest, and of that average over all stops.
func (m *model) measureSpacing() {
	const averaged, leastPartOfMean = 10, 20
	var sum float64
	for stop := range m.stops {
		var total, count geo.Cost
		for k, cost := range m.toNearest[stop][:averaged] {
			if m.nearest[stop][k] != stop && cost < geo.Unreachable {
				total, count = total+cost, count+1
			}
		}
		m.stopData[stop].spacing = total * spacingUnit / max(count, 1)
		sum += float64(m.stopData[stop].spacing)
	}
	mean := sum / float64(m.stops)
	if mean == 0 { // all are duplicates
		for stop := range m.stopData {
			mean += float64(min(m.stopData[stop].out, geo.MaxCost)) / float64(m.stops)
		}
	}
	for stop := range m.stopData {
		f := &m.stopData[stop]
		f.spacing = geo.Cost(math.Sqrt(mean*float64(f.spacing+geo.Cost(mean/leastPartOfMean)))) + 1
	}
}

// between returns the cost from one stop to another.
func (m *model) between(from, to int32) geo.Cost {
	if m.table != nil {
		return m.table[int(m.rows[from])*m.width+int(m.rows[to])]
	}
	return m.estimate.Between(&m.estimate.Places[from], &m.estimate.Places[to])
}

// leg is between for nodes, which may be depots.
func (m *model) leg(from, to int32) geo.Cost {
	switch {
	case from < m.stops && to < m.stops:
		return m.between(from, to)
	case from < m.stops:
		return m.stopData[from].back
	case to < m.stops:
		return m.stopData[to].out
	default:
		return 0
	}
}

// measureLegs fills legs with the costs between a stop and others on one side of it. Among the others,
// the number stops stands for the depot.
func (m *model) measureLegs(stop int32, s side, others []int32, legs []geo.Cost) {
	switch {
	case m.table == nil:
		m.estimate.From(stop, others, legs)
		if m.estimate.Bend != 0 { // the long legs to the depot are exact
			for k, other := range others {
				if other == m.stops {
					legs[k] = m.stopData[stop].out
				}
			}
		}
	case s == forward || m.symmetric:
		for k, other := range others {
			legs[k] = m.between(stop, other)
		}
	default:
		for k, other := range others {
			legs[k] = m.between(other, stop)
		}
	}
}
