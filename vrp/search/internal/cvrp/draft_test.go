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

// claimsOf takes some stops that follow each other out, puts them behind a node in the given order, and returns the
// nodes of that move.
func claimsOf(t *testing.T, stops []int32, after int32) (nodes []int32) {
	p := onALine(t, 20)
	p.removeString(slices.Min(stops), int32(len(stops)))
	for _, stop := range stops {
		next := p.nodes[after].next
		p.join(after, stop, p.leg(after, stop))
		p.join(stop, next, p.leg(stop, next))
		p.nodes[stop].route, after = 0, stop
	}
	for _, edit := range new(moves).record(&p.draft, 1).nodes {
		nodes = append(nodes, edit.at)
	}
	slices.Sort(nodes)
	return nodes
}

func TestAMoveHoldsTheNodesThatDoNotStay(t *testing.T) {
	const depot = 20
	for _, c := range []struct {
		name        string
		after       int32
		stops, want []int32
	}{
		{name: "back in place", stops: []int32{3, 4, 5, 6, 7}, after: 2},
		{name: "its last two swapped", stops: []int32{3, 4, 5, 7, 6}, after: 2, want: []int32{5, 6, 7, 8}},
		{name: "the same next to the depot", stops: []int32{0, 1, 2, 4, 3}, after: depot, want: []int32{2, 3, 4, 5}},
		{name: "moved along its route", stops: []int32{3, 4, 5, 6}, after: 12, want: []int32{2, 3, 4, 5, 6, 7, 12, 13}},
	} {
		if got := claimsOf(t, c.stops, c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s: the move holds %v, want %v", c.name, got, c.want)
		}
	}
}

func TestStringsThatMoveIntoEachOtherShareAClaim(t *testing.T) {
	first, second := claimsOf(t, []int32{2, 3, 4, 5}, 12), claimsOf(t, []int32{11, 12, 13, 14}, 3)
	if !slices.ContainsFunc(first, func(node int32) bool { return slices.Contains(second, node) }) {
		t.Errorf("both %v and %v would win, and their stops leave the route", first, second)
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
