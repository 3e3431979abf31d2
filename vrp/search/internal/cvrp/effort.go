package cvrp

import (
	"cmp"

	"geotour/backend"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// fewStops need no more than the default work, however much time there is.
const fewStops = 6

// defaultBatch suits the back end when there is a deadline:
// one core loses none with a batch of 1, and a card needs thousands of proposals to be busy.
func defaultBatch(run *backend.Run, w work.Width, timed bool) int {
	const proposalsPerThread = 32
	const stopsPerProposal, mostWaves = 3, 3 // a further wave of proposals fills the gaps that slow ones leave on a card
	switch chains := w.ChainsOn(run.Threads()); {
	case !timed:
		return w.Narrow
	case run.Card() != nil:
		return min(max(w.Stops/stopsPerProposal, w.ForCard), mostWaves*w.ForCard)
	case run.Threads() == 1:
		return 1
	default:
		return min(chains*w.Narrow, proposalsPerThread*run.Threads())
	}
}

// newSchedule fills in a budget. It starts hotter for long routes, whose shape is slow to change, and for a batch so
// large that many accepted proposals lose their claims.
func newSchedule(run *backend.Run, m *model, budget work.Budget, routes int) *anneal.Schedule {
	const (
		hottest, coldest            = 0.55, 0.025
		stopsPerHeat, mostForRoutes = 70, 0.9
		heatPerShare, mostForBatch  = 4, 0.2
		leastBatchLimit             = 64
	)
	stops, timed := int(m.stops), !budget.Deadline.IsZero()
	w := work.WidthForRoutes(stops)
	if !timed || stops <= fewStops {
		budget.Iterations = cmp.Or(budget.Iterations, work.ForRoutes(stops).Iterations)
	}
	budget.Batch = cmp.Or(budget.Batch, defaultBatch(run, w, timed))
	chains := w.ChainsIn(budget)
	budget.Batch = min(budget.Batch, chains*max(stops, leastBatchLimit)) // more would only lose their claims
	forRoutes := min(float64(stops)/float64(routes)/stopsPerHeat, mostForRoutes)
	forBatch := min(heatPerShare*float64(budget.Batch/chains)/float64(stops), mostForBatch)
	proposals := w.Expected(budget, run.Threads(), run.Card() != nil)
	return &anneal.Schedule{
		Budget: budget, Stops: m.stops, Chains: chains, Hottest: hottest + forRoutes + forBatch, Coldest: coldest,
		Lenient:     m.meanDemand > 0 && w.MayOverload(proposals, budget.Batch, chains),
		StrictShare: strictShareOf(proposals/float64(chains), budget.Batch/chains),
	}
}

// strictShareOf is for a chain's proposals and batch. A long one ends its overloads while it is still hot enough to
// mend what pressing them out has done; a short one needs all its time to work them off.
func strictShareOf(proposals float64, batch int) float64 {
	const lenientProposals, lenientRounds, mostStrict = 1e6, 5e3, 0.7
	lenient := max(lenientProposals, lenientRounds*float64(batch))
	return min(1-lenient/max(proposals, lenient), mostStrict)
}

// mostRemovedIn keeps the proposals of a wide round short, as it lasts as long as its slowest. Short routes need them whole.
func mostRemovedIn(batch, stopsOnRoute int) int32 {
	const wideBatch, longRoute, mostInWide = 2048, 50, 15
	if batch >= wideBatch && stopsOnRoute >= longRoute {
		return mostInWide
	}
	return maxRemoved
}
