package savings

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// rescue puts stops that lack a leg from or to the depot at their cheapest place in some route, where there
// is one within the limits. Each that finds a place may open one for others.
func rescue(run *backend.Run, p *vrp.Problem, plan *vrp.Plan) {
	for before := -1; before != len(plan.Unserved) && run.Err() == nil; {
		before = len(plan.Unserved)
		plan.Unserved = slices.DeleteFunc(plan.Unserved, func(left vrp.Unserved) bool {
			return left.Reason == vrp.NoWay && run.Err() == nil && insertCheapest(p, plan, left.Stop)
		})
	}
}

func insertCheapest(p *vrp.Problem, plan *vrp.Plan, stop int32) bool {
	var best *vrp.Route
	least, bestAt := geo.Unreachable/2, 0
	for k := range plan.Routes {
		route, load := &plan.Routes[k], p.DemandOf(int(stop))
		for _, served := range route.Stops {
			load += p.DemandOf(int(served))
		}
		for at, from := 0, p.Depot; at <= len(route.Stops); at++ {
			to := p.Depot
			if at < len(route.Stops) {
				to = int(route.Stops[at])
			}
			added := p.Costs.Cost(from, int(stop)) + p.Costs.Cost(int(stop), to) - p.Costs.Cost(from, to)
			if added < least && p.Limits.Allow(load, len(route.Stops)+1, route.Length+added) {
				best, least, bestAt = route, added, at
			}
			from = to
		}
	}
	if best != nil {
		best.Stops, best.Length = slices.Insert(slices.Clip(best.Stops), bestAt, stop), best.Length+least
	}
	return best != nil
}
