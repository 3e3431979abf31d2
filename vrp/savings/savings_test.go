package savings

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/testkit"
	"geotour/vrp"
)

type method func(*backend.Run, *vrp.Problem) (*vrp.Plan, error)

func planOn(t rapid.TB, kind backend.Kind, build method, p *vrp.Problem) *vrp.Plan {
	t.Helper()
	run := testkit.Start(kind)
	defer run.Close()
	plan, err := build(run, p)
	if err != nil {
		t.Fatal(err)
	}
	if err := vrp.Check(p, plan); err != nil {
		t.Fatal(err)
	}
	return plan
}

func wantEqual(t rapid.TB, name string, got, want *vrp.Plan) {
	t.Helper()
	if !got.Equal(want) {
		t.Fatalf("%s: %d routes of cost %d, want %d of cost %d", name, len(got.Routes), got.Cost(), len(want.Routes), want.Cost())
	}
}

func over[T ~int64](value, limit T) bool { return limit > 0 && value > limit }

// list is a route of the textbook.
type list struct {
	stops          []int32
	load           vrp.Load
	length, booked geo.Cost
}

// textbook is the plain twin of both methods, for costs with every leg to and from the depot. It shares no
// code with them: routes are lists, which are reversed and glued.
func textbook(p *vrp.Problem) *vrp.Plan {
	plan, routeOf := &vrp.Plan{}, make([]*list, p.Costs.Len())
	for i := range routeOf {
		trip := p.Costs.Cost(p.Depot, i) + p.Costs.Cost(i, p.Depot)
		if reason := p.Obstacle(i, trip); i != p.Depot && reason != vrp.None {
			plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: int32(i), Reason: reason})
		} else if i != p.Depot {
			routeOf[i] = &list{[]int32{int32(i)}, p.DemandOf(i), trip, trip}
		}
	}
	for _, s := range sortedSavings(p, routeOf) {
		if a, b := routeOf[s.i], routeOf[s.j]; glue(p, s, a, b) {
			for _, stop := range b.stops {
				routeOf[stop] = a
			}
		}
	}
	for i, r := range routeOf {
		if r == nil || min(r.stops[0], r.stops[len(r.stops)-1]) != int32(i) {
			continue
		}
		if p.Costs.Symmetric() && r.stops[0] != int32(i) {
			slices.Reverse(r.stops)
		}
		plan.Routes = append(plan.Routes, vrp.Route{Stops: r.stops, Length: r.length})
	}
	return plan
}

func sortedSavings(p *vrp.Problem, routeOf []*list) (pairs []pair) {
	d := p.Costs.Cost
	for i, a := range routeOf {
		for j, b := range routeOf {
			if a != nil && b != nil && (i < j || i > j && !p.Costs.Symmetric()) && d(i, j) < geo.Unreachable {
				pairs = append(pairs, pair{d(i, p.Depot) + d(p.Depot, j) - d(i, j), int32(i), int32(j)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.saving, a.saving) })
	return pairs
}

// glue appends b to a if the pair allows it.
func glue(p *vrp.Problem, s pair, a, b *list) bool {
	if p.Costs.Symmetric() && a.stops[0] == s.i {
		slices.Reverse(a.stops)
	}
	if p.Costs.Symmetric() && b.stops[0] != s.j {
		slices.Reverse(b.stops)
	}
	if a == b || a.stops[len(a.stops)-1] != s.i || b.stops[0] != s.j || p.Limits.Any() && s.saving <= 0 ||
		over(a.load+b.load, p.Limits.Capacity) || over(a.booked+b.booked-s.saving, p.Limits.MaxLength) ||
		over(int64(len(a.stops)+len(b.stops)), int64(p.Limits.MaxStops)) {
		return false
	}
	*a = list{append(a.stops, b.stops...), a.load + b.load, a.length + b.length - s.saving, max(a.booked, b.booked, a.booked+b.booked-s.saving)}
	return true
}

// shapes make points within 1 of the origin, most of them full of ties.
var shapes = map[string]func(r *rand.Rand) orb.Point{
	"uniform": func(r *rand.Rand) orb.Point { return orb.Point{2*r.Float64() - 1, 2*r.Float64() - 1} },
	"grid":    func(r *rand.Rand) orb.Point { return orb.Point{float64(r.IntN(13)-6) / 6, float64(r.IntN(13)-6) / 6} },
	"heaps":   func(r *rand.Rand) orb.Point { return orb.Point{float64(r.IntN(3) - 1), float64(r.IntN(3)-1) / 2} },
	"line":    func(r *rand.Rand) orb.Point { return orb.Point{float64(r.IntN(201)-100) / 100, 0} },
	"ring": func(r *rand.Rand) orb.Point {
		sin, cos := math.Sincos(float64(r.IntN(360)) * math.Pi / 180)
		return orb.Point{cos, sin}
	},
	"clusters": func(r *rand.Rand) orb.Point {
		size := math.Pow(10, -float64(2+r.IntN(9)))
		return orb.Point{float64(r.IntN(3)-1)*0.99 + size*r.Float64(), float64(r.IntN(2))*0.5 - size*r.Float64()}
	},
	"antipodes": func(r *rand.Rand) orb.Point {
		return orb.Point{float64(r.IntN(2)) * (1 - r.Float64()/100), (r.Float64() - 0.5) / 50}
	},
}

func drawRandom(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func drawFormula(t *rapid.T, r *rand.Rand, n int) geo.Costs {
	shape := shapes[rapid.SampledFrom(slices.Sorted(maps.Keys(shapes))).Draw(t, "shape")]
	metric := rapid.SampledFrom([]geo.Metric{geo.Plane, geo.Sphere, geo.WGS84}).Draw(t, "metric")
	rounding, size := geo.RoundNone, rapid.SampledFrom([]float64{180, 180, 30, 3, 1e-3, 1e-7}).Draw(t, "size")
	if metric == geo.Plane {
		rounding = rapid.SampledFrom([]geo.Rounding{
			geo.RoundNearest, geo.RoundUp, geo.RoundATT, geo.RoundDimacs, geo.RoundThousandths, geo.RoundNone,
		}).Draw(t, "rounding")
	}
	points := make([]orb.Point, n)
	for i := rapid.IntRange(0, 1).Draw(t, "first place off the centre"); i < n; i++ {
		p := shape(r)
		if points[i] = (orb.Point{p[0] * size, p[1] * size}); metric != geo.Plane {
			points[i][1] = p[1] * min(size, 90)
		}
	}
	costs, err := geo.NewFormula(points, metric, rounding, nil)
	if err != nil {
		t.Fatal(err)
	}
	return costs
}

func drawProblem(t *rapid.T, r *rand.Rand, costs geo.Costs) *vrp.Problem {
	p := &vrp.Problem{Costs: costs, Depot: rapid.IntRange(0, costs.Len()-1).Draw(t, "depot")}
	if rapid.Bool().Draw(t, "has capacity") {
		p.Limits.Capacity = vrp.Load(rapid.Int64Range(1, 200).Draw(t, "capacity"))
		lightest, haversineBelow := rapid.Int64Range(0, 5).Draw(t, "lightest"), rapid.Int64Range(1, 60).Draw(t, "spread")
		for range costs.Len() {
			p.Demand = append(p.Demand, vrp.Load(lightest+r.Int64N(haversineBelow)))
		}
	}
	if rapid.Bool().Draw(t, "has stop limit") {
		p.Limits.MaxStops = rapid.IntRange(1, 30).Draw(t, "stops")
	}
	if rapid.Bool().Draw(t, "has length limit") {
		some := min(costs.Cost(p.Depot, r.IntN(costs.Len())), geo.MaxCost)
		p.Limits.MaxLength = 1 + some*geo.Cost(rapid.Int64Range(4, 20).Draw(t, "half trips"))/2
	}
	return p
}

func drawTable(t *rapid.T, r *rand.Rand, gapsAtDepot bool) *vrp.Problem {
	n, values := 1+r.IntN(50), rapid.SampledFrom([]int{3, 1000, 1e9}).Draw(t, "values")
	symmetric, gaps := rapid.Bool().Draw(t, "symmetric"), rapid.SampledFrom([]float64{0, 0.1, 0.8}).Draw(t, "gaps")
	lengths := make([]float64, n*n)
	for i := range n {
		for j := range n {
			switch {
			case symmetric && j < i:
				lengths[i*n+j] = lengths[j*n+i]
			case r.Float64() < gaps && (gapsAtDepot || i*j > 0):
				lengths[i*n+j] = math.NaN()
			default:
				lengths[i*n+j] = float64(r.IntN(values))
			}
		}
	}
	table, err := geo.NewTable(context.Background(), n, lengths)
	if err != nil {
		t.Fatal(err)
	}
	p := drawProblem(t, r, table)
	p.Depot = 0
	return p
}

func TestBothWaysEqualTheTextbook(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 400, func(t *rapid.T) {
			r := drawRandom(t)
			p := drawProblem(t, r, drawFormula(t, r, 1+r.IntN(1<<(1+r.IntN(8)))))
			want := textbook(p)
			wantEqual(t, "dense", planOn(t, kind, Dense, p), want)
			wantEqual(t, "sweep", planOn(t, kind, Sweep, p), want)
		})
	})
}

func TestSweepEqualsDenseOnLargerInputs(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 20, func(t *rapid.T) {
			r := drawRandom(t)
			p := drawProblem(t, r, drawFormula(t, r, 600+r.IntN(600)))
			want := planOn(t, backend.CPU, Sweep, p)
			wantEqual(t, "dense", planOn(t, kind, Dense, p), want)
			wantEqual(t, "sweep", planOn(t, kind, Sweep, p), want)
		})
	})
}

func TestBackendsAgreeOnManyStops(t *testing.T) {
	p := uniformProblem(t, 3*keysInChunk)
	plans := []*vrp.Plan{planOn(t, backend.CPU, Sweep, p)}
	limited := *p
	limited.Limits.Capacity, limited.Demand = 100, make([]vrp.Load, p.Costs.Len())
	for stop := range limited.Demand {
		limited.Demand[stop] = vrp.Load(1 + stop%10)
	}
	plans = append(plans, planOn(t, backend.CPU, Sweep, &limited))
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		wantEqual(t, "one tour", planOn(t, kind, Sweep, p), plans[0])
		wantEqual(t, "with a capacity", planOn(t, kind, Sweep, &limited), plans[1])
	})
}

func TestTablesEqualTheTextbook(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 200, func(t *rapid.T) {
			p := drawTable(t, drawRandom(t), false)
			wantEqual(t, "dense", planOn(t, kind, Dense, p), textbook(p))
		})
	})
}

func TestTablesWithoutSomeDepotLegsPassTheCheck(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 200, func(t *rapid.T) {
			p := drawTable(t, drawRandom(t), true)
			wantEqual(t, "dense", planOn(t, kind, Dense, p), planOn(t, backend.CPU, Dense, p))
		})
	})
}

func TestStopWithoutDepotLegsMovesInsideTheRoute(t *testing.T) {
	none := math.NaN()
	table, err := geo.NewTable(context.Background(), 4, []float64{0, 1, none, 1, 1, 0, 5, 1, none, 5, 0, 5, 1, 1, 5, 0})
	if err != nil {
		t.Fatal(err)
	}
	plan := planOn(t, backend.CPU, Dense, &vrp.Problem{Costs: table})
	want := &vrp.Plan{Routes: []vrp.Route{{Stops: []int32{1, 2, 3}, Length: 12e6}}} // 1 + 5 + 5 + 1
	wantEqual(t, "no limit", plan, want)
	wantEqual(t, "a length limit", planOn(t, backend.CPU, Dense, &vrp.Problem{Costs: table, Limits: vrp.Limits{MaxLength: 12e6}}), want)
}

func uniformProblem(t *testing.T, n int) *vrp.Problem {
	t.Helper()
	r, points := rand.New(rand.NewPCG(1, 2)), make([]orb.Point, n)
	for i := range points {
		points[i] = shapes["uniform"](r)
	}
	costs, err := geo.NewFormula(points, geo.Sphere, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return &vrp.Problem{Costs: costs}
}

func TestDenseRefusesWhatWouldNotFit(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		run := testkit.Start(kind)
		defer run.Close()
		size := "2.0 TB" // 500,000² / 2 pairs of 16 bytes
		if kind == backend.GPU {
			size = "4.1 TB"
		}
		if _, err := Dense(run, uniformProblem(t, 500_000)); !errors.Is(err, fault.ErrTooLarge) || !strings.Contains(err.Error(), size) {
			t.Fatalf("got %v, want a refusal that names %s", err, size)
		}
	})
}

func TestCancelEndsBothWays(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		for name, build := range map[string]method{"dense": Dense, "sweep": Sweep} {
			planOn(t, kind, build, uniformProblem(t, 5)) // so that the first report below comes from the method
			ctx, cancel := context.WithCancel(t.Context())
			run, err := backend.Start(ctx, kind, 0, func(backend.Progress) { cancel() })
			if err != nil {
				t.Fatal(err)
			}
			if _, err := build(run, uniformProblem(t, 1500)); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v, want a cancel", name, err)
			}
			run.Close()
		}
	})
}
