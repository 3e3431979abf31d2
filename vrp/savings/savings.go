// Package savings builds routes by the method of Clarke and Wright (1964).
//
// Each stop starts on a trip of its own. The pairs of stops are then taken by falling saving
// s(i,j) = d(i,depot) + d(depot,j) - d(i,j), ties by lower i and then lower j, and two routes are joined
// whenever the pair's stops are ends of different routes and the limits allow it. With limits, joining
// ends at savings of 0; without, it goes on until one route is left.
//
// Near duplicates, too close for the costs to tell apart, are joined first (duplicates.go).
//
// Dense and Sweep give the same plan, on every back end.
package savings

import (
	"slices"

	"geotour/geo"
)

// pair is a possible join: after stop i, go on to stop j. Kernel twin: Pair.
type pair struct {
	saving geo.Cost
	i, j   int32
}

const (
	// lowestSaving is below the saving of any pair that can be travelled.
	lowestSaving = -geo.MaxCost - 2
	// never is the saving of a pair that cannot. Kernel twin: NEVER.
	never = lowestSaving - 1
)

// resized returns a slice of n values with any contents, in the old one's memory if that is large enough.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
