package airspace

import "slices"

// maxDepth bounds a tree's levels: the first half cut space in two, and any further ones the items.
const maxDepth = 64

type ball struct {
	centre vec
	radius float64
}

// node is a ball round some items. Its first child follows it.
type node struct {
	ball
	lo, hi int32 // the items
	after  int32 // the next node that is not below this one
}

// tree is a hierarchy of balls, in the order of a walk from the root.
type tree []node

func (t tree) isLeaf(at int32) bool { return t[at].after == at+1 }

// newTree puts the items into the tree's order.
func newTree[T any](items []T, leafSize int, ballOf func(*T) ball) tree {
	type entry struct {
		ball
		item int
	}
	entries := make([]entry, len(items))
	for k := range items {
		entries[k] = entry{ball: ballOf(&items[k]), item: k}
	}
	var t tree
	var grow func(lo, hi, depth int)
	grow = func(lo, hi, depth int) {
		part, at := entries[lo:hi], len(t)
		bound, size := enclose(len(part), func(k int) ball { return part[k].ball })
		t = append(t, node{ball: bound, lo: int32(lo), hi: int32(hi)})
		if len(part) > leafSize {
			axis, below := longestAxis(size), 0
			for k := range part {
				if part[k].centre.minus(bound.centre).dot(axis) < 0 {
					part[k], part[below] = part[below], part[k]
					below++
				}
			}
			if below == 0 || below == len(part) || depth >= maxDepth/2 {
				below = len(part) / 2
			}
			grow(lo, lo+below, depth+1)
			grow(lo+below, hi, depth+1)
		}
		t[at].after = int32(len(t))
	}
	if len(items) > 0 {
		grow(0, len(items), 0)
	}
	unsorted := slices.Clone(items)
	for k, e := range entries {
		items[k] = unsorted[e.item]
	}
	return t
}

// enclose returns a ball round n balls, and the size of the box round their centres.
func enclose(n int, ballOf func(k int) ball) (bound ball, size vec) {
	lo, hi := ballOf(0).centre, ballOf(0).centre
	for k := range n {
		c := ballOf(k).centre
		lo = vec{min(lo.x, c.x), min(lo.y, c.y), min(lo.z, c.z)}
		hi = vec{max(hi.x, c.x), max(hi.y, c.y), max(hi.z, c.z)}
	}
	bound.centre = lo.plus(hi).times(0.5)
	for k := range n {
		b := ballOf(k)
		bound.radius = max(bound.radius, b.centre.minus(bound.centre).length()+b.radius)
	}
	return bound, hi.minus(lo)
}

func longestAxis(size vec) vec {
	switch max(size.x, size.y, size.z) {
	case size.x:
		return vec{x: 1}
	case size.y:
		return vec{y: 1}
	default:
		return vec{z: 1}
	}
}

// edges are closed lines, cut into short strands, with a tree that has one strand in a leaf.
type edges struct {
	strands [][]vec
	tree    tree
}

// newEdges takes rings that end where they begin. Slack widens the balls.
func newEdges(rings [][]vec, slack float64) edges {
	const strandEdges = 8
	var e edges
	for _, ring := range rings {
		for lo := 0; lo < len(ring)-1; lo += strandEdges {
			e.strands = append(e.strands, ring[lo:min(lo+strandEdges+1, len(ring))])
		}
	}
	e.tree = newTree(e.strands, 1, func(strand *[]vec) ball {
		bound, _ := enclose(len(*strand), func(k int) ball { return ball{centre: (*strand)[k], radius: slack} })
		return bound
	})
	return e
}
