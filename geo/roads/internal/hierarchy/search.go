package hierarchy

import (
	"math"
	"slices"

	"geotour/internal/hugepage"
)

// search is the state of Dijkstra's algorithm, for one thread.
type search struct {
	labels []label
	stamp  uint32 // labels with another are stale
	queue  []entry
	_      [64]byte // keeps threads off each other's cache lines
}

type label struct {
	Weight
	stamp uint32
	note  int32 // in a path, the node before; otherwise a place in some list; or -1
}

// entry waits in a binary heap. That is ordered by First alone, so a node whose Second improves comes again.
type entry struct {
	first int64
	node  int32
	check int32 // the low bits of Second
}

// reset makes all labels stale.
func (s *search) reset(nodes int) {
	if s.labels == nil || s.stamp == math.MaxUint32 {
		s.labels, s.stamp = hugepage.Make[label](nodes), 0
	}
	s.stamp, s.queue = s.stamp+1, s.queue[:0]
}

func (s *search) begin(nodes int, from int32) {
	s.reset(nodes)
	s.labels[from] = label{stamp: s.stamp, note: -1}
	s.queue = append(s.queue, entry{node: from})
}

// beginAt starts from the best of several ends at each node.
func (s *search) beginAt(nodes int, ends []End) {
	s.reset(nodes)
	for _, e := range ends {
		if l := &s.labels[e.Node]; l.stamp != s.stamp || e.Less(l.Weight) {
			*l = label{Weight: e.Weight, stamp: s.stamp, note: -1}
			s.push(e.Node, e.Weight)
		}
	}
}

func (s *search) push(node int32, w Weight) {
	e := entry{first: w.First, node: node, check: int32(w.Second)}
	s.queue = append(s.queue, e)
	queue := s.queue
	at := len(queue) - 1
	for ; at > 0 && queue[(at-1)/2].first > e.first; at = (at - 1) / 2 {
		queue[at] = queue[(at-1)/2]
	}
	queue[at] = e
}

// pop returns the nearest node that waits, or -1.
func (s *search) pop() int32 {
	for len(s.queue) > 0 {
		queue, last := s.queue, len(s.queue)-1
		top, moved, at := queue[0], queue[last], 0
		for child := 1; child < last; child = 2*at + 1 {
			child += int(uint64(queue[child+1].first-queue[child].first) >> 63)
			if queue[child].first >= moved.first {
				break
			}
			queue[at], at = queue[child], child
		}
		queue[at], s.queue = moved, queue[:last]
		if l := &s.labels[top.node]; l.First == top.first && int32(l.Second) == top.check {
			return top.node
		}
	}
	return -1
}

// relax follows the arcs of a node.
func (s *search) relax(node int32, arcs []arc) {
	labels, stamp, here := s.labels, s.stamp, s.labels[node].Weight
	for k := range arcs {
		a := &arcs[k]
		w, l := here.Plus(a.Weight), &labels[a.other]
		if (l.stamp != stamp || w.Less(l.Weight)) && w.First < Never.First {
			*l = label{Weight: w, stamp: stamp, note: node}
			s.push(a.other, w)
		}
	}
}

// Finder finds single paths, for one thread.
type Finder struct {
	up, down search
}

// Path is a way from one node to another, by the indices of its edges. Its weight includes both ends.
type Path struct {
	From, To int32
	Edges    []int32
	Weight
}

// Path returns a best path from any of some ends to any of others. Its weight is Never if there is none.
func (f *Finder) Path(h *Hierarchy, from, to []End) Path {
	f.up.beginAt(len(h.round), from)
	f.down.beginAt(len(h.round), to)
	best, top := Never, int32(-1)
	advance := func(own, other *search, arcs *lists) {
		node := own.pop()
		if node < 0 || own.labels[node].First > best.First {
			own.queue = own.queue[:0]
			return
		}
		if rest := other.labels[node]; rest.stamp == other.stamp {
			if w := own.labels[node].Plus(rest.Weight); w.Less(best) {
				best, top = w, node
			}
		}
		own.relax(node, arcs.of(node))
	}
	for len(f.up.queue)+len(f.down.queue) > 0 {
		advance(&f.up, &f.down, &h.out)
		advance(&f.down, &f.up, &h.in)
	}
	if top < 0 {
		return Path{Weight: Never}
	}
	var climb, edges []int32
	for node := top; node >= 0; node = f.up.labels[node].note {
		climb = append(climb, node)
	}
	for k := len(climb) - 1; k > 0; k-- {
		edges = h.unpack(edges, climb[k], climb[k-1])
	}
	last := top
	for ; f.down.labels[last].note >= 0; last = f.down.labels[last].note {
		edges = h.unpack(edges, last, f.down.labels[last].note)
	}
	return Path{From: climb[len(climb)-1], To: last, Edges: edges, Weight: best}
}

// unpack appends the edges that the arc between two nodes stands for.
func (h *Hierarchy) unpack(edges []int32, from, to int32) []int32 {
	arcs, other := h.out.of(from), to
	if h.round[to] < h.round[from] {
		arcs, other = h.in.of(to), from
	}
	via := arcs[slices.IndexFunc(arcs, func(a arc) bool { return a.other == other })].via
	if via < 0 {
		return append(edges, ^via)
	}
	return h.unpack(h.unpack(edges, from, via), via, to)
}
