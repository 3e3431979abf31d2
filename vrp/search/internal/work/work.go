// Package work says how much a search does, and gives it random numbers that no thread or clock can change.
package work

import (
	"time"

	"geotour/internal/splitmix"
)

// Budget bounds a search. Whichever of Iterations and Deadline comes first ends it.
type Budget struct {
	Seed uint64
	// Iterations counts proposals, or kicks for one tour. Zero means no bound if there is a Deadline, and
	// otherwise a default that depends on the problem alone.
	Iterations int64
	// Batch is how many of them one round makes side by side. Zero means a default, which depends on the
	// problem alone unless there is a Deadline.
	Batch    int
	Deadline time.Time // zero for none
	// Quiet keeps the search for one tour from reporting its lengths and progress, as when that is one route of many.
	Quiet bool
}

// Done is what a search did. Without a deadline, the same seed with these numbers repeats it.
type Done struct {
	Iterations int64
	Batch      int
}

// Random is a stream of numbers. Kernel twin: Random.
type Random = splitmix.Random

// Stream returns the numbers of one proposal or part in one round.
func Stream(seed uint64, round, index int64) Random { return splitmix.Stream(seed, round, index) }
