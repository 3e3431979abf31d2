// Package cover finds routes through as many stops as it can, in a table with so few legs that putting in one stop at a
// time gets stuck.
//
// It covers all stops with cycles of legs that exist. A cycle through vehicles is their trips; the other cycles are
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
	// The beam of the first attempt works for so many patiences, and that of each further one for so many more.
	beamPatiences = 3
	// Under limits, a stop that has all but one in fewGaps of its legs is left out for lack of room, unless the problem
	// is smallProblem stops at most.
	fewGaps, smallProblem = 4, 50
)

// Supports are the features that this search knows.
const Supports = vrp.AnyOrder | vrp.Capacity | vrp.ZeroCapacity | vrp.MaxStops | vrp.MaxLength | vrp.OwnLengths |
	vrp.TimeLimits | vrp.Skills | vrp.Pickups | ordered | vrp.Reloads | vrp.Prizes | vrp.Groups | vrp.Locks |
	vrp.FewestVehicles | vrp.OwnLegs

// Routes returns routes that keep a fleet's rules and serve more or pay better than a valid start, or nil if it finds
// none. The costs are a table. It passes the deadline rather than lose stops to gaps, by a counted amount of work. An
// error means that memory is short, or that the card failed.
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
	trips := tripsFor(p, start, stops, len(missed))
	bytes := bytesFor(len(trips), len(stops))
	if p.Features().Has(picky) {
		bytes += bytesForBeam
	}
	if err := run.ClaimMemory("the search across a table's gaps", bytes); err != nil {
		return nil, err
	}
	g := newGraph(p, trips, stops, until(run, limit.deadlineAfter(0)))
	if g == nil {
		return nil, nil
	}
	first := g.coverOf(start.Routes)
	s := newSearch(g, first, budget.Seed)

	for attempt := range mostAttempts {
		if s.work >= s.workLimit() || s.isDone() || limit.isUp(s.work) {
			break
		}
		if err := s.attempt(limit, budget.Seed, attempt); err != nil {
			return nil, err
		}
		if s.lacksOnlyPrizes() {
			break
		}
	}
	return s.gain(first), nil
}

// gain returns the routes of the best cover, or nil if that is plainly no better than the first.
func (s *search) gain(first []int32) []vrp.Route {
	best := s.best
	if before, _ := s.judge.weigh(first); s.Has(picky) {
		best = s.kept
	} else if !s.bestWorth.beats(before) {
		return nil
	}
	routes := s.routesOf(best)
	for k, r := range routes {
		routes[k].Length = s.problem.Evaluate(r.Vehicle, r.Stops).Cost
	}
	return routes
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
	if s.startsByBeam(number) {
		work := beamPatiences * int64(1+number) * s.patience()
		if number == 0 && !limit.deadline.IsZero() {
			work = min(work, limit.owed/2)
		}
		s.annealAll(s.byBeam(work), fitting[len(fitting)-1:], unpruned, limit)
		return nil
	}
	joined := s.joinAll(number%2 == 0)
	if !s.isDone() && s.judge.limited {
		if joined, err = s.shortened(joined, limit, seed); err != nil {
			return err
		}
		if s.Has(picky) {
			s.annealAll(joined, fitting, unpruned, limit)
			return nil
		}
		joined = s.fitAll(joined)
	}
	s.graph, s.clock = unpruned, limit
	s.serveMost(joined)
	return nil
}

// startsByBeam holds for every other attempt under picky features, and with shipments for the first.
func (s *search) startsByBeam(attempt int) bool {
	return s.Has(picky) && !s.Has(vrp.Groups) && s.Has(vrp.Shipments) == (attempt%2 == 0)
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
	return slices.DeleteFunc(stops, func(stop int32) bool { return stop == vrp.Reload })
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

// shortened reorders the routes that are too long or too slow, so that no stop is dropped for a detour.
func (s *search) shortened(cover []int32, limit clock, seed uint64) ([]int32, error) {
	g, run, next := s.graph, limit.run, slices.Clone(cover)
	for node, t := range g.trips {
		stops, end := g.tripFrom(cover, int32(node), nil)
		eval := g.problem.EvaluateIf(t.row, stops, quickly)
		rule := eval.Violation().Rule
		isTooLong := rule == vrp.TooFar || rule == vrp.PastShift || rule == vrp.TooLong
		if len(stops) == 0 || !isTooLong || g.Has(ordered) || t.end != g.trips[end].end {
			continue
		}
		share := work.Budget{
			Seed: seed, Iterations: int64(len(stops)), Batch: 1, Quiet: true,
			Deadline: limit.early().deadlineAfter(s.work),
		}
		route := vrp.Route{Stops: stops, Length: eval.Cost}
		shorter, _, err := lk.ImprovePath(run, g.problem.Costs, t.start, t.end, route, share)
		if err != nil {
			return nil, err
		}
		g.link(next, int32(node), shorter.Stops, end)
	}
	run.Stage("gaps", backend.CPU)
	return next, nil
}
