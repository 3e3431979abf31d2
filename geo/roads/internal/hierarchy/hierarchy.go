// Package hierarchy finds best paths between many nodes of a directed graph, by a contraction hierarchy.
//
// Nodes are taken out, the least important first, and shortcuts keep the best paths among the rest. A best
// path then climbs to ever later nodes, crosses the core of those never taken out, and descends.
package hierarchy

import "math"

// Weight is compared by First, and among equals by Second. Neither is negative, and their sums over a graph
// stay below 2⁵⁶.
type Weight struct{ First, Second int64 }

// Never is the weight where there is no path. It can be added to.
var Never = Weight{First: 1 << 61, Second: 0}

func (w Weight) plus(v Weight) Weight {
	return Weight{First: w.First + v.First, Second: w.Second + v.Second}
}

func (w Weight) less(v Weight) bool { return w.First-v.First+(w.Second-v.Second)>>63 < 0 }

// Edge is an arc of the graph as given.
type Edge struct {
	From, To int32
	Weight
}

// arc is an edge or a shortcut, as one of its ends lists it.
type arc struct {
	other int32
	via   int32 // the node that a shortcut passes, or ^index of an edge
	Weight
}

// inCore is the round of a node that is not taken out.
const inCore = math.MaxInt32

// Hierarchy is a prepared graph. Many searches may read it at once.
type Hierarchy struct {
	// out and in list a node's arcs with nodes of later rounds; in the core, out lists those with the core.
	out, in [][]arc
	round   []int32
}

// BytesPerNode and BytesPerEdge estimate the memory of a hierarchy, and SearchBytesPerNode that of a thread.
const (
	BytesPerNode       = 120
	BytesPerEdge       = 200
	SearchBytesPerNode = 24
)
