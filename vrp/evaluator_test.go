package vrp_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

func TestRecountedRoutesEqualThoseEvaluatedAlone(t *testing.T) {
	inTwos := func(n int, body func(lo, hi int)) {
		for lo := 0; lo < n; lo += 2 {
			body(lo, min(lo+2, n))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		p, plan := vrptest.RichProblem(t, 3, 20), &vrp.Plan{}
		stops := rapid.Permutation(append(p.StopsOutside(nil), vrp.Reload)).Draw(t, "stops")
		for len(stops) > 0 {
			n := rapid.IntRange(1, len(stops)).Draw(t, "length")
			vehicle := rapid.IntRange(0, len(p.Fleet.Vehicles)-1).Draw(t, "vehicle")
			plan.Routes = append(plan.Routes, vrp.Route{Stops: stops[:n], Vehicle: vehicle})
			stops = stops[n:]
		}
		visited := 0
		vrp.RecountEach(p, plan, inTwos, func(k int, e *vrp.RouteEval) {
			route := plan.Routes[k]
			got, want := fmt.Sprintf("%+v", e), fmt.Sprintf("%+v", p.Evaluate(route.Vehicle, route.Stops))
			if got != want {
				t.Fatalf("route %d: got %s, want %s", k, got, want)
			}
			visited++
		})
		if visited != len(plan.Routes) {
			t.Fatalf("visited %d of %d routes", visited, len(plan.Routes))
		}
	})
}
