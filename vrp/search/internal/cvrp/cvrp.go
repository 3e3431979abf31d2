// Package cvrp shortens a plan of several routes by simulated annealing, in rounds.
//
// In a round, each proposal changes a private draft of the plan: it may exchange the tails of two routes, it
// removes strings of stops and puts each back at its cheapest place. It is accepted if it adds less than a
// threshold drawn beforehand. Accepted proposals claim what they touch, and those that win all their claims
// are applied. A proposal depends on the plan, the seed, the round and its index alone, so a loop, threads
// and a GPU give one plan.
package cvrp

import (
	"cmp"
	"time"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// rounds plays rounds, on the host or on the card.
type rounds interface {
	anneal.Engine
	// best returns each node's successor in the best plan.
	best() []int32
}

// fewStops need no more than the default work, however much time there is.
const fewStops = 6

// Supports are the features that this search knows.
const Supports = vrp.ShortForm

// Improve returns the best plan that it finds from a valid start, which it never exceeds in cost, with no
// more than so many routes. After a cancel that is the best so far.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget,
	mostRoutes int) (*vrp.Plan, work.Done, error) {
	if p.Costs.Len()-len(start.Unserved) <= 2 {
		return start, work.Done{}, nil
	}
	timed := !budget.Deadline.IsZero()
	m, err := newModel(run, p, start, func() bool { return timed && time.Now().After(budget.Deadline) })
	if m == nil {
		return start, work.Done{}, run.Failure(err)
	}
	defer run.Require("the search", "cvrp")()
	budget.Batch = min(cmp.Or(budget.Batch, defaultBatch(run, m.stops, timed)), largestBatch(m.stops))
	if !timed || m.stops <= fewStops {
		budget.Iterations = cmp.Or(budget.Iterations, work.ForRoutes(int(m.stops)).Iterations)
	}
	first, firstCost := newPlan(m, start, mostRoutes)
	var engine rounds
	if run.Card() == nil {
		engine = newHostRounds(run, m, first, firstCost, budget.Batch)
	} else if engine, err = newDeviceRounds(run, m, first, firstCost, budget.Batch); err != nil {
		return start, work.Done{}, run.Failure(err)
	}
	done := anneal.Run(run, engine, newSchedule(budget, m.stops, len(start.Routes)), 0)
	next := engine.best()
	if err := run.Failure(run.Err()); err != nil {
		return nil, done, err
	}
	run.Stage("routes", backend.CPU)
	// The search may steer by estimates, so the true costs have the last word.
	if found := (&vrp.Plan{Routes: routesOf(m, p, next), Unserved: start.Unserved}); found.Cost() < start.Cost() {
		return found, done, nil
	}
	return start, done, nil
}

// largestBatch is where more proposals would only lose their claims.
func largestBatch(stops int32) int {
	const forFewStops = 64
	return max(int(stops), forFewStops)
}

// defaultBatch suits the back end when there is a deadline:
// one core loses none with a batch of 1, and a card needs thousands of proposals to be busy.
func defaultBatch(run *backend.Run, stops int32, timed bool) int {
	const proposalsPerThread = 32
	n := int(stops)
	switch {
	case !timed:
		return work.ForRoutes(n).Batch
	case run.Card() != nil:
		return work.DeviceBatch
	case run.Threads() == 1 || n < 2*work.StopsPerProposal*work.FewProposals:
		return 1
	default:
		return min(n/work.StopsPerProposal, proposalsPerThread*run.Threads())
	}
}

// newSchedule starts hotter for long routes, whose shape is slow to change, and for a batch so large that
// many accepted proposals lose their claims.
func newSchedule(budget work.Budget, stops int32, routes int) *anneal.Schedule {
	const (
		hottest, coldest            = 0.55, 0.025
		stopsPerHeat, mostForRoutes = 70, 0.9
		heatPerShare, mostForBatch  = 4, 0.8
	)
	n := float64(stops)
	forRoutes := min(n/float64(routes)/stopsPerHeat, mostForRoutes)
	forBatch := min(heatPerShare*float64(budget.Batch)/n, mostForBatch)
	return &anneal.Schedule{Budget: budget, Stops: stops, Hottest: hottest + forRoutes + forBatch, Coldest: coldest}
}
