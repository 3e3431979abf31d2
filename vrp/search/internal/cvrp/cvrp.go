// Package cvrp shortens a plan of several routes by simulated annealing, in rounds.
//
// In a round, each proposal changes a private draft of the plan: it may exchange the tails of two routes, it
// removes strings of stops and puts each back at its cheapest place. It is accepted if it adds less than a
// threshold drawn beforehand. Accepted proposals claim what they change, and those that win all their claims
// are applied. A proposal depends on the plan, the seed, the round and its index alone, so a loop, threads
// and a GPU give one plan.
package cvrp

import (
	"time"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// Supports are the features that this search knows.
const Supports = vrp.ShortForm

// Improve returns the best plan that it finds from a valid start, which it never exceeds in cost, with no
// more than so many routes. After a cancel that is the best so far.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget,
	mostRoutes int) (*vrp.Plan, work.Done, error) {
	if p.Costs.Len()-len(start.Unserved) <= 2 {
		return start, work.Done{}, nil
	}
	defer run.Require("the search", "cvrp")()
	timed := !budget.Deadline.IsZero()
	m, err := newModel(run, p, start, func() bool { return timed && time.Now().After(budget.Deadline) })
	if m == nil {
		return start, work.Done{}, run.Failure(err)
	}
	return m.improve(run, p, start, newSchedule(run, m, budget, len(start.Routes)), mostRoutes)
}

func (m *model) improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, s *anneal.Schedule,
	mostRoutes int) (*vrp.Plan, work.Done, error) {
	m.mostRemoved = mostRemovedIn(s.Batch/s.Chains, int(m.stops)/len(start.Routes))
	routes, slots := numbered(start, m.stops), slotsFor(len(start.Routes), mostRoutes)
	engine, err := newEngine(run, m, slots, s)
	if err != nil {
		return start, work.Done{}, run.Failure(err)
	}
	a := anneal.NewAnnealer(run, engine, routes, vrp.Score{Cost: m.costOf(routes)}, start.Cost(), m.stops)
	done := a.Anneal(m.bestStart(run, routes, slots, s.Budget), s)
	routes, _ = a.Best()
	if err := run.Failure(run.Err()); err != nil {
		return nil, done, err
	}
	run.Stage("routes", backend.CPU)
	// The search may steer by estimates, so the true costs have the last word.
	if found := (&vrp.Plan{Routes: m.measured(p, routes), Unserved: start.Unserved}); found.Cost() < start.Cost() {
		return found, done, nil
	}
	return start, done, nil
}

func newEngine(run *backend.Run, m *model, slots int, s *anneal.Schedule) (anneal.Engine, error) {
	if run.Card() != nil {
		return onDevice(run, m, slots, s.Batch, s.Chains)
	}
	return anneal.OnHost(run, s.Chains, s.Batch, func(crew *backend.Run) anneal.HostChain {
		return newHostRounds(crew, m, slots, s.Batch/s.Chains)
	}), nil
}
