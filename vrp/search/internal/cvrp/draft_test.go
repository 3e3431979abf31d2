package cvrp

import (
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// onALine returns a proposer for one route through so many stops, in the order of their numbers.
func onALine(t *testing.T, stops int) *proposer {
	points, route := make([]orb.Point, stops+1), vrp.Route{}
	for k := range stops {
		points[k+1], route.Stops = orb.Point{float64(k + 1), 0}, append(route.Stops, int32(k+1))
	}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil))}
	start := &vrp.Plan{Routes: []vrp.Route{route}}
	m := testkit.Must(newModel(testkit.StartFor(t, backend.CPU), p, start, never))
	return &proposer{draft: draft{model: m, plan: newPlan(m, numbered(start, m.stops), 1, false)}}
}

func TestAMoveHoldsTheNodesThatDoNotStay(t *testing.T) {
	for _, c := range []struct {
		name   string
		after  int32 // the string from 3 to 7 goes back behind this stop
		string []int32
		want   []int32
	}{
		{name: "back in place", after: 2, string: []int32{3, 4, 5, 6, 7}},
		{name: "its last two swapped", after: 2, string: []int32{3, 4, 5, 7, 6}, want: []int32{5, 6, 7, 8}},
		{name: "moved along its route", after: 12, string: []int32{3, 4, 5, 6, 7}, want: []int32{2, 3, 4, 5, 6, 7, 8, 12, 13}},
	} {
		p := onALine(t, 20)
		p.removeString(3, 5)
		from := c.after
		for _, stop := range c.string {
			next := p.nodes[from].next
			p.join(from, stop, p.leg(from, stop))
			p.join(stop, next, p.leg(stop, next))
			p.nodes[stop].route, from = 0, stop
		}
		var got []int32
		for _, edit := range new(moves).record(&p.draft, 1).nodes {
			got = append(got, edit.at)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: the move holds %v, want %v", c.name, got, c.want)
		}
	}
}

func TestWideRoundsKeepTheRoutesWhole(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 20, func(t *rapid.T) {
		p, start := drawProblem(t, 200, 60)
		if len(start.Routes) == 0 {
			return
		}
		m := testkit.Must(newModel(run, p, start, never))
		h := newHostRounds(run, m, slotsFor(len(start.Routes), geo.MaxPlaces), 200)
		h.Begin(numbered(start, m.stops), false)
		for r := (anneal.Round{Seed: 1, Batch: 200, Temperature: 1 << 15}); r.Number < 40; r.Number++ {
			h.Play(&r)
			if h.catchUp(0); recount(t, m, &h.workers[0].plan) != h.cost {
				t.Fatalf("after round %d the cost is not %d", r.Number, h.cost)
			}
		}
	})
}
