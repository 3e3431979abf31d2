package tour

import (
	"slices"

	"geotour/vrp/internal/work"
)

// spacingDivisor sets the weight of a node whose legs have no excess, against its spacing.
const spacingDivisor = 5

// aim picks the nodes to kick: most often those whose legs have the most excess, as most can be won there.
type aim struct {
	upTo []float64 // by node, its weight with that of all before it
}

// weigh suits the weights to a ring, and reports whether the run goes on.
func (a *aim) weigh(run clock, u *guide, r *ring) bool {
	if a.upTo == nil {
		a.upTo = make([]float64, u.closer)
	}
	if !run.Each(len(a.upTo), nodeGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			weight := 1 + u.ascent.spacing[node]/spacingDivisor
			for side := range int32(2) {
				if other := r.nodeAt(r.facing(endAt(r.position[node], side))); other != u.closer {
					weight += u.ascent.excess(node, other, u.plainCost(node, other))
				}
			}
			a.upTo[node] = float64(weight)
		}
	}) {
		return false
	}
	for node := 1; node < len(a.upTo); node++ {
		a.upTo[node] += a.upTo[node-1]
	}
	return true
}

// pick draws from one of count shares of the weight, so that the kicks of a round lie apart.
func (a *aim) pick(share, count int, random *work.Random) int32 {
	last := len(a.upTo) - 1
	node, _ := slices.BinarySearch(a.upTo[:last], a.upTo[last]*(float64(share)+fraction(random))/float64(count))
	return int32(node)
}

func fraction(random *work.Random) float64 { return float64(random.Next()) / (1 << 32) }
