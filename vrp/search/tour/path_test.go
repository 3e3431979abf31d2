package tour

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/search/internal/work"
)

// shapes returns the four kinds of path between two places.
func shapes(first, last int) []terminals {
	return []terminals{{vrp.Nowhere, vrp.Nowhere}, {first, vrp.Nowhere}, {vrp.Nowhere, last}, {first, last}}
}

func legOf(costs geo.Costs, from, to int) geo.Cost {
	if from == vrp.Nowhere || to == vrp.Nowhere {
		return 0
	}
	return costs.Cost(from, to)
}

func pathLength(costs geo.Costs, way terminals, stops []int32) (length geo.Cost) {
	at := way.from
	for _, stop := range stops {
		length, at = length+legOf(costs, at, int(stop)), int(stop)
	}
	return length + legOf(costs, at, way.to)
}

// pathByNumber visits the places from first to last.
func pathByNumber(costs geo.Costs, way terminals, first, last int) vrp.Route {
	route := vrp.Route{Vehicle: 3}
	for place := first; place <= last; place++ {
		if place != way.from && place != way.to {
			route.Stops = append(route.Stops, int32(place))
		}
	}
	route.Length = pathLength(costs, way, route.Stops)
	return route
}

// drawPath leaves some places out.
func drawPath(t *rapid.T, fewest, most int) (geo.Costs, terminals, vrp.Route) {
	const spare = 3
	costs := drawProblem(t, fewest+spare, most+spare).Costs
	first := rapid.IntRange(0, spare).Draw(t, "first")
	last := costs.Len() - 1 - spare + first
	way := rapid.SampledFrom(shapes(first, last)).Draw(t, "ends")
	return costs, way, pathByNumber(costs, way, first, last)
}

// improvePath checks the result.
func improvePath(t rapid.TB, kind backend.Kind, costs geo.Costs, way terminals, start vrp.Route, budget work.Budget) vrp.Route {
	t.Helper()
	run, given := begin(kind), slices.Clone(start.Stops)
	defer run.Close()
	route, _, err := ImprovePath(run, costs, way.from, way.to, start, budget)
	switch {
	case err != nil:
		t.Fatal(err)
	case !slices.Equal(start.Stops, given):
		t.Fatal("the start was changed")
	case !slices.Equal(slices.Sorted(slices.Values(route.Stops)), slices.Sorted(slices.Values(given))) || route.Vehicle != start.Vehicle:
		t.Fatalf("%+v became %+v", start, route)
	case route.Length != pathLength(costs, way, route.Stops) || route.Length > start.Length:
		t.Fatalf("the length went from %d to %d, recounted %d", start.Length, route.Length, pathLength(costs, way, route.Stops))
	}
	return route
}

// asRoundTrip returns the table in which place 0 stands for both ends, and the stops follow.
func asRoundTrip(costs geo.Costs, way terminals, stops []int32) *geo.Table {
	var lengths []float64
	for _, from := range append([]int32{int32(way.from)}, stops...) {
		for _, to := range append([]int32{int32(way.to)}, stops...) {
			length := math.NaN()
			if leg := legOf(costs, int(from), int(to)); leg < geo.Unreachable {
				length = float64(leg) / costs.Scale()
			}
			lengths = append(lengths, length)
		}
	}
	return must(geo.NewTable(len(stops)+1, lengths))
}

func TestSmallPathsReachTheOptimum(t *testing.T) {
	for _, places := range [][2]int{{1, mostEnumerated}, {mostEnumerated, 13}} {
		testkit.Check(t, 200, func(t *rapid.T) {
			costs, way, start := drawPath(t, places[0], places[1])
			origins, targets := append([]int32{int32(way.from)}, start.Stops...), append([]int32{int32(way.to)}, start.Stops...)
			want := optimumBy(len(origins), func(i, j int) geo.Cost { return legOf(costs, int(origins[i]), int(targets[j])) })
			if route := improvePath(t, backend.CPU, costs, way, start, work.Budget{}); route.Length != want {
				t.Fatalf("the path is %d long, want %d", route.Length, want)
			}
		})
	}
}

func TestAnyProblemGivesAValidPath(t *testing.T) {
	testkit.Check(t, 100, func(t *rapid.T) {
		costs, way, start := drawPath(t, 1, 200)
		improvePath(t, backend.MCPU, costs, way, start, work.Budget{Iterations: 100, Batch: rapid.IntRange(0, 50).Draw(t, "batch")})
	})
}

func TestBackendsGiveOnePath(t *testing.T) {
	for _, costs := range []geo.Costs{scatter(1, 1100, 300, geo.WGS84), randomTable(2, 100, 1000, 0.3, true), randomTable(3, 100, 1000, 0.3, false)} {
		for _, way := range shapes(0, costs.Len()-1) {
			start, budget := pathByNumber(costs, way, 0, costs.Len()-1), work.Budget{Seed: 5, Iterations: 200}
			want := improvePath(t, backend.CPU, costs, way, start, budget)
			testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
				if got := improvePath(t, kind, costs, way, start, budget); !slices.Equal(got.Stops, want.Stops) {
					t.Errorf("%+v: the path of length %d differs from cpu's of %d", way, got.Length, want.Length)
				}
			})
		}
	}
}
