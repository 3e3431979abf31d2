package mst

import (
	"cmp"
	"slices"

	"geotour/geo"
)

// Clusters is the hierarchy that comes of joining nodes along a shortest tree, the cheapest edge first. It
// holds the nodes, and then each cluster after its two halves.
type Clusters []cluster

type cluster struct {
	parent int32
	moat   float64 // by how much its cheapest edge out passes the dearest within; 0 for a node
	value  float64 // scratch
}

// NewClusters takes a forest that has found its tree.
func NewClusters(f *Forest) Clusters {
	tree := make([]Edge, len(f.Tree))
	for k, index := range f.Tree {
		tree[k] = f.edges[index]
	}
	slices.SortFunc(tree, ByLeg)
	nodes := int32(len(tree) + 1)
	all, above := make(Clusters, 2*nodes-1), make([]int32, 2*nodes-1)
	for k, e := range tree {
		joined := nodes + int32(k)
		for _, half := range [2]int32{top(above, e.A), top(above, e.B)} {
			above[half], all[half].parent = joined, joined
			if half >= nodes {
				all[half].moat = float64(max(e.Leg, 0) - max(tree[half-nodes].Leg, 0))
			}
		}
	}
	return all
}

// top follows the links above a cluster to their end, at 0, and shortens them.
func top(above []int32, k int32) int32 {
	for above[k] != 0 {
		above[k] = cmp.Or(above[above[k]], above[k])
		k = above[k]
	}
	return k
}

// strongestPull bounds that on a cluster.
const strongestPull = 2 //kernel:share

// Shift moves the penalties of each cluster together, by step times its moat times the pull on all its
// nodes. Nodes that move alone would never make up for the gap round an island.
func (c Clusters) Shift(penalty []geo.Cost, pull []float64, step float64) {
	root := len(c) - 1
	for k := range c {
		c[k].value = 0
		if k < len(pull) {
			c[k].value = pull[k]
		}
	}
	for _, half := range c[:root] {
		c[half.parent].value += half.value
	}
	c[root].value = 0
	for k := root - 1; k >= len(pull); k-- {
		c[k].value = c[c[k].parent].value + step*c[k].moat*max(-strongestPull, min(c[k].value, strongestPull))
	}
	for node := range penalty {
		penalty[node] += geo.Cost(c[c[node].parent].value)
	}
}

// Pulls and shifts are added up as whole numbers of these parts, so that the order does not matter.
const pullUnit, shiftUnit = 1 << 16, 1 << 8 //kernel:share

// Runs are Clusters in a form that a card can shift too. The nodes are ranked so that those of each cluster follow each
// other.
type Runs struct {
	Ranks []int32 // by node
	All   []Run   // of the clusters that are more than a node

	pulls, shifts []int64 // by rank
}

// Run is a cluster's nodes, by their ranks from Lo up to Hi.
//
//kernel:share
type Run struct {
	Lo, Hi int32
	Moat   float64
}

// Runs ranks the nodes.
func (c Clusters) Runs() *Runs {
	nodes, root := (len(c)+1)/2, len(c)-1
	sizes := make([]int32, len(c))
	for k, half := range c[:root] {
		if k < nodes {
			sizes[k] = 1
		}
		sizes[half.parent] += sizes[k]
	}
	// A run grows as its halves take their ranks from it.
	all := make([]Run, len(c))
	for k := root - 1; k >= 0; k-- {
		parent := &all[c[k].parent]
		all[k] = Run{Lo: parent.Hi, Hi: parent.Hi, Moat: c[k].moat}
		parent.Hi += sizes[k]
	}
	r := &Runs{
		Ranks: make([]int32, nodes), All: all[nodes:], pulls: make([]int64, nodes+1), shifts: make([]int64, nodes+1),
	}
	for node := range r.Ranks {
		r.Ranks[node] = all[node].Lo
	}
	return r
}

// Shift is that of Clusters, but for rounding. Kernel twins: lk_ascent_shift and lk_ascent_lift.
func (r *Runs) Shift(penalty []geo.Cost, pull []float64, step float64) {
	const strongest = strongestPull * pullUnit
	for node, rank := range r.Ranks {
		r.pulls[rank+1] = int64(pull[node] * pullUnit)
	}
	accumulate(r.pulls)
	clear(r.shifts)
	for _, run := range r.All {
		bounded := max(-strongest, min(r.pulls[run.Hi]-r.pulls[run.Lo], strongest))
		shift := int64(step * run.Moat * float64(bounded) / (pullUnit / shiftUnit))
		r.shifts[run.Lo] += shift
		r.shifts[run.Hi] -= shift
	}
	accumulate(r.shifts)
	for node, rank := range r.Ranks {
		penalty[node] += geo.Cost(r.shifts[rank] / shiftUnit)
	}
}

// accumulate replaces each value by the sum up to it.
func accumulate(values []int64) {
	for k := 1; k < len(values); k++ {
		values[k] += values[k-1]
	}
}
