package format

import (
	"math"
	"slices"

	"geotour/internal/fault"
)

func isUnfilled(cost float64) bool { return cost == 0 || math.IsNaN(cost) }

// isHalfFilled reports whether a table is a distance chart: most pairs have a cost one way, and none has one both ways.
// A few places may lie on one-way rings, so their costs also have to lie on one side of the diagonal in some order.
func isHalfFilled(n int, lengths []float64, isUnfilled func(float64) bool) bool {
	const leastPlaces, fewPlaces = 3, 5
	if n < leastPlaces {
		return false
	}
	legsTo, legs := make([]int, n), 0
	for from := range n {
		for to, cost := range lengths[from*n:][:n] {
			if from == to || isUnfilled(cost) {
				continue
			}
			if !isUnfilled(lengths[to*n+from]) {
				return false
			}
			legsTo[to]++
			legs++
		}
	}
	if pairs := n * (n - 1) / 2; 4*legs < 3*pairs {
		return false
	}
	if n > fewPlaces {
		return true
	}
	for range n {
		from := slices.Index(legsTo, 0)
		if from < 0 { // the legs go round in a ring
			return false
		}
		for to, cost := range lengths[from*n:][:n] {
			if from == to || !isUnfilled(cost) {
				legsTo[to]--
			}
		}
	}
	return true
}

func errHalfFilled(remedy string) error {
	return fault.Input("one half of the cost table is all 0 or empty, so that each pair has a cost one way only; %s, or write inf where there is no way", remedy)
}

// checkHalves refuses a half-filled array.
func checkHalves(n int, lengths []float64) error {
	if len(lengths) == n*n && isHalfFilled(n, lengths, isUnfilled) {
		return errHalfFilled("fill in the other half")
	}
	return nil
}

// isUnfilled also knows the legs that were set as blank, unless some leg is expressly closed.
func (b *TableBuilder) isUnfilled(cost float64) bool {
	return isUnfilled(cost) || math.IsInf(cost, 1) && !b.hasClosedLegs
}

// mirror gives each leg that is not filled in the cost of the way back.
func (b *TableBuilder) mirror() {
	n := b.in.Len()
	b.isMirrored = true
	for at, cost := range b.lengths {
		back := b.lengths[at%n*n+at/n]
		if !b.isUnfilled(cost) || math.IsNaN(back) || cost == 0 && math.IsInf(back, 1) {
			continue
		}
		b.lengths[at] = back
		if math.IsNaN(cost) {
			b.legs++
		}
	}
}
