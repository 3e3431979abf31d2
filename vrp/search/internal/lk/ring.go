package lk

import (
	"geotour/geo"
	"geotour/internal/hugepage"
)

// ring is a tour laid out in an array. It stays as it is during a round.
type ring struct {
	cells    []cell   // by position
	position []int32  // by node
	length   geo.Cost // without penalties and bonds
}

type cell struct {
	node int32
	leg  geo.Cost // to the next position
}

// end is one side of a position: twice the position for the side that faces the one before, and one more
// for the side that faces the next.
type end int32

func endAt(position, side int32) end { return end(2*position + side) }

func (e end) position() int32 { return int32(e >> 1) }
func (e end) side() int32     { return int32(e & 1) }

func newRing(nodes int) *ring {
	return &ring{cells: hugepage.Make[cell](nodes), position: hugepage.Make[int32](nodes)}
}

// ringAlong lays a tour out.
func (g *graph) ringAlong(s start) *ring {
	r := newRing(g.nodes)
	r.length = s.length
	for position, node := range s.order {
		r.cells[position].node, r.position[node] = node, int32(position)
	}
	for position := range r.size() {
		r.cells[position].leg = g.legAfter(r, position)
	}
	return r
}

func (r *ring) order() []int32 {
	order := make([]int32, len(r.cells))
	for position, c := range r.cells {
		order[position] = c.node
	}
	return order
}

func (r *ring) size() int32 { return int32(len(r.cells)) }

// wrap takes a position that is less than one turn outside the ring.
func (r *ring) wrap(position int32) int32 { return (position + r.size()) % r.size() }

// facing returns the other end of the ring's leg at e.
func (r *ring) facing(e end) end {
	ends := end(2 * len(r.cells))
	switch other := e + 2*(e&1) - 1; other {
	case -1:
		return ends - 1
	case ends:
		return 0
	default:
		return other
	}
}

func (r *ring) nodeAt(e end) int32 { return r.cells[e.position()].node }

func (r *ring) legAt(e end) geo.Cost {
	if e.side() == 0 {
		e = r.facing(e)
	}
	return r.cells[e.position()].leg
}

// links reports whether a node lies next to a position.
func (r *ring) links(position, node int32) bool {
	apart := max(r.position[node]-position, position-r.position[node])
	return apart == 1 || apart == r.size()-1
}

// legIndex returns the position that the leg at e comes after.
func (r *ring) legIndex(e end) int32 {
	if e.side() == 0 {
		e = r.facing(e)
	}
	return e.position()
}

// has reports whether two nodes are next to each other.
func (r *ring) has(a, b int32) bool { return r.links(r.position[a], b) }
