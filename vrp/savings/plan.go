package savings

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
)

// plan writes the routes out, ordered by their lower end, at which a symmetric route starts.
func (r *routes) plan() *vrp.Plan {
	plan := &vrp.Plan{Unserved: r.unserved, Routes: make([]vrp.Route, 0, r.count)}
	depot := int32(r.problem.Depot)
	stops := hugepage.Make[int32](len(r.ends))
	for first := range int32(len(r.ends)) {
		e := &r.ends[first]
		if e.other < first {
			continue
		}
		route := vrp.Route{Stops: stops[:e.stops:e.stops], Length: e.length}
		stops = stops[e.stops:]
		// Walking in from both ends at once overlaps the cache misses.
		front, beforeFront, rear, afterRear := first, depot, e.other, depot
		for lo, hi := 0, len(route.Stops)-1; lo <= hi; lo, hi = lo+1, hi-1 {
			route.Stops[lo], route.Stops[hi] = front, rear
			front, beforeFront = r.links[front]^beforeFront, front
			rear, afterRear = r.links[rear]^afterRear, rear
		}
		if r.roles[first] == tail {
			slices.Reverse(route.Stops)
		}
		r.addTravellable(plan, route)
	}
	sortUnserved(plan)
	return plan
}

func sortUnserved(plan *vrp.Plan) {
	slices.SortFunc(plan.Unserved, func(a, b vrp.Unserved) int { return cmp.Compare(a.Stop, b.Stop) })
}

// addTravellable adds a route to the plan, less the stops at its ends that have no leg to the depot.
func (r *routes) addTravellable(plan *vrp.Plan, route vrp.Route) {
	stops := route.Stops
	for len(stops) > 0 {
		lost := stops[0]
		if r.out[lost] == noDepotLeg {
			stops = stops[1:]
		} else if lost = stops[len(stops)-1]; r.back[lost] == noDepotLeg {
			stops = stops[:len(stops)-1]
		} else {
			break
		}
		plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: lost, Reason: vrp.NoWay})
	}
	if len(stops) == 0 {
		return
	}
	if len(stops) < len(route.Stops) {
		route = vrp.Route{Stops: stops, Length: r.out[stops[0]] + r.back[stops[len(stops)-1]]}
		for k := 1; k < len(stops); k++ {
			route.Length += r.problem.Costs.Cost(int(stops[k-1]), int(stops[k]))
		}
	}
	plan.Routes = append(plan.Routes, route)
}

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
				best = route
				least, bestAt = added, at
			}
			from = to
		}
	}
	if best != nil {
		best.Stops, best.Length = slices.Insert(slices.Clip(best.Stops), bestAt, stop), best.Length+least
	}
	return best != nil
}
