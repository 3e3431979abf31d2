package lk

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/faultinject"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

func optimum(costs geo.Costs) geo.Cost { return optimumBy(costs.Len(), costs.Cost) }

// optimumBy tries every set of places with every last one.
func optimumBy(n int, cost func(from, to int) geo.Cost) geo.Cost {
	shortest, best := slices.Repeat([]geo.Cost{geo.Unreachable}, n<<n), geo.Unreachable
	shortest[n] = 0
	for at := n; at < len(shortest); at++ {
		set, last := at/n, at%n
		for next := 0; next < n && shortest[at] < geo.Unreachable; next++ {
			if to := (set|1<<next)*n + next; set>>next&1 == 0 {
				shortest[to] = min(shortest[to], shortest[at]+cost(last, next))
			}
		}
		if set == 1<<n-1 {
			best = min(best, shortest[at]+cost(last, 0))
		}
	}
	return best
}

func TestSmallProblemsReachTheOptimum(t *testing.T) {
	for _, places := range [][2]int{{1, mostEnumerated}, {mostEnumerated + 1, 13}} {
		testkit.Check(t, 120, func(t *rapid.T) {
			p := drawProblem(t, places[0], places[1])
			route, _ := improve(t, testkit.Start(backend.CPU), p, byNumber(p), work.Budget{})
			if want := optimum(p.Costs); route.Length != want {
				t.Fatalf("the tour is %d long, want %d", route.Length, want)
			}
		})
	}
}

func TestAnyProblemGivesAValidTour(t *testing.T) {
	testkit.Check(t, 60, func(t *rapid.T) {
		p := drawProblem(t, 1, 200)
		improve(t, testkit.Start(backend.MCPU), p, byNumber(p), work.Budget{Iterations: 100, Batch: rapid.IntRange(0, 50).Draw(t, "batch")})
	})
}

func TestBackendsGiveOneTour(t *testing.T) {
	stops, kicks := 4500, int64(1001)
	if testing.Short() {
		stops, kicks = 1500, 101
	}
	for name, costs := range map[string]geo.Costs{
		"earth":      scatter(1, stops, 300, geo.WGS84),
		"symmetric":  randomTable(2, 150, 1000, 0.3, true),
		"asymmetric": randomTable(3, 150, 1000, 0.3, false),
	} {
		t.Run(name, func(t *testing.T) {
			p := &vrp.Problem{Costs: costs, Depot: 7}
			want, done := improve(t, testkit.Start(backend.CPU), p, byNumber(p), work.Budget{Seed: 5, Iterations: kicks})
			if done.Iterations != kicks {
				t.Errorf("%d kicks, want %d", done.Iterations, kicks)
			}
			testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
				got, _ := improve(t, testkit.Start(kind), p, byNumber(p), work.Budget{Seed: 5, Iterations: done.Iterations, Batch: done.Batch})
				if !slices.Equal(got.Stops, want.Stops) {
					t.Errorf("the tour of length %d differs from cpu's of %d", got.Length, want.Length)
				}
			})
		})
	}
}

func TestDefaultWorkRepeats(t *testing.T) {
	p := &vrp.Problem{Costs: randomTable(1, 80, 1000, 0, true)}
	want, done := improve(t, testkit.Start(backend.CPU), p, byNumber(p), work.Budget{})
	got, _ := improve(t, testkit.Start(backend.CPU), p, byNumber(p), work.Budget{Iterations: done.Iterations, Batch: done.Batch})
	if !slices.Equal(got.Stops, want.Stops) {
		t.Errorf("%+v gives another tour", done)
	}
}

func TestUnservedPlacesStayOut(t *testing.T) {
	const served = 12
	part, lengths := randomTable(1, served, 1000, 0, false), slices.Repeat([]float64{math.NaN()}, (served+1)*(served+1))
	for at, cost := range part.Cells() {
		lengths[(at/served+1)*(served+1)+at%served+1] = float64(cost) / part.Scale()
	}
	p, start := &vrp.Problem{Costs: testkit.Must(geo.NewTable(context.Background(), served+1, lengths)), Depot: 1}, byNumber(&vrp.Problem{Costs: part})
	for k := range start.Stops {
		start.Stops[k]++
	}
	route, _ := improve(t, testkit.Start(backend.CPU), p, start, work.Budget{}, vrp.Unserved{Stop: 0, Reason: vrp.NoWay})
	if want := optimum(part); route.Length != want {
		t.Errorf("the tour is %d long, want %d", route.Length, want)
	}
}

func TestHeapsAreVisitedOnce(t *testing.T) {
	// 30,000 places on a grid of 4 by 4, with columns 42.5 and rows 20 apart: 10 steps down or up, and 6 across.
	p := &vrp.Problem{Costs: scatter(1, 30_000, 4, geo.Plane)}
	route, _ := improve(t, testkit.Start(backend.CPU), p, byNumber(p), work.Budget{})
	if got := float64(route.Length) / p.Costs.Scale(); got != 10*20+6*42.5 {
		t.Errorf("the tour is %g long", got)
	}
}

func TestCancelKeepsTheBestSoFar(t *testing.T) {
	p := &vrp.Problem{Costs: scatter(1, 500, 1e6, geo.WGS84)}
	start := byNumber(p)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	run := testkit.Must(backend.Start(ctx, backend.MCPU, 0, func(progress backend.Progress) {
		if progress.Stage == "kicks" {
			cancel()
		}
	}))
	route, _ := improve(t, run, p, start, work.Budget{Iterations: math.MaxInt64})
	if route.Length > start.Length/5 {
		t.Errorf("the tour went from %d to %d only", start.Length, route.Length)
	}
	if _, done := improve(t, testkit.Must(backend.Start(ctx, backend.MCPU, 0, nil)), p, start, work.Budget{}); done.Iterations != 0 {
		t.Errorf("%d kicks after a cancel", done.Iterations)
	}
}

func TestDeadlineMayFallInAnyStage(t *testing.T) {
	for _, costs := range []geo.Costs{scatter(1, 3000, 1e6, geo.Sphere), randomTable(1, 400, 1000, 0, true), randomTable(1, 400, 1000, 0, false)} {
		p := &vrp.Problem{Costs: costs}
		for allowed := 50 * time.Microsecond; allowed < 100*time.Millisecond; allowed += allowed / 2 {
			improve(t, testkit.Start(backend.MCPU), p, byNumber(p), work.Budget{Deadline: time.Now().Add(allowed)})
		}
	}
}

func TestFewStopsDoNotWaitForTheDeadline(t *testing.T) {
	p := &vrp.Problem{Costs: scatter(1, mostEnumerated, 1e6, geo.WGS84)}
	if _, done := improve(t, testkit.Start(backend.CPU), p, byNumber(p), work.Budget{Deadline: time.Now().Add(time.Hour)}); done.Iterations != 0 {
		t.Errorf("%d kicks", done.Iterations)
	}
}

func TestStagesSayWhereTheyRan(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		for stops, onDevice := range map[int]bool{30: false, 200: true} {
			p, run := &vrp.Problem{Costs: scatter(1, stops, 1e6, geo.Plane)}, testkit.Start(kind)
			want := run.Host()
			if kind == backend.GPU && onDevice {
				want = backend.GPU
			}
			if _, _, err := ImprovePath(run, p.Costs, 0, 0, byNumber(p), work.Budget{}); err != nil {
				t.Fatal(err)
			}
			ran := map[string]backend.Kind{}
			for _, stage := range run.Close() {
				ran[stage.Name] = stage.Backend
			}
			if ran["candidates"] != want || ran["first descents"] != want || ran["kicks"] != want || onDevice && ran["crossing"] != want {
				t.Errorf("%d stops ran on %v", stops, ran)
			}
		}
	})
}

func TestBackendsBreedOnePopulation(t *testing.T) {
	for name, costs := range map[string]geo.Costs{"earth": scatter(1, 700, 1e6, geo.WGS84), "asymmetric": randomTable(3, 150, 1000, 0.3, false)} {
		for _, way := range []terminals{{0, 0}, {0, vrp.Nowhere}} {
			start, budget := pathByNumber(costs, way, 0, costs.Len()-1), work.Budget{Seed: 2, Iterations: 1500}
			if work.MembersFor(costs.Len(), budget.Iterations) == 1 {
				t.Fatalf("%s has no population", name)
			}
			want := improvePath(t, backend.CPU, costs, way, start, budget)
			testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
				if got := improvePath(t, kind, costs, way, start, budget); !slices.Equal(got.Stops, want.Stops) {
					t.Errorf("%s, %+v: the length is %d, and %d on cpu", name, way, got.Length, want.Length)
				}
			})
		}
	}
}

func TestCancelMayFallInAnyStageOfAPopulation(t *testing.T) {
	p := &vrp.Problem{Costs: scatter(1, 1000, 1e6, geo.Sphere)}
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		improve(t, testkit.Start(kind), p, byNumber(p), work.Budget{Iterations: 2000}) // which loads the kernels
		for after := time.Millisecond; after < 200*time.Millisecond; after *= 2 {
			ctx, cancel := context.WithTimeout(context.Background(), after)
			run := testkit.Must(backend.Start(ctx, kind, 0, nil))
			route, _ := improve(t, run, p, byNumber(p), work.Budget{Iterations: 2000})
			cancel()
			if history := run.History(); history[len(history)-1].Cost != float64(route.Length) {
				t.Errorf("the history %v ends elsewhere than at %d", history, route.Length)
			}
		}
	})
}

func TestCardMayFailAtAnyCall(t *testing.T) {
	testkit.NeedGPU(t)
	costs, way := scatter(1, 300, 1e6, geo.Sphere), terminals{0, vrp.Nowhere}
	start := pathByNumber(costs, way, 0, costs.Len()-1)
	attempt := func(failAt int64) (route vrp.Route, calls int64, err error) {
		run := testkit.Start(backend.GPU)
		defer run.Close()
		calls = (&faultinject.Plan{FailAt: failAt}).During(func() {
			route, _, err = ImprovePath(run, costs, way.from, way.to, start, work.Budget{Iterations: 1200})
		})
		return route, calls, err
	}
	if _, _, err := attempt(0); err != nil { // which loads the kernels
		t.Fatal(err)
	}
	_, calls, _ := attempt(0)
	for left := calls; left > 0; left -= 1 + min(left, calls-left)/8 {
		if route, _, err := attempt(left); err == nil || route.Length != start.Length {
			t.Errorf("a failure at call %d of %d gives the length %d and the error %v", left, calls, route.Length, err)
		}
	}
}
