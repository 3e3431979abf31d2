package span

import (
	"math/rand/v2"
	"slices"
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
		const step = 0.25
		r, nodes := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1)), rapid.Int32Range(2, 200).Draw(t, "nodes")
		var edges []Edge
		pull, got := make([]float64, nodes), make([]geo.Cost, nodes)
		for b := range nodes {
			if pull[b] = r.NormFloat64(); b > 0 {
				edges = append(edges, Edge{A: r.Int32N(b), B: b, Leg: r.Int64N(1e6)})
			}
		}
		f := NewForest(edges)
		f.Span(Clock{Run: run}, got)
		clusters := NewClusters(f)
		clusters.Shift(got, pull, step)

		ranks, runs := clusters.Runs()
		pulls, shifts := make([]int64, nodes), make([]int64, nodes) // by rank
		for node, rank := range ranks {
			pulls[rank] = int64(pull[node] * pullUnit)
		}
		for _, cluster := range runs {
			var sum int64
			for _, own := range pulls[cluster.Lo:cluster.Hi] {
				sum += own
			}
			sum = max(-2*pullUnit, min(sum, 2*pullUnit))
			for rank := cluster.Lo; rank < cluster.Hi; rank++ {
				shifts[rank] += int64(step * cluster.Moat * float64(sum) * shiftUnit / pullUnit)
			}
		}
		want := make([]geo.Cost, nodes)
		for node, rank := range ranks {
			want[node] = shifts[rank] / shiftUnit
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
