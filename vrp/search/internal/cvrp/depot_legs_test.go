package cvrp

import (
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

func TestTheCheapestEndOfFewRoutesIsFound(t *testing.T) {
	run, onOthers := testkit.StartFor(t, backend.CPU), 0
	testkit.Check(t, 100, func(t *rapid.T) {
		problem, start := drawProblem(t, 30, 9)
		if len(start.Routes) == 0 {
			return
		}
		m := testkit.Must(newModel(run, problem, start, never))
		p := proposer{draft: draft{model: m, plan: newPlan(m, numbered(start, m.stops), probedRoutes, false)}}
		for stop := range m.stops {
			p.removeString(stop, 1)
			want := geo.Unreachable
			for _, n := range p.nodes {
				if r := p.slacks[n.route]; r.load >= m.stopData[stop].demand && r.stops > 0 {
					from := p.nodes[n.next].prev
					added := m.leg(from, stop) + m.leg(stop, n.next) - n.toNext
					if max(from, n.next) >= m.stops && added <= r.length {
						want = min(want, added)
					}
				}
			}
			got := p.tryDepotLegs(stop, insertion{price: geo.Unreachable})
			if got.price != want {
				t.Fatalf("stop %d adds %d, want %d", stop, got.price, want)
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
