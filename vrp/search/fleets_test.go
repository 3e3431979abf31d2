package search

import (
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

// drawSimpleFleet returns a problem near those that the plain searches take, or whose routes are polished.
func drawSimpleFleet(t *rapid.T) *vrp.Problem {
	r, n := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.SampledFrom([]int{30, 2, 9, 250}).Draw(t, "places")
	points, demand := make([]orb.Point, n), make([]vrp.Load, n)
	for k := range points {
		points[k], demand[k] = orb.Point{r.Float64(), r.Float64()}, vrp.Load(r.Int64N(11))
	}
	costs, err := geo.NewFormula(points, geo.Sphere, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	v := vrp.Vehicle{Count: 1 + r.IntN(3), Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}
	v.Capacity = []vrp.Load{[]vrp.Load{vrp.Ample, 0, vrp.Load(int64(n) * (4 + r.Int64N(4)) / int64(v.Count))}[r.IntN(3)]}
	if r.IntN(2) == 0 {
		v.Start, v.End = -r.IntN(2), -r.IntN(2)
	}
	return &vrp.Problem{Costs: costs, Fleet: &vrp.Fleet{Vehicles: []vrp.Vehicle{v}, Depots: []int{0}, Demand: [][]vrp.Load{demand}, Balance: r.IntN(4) == 0}}
}

func plannedOn(t *rapid.T, kind backend.Kind, p *vrp.Problem) *vrp.Plan {
	run := testkit.Start(kind)
	defer run.Close()
	start, err := Start(run, p)
	if err != nil || vrp.Check(p, start) != nil {
		t.Fatal(err, vrp.Check(p, start))
	}
	plan, _, err := Improve(run, p, start, Budget{Iterations: 500})
	if err != nil || vrp.Check(p, plan) != nil {
		t.Fatal(err, vrp.Check(p, plan))
	}
	if p.Score(start).Beats(p.Score(plan)) {
		t.Fatalf("the score went from %v to %v", p.Score(start), p.Score(plan))
	}
	return plan
}

func TestEverySearchKeepsAFleetsRules(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 40, func(t *rapid.T) {
			p := drawSimpleFleet(t)
			if plan := plannedOn(t, kind, p); kind != backend.CPU && !plan.Equal(plannedOn(t, backend.CPU, p)) {
				t.Fatal("cpu gives another plan")
			}
		})
	})
}

// Polishing straightens the zigzag, and stops further out along the line then fit.
func TestRoomThatPolishingFreesGoesToUnservedStops(t *testing.T) {
	const served, places, limit = 100, 301, 400
	points := make([]orb.Point, places)
	for k := range points {
		points[k][0] = float64(k)
	}
	costs, err := geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil)
	if err != nil {
		t.Fatal(err)
	}
	p := &vrp.Problem{Costs: costs, Fleet: &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{
		{Count: 1, MaxLength: limit, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1},
	}}}
	start := &vrp.Plan{Routes: make([]vrp.Route, 1)}
	for stop := int32(1); stop < places; stop++ {
		if stop <= served {
			start.Routes[0].Stops = append(start.Routes[0].Stops, (stop-1)^1+1)
		} else {
			start.Unserved = append(start.Unserved, vrp.Unserved{Stop: stop, Reason: p.UnservedReason(int(stop))})
		}
	}
	start.Routes[0].Length = p.Evaluate(0, start.Routes[0].Stops).Cost
	run := testkit.Start(backend.CPU)
	defer run.Close()
	plan, err := polishedAndToppedUp(run, p, start, work.Budget{}, quickKicks)
	if err != nil || vrp.Check(p, plan) != nil || len(plan.Routes[0].Stops) != limit/2 {
		t.Fatalf("%v, %v; %d stops are served, want %d", err, vrp.Check(p, plan), len(plan.Routes[0].Stops), limit/2)
	}
}
