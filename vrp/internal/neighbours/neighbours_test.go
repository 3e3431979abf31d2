package neighbours

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/kd"
	"geotour/internal/testkit"
)

func never() bool { return false }

func on(kind backend.Kind, list func(*backend.Run) ([]int32, error)) []int32 {
	run := testkit.Start(kind)
	defer run.Close()
	return testkit.Must(list(run))
}

// scatter returns places on a grid of so many lines each way; few lines make for heaps and ties.
func scatter(seed uint64, n, lines int, metric geo.Metric) *geodesy.Formula {
	random, points := rand.New(rand.NewPCG(seed, 0)), make([]orb.Point, n)
	for k := range points {
		points[k] = orb.Point{float64(random.IntN(lines))*360/float64(lines) - 180, float64(random.IntN(lines))*180/float64(lines) - 90}
	}
	return testkit.Must(geo.NewFormula(points, metric, geo.RoundNone, nil)).(*geodesy.Formula)
}

func chord(space *geodesy.Estimate, i, j int) float64 {
	return kd.Square((*[3]float64)(space.Places[i][:3]), (*[3]float64)(space.Places[j][:3]))
}

// wantNearest compares a list with a scan of the n places, of which those at +Inf do not count.
func wantNearest(t rapid.TB, list []int32, self, n int, far func(other int) float64) {
	t.Helper()
	var got, want []float64
	for other := range n {
		if other != self && !math.IsInf(far(other), 1) {
			want = append(want, far(other))
		}
	}
	slices.Sort(want)
	for k, other := range list {
		if other == None {
			continue
		}
		if got = append(got, far(int(other))); int(other) == self || slices.Contains(list[:k], other) {
			t.Fatalf("place %d lists %v", self, list)
		}
	}
	if want = want[:min(len(want), len(list))]; !slices.Equal(got, want) {
		t.Fatalf("place %d lists %v at %v, want %v", self, list, got, want)
	}
}

func nearestOf(run *backend.Run, f *geodesy.Formula, k int) ([]int32, error) {
	return InSpace(run, f.Estimate(nil), Shape{Nearest: min(k, f.Len()-1)}, never)
}

func TestNearestEqualsScan(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 40, func(t *rapid.T) {
			n, k := rapid.IntRange(1, 300).Draw(t, "n"), rapid.IntRange(0, Most).Draw(t, "k")
			f := scatter(rapid.Uint64().Draw(t, "seed"), n, rapid.SampledFrom([]int{1, 3, 20, 1e6}).Draw(t, "lines"),
				rapid.SampledFrom([]geo.Metric{geo.Plane, geo.Sphere, geo.WGS84}).Draw(t, "metric"))
			lists, space := on(kind, func(run *backend.Run) ([]int32, error) { return nearestOf(run, f, k) }), f.Estimate(nil)
			if k = min(k, n-1); len(lists) != n*k {
				t.Fatalf("%d places are listed, want %d", len(lists), n*k)
			}
			for i := range n {
				wantNearest(t, lists[i*k:][:k], i, n, func(j int) float64 { return chord(space, i, j) })
			}
		})
	})
}

func TestQuadrantsEqualScan(t *testing.T) {
	const n = 400
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		for _, lines := range []int{1, 4, 30, 1e6} {
			space, shape := scatter(1, n, lines, geo.Plane).Estimate(nil), Shape{PerQuadrant: 2}
			lists := on(kind, func(run *backend.Run) ([]int32, error) { return InSpace(run, space, shape, never) })
			for at := range n * quadrants {
				i := at / quadrants
				wantNearest(t, lists[2*at:][:2], i, n, func(j int) float64 {
					x, y := space.Places[j][0]-space.Places[i][0], space.Places[j][1]-space.Places[i][1]
					for range at % quadrants {
						x, y = y, -x
					}
					if x > 0 && y >= 0 {
						return chord(space, i, j)
					}
					return math.Inf(1)
				})
			}
		}
	})
}

func TestTableRanksByCheaperDirection(t *testing.T) {
	const n, k = 45, 7
	random, lengths := rand.New(rand.NewPCG(1, 0)), make([]float64, n*n)
	for at := range lengths {
		lengths[at] = []float64{1, 2, 30 * random.Float64(), math.NaN()}[random.IntN(4)]
	}
	table := testkit.Must(geo.NewTable(context.Background(), n, lengths))
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		lists := on(kind, func(run *backend.Run) ([]int32, error) {
			return ByCost(run, n, k, func(i, j int) geo.Cost { return min(table.Cost(i, j), table.Cost(j, i)) }, never)
		})
		for i := range n {
			wantNearest(t, lists[i*k:][:k], i, n, func(j int) float64 { return float64(min(table.Cost(i, j), table.Cost(j, i))) })
		}
	})
}

func TestBackendsAgree(t *testing.T) {
	for _, f := range []*geodesy.Formula{scatter(1, entriesInLaunch+77, 300, geo.WGS84), scatter(2, 9000, 40, geo.Plane)} {
		list := func(run *backend.Run) ([]int32, error) { return InSpace(run, f.Estimate(nil), Shape{5, 1}, never) }
		want := on(backend.CPU, list)
		testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
			if !slices.Equal(on(kind, list), want) {
				t.Errorf("the lists of %d places differ from those of cpu", f.Len())
			}
		})
	}
}

func TestHeapsShareTheirPlacesOut(t *testing.T) {
	const n, k = 100_000, 8
	f, listed := scatter(1, n, 2, geo.Plane), make([]int, n)
	for _, place := range on(backend.MCPU, func(run *backend.Run) ([]int32, error) { return nearestOf(run, f, k) }) {
		listed[place]++
	}
	if most := slices.Max(listed); most > 2*k {
		t.Errorf("a place is in %d lists", most)
	}
}

func TestGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	run, f := testkit.Must(backend.Start(ctx, backend.CPU, 0, nil)), scatter(1, 20_000, 1000, geo.Sphere)
	defer run.Close()
	if lists, err := InSpace(run, f.Estimate(nil), Shape{Nearest: 3}, func() bool { return true }); lists != nil || err != nil {
		t.Errorf("late: %d places listed, error %v", len(lists), err)
	}
	cancel()
	if _, err := nearestOf(run, f, 3); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: error %v", err)
	}
}
