package refuel

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/geodesy"
	"geotour/internal/testkit"
)

type chain struct {
	cost      geo.Cost
	backwards []int // the landings, the last first
}

// plainHop improves whole chains until none changes.
func plainHop(costs geo.Costs, lands []bool, legRange geo.Cost, from, to int) chain {
	if costs.Cost(from, to) <= legRange {
		return chain{cost: costs.Cost(from, to)}
	}
	best := slices.Repeat([]chain{{cost: geo.Unreachable}}, len(lands))
	for changed := true; changed; {
		changed = false
		for u := range lands {
			for v := range lands {
				next := chain{cost: costs.Cost(u, v)}
				if next.cost > legRange || v == from || u != from && (!lands[u] || best[u].cost == geo.Unreachable) {
					continue
				}
				if u != from {
					next = chain{best[u].cost + next.cost, append([]int{u}, best[u].backwards...)}
				}
				old := best[v]
				if cmp.Or(cmp.Compare(next.cost, old.cost), len(next.backwards)-len(old.backwards), slices.Compare(next.backwards, old.backwards)) < 0 {
					best[v], changed = next, true
				}
			}
		}
	}
	return best[to]
}

// drawCosts gives few different costs, so that ties abound, and gaps.
func drawCosts(t *rapid.T) (costs *geo.Table, places int, lands []bool) {
	n, symmetric := rapid.IntRange(1, 14).Draw(t, "nodes"), rapid.Bool().Draw(t, "symmetric")
	lengths := rapid.SliceOfN(rapid.SampledFrom([]float64{9, 1, 2, 3, 7, 8, 0, 4, 60, math.NaN(), 20, 30}), n*n, n*n).Draw(t, "lengths")
	for at := range lengths {
		if symmetric && at%n < at/n {
			lengths[at] = lengths[at%n*n+at/n]
		}
	}
	lands = rapid.SliceOfN(rapid.SampledFrom([]bool{true, true, true, false}), n, n).Draw(t, "lands")
	return testkit.Must(geo.NewTable(context.Background(), n, lengths)), rapid.IntRange(1, n).Draw(t, "places"), lands
}

func TestHopsEqualThePlainOnes(t *testing.T) {
	runs := []*backend.Run{testkit.StartFor(t, backend.CPU), testkit.StartFor(t, backend.MCPU)}
	testkit.Check(t, 1000, func(t *rapid.T) {
		costs, places, lands := drawCosts(t)
		legRange := rapid.Int64Range(0, 9).Draw(t, "range") * 1e6
		for k, run := range runs {
			w := testkit.Must(New(run, costs, places, lands, geo.Cost(legRange)))
			if k == 1 { // whether they pay or not
				testkit.Must(0, w.findSequels(run, w.newSearches(run)))
			}
			table := testkit.Must(w.Table(run))
			for at := range places * places {
				from, to := at/places, at%places
				want := plainHop(costs, lands, geo.Cost(legRange), from, to)
				landings, possible := w.Landings(from, to)
				slices.Reverse(landings)
				if table.Cost(from, to) != want.cost || possible != (want.cost != geo.Unreachable) || !slices.Equal(landings, want.backwards) {
					t.Fatalf("%d to %d: %d by %v, want %v", from, to, table.Cost(from, to), landings, want)
				}
			}
		}
	})
}

func TestLeastRangesAreTheLeast(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 300, func(t *rapid.T) {
		costs, places, lands := drawCosts(t)
		origin := rapid.IntRange(0, places-1).Draw(t, "origin")
		for place, least := range testkit.Must(testkit.Must(New(run, costs, places, lands, 0)).LeastRanges(run, origin)) {
			connects := func(legRange geo.Cost) bool {
				return max(plainHop(costs, lands, legRange, origin, place).cost, plainHop(costs, lands, legRange, place, origin).cost) < geo.Unreachable
			}
			if least != geo.Unreachable && !connects(least) || connects(min(least-1, geo.MaxCost)) {
				t.Fatalf("place %d does not connect from exactly %d", place, least)
			}
		}
	})
}

func TestRoundingAddsNoLanding(t *testing.T) {
	var points []orb.Point
	for k := range 41 {
		points = append(points, orb.Point{float64(k) * 0.37, 0})
	}
	run, costs := testkit.StartFor(t, backend.CPU), testkit.Must(geo.NewFormula(points, geo.WGS84, "", nil))
	// The range spans ten gaps of 41.2 km, and one hop has forty.
	if landings, _ := testkit.Must(New(run, costs, 41, nil, 412e6)).Landings(0, 40); !slices.Equal(landings, []int{10, 20, 30}) {
		t.Errorf("lands at %v", landings)
	}
}

func TestNearestTakesTheLongerDirection(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	costs := testkit.Must(geo.NewTable(context.Background(), 4, []float64{0, 1, 5, 7, 1, 0, 1, 1, 4, 1, 0, 1, 3, 1, 1, 0}))
	if field, cost := testkit.Must(New(run, costs, 2, []bool{true, false, true, true}, 2e6)).Nearest(0); field != 2 || cost != 5e6 {
		t.Errorf("field %d at %d", field, cost)
	}
	if field, cost := testkit.Must(New(run, costs, 2, make([]bool, 4), 2e6)).Nearest(0); field != -1 || cost != geo.Unreachable {
		t.Errorf("without fields: field %d at %d", field, cost)
	}
}

func TestLongHopsCoarsenTheTable(t *testing.T) {
	run, gap := testkit.StartFor(t, backend.CPU), math.NaN()
	costs := testkit.Must(geo.NewTable(context.Background(), 3, []float64{0, gap, 9e5, gap, 0, 8e5, 9e5, 8e5, 0}))
	table := testkit.Must(testkit.Must(New(run, costs, 2, nil, math.MaxInt64)).Table(run))
	if cost := table.Cost(0, 1); cost > geo.MaxCost || float64(cost)/table.Scale() != 17e5 {
		t.Errorf("%d steps at scale %g", cost, table.Scale())
	}
}

func TestRefusals(t *testing.T) {
	many := testkit.Must(geo.NewFormula(make([]orb.Point, maxNodes+1), geo.Plane, "", nil))
	if _, err := New(testkit.StartFor(t, backend.CPU), many, 2, nil, 1); !errors.Is(err, fault.ErrTooLarge) {
		t.Errorf("too many nodes: %v", err)
	}
	few := many.(*geodesy.Formula).Select([]int32{0, 1}, nil)
	if _, err := New(testkit.StartFor(t, backend.CPU), few, 2, nil, -1); !errors.Is(err, fault.ErrInput) {
		t.Errorf("negative range: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	run := testkit.Must(backend.Start(ctx, backend.MCPU, 0, nil))
	defer run.Close()
	w := testkit.Must(New(run, few, 2, nil, 1))
	cancel()
	if _, err := w.Table(run); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
