package cvrp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/savings"
	"geotour/vrp/search/internal/anneal"
)

func drawCosts(t *rapid.T, r *rand.Rand, n int) geo.Costs {
	kind := rapid.SampledFrom([]string{"wgs84", "sphere", "plane", "lattice", "table", "asymmetric"}).Draw(t, "costs")
	points := make([]orb.Point, n)
	for k := range points {
		if points[k] = (orb.Point{100 * r.Float64(), 80 * r.Float64()}); kind == "lattice" {
			points[k] = orb.Point{float64(r.IntN(5)), float64(r.IntN(5))}
		}
	}
	switch kind {
	case "lattice":
		return testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil))
	case "table", "asymmetric":
		lengths := make([]float64, n*n)
		for cell := range lengths {
			i, j := cell/n, cell%n
			switch lengths[cell] = geo.Plane.Distance(points[i], points[j]) * (1 + r.Float64()); {
			case kind == "table" && j < i:
				lengths[cell] = lengths[j*n+i]
			case r.IntN(15) == 0:
				lengths[cell] = math.NaN()
			}
		}
		return testkit.Must(geo.NewTable(context.Background(), n, lengths))
	default:
		return testkit.Must(geo.NewFormula(points, geo.Metric(kind), "", nil))
	}
}

// drawProblem returns a problem with any mix of limits, and its savings plan.
func drawProblem(t *rapid.T, sizes ...int) (*vrp.Problem, *vrp.Plan) {
	r, n := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.SampledFrom(sizes).Draw(t, "places")
	p, limits := &vrp.Problem{Costs: drawCosts(t, r, n), Depot: r.IntN(n)}, 1+r.IntN(7)
	perRoute := min([]int{2, 6, 30, 200}[r.IntN(4)], n)
	if limits&1 != 0 {
		p.Limits.Capacity = vrp.Load(5 * perRoute)
		for range n {
			p.Demand = append(p.Demand, vrp.Load(r.Int64N(12)))
		}
	}
	if limits&2 != 0 {
		p.Limits.MaxStops = perRoute
	}
	if limits&4 != 0 {
		p.Limits.MaxLength = 1 + min(p.Costs.Cost(p.Depot, (p.Depot+1)%n), geo.MaxCost)*geo.Cost(2+r.Int64N(6))
	}
	run := testkit.Start(backend.CPU)
	defer run.Close()
	return p, testkit.Must(savings.Dense(run, p))
}

func improved(t rapid.TB, kind backend.Kind, p *vrp.Problem, start *vrp.Plan, budget work.Budget) *vrp.Plan {
	run := testkit.Start(kind)
	defer run.Close()
	plan, _, err := Improve(run, p, start, budget, geo.MaxPlaces)
	if err != nil {
		t.Fatal(err)
	}
	if err := vrp.Check(p, plan); err != nil {
		t.Fatal(err)
	}
	if plan.Cost() > start.Cost() {
		t.Fatalf("the cost rose from %d to %d", start.Cost(), plan.Cost())
	}
	return plan
}

func TestEveryBackendGivesOnePlan(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 60, func(t *rapid.T) {
			p, start := drawProblem(t, 60, 1, 2, 3, 9, 200, 700)
			budget := work.Budget{Seed: rapid.Uint64().Draw(t, "search seed"), Iterations: 1500, Batch: rapid.SampledFrom([]int{33, 0, 1, 400}).Draw(t, "batch")}
			if got, want := improved(t, kind, p, start, budget), improved(t, backend.CPU, p, start, budget); !got.Equal(want) {
				t.Fatalf("got the cost %d, and %d on cpu", got.Cost(), want.Cost())
			}
		})
	})
}

func TestChainsWithOverloadsGiveOnePlanOnEveryBackend(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		shortened := 0
		testkit.Check(t, 8, func(t *rapid.T) {
			p, start := drawProblem(t, 60, 20, 200)
			if len(start.Routes) == 0 {
				return
			}
			chains := rapid.SampledFrom([]int{3, 1, 2}).Draw(t, "chains")
			on := func(kind backend.Kind) *vrp.Plan {
				run := testkit.Start(kind)
				defer run.Close()
				m := testkit.Must(newModel(run, p, start, never))
				s := newSchedule(run, m, work.Budget{Seed: 1, Iterations: 10_001, Batch: 50}, len(start.Routes))
				s.Chains, s.Lenient = chains, m.meanDemand > 0
				plan, done, err := m.improve(run, p, start, s, geo.MaxPlaces)
				if err != nil || done.Iterations != 10_001 || vrp.Check(p, plan) != nil {
					t.Fatalf("%v after %+v; %v", err, done, vrp.Check(p, plan))
				}
				return plan
			}
			got, want := on(kind), on(backend.CPU)
			if !got.Equal(want) {
				t.Fatalf("got the cost %d, and %d on cpu", got.Cost(), want.Cost())
			}
			if got.Cost() < start.Cost() {
				shortened++
			}
		})
		if shortened == 0 {
			t.Error("no plan became shorter")
		}
	})
}

// recount works out what a plan's nodes and slacks should hold, from the order of its stops alone.
func recount(t rapid.TB, m *model, p *plan) (cost geo.Cost) {
	visited := int32(0)
	for route := range p.routes() {
		want := m.empty
		want.load += p.give
		for at, first := m.stops+route, true; first || at != m.stops+route; at, first = p.nodes[at].next, false {
			n, next := p.nodes[at], p.nodes[p.nodes[at].next]
			if leg := m.leg(at, n.next); n.route != route || next.prev != at || n.toNext != leg || next.fromPrev != leg {
				t.Fatalf("node %d of route %d is %+v, before %+v", at, route, n, next)
			}
			if want.add(0, n.toNext, 0); at < m.stops {
				want.add(m.stopData[at].demand, 0, 1)
				visited++
			}
		}
		if got := p.slacks[route]; got.usedSince(want) != (slack{}) {
			t.Fatalf("route %d has the room %+v, want %+v", route, got, want)
		}
		cost += m.empty.length - want.length
	}
	if visited != m.stops {
		t.Fatalf("%d of %d stops are visited", visited, m.stops)
	}
	return cost
}

func thresholdOf(m *model, r *anneal.Round, index int64) geo.Cost {
	random, seed := r.Begin(index, m.stops)
	return r.Threshold(m.stopData[seed].spacing, random.Next())
}

func TestPredictedChangesEqualARecount(t *testing.T) {
	accepted, overloaded := 0, int64(0)
	testkit.Check(t, 40, func(t *rapid.T) {
		p, start := drawProblem(t, 60, 9, 300)
		if len(start.Routes) == 0 {
			return
		}
		run := testkit.Start(backend.MCPU)
		defer run.Close()
		m := testkit.Must(newModel(run, p, start, never))
		h := newHostRounds(run, m, slotsFor(len(start.Routes), geo.MaxPlaces), 40)
		h.Begin(numbered(start, m.stops), m.meanDemand > 0 && rapid.Bool().Draw(t, "lenient"))
		if h.workers[0].give > 0 {
			h.Fine(slices.Repeat([]float64{float64(h.cost) / float64(m.stops)}, h.slots))
		}
		for w, r := h.workers[0], (anneal.Round{Seed: 1, Batch: 40, Temperature: 1 << 17}); r.Number < 10; r.Number++ {
			for index := range r.Batch {
				if w.propose(&r, index) {
					accepted++
					if limit := thresholdOf(m, &r, index); w.change+w.moreFines() > limit+maxRemoved { // each fine is rounded
						t.Fatalf("a proposal adds %d and fines of %d, with a threshold of %d", w.change, w.moreFines(), limit)
					}
					if got := recount(t, m, &w.plan); got != h.cost+w.change {
						t.Fatalf("a proposal changes the cost by %d, and predicts %d", got-h.cost, w.change)
					}
				}
				w.undo()
			}
			h.Play(&r)
			if h.catchUp(0); recount(t, m, &w.plan) != h.cost || w.totals(m).overloaded != h.overloaded {
				t.Fatalf("after round %d the cost is not %d, with %d overloads", r.Number, h.cost, h.overloaded)
			}
			overloaded += h.overloaded
		}
	})
	if accepted < 1000 || overloaded < 10 {
		t.Errorf("only %d proposals were accepted, and %d routes overloaded", accepted, overloaded)
	}
}

// cheapest tries every order of the stops and every way to cut it into routes.
func cheapest(p *vrp.Problem, left []int32, route []int32, load vrp.Load, length geo.Cost) geo.Cost {
	last, best := p.Depot, geo.Unreachable
	if len(route) > 0 {
		last = int(route[len(route)-1])
		if closed := length + p.Costs.Cost(last, p.Depot); p.Limits.MaxLength == 0 || closed <= p.Limits.MaxLength {
			best = closed + cheapest(p, left, nil, 0, 0)
		}
	} else if len(left) == 0 {
		return 0
	}
	for k, stop := range left {
		carried := load + p.DemandOf(int(stop))
		if (p.Limits.Capacity == 0 || carried <= p.Limits.Capacity) && (p.Limits.MaxStops == 0 || len(route) < p.Limits.MaxStops) {
			rest := slices.Delete(slices.Clone(left), k, k+1)
			best = min(best, cheapest(p, rest, append(route, stop), carried, length+p.Costs.Cost(last, int(stop))))
		}
	}
	return min(best, geo.Unreachable)
}

func TestSmallProblemsReachTheOptimum(t *testing.T) {
	testkit.Check(t, 100, func(t *rapid.T) {
		p, start := drawProblem(t, 7, 4, 6)
		var stops []int32
		for _, route := range start.Routes {
			stops = append(stops, route.Stops...)
		}
		if got, want := improved(t, backend.CPU, p, start, work.Budget{Seed: 1}).Cost(), cheapest(p, stops, nil, 0, 0); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestCancelAndDeadlineLeaveAValidPlan(t *testing.T) {
	r, points := rand.New(rand.NewPCG(1, 1)), make([]orb.Point, 2000)
	for k := range points {
		points[k] = orb.Point{r.Float64(), r.Float64()}
	}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, geo.WGS84, "", nil)), Limits: vrp.Limits{MaxStops: 20}}
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		ctx, cancel := context.WithCancel(t.Context())
		var start *vrp.Plan
		run := testkit.Must(backend.Start(ctx, kind, 0, func(progress backend.Progress) {
			if progress.Cost > 0 && progress.Cost < 0.999*float64(start.Cost()) {
				cancel()
			}
		}))
		start = testkit.Must(savings.Sweep(run, p))
		plan, done, err := Improve(run, p, start, work.Budget{Iterations: 1e15, Batch: 64, Deadline: time.Now().Add(2 * time.Second)}, geo.MaxPlaces)
		run.Close()
		if err != nil || vrp.Check(p, plan) != nil || done.Iterations == 0 || plan.Cost() > start.Cost() {
			t.Errorf("got %v after %+v", err, done)
		}
		if late := improved(t, kind, p, start, work.Budget{Deadline: time.Now()}); !late.Equal(start) {
			t.Error("the plan changed after its deadline")
		}
	})
}
