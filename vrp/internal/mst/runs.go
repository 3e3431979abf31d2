package mst

import "geotour/geo"

// Pulls and shifts are added up as whole numbers of these parts, so that the order does not matter.
const pullUnit, shiftUnit = 1 << 16, 1 << 8

// Runs are Clusters in a form that a card can shift too. The nodes are ranked so that those of each cluster follow each other.
type Runs struct {
	Ranks []int32 // by node
	All   []Run   // of the clusters that are more than a node

	pulls, shifts []int64 // by rank
}

// Run is a cluster's nodes, by their ranks from Lo up to Hi. Kernel twin: Run.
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
	r := &Runs{Ranks: make([]int32, nodes), All: all[nodes:], pulls: make([]int64, nodes+1), shifts: make([]int64, nodes+1)}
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
