package cvrp

import (
	"geotour/backend"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// largestBatch is where more proposals would only lose their claims.
func largestBatch(stops int32) int { return max(int(stops), 64) }

// defaultBatch suits the back end when there is a deadline:
// one core loses none with a batch of 1, and a card needs thousands of proposals to be busy.
func defaultBatch(run *backend.Run, stops int32, timed bool) int {
	n := int(stops)
	switch {
	case !timed:
		return work.ForRoutes(n).Batch
	case run.Card() != nil:
		return work.DeviceBatch
	case run.Threads() == 1 || n < 20*2*work.FewProposals:
		return 1
	default:
		return min(n/20, 32*run.Threads())
	}
}

// newSchedule starts hotter for long routes, whose shape is slow to change, and for a batch so large that
// many accepted proposals lose their claims.
func newSchedule(budget work.Budget, stops int32, routes int) *anneal.Schedule {
	n := float64(stops)
	forRoutes, forBatch := min(n/float64(routes)/70, 0.9), min(4*float64(budget.Batch)/n, 0.8)
	return &anneal.Schedule{Budget: budget, Stops: stops, Hottest: 0.55 + forRoutes + forBatch, Coldest: 0.025}
}
