package sisr

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/vrptest"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// modelOf returns a model with lists of the nearest, and routes that give each stop in turn its cheapest place.
func modelOf(run *backend.Run, p *vrp.Problem) (*Model, []vrp.Route) {
	m := NewModel(run, p, p.StopsOutside(nil))
	m.Nearest = make([]Nearest, m.Stops)
	for stop := range m.Stops {
		others := slices.Delete(m.AllStops(), int(stop), int(stop)+1)
		slices.SortStableFunc(others, func(a, b int32) int { return cmp.Compare(m.Leg(stop, a), m.Leg(stop, b)) })
		copy(m.Nearest[stop][:], append(others, slices.Repeat([]int32{stop}, Listed)...))
	}
	d, used := NewFilling(m, nil), int32(0)
	for stop := range m.Stops {
		if m.LeaderOf(stop) == stop {
			d.Serve(stop, rule.NoLimit, used, func(best *Insertion) bool {
				d.TryNearest(best)
				return true
			})
			used += min(d.Routes[used].Stops, 1)
		}
	}
	routes := d.List()
	m.FitTo(routes)
	m.weighStops(routes)
	return m, routes
}

// play plays some hot rounds.
func play(rounds, batch int64, play func(*anneal.Round)) {
	for r := (anneal.Round{Seed: 1, Batch: batch, Temperature: 1 << 18}); r.Number < rounds; r.Number++ {
		play(&r)
	}
}

// begun returns the plan of some routes, and rounds that begin with the same.
func begun(run *backend.Run, m *Model, routes []vrp.Route, lenient bool, batch int) (*Plan, *hostRounds) {
	s := newSearch(run, m, len(routes), work.Budget{})
	s.lenient = m.withGive().withGrace(routes)
	s.aim.ejecting = lenient && len(routes)%2 == 0
	plan, h := s.lay(routes, lenient), newHostRounds(run, s.lay, batch)
	h.Begin(routes, lenient)
	rates := slices.Repeat([]float64{float64(m.Data[0].spacing) / 16}, s.slots)
	plan.setFines(rates)
	h.Fine(rates)
	return plan, h
}

func onHost(run *backend.Run, m *Model, routes []vrp.Route, rounds, batch int64) *hostRounds {
	_, h := begun(run, m, routes, false, int(batch))
	play(rounds, batch, h.Play)
	return h
}

func expectSame(t *rapid.T, got, want *Plan) {
	for slot := range got.Slots {
		nodes := slices.Collect(got.Nodes(slot))
		if last := got.Links[nodes[0]].prev; len(nodes) > 1 && last != nodes[len(nodes)-1] {
			t.Fatalf("the route %v ends with %d", nodes, last)
		}
	}
	if got.standing != want.standing || !slices.Equal(got.Idle, want.Idle) {
		t.Fatalf("the score is %v with %v idle, want %v with %v", got.standing, got.Idle, want.standing, want.Idle)
	}
	for stop := range got.Stops {
		slot := want.Links[stop].Slot
		if slot >= 0 && got.Edges[stop] != want.Edges[stop] || min(got.Links[stop].Slot, 0) != min(slot, 0) {
			t.Fatalf("stop %d has %v and %v, want %v and %v", stop, got.Links[stop], got.Edges[stop], want.Links[stop], want.Edges[stop])
		}
	}
}

// After any rounds, the plan holds what laying its routes out afresh gives, and what the checker finds.
func TestRoundsKeepThePlanWhole(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 100, func(t *rapid.T) {
		p := vrptest.RichProblem(t, 30, 5, 12, 30, 100, 300)
		m, routes := modelOf(run, p)
		plan := onHost(run, m, routes, 30, 20).plan
		expectSame(t, plan, NewPlan(m, plan.List(), int(plan.Slots)))
		found := &vrp.Plan{Routes: plan.List()}
		for k, r := range found.Routes {
			for at, stop := range r.Stops {
				if stop != vrp.Reload {
					r.Stops[at] = m.Places[stop]
				}
			}
			found.Routes[k].Length = p.Evaluate(r.Vehicle, r.Stops).Cost
		}
		found.Unserved = p.LeftOut(found.Routes)
		// The checker may find a better timetable than the search's quick one.
		isBetter := m.Has(vrp.Breaks|vrp.Rides|vrp.TimePrices) && p.Score(found).Beats(plan.Score)
		if err := vrp.Check(p, found); err != nil || p.Score(found) != plan.Score && !isBetter {
			t.Fatalf("%v; the score is %v, not %v", err, p.Score(found), plan.Score)
		}
	})
}

// The search's own arithmetic refuses no route that the checker passes with the same timetable.
func TestARouteForOneRequestHoldsAsTheCheckerSays(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 300, func(t *rapid.T) {
		p := vrptest.RichProblem(t, 4, 8)
		m := NewModel(run, p, p.StopsOutside(nil))
		d := NewFilling(m, nil)
		for stop := range m.Stops {
			for k := 0; k < len(m.Vehicles) && m.FirstOf(stop) == stop; k++ {
				places, _ := p.RouteFor(k, int(m.Places[stop]))
				route := vrp.Route{Vehicle: k, Stops: slices.Clone(places)}
				route.Stops[0] = stop
				if len(places) > 1 {
					route.Stops[len(places)-1] = m.PartnerOf(stop)
				}
				e := p.EvaluateIf(k, places, func(_, _ geo.Cost) bool { return false })
				if _, _, mayHold := m.Alone(&m.Vehicles[k], stop); d.Lay(0, route) != e.Holds() || e.Holds() && !mayHold {
					t.Fatalf("vehicle %d through %v: %+v", k, places, e)
				}
			}
		}
	})
}
