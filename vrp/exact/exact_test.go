package exact

import (
	"cmp"
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/internal/mst"
)

func TestEqualsEnumeration(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, checks(400), func(t *rapid.T) {
			tour := drawTour(t, 1, 12, 0, 0.1, 0.6)
			want := shortest(tour)
			if got := on(t, kind, Prove, tour, Budget{}); got.Length != want || got.Bound != want || got.Optimal() != (want != NoTour) {
				t.Fatalf("got %+v, want the length %d", got, want)
			}
			if got := on(t, kind, Bound, tour, Budget{}); got.Bound > want {
				t.Fatalf("the bound %d is above the optimum %d", got.Bound, want)
			}
		})
	})
}

func TestEqualsEnumerationFromAGoodStart(t *testing.T) {
	testkit.Check(t, checks(60), func(t *rapid.T) {
		tour := drawTour(t, 13, 15, 0, 0.3)
		tour.Order = untangled(tour)
		if got, want := on(t, backend.CPU, Prove, tour, Budget{}), shortest(tour); got.Length != want || got.Bound != want {
			t.Fatalf("got %+v, want the length %d", got, want)
		}
	})
}

func TestOneResultOnAllBackends(t *testing.T) {
	for _, kind := range []backend.Kind{backend.MCPU, backend.GPU} {
		t.Run(string(kind), func(t *testing.T) {
			if kind == backend.GPU {
				testkit.NeedGPU(t)
			}
			same := func(t rapid.TB, tour Tour, budget Budget) int64 {
				got, want := on(t, kind, Prove, tour, budget), on(t, backend.CPU, Prove, tour, budget)
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("got %+v, want %+v", got, want)
				}
				return got.Subsets
			}
			subsets := int64(0)
			testkit.Check(t, checks(20), func(t *rapid.T) { subsets += same(t, drawTour(t, 20, 50, 0, 0.3), Budget{Work: 4e5}) })
			if subsets < int64(checks(100)) {
				t.Errorf("only %d subsets were compared", subsets)
			}
			if !testing.Short() && same(t, lattice(20, 15), Budget{Work: 1e7}) == 0 {
				t.Error("the lattice needs no branching")
			}
		})
	}
}

// lattice returns a fair tour of points that are shaken off a grid: up and down the columns, and back along the first row.
func lattice(columns, rows int) Tour {
	var points []orb.Point
	r, tour := rand.New(rand.NewPCG(1, 1)), Tour{}
	add := func(x, y int) {
		tour.Order, points = append(tour.Order, int32(len(points))), append(points, orb.Point{float64(x) + r.Float64()/2, float64(y) + r.Float64()/2})
	}
	for k := range columns * (rows - 1) {
		x, y := k/(rows-1), k%(rows-1)
		add(x, []int{1 + y, rows - 1 - y}[x%2])
	}
	for x := range columns {
		add(columns-1-x, 0)
	}
	tour.Costs = testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNone, nil))
	return tour
}

func TestCompleteTreeEqualsKruskal(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, checks(60), func(t *rapid.T) {
			tour, run := drawTour(t, 4, 150, 0), testkit.Start(kind)
			defer run.Close()
			g, r := newGraph(tour, tour.length(), nil), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "penalties"), 1))
			penalty, most := make([]geo.Cost, g.hub), 1+g.length*g.fineness/geo.Cost(g.hub)>>r.IntN(12)
			var path, all []mst.Edge
			for b := range g.hub {
				penalty[b] = geo.Cost(r.Int64N(int64(most))) - most/2
				for a := range b {
					all = append(all, mst.Edge{A: a, B: b, Leg: g.cost(a, b)})
				}
				if b > 0 {
					path = append(path, all[len(all)-1])
				}
			}
			c := newComplete(clock{Run: run}, g)
			got, _, _ := c.tree(path, penalty)
			weigh := func(e mst.Edge) geo.Cost { return e.Leg + penalty[e.A] + penalty[e.B] }
			slices.SortFunc(all, func(a, b mst.Edge) int { return cmp.Compare(weigh(a), weigh(b)) })
			for node := range g.hub {
				c.parent[node] = node
			}
			var want geo.Cost
			for _, e := range all {
				if a, b := c.root(e.A), c.root(e.B); a != b {
					e.Leg = max(e.Leg, 0)
					c.parent[a], want = b, want+weigh(e)
				}
			}
			if got != want {
				t.Fatalf("the tree weighs %d, want %d", got, want)
			}
		})
	})
}

func TestEarlyEndsClaimNoProof(t *testing.T) {
	tour := lattice(8, 8)
	optimum := on(t, backend.CPU, Prove, tour, Budget{})
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		cancelled := func(_ *backend.Run, tour Tour, budget Budget) (Proof, error) {
			ctx, cancel := context.WithCancel(context.Background())
			run := testkit.Must(backend.Start(ctx, kind, 0, nil))
			defer run.Close()
			cancel()
			return Prove(run, tour, budget)
		}
		for name, got := range map[string]Proof{
			"work":     on(t, kind, Prove, tour, Budget{Work: 1}),
			"memory":   on(t, kind, Prove, tour, Budget{Memory: 1}),
			"gap":      on(t, kind, Prove, tour, Budget{Gap: 0.5}),
			"deadline": on(t, kind, Prove, tour, Budget{Deadline: time.Now()}),
			"cancel":   on(t, kind, cancelled, tour, Budget{}),
		} {
			if got.Optimal() || got.Bound > optimum.Length || got.MemoryFull != (name == "memory") {
				t.Errorf("%s: got %+v, and the optimum is %d", name, got, optimum.Length)
			}
		}
	})
}

// Whenever the time runs out, what is returned has to hold.
func TestAnyDeadlineLeavesAValidBound(t *testing.T) {
	tour := lattice(8, 8)
	optimum := on(t, backend.CPU, Prove, tour, Budget{}).Length
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		for limit := 10 * time.Microsecond; limit < 50*time.Millisecond; limit += limit / 4 {
			if got := on(t, kind, Prove, tour, Budget{Deadline: time.Now().Add(limit)}); got.Bound > optimum {
				t.Errorf("after %v the bound is %d, and the optimum %d", limit, got.Bound, optimum)
			}
		}
	})
}

func TestHeapsAndAntipodes(t *testing.T) {
	corners := []orb.Point{{0, 0}, {0.5, 0.2}, {0, 1}, {180, 0}, {180, 0.3}, {-179.5, 0}}
	var points []orb.Point
	tour := Tour{}
	for k := range 3000 {
		points, tour.Order = append(points, corners[k/500]), append(tour.Order, int32(k))
	}
	tour.Costs = testkit.Must(geo.NewFormula(points, geo.WGS84, geo.RoundNone, nil))
	optimum := shortest(Tour{Costs: tour.Costs, Order: []int32{0, 500, 1000, 1500, 2000, 2500}})
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		if got := on(t, kind, Prove, tour, Budget{}).Bound; got > optimum || got < optimum*97/100 {
			t.Errorf("the bound is %d, and the optimum %d", got, optimum)
		}
	})
}

// A leg of 0.4 rounds to nothing, so a tour gains by going back to a position that it has been to.
func TestRoundingLiftsNoBoundOverHeaps(t *testing.T) {
	points, tour := make([]orb.Point, 2*mostNodes), Tour{}
	copy(points, []orb.Point{{0.4, 0}, {}, {0, 0.4}, {}, {-0.4, 0}, {}, {0, -0.4}})
	for k := range points {
		tour.Order = append(tour.Order, int32(k))
	}
	tour.Costs = testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil))
	tour.Order[1], tour.Order[2] = 2, 1
	if got := on(t, backend.CPU, Bound, tour, Budget{}); got.Bound != 0 || got.Length == 0 {
		t.Errorf("the bound is %d for a tour of %d, and there is one of no length", got.Bound, got.Length)
	}
}
