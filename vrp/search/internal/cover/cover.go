// Package cover finds routes through as many stops as it can, in a table with so few legs that putting in one stop at a
// time gets stuck.
//
// It covers all stops with cycles of legs that exist. A cycle through vehicles is their routes; the other cycles are
// strays, and their stops unserved. An excursion opens one cycle into a path, walks the path's head about (walk.go),
// and offers the cover to a goal wherever the path can close again. The goals are in turn: no strays, routes that keep
// the rules with all stops, and as many stops as the rules allow.
//
// It runs on one thread and counts its work, so every back end gives one plan.
package cover

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/lk"
)

const (
	// No attempt begins after so many, or after so much work.
	mostAttempts, mostWork = 8, 1_000_000_000
	// While over one stop in manyMissed is unserved, that work is so many times more: one attempt can go far astray.
	manyMissed, moreWork = 20, 3
	// mostIdle bounds the vehicles that are tried beside those of the start.
	mostIdle = 256
	// Under limits, a stop that has all but one in fewGaps of its legs is left out for lack of room, unless the problem
	// is smallProblem stops at most.
	fewGaps, smallProblem = 4, 50
)

// Supports are the features that this search knows.
const Supports = vrp.AnyOrder | vrp.Capacity | vrp.ZeroCapacity | vrp.MaxStops | vrp.MaxLength | vrp.OwnLengths |
	vrp.Windows | vrp.MaxDuration | vrp.Shifts | vrp.Skills

// Routes returns routes that keep a fleet's rules and serve more than a valid start, or nil if it finds none. The costs
// are a table. It passes the deadline rather than lose stops to gaps, by a counted amount of work. An error means that
// memory is short, or that the card failed.
func Routes(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) ([]vrp.Route, error) {
	limit := clock{run: run, deadline: budget.Deadline, owed: owedWork(p, start)}
	missed := Missed(run, p, start, limit.deadlineAfter(0))
	if len(missed) == 0 {
		return nil, nil
	}
	stops := slices.Concat(servedBy(start), missed)
	if !mayBlameGaps(p, stops, missed) {
		return nil, nil
	}
	run.Stage("gaps", backend.CPU)
	vehicles := vehiclesFor(p, start, stops, len(missed))
	if err := run.ClaimMemory("the search across a table's gaps", bytesFor(len(vehicles), len(stops))); err != nil {
		return nil, err
	}
	g := newGraph(p, vehicles, stops, until(run, limit.deadlineAfter(0)))
	if g == nil {
		return nil, nil
	}
	first := g.coverOf(start.Routes)
	s := newSearch(g, first, budget.Seed)
	before := s.bestWorth

	for attempt := range mostAttempts {
		if s.work >= s.workLimit() || s.isDone() || limit.isUp(s.work) {
			break
		}
		if err := s.attempt(limit, budget.Seed, attempt); err != nil {
			return nil, err
		}
	}
	if !s.bestWorth.beats(before) {
		return nil, nil
	}
	return g.routesOf(s.best), nil
}

func (s *search) workLimit() int64 {
	if (s.all.stops-s.bestWorth.stops)*manyMissed > s.all.stops {
		return moreWork * mostWork
	}
	return mostWork
}

// attempt tries to serve all stops, and then as many as it can. Attempts differ by their number: every other one prunes
// only if no stop has to be given up, and every third one keeps the legs that end in a wait.
func (s *search) attempt(limit clock, seed uint64, number int) (err error) {
	defer func(whole *graph) { s.graph = whole }(s.graph)
	s.clock = limit.early()
	if number%3 != 2 {
		s.graph = s.withoutWaits(s.dead, s.stopped)
	}
	unpruned := s.graph
	joined := s.joinAll(number%2 == 0)
	if !s.isDone() && s.judge.limited {
		if joined, err = s.shortened(joined, limit, seed); err != nil {
			return err
		}
		joined = s.fitAll(joined)
	}
	s.graph, s.clock = unpruned, limit
	s.serveMost(joined)
	return nil
}

func bytesFor(vehicles, stops int) uint64 {
	const bytesForLeg = 32 // in all lists of it
	nodes := uint64(vehicles + stops)
	return nodes*nodes/8 + bytesForLeg*nodes*uint64(2*mostLegs+2*vehicles)
}

func servedBy(plan *vrp.Plan) (stops []int32) {
	for _, route := range plan.Routes {
		stops = append(stops, route.Stops...)
	}
	return stops
}

// mayBlameGaps reports whether missing legs may be why some of the stops are missed.
func mayBlameGaps(p *vrp.Problem, stops, missed []int32) bool {
	enough := 1
	if isLimited(p) && len(stops) > smallProblem {
		enough = len(stops) / fewGaps
	}
	lacks := func(from, to int) bool {
		return from != vrp.Nowhere && to != vrp.Nowhere && p.Costs.Cost(from, to) >= geo.Unreachable
	}
	gaps := func(place int) (count int) {
		for _, stop := range stops {
			if lacks(place, int(stop)) || lacks(int(stop), place) {
				count++
			}
		}
		return count
	}
	return slices.ContainsFunc(missed, func(stop int32) bool {
		reason, _ := p.Alone(int(stop))
		return reason == vrp.NoWay || gaps(int(stop)) >= enough
	})
}

// vehiclesFor returns a row of the fleet, rising, for each vehicle of the start and for idle ones that could help.
func vehiclesFor(p *vrp.Problem, start *vrp.Plan, stops []int32, missed int) (vehicles []int) {
	counts := make([]int, len(p.Fleet.Vehicles))
	for _, route := range start.Routes {
		counts[route.Vehicle]++
	}
	most := make([]int, len(counts))
	for row, v := range p.Fleet.Vehicles {
		var firsts, lasts int // the stops that a route can begin and end with
		for _, stop := range stops {
			if v.Start == vrp.Nowhere || p.Costs.Cost(v.Start, int(stop)) < geo.Unreachable {
				firsts++
			}
			if v.End == vrp.Nowhere || p.Costs.Cost(int(stop), v.End) < geo.Unreachable {
				lasts++
			}
		}
		most[row] = min(v.Count, firsts, lasts, counts[row]+missed)
	}
	for idle, before := 0, -1; idle > before; { // the rows take turns
		before = idle
		for row := range counts {
			if counts[row] < most[row] && idle < mostIdle {
				counts[row]++
				idle++
			}
		}
	}
	for row, count := range counts {
		vehicles = append(vehicles, slices.Repeat([]int{row}, count)...)
	}
	return vehicles
}

// coverOf makes a cycle of each route, and leaves the other nodes alone.
func (g *graph) coverOf(routes []vrp.Route) []int32 {
	next := make([]int32, g.nodes())
	for node := range g.nodes() {
		next[node] = node
	}
	used := map[int]int{}
	for _, route := range routes {
		home := int32(slices.Index(g.vehicles, route.Vehicle) + used[route.Vehicle])
		used[route.Vehicle]++
		g.link(next, home, route.Stops, home)
	}
	return next
}

// link leads from one node through some places to another.
func (g *graph) link(next []int32, from int32, places []int32, to int32) {
	for _, place := range places {
		next[from] = g.nodeOf[place]
		from = next[from]
	}
	next[from] = to
}

// routeFrom appends the places of a vehicle's route, and also returns the vehicle that comes after them.
func (g *graph) routeFrom(next []int32, vehicle int32, places []int32) (_ []int32, end int32) {
	for end = next[vehicle]; !g.isVehicle(end); end = next[end] {
		places = append(places, g.places[end])
	}
	return places, end
}

func (g *graph) routesOf(next []int32) (routes []vrp.Route) {
	for node, row := range g.vehicles {
		if stops, _ := g.routeFrom(next, int32(node), nil); stops != nil {
			routes = append(routes, vrp.Route{Stops: stops, Length: g.problem.Evaluate(row, stops).Cost, Vehicle: row})
		}
	}
	return routes
}

// shortened reorders the routes that are too long or too slow, so that no stop is dropped for a detour.
func (s *search) shortened(cover []int32, limit clock, seed uint64) ([]int32, error) {
	g, run, next := s.graph, limit.run, slices.Clone(cover)
	for node, row := range g.vehicles {
		stops, end := g.routeFrom(cover, int32(node), nil)
		v, eval := g.vehicle(int32(node)), g.problem.Evaluate(row, stops)
		rule := eval.Violation().Rule
		if len(stops) == 0 || rule <= vrp.NoWay || rule == vrp.TooLate || v.End != g.vehicle(end).End {
			continue
		}
		share := work.Budget{
			Seed: seed, Iterations: int64(len(stops)), Batch: 1, Quiet: true,
			Deadline: limit.early().deadlineAfter(s.work),
		}
		route := vrp.Route{Stops: stops, Length: eval.Cost}
		shorter, _, err := lk.ImprovePath(run, g.problem.Costs, v.Start, v.End, route, share)
		if err != nil {
			return nil, err
		}
		g.link(next, int32(node), shorter.Stops, end)
	}
	run.Stage("gaps", backend.CPU)
	return next, nil
}
