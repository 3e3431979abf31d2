package sisr

import (
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// rounds plays rounds, on the host or on the card.
type rounds interface {
	Play(r *anneal.Round)
	// begin starts again from a plan with as many slots as the first.
	begin(p *Plan)
	// lowest returns the score of the best plan since then, as of a few rounds ago at most.
	lowest() vrp.Score
	best() outline
}

// attempts remembers the best plan of several annealings.
type attempts struct {
	rounds
	score vrp.Score
	kept  outline
}

func (a *attempts) LowestCost() geo.Cost {
	if score := a.lowest(); score.Beats(a.score) {
		return score.Cost
	}
	return a.score.Cost
}

// Anneal starts from the same routes, which truly cost so much, until the budget is used up. It returns the best
// routes.
func Anneal(run *backend.Run, m *Model, routes []vrp.Route, budget work.Budget, cost geo.Cost) (
	[]vrp.Route, work.Done, error,
) {
	defer run.Require("the search", "sisr", "sisr_basic")()
	m.weighStops(routes)
	budget = m.withDefaults(run, budget, routes)
	slots := slotsFor(m, len(routes))
	first := NewPlan(m, routes, slots)
	a := &attempts{score: first.Score, kept: first.outline()}
	shift := max(cost-first.Score.Cost, 0) // for prizes outside the model; its estimates are never too low
	var err error
	on := backend.GPU
	if run.Card() == nil {
		on = run.Host()
		a.rounds = newHostRounds(run, first, budget.Batch)
	} else if a.rounds, err = newDeviceRounds(run, first, budget.Batch); err != nil {
		return nil, work.Done{}, err
	}
	e := ejector{run: run, rounds: a.rounds, model: m, slots: slots, budget: budget, began: time.Now()}
	if m.Has(vrp.FewestVehicles) {
		run.Stage("fewer routes", on)
		routes = e.withFewerRoutes(routes, a.score)
		fewer := NewPlan(m, routes, slots)
		a.score, a.kept = fewer.Score, fewer.outline()
	}
	if budget.Iterations > 0 {
		budget.Iterations -= e.done
	}
	whole := anneal.Schedule{Budget: budget, Stops: m.Stops, Hottest: hottest, Coldest: coldest}
	for part := range whole.Parts(attemptLength(budget, int(m.Stops))) {
		a.begin(NewPlan(m, routes, slots))
		anneal.Run(run, a, part, shift)
		if best := a.best(); a.lowest().Beats(a.score) {
			a.score, a.kept = a.lowest(), best
		}
		if run.Err() != nil {
			break
		}
	}
	done := whole.Done()
	done.Iterations += e.done
	return first.routesOf(a.kept), done, run.Failure(run.Err())
}

// slotsFor leaves room for the routes to double, and enough empty slots that a few probes find one.
func slotsFor(m *Model, routes int) int {
	const routesPerEmpty, leastEmpty = 4, 2
	most := min(m.MostRoutes(), 2*routes+probes)
	return most + most/routesPerEmpty + leastEmpty
}
