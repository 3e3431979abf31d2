package lk

import (
	"context"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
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
	run, given := testkit.Start(kind), slices.Clone(start.Stops)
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

// outAndBack goes along the even places below n, and returns along the odd ones.
func outAndBack(costs geo.Costs, way terminals, n int) (route vrp.Route) {
	for k := range n {
		if place := min(2*k, 2*(n-k)-1); place != way.from && place != way.to {
			route.Stops = append(route.Stops, int32(place))
		}
	}
	route.Length = pathLength(costs, way, route.Stops)
	return route
}

func TestFreeEndsGoToTheEndsOfALine(t *testing.T) {
	const n = 601
	points := make([]orb.Point, n)
	for k := range points {
		points[k][0] = float64(k)
	}
	costs := testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil))
	// With one end fixed inside the line, the shorter side of it is travelled twice.
	for way, want := range map[terminals]geo.Cost{
		{vrp.Nowhere, vrp.Nowhere}: 600, {0, vrp.Nowhere}: 600, {0, 600}: 600,
		{200, vrp.Nowhere}: 800, {400, vrp.Nowhere}: 800, {vrp.Nowhere, 200}: 800, {vrp.Nowhere, 400}: 800,
	} {
		if got := improvePath(t, backend.CPU, costs, way, outAndBack(costs, way, n), work.Budget{Iterations: 300}); got.Length != want {
			t.Errorf("%+v: the path is %d long, want %d", way, got.Length, want)
		}
	}
}

func TestOpenPathTurnsToRunWithTheWind(t *testing.T) {
	const n, tailwind, headwind = 200, 2, 3
	var lengths []float64
	for from := range n {
		for to := range n {
			lengths = append(lengths, float64(max(tailwind*(from-to), headwind*(to-from))))
		}
	}
	costs, way := testkit.Must(geo.NewTable(context.Background(), n, lengths)), terminals{vrp.Nowhere, vrp.Nowhere}
	route := improvePath(t, backend.CPU, costs, way, pathByNumber(costs, way, 0, n-1), work.Budget{Iterations: 100})
	if got := float64(route.Length) / costs.Scale(); got != tailwind*(n-1) {
		t.Errorf("the path is %g long", got)
	}
}

func TestPathsVisitHeapsOnce(t *testing.T) {
	// 5,000 places on a grid of 4 by 4, with columns 42.5 and rows 20 apart: 12 steps down or up, and 3 across.
	costs := scatter(1, 5000, 4, geo.Plane)
	sites, _ := costs.Recipe()
	first, last := slices.Index(sites, geodesy.Site{}), slices.Index(sites, geodesy.Site{3 * 42.5})
	for _, way := range shapes(first, last) {
		route := improvePath(t, backend.CPU, costs, way, pathByNumber(costs, way, 0, costs.Len()-1), work.Budget{})
		if got := float64(route.Length) / costs.Scale(); got != 12*20+3*42.5 {
			t.Errorf("%+v: the path is %g long", way, got)
		}
	}
}

func TestDeadlineMayFallInAnyStageOfAPath(t *testing.T) {
	for _, costs := range []geo.Costs{scatter(1, 1500, 1e6, geo.Sphere), randomTable(1, 300, 1000, 0, false)} {
		ways := shapes(0, costs.Len()-1)
		for k, allowed := 0, 50*time.Microsecond; allowed < 100*time.Millisecond; k, allowed = k+1, allowed+allowed/3 {
			way := ways[k%len(ways)]
			improvePath(t, backend.MCPU, costs, way, pathByNumber(costs, way, 0, costs.Len()-1), work.Budget{Deadline: time.Now().Add(allowed)})
		}
	}
}

func TestPolishingOneRouteIsQuietAndSmall(t *testing.T) {
	costs, way, run := scatter(1, 1_000_000, 1e6, geo.Plane), terminals{0, vrp.Nowhere}, testkit.Start(backend.CPU)
	defer run.Close()
	start := pathByNumber(costs, way, 0, 30)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	route, _, err := ImprovePath(run, costs, way.from, way.to, start, work.Budget{Quiet: true})
	runtime.ReadMemStats(&after)
	if err != nil || route.Length >= start.Length || len(run.History()) > 0 {
		t.Errorf("the path went from %d to %d, with the history %v and the error %v", start.Length, route.Length, run.History(), err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(costs.Len()) {
		t.Errorf("30 stops took %d bytes, more than one for each place", used)
	}
}
