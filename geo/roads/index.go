package roads

import (
	"math"
	"slices"

	"geotour/backend"
	"geotour/internal/kd"
)

// runSegments is the most segments that share an entry of the index.
const runSegments = 4

// index finds the nearest point of the links. It is a k-d tree of short runs of segments, whose boxes are
// widened to hold them whole.
type index struct {
	*network
	tree *kd.Tree
	runs []segment // the first of each
}

// segment goes from a place in the network's shape to the next.
type segment struct{ link, at int32 }

// foot is a point of a segment, and the square of its distance from a stop.
type foot struct {
	segment
	share, square float64
}

func (n *network) newIndex(r *backend.Run) (*index, error) {
	count := 0
	for _, l := range n.links {
		count += int(l.last-l.first+runSegments-1) / runSegments
	}
	x, entries := &index{network: n, runs: make([]segment, 0, count)}, make([]kd.Entry, count)
	for k, l := range n.links {
		for at := l.first; at < l.last; at += runSegments {
			x.runs = append(x.runs, segment{link: int32(k), at: at})
		}
	}
	r.Loop(count, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			vertices := x.verticesOf(x.runs[k])
			entries[k] = kd.Entry{
				At: between(&n.positions[vertices[0]], &n.positions[vertices[len(vertices)-1]], 0.5), Place: int32(k),
			}
		}
	})
	const mostInTask = 4096
	each := func(n int, body func(k int)) { r.For(n, 1, func(_, k, _ int) { body(k) }) }
	x.tree = kd.New(entries, each)
	var branches []kd.Node
	level := []kd.Node{x.tree.Root()}
	for ; count/len(level) > mostInTask; level = level[len(level)/3:] {
		branches = append(branches, level...)
		for _, node := range level {
			low, high := node.Halves()
			level = append(level, low, high)
		}
	}
	each(len(level), func(k int) { x.widen(level[k]) })
	for _, node := range slices.Backward(branches) {
		x.enclose(node)
	}
	return x, r.Err()
}

func (x *index) verticesOf(run segment) []int32 {
	return x.shape[run.at : min(run.at+runSegments, x.links[run.link].last)+1]
}

func (x *index) widen(node kd.Node) {
	if !node.IsLeaf() {
		low, high := node.Halves()
		x.widen(low)
		x.widen(high)
		x.enclose(node)
		return
	}
	box := &x.tree.Boxes[node.Index]
	for _, entry := range x.tree.Entries[node.First:node.End] {
		for _, vertex := range x.verticesOf(x.runs[entry.Place]) {
			box.Extend(&x.positions[vertex])
		}
	}
}

func (x *index) enclose(node kd.Node) {
	boxes := x.tree.Boxes
	low, high := node.Halves()
	boxes[node.Index] = boxes[low.Index]
	boxes[node.Index].Extend(&boxes[high.Index].Lo)
	boxes[node.Index].Extend(&boxes[high.Index].Hi)
}

// nearest returns the nearest point within a distance, on the first segment among equals; its link is -1 if
// there is none. Only the segments count that accepts lets through.
func (x *index) nearest(at *position, within float64, accepts func(segment) bool) foot {
	best := foot{segment: segment{link: -1, at: math.MaxInt32}, share: 0, square: within * within}
	x.visit(x.tree.Root(), at, accepts, &best)
	return best
}

func (x *index) visit(node kd.Node, at *position, accepts func(segment) bool, best *foot) {
	if !node.IsLeaf() {
		near, far := node.Halves()
		toNear, toFar := x.tree.Boxes[near.Index].SquareTo(at), x.tree.Boxes[far.Index].SquareTo(at)
		if toFar < toNear {
			near, far, toNear, toFar = far, near, toFar, toNear
		}
		if toNear <= best.square {
			x.visit(near, at, accepts, best)
		}
		if toFar <= best.square {
			x.visit(far, at, accepts, best)
		}
		return
	}
	for _, entry := range x.tree.Entries[node.First:node.End] {
		run := x.runs[entry.Place]
		for vertices := x.verticesOf(run); len(vertices) > 1; vertices, run.at = vertices[1:], run.at+1 {
			share, square := nearestOn(&x.positions[vertices[0]], &x.positions[vertices[1]], at)
			if (square < best.square || square == best.square && run.at < best.at) && accepts(run) {
				*best = foot{segment: run, share: share, square: square}
			}
		}
	}
}
