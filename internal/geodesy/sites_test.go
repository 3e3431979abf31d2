package geodesy

import (
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

// eachVectorSet runs a subtest for each set that the processor has, and one with none.
func eachVectorSet(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	all := vectorSets
	defer func() { vectorSets = all }()
	for skipped := range len(all) + 1 {
		vectorSets = all[skipped:]
		t.Run(VectorCode(), test)
	}
}

// drawPoints returns points of which each even one makes a hard pair with the next.
func drawPoints(t *rapid.T) (points []orb.Point, metric Metric) {
	for range rapid.SampledFrom([]int{1, 4, 17, 64, 150}).Draw(t, "pairs") {
		a, b := drawPair(t)
		points = append(points, a, b)
	}
	return points, rapid.SampledFrom([]Metric{WGS84, Sphere, Plane}).Draw(t, "metric")
}

func formulaOf(points []orb.Point, metric Metric) *Formula {
	if metric == Plane {
		return OnPlane(points, PlaneNearest, 1e6, nil)
	}
	return OnEarth(points, metric, nil)
}

func TestRowsEqualThePlainRecipe(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		testkit.Check(t, 200, func(t *rapid.T) {
			points, metric := drawPoints(t)
			sites, first := NewSites(points, metric, nil), rapid.IntRange(0, len(points)).Draw(t, "first")
			n, scale := rapid.IntRange(0, len(points)-first).Draw(t, "length"), rapid.SampledFrom([]float64{1, 0.001}).Draw(t, "scale")
			const sentinel = -7
			row, picks, picked := make([]float64, n+1), make([]float64, n+1), make([]int32, n)
			for k := range picked {
				picked[k] = int32(first + k)
			}
			for i := 0; i < len(points); i += 1 + len(points)/20 {
				row[n], picks[n] = sentinel, sentinel
				sites.Row(&sites.All()[i], first, scale, row[:n])
				sites.Pick(&sites.All()[i], picked, scale, picks[:n])
				for k := range n + 1 {
					want := float64(sentinel)
					if k < n {
						want = metric.Distance(points[i], points[first+k]) * scale
					}
					if math.Float64bits(row[k]) != math.Float64bits(want) || picks[k] != want {
						t.Fatalf("from %d to %d: got %v and %v, want %v", i, first+k, row[k], picks[k], want)
					}
				}
			}
		})
	})
}

func TestBatchedCostsEqualSingleOnes(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		testkit.Check(t, 200, func(t *rapid.T) {
			points, metric := drawPoints(t)
			f := formulaOf(points, metric)
			walk, legs, row := make([]int32, len(points)), make([]Cost, len(points)-1), make([]Cost, len(points)-1)
			for k := range walk {
				walk[k] = int32(k)
			}
			f.Legs(walk, walk[1:], legs)
			f.Row(0, 1, row)
			for k := range legs {
				if legs[k] != f.Cost(k, k+1) || row[k] != f.Cost(0, k+1) {
					t.Fatalf("to %d: got %d and %d, want %d and %d", k+1, legs[k], row[k], f.Cost(k, k+1), f.Cost(0, k+1))
				}
			}
		})
	})
}

func TestEstimateIsNeverBelowTheCost(t *testing.T) {
	testkit.Check(t, 300, func(t *rapid.T) {
		points, metric := drawPoints(t)
		f := formulaOf(points, metric)
		e := f.Estimate(nil)
		for i := range len(points) - 1 {
			cost, estimate := f.Cost(i, i+1), e.Between(&e.Places[i], &e.Places[i+1])
			room := map[bool]Cost{true: 30, false: cost / 7}[cost < 100e6]
			if estimate < cost || estimate > cost+room || metric == Plane && estimate != cost {
				t.Fatalf("the estimate of %d is %d", cost, estimate)
			}
		}
	})
}

func TestListsOfEstimatesEqualSingleOnes(t *testing.T) {
	eachVectorSet(t, func(t *testing.T) {
		testkit.Check(t, 200, func(t *rapid.T) {
			points, metric := drawPoints(t)
			f := formulaOf(points, metric)
			if metric == Plane {
				f.rule = rapid.SampledFrom([]Rule{PlaneNearest, PlaneDown, PlaneUp, PlaneATT}).Draw(t, "rule")
				f.scale = rapid.SampledFrom([]float64{1, 10, 1000, 1e6}).Draw(t, "scale")
			}
			const sentinel = -7
			e, place := f.Estimate(nil), rapid.Int32Range(0, int32(len(points)-1))
			from, to := place.Draw(t, "from"), rapid.SliceOfN(place, 0, 40).Draw(t, "to")
			got := slices.Repeat([]Cost{sentinel}, len(to)+1)
			e.From(from, to, got)
			for k, other := range to {
				if want := e.Between(&e.Places[from], &e.Places[other]); got[k] != want {
					t.Fatalf("to place %d: got %d, want %d", other, got[k], want)
				}
			}
			if got[len(to)] != sentinel {
				t.Fatal("it wrote past the list")
			}
		})
	})
}
