package sisr

import (
	"cmp"
	"slices"

	"geotour/vrp"
)

// Removing routes takes one in removalShare of the budget at most, and gives up on a route after one in patienceShare.
const removalShare, patienceShare = 2, 3

// removeRoutes removes the route with the fewest stops, for as long as the others can take them.
func (s *search) removeRoutes() {
	s.run.Stage("fewer routes", s.On())
	s.aim = aim{ejecting: true, barsRoutes: true}
	for routes, score := s.Best(); len(routes) > s.strict.leastRoutes(routes); routes, score = s.Best() {
		shortest := slices.MinFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(len(a.Stops), len(b.Stops)) })
		others := slices.DeleteFunc(routes, func(r vrp.Route) bool { return r.Stops[0] == shortest.Stops[0] })
		score.Longest, score.Cost, score.End = 0, 0, 0 // so that only fewer routes beat it, or more stops
		until := min(s.spent()+1.0/patienceShare, 1.0/removalShare)
		s.eject(others, false, func() bool { return s.spent() < until && !s.Lowest().Beats(score) })
		if !s.Lowest().Beats(score) {
			return
		}
	}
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
