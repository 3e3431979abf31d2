package tour

import (
	"slices"

	"geotour/geo"
	"geotour/internal/near"
)

const (
	leastExcess = 6 // candidates of a node, beside its long bridges
	longBridge  = 4 // times the spacing
)

// guide is what steers the search on a graph.
type guide struct {
	*graph
	ascent *ascent
	// candidates are the legs that chains may add, with their penalties, the cheapest first.
	candidates fans
	floor      []geo.Cost // by node, the cost of its cheapest candidate
}

// newGuide also sets the graph's penalties. It returns nil if the run stops.
func newGuide(run clock, g *graph, steps int) *guide {
	n := findNeighbours(run, g)
	if n == nil {
		return nil
	}
	run.Stage("candidates", run.Host())
	w := newWeb(run, g, n)
	if w == nil {
		return nil
	}
	a := ascend(run, g, w, steps)
	if a == nil {
		return nil
	}
	for node, penalty := range a.penalty {
		g.penalty[node] = penalty * 3 / 4 // chains do no better with all of it
	}
	u := &guide{graph: g, ascent: a, floor: make([]geo.Cost, g.nodes)}
	if !u.chooseAll(run, n) {
		return nil
	}
	return u
}

func (u *guide) chooseAll(run clock, n *neighbours) bool {
	first, parts := make([]int32, u.nodes+1), make([][]candidate, (u.closer+nodeGrain-1)/nodeGrain)
	if !run.Each(int(u.closer), nodeGrain, func(lo, hi int32) {
		var part, scratch []candidate
		for node := lo; node < hi; node++ {
			scratch = u.choose(node, n.bridges(node), scratch[:0])
			if part, first[node+1] = append(part, scratch...), int32(len(scratch)); len(scratch) > 0 {
				u.floor[node] = scratch[0].leg
			}
		}
		parts[lo/nodeGrain] = part
	}) {
		return false
	}
	if u.hasFreeEnd() {
		likely := u.chooseEnds()
		parts[len(parts)-1], first[u.nodes] = append(parts[len(parts)-1], likely...), int32(len(likely))
	}
	for node := range u.nodes {
		first[node+1] += first[node]
	}
	u.candidates = fans{first, slices.Concat(parts...)}
	return true
}

// choose appends to an empty list the node's legs of least excess, and its long bridges.
func (u *guide) choose(node int32, bridges []int32, list []candidate) []candidate {
	for _, c := range u.ascent.of(node) {
		if c.leg != bond {
			list = append(list, candidate{c.node, u.ascent.excess(node, c.node, c.leg)})
		}
	}
	slices.SortStableFunc(list, byLeg)
	list = list[:min(len(list), leastExcess)]
	for _, other := range bridges {
		if other == near.None || slices.ContainsFunc(list, func(c candidate) bool { return c.node == other }) {
			continue
		}
		if leg := u.plainCost(node, other); leg > longBridge*u.ascent.spacing[node] && leg < u.unreachable() {
			list = append(list, candidate{node: other})
		}
	}
	for k := range list {
		list[k].leg = u.cost(node, list[k].node)
	}
	slices.SortStableFunc(list, byLeg)
	return list
}
