package tour

import (
	"math"
	"slices"
	"time"

	"geotour/geo"
)

const (
	// Steps shrink from the first to the last, as shares of the spacing.
	firstStep, lastStep = 0.3, 0.003
	// momentum is the share of its last pull that a node keeps.
	momentum = 0.7
	// ascentShare is the most that the ascent takes of the time to a deadline.
	ascentShare = 0.25
)

// ascent seeks penalties under which the shortest 1-tree, a spanning tree with one more edge, is nearly a
// tour (Held and Karp, 1971): it raises that of a node with more than two edges, and lowers that of a leaf.
type ascent struct {
	*web
	forest  *forest
	penalty []geo.Cost
	degree  []int32
	pull    []float64
	reach   []float64 // the spacing, smoothed
}

// ascend takes so many steps, or fewer if time is short. It returns nil if the run stops.
func ascend(run clock, g *graph, w *web, steps int) *ascent {
	nodes, began := len(w.spacing), time.Now()
	a := &ascent{web: w, forest: newForest(w.edges), penalty: make([]geo.Cost, nodes)}
	if !a.forest.span(run, a.penalty) {
		return nil
	}
	if steps == 0 || run.spentSince(began)*fewestSteps > ascentShare {
		return a
	}
	a.degree, a.pull, a.reach = make([]int32, nodes), make([]float64, nodes), w.smoothSpacing(run)
	clusters := newClusters(a.forest)
	for taken := range steps {
		spent := max(float64(taken)/float64(steps), run.spentSince(began)/ascentShare)
		if spent >= 1 {
			break
		}
		run.Report(0)
		step := firstStep * math.Pow(lastStep/firstStep, spent)
		if a.countDegrees(); g.isPath() {
			a.closeTree(g)
		} else {
			a.completeTree(run)
		}
		a.move(run, step)
		clusters.shift(a.penalty, a.pull, step)
		if !a.forest.span(run, a.penalty) {
			return nil
		}
	}
	return a
}

// smoothSpacing averages the spacing over each node's cheapest legs, a few times.
func (w *web) smoothSpacing(run clock) []float64 {
	const passes, legs = 3, 8
	now, next := make([]float64, len(w.spacing)), make([]float64, len(w.spacing))
	for node, spacing := range w.spacing {
		now[node] = float64(spacing)
	}
	for range passes {
		run.each(len(now), nodeGrain, func(lo, hi int32) {
			for node := lo; node < hi; node++ {
				fan, sum := w.of(node), now[node]
				fan = fan[:min(len(fan), legs)]
				for _, c := range fan {
					sum += now[c.node]
				}
				next[node] = sum / float64(len(fan)+1)
			}
		})
		now, next = next, now
	}
	return now
}

func (a *ascent) countDegrees() {
	clear(a.degree)
	for _, index := range a.forest.tree {
		a.degree[a.edges[index].a]++
		a.degree[a.edges[index].b]++
	}
}

// completeTree counts one more edge, at the leaf whose second edge is dearest.
func (a *ascent) completeTree(run clock) {
	extras := make([]edge, (len(a.degree)+nodeGrain-1)/nodeGrain)
	run.each(len(a.degree), nodeGrain, func(lo, hi int32) {
		dearest := edge{leg: math.MinInt64}
		for node := lo; node < hi; node++ {
			if a.degree[node] == 1 {
				if second := a.secondEdge(node); second.leg > dearest.leg {
					dearest = second
				}
			}
		}
		extras[lo/nodeGrain] = dearest
	})
	extra := slices.MaxFunc(extras, edgesByLeg)
	a.degree[extra.a]++
	a.degree[extra.b]++
}

func (a *ascent) secondEdge(leaf int32) edge {
	second := edge{a: leaf, leg: math.MaxInt64}
	for _, c := range a.of(leaf) {
		if leg := c.leg + a.penalty[leaf] + a.penalty[c.node]; leg < second.leg && c.node != a.forest.clumps[leaf].other {
			second.b, second.leg = c.node, leg
		}
	}
	return second
}

func (a *ascent) move(run clock, step float64) {
	run.each(len(a.pull), 4*nodeGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			a.pull[node] = momentum*a.pull[node] + (1-momentum)*float64(a.degree[node]-2)
			a.penalty[node] += geo.Cost(step * a.reach[node] * a.pull[node])
		}
	})
}

// excess returns by how much the tree grows if it must have a leg of the given plain cost: Helsgaun's
// alpha-nearness. Few legs of a short tour have much.
func (a *ascent) excess(from, to int32, leg geo.Cost) geo.Cost {
	if leg == bond {
		return 0
	}
	e := a.forest.dearest(from, to)
	return max(0, leg+a.penalty[from]+a.penalty[to]-(e.leg+a.penalty[e.a]+a.penalty[e.b]))
}
