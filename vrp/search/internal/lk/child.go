package lk

import (
	"slices"

	"geotour/geo"
)

const noEnd end = -1

// childBounds limit the work on a child, as a round on the card lasts as long as its slowest. Kernel twin: Bounds.
type childBounds struct {
	cycleLegs int // that an AB-cycle takes from each parent
	subtours  int
	// splicers is about how many nodes of a subtour look for a splice. They are shared among the ends of its pieces.
	splicers int32
}

// The kernels have room for no more.
const mostCycleLegs, mostSubtours = 900, 32 //kernel:share

var (
	quickBounds  = childBounds{cycleLegs: 400, subtours: 16, splicers: 256}
	widestBounds = childBounds{cycleLegs: mostCycleLegs, subtours: mostSubtours, splicers: 512}
)

// child is a tour with an AB-cycle applied. That leaves subtours, which are spliced, the smallest first: the edge
// assembly crossover of Nagata and Kobayashi (2013). Kernel twin: Child, in lk/child.cuh.
type child struct {
	*guide
	bounds childBounds
	ring   *ring
	// mates has by end the one that it is joined to, or noEnd if its leg is the ring's.
	mates   []end
	changed []end // those that have a mate
	cycle   []end // room for a trace

	// cuts are the positions after which the cycle parts the ring, rising. Piece k ends at cut k.
	cuts    []int32
	labels  []int32 // by piece, its subtour: the first of that one's pieces
	sizes   []int32 // by label, the nodes; 0 for a piece that is no label
	pieceAt []int32 // by position, where a piece begins or ends there
}

func newChild(u *guide) *child {
	return &child{guide: u, mates: slices.Repeat([]end{noEnd}, 2*u.nodes), pieceAt: make([]int32, u.nodes)}
}

func (c *child) join(a, b end) {
	for _, e := range [2]end{a, b} {
		if c.mates[e] == noEnd {
			c.changed = append(c.changed, e)
		}
	}
	c.mates[a], c.mates[b] = b, a
}

// across returns the other end of the leg at e, and its cost.
func (c *child) across(e end) (end, geo.Cost) {
	if mate := c.mates[e]; mate != noEnd {
		return mate, c.cost(c.ring.nodeAt(e), c.ring.nodeAt(mate))
	}
	return c.ring.facing(e), c.ring.legAt(e)
}

// make applies a cycle that gains so much, and splices the subtours. It returns the gain in all, or gives up once
// that is down to hopeless.
func (c *child) make(r *ring, cycle []end, gain, hopeless geo.Cost) (_ geo.Cost, made bool) {
	for _, e := range c.changed {
		c.mates[e] = noEnd
	}
	c.ring, c.changed = r, c.changed[:0]
	c.cuts = c.cuts[:0]
	for k, e := range cycle {
		c.join(r.facing(e), cycle[(k+1)%len(cycle)])
		c.cuts = append(c.cuts, r.legIndex(e))
	}
	slices.Sort(c.cuts)
	subtours := c.labelSubtours()
	if subtours > c.bounds.subtours {
		return 0, false
	}
	for ; subtours > 1 && gain > hopeless; subtours-- {
		label := c.smallest()
		best := c.bestSplice(label)
		if best.gain == -noLeg {
			return 0, false
		}
		farA, _ := c.across(best.a)
		farB, _ := c.across(best.b)
		c.join(best.a, best.b)
		c.join(farA, farB)
		c.unite(label, c.labels[c.pieceOf(best.b.position())])
		gain += best.gain
	}
	return gain, gain > hopeless
}

// span returns a piece's first position and its number of them. The first piece wraps round.
func (c *child) span(piece int32) (first, count int32) {
	if piece == 0 {
		before := c.cuts[len(c.cuts)-1]
		return c.ring.wrap(before + 1), c.cuts[0] - before + c.ring.size()
	}
	return c.cuts[piece-1] + 1, c.cuts[piece] - c.cuts[piece-1]
}

func (c *child) pieceOf(position int32) int32 {
	piece, _ := slices.BinarySearch(c.cuts, position)
	if piece == len(c.cuts) {
		return 0
	}
	return int32(piece)
}

// labelSubtours returns their number.
func (c *child) labelSubtours() (subtours int) {
	const unseen = -1
	c.labels, c.sizes = c.labels[:0], c.sizes[:0]
	for piece, last := range c.cuts {
		first, _ := c.span(int32(piece))
		c.pieceAt[first], c.pieceAt[last] = int32(piece), int32(piece)
		c.labels, c.sizes = append(c.labels, unseen), append(c.sizes, 0)
	}
	for label := range int32(len(c.cuts)) {
		subtours += int(flag(c.labels[label] == unseen))
		for piece, side := label, int32(0); c.labels[piece] == unseen; {
			first, count := c.span(piece)
			c.labels[piece] = label
			c.sizes[label] += count
			exit := endAt(c.cuts[piece], 1)
			if side == 1 {
				exit = endAt(first, 0)
			}
			entry := c.mates[exit]
			piece, side = c.pieceAt[entry.position()], entry.side()
		}
	}
	return subtours
}

func (c *child) smallest() (label int32) {
	least := c.ring.size()
	for k, size := range c.sizes {
		if 0 < size && size < least {
			label, least = int32(k), size
		}
	}
	return label
}

func (c *child) unite(from, into int32) {
	for piece, label := range c.labels {
		if label == from {
			c.labels[piece] = into
		}
	}
	c.sizes[into] += c.sizes[from]
	c.sizes[from] = 0
}

// splice joins two subtours: it removes the leg at each of two ends, and joins the ends, and their far sides.
type splice struct {
	gain geo.Cost
	a, b end
}

// beats is a total order.
func (s splice) beats(other splice) bool {
	return s.gain > other.gain || s.gain == other.gain && (s.a < other.a || s.a == other.a && s.b < other.b)
}

// bestSplice looks from the nodes of a subtour that lie near its cuts.
func (c *child) bestSplice(label int32) splice {
	best, size := splice{gain: -noLeg}, c.ring.size()
	pieces := int32(0)
	for _, other := range c.labels {
		pieces += flag(other == label)
	}
	window := max(c.bounds.splicers/(2*pieces), 1)
	for piece := range int32(len(c.cuts)) {
		if c.labels[piece] != label {
			continue
		}
		first, count := c.span(piece)
		for step := int32(0); step < count; step++ {
			if step == window {
				step = max(step, count-window)
			}
			position := first + step
			if position >= size {
				position -= size
			}
			for _, joined := range c.candidates[c.ring.cells[position].node][:] {
				if joined.leg == noLeg {
					break
				}
				there := c.ring.position[joined.node]
				if uint32(there-first) >= uint32(count) && c.labels[c.pieceOf(there)] != label {
					c.trySplices(position, there, joined.leg, &best)
				}
			}
		}
	}
	return best
}

// trySplices prices the four ways to add a leg of some cost between two positions.
func (c *child) trySplices(here, there int32, leg geo.Cost, best *splice) {
	var (
		far  [2]int32
		legs [2]geo.Cost
	)
	for side := range int32(2) {
		e, leg := c.across(endAt(there, side))
		far[side], legs[side] = c.ring.nodeAt(e), leg
	}
	for sideA := range int32(2) {
		farA, legA := c.across(endAt(here, sideA))
		for sideB := range int32(2) {
			if legA == bond || legs[sideB] == bond {
				continue
			}
			gain := legA + legs[sideB] - leg - c.cost(c.ring.nodeAt(farA), far[sideB])
			s := splice{gain: gain, a: endAt(here, sideA), b: endAt(there, sideB)}
			if s.beats(*best) {
				*best = s
			}
		}
	}
}

// joins appends the legs by which the child differs from the ring.
func (c *child) joins(list []join) []join {
	for _, e := range c.changed {
		if mate, leg := c.across(e); e < mate && mate != c.ring.facing(e) {
			list = append(list, join{a: e, b: mate, leg: leg})
		}
	}
	return list
}
