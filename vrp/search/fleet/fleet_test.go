package fleet

import (
	"context"
	"fmt" //DEBUG
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
	"geotour/vrp/search/internal/work"
)

func TestEveryBackendGivesOnePlan(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 80, func(t *rapid.T) {
			p := drawProblem(t, 40, 0, 1, 2, 9, 20, 120, 120, 600, tabledUpTo+1)
			budget := work.Budget{Seed: rapid.Uint64().Draw(t, "search seed"), Iterations: 800, Batch: rapid.SampledFrom([]int{33, 0, 1, 200}).Draw(t, "batch")}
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

// After any rounds, the plan holds what laying its routes out afresh gives.
func TestRoundsKeepThePlanWhole(t *testing.T) {
	testkit.Check(t, 60, func(t *rapid.T) {
		p, run := drawProblem(t, 30, 5, 200, 500), startOn(backend.CPU)
		defer run.Close()
		m := must(newModel(run, p, Stops(p), never))
		plan := must(firstPlan(run, m))
		m.weighStops(nil)
		h := newHostRounds(run, plan, 20)
		for r := (anneal.Round{Seed: 1, Batch: 20, Temperature: 1 << 18}); r.Number < 30; r.Number++ {
			h.Play(&r)
		}
		fresh := planOf(m, m.routesOf(plan.outline()))
		if fresh.score != plan.score || !slices.Equal(fresh.idle, plan.idle) {
			t.Fatalf("the score is %v with %v idle, and afresh %v with %v", plan.score, plan.idle, fresh.score, fresh.idle)
		}
		for stop := range m.stops {
			if got, want := plan.nodes[stop], fresh.nodes[stop]; want.slot != unserved && got.gap != want.gap || min(got.slot, 0) != min(want.slot, 0) {
				t.Fatalf("stop %d has %v, and afresh %v", stop, got, want)
			}
		}
		found := planFrom(run, p, m.places, m.routesOf(plan.outline()))
		if err := vrp.Check(p, found); err != nil || p.Score(found) != plan.score {
			t.Fatalf("%v; the score is %v, not %v", err, p.Score(found), plan.score)
		}
	})
}

// bestByEnumeration puts each stop in turn into every gap of every vehicle's route, or leaves it out.
func bestByEnumeration(p *vrp.Problem) vrp.Score {
	stops, best := Stops(p), vrp.Score{Priority: vrp.Ample}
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
		trip := p.Travel(route.Vehicle, route.Stops)
		if plan.Routes[r].Length = trip.Cost; trip.Breaks != vrp.None {
			return vrp.Score{}, false
		}
	}
	return p.Score(plan), true
}

func TestSmallProblemsEqualEnumeration(t *testing.T) {
	testkit.Check(t, 80, func(t *rapid.T) {
		p, run := drawProblem(t, 4, 0, 1, 2, 3, 5, 5, 6, 7), startOn(backend.MCPU)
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
	testkit.Check(t, 150, func(t *rapid.T) {
		p, run := drawProblem(t, 7), startOn(backend.CPU)
		defer run.Close()
		_, plan := planned(t, backend.CPU, p, work.Budget{Seed: 1})
		if tried++; p.Score(Best(run, p)).Beats(p.Score(plan)) {
			missed++
			fmt.Printf("%T %v %v %v\n", p.Costs, p.Fleet.Windows != nil, p.Score(Best(run, p)), p.Score(plan)) //DEBUG
		}
	})
	if missed > tried/20 {
		t.Errorf("%d of %d optima were missed", missed, tried)
	}
}

func TestACancelGivesTheBestSoFar(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 5, func(t *rapid.T) {
			p := drawProblem(t, 100)
			start, _ := planned(t, backend.CPU, p, work.Budget{Iterations: 1})
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			run := must(backend.Start(ctx, kind, 0, func(progress backend.Progress) {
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
