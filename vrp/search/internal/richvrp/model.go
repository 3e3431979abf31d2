package richvrp

import (
	"cmp"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// model is the problem as the search reads it. Kernel twin: Model.
type model struct {
	costs
	places     []int32 // the problem's number of each place
	vehicles   []vehicle
	facts      []facts
	kinds      int32      // of load that some vehicle limits
	demand     []vrp.Load // by stop, then by kind
	nearest    [][listed]int32
	deadline   time.Time // of the first plan, or zero
	mostPaired int       // for mustHurry

	timed, windowed, balanced, symmetric bool
	costPerPrice                         float64 // a little over the most, of all vehicles
	habits
}

// facts are what a proposal needs of a stop. Kernel twin: Facts.
type facts struct {
	visit    span
	priority int64
	alone    geo.Cost // the lowest price of a trip to it alone, or geo.Unreachable
	spacing  geo.Cost // in sixteenths: how far apart stops are around here
	ranks    [orders]uint16
}

// newModel numbers the given stops from 0. It returns nil if the run is cancelled or late comes to hold.
func newModel(run *backend.Run, p *vrp.Problem, stops []int32, late func() bool) (*model, error) {
	m := unlistedModel(run, p, stops)
	var err error
	if m.nearest, err = m.listNearest(run, numbersUpTo(m.stops), false, late); m.nearest == nil {
		return nil, err
	}
	return m, nil
}

// unlistedModel is newModel without the lists of nearest stops.
func unlistedModel(run *backend.Run, p *vrp.Problem, stops []int32) *model {
	f := p.Fleet
	m := &model{places: slices.Clone(stops), timed: p.Features().Has(vrp.TimeLimits), windowed: f.Windows != nil, balanced: f.Balance, symmetric: p.Costs.Symmetric()}
	placeOf := map[int]int32{vrp.Nowhere: vrp.Nowhere}
	for _, depot := range f.Depots {
		placeOf[depot], m.places = int32(len(m.places)), append(m.places, int32(depot))
	}
	m.costs = newCosts(run, p, m.places, int32(len(stops)))
	kinds := limitedKinds(f)
	m.kinds = int32(len(kinds))
	for k := range f.Vehicles {
		m.vehicles = append(m.vehicles, newVehicle(&f.Vehicles[k], placeOf, kinds, m.timed))
		m.costPerPrice = max(m.costPerPrice, 1.000001/f.Vehicles[k].Rate)
	}
	m.takeFacts(run, f, kinds)
	return m
}

func numbersUpTo(n int32) []int32 {
	numbers := make([]int32, n)
	for k := range n {
		numbers[k] = k
	}
	return numbers
}

func limitedKinds(f *vrp.Fleet) (kinds []int) {
	for kind := range f.Demand {
		if slices.ContainsFunc(f.Vehicles, func(v vrp.Vehicle) bool { return v.Capacity[kind] < vrp.Ample }) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func newVehicle(from *vrp.Vehicle, placeOf map[int]int32, kinds []int, timed bool) vehicle {
	v := vehicle{
		start: placeOf[from.Start], end: placeOf[from.End],
		count: int32(min(from.Count, geo.MaxPlaces)), maxStops: int32(min(cmp.Or(from.MaxStops, geo.MaxPlaces), geo.MaxPlaces)),
		maxLength: cmp.Or(from.MaxLength, vrp.Unlimited), maxDuration: cmp.Or(from.MaxDuration, vrp.Unlimited),
		pace: from.Pace, rate: from.Rate, fixed: from.FixedCost,
	}
	if timed {
		v.leaving, v.ending = span{0, from.Shift.Opens, endless}, span{0, -endless, from.Shift.Closes}
	}
	for k, kind := range kinds {
		v.capacity[k] = from.Capacity[kind]
	}
	return v
}

// endless is beyond every moment of a route that can be travelled.
const endless = 4 * vrp.Forever

func (m *model) takeFacts(run *backend.Run, f *vrp.Fleet, kinds []int) {
	m.facts, m.demand = make([]facts, m.stops), make([]vrp.Load, m.stops*m.kinds)
	run.For(int(m.stops), max(4096/len(m.vehicles), 1), func(_, lo, hi int) {
		for stop := int32(lo); stop < int32(hi); stop++ {
			place := int(m.places[stop])
			for k, kind := range kinds {
				m.demand[int(stop*m.kinds)+k] = f.Demand[kind][place]
			}
			window, service, facts := f.WindowOf(place), f.ServiceOf(place), &m.facts[stop]
			if facts.priority, facts.alone = f.PriorityOf(place), geo.Unreachable; m.timed {
				facts.visit = span{service, window.Opens + service, window.Closes}
			}
			for k := range m.vehicles {
				if cost, holds := m.alone(&m.vehicles[k], stop); holds {
					facts.alone = min(facts.alone, m.vehicles[k].price(cost))
				}
			}
		}
	})
}

// measureSpacing gives each stop the scale of its temperature: the geometric mean of the average price of
// the legs to its ten nearest, and of that average over all stops.
func (m *model) measureSpacing(rate float64) {
	var sum, trips float64
	for stop := range m.stops {
		var total, count geo.Cost
		for _, other := range m.nearest[stop][:10] {
			if cost := min(m.leg(stop, other), m.leg(other, stop)); other != stop && cost < geo.Unreachable {
				total, count = total+cost, count+1
			}
		}
		m.facts[stop].spacing = total * 16 / max(count, 1)
		sum, trips = sum+float64(m.facts[stop].spacing), trips+float64(m.facts[stop].alone%geo.Unreachable)
	}
	mean := cmp.Or(sum, trips) / float64(m.stops) // heaps of equal points have no spacing
	for stop := range m.facts {
		f := &m.facts[stop]
		f.spacing = geo.Cost(rate*math.Sqrt(mean*float64(f.spacing+geo.Cost(mean/20)))) + 1
	}
	m.longing = 2*geo.Cost(trips/float64(m.stops)) + geo.Cost(mean)
}
