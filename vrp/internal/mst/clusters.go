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
const strongestPull = 2

// Shift moves the penalties of each cluster together, by step times its moat times the pull on all its
// nodes. Nodes that move alone would never make up for the gap round an island.
func (c Clusters) Shift(penalty []geo.Cost, pull []float64, step float64) {
	root := len(c) - 1
	for k := range c {
		if c[k].value = 0; k < len(pull) {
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
