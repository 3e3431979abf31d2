package lk

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/neighbours"
)

// candidate is a leg from a known node.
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
	parts := make([][]mst.Edge, sharesOf(nodes, nodeGrain))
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
			if b == neighbours.None || b == next(a) || a == next(b) || slices.Contains(n.of(a)[:k], b) || b < a && slices.Contains(n.of(b), a) {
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
			w.legs[w.first[e.A]], w.legs[w.first[e.B]] = candidate{e.B, e.Leg}, candidate{e.A, e.Leg}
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
