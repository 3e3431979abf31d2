package solve

import (
	"cmp"
	"slices"
	"time"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/mst"
)

const (
	// triedEdges is how many edges of each sort a stop is tried in.
	triedEdges = 32
	// mostMisses is after how many stops in a row that fit nowhere the fleet counts as full.
	mostMisses = 50
	// pricedEdges bounds the work, as each stop is priced in every edge. A search places the stops beyond.
	pricedEdges = 4_000_000
	// overtimeShare of the time limit is what the last stops may take after a search that has used it up.
	overtimeShare = 0.02
	// Before the search, they take one in leftoverShare of the time left at most, as the search serves far more in it.
	leftoverShare = 16
)

// insertion is an edge of a route, or with a route of -1 an idle vehicle.
type insertion struct {
	route, group, at int
	price            geo.Cost
}

// beforeSearch and overtime are the deadlines of placeLeftovers. They are zero without a time limit.
func (p *planner) beforeSearch() time.Time {
	left := time.Until(timeLimit(p.options, p.began, 0))
	return timeLimit(p.options, p.began, left/leftoverShare-left)
}

func (p *planner) overtime() time.Time {
	return timeLimit(p.options, p.began, duration(overtimeShare*p.options.Seconds))
}

// placeLeftovers serves stops that the methods had to leave out only because they know less than the rules: one
// occurrence of a window, and landings that are too long for all but the fastest vehicles.
func (p *planner) placeLeftovers(deadline time.Time) {
	fleet := p.Full.Fleet
	if p.IsShort || len(p.Recurring) == 0 && fleet.Halts == nil || len(p.plan.Unserved) == 0 {
		return
	}
	waiting := slices.SortedStableFunc(slices.Values(p.plan.Unserved), func(a, b vrp.Unserved) int {
		return cmp.Compare(fleet.PriorityOf(int(b.Stop)), fleet.PriorityOf(int(a.Stop)))
	})
	p.plan = &vrp.Plan{Routes: slices.Clone(p.plan.Routes)}
	clock := mst.Clock{Run: p.run, Deadline: deadline}
	misses, tries := 0, pricedEdges/p.Places.Len()
	for _, left := range waiting {
		hasHope := p.Recurring.Has(left.Stop) || fleet.Halts != nil && len(p.Groups) > 1
		if !hasHope || misses == mostMisses || tries == 0 || clock.Halted() {
			continue
		}
		tries--
		if p.insert(left.Stop) {
			misses = 0
		} else if p.Full.UnservedReason(int(left.Stop)) == vrp.NoRoom {
			misses++
		}
	}
	listUnserved(p.Full, p.plan)
	slices.SortStableFunc(p.plan.Routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
}

// listUnserved lists the stops that a plan's routes lack, with their reasons.
func listUnserved(p *vrp.Problem, plan *vrp.Plan) {
	plan.Unserved = nil
	for _, stop := range p.StopsOutside(plan.Routes) {
		plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: stop, Reason: p.UnservedReason(int(stop))})
	}
}

// insert puts a stop into the cheapest edge that it is found to fit.
func (p *planner) insert(stop int32) bool {
	for _, into := range insertionsFor(p.Full, p.plan, stop) {
		stops := []int32{stop}
		if into.route >= 0 {
			stops = slices.Insert(slices.Clone(p.plan.Routes[into.route].Stops), into.at, stop)
		}
		eval := p.Fit(into.group, stops)
		switch route := (vrp.Route{Stops: stops, Length: eval.Cost, Vehicle: into.group}); {
		case !eval.Holds():
			continue
		case into.route >= 0:
			p.plan.Routes[into.route] = route
		default:
			p.plan.Routes = append(p.plan.Routes, route)
		}
		return true
	}
	return false
}

// insertionsFor returns the cheapest edges within routes, the cheapest at their ends, where another day begins, and the
// idle vehicles.
func insertionsFor(p *vrp.Problem, plan *vrp.Plan, stop int32) []insertion {
	leg := func(from, to int32) geo.Cost {
		if from == vrp.Nowhere || to == vrp.Nowhere {
			return 0
		}
		return p.Costs.Cost(int(from), int(to))
	}
	var inner, outer, idle []insertion
	used := make([]int, len(p.Fleet.Vehicles))
	for r, route := range plan.Routes {
		v := &p.Fleet.Vehicles[route.Vehicle]
		used[route.Vehicle]++
		if !hasRoom(p.Fleet, v, route.Stops, stop) {
			continue
		}
		walk := slices.Concat([]int32{int32(v.Start)}, route.Stops, []int32{int32(v.End)})
		for at, to := range walk[1:] {
			detour := leg(walk[at], stop) + leg(stop, to) - leg(walk[at], to)
			into := insertion{route: r, group: route.Vehicle, at: at, price: v.Price(detour, 0) - v.FixedCost}
			if at == 0 || at == len(route.Stops) {
				outer = append(outer, into)
			} else {
				inner = append(inner, into)
			}
		}
	}
	for group, v := range p.Fleet.Vehicles {
		if used[group] < v.Count {
			price := v.Price(leg(int32(v.Start), stop) + leg(stop, int32(v.End)), 0)
			idle = append(idle, insertion{route: -1, group: group, price: price})
		}
	}
	all := slices.Concat(cheapest(inner, triedEdges), cheapest(outer, triedEdges), idle)
	return cheapest(all, len(all))
}

func hasRoom(fleet *vrp.Fleet, v *vrp.Vehicle, stops []int32, stop int32) bool {
	for kind, demand := range fleet.Demand {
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

func cheapest(all []insertion, most int) []insertion {
	slices.SortStableFunc(all, func(a, b insertion) int { return cmp.Compare(a.price, b.price) })
	return all[:min(len(all), most)]
}
