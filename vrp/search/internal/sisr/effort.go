package sisr

import (
	"cmp"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/work"
)

const (
	batchPerStop, batchPerThread = 4, 32 // at most
	// Temperatures, in a stop's spacing.
	hottest, coldest = 1.8, 0.06
)

func (m *Model) widthFor(routes int) work.Width { return work.WidthForFleet(int(m.Stops), routes) }

// batchFor suits the back end when there is a deadline: one core loses no claim with a batch of 1, and a card
// needs thousands of proposals to be busy.
func (m *Model) batchFor(run *backend.Run, timed bool, routes int) int {
	w := m.widthFor(routes)
	switch chains := w.ChainsOn(run.Threads()); {
	case !timed:
		return work.ForFleet(w.Stops, routes).Batch
	case run.Card() != nil:
		return w.ForCard
	case run.Threads() == 1:
		return 1
	case chains > 1:
		return chains * w.Narrow
	default: // just too few for two chains
		return min(2*w.Narrow-1, batchPerThread*run.Threads())
	}
}

// withDefaults fills in a budget, and returns its chains. Where a proposal works on whole routes, long ones get fewer,
// and fewer side by side.
func (m *Model) withDefaults(run *backend.Run, budget work.Budget, routes []vrp.Route) (work.Budget, int) {
	const (
		leastBatchLimit   = 64
		mostPlacesInBatch = 400_000 // for each subroute
		usualRoute        = 60      // stops
	)
	timed, stops := !budget.Deadline.IsZero(), int(m.Stops)
	budget.Batch = cmp.Or(budget.Batch, m.batchFor(run, timed, len(routes)))
	budget.Batch = min(budget.Batch, work.MaxFleetBatch)
	usual := work.ForFleet(stops, len(routes)).Iterations
	if m.Has(rule.Intricate) {
		budget.Batch = max(min(budget.Batch, mostPlacesInBatch/int(m.width)), 1)
		var served, squares int64 // the route of the average stop has their quotient
		for _, r := range routes {
			served += int64(len(r.Stops))
			squares += int64(len(r.Stops) * len(r.Stops))
		}
		usual = max(usual*usualRoute/max(squares/max(served, 1), usualRoute), 1)
	}
	if !timed {
		budget.Iterations = cmp.Or(budget.Iterations, usual)
	}
	chains := m.widthFor(len(routes)).ChainsIn(budget)
	budget.Batch = min(budget.Batch, chains*max(batchPerStop*stops, leastBatchLimit))
	return budget, chains
}

// attemptLength returns the proposals of all chains in one annealing. On a small problem, a slower cooling seldom leaves the
// shape that it has first found, so a large budget goes further in several attempts.
func attemptLength(budget work.Budget, stops, chains int) int64 {
	const proposalsPerPair, leastRounds = 15, 40_000
	enough := max(proposalsPerPair*int64(stops*stops*chains), leastRounds*int64(budget.Batch))
	if budget.Iterations == 0 {
		return enough
	}
	attempts := max(budget.Iterations/enough, 1)
	return (budget.Iterations-1)/attempts + 1
}
