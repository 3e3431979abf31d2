// Package tour shortens one round trip, by chains of exchanged legs and by kicks.
package tour

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/work"
)

// Improve returns a round trip through the stops of start, which is no longer. After a cancel it returns
// the best so far, and no error.
func Improve(run *backend.Run, p *vrp.Problem, start vrp.Route, budget work.Budget) (vrp.Route, work.Done, error) {
	run.Stage("prepare search", run.Host())
	run.Reached(start.Length)
	done := work.Done{Batch: max(budget.Batch, 1)}
	places, others := gather(p.Costs, append([]int32{int32(p.Depot)}, start.Stops...))
	if len(places) <= mostEnumerated {
		places = shortestOrder(p.Costs, places)
	} else {
		late := func() bool { return !budget.Deadline.IsZero() && time.Until(budget.Deadline) <= 0 }
		if g := newGraph(run, p.Costs, places); g.findCandidates(run, late) {
			s := newSearch(run, g, budget, late, start.Length*g.fineness)
			if run.Err() == nil {
				s.descend()
				done = s.kickAll()
				places = g.placesAlong(s.best)
			}
		}
	}
	if card := run.Card(); card != nil && card.Err() != nil {
		return start, done, card.Err()
	}
	route := routeOf(p, others.spread(places))
	if route.Length >= start.Length {
		route = start
	}
	run.Reached(route.Length)
	return route, done, nil
}

// routeOf turns places round until the depot is first, and measures the trip.
func routeOf(p *vrp.Problem, places []int32) vrp.Route {
	depot := slices.Index(places, int32(p.Depot))
	walk := slices.Concat(places[depot:], places[:depot+1])
	legs := make([]geo.Cost, len(places))
	p.Costs.Legs(walk, walk[1:], legs)
	route := vrp.Route{Stops: walk[1:len(places)]}
	for _, leg := range legs {
		route.Length += leg
	}
	return route
}
