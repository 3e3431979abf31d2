package fleet

import (
	"cmp"
	"math"

	"geotour/backend"
	"geotour/vrp/search/internal/anneal"
	"geotour/vrp/search/internal/work"
)

// Defaults returns the work for so many stops and routes: instant for a few dozen stops, and seconds for
// thousands. The batch is small enough that few accepted proposals lose a claim.
func Defaults(stops, routes int) work.Done {
	iterations := min(600*int64(stops), int64(15_000*math.Sqrt(float64(stops))), 4_000_000)
	return work.Done{Iterations: iterations, Batch: min(max(routes/4, 1), 4096)}
}

// batchFor suits the back end when there is a deadline: one core loses no claim with a batch of 1, and a card
// needs thousands of proposals to be busy.
func batchFor(run *backend.Run, timed bool, stops, routes int) int {
	switch {
	case !timed:
		return Defaults(stops, routes).Batch
	case run.Card() != nil:
		return min(anneal.CardBatch, 4*stops)
	case run.Threads() == 1:
		return 1
	default:
		return min(max(routes, 2*fewProposals), 32*run.Threads())
	}
}

// newSchedule fills in a budget's defaults. It starts hotter for a batch so large that many accepted proposals
// lose their claims.
func newSchedule(run *backend.Run, budget work.Budget, m *model, routes int) *anneal.Schedule {
	stops, timed := int(m.stops), !budget.Deadline.IsZero()
	budget.Batch = min(cmp.Or(budget.Batch, batchFor(run, timed, stops, routes)), max(4*stops, 64), 2*anneal.CardBatch)
	if !timed {
		budget.Iterations = cmp.Or(budget.Iterations, Defaults(stops, routes).Iterations)
	}
	return &anneal.Schedule{Budget: budget, Stops: m.stops, Hottest: T[14], Coldest: T[15]}
}
