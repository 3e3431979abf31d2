package sisr

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

// leniency lets a route take more than its vehicle's capacity and time, at a fine. The model's vehicles then count that in.
type leniency struct {
	isLenient bool
	give      [vrp.MaxKinds]vrp.Load // the load of an average stop
	perLoad   [vrp.MaxKinds]float64  // 1 / give
	grace     vrp.Time               // the most overtime
	perTime   float64                // the overload that a step of overtime counts as
}

// mayOverload reports whether a route's sums say by how much it is overloaded.
func (m *Model) mayOverload() bool { return m.Kinds > 0 && m.Segments() == 0 }

// mayWorkOvertime reports whether any of a route's edges says by how much it takes too long.
func (m *Model) mayWorkOvertime() bool {
	return m.Has(vrp.Shifts|vrp.MaxDuration) && !m.Has(rule.Intricate)
}

func (m *Model) mayBeLenient() bool { return m.mayOverload() || m.mayWorkOvertime() }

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
	m.barMisfits()
	return &m
}

// withGrace returns a copy of a lenient model that also allows overtime, by what an average stop of some routes takes.
// Overtime counts for little, as it comes and goes with every edit.
func (m Model) withGrace(routes []vrp.Route) *Model {
	const stopsInGrace, overloadPerStop = 0.7, 0.125
	if !m.mayWorkOvertime() {
		return &m
	}
	p, work, stops := NewPlan(&m, routes, len(routes)), 1.0, 1.0
	for slot := range p.Slots {
		work += float64(p.Edges[p.Stops+slot].Work())
		stops += float64(p.Routes[slot].Stops)
	}
	m.grace = vrp.Time(min(stopsInGrace*work/stops, float64(vrp.Forever)))
	m.perTime = overloadPerStop * stops / work
	m.Vehicles = slices.Clone(m.Vehicles)
	for k := range m.Vehicles {
		m.Vehicles[k].Prolong(m.grace)
	}
	m.barMisfits()
	return &m
}

// barMisfits marks the stops that only the leniency lets a vehicle serve alone. Their overload would never go.
func (m *Model) barMisfits() {
	m.Data = slices.Clone(m.Data)
	for stop := range m.Stops {
		if data := &m.Data[stop]; data.Alone >= geo.Unreachable {
			data.isBarred = m.cheapestAlone(m.FirstOf(stop)) < geo.Unreachable
		}
	}
}

// hasGrace asks for the features too, so that the kernels for intricate ones have no code for overtime.
func (m *Model) hasGrace() bool { return !m.Has(rule.Intricate) && m.grace > 0 }

// overloadBy returns what some overtime counts as, with its toll.
func (m *Model) overloadBy(overtime vrp.Time) float64 {
	if overtime == 0 {
		return 0
	}
	return float64(float64(overtime)*m.perTime) + 1.0/anneal.TollShare
}

// excess returns what a route carries of a kind beyond its vehicle's true capacity.
func (m *Model) excess(r *Route, kind int32) vrp.Load {
	return r.Load[kind] + m.give[kind] - m.Vehicles[r.Vehicle].Capacity[kind]
}

// overload returns that of a route, in average stops, with the load of one more stop or vrp.NoStop. Each kind's counts
// a toll.
func (m *Model) overload(r *Route, stop int32) float64 {
	stops := m.overloadBy(r.overtime)
	for kind := range m.Kinds {
		excess := m.excess(r, kind)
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

// fineWith returns what the load of one more stop adds to that.
func (m *Model) fineWith(r *Route, stop int32) geo.Cost {
	if !m.isLenient {
		return 0
	}
	return geo.Cost(min(m.overload(r, stop)*r.rate, dearest)) - m.fine(r)
}

// fineForMoreTime returns what a stop in an edge adds to that by overtime, given its legs.
func (m *Model) fineForMoreTime(r *Route, e *rule.Edge, stop int32, in, on geo.Cost) geo.Cost {
	v := &m.Vehicles[r.Vehicle]
	whole, _ := m.WholeWith(v, e, stop, in, on)
	overtime := max(v.Overtime(whole, m.grace), r.overtime)
	return geo.Cost(min((m.overloadBy(overtime)-m.overloadBy(r.overtime))*r.rate, dearest))
}

// isWanted reports whether a stop's request waits, and is to be tried.
func (p *Plan) isWanted(stop int32) bool { return p.IsWaiting(stop) && !p.Data[stop].isBarred }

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
