package richvrp

import (
	"cmp"
	"math/bits"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// Up to so many stops and rows of vehicles, all plans are tried. Reloads make that more work, and shipments less.
const (
	mostEnumerated, mostWithReloads, mostWithShipments = 7, 6, 8
	mostRows                                           = 64
)

// IsSmall reports whether Best takes a problem.
func IsSmall(p *vrp.Problem) bool {
	most := mostEnumerated
	switch features := p.Features(); {
	case features.Has(vrp.Reloads):
		most = mostWithReloads
	case features.Has(vrp.Shipments):
		most = mostWithShipments
	}
	return p.Costs.Len()-len(p.Fleet.Depots) <= most && len(p.Fleet.Vehicles) <= mostRows
}

// Best returns a plan that no other beats, or nil after a cancel. For balance it first finds how short the longest
// route can be, and then the best plan within that.
func Best(run *backend.Run, p *vrp.Problem) *vrp.Plan {
	run.Stage("search", run.Host())
	e := &enumeration{
		Problem: p, run: run, stops: p.StopsOutside(nil), longest: vrp.Unlimited, byLongest: p.Fleet.Balance,
	}
	best := e.best()
	if p.Fleet.Balance {
		e.longest, e.byLongest = best.score.Longest, false
		best = e.best()
	}
	if run.Err() != nil {
		return nil
	}
	return planFrom(run, p, e.stops, best.routes, nil)
}

// enumeration tries all plans whose routes have up to some length. Sets of stops are bits, and routes hold indices
// into stops.
type enumeration struct {
	*vrp.Problem
	run       *backend.Run
	stops     []int32
	longest   geo.Cost
	byLongest bool // and not by cost
}

// share is routes that serve a set of stops.
type share struct {
	routes []vrp.Route
	score  vrp.Score
}

// best shares the stops out among the vehicles.
func (e *enumeration) best() (winner *share) {
	alone := make([][]*share, len(e.Fleet.Vehicles))
	e.run.For(len(alone), 1, func(_, vehicle, _ int) { alone[vehicle] = e.bestRoutes(vehicle) })
	best := make([]*share, 1<<len(e.stops))
	best[0] = &share{}
	for k := 0; k < len(alone) && e.run.Err() == nil; k++ {
		for range min(e.Fleet.Vehicles[k].Count, len(e.stops)) {
			for set := len(best) - 1; set > 0; set-- {
				for part := set; part > 0; part = (part - 1) & set {
					best[set] = best[set^part].with(alone[k][part], best[set])
				}
			}
		}
	}
	for set, s := range best {
		if loss, isValid := e.lossOf(set); s != nil && isValid {
			s.score = s.score.Plus(loss)
			if winner == nil || s.score.Beats(winner.score) {
				winner = s
			}
		}
	}
	return winner
}

// lossOf returns what it costs to serve only a set of stops, and whether that has one of each group at most.
func (e *enumeration) lossOf(set int) (loss vrp.Score, isValid bool) {
	var groups []int
	for k, stop := range e.stops {
		if group := e.Fleet.GroupOf(int(stop)); set>>k&1 == 1 {
			if slices.Contains(groups, group) {
				return loss, false
			}
			groups = append(groups, group)
		}
	}
	for _, stop := range e.stops {
		if !slices.Contains(groups, int(stop)) {
			loss = loss.Plus(e.Fleet.LossOf(int(stop)))
		}
	}
	return loss, true
}

// with returns a share and one more route, unless either is nil or a rival is as good.
func (s *share) with(route, rival *share) *share {
	if s == nil || route == nil {
		return rival
	}
	score := s.score.Plus(route.score)
	if rival != nil && !score.Beats(rival.score) {
		return rival
	}
	return &share{routes: slices.Concat(s.routes, route.routes), score: score}
}

// mayLoseTo reports whether a share of one route is nil, or no better than a route of some cost and price.
func (s *share) mayLoseTo(cost, price geo.Cost, byLongest bool) bool {
	return s == nil || byLongest && cost <= s.score.Longest || !byLongest && price <= s.score.Cost
}

// bestRoutes returns a vehicle's best valid route through each set of stops, or nil for none.
func (e *enumeration) bestRoutes(vehicle int) []*share {
	best := make([]*share, 1<<len(e.stops))
	v := &e.Fleet.Vehicles[vehicle]
	mostTrips := (min(v.Reloads, len(e.stops)) + 1) * (len(v.LaterShifts) + 1)
	var extend func(set int, order, places []int32)
	extend = func(set int, order, places []int32) {
		for k, stop := range e.stops {
			first := e.Fleet.RequestOf(int(stop)).First
			if set>>k&1 == 1 || first != stop && !slices.Contains(places, first) || e.run.Cancelled() {
				continue
			}
			set, order, places := set|1<<k, append(order, int32(k)), append(places, stop)
			eval := e.EvaluateIf(vehicle, places, func(cost, leastPrice geo.Cost) bool {
				return cost <= e.longest && best[set].mayLoseTo(cost, leastPrice, e.byLongest)
			})
			if eval.Holds() && eval.Cost <= e.longest {
				best[set] = e.better(vrp.Route{Stops: order, Length: eval.Cost, Vehicle: vehicle}, eval, best[set])
			}
			if rule := eval.Violation().Rule; rule != vrp.None && rule <= vrp.TooMany { // which no further stop mends
				continue
			}
			extend(set, order, places)
			if trips := len(places) - bits.OnesCount(uint(set)) + 1; v.MayReload() && trips < mostTrips {
				extend(set, append(order, vrp.Reload), append(places, vrp.Reload))
			}
		}
	}
	extend(0, nil, nil)
	return best
}

// better returns a route as a share, unless a rival is as good. Of two with one score, the shorter is better, and then
// that with fewer reloads.
func (e *enumeration) better(r vrp.Route, eval *vrp.RouteEval, rival *share) *share {
	score := e.Fleet.ScoreOf(r.Vehicle, eval)
	score.Longest = 0
	if e.byLongest {
		score = vrp.Score{Routes: score.Routes, Longest: r.Length}
	}
	if rival != nil && !score.Beats(rival.score) {
		other := rival.routes[0]
		if score != rival.score || cmp.Or(cmp.Compare(r.Length, other.Length), len(r.Stops)-len(other.Stops)) >= 0 {
			return rival
		}
	}
	r.Stops = slices.Clone(r.Stops)
	return &share{routes: []vrp.Route{r}, score: score}
}
