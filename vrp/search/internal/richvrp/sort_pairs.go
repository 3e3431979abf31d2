package richvrp

import (
	"cmp"
	"slices"

	"geotour/backend"
)

// pairsInRun are handled between two looks at the cancel.
const pairsInRun = 1 << 14

func byFallingSaving(a, b pair) int {
	if a.saving != b.saving {
		return cmp.Compare(b.saving, a.saving)
	}
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
}

// sortPairs sorts runs and merges them, on all threads. It uses up the slice, and after a cancel gives no order.
func sortPairs(run *backend.Run, pairs []pair) []pair {
	run.For(len(pairs), pairsInRun, func(_, lo, hi int) { slices.SortFunc(pairs[lo:hi], byFallingSaving) })
	if len(pairs) <= pairsInRun {
		return pairs
	}
	merged := make([]pair, len(pairs))
	for sorted := pairsInRun; sorted < len(pairs); sorted *= 2 {
		run.For(len(pairs), 2*sorted, func(_, lo, hi int) {
			middle := min(lo+sorted, hi)
			a, b := pairs[lo:middle], pairs[middle:hi]
			for at := lo; at < hi; at++ {
				if len(b) == 0 || len(a) > 0 && byFallingSaving(a[0], b[0]) <= 0 {
					merged[at], a = a[0], a[1:]
				} else {
					merged[at], b = b[0], b[1:]
				}
			}
		})
		pairs, merged = merged, pairs
	}
	return pairs
}
