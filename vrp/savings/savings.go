// Package savings builds routes by the method of Clarke and Wright (1964).
//
// Each stop starts on a trip of its own. The pairs of stops are then taken by falling saving
// s(i,j) = d(i,depot) + d(depot,j) - d(i,j), ties by lower i and then lower j, and two routes are joined
// whenever the pair's stops are ends of different routes and the limits allow it. With limits, joining
// ends at savings of 0; without, it goes on until one route is left.
//
// Dense and Sweep give the same plan, on every back end.
package savings

import (
	"cmp"
	"slices"

	"geotour/geo"
)

// pair is a possible join: after stop i, go on to stop j. With symmetric costs, i < j.
// Kernel twin: Pair.
type pair struct {
	saving geo.Cost
	i, j   int32
}

func pairOf(saving geo.Cost, a, b int32) pair { return pair{saving, min(a, b), max(a, b)} }

// before is the order in which pairs are tried.
func (p pair) before(q pair) bool {
	return p.saving > q.saving || p.saving == q.saving && (p.i < q.i || p.i == q.i && p.j < q.j)
}

func comparePairs(p, q pair) int {
	return cmp.Or(cmp.Compare(q.saving, p.saving), cmp.Compare(p.i, q.i), cmp.Compare(p.j, q.j))
}

// lowestSaving is below the saving of any pair that can be travelled.
const lowestSaving = -geo.MaxCost - 2

// resized returns a slice of n values with any contents, in the old one's memory if that is large enough.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
