package richvrp

import (
	"math/bits"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// Up to so many stops and rows of vehicles, all plans are tried.
const (
	mostEnumerated = 7
	mostRows       = 64
)

// IsSmall reports whether Best takes a problem.
func IsSmall(p *vrp.Problem) bool {
	return p.Costs.Len()-len(p.Fleet.Depots) <= mostEnumerated && len(p.Fleet.Vehicles) <= mostRows
}

// Best returns a plan that no other beats, or nil after a cancel.
func Best(run *backend.Run, p *vrp.Problem) *vrp.Plan {
	run.Stage("search", run.Host())
	stops := p.StopsOutside(nil)
	trips := make([][]vrp.Route, len(p.Fleet.Vehicles))
	run.For(len(trips), 1, func(_, vehicle, _ int) { trips[vehicle] = shortestTrips(p, vehicle, stops) })
	if run.Err() != nil {
		return nil
	}
	longest := geo.Cost(vrp.Unlimited)
	if p.Fleet.Balance {
		longest = bestShare(p, stops, trips, longest, true).score.Longest
	}
	return planFrom(run, p, stops, bestShare(p, stops, trips, longest, false).routes, nil)
}

// shortestTrips returns a vehicle's shortest valid route through each set of stops, if there is one. Sets are
// bits, and routes hold indices into stops.
func shortestTrips(p *vrp.Problem, vehicle int, stops []int32) []vrp.Route {
	best := make([]vrp.Route, 1<<len(stops))
	var extend func(set int, order, places []int32)
	extend = func(set int, order, places []int32) {
		for k, stop := range stops {
			if set>>k&1 == 1 {
				continue
			}
			order, places, r := append(order, int32(k)), append(places, stop), &best[set|1<<k]
			trip := p.Evaluate(vehicle, places)
			if trip.Holds() && (r.Stops == nil || trip.Cost < r.Length) {
				*r = vrp.Route{Stops: slices.Clone(order), Length: trip.Cost, Vehicle: vehicle}
			}
			if rule := trip.Violation().Rule; rule != vrp.TooHeavy && rule != vrp.TooMany {
				extend(set|1<<k, order, places)
			}
		}
	}
	extend(0, nil, nil)
	return best
}

// share is routes that serve a set of stops.
type share struct {
	routes []vrp.Route
	score  vrp.Score
}

// bestShare shares the stops out among the vehicles, on trips of up to some length. Among plans that serve as
// much it finds the shortest longest route, or else the lowest cost.
func bestShare(p *vrp.Problem, stops []int32, trips [][]vrp.Route, longest geo.Cost, byLongest bool) *share {
	best := make([]*share, 1<<len(stops))
	best[0] = &share{}
	for k := range trips {
		v := &p.Fleet.Vehicles[k]
		for range min(v.Count, len(stops)) {
			for set := len(best) - 1; set > 0; set-- {
				for part := set; part > 0; part = (part - 1) & set {
					if r := trips[k][part]; r.Stops != nil && r.Length <= longest && best[set^part] != nil {
						best[set] = best[set^part].with(r, v, byLongest, best[set])
					}
				}
			}
		}
	}
	var winner *share
	for set, s := range best {
		if s == nil {
			continue
		}
		s.score.Unserved = int64(len(stops) - bits.OnesCount(uint(set)))
		for k, stop := range stops {
			s.score.Priority += int64(^set>>k&1) * p.Fleet.PriorityOf(int(stop))
		}
		if winner == nil || s.score.Beats(winner.score) {
			winner = s
		}
	}
	return winner
}

// with returns a share with one more route, unless a rival is as good.
func (s *share) with(r vrp.Route, v *vrp.Vehicle, byLongest bool, rival *share) *share {
	score := vrp.Score{Cost: s.score.Cost + v.Price(r.Length, 0)}
	if byLongest {
		score = vrp.Score{Longest: max(s.score.Longest, r.Length)}
	}
	if rival != nil && !score.Beats(rival.score) {
		return rival
	}
	return &share{append(slices.Clip(s.routes), r), score}
}
