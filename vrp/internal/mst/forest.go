// Package mst finds shortest spanning trees under node penalties, for the ascents of the search and of the bounds.
package mst

import (
	"cmp"
	"math"
	"sync/atomic"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

// Edge is a leg between two nodes.
//
//kernel:share
//kernel:aligned
type Edge struct {
	A, B int32
	Leg  geo.Cost
}

// ByLeg orders edges.
func ByLeg(a, b Edge) int { return cmp.Compare(a.Leg, b.Leg) }

// Forest finds shortest spanning trees by Borůvka's method: each component of nodes takes its cheapest edge, which
// makes fewer and larger components, until one is left. It tells costs apart only as far as float32 does.
type Forest struct {
	edges      []Edge
	arcs       []arc       // in parts, each with its live ones first
	live       []int32     // by part
	components []component // the nodes, then each generation of components
	Tree       []int32     // its edges
}

// arc is an edge between two components.
type arc struct {
	a, b int32
	key  key
}

// key orders edges: by their cost as a float32, then by their index.
type key = uint64

const (
	noKey     = math.MaxUint64 //kernel:share
	arcGrain  = 4096
	nodeGrain = 1024
)

// Key orders costs as float32 does, and equal ones by an index, which is its lower half. Kernel twin: key_of.
func Key(leg geo.Cost, index int32) uint64 {
	bits := math.Float32bits(float32(leg))
	return key(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | key(index)
}

type component struct {
	cheapest key   // of the edges that leave it
	other    int32 // the component across that edge
	parent   int32 // the component that it becomes part of; 0 until that is known
}

// NewForest takes edges that connect all nodes.
func NewForest(edges []Edge) *Forest {
	parts := integers.CeilDiv(len(edges), arcGrain)
	return &Forest{edges: edges, arcs: hugepage.Make[arc](len(edges)), live: make([]int32, parts)}
}

// Span finds the tree under the given penalties, and reports whether the run goes on.
func (f *Forest) Span(run Clock, penalty []geo.Cost) bool {
	f.components, f.Tree = f.components[:0], f.Tree[:0]
	for range penalty {
		f.components = append(f.components, component{cheapest: noKey})
	}
	goesOn := run.Each(len(f.edges), arcGrain, func(lo, hi int32) {
		for index := lo; index < hi; index++ {
			e := &f.edges[index]
			f.arcs[index] = arc{a: e.A, b: e.B, key: Key(e.Leg+penalty[e.A]+penalty[e.B], index)}
		}
		f.live[lo/arcGrain] = hi - lo
		f.offer(f.arcs[lo:hi])
	})
	for first := int32(0); goesOn && len(f.components)-int(first) > 1; {
		last := int32(len(f.components))
		if !run.Each(int(last-first), nodeGrain, func(lo, hi int32) { f.point(first+lo, first+hi, first) }) {
			return false
		}
		f.unite(first, last)
		first, goesOn = last, run.Each(len(f.arcs), arcGrain, f.lift)
	}
	return goesOn
}

// offer shows arcs to their components. The outcome does not depend on the order of the threads.
func (f *Forest) offer(arcs []arc) {
	for _, e := range arcs {
		lower(&f.components[e.a].cheapest, e.key)
		lower(&f.components[e.b].cheapest, e.key)
	}
}

func lower(least *key, to key) {
	for now := atomic.LoadUint64(least); to < now && !atomic.CompareAndSwapUint64(least, now, to); {
		now = atomic.LoadUint64(least)
	}
}

// point finds the other component of some in the generation that begins at first.
func (f *Forest) point(lo, hi, first int32) {
	for k := lo; k < hi; k++ {
		e := f.edges[int32(f.components[k].cheapest)]
		for e.A < first {
			e.A, e.B = f.components[e.A].parent, f.components[e.B].parent
		}
		f.components[k].other = e.A + e.B - k
	}
}

// unite makes the next generation. Following the cheapest edges leads to two components that chose each other.
func (f *Forest) unite(first, last int32) {
	for k := first; k < last; k++ {
		if other := f.components[k].other; other > k && f.components[other].other == k {
			f.components[k].parent, f.components[other].parent = int32(len(f.components)), int32(len(f.components))
			f.components = append(f.components, component{cheapest: noKey})
		} else {
			f.Tree = append(f.Tree, int32(f.components[k].cheapest))
		}
	}
	for k := first; k < last; k++ {
		known := k
		for f.components[known].parent == 0 {
			known = f.components[known].other
		}
		for at := k; at != known; at = f.components[at].other {
			f.components[at].parent = f.components[known].parent
		}
	}
}

// lift moves a part's arcs to the next generation, and drops those within a component.
func (f *Forest) lift(lo, _ int32) {
	arcs, kept := f.arcs[lo:][:f.live[lo/arcGrain]], int32(0)
	for _, e := range arcs {
		e.a, e.b = f.components[e.a].parent, f.components[e.b].parent
		arcs[kept] = e
		if e.a != e.b {
			kept++
		}
	}
	f.live[lo/arcGrain] = kept
	f.offer(arcs[:kept])
}

// Dearest returns the dearest edge on the tree's path between two nodes.
func (f *Forest) Dearest(a, b int32) Edge {
	var most key
	for ; a != b; a, b = f.components[a].parent, f.components[b].parent {
		most = max(most, f.components[a].cheapest, f.components[b].cheapest)
	}
	return f.edges[int32(most)]
}

// Nearest returns the other end of a node's cheapest edge.
func (f *Forest) Nearest(node int32) int32 { return f.components[node].other }
