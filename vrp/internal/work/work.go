// Package work says how much a search does, and gives it random numbers that no thread or clock can change.
package work

import (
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

// Random is a stream of numbers. Kernel twin: Random.
type Random = splitmix.Random

// Stream returns the numbers of one proposal or part in one round.
func Stream(seed uint64, round, index int64) Random { return splitmix.Stream(seed, round, index) }
