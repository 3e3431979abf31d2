// Package routes shortens a plan of several routes by simulated annealing, in rounds.
//
// In a round, each proposal changes a private draft of the plan: it may exchange the tails of two routes, it
// removes strings of stops and puts each back at its cheapest place. It is accepted if it adds less than a
// threshold drawn beforehand. Accepted proposals claim what they touch, and those that win all their claims
// are applied. A proposal depends on the plan, the seed, the round and its index alone, so a loop, threads
// and a GPU give one plan.
package routes

import (
	"cmp"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/work"
)

// rounds plays rounds, on the host or on the card.
type rounds interface {
	play(r *round)
	// lowestCost returns the cost of the best plan, as of a few rounds ago at most.
	lowestCost() geo.Cost
	// best returns each node's successor in the best plan.
	best() []int32
}

// So many proposals, or on a card rounds, pass between two looks at the clock.
const (
	proposalsInStint = 256
	cardStint        = 32
)

// fewStops need no more than the default work, however much time there is.
const fewStops = 6

// Improve returns the best plan that it finds from a valid start, which it never exceeds in cost. After a
// cancel that is the best so far.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (*vrp.Plan, work.Done, error) {
	if p.Costs.Len()-len(start.Unserved) <= 2 {
		return start, work.Done{}, nil
	}
	timed := !budget.Deadline.IsZero()
	m, err := newModel(run, p, start, func() bool { return timed && time.Now().After(budget.Deadline) })
	if m == nil {
		return start, work.Done{}, run.Failure(err)
	}
	budget.Batch = min(cmp.Or(budget.Batch, defaultBatch(run, m.stops, timed)), largestBatch(m.stops))
	if !timed || m.stops <= fewStops {
		budget.Iterations = cmp.Or(budget.Iterations, Defaults(int(m.stops)).Iterations)
	}
	first, firstCost := newPlan(m, start)
	var engine rounds
	if run.Card() == nil {
		engine = newHostRounds(run, m, first, firstCost, budget.Batch)
	} else if engine, err = newCardRounds(run, m, first, firstCost, budget.Batch); err != nil {
		return start, work.Done{}, run.Failure(err)
	}
	done := anneal(run, engine, newSchedule(budget, m.stops, len(start.Routes)), start.Cost()-firstCost)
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

// anneal plays rounds until the budget is used up or the run ends. Reported costs are shifted by so much.
func anneal(run *backend.Run, engine rounds, s *schedule, shift geo.Cost) work.Done {
	// The temperature changes after the same rounds on every back end.
	cooled := max(proposalsInStint/int64(s.Batch), 1)
	stint, on := cooled, run.Host()
	if run.Card() != nil {
		stint, on = cardStint, backend.GPU
	}
	run.Stage("search", on)
	for r := (round{seed: s.Seed}); s.share() < 1; r.number++ {
		if r.number%cooled == 0 {
			r.temperature = s.temperature()
		}
		if r.batch = int64(s.Batch); s.Iterations > 0 {
			r.batch = min(r.batch, s.Iterations-s.done)
		}
		engine.play(&r)
		if s.done += r.batch; r.number%stint != 0 {
			continue
		}
		cost := engine.lowestCost()
		if s.readClock(); run.Err() != nil {
			break
		}
		run.Reached(cost + shift)
		run.Report(s.share())
	}
	return work.Done{Iterations: s.done, Batch: s.Batch}
}
