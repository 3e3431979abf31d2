package exact

import (
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/neighbours"
)

// costGrain suits loops that work out a cost for each item.
const costGrain = 1024

// candidateGraph returns the edges from each inner node to its neighbours, and those of the tour, which connect them
// all. If the run stops, it is of no use.
func candidateGraph(run clock, g *graph) (candidates []mst.Edge) {
	lists := nearestOf(run, g)
	run.Stage(boundStage, run.Host())
	width := len(lists) / int(g.hub)
	of := func(node int32) []int32 { return lists[int(node)*width:][:width] }
	for from := range g.hub {
		if from+1 < g.hub {
			candidates = append(candidates, mst.Edge{A: from, B: from + 1})
		}
		for k, to := range of(from) {
			known := to == from+1 || to == from-1 || slices.Contains(of(from)[:k], to)
			if to != neighbours.None && !known && (to > from || !slices.Contains(of(to), from)) {
				candidates = append(candidates, mst.Edge{A: from, B: to})
			}
		}
	}
	run.Each(len(candidates), costGrain, func(lo, hi int32) {
		for k := lo; k < hi; k++ {
			candidates[k].Leg = g.cost(candidates[k].A, candidates[k].B)
		}
	})
	return slices.DeleteFunc(candidates, func(e mst.Edge) bool { return e.Leg == absent })
}

// nearestOf returns a list of one length for each inner node. If the run stops, they are of no use.
func nearestOf(run clock, g *graph) (lists []int32) {
	if g.formula == nil {
		return nearestInTable(run, g, make([]geo.Cost, g.hub))
	}
	space := g.formula.Estimate(run.Loop)
	space.Places = space.Places[:g.hub]
	lists, _ = neighbours.InSpace(run.Run, space, neighbours.Shape{Nearest: 4, PerQuadrant: 1}, run.Late)
	return lists
}

// reachIn returns for each node its third cheapest edge that costs anything, averaged with those of nodes close by.
func reachIn(candidates []mst.Edge, nodes int) []float64 {
	reach, cheapest := make([]float64, nodes), make([][3]float64, nodes)
	for _, e := range candidates {
		for _, node := range [2]int32{e.A, e.B} {
			leg := float64(e.Leg)
			for k, kept := range cheapest[node] {
				if leg > 0 && (kept == 0 || leg < kept) {
					cheapest[node][k], leg = leg, kept
				}
			}
		}
	}
	for node := range reach {
		reach[node] = slices.Max(cheapest[node][:])
	}
	const passes = 3
	sum, count := make([]float64, nodes), make([]float64, nodes)
	for range passes {
		for node := range sum {
			sum[node], count[node] = reach[node], 1
		}
		for _, e := range candidates {
			for _, way := range [2][2]int32{{e.A, e.B}, {e.B, e.A}} {
				if from, to := way[0], way[1]; float64(e.Leg) <= 2*reach[from] {
					sum[from] += reach[to]
					count[from]++
				}
			}
		}
		for node := range sum {
			reach[node] = sum[node] / count[node]
		}
	}
	return reach
}
