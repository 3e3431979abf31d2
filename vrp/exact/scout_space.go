package exact

import (
	"math"
	"math/bits"

	"geotour/geo"
	"geotour/internal/geodesy"
)

// leafNodes is the number of nodes in a smallest box.
const leafNodes = 8 //kernel:share

// box holds a stretch of the tour. Box k is made of 2k and 2k+1.
//
//kernel:share
type box struct {
	lo, hi [3]float64
	// On the Earth a long chord falls short of its leg by more than a small box measures. From a weight of far on,
	// the leg to the box's first node tells more: those to the others are shorter by width at most.
	far, width geo.Cost
}

// tag is what a round knows of the nodes in a box.
//
//kernel:share
type tag struct {
	penalty   geo.Cost // the least; absent if there is no node
	component int64    // of all of them, or none
}

// spaceScout rules edges out by the chord, a box at a time. Kernel twin: SpaceScout.
type spaceScout struct {
	*graph
	run           clock
	at            []geodesy.Site
	boxes         []box
	tags          []tag
	slope, margin float64
	limit         geo.Cost // the most that a leg is counted as
}

func newSpaceScout(run clock, g *graph) scout {
	leaves := 1 << bits.Len(uint(g.hub-1)/leafNodes)
	space := g.formula.Estimate(run.Loop)
	s := &spaceScout{
		graph: g, run: run, at: space.Places[:g.hub], boxes: make([]box, 2*leaves),
		tags: make([]tag, 2*leaves), limit: absent,
	}
	s.slope, s.margin = g.formula.Floor()
	if space.Bend != 0 {
		s.limit = geo.Cost(farthest * g.formula.Scale())
	}
	inf := math.Inf(1)
	for k := range s.boxes {
		s.boxes[k] = box{lo: [3]float64{inf, inf, inf}, hi: [3]float64{-inf, -inf, -inf}, far: math.MaxInt64}
	}
	for node, at := range s.at {
		s.boxes[leaves+node/leafNodes].extend(&box{lo: [3]float64(at[:3]), hi: [3]float64(at[:3])})
	}
	for k := len(s.boxes) - 1; k > 1; k-- {
		s.boxes[k/2].extend(&s.boxes[k])
	}
	for k := range s.boxes {
		if b := &s.boxes[k]; space.Bend != 0 && b.lo[0] <= b.hi[0] {
			lo, hi := geodesy.Site{b.lo[0], b.lo[1], b.lo[2]}, geodesy.Site{b.hi[0], b.hi[1], b.hi[2]}
			b.width = space.Between(&lo, &hi) + geo.Cost(math.Ceil(3*s.margin))
			// An arc passes its chord c by Bend c³ / 6.
			metres := math.Cbrt(6 * float64(b.width) / space.Scale / space.Bend)
			b.far = geo.Cost(min(metres*space.Scale*float64(s.fineness), float64(absent)))
		}
	}
	if run.Card() != nil {
		return newSpaceScoutOnDevice(s)
	}
	return s
}

func (b *box) extend(other *box) {
	for axis := range b.lo {
		b.lo[axis], b.hi[axis] = min(b.lo[axis], other.lo[axis]), max(b.hi[axis], other.hi[axis])
	}
}

func (s *spaceScout) look(r *round) bool {
	s.run.Stage(denseStage, s.run.Host())
	s.tagBoxes(r)
	return s.run.Each(len(r.exits), 256, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			r.exits[node] = s.exitOf(r, node)
		}
	})
}

func (s *spaceScout) tagBoxes(r *round) {
	for k := range s.tags {
		s.tags[k] = tag{penalty: absent, component: none}
	}
	for node, component := range r.component {
		s.tags[len(s.tags)/2+node/leafNodes].extend(tag{penalty: r.penalty[node], component: int64(component)})
	}
	for k := len(s.tags) - 1; k > 1; k-- {
		s.tags[k/2].extend(s.tags[k])
	}
}

func (t *tag) extend(other tag) {
	switch {
	case t.penalty == absent:
		*t = other
	case other.penalty != absent && other.component != t.component:
		t.component = none
	}
	t.penalty = min(t.penalty, other.penalty)
}

// exitOf goes through the boxes in their order, and skips those that can hold nothing better.
func (s *spaceScout) exitOf(r *round, node int32) exit {
	best := exit{weight: r.ceiling[node] - r.penalty[node], to: none}
	component, at := r.component[node], &s.at[node]
	leaves := len(s.boxes) / 2
	for k := 1; ; {
		if t := &s.tags[k]; t.component != int64(component) && s.mayHoldLess(k, node, best.weight-t.penalty) {
			if k < leaves {
				k *= 2
				continue
			}
			first := int32(k-leaves) * leafNodes
			for other := first; other < min(first+leafNodes, s.hub); other++ {
				there := &s.at[other]
				if r.component[other] == component ||
					!s.mayCostLess(at[0]-there[0], at[1]-there[1], at[2]-there[2], best.weight-r.penalty[other]) {
					continue
				}
				if weight := s.refine(s.leg(node, other)) + r.penalty[other]; weight < best.weight {
					best = exit{weight: weight, to: int64(other)}
				}
			}
		}
		if k >>= bits.TrailingZeros(^uint(k)); k == 0 {
			return exit{weight: best.weight + r.penalty[node], to: best.to}
		}
		k++
	}
}

func (s *spaceScout) leg(a, b int32) geo.Cost {
	return min(s.formula.Cost(int(min(a, b)), int(max(a, b))), s.limit)
}

// mayHoldLess reports whether an edge from a node into box k may cost less than so many of the graph's steps.
func (s *spaceScout) mayHoldLess(k int, node int32, than geo.Cost) bool {
	b, at := &s.boxes[k], &s.at[node]
	if !s.mayCostLess(outside(b.lo[0], b.hi[0], at[0]), outside(b.lo[1], b.hi[1], at[1]),
		outside(b.lo[2], b.hi[2], at[2]), than) {
		return false
	}
	if than < b.far {
		return true
	}
	leaves := len(s.boxes) / 2
	for k < leaves {
		k *= 2
	}
	return (s.leg(node, int32(k-leaves)*leafNodes)-b.width)*s.fineness < than
}

// mayCostLess reports whether an edge along a chord may cost less than so many of the graph's steps.
func (s *spaceScout) mayCostLess(x, y, z float64, than geo.Cost) bool {
	chord := (float64(than)/float64(s.fineness) + s.margin) / s.slope
	return than > 0 && x*x+y*y+z*z <= chord*chord
}

//kernel:share
func outside(lo, hi, x float64) float64 {
	below, above := lo-x, x-hi
	return ((below + math.Abs(below)) + (above + math.Abs(above))) / 2 // no branch
}
