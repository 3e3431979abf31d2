package lk

import (
	"slices"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp/internal/neighbours"
)

//kernel:share
const (
	mostCandidates = 8
	leastAlpha     = 6 // candidates of a node, beside its long bridges
	longBridge     = 4 // times the spacing
	// chainQuarters is the part of an ascent's penalty that chains do best with.
	chainQuarters = 3
	// noLeg fills up a list of candidates. No chain can afford it.
	noLeg geo.Cost = 1 << 61
)

const treeStage = "spanning tree"

// candidates are the legs that chains may add at a node, with their penalties, the cheapest first.
type candidates [mostCandidates]candidate

func newCandidates(list []candidate) (all candidates) {
	for k := copy(all[:], list); k < len(all); k++ {
		all[k].leg = noLeg
	}
	return all
}

// guide is what steers the search on a graph.
type guide struct {
	*graph
	ascent     *ascent
	spacing    []geo.Cost   // by node, the dummy included
	candidates []candidates // by node
	likelyEnds []candidate  // for the free ends of a path
}

// newGuide also sets the graph's penalties. It works on the card, if that has the graph, and returns nil if the run
// stops.
func newGuide(run clock, g *graph, onDevice *deviceGraph, steps int) *guide {
	n := findNeighbours(run, g)
	if n == nil {
		return nil
	}
	run.Stage(treeStage, run.Host())
	w := newCandidateGraph(run, g, n)
	if w == nil {
		return nil
	}
	a := newAscent(run, w, steps)
	if a == nil {
		return nil
	}
	u := &guide{graph: g, ascent: a, spacing: append(w.spacing, 0), candidates: hugepage.Make[candidates](g.nodes)}
	if onDevice != nil {
		u.guideOnDevice(run, onDevice, n)
	} else {
		u.guideOnHost(run, n)
	}
	if run.Stopped() {
		return nil
	}
	for node, penalty := range a.penalty {
		g.penalty[node] = chainPenalty(penalty)
	}
	if u.hasFreeEnd() {
		u.likelyEnds = u.chooseEnds()
	}
	if u.isPath() {
		u.candidates[u.dummy] = newCandidates(u.likelyEnds)
	}
	return u
}

//kernel:share
func chainPenalty(penalty geo.Cost) geo.Cost { return penalty * chainQuarters / 4 }

// guideOnHost takes the ascent's steps and chooses the candidates of the places, unless the run stops.
func (u *guide) guideOnHost(run clock, n *neighbourLists) {
	run.Stage("candidates", run.Host())
	if !u.ascent.climb(run, func(size float64) { u.ascent.step(run, u.graph, size) }) {
		return
	}
	run.Each(int(u.dummy), nodeGrain/4, func(lo, hi int32) {
		var scratch []candidate
		for node := lo; node < hi; node++ {
			scratch = u.choose(node, n.bridges(node), scratch[:0])
			u.candidates[node] = newCandidates(scratch)
		}
	})
}

// choose appends to an empty list the node's legs of least alpha, and its long bridges. Kernel twin: lk_ascent_choose.
func (u *guide) choose(node int32, bridges []int32, list []candidate) []candidate {
	a := u.ascent
	for _, c := range a.of(node) {
		if c.leg != bond {
			list = append(list, candidate{node: c.node, leg: a.alpha(node, c.node, c.leg)})
		}
	}
	slices.SortStableFunc(list, byLeg)
	list = list[:min(len(list), leastAlpha)]
	for _, other := range bridges {
		if other == neighbours.None || slices.ContainsFunc(list, func(c candidate) bool { return c.node == other }) {
			continue
		}
		if leg := u.plainCost(node, other); leg > longBridge*u.spacing[node] && leg < u.unreachable() {
			list = append(list, candidate{node: other})
		}
	}
	for k, c := range list {
		list[k].leg = u.plainCost(node, c.node) + chainPenalty(a.penalty[node]) + chainPenalty(a.penalty[c.node])
	}
	slices.SortStableFunc(list, byLeg)
	return list
}
