package sisr

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/vrptest"
)

func TestAFarLookTriesMoreNeighboursAndTheEndsOfFewRoutes(t *testing.T) {
	run, gained := testkit.StartFor(t, backend.CPU), 0
	testkit.Check(t, 200, func(t *rapid.T) {
		m, routes := modelOf(run, vrptest.Problem(t, 100, 30))
		if len(routes) == 0 {
			return
		}
		stop := routes[0].Stops[0]
		others := routes[1:min(len(routes), probes)]
		p := proposer{Draft: *newDraft(NewPlan(m, others, probes), maxSubroutes)}
		near, want := m.NewInsertion(stop, rule.NoLimit, 0), m.NewInsertion(stop, rule.NoLimit, 0)
		p.TryNearest(&near)
		got := near
		p.tryFar(&got)
		isListed := func(place int32) bool { return slices.Contains(m.Nearest[stop][:m.placed+further], place) }
		for slot := range int32(len(others)) {
			for node := range p.Nodes(slot) {
				e, r := &p.Edges[node], &p.Routes[slot]
				if (!p.IsStop(e.From) || !p.IsStop(e.To) || isListed(e.From) || isListed(e.To)) && p.Admitted(r, stop) {
					p.try(&want, r, e)
				}
			}
		}
		if got.Price != want.Price {
			t.Fatalf("got the price %d, want %d", got.Price, want.Price)
		}
		if got.Price < near.Price {
			gained++
		}
	})
	if gained == 0 {
		t.Error("no far edge was the cheapest")
	}
}
