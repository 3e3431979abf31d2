// Package neighbours lists the places near each place, among which a search picks its moves. The lists are the
// same on every back end.
package neighbours

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
	"geotour/internal/kd"
)

const (
	// Most bounds the places asked for.
	Most = 64 //kernel:share
	// None fills up a list for which there are too few places.
	None = -1 //kernel:share

	stage = "neighbours"
)

// Shape says what a place's list holds: first the Nearest places, then the nearest PerQuadrant in each of the
// four quadrants round it, which reach across the gaps between clusters. A place may be in both parts.
type Shape struct{ Nearest, PerQuadrant int }

// Width returns the length of a list.
func (s Shape) Width() int { return s.Nearest + quadrants*s.PerQuadrant }

// InSpace returns the list of each place in turn, ranked by chord. Places at one position list different
// ones among themselves. Any thread may ask late; once that holds, the lists are given up and the result is nil.
func InSpace(run *backend.Run, space *geodesy.Estimate, shape Shape, late func() bool) ([]int32, error) {
	defer run.Require("the search for neighbours", "neighbours")()
	run.Stage(stage, run.Host())
	entries := hugepage.Make[kd.Entry](len(space.Places))
	run.Loop(len(entries), func(lo, hi int) {
		for place := lo; place < hi; place++ {
			entries[place] = kd.Entry{At: [3]float64(space.Places[place][:3]), Place: int32(place)}
		}
	})
	tree := kd.New(entries, func(n int, body func(int)) { until(run, late, n, 1, func(k, _ int) { body(k) }) })
	lists := hugepage.Make[int32](len(entries) * shape.Width())
	switch {
	case late() || run.Err() != nil || len(lists) == 0:
	case run.Card() != nil:
		fillOnDevice(run, tree, shape, lists, late)
	default:
		until(run, late, len(entries), 256, func(lo, hi int) {
			q := query{tree: tree}
			for self := lo; self < hi; self++ {
				q.fill(int32(self), shape, lists[int(entries[self].Place)*shape.Width():])
			}
		})
	}
	return finished(run, late, lists)
}

// ByCost returns for each of n places the k others to which it has the least cost. Late is as for InSpace.
func ByCost(run *backend.Run, n, k int, cost func(from, to int) geo.Cost, late func() bool) ([]int32, error) {
	const together = 8 // places whose cells in a table's column share a cache line
	run.Stage(stage, run.Host())
	lists := hugepage.Make[int32](n * k)
	if k == 0 {
		return lists, run.Err()
	}
	until(run, late, n, together, func(lo, hi int) {
		var best [together]shortlist
		for from := lo; from < hi; from++ {
			best[from-lo].reset(k)
		}
		// Going outwards, equal costs come in the order of their ranks, and so seldom enter a full list.
		for step := range n {
			to := lo + step
			if to >= n {
				to = n - 1 - step
			}
			for from := lo; from < hi; from++ {
				r := rank{far: float64(cost(from, to)), tie: tieOf(int32(to - from))}
				if to != from && best[from-lo].wants(r) {
					best[from-lo].add(r)
				}
			}
		}
		for from := lo; from < hi; from++ {
			for at, r := range best[from-lo].ranks[:k] {
				lists[from*k+at] = int32(from) + r.offset()
			}
		}
	})
	return finished(run, late, lists)
}

// until is run.For, but leaves out the ranges that would begin late.
func until(run *backend.Run, late func() bool, n, grain int, body func(lo, hi int)) {
	run.For(n, grain, func(_, lo, hi int) {
		if !late() {
			body(lo, hi)
		}
	})
}

func finished(run *backend.Run, late func() bool, lists []int32) ([]int32, error) {
	if err := run.Err(); err != nil || late() {
		return nil, err
	}
	return lists, nil
}
