package result

import (
	"iter"
	"slices"

	"github.com/paulmach/orb"

	"geotour/vrp/input"
)

// Visit is a route's call at a stop, or at its start or end.
type Visit struct {
	Row int
	// Order is 0 at the start and counts the stops from 1, also on a route without a start.
	Order   int
	IsDepot bool
	// IsLanding marks a landing to refuel, which only Result.Path yields. Its Row is one of Result.Fields, and its
	// Order that of the visit before.
	IsLanding bool
	// Leg is the way here, and Distance the way so far.
	Leg, Distance float64
	// Arrival and Departure are minutes on the result's Clock. Between them the vehicle waits, then serves.
	Arrival, Wait, Departure float64
	// Loads are the demands served so far, this stop's included, by kind; Load is that of the first.
	// Each visit overwrites the Loads of the one before.
	Loads []float64
	Load  float64
}

// Walk returns the rows that a route passes: its start if it has one, its stops, and its end if it has one.
func (r *Route) Walk() []int {
	walk := make([]int, 0, len(r.Stops)+2)
	if r.Depot != input.NoRow {
		walk = append(walk, r.Depot)
	}
	walk = append(walk, r.Stops...)
	if r.End != input.NoRow {
		walk = append(walk, r.End)
	}
	return walk
}

// Visits yields a visit for each row of a route's Walk. They are made on the way, so that a result stays small.
func (r *Result) Visits(route Route) iter.Seq[Visit] {
	return func(yield func(Visit) bool) {
		loads := make([]float64, len(r.Kinds))
		v := Visit{Row: route.Depot, IsDepot: true, Arrival: route.Departure, Departure: route.Departure, Loads: loads}
		if route.Depot != input.NoRow && !yield(v) {
			return
		}
		last := len(route.Stops)
		for k, row := range route.Stops {
			v = Visit{Row: row, Order: k + 1, Leg: route.Legs[k], Distance: v.Distance + route.Legs[k], Loads: loads}
			if v.Order == last && route.End == input.NoRow {
				v.Distance = route.Length
			}
			if copy(loads, route.Served[k*len(loads):]) > 0 {
				v.Load = loads[0]
			}
			if route.Times != nil {
				v.Arrival, v.Wait, v.Departure = route.Times[k].Arrival, route.Times[k].Wait, route.Times[k].Departure
			}
			if !yield(v) {
				return
			}
		}
		if route.End != input.NoRow {
			yield(Visit{
				Row: route.End, Order: last + 1, IsDepot: true, Leg: route.Legs[last], Distance: route.Length,
				Arrival: route.Return, Departure: route.Return, Loads: loads, Load: v.Load,
			})
		}
	}
}

// Path is Visits with the landings to refuel between them. A visit's Leg is then the way from the last landing.
func (r *Result) Path(route Route) iter.Seq[Visit] {
	if route.Landings == 0 {
		return r.Visits(route)
	}
	return func(yield func(Visit) bool) {
		var last Visit
		hops := route.Hops
		for v := range r.Visits(route) {
			if hop := hops[0]; len(hop.Landings) > 0 {
				if !hop.each(last, v, yield) {
					return
				}
				v.Leg = hop.LastLeg
			}
			if !yield(v) {
				return
			}
			hops = hops[1:]
			last = v
			last.Loads = slices.Clone(v.Loads)
		}
	}
}

// each yields the landings between two visits, and shares the time in the air out by the lengths.
func (h Hop) each(from, to Visit, yield func(Visit) bool) bool {
	const aboveZero = 1e-300
	inAir := to.Arrival - from.Departure
	for _, landing := range h.Landings {
		inAir -= landing.Minutes
	}
	var flown, onGround float64
	for _, landing := range h.Landings {
		flown += landing.Leg
		arrival := from.Departure + onGround + inAir*flown/max(to.Leg, flown, aboveZero)
		onGround += landing.Minutes
		if !yield(Visit{
			Row: landing.Row, Order: from.Order, IsLanding: true, Leg: landing.Leg, Distance: from.Distance + flown,
			Arrival: arrival, Departure: arrival + landing.Minutes, Loads: from.Loads, Load: from.Load,
		}) {
			return false
		}
	}
	return true
}

// Source returns the table that has a visit's row.
func (r *Result) Source(v Visit) *input.Input {
	if v.IsLanding {
		return r.Fields
	}
	return r.Input
}

// Line returns a route as it is drawn, from its start to its end; nil if the stops have no points. A route
// of one stop and no leg has a line of no length. Stops without a position are passed over.
func (r *Result) Line(route Route) orb.MultiLineString {
	if r.Input.Points == nil {
		return nil
	}
	var last Visit
	path, drawn := make([]orb.Point, 0, len(route.Stops)+2), 0
	for v := range r.Path(route) {
		switch source := r.Source(v); {
		case source.IsMissing(v.Row):
			continue
		case r.Way == nil || drawn == 0:
			path = append(path, source.Points[v.Row])
		default:
			path = append(path[:max(len(path)-1, 0)], r.Way(last, v)...)
		}
		last = v
		drawn++
	}
	switch {
	case drawn == 0:
		return nil
	case drawn == 1 && r.Way != nil:
		path = r.Way(last, last)
	case drawn == 1:
		path = append(path, path[0])
	}
	return r.Metric.Line(path)
}
