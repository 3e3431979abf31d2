// Package work says how much a search does, and gives it random numbers that no thread or clock can change.
package work

import (
	"math"
	"time"

	"geotour/geo"
	"geotour/internal/splitmix"
)

// Budget is a search.Budget, as the searches pass it on.
type Budget struct {
	Seed       uint64
	Iterations int64
	Batch      int
	Deadline   time.Time
	Resumes    bool
	// Quiet keeps the search for one tour from reporting its lengths and progress, as when that is one route of many.
	Quiet bool
	// Price, if not nil, turns the lengths that it reports into the plan's cost.
	Price func(length geo.Cost) geo.Cost
}

// Done is a search.Done.
type Done struct {
	Iterations int64
	Batch      int
}

// Random is a stream of numbers.
type Random = splitmix.Random

// Stream returns the numbers of one proposal or part in one round.
func Stream(seed uint64, round, index int64) Random { return splitmix.Stream(seed, round, index) }

const (
	// MaxBatch bounds the proposals of a round.
	MaxBatch = 1 << 16
	// DeviceBatch is about the proposals for routes that the largest cards work on at once.
	DeviceBatch = 2640
	// FewProposals for routes are not worth another thread.
	FewProposals = 8
	// FleetDeviceBatch is DeviceBatch for the search for fleets.
	FleetDeviceBatch = 3168
	// MaxFleetBatch bounds the proposals of its rounds.
	MaxFleetBatch = 2 * FleetDeviceBatch
	// FewFleetProposals is FewProposals for that search.
	FewFleetProposals = 4
	// stopsPerProposal in a round keep the proposals for routes from losing many claims.
	stopsPerProposal = 20

	iterationsPerStop, largestDefaultBatch = 600, 4096
)

// ForRoutes returns the default work of the search for routes: instant for a few dozen, and seconds for thousands. The
// batch is small enough that few accepted proposals lose a claim.
func ForRoutes(stops int) Done {
	const perRoot, most = 20_000, 6_000_000
	return defaultWork(stops, perRoot, most, stops/stopsPerProposal)
}

// ForFleet returns the default work of the search for fleets: instant for a few dozen stops, and seconds for
// thousands. The batch is small enough that few accepted proposals lose a claim.
func ForFleet(stops, routes int) Done {
	const perRoot, most, routesPerProposal = 15_000, 4_000_000, 4
	return defaultWork(stops, perRoot, most, routes/routesPerProposal)
}

func defaultWork(stops int, perRoot float64, most int64, batch int) Done {
	iterations := min(iterationsPerStop*int64(stops), int64(perRoot*math.Sqrt(float64(stops))), most)
	return Done{Iterations: iterations, Batch: min(max(batch, 1), largestDefaultBatch)}
}
