// Package tour shortens one round trip.
//
// It first ranks each stop's possible legs by shortest spanning trees (ascent.go, candidates.go). Chains of
// exchanged legs (chain.go) then descend from the given tour, and kicks (kick.go) go on from there. Both work
// in rounds (search.go): each proposal changes its own draft of one frozen tour, and those that fit together
// are merged. So the threads change the time, never the tour.
package tour

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/work"
)

// finishTime is about what it takes for each place to turn a ring into a route and measure that.
const finishTime = 50 * time.Nanosecond

// ImprovePath returns a way from one place through the stops of start to another, which is no longer. Either
// end may be vrp.Nowhere, and both may be the same place. The budget's iterations are kicks. After a cancel it
// returns the best so far; an error means that the card failed.
func ImprovePath(run *backend.Run, costs geo.Costs, from, to int, start vrp.Route, budget work.Budget) (vrp.Route, work.Done, error) {
	if from != to || from == vrp.Nowhere {
		return start, work.Done{Batch: max(budget.Batch, 1)}, nil
	}
	p := &vrp.Problem{Costs: costs, Depot: from}
	run.Stage("prepare search", run.Host())
	timed := clock{run, budget.Deadline, budget.Quiet}
	timed.Reached(start.Length)
	if !timed.deadline.IsZero() {
		timed.deadline = timed.deadline.Add(-finishTime * time.Duration(len(start.Stops)))
	}
	places, others := gather(timed, p.Costs, append([]int32{int32(p.Depot)}, start.Stops...))
	places, done := reorder(timed, p.Costs, places, start.Length, budget)
	if card := run.Card(); card != nil && card.Err() != nil {
		return start, done, card.Err()
	}
	best := start
	if places != nil {
		if route := routeOf(run, p, others.spread(places)); route.Length < start.Length {
			best.Stops, best.Length = route.Stops, route.Length
		}
	}
	timed.Reached(best.Length)
	return best, done, nil
}

// reorder returns the places of a tour in a better order, or nil if the run stops before the search begins.
func reorder(run clock, costs geo.Costs, places []int32, length geo.Cost, budget work.Budget) ([]int32, work.Done) {
	done := work.Done{Batch: max(budget.Batch, 1)}
	if len(places) <= mostEnumerated {
		return shortestOrder(costs, places), done
	}
	if run.stopped() {
		return nil, done
	}
	g := newGraph(run.Run, costs, places, length)
	e := effortFor(budget, g.nodes, run.Threads())
	u := newGuide(run, g, e.steps)
	if u == nil {
		return nil, done
	}
	s := newSearch(run, u, length)
	if s == nil {
		return nil, done
	}
	s.descend()
	done = work.Done{Iterations: s.kickAll(budget.Seed, e.kicks, e.batch), Batch: e.batch}
	return g.placesAlong(s.best), done
}

// routeOf turns places round until the depot is first, and measures the trip, even after a cancel.
func routeOf(run *backend.Run, p *vrp.Problem, places []int32) vrp.Route {
	depot := slices.Index(places, int32(p.Depot))
	walk, legs := slices.Concat(places[depot:], places[:depot+1]), make([]geo.Cost, len(places))
	measure := func(lo, hi int) { p.Costs.Legs(walk[lo:hi], walk[lo+1:], legs[lo:hi]) }
	if run.Loop(len(legs), measure); run.Err() != nil {
		measure(0, len(legs))
	}
	route := vrp.Route{Stops: walk[1:len(places)]}
	for _, leg := range legs {
		route.Length += leg
	}
	return route
}
