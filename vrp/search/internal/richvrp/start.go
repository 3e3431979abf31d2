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

// firstPlan returns the best plan of the methods that suit the rules, as far as there is time for them.
func firstPlan(run *backend.Run, m *model) (*sisr.Plan, error) {
	if !m.Within(joinable) {
		greedy, err := planBeyondSavings(run, m)
		if err != nil || !m.Has(vrp.Prizes) {
			return greedy, err
		}
		if thrifty := filled(run, m, nil, nil); thrifty.Score.Beats(greedy.Score) {
			return thrifty, run.Err()
		}
		return greedy, run.Err()
	}
	if !m.Has(vrp.Windows) || m.Has(vrp.Balance) || m.isHurried {
		return planByJoins(run, m)
	}
	began := time.Now()
	routes, err := grown(run, m)
	if err != nil {
		return nil, err
	}
	if len(routes) == 0 {
		return planByJoins(run, m)
	}
	best := filled(run, m, routes, nil)
	if m.servesMany(best) && isFull(best) || m.lacksTimeFor(time.Since(began)) {
		return best, run.Err()
	}
	other, err := planByJoins(run, m)
	if err != nil || !best.Score.Beats(other.Score) {
		return other, err
	}
	return best, nil
}

// planByJoins returns the savings plan of all stops or of the shortlist, whichever is better. For balance it seeks the
// lowest cap on routes that the fleet can meet. Near the deadline, it cuts the routes that it has.
func planByJoins(run *backend.Run, m *model) (*sisr.Plan, error) {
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
		if m.lacksTimeFor(took) {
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

// lacksTimeFor reports whether a further plan that takes so long would leave the search too little.
func (m *model) lacksTimeFor(plan time.Duration) bool {
	return !m.deadline.IsZero() && time.Until(m.deadline) < searchLeft*plan
}

// planBySavings joins some stops, and fills the others in.
func planBySavings(run *backend.Run, m *model, stops []int32, longest geo.Cost) (*sisr.Plan, error) {
	routes, err := joined(run, m, stops, longest)
	if err != nil {
		return nil, err
	}
	m.FitTo(routes)
	return filled(run, m, routes, stops), run.Err()
}

// joined returns the routes of savings that get a vehicle.
func joined(run *backend.Run, m *model, stops []int32, longest geo.Cost) (chosen []vrp.Route, err error) {
	j := newJoiner(m, longest)
	pool, idle := slices.Clone(stops), m.Counts()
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
		slices.Sort(pool)
		if len(pool) == 0 {
			break
		}
	}
	return chosen, nil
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
		return cmp.Or(cmp.Compare(priority[b.Stops[0]], priority[a.Stops[0]]),
			cmp.Compare(len(b.Stops), len(a.Stops)), cmp.Compare(a.Length, b.Length))
	})
	return routes
}
