// Package hierarchy finds best paths between many nodes of a directed graph, by a contraction hierarchy.
//
// Nodes are taken out, the least important first, and shortcuts keep the best paths among the rest. A best
// path then climbs to ever later nodes, crosses the core of those never taken out, and descends.
package hierarchy

import "math"

// Weight is compared by First, and among equals by Second. Neither is negative, and the sum of Second over a graph
// stays below 2⁵⁶. A path whose First reaches Never's is none.
type Weight struct{ First, Second int64 }

// Far is a First that few edges have, and that no sum of the others comes near.
const Far = 1 << 44

// Never is the weight where there is no path. It can be added to.
var Never = Weight{First: 1 << 61, Second: 0}

// Plus returns the weight of two parts together.
func (w Weight) Plus(v Weight) Weight {
	return Weight{First: w.First + v.First, Second: w.Second + v.Second}
}

// Less reports whether a weight is the better one.
func (w Weight) Less(v Weight) bool { return w.First-v.First+(w.Second-v.Second)>>63 < 0 }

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

// End is a node at which a path may begin or end, and what that adds.
type End struct {
	Node int32
	Weight
}

// Ends appends those of an origin or a target. Many threads may call it at once.
type Ends func(to []End, k int) []End

// Hierarchy is a prepared graph. Many searches may read it at once.
type Hierarchy struct {
	// out and in list a node's arcs with nodes of later rounds; in the core, out lists those with the core.
	out, in lists
	round   []int32
}

// Arrays points to all that a hierarchy consists of: slices without pointers, to be stored or filled.
func (h *Hierarchy) Arrays() []any {
	return []any{&h.out.starts, &h.out.arcs, &h.in.starts, &h.in.arcs, &h.round}
}

// lists has the arcs of all nodes, one node after another.
type lists struct {
	starts []int64
	arcs   []arc
}

func newLists(byNode [][]arc) lists {
	l := lists{starts: make([]int64, len(byNode)+1)}
	for node, arcs := range byNode {
		l.starts[node+1] = l.starts[node] + int64(len(arcs))
	}
	l.arcs = make([]arc, 0, l.starts[len(byNode)])
	for _, arcs := range byNode {
		l.arcs = append(l.arcs, arcs...)
	}
	return l
}

func (l *lists) of(node int32) []arc { return l.arcs[l.starts[node]:l.starts[node+1]] }

// BytesPerNode and BytesPerEdge estimate the memory of a hierarchy, and SearchBytesPerNode that of a thread.
const (
	BytesPerNode       = 120
	BytesPerEdge       = 260
	SearchBytesPerNode = 24
)
