package sisr

import (
	"cmp"
	"slices"
	"time"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

const (
	// Removing routes takes one in removalShare of the budget at most, and gives up on a route after one in
	// patienceShare.
	removalShare, patienceShare = 2, 3
	// The plan is looked at after so many proposals, and so many rounds at least.
	proposalsInLook, roundsInLook = 256, 4
	// ejectingTemperature is in 65,536ths of a stop's spacing.
	ejectingTemperature = 2 << 16
)

// ejector serves waiting requests with the routes that there are, by letting those that have waited long push others
// out.
type ejector struct {
	run    *backend.Run
	rounds rounds
	model  *Model
	slots  int
	budget work.Budget
	began  time.Time
	done   int64 // proposals
}

// spent returns the share of the budget that is used up.
func (e *ejector) spent() (share float64) {
	if e.budget.Iterations > 0 {
		share = float64(e.done) / float64(e.budget.Iterations)
	}
	if !e.budget.Deadline.IsZero() {
		share = max(share, float64(time.Since(e.began))/float64(max(e.budget.Deadline.Sub(e.began), 1)))
	}
	return share
}

// mayPlay keeps a round from passing the iterations of the whole budget.
func (e *ejector) mayPlay() bool {
	return e.budget.Iterations == 0 || e.done+int64(e.budget.Batch) < e.budget.Iterations
}

// eject goes on from some routes until it beats a score or a share of the budget is spent. It returns the routes that
// do, or nil.
func (e *ejector) eject(routes []vrp.Route, rival vrp.Score, until float64) ([]vrp.Route, vrp.Score) {
	p := NewPlan(e.model, routes, e.slots)
	p.ejecting = true
	e.rounds.begin(p)
	const seedShift = 20 // keeps these seeds away from the small ones of the annealings
	seed := e.budget.Seed + uint64(e.done+1)<<seedShift
	r := anneal.Round{Seed: seed, Batch: int64(e.budget.Batch), Temperature: ejectingTemperature}
	for e.spent() < until && e.mayPlay() && e.run.Err() == nil {
		for k := max(proposalsInLook/r.Batch, roundsInLook); k > 0 && e.mayPlay(); k-- {
			e.rounds.Play(&r)
			r.Number++
			e.done += r.Batch
		}
		e.run.Report(e.spent())
		if score := e.rounds.lowest(); score.Beats(rival) {
			return p.routesOf(e.rounds.best()), score
		}
	}
	return nil, rival
}

// withFewerRoutes removes the route with the fewest stops, for as long as the others can take them.
func (e *ejector) withFewerRoutes(routes []vrp.Route, score vrp.Score) []vrp.Route {
	for len(routes) > e.model.leastRoutes(routes) {
		shortest := slices.MinFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(len(a.Stops), len(b.Stops)) })
		isShortest := func(r vrp.Route) bool { return r.Stops[0] == shortest.Stops[0] }
		others := slices.DeleteFunc(slices.Clone(routes), isShortest)
		score.Longest, score.Cost, score.End = 0, 0, 0 // so that only fewer routes beat it, or more stops
		var fewer []vrp.Route
		fewer, score = e.eject(others, score, min(e.spent()+1.0/patienceShare, 1.0/removalShare))
		if fewer == nil {
			break
		}
		routes = fewer
	}
	return routes
}

// leastRoutes returns how many of the largest vehicle it takes to carry what some routes bring from the depot.
func (m *Model) leastRoutes(routes []vrp.Route) int {
	if m.Has(vrp.Prizes) {
		return 0
	}
	least := 1
	for kind := int32(0); kind < m.Kinds && !m.Has(vrp.Reloads|vrp.Groups); kind++ {
		var total, largest vrp.Load
		for _, r := range routes {
			for _, stop := range r.Stops {
				total += m.Demand(stop, kind)
			}
		}
		for k := range m.Vehicles {
			largest = max(largest, m.Vehicles[k].Capacity[kind])
		}
		least = max(least, int((total-1)/max(largest, 1))+1)
	}
	return least
}
