package richvrp

import (
	"cmp"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/sisr"
)

const (
	mostPasses = 16 // of savings, each with the vehicles and stops that the last has left
	searchLeft = 4  // under a deadline, a further plan is tried only with time for so many
	bisections = 8  // of the cap on a balanced route
)

// joinable are the features that savings knows.
const joinable = vrp.AnyOrder | vrp.Capacity | vrp.ZeroCapacity | vrp.MaxStops | vrp.MaxLength | vrp.OwnLengths |
	vrp.Windows | vrp.MaxDuration | vrp.Shifts | vrp.Skills | vrp.FewestVehicles

// planByInsertion serves one request after another. With prizes it also tries serving all that fit, as the first stops of
// a route seldom pay for it.
func planByInsertion(run *backend.Run, m *model) *sisr.Plan {
	best := filled(run, m, nil, nil)
	if m.Has(vrp.Prizes) {
		f := newFiller(run, m, nil, nil)
		f.isGreedy = true
		if greedy := f.serveAll(); greedy.Score.Beats(best.Score) {
			return greedy
		}
	}
	return best
}

// firstPlan returns the savings plan of all stops or of the shortlist, whichever is better.
// For balance it seeks the lowest cap on routes that the fleet can meet. Near the deadline, it cuts the routes that it has.
func firstPlan(run *backend.Run, m *model) (*sisr.Plan, error) {
	if !m.Within(joinable) {
		return planByInsertion(run, m), run.Err()
	}
	pool, began := m.AllStops(), time.Now()
	best, err := planBySavings(run, m, pool, vrp.Unlimited)
	if err != nil {
		return nil, err
	}
	took := time.Since(began)
	if few := m.shortlist(); len(few) < len(pool) {
		p, err := planBySavings(run, m, few, vrp.Unlimited)
		if err != nil {
			return nil, err
		}
		if p.Score.Beats(best.Score) {
			best, pool = p, few
		}
	}
	if !m.Has(vrp.Balance) {
		return best, nil
	}
	lo, hi := geo.Cost(0), best.Score.Longest
	for range bisections {
		if !m.deadline.IsZero() && time.Until(m.deadline) < searchLeft*took {
			return evenedOut(run, m, best), run.Err()
		}
		middle := (lo + hi) / 2
		p, err := planBySavings(run, m, pool, middle)
		if err != nil {
			return nil, err
		}
		if p.Score.Beats(best.Score) {
			best = p
		}
		if p.Score.Unserved > best.Score.Unserved || p.Score.Longest > middle {
			lo = middle
		} else {
			hi = middle
		}
	}
	return best, nil
}

// planBySavings joins some stops, and fills the others in.
func planBySavings(run *backend.Run, m *model, stops []int32, longest geo.Cost) (*sisr.Plan, error) {
	j, pool, idle := newJoiner(m, longest), slices.Clone(stops), m.Counts()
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
	m.FitTo(chosen)
	return filled(run, m, chosen, stops), run.Err()
}

// byWorth sorts routes, whose lengths hold their prices, from the most wanted on.
func (m *model) byWorth(routes []vrp.Route) []vrp.Route {
	priority := make([]int64, m.Stops) // by a route's first stop
	for _, r := range routes {
		for _, stop := range r.Stops {
			priority[r.Stops[0]] += m.Data[stop].Priority
		}
	}
	slices.SortStableFunc(routes, func(a, b vrp.Route) int {
		return cmp.Or(cmp.Compare(priority[b.Stops[0]], priority[a.Stops[0]]), cmp.Compare(len(b.Stops), len(a.Stops)), cmp.Compare(a.Length, b.Length))
	})
	return routes
}
