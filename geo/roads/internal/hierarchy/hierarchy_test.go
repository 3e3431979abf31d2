package hierarchy

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
)

func lessPlainly(a, b Weight) bool {
	return a.First < b.First || a.First == b.First && a.Second < b.Second
}

func dijkstra(nodes int, edges []Edge, from int32) []Weight {
	best, done := slices.Repeat([]Weight{Never}, nodes), make([]bool, nodes)
	best[from] = Weight{}
	for {
		next := -1
		for node, w := range best {
			if !done[node] && w != Never && (next < 0 || lessPlainly(w, best[next])) {
				next = node
			}
		}
		if next < 0 {
			return best
		}
		done[next] = true
		for _, e := range edges {
			if int(e.From) == next && lessPlainly(best[next].plus(e.Weight), best[e.To]) {
				best[e.To] = best[next].plus(e.Weight)
			}
		}
	}
}

// randomGraph has loops, parallel edges, and with a small spread, ties and weights of zero.
func randomGraph(t *rapid.T) (nodes int, edges []Edge) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	nodes = 1 + r.IntN(60)
	spread, reach, twoWay := []int64{1, 2, 4, 1000, 1 << 40}[r.IntN(5)], 2+r.IntN(nodes), r.Float64()*1.3
	for range r.IntN(4 * nodes) {
		from := r.IntN(nodes)
		e := Edge{int32(from), int32((from + r.IntN(reach)) % nodes), Weight{r.Int64N(spread), r.Int64N(spread)}}
		if edges = append(edges, e); r.Float64() < twoWay {
			edges = append(edges, Edge{e.To, e.From, e.Weight})
		}
	}
	return nodes, edges
}

func TestEqualsDijkstra(t *testing.T) {
	testkit.Check(t, 600, func(t *rapid.T) {
		nodes, edges := randomGraph(t)
		run := testkit.Start(backend.MCPU)
		defer run.Close()
		h, err := New(run, nodes, edges, rapid.SampledFrom([]int{1, 6, 15, 1 << 20}).Draw(t, "searches"))
		if err != nil {
			t.Fatal(err)
		}
		some := rapid.SliceOfN(rapid.Int32Range(0, int32(nodes-1)), 1, 20)
		origins, targets := some.Draw(t, "origins"), some.Draw(t, "targets")
		sweep, err := h.NewSweep(run, targets)
		if err != nil {
			t.Fatal(err)
		}
		got := make([][]Weight, len(origins))
		err = sweep.Run(run, origins, func(_, first, lanes int, weights []Bundle) {
			for lane := range lanes {
				for _, target := range targets {
					b := &weights[sweep.Slot(target)]
					got[first+lane] = append(got[first+lane], Weight{b.First[lane], b.Second[lane]})
				}
			}
		})
		var finder Finder
		for i, from := range origins {
			want := dijkstra(nodes, edges, from)
			for j, to := range targets {
				path, w := finder.Path(h, from, to)
				if err != nil || got[i][j] != want[to] || w != want[to] {
					t.Fatalf("%d to %d: swept %v, path %v, want %v; %v", from, to, got[i][j], w, want[to], err)
				}
				if end, sum := walk(edges, from, path); w != Never && (end != to || sum != w) {
					t.Fatalf("%d to %d: the edges %v end at %d after %v, want %v", from, to, path, end, sum, w)
				}
			}
		}
	})
}

// walk ends at -1 if the edges do not follow each other.
func walk(edges []Edge, node int32, path []int32) (end int32, sum Weight) {
	for _, k := range path {
		if edges[k].From != node {
			return -1, sum
		}
		node, sum = edges[k].To, sum.plus(edges[k].Weight)
	}
	return node, sum
}

func TestVectorCodeEqualsItsPlainTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{0, 1, 33, 1025} {
		bundles, steps := make([]Bundle, 200), make([]step, count)
		for k := range len(bundles) * Lanes {
			bundles[k/Lanes].First[k%Lanes], bundles[k/Lanes].Second[k%Lanes] = r.Int64N(6)+r.Int64N(2)*Never.First, r.Int64N(1<<40)
		}
		for k := range steps {
			steps[k] = step{r.Int32N(200), r.Int32N(200), Weight{r.Int64N(3), r.Int64N(1 << 38)}}
		}
		want := slices.Clone(bundles)
		descendPlainly(steps, want)
		if descend(steps, bundles); !slices.Equal(bundles, want) {
			t.Errorf("%d steps differ", count)
		}
	}
}
