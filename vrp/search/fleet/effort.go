package fleet

import (
	"cmp"
	"math"

	"geotour/backend"
	"geotour/vrp/search/internal/anneal"
	"geotour/vrp/search/internal/work"
)

// Iterations returns the default for so many stops: instant for a few dozen, and seconds for thousands.
func Iterations(stops int) int64 {
	return min(600*int64(stops), int64(15_000*math.Sqrt(float64(stops))), 4_000_000)
}

// batchFor returns the default batch. Without a deadline it is small enough that few accepted proposals lose
// a claim. With one it suits the back end: one core loses none with a batch of 1, and a card needs thousands.
func batchFor(run *backend.Run, timed bool, stops, routes int) int {
	usual := min(max(routes/4, 1), 4096)
	switch {
	case !timed:
		return usual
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
		budget.Iterations = cmp.Or(budget.Iterations, Iterations(stops))
	}
	return &anneal.Schedule{Budget: budget, Stops: m.stops, Hottest: T[14], Coldest: T[15]}
}
