package solve

import (
	"fmt"
	"math"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

func TestEachLandingTakesItsFieldsTime(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 150, func(t *rapid.T) {
		const usual = 7
		point := rapid.Custom(func(t *rapid.T) orb.Point {
			return orb.Point{float64(rapid.IntRange(0, 100).Draw(t, "x")), float64(rapid.IntRange(0, 20).Draw(t, "y"))}
		})
		in := points(rapid.SliceOfN(point, 2, 6).Draw(t, "stops")...)
		in.Refuel = &Input{Columns: []Column{{Name: "turnaround"}}}
		minutes := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 20, 45, math.NaN()}), 6, 6).Draw(t, "minutes")
		for k := range minutes {
			in.Refuel.Points = append(in.Refuel.Points, orb.Point{float64(20 * k), 10})
		}
		in.Refuel.Columns[0].Numbers = minutes
		speeds := map[string]float64{"slow": 60, "fast": 120}
		in.Fleet = table("name,speed", "slow,60", "fast,120")
		options := Options{Metric: "plane", Iterations: 50, RefuelTime: fmt.Sprint(usual), MaxDuration: fmt.Sprint(rapid.IntRange(60, 600).Draw(t, "longest"))}
		options.LegRange = 30
		r, err := Solve(ctx, in, options, nil)
		if err != nil {
			t.Fatal(err)
		}
		plan := GivenPlan{Vehicles: []int{}}
		for _, route := range r.Routes {
			want := 60 * route.Length / speeds[route.Name]
			for v := range r.Path(route) {
				if !v.IsLanding {
					continue
				}
				halt := minutes[v.Row]
				if math.IsNaN(halt) {
					halt = usual
				}
				if want += halt; math.Abs(v.Departure-v.Arrival-halt) > 1e-3 {
					t.Fatalf("the landing %+v does not take %v minutes", v, halt)
				}
			}
			if math.Abs(route.Duration-want) > 1e-3 {
				t.Fatalf("%+v does not take %v minutes", route, want)
			}
			plan.Routes, plan.Vehicles = append(plan.Routes, route.Walk()), append(plan.Vehicles, route.Vehicle)
		}
		if v, err := Check(ctx, in, options, plan); err != nil || !v.Valid {
			t.Fatalf("the verdict on %+v is %+v, %v", r, v, err)
		}
		in.Initial = &plan
		if next, err := Solve(ctx, in, options, nil); err != nil || len(next.Unserved) > len(r.Unserved) {
			t.Fatalf("from %+v the search came to %+v, %v", r, next, err)
		}
	})
}
