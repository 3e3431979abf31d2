package mst

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

func TestRunsGiveTheShiftsOfTheClusters(t *testing.T) {
	run := testkit.Start(backend.CPU)
	defer run.Close()
	testkit.Check(t, 50, func(t *rapid.T) {
		const step, longest = 0.25, 1e6
		r, nodes := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1)), rapid.Int32Range(2, 200).Draw(t, "nodes")
		var edges []Edge
		pull, got := make([]float64, nodes), make([]geo.Cost, nodes)
		for b := range nodes {
			if pull[b] = r.NormFloat64(); b > 0 {
				edges = append(edges, Edge{A: r.Int32N(b), B: b, Leg: geo.Cost(r.Int64N(longest))})
			}
		}
		f := NewForest(edges)
		f.Span(Clock{Run: run}, got)
		clusters := NewClusters(f)
		want := make([]geo.Cost, nodes)
		clusters.Shift(want, pull, step)
		clusters.Runs().Shift(got, pull, step)
		// Each node's pull is rounded, and the moats round a node are no wider in all than the longest edge.
		slack := 2 + geo.Cost(step*longest*float64(nodes)/pullUnit)
		for node := range want {
			if got[node] < want[node]-slack || got[node] > want[node]+slack {
				t.Fatalf("node %d is shifted by %d, want %d", node, got[node], want[node])
			}
		}
	})
}
