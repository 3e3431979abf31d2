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

func dijkstra(nodes int, edges []Edge, from []End) []Weight {
	best, done := slices.Repeat([]Weight{Never}, nodes), make([]bool, nodes)
	for _, e := range from {
		best[e.Node] = leastAt(from, e.Node)
	}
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
			if int(e.From) == next && lessPlainly(best[next].Plus(e.Weight), best[e.To]) {
				best[e.To] = best[next].Plus(e.Weight)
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
		end := rapid.Custom(func(t *rapid.T) End {
			some := rapid.Int64Range(0, 3)
			return End{rapid.Int32Range(0, int32(nodes-1)).Draw(t, "node"), Weight{some.Draw(t, "first"), some.Draw(t, "second")}}
		})
		some := rapid.SliceOfN(rapid.SliceOfN(end, 0, 3), 1, 20)
		origins, targets := some.Draw(t, "origins"), some.Draw(t, "targets")
		sweep, err := h.NewSweep(run, len(targets), func(to []End, k int) []End { return append(to, targets[k]...) })
		if err != nil {
			t.Fatal(err)
		}
		got := make([][]Weight, len(origins))
		err = sweep.Run(run, len(origins), func(to []End, k int) []End { return append(to, origins[k]...) }, func(_, first, lanes int, to []Bundle) {
			for lane := range lanes {
				for _, b := range to {
					got[first+lane] = append(got[first+lane], Weight{b.First[lane], b.Second[lane]})
				}
			}
		})
		var finder Finder
		for i, from := range origins {
			best := dijkstra(nodes, edges, from)
			for j, to := range targets {
				want, path := leastTo(to, best), finder.Path(h, from, to)
				if err != nil || got[i][j] != want || path.Weight != want {
					t.Fatalf("%v to %v: swept %v, path %v, want %v; %v", from, to, got[i][j], path, want, err)
				}
				last, sum := walk(edges, path.From, path.Edges)
				if want != Never && (last != path.To || sum.Plus(leastAt(from, path.From)).Plus(leastAt(to, last)) != want) {
					t.Fatalf("%v to %v: the path %v ends at %d after %v", from, to, path, last, sum)
				}
			}
		}
	})
}

func leastTo(ends []End, best []Weight) Weight {
	least := Never
	for _, e := range ends {
		if w := best[e.Node].Plus(e.Weight); lessPlainly(w, least) {
			least = w
		}
	}
	return least
}

func leastAt(ends []End, node int32) Weight {
	least := Never
	for _, e := range ends {
		if e.Node == node && lessPlainly(e.Weight, least) {
			least = e.Weight
		}
	}
	return least
}

// walk ends at -1 if the edges do not follow each other.
func walk(edges []Edge, node int32, path []int32) (end int32, sum Weight) {
	for _, k := range path {
		if edges[k].From != node {
			return -1, sum
		}
		node, sum = edges[k].To, sum.Plus(edges[k].Weight)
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
