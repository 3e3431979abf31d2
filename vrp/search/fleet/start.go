package fleet

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

const (
	mostPasses = 16      // of savings, each with the vehicles and stops that the last has left
	bisections = 8       // of the cap on a balanced route
	mostTries  = 1 << 26 // gaps that fill looks at beyond the nearest
)

// firstPlan returns the savings plan. For balance it seeks the lowest cap on routes that the fleet can meet.
func firstPlan(run *backend.Run, m *model) (*plan, error) {
	best, err := planBySavings(run, m, vrp.Ample)
	if err != nil || !m.balanced {
		return best, err
	}
	lo, hi := geo.Cost(0), best.score.Longest
	for range bisections {
		middle := (lo + hi) / 2
		p, err := planBySavings(run, m, middle)
		if err != nil {
			return nil, err
		}
		if p.score.Beats(best.score) {
			best = p
		}
		if p.score.Unserved > best.score.Unserved || p.score.Longest > middle {
			lo = middle
		} else {
			hi = middle
		}
	}
	return best, nil
}

func planBySavings(run *backend.Run, m *model, longest geo.Cost) (*plan, error) {
	j, pool, idle := newJoiner(m, longest), numbersUpTo(m.stops), newPlan(m, 0).idle
	var chosen []vrp.Route
	for range mostPasses {
		routes, err := j.routes(run, pool, idle)
		if err != nil {
			return nil, err
		}
		pool = pool[:0]
		for _, r := range m.byWorth(routes) {
			if idle[r.Vehicle] == 0 {
				pool = append(pool, r.Stops...)
				continue
			}
			idle[r.Vehicle]--
			chosen = append(chosen, r)
		}
		if slices.Sort(pool); len(pool) == 0 {
			break
		}
	}
	m.formHabits(chosen)
	p := planOf(m, chosen)
	p.fill(run)
	return p, run.Err()
}

// byWorth sorts routes, whose lengths hold their prices, from the most wanted on.
func (m *model) byWorth(routes []vrp.Route) []vrp.Route {
	priority := make([]int64, m.stops) // by a route's first stop
	for _, r := range routes {
		for _, stop := range r.Stops {
			priority[r.Stops[0]] += m.facts[stop].priority
		}
	}
	slices.SortStableFunc(routes, func(a, b vrp.Route) int {
		return cmp.Or(cmp.Compare(priority[b.Stops[0]], priority[a.Stops[0]]), cmp.Compare(len(b.Stops), len(a.Stops)), cmp.Compare(a.Length, b.Length))
	})
	return routes
}

// fill puts unserved stops, by falling priority, into their cheapest gaps: near ones if there are any.
func (p *plan) fill(run *backend.Run) {
	left := slices.DeleteFunc(numbersUpTo(p.stops), func(stop int32) bool { return p.nodes[stop].slot != unserved })
	slices.SortStableFunc(left, func(a, b int32) int { return cmp.Compare(p.facts[b].priority, p.facts[a].priority) })
	filler, tries := proposer{draft: newDraft(p)}, 0
	for _, stop := range left {
		if run.Err() != nil {
			break
		}
		filler.reset()
		best := p.spotFor(stop, noLimit, 0)
		if filler.tryNearest(&best); best.at < 0 && tries < mostTries {
			tries += filler.tryAll(&best)
		}
		if filler.settle(&best) && filler.isValid() {
			p.apply(filler.draft, 0)
			p.setServed(stop, true, 0)
		}
	}
	p.measureLongest()
}

// tryAll tries every gap of the plan, and returns about how much work that was.
func (p *proposer) tryAll(best *spot) (tries int) {
	for slot := range p.routes {
		r := &p.routes[slot]
		if r.stops == 0 || !p.hasRoom(&p.vehicles[r.vehicle], &r.use, best.stop) {
			continue
		}
		for k, at := int64(0), p.stops+int32(slot); k <= r.stops; k, at = k+1, p.nodes[at].to {
			if g := &p.nodes[at].gap; best.mayBeat(g) && p.try(best, r, g) {
				best.at = at
			}
		}
		tries += int(r.stops)
	}
	return tries + len(p.routes)
}
