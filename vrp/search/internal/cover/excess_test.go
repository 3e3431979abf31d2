package cover

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
	"geotour/vrp/search/internal/richvrp"
)

func TestAValidPlanIsACoverWithoutExcess(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 400, func(t *rapid.T) {
		p := vrptest.RichProblem(t, 12, 30)
		plan, stops := testkit.Must(richvrp.Start(run, p, time.Time{})), p.StopsOutside(nil)
		g := newGraph(p, tripsFor(p, plan, stops, len(plan.Unserved)), stops, never)
		cover, j := g.coverOf(plan.Routes), newJudge(g)
		if _, excess := j.weigh(cover); excess != (worth{}) {
			t.Fatalf("the excess is %v", excess)
		}
		for from, to := range cover {
			if int32(from) != to && !g.has(int32(from), to) {
				t.Fatalf("the leg from %d to %d is ruled out", g.places[from], g.places[to])
			}
		}
		isSame := func(a, b vrp.Route) bool { return a.Vehicle == b.Vehicle && slices.Equal(a.Stops, b.Stops) }
		if routes := g.routesOf(cover); !slices.EqualFunc(routes, plan.Routes, isSame) {
			t.Fatalf("got %v back from %v", routes, plan.Routes)
		}
	})
}
