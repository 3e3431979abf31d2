package work

import "math"

const (
	// MaxBatch bounds the proposals of a round. Kernel twin: MAX_BATCH.
	MaxBatch = 1 << 16
	// DeviceBatch is about the proposals for routes that the largest cards work on at once.
	DeviceBatch = 3072
	// FewProposals for routes are not worth another thread.
	FewProposals = 8
)

// ForRoutes returns the default work of the search for routes: instant for a few dozen, and seconds for thousands. The batch
// is small enough that few accepted proposals lose a claim.
func ForRoutes(stops int) Done {
	iterations := min(600*int64(stops), int64(20_000*math.Sqrt(float64(stops))), 6_000_000)
	return Done{Iterations: iterations, Batch: min(max(stops/20, 1), 4096)}
}

// ForFleet returns the default work of the search for fleets: instant for a few dozen stops, and seconds for
// thousands. The batch is small enough that few accepted proposals lose a claim.
func ForFleet(stops, routes int) Done {
	iterations := min(600*int64(stops), int64(15_000*math.Sqrt(float64(stops))), 4_000_000)
	return Done{Iterations: iterations, Batch: min(max(routes/4, 1), 4096)}
}
