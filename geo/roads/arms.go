package roads

import (
	"math"

	"geotour/internal/kd"
)

// arc is a link in one direction, whether or not that is open. As an arm of a junction, it leaves there.
type arc int32

func arcOf(link int32, side int) arc { return arc(2*link) + arc(side) }

func (a arc) link() int32   { return int32(a >> 1) }
func (a arc) side() int     { return int(a & 1) }
func (a arc) reversed() arc { return a ^ 1 }

func (n *network) tail(a arc) int32      { return n.links[a.link()].ends[a.side()] }
func (n *network) head(a arc) int32      { return n.tail(a.reversed()) }
func (n *network) isOpen(a arc) bool     { return n.links[a.link()].pace[a.side()] > 0 }
func (n *network) accessOf(a arc) Access { return n.links[a.link()].access }

// shapeOf returns where an arc's vertices begin and end in the shape, and the step from one to the next.
func (n *network) shapeOf(a arc) (from, to, step int32) {
	l := &n.links[a.link()]
	if a.side() == 0 {
		return l.first, l.last, 1
	}
	return l.last, l.first, -1
}

// grouped holds lists one after another.
type grouped[T any] struct {
	starts []int32
	items  []T
}

func (g *grouped[T]) of(k int32) []T { return g.items[g.starts[k]:g.starts[k+1]] }

// listArms returns those of each junction, rising.
func (n *network) listArms() grouped[arc] {
	starts, arms := make([]int32, len(n.junctions)+2), make([]arc, 2*len(n.links))
	for a := range arc(len(arms)) {
		starts[n.tail(a)+2]++
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	for a := range arc(len(arms)) {
		next := &starts[n.tail(a)+1]
		arms[*next] = a
		*next++
	}
	return grouped[arc]{starts: starts[:len(starts)-1], items: arms}
}

// role is what an arm is to its junction. To come or go by any but the through road takes the time of a turn each,
// except straight on along a crossing road. So all but few junctions can stay one node of the graph.
type role uint8

const (
	through role = iota
	crossing
	sideRoad
)

const (
	// mostArms bounds the junctions at which turns take time, and at which a U-turn can be unwelcome.
	mostArms = 16
	// inLine is the cosine of the least angle between the arms of a crossing road: 135°.
	inLine = -math.Sqrt2 / 2
)

// castRoles finds a junction's through road, and a road of the same rank that crosses it.
func (n *network) castRoles(arms []arc, roles []role) {
	if len(arms) < 3 || len(arms) > mostArms {
		return
	}
	for _, a := range arms {
		roles[a] = sideRoad
	}
	main := n.bestPair(arms, roles)
	if main.rank < 0 {
		return
	}
	roles[main.arms[0]], roles[main.arms[1]] = through, through
	if other := n.bestPair(arms, roles); other.rank == main.rank && other.cosine < inLine {
		roles[other.arms[0]], roles[other.arms[1]] = crossing, crossing
	}
}

// armPair is a way across a junction. It ranks as the lower of its arms.
type armPair struct {
	arms   [2]arc
	rank   int
	cosine float64
}

// bestPair returns the highest and then the straightest that side roads make, or one of rank -1.
func (n *network) bestPair(arms []arc, roles []role) armPair {
	best := armPair{rank: -1}
	for k, a := range arms {
		for _, b := range arms[:k] {
			leadsOn := n.isOpen(a.reversed()) && n.isOpen(b) || n.isOpen(b.reversed()) && n.isOpen(a)
			rank := int(min(n.links[a.link()].rank, n.links[b.link()].rank))
			if roles[a] != sideRoad || roles[b] != sideRoad || !leadsOn || rank < best.rank {
				continue
			}
			if cosine := n.cosine(a, b); rank > best.rank || cosine < best.cosine {
				best = armPair{arms: [2]arc{a, b}, rank: rank, cosine: cosine}
			}
		}
	}
	return best
}

// cosine returns that of the angle between the first segments of two arms.
func (n *network) cosine(a, b arc) float64 {
	second := func(a arc) *position {
		from, _, step := n.shapeOf(a)
		return &n.positions[n.shape[from+step]]
	}
	corner, p, q := &n.positions[n.junctions[n.tail(a)]], second(a), second(b)
	toP, toQ := kd.Square(corner, p), kd.Square(corner, q)
	if toP == 0 || toQ == 0 {
		return 0
	}
	return (toP + toQ - kd.Square(p, q)) / (2 * math.Sqrt(toP*toQ))
}
