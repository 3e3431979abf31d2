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

// fans holds some legs of each node.
type fans struct {
	first []int32 // by node, into legs
	legs  []candidate
}

func (f *fans) of(node int32) []candidate { return f.legs[f.first[node]:f.first[node+1]] }

// web is the legs to each node's neighbours, and those of the first tour, which keep it connected. Its costs
// are plain ones.
type web struct {
	edges []mst.Edge
	fans
	// spacing is how far apart the nodes lie round each.
	spacing []geo.Cost
}

// newWeb returns nil if the run stops.
func newWeb(run clock, g *graph, n *neighbourLists) *web {
	nodes := int(g.closer)
	parts := make([][]mst.Edge, sharesOf(nodes, nodeGrain))
	if !run.Each(nodes, nodeGrain, func(lo, hi int32) { parts[lo/nodeGrain] = edgesFrom(g, n, lo, hi) }) {
		return nil
	}
	w := &web{edges: slices.Concat(parts...)}
	if !w.fanOut(run, nodes) || !w.measureSpacing(run, nodes) {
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
		if next(a) != g.closer {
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

func (w *web) fanOut(run clock, nodes int) bool {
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

// measureSpacing sorts each fan, and takes its third cheapest leg that costs anything.
func (w *web) measureSpacing(run clock, nodes int) bool {
	w.spacing = make([]geo.Cost, nodes)
	return run.Each(nodes, nodeGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			fan := w.of(node)
			slices.SortFunc(fan, byLeg)
			if first := slices.IndexFunc(fan, func(c candidate) bool { return c.leg > 0 }); first >= 0 {
				w.spacing[node] = fan[min(first+2, len(fan)-1)].leg
			}
		}
	})
}
