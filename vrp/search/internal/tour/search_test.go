package tour

import (
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/internal/span"
	"geotour/vrp/internal/work"
)

// drawSearch starts from the tour or a path by number. It leaves heaps as they are.
func drawSearch(t *rapid.T, most int) *search {
	costs, run := drawProblem(t, mostEnumerated+2, most).Costs, clock{Clock: span.Clock{Run: testkit.Start(backend.MCPU)}}
	t.Cleanup(func() { run.Close() })
	way := rapid.SampledFrom(append([]terminals{{0, 0}}, shapes(0, costs.Len()-1)...)).Draw(t, "ends")
	start := pathByNumber(costs, way, 0, costs.Len()-1)
	g := newGraph(run.Run, costs, way, way.lead(start.Stops), start.Length)
	return newSearch(run, newGuide(run, g, fewestSteps), 0)
}

// recount checks a ring's cells, and returns its plain length without bonds.
func recount(t *rapid.T, g *graph, r *ring) (length geo.Cost) {
	bonds := int(g.closer) - len(g.places)
	if g.isPath() {
		bonds += int(flag(g.fixed[0]) + flag(g.fixed[1]))
	}
	for position, c := range r.cells {
		next := r.cells[(position+1)%g.nodes].node
		if r.position[c.node] != int32(position) || c.leg != g.cost(c.node, next) {
			t.Fatalf("position %d holds %+v", position, c)
		}
		if c.leg == bond {
			bonds--
		} else if max(c.node, next) != g.closer {
			length += g.plainCost(c.node, next)
		}
	}
	if bonds != 0 {
		t.Fatalf("%d bonds are lost among %d nodes", bonds, g.nodes)
	}
	return length
}

func TestGainsEqualRecount(t *testing.T) {
	testkit.Check(t, 60, func(t *rapid.T) {
		s := drawSearch(t, 700)
		first := recount(t, s.graph, s.ring)
		check := func() {
			if change := recount(t, s.graph, s.ring) - first; change != s.ring.length {
				t.Fatalf("the length changed by %d, predicted %d", change, s.ring.length)
			}
		}
		s.descend()
		check()
		for round := range int64(10) {
			s.round(20, func(c *chainer, index int) (geo.Cost, bool) {
				random := work.Stream(1, round, int64(index))
				gain := c.kick(random.Below(s.closer), &random)
				return gain, gain > -s.unreachable()/2
			})
			check()
		}
		if s.best.length > s.ring.length || recount(t, s.graph, s.best)-first != s.best.length {
			t.Fatal("the best ring was not kept")
		}
	})
}

func TestLabelsEqualPlainBytes(t *testing.T) {
	testkit.Check(t, 50, func(t *rapid.T) {
		n := rapid.Int32Range(1, 3000).Draw(t, "positions")
		l, want := newLabels(int(n)), make([]uint8, n)
		for range 10 {
			lo := rapid.Int32Range(0, n).Draw(t, "lo")
			hi, bits := n-rapid.Int32Range(0, n-lo).Draw(t, "after"), rapid.Uint8().Draw(t, "bits")
			l.toggle(lo, hi, bits)
			for position := range n {
				if lo <= position && position < hi {
					want[position] ^= bits
				}
				if got := l.at(position); got != want[position] {
					t.Fatalf("position %d has label %d, want %d", position, got, want[position])
				}
			}
		}
	})
}
