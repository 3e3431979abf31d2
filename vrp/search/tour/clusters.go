package tour

import (
	"cmp"
	"slices"

	"geotour/geo"
)

// clusters is the hierarchy that comes of joining nodes along a shortest tree, the cheapest edge first. It
// holds the nodes, and then each cluster after its two halves.
type clusters []cluster

type cluster struct {
	parent int32
	moat   float64 // by how much its cheapest edge out passes the dearest within; 0 for a node
	value  float64 // scratch
}

func newClusters(f *forest) clusters {
	tree := make([]edge, len(f.tree))
	for k, index := range f.tree {
		tree[k] = f.edges[index]
	}
	slices.SortFunc(tree, edgesByLeg)
	nodes := int32(len(tree) + 1)
	all, above := make(clusters, 2*nodes-1), make([]int32, 2*nodes-1)
	for k, e := range tree {
		joined := nodes + int32(k)
		for _, half := range [2]int32{top(above, e.a), top(above, e.b)} {
			above[half], all[half].parent = joined, joined
			if half >= nodes {
				all[half].moat = float64(max(e.leg, 0) - max(tree[half-nodes].leg, 0))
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

// shift moves the penalties of each cluster together, by step times its moat times the pull on all its
// nodes. Nodes that move alone would never make up for the gap round an island.
func (c clusters) shift(penalty []geo.Cost, pull []float64, step float64) {
	const strongest = 2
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
		c[k].value = c[c[k].parent].value + step*c[k].moat*max(-strongest, min(c[k].value, strongest))
	}
	for node := range penalty {
		penalty[node] += geo.Cost(c[c[node].parent].value)
	}
}
