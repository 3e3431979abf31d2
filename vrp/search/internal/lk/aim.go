package lk

import (
	"slices"

	"geotour/vrp/internal/work"
)

// spacingDivisor sets the weight of a node whose legs have no alpha, against its spacing.
const spacingDivisor = 5

// aim picks the nodes to kick: most often those whose legs have the most alpha, as most can be won there. It holds by node its
// weight with that of all before it.
type aim []float64

// aimAt suits the weights to a tour.
func (u *guide) aimAt(run clock, order []int32) aim {
	a := make(aim, u.dummy)
	run.Each(len(order), nodeGrain, func(lo, hi int32) {
		for position := int(lo); position < int(hi); position++ {
			if node := order[position]; node != u.dummy {
				weight := 1 + u.spacing[node]/spacingDivisor
				for _, step := range [2]int{1, u.nodes - 1} {
					if other := order[(position+step)%u.nodes]; other != u.dummy {
						weight += u.ascent.alpha(node, other, u.plainCost(node, other))
					}
				}
				a[node] = float64(weight)
			}
		}
	})
	for node := 1; node < len(a); node++ {
		a[node] += a[node-1]
	}
	return a
}

// pick draws from one of count shares of the weight, so that the kicks of a round lie apart. Kernel twin: pick.
func (a aim) pick(share, count int, random *work.Random) int32 {
	last := len(a) - 1
	fraction := float64(random.Next()) / (1 << 32)
	node, _ := slices.BinarySearch(a[:last], a[last]*(float64(share)+fraction)/float64(count))
	return int32(node)
}
