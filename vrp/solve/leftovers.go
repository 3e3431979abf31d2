package solve

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/mst"
)

const (
	// triedEdges is how many edges a stop is tried in, and timetabledEdges where each may take a search of timetables.
	triedEdges, timetabledEdges = 64, 3
	// mostMisses is after how many stops in a row that fit nowhere the fleet counts as full.
	mostMisses = 50
	// pricedEdges bounds the work, as each stop is priced in every edge. A search places the stops beyond.
	pricedEdges = 4_000_000
	// overtimeShare of the time limit is what the last stops may take after a search that has used it up.
	overtimeShare = 0.02
)

// insertion is an edge of a route, or with a route of -1 an idle vehicle.
type insertion struct {
	route, group, at int
	price            geo.Cost
}

// placeLeftovers serves stops that the methods had to leave out only because they take landings for as long as the
// fastest vehicles would fly meanwhile, or because their quick timetable misses one that holds.
func (p *planner) placeLeftovers() {
	fleet := p.Full.Fleet
	edges := 0
	if fleet.Halts != nil && len(p.Groups) > 1 {
		edges = triedEdges
	} else if fleet.NeedsThoroughTimetable() {
		edges = timetabledEdges
	}
	if p.IsShort || edges == 0 || len(p.plan.Unserved) == 0 {
		return
	}
	waiting := slices.SortedStableFunc(slices.Values(p.plan.Unserved), func(a, b vrp.Unserved) int {
		return cmp.Compare(fleet.PriorityOf(int(b.Stop)), fleet.PriorityOf(int(a.Stop)))
	})
	p.plan = &vrp.Plan{Routes: slices.Clone(p.plan.Routes)}
	clock := mst.Clock{Run: p.run, Deadline: timeLimit(p.options, p.began, duration(overtimeShare*p.options.Seconds))}
	misses, tries := 0, pricedEdges/p.Places.Len()
	for _, left := range waiting {
		stop := int(left.Stop)
		if misses == mostMisses || tries == 0 || clock.Halted() {
			break
		}
		if fleet.RequestOf(stop).First != left.Stop || fleet.IsOptional(stop) || fleet.Spared(p.plan.Routes)(stop) {
			continue
		}
		tries--
		if p.insert(left.Stop, edges) {
			misses = 0
		} else if p.Full.UnservedReason(stop) == vrp.NoRoom {
			misses++
		}
	}
	p.plan = planOf(p.Full, p.plan.Routes)
}

// insert puts a stop, or both ends of its shipment, into the cheapest edge that it is found to fit.
func (p *planner) insert(stop int32, edges int) bool {
	for _, into := range insertionsFor(p.Full, p.plan, stop, edges) {
		stops, eval := p.Full.RouteFor(into.group, int(stop))
		if into.route >= 0 {
			stops = slices.Insert(slices.Clone(p.plan.Routes[into.route].Stops), into.at, stops...)
			eval = p.Full.Evaluate(into.group, stops)
		}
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

// insertionsFor returns the cheapest edges of routes, and the idle vehicles.
func insertionsFor(p *vrp.Problem, plan *vrp.Plan, stop int32, most int) []insertion {
	leg := func(from, to int32) geo.Cost {
		if min(from, to) < 0 { // an open end, or a reload
			return 0
		}
		return p.Costs.Cost(int(from), int(to))
	}
	var edges, idle []insertion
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
			edges = append(edges, into)
		}
	}
	for group, v := range p.Fleet.Vehicles {
		if used[group] < v.Count {
			price := v.Price(leg(int32(v.Start), stop)+leg(stop, int32(v.End)), 0)
			idle = append(idle, insertion{route: -1, group: group, price: price})
		}
	}
	all := append(cheapest(edges, most), idle...)
	return cheapest(all, len(all))
}

func hasRoom(fleet *vrp.Fleet, v *vrp.Vehicle, stops []int32, stop int32) bool {
	if fleet.Requests != nil || v.MayReload() || v.LaterShifts != nil { // the limits hold for a part of the route
		return true
	}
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
