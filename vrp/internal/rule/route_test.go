package rule

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp/internal/vrptest"
)

// A route grows by random insertions. The rules have to judge each as the checker does.
func TestFitsEqualsTheChecker(t *testing.T) {
	run, taken := testkit.StartFor(t, backend.CPU), 0
	testkit.Check(t, 300, func(t *rapid.T) {
		p := vrptest.Problem(t, 12, 40)
		stops := p.StopsOutside(nil)
		r, vehicle := New(run, p, stops), rapid.IntRange(0, len(p.Fleet.Vehicles)-1).Draw(t, "vehicle")
		v, dice := &r.Vehicles[vehicle], vrptest.NewDice(1)
		places := []int32{v.Start, v.End}
		var edges []Edge
		var totals Totals
		for stop := range r.Stops {
			at := dice.IntN(len(places) - 1)
			_, _, fits := r.Alone(v, stop)
			if edges != nil {
				e := &edges[at]
				fits = r.Admits(v, &totals, stop) && e.MayFit(&r.Visits[stop]) &&
					r.Fits(v, totals.Length, e, stop, r.Leg(e.From, stop), r.Leg(stop, e.To))
			}
			longer := slices.Insert(slices.Clone(places), at+1, stop)
			var route []int32
			for _, place := range longer[1 : len(longer)-1] {
				route = append(route, stops[place])
			}
			want := p.Evaluate(vehicle, route)
			newEdges, newTotals, holds := measured(r, v, longer)
			if fits != want.Holds() || holds != want.Holds() || holds && newTotals.Cost != want.Cost {
				t.Fatalf("%v fits: %t, holds: %t at %d; the checker finds %+v", route, fits, holds, newTotals.Cost, want)
			}
			if holds {
				places, edges, totals = longer, newEdges, newTotals
				taken++
			}
		}
	})
	if taken < 100 {
		t.Errorf("only %d insertions held", taken)
	}
}

func measured(r *Rules, v *Vehicle, places []int32) (edges []Edge, totals Totals, holds bool) {
	count := int32(len(places) - 1)
	edges = make([]Edge, count)
	edges[0].Before, edges[count-1].After = v.Leaving, v.Ending
	r.AddUp(&totals, v, places, edges, count, 1)
	r.Spread(edges, count, 0, count-1)
	return edges, totals, r.Holds(v, &totals, edges, count)
}
