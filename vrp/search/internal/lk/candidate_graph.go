package lk

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/neighbours"
)

// candidate is a leg from a known node.
//
//kernel:share
//kernel:aligned
type candidate struct {
	node int32
	leg  geo.Cost
}

func byLeg(a, b candidate) int { return cmp.Compare(a.leg, b.leg) }

// adjacency holds some legs of each node.
type adjacency struct {
	first []int32 // by node, into legs
	legs  []candidate
}

func (f *adjacency) of(node int32) []candidate { return f.legs[f.first[node]:f.first[node+1]] }

// candidateGraph is the legs to each node's neighbours, and those of the first tour, which keep it connected. Its costs
// are plain ones.
type candidateGraph struct {
	edges []mst.Edge
	adjacency
	// spacing is how far apart the nodes lie round each.
	spacing []geo.Cost
}

// newCandidateGraph returns nil if the run stops.
func newCandidateGraph(run clock, g *graph, n *neighbourLists) *candidateGraph {
	nodes := int(g.dummy)
	parts := make([][]mst.Edge, integers.CeilDiv(nodes, nodeGrain))
	if !run.Each(nodes, nodeGrain, func(lo, hi int32) { parts[lo/nodeGrain] = edgesFrom(g, n, lo, hi) }) {
		return nil
	}
	w := &candidateGraph{edges: slices.Concat(parts...)}
	if !w.listAdjacent(run, nodes) || !w.measureSpacing(run, nodes) {
		return nil
	}
	return w
}

// edgesFrom returns the edges of some nodes. One that both its nodes list comes from the lower.
func edgesFrom(g *graph, n *neighbourLists, lo, hi int32) []mst.Edge {
	next := func(node int32) int32 { return (node + 1) % int32(g.nodes) }
	// Where costs are directed, the outer node of a fixed end has its two bonds and no other leg.
	sealed := func(node int32) bool { return g.directed && g.isFixedEnd(node) }
	edges := make([]mst.Edge, 0, int(hi-lo)*n.width/2)
	for a := lo; a < hi; a++ {
		if next(a) != g.dummy {
			edges = append(edges, mst.Edge{A: a, B: next(a), Leg: g.plainCost(a, next(a))})
		}
		for k, b := range n.of(a) {
			if b == neighbours.None || b == next(a) || a == next(b) || slices.Contains(n.of(a)[:k], b) ||
				b < a && slices.Contains(n.of(b), a) {
				continue
			}
			if leg := g.plainCost(a, b); leg < g.unreachable() && !sealed(a) && !sealed(b) {
				edges = append(edges, mst.Edge{A: a, B: b, Leg: leg})
			}
		}
	}
	return edges
}

func (w *candidateGraph) listAdjacent(run clock, nodes int) bool {
	w.first, w.legs = make([]int32, nodes+1), hugepage.Make[candidate](2*len(w.edges))
	for _, e := range w.edges {
		w.first[e.A]++
		w.first[e.B]++
	}
	for node := range nodes {
		w.first[node+1] += w.first[node]
	}
	for edges := range slices.Chunk(w.edges, 1<<16) {
		if run.Stopped() {
			return false
		}
		for _, e := range edges {
			w.first[e.A]--
			w.first[e.B]--
			w.legs[w.first[e.A]] = candidate{node: e.B, leg: e.Leg}
			w.legs[w.first[e.B]] = candidate{node: e.A, leg: e.Leg}
		}
	}
	return true
}

// measureSpacing sorts the legs of each node, and takes its third cheapest leg that costs anything.
func (w *candidateGraph) measureSpacing(run clock, nodes int) bool {
	w.spacing = make([]geo.Cost, nodes)
	return run.Each(nodes, nodeGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			adjacent := w.of(node)
			slices.SortFunc(adjacent, byLeg)
			if first := slices.IndexFunc(adjacent, func(c candidate) bool { return c.leg > 0 }); first >= 0 {
				w.spacing[node] = adjacent[min(first+2, len(adjacent)-1)].leg
			}
		}
	})
}

const (
	nearestInSpace = 5
	perQuadrant    = 2
	nearestInTable = 10
	bridgesInTable = 6
	mostBridges    = max(4*perQuadrant, bridgesInTable) //kernel:share
)

// neighbourLists lists for each node the nearest others, and then its bridges: the nearest in each direction,
// however far that is. A list may have repeats and neighbours.None.
type neighbourLists struct {
	lists          []int32
	nearest, width int
}

func (n *neighbourLists) of(node int32) []int32      { return n.lists[int(node)*n.width:][:n.width] }
func (n *neighbourLists) bridges(node int32) []int32 { return n.of(node)[n.nearest:] }

// findNeighbours returns nil if the run stops.
func findNeighbours(run clock, g *graph) *neighbourLists {
	var n *neighbourLists
	switch {
	case g.space != nil:
		shape := neighbours.Shape{Nearest: nearestInSpace, PerQuadrant: perQuadrant}
		lists, _ := neighbours.InSpace(run.Run, g.space, shape, run.Late)
		n = &neighbourLists{lists: lists, nearest: shape.Nearest, width: shape.Width()}
	case g.directed:
		n = directedNeighbours(run, g)
	default:
		n = tableNeighbours(run, g)
	}
	if run.Stopped() {
		return nil
	}
	return n
}

func directedNeighbours(run clock, g *graph) *neighbourLists {
	places := len(g.places)
	k := min(nearestInTable, places-1)
	backwards := func(to, from int) geo.Cost { return g.lookUp(from, to) }
	origins, _ := neighbours.ByCost(run.Run, places, k, backwards, run.Late)
	targets, _ := neighbours.ByCost(run.Run, places, k, g.lookUp, run.Late)
	n := &neighbourLists{lists: make([]int32, 2*places*k), nearest: k, width: k}
	for at := range min(len(origins), len(targets)) {
		arrival := int32(at / k * 2)
		n.of(arrival)[at%k], n.of(arrival + 1)[at%k] = 2*origins[at]+1, 2*targets[at]
	}
	return n
}

func tableNeighbours(run clock, g *graph) *neighbourLists {
	nodes := len(g.places)
	k := min(nearestInTable, nodes-1)
	nearest, _ := neighbours.ByCost(run.Run, nodes, k, g.lookUp, run.Late)
	n := &neighbourLists{lists: make([]int32, nodes*(k+bridgesInTable)), nearest: k, width: k + bridgesInTable}
	run.Each(nodes, 8, func(lo, hi int32) {
		open := make([]candidate, nodes)
		for node := lo; node < hi; node++ {
			copy(n.of(node), nearest[int(node)*k:][:k])
			findBridges(g, node, open, n.bridges(node))
		}
	})
	return n
}

// findBridges tells directions by costs alone: a node lies behind a bridge if it is nearer to that
// than to here. Open is room for all nodes.
func findBridges(g *graph, node int32, open []candidate, bridges []int32) {
	for other := range open {
		open[other] = candidate{node: int32(other), leg: g.lookUp(int(node), other)}
	}
	open = slices.Delete(open, int(node), int(node)+1)
	for k := range bridges {
		bridges[k] = neighbours.None
		if len(open) > 0 {
			bridge := slices.MinFunc(open, byLeg)
			bridges[k] = bridge.node
			open = slices.DeleteFunc(open, func(c candidate) bool {
				return c == bridge || g.lookUp(int(bridge.node), int(c.node)) < c.leg
			})
		}
	}
}
