package solve

import (
	"cmp"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/mst"
)

const (
	// triedGaps is how many gaps of each sort a stop is tried in.
	triedGaps = 32
	// mostMisses is after how many stops in a row that fit nowhere the fleet counts as full.
	mostMisses = 50
	// pricedGaps bounds the work, as each stop is priced in every gap. A search places the stops beyond.
	pricedGaps = 4_000_000
	// overtime is the share of the time limit that the last stops may take after a search that has used it up.
	overtime = 0.02
	// Before the search, they take one in leftoverShare of the time left at most, as the search serves far more in it.
	leftoverShare = 16
)

// gap is a place in a route, or with a route of -1 an idle vehicle.
type gap struct {
	route, group, at int
	price            geo.Cost
}

// placeLeftovers serves stops that the solvers had to leave out only because they know less than the rules: one
// occurrence of a window, and landings that are too long for all but the fastest vehicles.
func (s *statement) placeLeftovers(run *backend.Run, plan *vrp.Plan, deadline time.Time) *vrp.Plan {
	if s.problem.Fleet == nil || len(s.recurring) == 0 && s.halts == nil || len(plan.Unserved) == 0 {
		return plan
	}
	plan = &vrp.Plan{Routes: slices.Clone(plan.Routes), Unserved: slices.Clone(plan.Unserved)}
	slices.SortStableFunc(plan.Unserved, func(a, b vrp.Unserved) int {
		return cmp.Compare(s.rules.Fleet.PriorityOf(int(b.Stop)), s.rules.Fleet.PriorityOf(int(a.Stop)))
	})
	clock := mst.Clock{Run: run, Deadline: deadline}
	misses, tries := 0, pricedGaps/s.places()
	plan.Unserved = slices.DeleteFunc(plan.Unserved, func(left vrp.Unserved) bool {
		hasHope := s.recurs(left.Stop) || s.halts != nil && len(s.groups) > 1
		if !hasHope || misses == mostMisses || tries == 0 || clock.Halted() {
			return false
		}
		tries--
		if s.insert(plan, left.Stop) {
			misses = 0
			return true
		}
		if s.rules.UnservedReason(int(left.Stop)) == vrp.NoRoom {
			misses++
		}
		return false
	})
	excuseAll(s.rules, plan)
	slices.SortStableFunc(plan.Routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	return plan
}

// excuseAll gives each unserved stop of a plan its reason, and puts them in order.
func excuseAll(p *vrp.Problem, plan *vrp.Plan) {
	for k, left := range plan.Unserved {
		plan.Unserved[k].Reason = p.UnservedReason(int(left.Stop))
	}
	slices.SortFunc(plan.Unserved, func(a, b vrp.Unserved) int { return cmp.Compare(a.Stop, b.Stop) })
}

// leftoversBy returns the deadline of placeLeftovers before the search. It is zero without a time limit.
func (o *task) leftoversBy(began time.Time) time.Time {
	deadline := o.deadline(began, 0)
	if deadline.IsZero() {
		return deadline
	}
	return time.Now().Add(time.Until(deadline) / leftoverShare)
}

// lastLeftoversBy is leftoversBy for after the search.
func (o *task) lastLeftoversBy(began time.Time) time.Time {
	deadline := o.deadline(began, 0)
	if deadline.IsZero() {
		return deadline
	}
	return deadline.Add(time.Duration(float64(deadline.Sub(began)) * overtime))
}

// insert puts a stop into the cheapest gap that it is found to fit.
func (s *statement) insert(plan *vrp.Plan, stop int32) bool {
	for _, g := range s.gapsFor(plan, stop) {
		stops := []int32{stop}
		if g.route >= 0 {
			stops = slices.Insert(slices.Clone(plan.Routes[g.route].Stops), g.at, stop)
		}
		trip := s.fit(g.group, stops)
		if !trip.Holds() {
			continue
		}
		if route := (vrp.Route{Stops: stops, Length: trip.Cost, Vehicle: g.group}); g.route >= 0 {
			plan.Routes[g.route] = route
		} else {
			plan.Routes = append(plan.Routes, route)
		}
		return true
	}
	return false
}

// gapsFor returns the cheapest gaps within routes, the cheapest at their ends, where another day begins, and the idle vehicles.
func (s *statement) gapsFor(plan *vrp.Plan, stop int32) []gap {
	leg := func(from, to int32) geo.Cost {
		if from == vrp.Nowhere || to == vrp.Nowhere {
			return 0
		}
		return s.rules.Costs.Cost(int(from), int(to))
	}
	detour := func(from, to int32) geo.Cost { return leg(from, stop) + leg(stop, to) - leg(from, to) }
	var inner, outer, idle []gap
	used := make([]int, len(s.groups))
	for r, route := range plan.Routes {
		v := &s.rules.Fleet.Vehicles[route.Vehicle]
		used[route.Vehicle]++
		if !s.hasRoom(v, route.Stops, stop) {
			continue
		}
		walk := slices.Concat([]int32{int32(v.Start)}, route.Stops, []int32{int32(v.End)})
		for at := range len(walk) - 1 {
			g := gap{route: r, group: route.Vehicle, at: at, price: v.Price(detour(walk[at], walk[at+1])) - v.FixedCost}
			if at == 0 || at == len(route.Stops) {
				outer = append(outer, g)
			} else {
				inner = append(inner, g)
			}
		}
	}
	for group, v := range s.rules.Fleet.Vehicles {
		if used[group] < v.Count {
			idle = append(idle, gap{route: -1, group: group, price: v.Price(leg(int32(v.Start), stop) + leg(stop, int32(v.End)))})
		}
	}
	gaps := slices.Concat(cheapest(inner, triedGaps), cheapest(outer, triedGaps), idle)
	return cheapest(gaps, len(gaps))
}

func (s *statement) hasRoom(v *vrp.Vehicle, stops []int32, stop int32) bool {
	for kind, demand := range s.demand {
		load := demand[stop]
		for _, other := range stops {
			load += demand[other]
		}
		if load > v.Capacity[kind] {
			return false
		}
	}
	return v.MaxStops == 0 || len(stops) < v.MaxStops
}

func cheapest(gaps []gap, most int) []gap {
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(a.price, b.price) })
	return gaps[:min(len(gaps), most)]
}
