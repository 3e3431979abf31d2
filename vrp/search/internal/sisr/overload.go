package sisr

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// leniency lets a route take more than its vehicle's capacity, at a fine. The model's capacities then count that in.
type leniency struct {
	isLenient bool
	give      [vrp.MaxKinds]vrp.Load // the load of an average stop
	perLoad   [vrp.MaxKinds]float64  // 1 / give
}

// mayOverload reports whether a route's sums say by how much it is overloaded.
func (m *Model) mayOverload() bool { return m.Kinds > 0 && m.Segments() == 0 }

// withGive returns a lenient copy of the model.
func (m Model) withGive() *Model {
	m.isLenient, m.Vehicles = true, slices.Clone(m.Vehicles)
	for kind := range m.Kinds {
		var total, loaded vrp.Load
		for stop := range m.Stops {
			total += m.Demand(stop, kind)
			loaded += min(m.Demand(stop, kind), 1)
		}
		m.give[kind] = max(total/max(loaded, 1), 1)
		m.perLoad[kind] = 1 / float64(m.give[kind])
		for k := range m.Vehicles {
			m.Vehicles[k].Capacity[kind] += m.give[kind]
		}
	}
	return &m
}

// overload returns that of a route, in average stops, with one more stop or vrp.NoStop. Each kind's counts a toll.
func (m *Model) overload(r *Route, stop int32) (stops float64) {
	for kind := range m.Kinds {
		excess := r.Load[kind] + m.give[kind] - m.Vehicles[r.Vehicle].Capacity[kind]
		if stop != vrp.NoStop {
			excess += m.Demand(stop, kind)
		}
		if excess > 0 {
			stops += float64(float64(excess+m.give[kind]/anneal.TollShare) * m.perLoad[kind])
		}
	}
	return stops
}

func (m *Model) isOverloaded(r *Route) bool { return m.isLenient && m.overload(r, vrp.NoStop) > 0 }

// fine returns what a route's overload costs.
func (m *Model) fine(r *Route) geo.Cost {
	if !m.isLenient {
		return 0
	}
	return geo.Cost(min(m.overload(r, vrp.NoStop)*r.rate, dearest))
}

// fineWith returns what one more stop adds to that.
func (m *Model) fineWith(r *Route, stop int32) geo.Cost {
	if !m.isLenient {
		return 0
	}
	return geo.Cost(min(m.overload(r, stop)*r.rate, dearest)) - m.fine(r)
}

// overloads are those of an anneal.Chain.
func (p *Plan) overloads(list []float64) []float64 {
	list = list[:0]
	for slot := range p.Routes {
		if r := &p.Routes[slot]; r.Stops == 0 {
			list = append(list, anneal.Idle)
		} else {
			list = append(list, p.overload(r, vrp.NoStop))
		}
	}
	return list
}

func (p *Plan) setFines(rates []float64) {
	for slot, rate := range rates {
		p.Routes[slot].rate = rate
	}
}
