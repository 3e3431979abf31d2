package richvrp

import (
	"context"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/vrptest"
	"geotour/vrp/internal/work"
)

func TestEveryBackendGivesOnePlan(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		checks := map[backend.Kind]int{backend.MCPU: 30, backend.GPU: 60}[kind] // a card compiles kernels for most
		testkit.Check(t, checks, func(t *rapid.T) {
			p := vrptest.RichProblem(t, 40, 0, 1, 2, 9, 20, 40, 120, 120, 300, rule.TabledUpTo+1)
			budget := work.Budget{Seed: rapid.Uint64().Draw(t, "search seed"), Iterations: 800, Batch: rapid.SampledFrom([]int{33, 0, 1, 200}).Draw(t, "batch")}
			if kind == backend.GPU && budget.Batch <= 1 && p.Features().Has(rule.Intricate) {
				budget.Iterations = min(budget.Iterations, int64(20_000/(p.Costs.Len()+50))) // such rounds are slow there
			}
			start, plan := planned(t, kind, p, budget)
			if kind == backend.CPU {
				return
			}
			if wantStart, want := planned(t, backend.CPU, p, budget); !start.Equal(wantStart) || !plan.Equal(want) {
				t.Fatalf("got %v from %v, and on cpu %v from %v", p.Score(plan), p.Score(start), p.Score(want), p.Score(wantStart))
			}
		})
	})
}

// bestByEnumeration puts each stop in turn into every edge of every vehicle's route, or leaves it out.
func bestByEnumeration(p *vrp.Problem) vrp.Score {
	stops, best := p.StopsOutside(nil), vrp.Score{Priority: vrp.Unlimited}
	var plan vrp.Plan
	var extend func(k int)
	extend = func(k int) {
		if k == len(stops) {
			if score, valid := scoreIfValid(p, &plan); valid && score.Beats(best) {
				best = score
			}
			return
		}
		plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: stops[k]})
		extend(k + 1)
		plan.Unserved = plan.Unserved[:len(plan.Unserved)-1]
		used := make([]int, len(p.Fleet.Vehicles))
		for r, route := range plan.Routes {
			for at := range len(route.Stops) + 1 {
				plan.Routes[r].Stops = slices.Insert(slices.Clone(route.Stops), at, stops[k])
				extend(k + 1)
			}
			plan.Routes[r], used[route.Vehicle] = route, used[route.Vehicle]+1
		}
		for vehicle, v := range p.Fleet.Vehicles {
			if used[vehicle] < v.Count {
				plan.Routes = append(plan.Routes, vrp.Route{Stops: stops[k : k+1], Vehicle: vehicle})
				extend(k + 1)
				plan.Routes = plan.Routes[:len(plan.Routes)-1]
			}
		}
	}
	extend(0)
	return best
}

func scoreIfValid(p *vrp.Problem, plan *vrp.Plan) (vrp.Score, bool) {
	for r, route := range plan.Routes {
		trip := p.Evaluate(route.Vehicle, route.Stops)
		if plan.Routes[r].Length = trip.Cost; !trip.Holds() {
			return vrp.Score{}, false
		}
	}
	return p.Score(plan), true
}

func TestSmallProblemsEqualEnumeration(t *testing.T) {
	testkit.Check(t, 60, func(t *rapid.T) {
		p, run := vrptest.Problem(t, 4, 0, 1, 2, 3, 4, 5, 5, 5, 6, 7), testkit.Start(backend.MCPU)
		defer run.Close()
		plan := Best(run, p)
		if err := vrp.Check(p, plan); err != nil || !IsSmall(p) {
			t.Fatalf("%v; small: %t", err, IsSmall(p))
		}
		if got, want := p.Score(plan), bestByEnumeration(p); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// Annealing is what larger problems get, so it too should find nearly all small optima.
func TestAnnealingFindsSmallOptima(t *testing.T) {
	tried, missed := 0, 0
	testkit.Check(t, 60, func(t *rapid.T) {
		p, run := vrptest.Problem(t, 7), testkit.Start(backend.CPU)
		defer run.Close()
		_, plan := planned(t, backend.CPU, p, work.Budget{Seed: 1})
		if tried++; p.Score(Best(run, p)).Beats(p.Score(plan)) {
			missed++
		}
	})
	if missed > tried/20 {
		t.Errorf("%d of %d optima were missed", missed, tried)
	}
}

// Each stop can be reached from one of many depots only.
func TestNoStopIsLeftToAnIdleVehicle(t *testing.T) {
	const depots = 300
	var points []orb.Point
	f := &vrp.Fleet{}
	for k := range depots {
		points, f.Depots = append(points, orb.Point{float64(10 * k), 0}, orb.Point{float64(10 * k), 1}), append(f.Depots, 2*k)
		f.Vehicles = append(f.Vehicles, vrp.Vehicle{Count: 1, Start: 2 * k, End: 2 * k, MaxLength: 2, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1})
	}
	// Some more vehicles reach them all and seem the best buy to every pass of savings, but take one stop each.
	f.Demand = [][]vrp.Load{make([]vrp.Load, len(points))}
	for k := range f.Vehicles {
		f.Vehicles[k].Capacity = []vrp.Load{0}
	}
	for k := range mostPasses {
		f.Vehicles = append(f.Vehicles, vrp.Vehicle{Count: 1, MaxStops: 1, Capacity: []vrp.Load{1e9 + vrp.Load(k)}, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1})
	}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil)), Fleet: f}
	if start, _ := planned(t, backend.CPU, p, work.Budget{Iterations: 1}); len(start.Unserved) > 0 {
		t.Errorf("%d stops are unserved", len(start.Unserved))
	}
}

// The budget is enough for two attempts of 40,000 rounds.
func TestAttemptsShareTheBudget(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		p := rapid.Custom(func(t *rapid.T) *vrp.Problem { return vrptest.Problem(t, 12) }).Example(3)
		budget, run := work.Budget{Iterations: 80_001, Batch: 1}, testkit.Start(kind)
		defer run.Close()
		start, want := planned(t, backend.CPU, p, budget)
		plan, done, err := Improve(run, p, start, budget)
		if err != nil || done.Iterations != budget.Iterations || !plan.Equal(want) {
			t.Errorf("%v; %d proposals gave %v, and on cpu %v", err, done.Iterations, plan, want)
		}
	})
}

func TestACancelGivesTheBestSoFar(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 5, func(t *rapid.T) {
			p := vrptest.Problem(t, 100)
			start, _ := planned(t, backend.CPU, p, work.Budget{Iterations: 1})
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			run := testkit.Must(backend.Start(ctx, kind, 0, func(progress backend.Progress) {
				if progress.Stage == "search" {
					cancel()
				}
			}))
			defer run.Close()
			plan, _, err := Improve(run, p, start, work.Budget{Iterations: 1e15, Batch: 16})
			if err != nil {
				t.Fatal(err)
			}
			if err := vrp.Check(p, plan); err != nil || p.Score(start).Beats(p.Score(plan)) {
				t.Fatalf("%v; the score went from %v to %v", err, p.Score(start), p.Score(plan))
			}
		})
	})
}
