package mst

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

func TestForestEqualsKruskal(t *testing.T) {
	run := testkit.Start(backend.MCPU)
	defer run.Close()
	testkit.Check(t, 30, func(t *rapid.T) {
		r, nodes := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1)), rapid.Int32Range(2, 3000).Draw(t, "nodes")
		most, penalty := rapid.SampledFrom([]int64{3, 1000, int64(geo.MaxCost)}).Draw(t, "most"), make([]geo.Cost, nodes)
		var edges []Edge
		var keys []key
		for b := range nodes {
			penalty[b] = geo.Cost(-r.Int64N(most))
			for range min(b, 3) {
				e := Edge{r.Int32N(b), b, geo.Cost(r.Int64N(most))}
				keys, edges = append(keys, Key(e.Leg+penalty[e.A]+penalty[b], int32(len(edges)))), append(edges, e)
			}
		}
		f, above := NewForest(edges), make([]int32, 2*nodes)
		f.Span(Clock{Run: run}, penalty)
		slices.Sort(keys)
		var want []int32
		for _, k := range keys {
			e := edges[int32(k)]
			if from, to := top(above, e.A), top(above, e.B); from != to {
				joined := nodes + int32(len(want))
				above[from], above[to], want = joined, joined, append(want, int32(k))
				if dearest := f.Dearest(e.A, e.B); dearest != e {
					t.Fatalf("the path along %+v has %+v", e, dearest)
				}
			}
		}
		if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(f.Tree)), want) {
			t.Fatal("the trees differ")
		}
	})
}
