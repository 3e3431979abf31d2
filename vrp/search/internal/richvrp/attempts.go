package richvrp

import (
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
	begin(p *plan)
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

// attempt anneals from the same routes, which truly cost so much, until the budget is used up.
func attempt(run *backend.Run, m *model, routes []vrp.Route, budget work.Budget, cost geo.Cost) (outline, work.Done, error) {
	slots := slotsFor(m, len(routes))
	first := planOf(m, routes, slots)
	a, shift := &attempts{score: first.score, kept: first.outline()}, cost-first.score.Cost
	var err error
	if run.Card() == nil {
		a.rounds = newHostRounds(run, first, budget.Batch)
	} else if a.rounds, err = newCardRounds(run, first, budget.Batch); err != nil {
		return nil, work.Done{}, err
	}
	whole := anneal.Schedule{Budget: budget, Stops: m.stops, Hottest: hottest, Coldest: coldest}
	for part := range whole.Parts(attemptLength(budget, int(m.stops))) {
		a.begin(planOf(m, routes, slots))
		anneal.Run(run, a, part, shift)
		if best := a.best(); a.lowest().Beats(a.score) {
			a.score, a.kept = a.lowest(), best
		}
		if run.Err() != nil {
			break
		}
	}
	return a.kept, whole.Done(), nil
}

// slotsFor leaves room for the routes to double, and enough empty slots that a few probes find one.
func slotsFor(m *model, routes int) int { return min(m.mostRoutes(), 2*routes+32)*5/4 + 2 }
