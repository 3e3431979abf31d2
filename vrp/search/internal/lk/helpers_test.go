package lk

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

// improve checks the result, with the places that start leaves out as unserved.
func improve(t rapid.TB, run *backend.Run, p *vrp.Problem, start vrp.Route, budget work.Budget, unserved ...vrp.Unserved) (vrp.Route, work.Done) {
	t.Helper()
	defer run.Close()
	route, done, err := ImprovePath(run, p.Costs, p.Depot, p.Depot, start, budget)
	if err != nil {
		t.Fatal(err)
	}
	plan := &vrp.Plan{Unserved: unserved}
	if len(route.Stops) > 0 {
		plan.Routes = []vrp.Route{route}
	}
	if err := vrp.Check(p, plan); err != nil {
		t.Fatal(err)
	}
	if route.Length > start.Length {
		t.Fatalf("the tour grew from %d to %d", start.Length, route.Length)
	}
	return route, done
}

// byNumber returns the trip that visits the places by their numbers, from the depot on.
func byNumber(p *vrp.Problem) vrp.Route {
	var stops []int32
	for k := 1; k < p.Costs.Len(); k++ {
		stops = append(stops, int32((p.Depot+k)%p.Costs.Len()))
	}
	return vrp.Route{Stops: stops, Length: lengthOf(p, stops)}
}

func lengthOf(p *vrp.Problem, stops []int32) (length geo.Cost) {
	at := p.Depot
	for _, stop := range stops {
		length, at = length+p.Costs.Cost(at, int(stop)), int(stop)
	}
	return length + p.Costs.Cost(at, p.Depot)
}

// scatter returns places on a grid of so many lines each way; few lines make for heaps and ties.
func scatter(seed uint64, n, lines int, metric geo.Metric) *geodesy.Formula {
	random, points := rand.New(rand.NewPCG(seed, 0)), make([]orb.Point, n)
	for k := range points {
		points[k] = orb.Point{float64(random.IntN(lines)) * 170 / float64(lines), float64(random.IntN(lines)) * 80 / float64(lines)}
	}
	return testkit.Must(geo.NewFormula(points, metric, geo.RoundNone, nil)).(*geodesy.Formula)
}

// randomTable has whole costs up to longest, and lacks a share of the legs that byNumber does not take.
func randomTable(seed uint64, n int, longest int64, gaps float64, symmetric bool) *geo.Table {
	random, lengths := rand.New(rand.NewPCG(seed, 0)), make([]float64, n*n)
	for i := range n {
		for j := range n {
			lengths[i*n+j] = float64(random.Int64N(longest + 1))
			if j != (i+1)%n && i != (j+1)%n && random.Float64() < gaps {
				lengths[i*n+j] = math.NaN()
			}
			if symmetric && j < i {
				lengths[i*n+j] = lengths[j*n+i]
			}
		}
	}
	return testkit.Must(geo.NewTable(context.Background(), n, lengths))
}

// drawProblem draws from all kinds of costs.
func drawProblem(t *rapid.T, fewest, most int) *vrp.Problem {
	n, seed := rapid.IntRange(fewest, most).Draw(t, "places"), rapid.Uint64().Draw(t, "seed")
	p := &vrp.Problem{Depot: rapid.IntRange(0, n-1).Draw(t, "depot")}
	if rapid.Bool().Draw(t, "table") {
		p.Costs = randomTable(seed, n, rapid.SampledFrom([]int64{1000, 2, int64(geo.MaxCost), 0}).Draw(t, "longest"),
			rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(t, "gaps"), rapid.Bool().Draw(t, "symmetric"))
	} else {
		p.Costs = scatter(seed, n, rapid.SampledFrom([]int{1e6, 12, 4, 1}).Draw(t, "lines"),
			rapid.SampledFrom([]geo.Metric{geo.Plane, geo.Sphere, geo.WGS84}).Draw(t, "metric"))
	}
	return p
}
