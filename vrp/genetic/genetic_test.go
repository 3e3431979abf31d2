package genetic

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/brkga"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/breeding"
	"geotour/vrp/savings"
)

func fewerIfShort(n int) int {
	if testing.Short() {
		return n / 6
	}
	return n
}

func never() bool { return false }

// drawProblem gives points on a coarse grid, so that costs tie, or a table with one-way legs and gaps.
func drawProblem(t *rapid.T, mostStops int) *vrp.Problem {
	n, r := 1+rapid.IntRange(2, mostStops).Draw(t, "stops"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	p := &vrp.Problem{Depot: r.IntN(n), Demand: make([]vrp.Load, n)}
	points, lengths := make([]orb.Point, n), make([]float64, n*n)
	for k := range points {
		points[k], p.Demand[k] = orb.Point{float64(r.IntN(30)), float64(r.IntN(30))}, vrp.Load(r.Int64N(20))
	}
	p.Costs = testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil))
	if rapid.Bool().Draw(t, "table") {
		for k := range lengths {
			if lengths[k] = float64(r.IntN(40)); r.IntN(12) == 0 {
				lengths[k] = math.Inf(1)
			}
		}
		p.Costs = testkit.Must(geo.NewTable(context.Background(), n, lengths))
	}
	p.Limits = vrp.Limits{
		Capacity:  rapid.SampledFrom([]vrp.Load{0, 18, 45, 400}).Draw(t, "capacity"),
		MaxStops:  rapid.SampledFrom([]int{0, 0, 1, 3, 40}).Draw(t, "most stops"),
		MaxLength: geo.Cost(p.Costs.Scale() * rapid.SampledFrom([]float64{0, 0, 55, 150}).Draw(t, "longest")),
	}
	return p
}

// prepared returns a run and a plan that serves two stops at least.
func prepared(t *rapid.T, p *vrp.Problem) (*backend.Run, *vrp.Plan) {
	run := testkit.Start(backend.CPU)
	t.Cleanup(func() { run.Close() })
	start, err := savings.Dense(run, p)
	if err != nil || p.Costs.Len()-1-len(start.Unserved) < 2 {
		t.Skip("too little can be served")
	}
	return run, start
}

func randomKeys(t *rapid.T, m *model) []float32 {
	keys, r := make([]float32, m.stops), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "keys"), 0))
	for k := range keys {
		keys[k] = r.Float32()
	}
	return keys
}

func TestSplitFindsTheBestCuts(t *testing.T) {
	testkit.Check(t, fewerIfShort(300), func(t *rapid.T) {
		p := drawProblem(t, 9)
		run, start := prepared(t, p)
		m := testkit.Must(newModel(run, p, start, usualEffort, never))
		d, keys := newDecoder(m), randomKeys(t, m)
		order, want := d.sorter.Order(keys), start.Cost()+1
		for cuts := range 1 << (len(order) - 1) {
			plan := &vrp.Plan{Unserved: start.Unserved}
			for k, key := range order {
				if k == 0 || cuts>>(k-1)&1 == 1 {
					plan.Routes = append(plan.Routes, vrp.Route{})
				}
				route := &plan.Routes[len(plan.Routes)-1]
				route.Stops = append(route.Stops, m.places[key+1])
			}
			for k, route := range plan.Routes {
				way := slices.Concat([]int32{int32(p.Depot)}, route.Stops, []int32{int32(p.Depot)})
				for at := range way[1:] {
					plan.Routes[k].Length += p.Costs.Cost(int(way[at]), int(way[at+1]))
				}
			}
			if vrp.Check(p, plan) == nil {
				want = min(want, plan.Cost())
			}
		}
		// What is worse than the start only has to seem so.
		if d.split(order); min(d.total(), start.Cost()+1) != want {
			t.Fatalf("the split costs %d, the best cuts %d", d.total(), want)
		}
	})
}

func TestMovesGainWhatTheyPromise(t *testing.T) {
	testkit.Check(t, fewerIfShort(300), func(t *rapid.T) {
		p := drawProblem(t, 30)
		run, start := prepared(t, p)
		m := testkit.Must(newModel(run, p, start, usualEffort, never))
		d := newDecoder(m)
		d.rate = m.firstRate
		d.split(d.sorter.Order(randomKeys(t, m)))
		recount := func() (sum geo.Cost, broken int) {
			for route := range d.routes {
				load, length, here := vrp.Load(0), geo.Cost(0), int32(depot)
				for _, stop := range append(slices.Clone(d.stopsOf(route)), depot) {
					load, length, here = load+d.demand[stop], length+d.cost(here, stop), stop
				}
				if sum += length + d.fine(load); !d.allows(0, int32(len(d.stopsOf(route))), length) {
					broken++
				}
			}
			return sum, broken
		}
		for k := range 3 * m.stops {
			if move := d.firstMove(int32(1 + k%m.stops)); move.gain > 0 {
				before, brokenBefore := recount()
				d.apply(move)
				if after, broken := recount(); before-after != move.gain || broken > brokenBefore {
					t.Fatalf("%+v gains %d; %d routes broke a limit, and now %d", move, before-after, brokenBefore, broken)
				}
			}
		}
	})
}

func TestImprovementIsWrittenBack(t *testing.T) {
	testkit.Check(t, fewerIfShort(200), func(t *rapid.T) {
		p := drawProblem(t, 60)
		run, start := prepared(t, p)
		m := testkit.Must(newModel(run, p, start, usualEffort, never))
		d, keys := newDecoder(m), randomKeys(t, m)
		cost := d.decode(keys)
		if d.split(d.sorter.Order(keys)); d.total() > cost || slices.Min(keys) < 0 || slices.Max(keys) >= 1 {
			t.Fatalf("the decoder gave %d, and its keys give %d: %v", cost, d.total(), keys)
		}
	})
}

type outcome struct {
	plan    *vrp.Plan
	history []brkga.Statistics
}

func improved(kind backend.Kind, effort int64, p *vrp.Problem, start *vrp.Plan, s brkga.Settings) (o outcome) {
	run := testkit.Start(kind)
	defer run.Close()
	s.Observe = func(s brkga.Statistics) { o.history = append(o.history, s) }
	plan, _, err := improveWith(effort, run, p, start, s)
	o.plan = testkit.Must(plan, err)
	return o
}

func TestPlansAreValidAndTheSameEverywhere(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, fewerIfShort(60), func(t *rapid.T) {
			p := drawProblem(t, 70)
			_, start := prepared(t, p)
			s := brkga.Settings{Population: 7, Populations: 2, Exchange: 2, Generations: 2}
			effort := rapid.SampledFrom([]int64{usualEffort, usualEffort, 20_000}).Draw(t, "effort")
			got := improved(kind, effort, p, start, s)
			if err := vrp.Check(p, got.plan); err != nil || got.plan.Cost() > start.Cost() {
				t.Fatalf("from %d to %d: %v", start.Cost(), got.plan.Cost(), err)
			}
			if want := improved(backend.CPU, effort, p, start, s); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v\nwant %v", got, want)
			}
		})
	})
}

func globe(stops int, limits vrp.Limits) (*vrp.Problem, *vrp.Plan) {
	points, demand, r := make([]orb.Point, stops+1), make([]vrp.Load, stops+1), rand.New(rand.NewPCG(1, 1))
	for k := range points {
		points[k], demand[k] = orb.Point{360*r.Float64() - 180, 160*r.Float64() - 80}, vrp.Load(r.Int64N(100e6))
	}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, geo.WGS84, geo.RoundNone, nil)), Demand: demand, Limits: limits}
	run := testkit.Start(backend.CPU)
	defer run.Close()
	return p, testkit.Must(savings.Sweep(run, p))
}

func TestManyStopsOnTheEarth(t *testing.T) {
	for _, limits := range []vrp.Limits{{}, {Capacity: 2000e6, MaxLength: 50_000e6}} {
		p, start := globe(fewerIfShort(400), limits)
		s := brkga.Settings{Population: 10, Generations: 3}
		want := improved(backend.CPU, usualEffort, p, start, s)
		if err := vrp.Check(p, want.plan); err != nil || want.plan.Cost() >= start.Cost() {
			t.Errorf("from %d to %d: %v", start.Cost(), want.plan.Cost(), err)
		}
		testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
			if got := improved(kind, usualEffort, p, start, s); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v\nwant %v", got.history, want.history)
			}
		})
	}
}

func TestNoTimeGivesTheStart(t *testing.T) {
	p, start := globe(50, vrp.Limits{})
	if got := improved(backend.CPU, usualEffort, p, start, brkga.Settings{Deadline: time.Now()}); got.plan != start {
		t.Errorf("got %v", got.plan)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	run := testkit.Must(backend.Start(ctx, backend.MCPU, 0, nil))
	defer run.Close()
	if plan, _, err := Improve(run, p, start, brkga.Settings{}); plan != start || err != nil {
		t.Errorf("after a cancel: %v, %v", plan, err)
	}
}

func TestTooManyStops(t *testing.T) {
	if err := breeding.Check(breeding.MostStops+1, brkga.Settings{}); !errors.Is(err, brkga.ErrTooLarge) || breeding.Check(breeding.MostStops, brkga.Settings{}) != nil {
		t.Errorf("got %v", err)
	}
}
