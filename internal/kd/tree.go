// Package kd is a k-d tree over places in space.
package kd

import (
	"math"

	"geotour/internal/hugepage"
)

// leafSize is the most entries of a leaf.
const leafSize = 16

// Tree depends on the entries and their first order alone.
type Tree struct {
	Entries []Entry // each node's lie together
	Boxes   []Box   // by node
}

// Entry is a place in space.
//
//kernel:share
type Entry struct {
	At    [3]float64
	Place int32
}

// Box includes its faces.
//
//kernel:share
type Box struct{ Lo, Hi [3]float64 }

// Node is a branch of a tree, with the entries from First up to End.
type Node struct{ Index, First, End int32 }

// Root returns the node of all entries.
func (t *Tree) Root() Node { return Node{Index: 1, First: 0, End: int32(len(t.Entries))} }

// IsLeaf reports whether the node has no halves.
//
//kernel:share
func (n Node) IsLeaf() bool { return n.End-n.First <= leafSize }

// Halves returns the two nodes below n.
//
//kernel:share
func (n Node) Halves() (Node, Node) {
	middle := (n.First + n.End) / 2
	return Node{Index: 2 * n.Index, First: n.First, End: middle}, Node{Index: 2*n.Index + 1, First: middle, End: n.End}
}

// Each calls body for the numbers below n, perhaps several at once. If it leaves any out, it must leave
// out all from then on, and the tree is of no use.
type Each func(n int, body func(k int))

// New builds a tree, which keeps and reorders the entries.
func New(entries []Entry, each Each) *Tree {
	const mostInTask = 4096
	nodes := 2
	for n := len(entries); n > leafSize; n = (n + 1) / 2 {
		nodes *= 2
	}
	t := &Tree{Entries: entries, Boxes: hugepage.Make[Box](nodes)}
	level := []Node{t.Root()}
	for len(entries)/len(level) > mostInTask {
		each(len(level), func(k int) { t.split(level[k]) })
		var below []Node
		for _, node := range level {
			low, high := node.Halves()
			below = append(below, low, high)
		}
		level = below
	}
	each(len(level), func(k int) { t.splitAll(level[k]) })
	return t
}

func (t *Tree) splitAll(node Node) {
	t.split(node)
	if !node.IsLeaf() {
		low, high := node.Halves()
		t.splitAll(low)
		t.splitAll(high)
	}
}

// split finds the node's box, and parts its entries across the widest side.
func (t *Tree) split(node Node) {
	entries, inf := t.Entries[node.First:node.End], math.Inf(1)
	b := Box{Lo: [3]float64{inf, inf, inf}, Hi: [3]float64{-inf, -inf, -inf}}
	for k := range entries {
		b.Extend(&entries[k].At)
	}
	t.Boxes[node.Index] = b
	if node.IsLeaf() {
		return
	}
	widest := 0
	for axis := range b.Lo {
		if b.Hi[axis]-b.Lo[axis] > b.Hi[widest]-b.Lo[widest] {
			widest = axis
		}
	}
	selectNth(entries, len(entries)/2, widest)
}

// selectNth puts entry n where sorting along an axis would, with none greater before it and none less after.
func selectNth(entries []Entry, n, axis int) {
	pick := uint64(len(entries))
	for lo, hi := 0, len(entries)-1; lo < hi; {
		pick = pick*6364136223846793005 + 1442695040888963407 // no order of the input is slow
		pivot, i, j := entries[lo+int(pick>>33)%(hi-lo+1)].At[axis], lo, hi
		for i <= j {
			for entries[i].At[axis] < pivot {
				i++
			}
			for entries[j].At[axis] > pivot {
				j--
			}
			if i <= j {
				entries[i], entries[j] = entries[j], entries[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			lo = i
		}
		if n < i {
			hi = j
		}
	}
}

// Extend makes the box hold a place.
func (b *Box) Extend(at *[3]float64) {
	for axis, x := range at {
		if x < b.Lo[axis] {
			b.Lo[axis] = x
		}
		if x > b.Hi[axis] {
			b.Hi[axis] = x
		}
	}
}

// Square returns the square of the distance between two places. Kernel twin: square_between.
func Square(a, b *[3]float64) float64 { return sumOfSquares(a[0]-b[0], a[1]-b[1], a[2]-b[2]) }

// SquareTo returns the square of the distance from a place to the box. It is never above the Square to a
// place inside, and equals it if the box is that one place. Kernel twin: square_to_box.
func (b *Box) SquareTo(at *[3]float64) float64 {
	return sumOfSquares(b.outside(at, 0), b.outside(at, 1), b.outside(at, 2))
}

func (b *Box) outside(at *[3]float64, axis int) float64 {
	below, above := b.Lo[axis]-at[axis], at[axis]-b.Hi[axis]
	return ((below + math.Abs(below)) + (above + math.Abs(above))) / 2 // no branch
}

// sumOfSquares rounds each product, so that no compiler fuses it with the sum.
func sumOfSquares(x, y, z float64) float64 { return float64(x*x) + float64(y*y) + float64(z*z) }
