package sisr

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

func hasSpareLoad(m *Model, r vrp.Route) bool {
	for kind := range m.Kinds {
		spare := m.Vehicles[r.Vehicle].Capacity[kind]
		for _, stop := range r.Stops {
			spare -= m.Demand(stop, kind)
		}
		if spare > 0 {
			return true
		}
	}
	return false
}

func TestRoutesAreFoundByTheirLoad(t *testing.T) {
	run, found := testkit.StartFor(t, backend.CPU), map[bool]int{}
	testkit.Check(t, 100, func(t *rapid.T) {
		problem := vrptest.Problem(t, 30, 100)
		m, routes := modelOf(run, problem)
		if !m.mayOverload() {
			return
		}
		_, h := begun(run, m, routes, true, 20)
		play(20, 20, h.Play)
		p := h.workers[0].proposers[0]
		p.Reset()
		for _, overloaded := range []bool{true, false} {
			suits := func(r vrp.Route) bool {
				if len(r.Stops) == 0 {
					return false
				}
				holds := evaluate(problem, m, r).Holds()
				return overloaded && !holds || !overloaded && holds && hasSpareLoad(m, r)
			}
			slot, now := p.findByLoad(overloaded), h.Routes()
			if slot >= 0 && !suits(now[slot]) || slot < 0 && slices.ContainsFunc(now, suits) {
				t.Fatalf("got slot %d for overloaded = %v", slot, overloaded)
			}
			if slot >= 0 {
				found[overloaded]++
			}
		}
	})
	if min(found[true], found[false]) < 5 {
		t.Errorf("too few routes of one kind: %v", found)
	}
}
