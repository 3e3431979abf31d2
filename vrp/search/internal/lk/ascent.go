package lk

import (
	"math"
	"slices"
	"time"

	"geotour/geo"
	"geotour/internal/integers"
	"geotour/vrp/internal/mst"
)

const (
	// Steps shrink from the first to the last, as shares of the spacing.
	firstStep, lastStep = 0.3, 0.003
	// A node's pull is its subgradient, the degree less two, smoothed: it keeps the share momentum of the last.
	momentum, freshPull = 0.7, 1 - 0.7 //kernel:share
	// ascentShare is the most that the ascent takes of the time to a deadline.
	ascentShare = 0.25
)

// ascent seeks penalties under which the shortest 1-tree, a spanning tree with one more edge, is nearly a
// tour (Held and Karp, 1971): it raises that of a node with more than two edges, and lowers that of a leaf.
type ascent struct {
	*candidateGraph
	forest  *mst.Forest
	penalty []geo.Cost
	began   time.Time

	steps    int // without any, the rest is nil
	degree   []int32
	pull     []float64
	reach    []float64 // the spacing, smoothed
	clusters *mst.Runs
}

// newAscent finds the first tree, and prepares so many steps unless time is short. It returns nil if the run stops.
func newAscent(run clock, w *candidateGraph, steps int) *ascent {
	nodes := len(w.spacing)
	a := &ascent{candidateGraph: w, forest: mst.NewForest(w.edges), penalty: make([]geo.Cost, nodes), began: time.Now()}
	if !a.forest.Span(run.Clock, a.penalty) {
		return nil
	}
	if steps == 0 || run.SpentSince(a.began)*fewestSteps > ascentShare {
		return a
	}
	a.steps, a.clusters = steps, mst.NewClusters(a.forest).Runs()
	a.degree, a.pull, a.reach = make([]int32, nodes), make([]float64, nodes), w.smoothSpacing(run)
	if run.Stopped() {
		return nil
	}
	return a
}

// climb takes the steps, or fewer if time is short, and reports whether the run goes on.
func (a *ascent) climb(run clock, step func(size float64)) bool {
	for taken := 0; taken < a.steps && !run.Stopped(); taken++ {
		spent := max(float64(taken)/float64(a.steps), run.SpentSince(a.began)/ascentShare)
		if spent >= 1 {
			break
		}
		run.Report(0)
		step(firstStep * math.Pow(lastStep/firstStep, spent))
	}
	return !run.Stopped()
}

// step moves the penalties and finds their tree. Twin: deviceAscent.step.
func (a *ascent) step(run clock, g *graph, size float64) {
	a.countDegrees()
	var ends [2]int32
	if g.isPath() {
		ends = a.pathEnds(g)
	} else {
		ends = a.completeTree(run)
	}
	a.degree[ends[0]]++
	a.degree[ends[1]]++
	a.move(run, size)
	a.clusters.Shift(a.penalty, a.pull, size)
	a.forest.Span(run.Clock, a.penalty)
}

// smoothSpacing averages the spacing over each node's cheapest legs, a few times.
func (w *candidateGraph) smoothSpacing(run clock) []float64 {
	const passes, legs = 3, 8
	now, next := make([]float64, len(w.spacing)), make([]float64, len(w.spacing))
	for node, spacing := range w.spacing {
		now[node] = float64(spacing)
	}
	for range passes {
		run.Each(len(now), nodeGrain, func(lo, hi int32) {
			for node := lo; node < hi; node++ {
				adjacent, sum := w.of(node), now[node]
				adjacent = adjacent[:min(len(adjacent), legs)]
				for _, c := range adjacent {
					sum += now[c.node]
				}
				next[node] = sum / float64(len(adjacent)+1)
			}
		})
		now, next = next, now
	}
	return now
}

func (a *ascent) countDegrees() {
	clear(a.degree)
	for _, index := range a.forest.Tree {
		a.degree[a.edges[index].A]++
		a.degree[a.edges[index].B]++
	}
}

// completeTree returns the ends of one more edge, at the leaf whose second edge is dearest.
func (a *ascent) completeTree(run clock) [2]int32 {
	dearest := make([]uint64, integers.CeilDiv(len(a.degree), nodeGrain))
	run.Each(len(a.degree), nodeGrain, func(lo, hi int32) {
		var most uint64
		for node := lo; node < hi; node++ {
			if a.degree[node] == 1 {
				most = max(most, mst.Key(a.secondEdge(node).Leg, node))
			}
		}
		dearest[lo/nodeGrain] = most
	})
	extra := a.secondEdge(int32(slices.Max(dearest)))
	return [2]int32{extra.A, extra.B}
}

func (a *ascent) secondEdge(leaf int32) mst.Edge {
	second := mst.Edge{A: leaf, Leg: math.MaxInt64}
	for _, c := range a.of(leaf) {
		if leg := c.leg + a.penalty[leaf] + a.penalty[c.node]; leg < second.Leg && c.node != a.forest.Nearest(leaf) {
			second.B, second.Leg = c.node, leg
		}
	}
	return second
}

func (a *ascent) move(run clock, step float64) {
	run.Each(len(a.pull), 4*nodeGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			a.pull[node] = float64(momentum*a.pull[node]) + float64(freshPull*float64(a.degree[node]-2))
			a.penalty[node] += geo.Cost(step * a.reach[node] * a.pull[node])
		}
	})
}

// alpha returns by how much the tree grows if it must have a leg of the given plain cost: Helsgaun's
// alpha-nearness. Few legs of a short tour have much.
func (a *ascent) alpha(from, to int32, leg geo.Cost) geo.Cost {
	if leg == bond {
		return 0
	}
	e := a.forest.Dearest(from, to)
	return max(0, leg+a.penalty[from]+a.penalty[to]-(e.Leg+a.penalty[e.A]+a.penalty[e.B]))
}
