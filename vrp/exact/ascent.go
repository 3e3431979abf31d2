package exact

import (
	"math"
	"slices"
	"time"

	"geotour/geo"
	"geotour/vrp/internal/mst"
)

const (
	// Steps shrink from the first to the last, as shares of a node's reach.
	firstStep, lastStep = 0.4, 0.001
	// A node's pull is its subgradient, the degree less two, smoothed: it keeps the share momentum of the last.
	momentum = 0.85
	// looks is how often the complete graph is looked at after the first time, more often early on.
	looks = 8
)

// ascent seeks penalties under which the shortest 1-tree is nearly a tour (Held and Karp, 1971). It steps on
// a candidate graph of few edges. Now and then it takes the tree of the complete graph, which alone gives a bound, and
// adds the edges that the candidate graph lacked.
type ascent struct {
	*graph
	run        clock
	candidates []mst.Edge
	forest     *mst.Forest
	clusters   mst.Clusters
	spokes     []geo.Cost // the hub's edges, by node

	penalty []geo.Cost // by inner node
	degree  []int32
	pull    []float64
	reach   []float64 // how far apart the nodes lie round each
}

// relaxation is a bound on all tours, and the penalties that give it.
type relaxation struct {
	weight  geo.Cost
	penalty []geo.Cost
}

// stepsFor is more for asymmetric costs, whose bonds slow the ascent down.
func stepsFor(g *graph) int {
	const fewest, perNode, most, nodesInAll, forBonds = 100, 10, 500, 50_000_000, 3
	nodes := int(g.hub) + 1
	steps := max(fewest, min(perNode*nodes, most, nodesInAll/nodes))
	if g.directed {
		steps *= forBonds
	}
	return steps
}

// ascend goes on until enough says so of a weight, or its steps are taken. Those shrink faster if time is short.
// If the run stops, it returns the best so far.
func ascend(run clock, g *graph, report func(done float64), enough func(weight geo.Cost) bool) (best relaxation) {
	best.penalty = make([]geo.Cost, g.hub)
	a := newAscent(run, g)
	if a == nil {
		return best
	}
	if device := run.Card(); device != nil {
		defer device.Scope()()
	}
	complete := newComplete(run, g)
	steps, taken, done, began := stepsFor(g), 0, 0.0, time.Now()
	for look := 1; ; look++ {
		lookBegan := time.Now()
		tree, lacking, goesOn := complete.tree(a.candidates, a.penalty)
		if weight := tree + a.hubWeight(); goesOn && weight > best.weight {
			best = relaxation{weight: weight, penalty: slices.Clone(a.penalty)}
		}
		if !goesOn || done >= 1 || enough(best.weight) || !a.widen(lacking) {
			return best
		}
		run.Stage(boundStage, run.Host())
		// The steps leave time for one more look, which may take longer than this one.
		stepping := run.Sooner(time.Since(lookBegan) * 5 / 2)
		share := float64(look) / looks
		for until := min(max(share*math.Sqrt(share), done+0.5/looks), 1); done < until; {
			report(done)
			if !a.step(firstStep * math.Pow(lastStep/firstStep, done)) {
				return best
			}
			taken++
			done = max(float64(taken)/float64(steps), stepping.SpentSince(began))
		}
	}
}

// newAscent returns nil if the run stops.
func newAscent(run clock, g *graph) *ascent {
	n := int(g.hub)
	a := &ascent{
		graph: g, run: run, candidates: candidateGraph(run, g), spokes: make([]geo.Cost, n),
		penalty: make([]geo.Cost, n), degree: make([]int32, n), pull: make([]float64, n),
	}
	if !run.Each(n, costGrain, func(lo, hi int32) {
		for node := lo; node < hi; node++ {
			a.spokes[node] = g.cost(node, g.hub)
		}
	}) {
		return nil
	}
	a.reach = reachIn(a.candidates, n)
	return a
}

// widen adds edges to the candidate graph, and reports whether the run goes on.
func (a *ascent) widen(edges []mst.Edge) bool {
	a.candidates = append(a.candidates, edges...)
	a.forest = mst.NewForest(a.candidates)
	if a.clusters == nil {
		if !a.forest.Span(a.run, a.penalty) {
			return false
		}
		a.clusters = mst.NewClusters(a.forest)
	}
	return true
}

// hubEnds returns the nodes of the hub's two cheapest edges.
func (a *ascent) hubEnds() (ends [2]int32) {
	least := [2]geo.Cost{math.MaxInt64, math.MaxInt64}
	for node, spoke := range a.spokes {
		switch leg := spoke + a.penalty[node]; {
		case leg < least[0]:
			least, ends = [2]geo.Cost{leg, least[0]}, [2]int32{int32(node), ends[0]}
		case leg < least[1]:
			least[1], ends[1] = leg, int32(node)
		}
	}
	return ends
}

// hubWeight returns what the hub's edges add to the weight of a tree, less twice all penalties.
func (a *ascent) hubWeight() (weight geo.Cost) {
	for _, node := range a.hubEnds() {
		weight += max(a.spokes[node], 0) + a.penalty[node]
	}
	for _, penalty := range a.penalty {
		weight -= 2 * penalty
	}
	return weight
}

// step raises the penalties of nodes with more than two edges and lowers those of leaves, by a share of their reach.
func (a *ascent) step(share float64) bool {
	if !a.forest.Span(a.run, a.penalty) {
		return false
	}
	clear(a.degree)
	for _, index := range a.forest.Tree {
		a.degree[a.candidates[index].A]++
		a.degree[a.candidates[index].B]++
	}
	for _, node := range a.hubEnds() {
		a.degree[node]++
	}
	for node, degree := range a.degree {
		a.pull[node] = momentum*a.pull[node] + (1-momentum)*float64(degree-2)
		a.penalty[node] += geo.Cost(share * a.reach[node] * a.pull[node])
	}
	a.clusters.Shift(a.penalty, a.pull, share/2)
	for node, penalty := range a.penalty {
		a.penalty[node] = max(-mostPenalty, min(penalty, mostPenalty))
	}
	return true
}
