package solve

import (
	"iter"

	"geotour/vrp"
	"geotour/vrp/internal/calendar"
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
	if r.Depot != NoRow {
		walk = append(walk, r.Depot)
	}
	if walk = append(walk, r.Stops...); r.End != NoRow {
		walk = append(walk, r.End)
	}
	return walk
}

// Visits yields a visit for each row of a route's Walk. They are worked out on the way, so that a result
// stays small.
func (r *Result) Visits(route Route) iter.Seq[Visit] {
	return func(yield func(Visit) bool) {
		v := Visit{Row: route.Depot, IsDepot: true, Arrival: route.Departure, Departure: route.Departure, Loads: make([]float64, len(r.Kinds))}
		if route.Depot != NoRow && !yield(v) {
			return
		}
		v.IsDepot = false
		var loads [vrp.MaxKinds]vrp.Load
		for k, row := range route.Stops {
			v.Row, v.Order, v.Leg, v.Distance = row, k+1, route.Legs[k], v.Distance+route.Legs[k]
			if k+1 == len(route.Stops) && route.End == NoRow {
				v.Distance = route.Length
			}
			r.task.serve(&v, route.trip, loads[:len(v.Loads)])
			if !yield(v) {
				return
			}
		}
		if route.End != NoRow {
			last := len(route.Stops)
			yield(Visit{route.End, last + 1, true, false, route.Legs[last], route.Length, route.Return, 0, route.Return, v.Loads, v.Load})
		}
	}
}

// serve adds a stop's demands to the loads, and fills in those and the times of its visit. The trip may be nil.
func (t *task) serve(v *Visit, trip *vrp.RouteEval, loads []vrp.Load) {
	if trip == nil && len(loads) == 0 {
		return
	}
	place, _ := t.place(v.Row)
	for kind := range loads {
		loads[kind] += t.demand[kind][place]
		v.Loads[kind] = inLoadUnits(loads[kind])
	}
	if v.Load = firstOf(v.Loads); trip == nil {
		return
	}
	arrive, leave := trip.Arrive[v.Order-1], trip.Begin[v.Order-1]
	if v.Arrival, v.Wait = calendar.InMinutes(arrive), calendar.InMinutes(leave-arrive); t.service != nil {
		leave += t.service[place]
	}
	v.Departure = calendar.InMinutes(leave)
}
