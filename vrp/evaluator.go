package vrp

import (
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
)

// evaluator is Evaluate for the routes of a plan. It keeps the legs of all, and the rest for one at a time.
type evaluator struct {
	problem  *Problem
	routes   []Route
	legs     []geo.Cost
	firstLeg []int // by route

	eval  RouteEval
	begin []Time // room for its Begin
}

// newEvaluator measures the legs in parallel, even those of one route.
func newEvaluator(p *Problem, routes []Route, loop geo.Loop) evaluator {
	places := hugepage.Make[int32](p.Costs.Len() + 2*len(routes) + 1)[:1]
	firstLeg := make([]int, len(routes))
	for k, route := range routes {
		r := p.walk(route.Vehicle, route.Stops)
		if start := int32(max(r.vehicle.Start, 0)); start != places[len(places)-1] {
			places = append(places, start)
		}
		firstLeg[k] = len(places) - 1
		places = r.appendPlaces(places)
	}
	legs := hugepage.Make[geo.Cost](len(places) - 1)
	geodesy.Loop(loop).Each(len(legs), func(lo, hi int) { p.Costs.Legs(places[lo:hi], places[lo+1:], legs[lo:hi]) })
	return evaluator{problem: p, routes: routes, legs: legs, firstLeg: firstLeg}
}

func (v *evaluator) at(k int) *RouteEval {
	e, route := &v.eval, &v.routes[k]
	stops, kinds := len(route.Stops), len(v.problem.Fleet.Demand)
	r := v.problem.walk(route.Vehicle, route.Stops)
	*e = RouteEval{
		Legs:   v.legs[v.firstLeg[k]:][: stops+1 : stops+1],
		Arrive: zeros(e.Arrive, stops), Load: zeros(e.Load, kinds), Peak: zeros(e.Peak, kinds),
	}
	e.Begin = e.Arrive
	if r.mayWait() {
		v.begin = zeros(v.begin, stops)
		e.Begin = v.begin
	}
	r.clearOpenLegs(e.Legs)
	e.check(r)
	return e
}

// zeros returns n of them, in an old slice if that has room.
func zeros[T any](old []T, n int) []T {
	if cap(old) < n {
		return hugepage.Make[T](n)
	}
	clear(old[:n])
	return old[:n]
}
