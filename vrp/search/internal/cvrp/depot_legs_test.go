package cvrp

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/search/internal/anneal"
)

func TestTheCheapestEndOfFewRoutesIsFound(t *testing.T) {
	run, onOthers := testkit.StartFor(t, backend.CPU), 0
	testkit.Check(t, 100, func(t *rapid.T) {
		problem, start := drawProblem(t, 30, 9)
		if len(start.Routes) == 0 {
			return
		}
		m := testkit.Must(newModel(run, problem, start, never))
		lenient := m.meanDemand > 0 && rapid.Bool().Draw(t, "lenient")
		p := proposer{draft: draft{model: m, plan: newPlan(m, numbered(start, m.stops), anneal.Probes, lenient)}}
		if lenient {
			p.setFines(m, slices.Repeat([]float64{float64(m.stopData[0].spacing) / 64}, anneal.Probes))
		}
		for stop := range m.stops {
			p.removeString(stop, 1)
			priceAfter := func(from int32) geo.Cost {
				n, demand := p.nodes[from], m.stopData[stop].demand
				r, added := p.slacks[n.route], m.leg(from, stop)+m.leg(stop, n.next)-n.toNext
				if r.load < demand || r.stops == 0 || added > r.length || max(from, n.next) < m.stops {
					return geo.Unreachable
				}
				return added + r.fineWith(demand, p.give)
			}
			want := geo.Unreachable
			for from := range int32(len(p.nodes)) {
				want = min(want, priceAfter(from))
			}
			got := p.tryDepotLegs(stop, insertion{price: geo.Unreachable})
			if got.price != want {
				t.Fatalf("stop %d adds %d, want %d", stop, got.price, want)
			}
			hasLegs := got.in == m.leg(got.from, stop) && got.on == m.leg(stop, p.nodes[got.from].next)
			if want < geo.Unreachable && (priceAfter(got.from) != want || !hasLegs) {
				t.Fatalf("stop %d cannot go in as %+v", stop, got)
			}
			if p.slacks[p.nodes[got.from].route].mark == untouched && got.price < m.leg(m.stops, stop) {
				onOthers++
			}
			p.undo()
		}
	})
	if onOthers < 50 {
		t.Errorf("only %d stops were on the way of another route", onOthers)
	}
}
