package search

import (
	"slices"

	"geotour/internal/geodesy"
	"geotour/vrp"
)

// withoutIdleTrips moves stops that lie on the depot out of routes of their own, and to the ends of routes
// that have room. That saves vehicles, though no length.
func withoutIdleTrips(p *vrp.Problem, plan *vrp.Plan) *vrp.Plan {
	costs, isFormula := p.Costs.(*geodesy.Formula)
	if !isFormula {
		return plan
	}
	packed := &vrp.Plan{Unserved: plan.Unserved}
	var idle []int32
	for _, route := range plan.Routes {
		if slices.ContainsFunc(route.Stops, func(stop int32) bool { return !costs.Coincide(int(stop), p.Depot) }) {
			packed.Routes = append(packed.Routes, route)
		} else {
			idle = append(idle, route.Stops...)
		}
	}
	for k := 0; len(idle) > 0; k++ {
		if k == len(packed.Routes) {
			packed.Routes = append(packed.Routes, vrp.Route{})
		}
		fit := fitting(p, packed.Routes[k].Stops, idle)
		packed.Routes[k].Stops = slices.Concat(packed.Routes[k].Stops, idle[:fit])
		idle = idle[fit:]
	}
	if len(packed.Routes) > len(plan.Routes) {
		return plan
	}
	return packed
}

// fitting returns how many of some more stops, taken in order, a route has room for.
func fitting(p *vrp.Problem, stops, more []int32) int {
	var load vrp.Load
	for _, stop := range stops {
		load += p.DemandOf(int(stop))
	}
	for k, stop := range more {
		load += p.DemandOf(int(stop))
		if !p.Limits.Allow(load, len(stops)+k+1, 0) {
			return k
		}
	}
	return len(more)
}
