package sisr

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// The orders in which removed stops are put back.
const (
	byChance = iota
	heavyFirst
	farFirst
	nearFirst
	tightFirst
	earlyFirst
	lateFirst
	urgentFirst
	orders
)

const (
	widest    = 256 // places of a subroute, unless it has to be a whole route
	mostAdded = 4   // by one insertion
	// A string has as many stops as a route at most, within these bounds.
	shortestLimit, longestLimit = 3, 10
	// The longest strings of a proposal have so many stops together, and it has so many strings at most.
	stopsInStrings, stringsLimit = 30, 6
	// A proposal draws one of so many orders and route moves.
	orderDraws, moveDraws = 16, 64
)

// params fit the proposals to a problem.
type params struct {
	mostStrings, longestString int32
	width                      int32 // the most places of a subroute
	placed                     int32 // of a stop's nearest, those that it may be put next to
	symmetric                  bool
	prizeBonus                 float64  // in a stop's spacing, for each degree of temperature
	absenceWeight              geo.Cost // what it is worth to serve a stop that has never been served
	orders                     [orderDraws]uint8
	routeMoves                 [moveDraws]routeMove
}

// FitTo looks at the routes that the search starts from.
func (m *Model) FitTo(routes []vrp.Route) {
	const growth = 3 // of the longest route, that a subroute has room for
	served, longest := 0, 0
	for _, r := range routes {
		served += len(r.Stops)
		longest = max(longest, len(r.Stops))
	}
	perRoute := int32((served + len(routes)/2) / max(len(routes), 1))
	m.longestString = min(max(perRoute, shortestLimit), longestLimit)
	m.mostStrings = min(stopsInStrings/m.longestString, stringsLimit)
	m.width = int32(min(max(growth*longest, narrow)+maxRemoved+2, widest))
	m.prizeBonus = min(float64(longestLimit)/float64(max(perRoute, 1)), 1)
	m.placed = Placed
	if m.Has(vrp.Groups | vrp.Prizes | vrp.Shipments | vrp.DeliveriesFirst | vrp.Skills) {
		m.placed = mostPlaced
	}
	if m.Has(rule.Intricate) {
		m.width = int32(min(max(growth*longest, narrow)+maxRemoved, m.widthForAll()))
	}
	m.chooseOrders()
	m.chooseRouteMoves()
}

// simplified returns the model with the quickest rules that allow the same plans.
func (m *Model) simplified(routes []vrp.Route) *Model {
	rules, isSimpler := m.WithoutOrder()
	if !isSimpler {
		return m
	}
	simple := *m
	simple.Rules, simple.symmetric = rules, false
	simple.FitTo(routes)
	simple.placed = m.placed
	return &simple
}

// widthForAll has room for any route, and for the places of one more insertion.
func (m *Model) widthForAll() int {
	if m.Has(vrp.Reloads) {
		return 2*int(m.Stops) + 2 + mostAdded
	}
	return int(m.Stops) + 2 + mostAdded
}

// weighStops completes the stops' data for annealing.
func (m *Model) weighStops(routes []vrp.Route) {
	served, rates := 1, 1.0
	for _, r := range routes {
		served += len(r.Stops)
		rates += float64(m.Vehicles[r.Vehicle].Rate * float64(len(r.Stops)))
	}
	m.measureSpacing(rates / float64(served))
	m.rankStops()
}

// sortKey returns what an order sorts the stops by, rising.
func (m *Model) sortKey(order int, stop int32) float64 {
	data, visit := &m.Data[stop], &m.Visits[stop]
	switch order {
	case heavyFirst:
		share := 0.0
		for kind := range m.Kinds {
			share += float64(m.Bulk(stop, kind)) / float64(m.Vehicles[0].Capacity[kind]+1)
		}
		return -share
	case farFirst:
		return -float64(data.Alone)
	case nearFirst:
		return float64(data.Alone)
	case tightFirst:
		return float64(visit.Latest - visit.Ready)
	case earlyFirst:
		return float64(visit.Ready)
	case lateFirst:
		return -float64(visit.Latest)
	default:
		if data.IsOptional() {
			return 1 / float64(data.Prize+1)
		}
		return -float64(data.Priority) - float64(data.locked)*vrp.MaxPriority
	}
}

func (m *Model) rankStops() {
	keys, stops := make([]float64, m.Stops), m.AllStops()
	for order := heavyFirst; order < orders; order++ {
		for stop := range m.Stops {
			keys[stop] = m.sortKey(order, stop)
		}
		slices.SortFunc(stops, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		rank := uint16(0)
		for k, stop := range stops {
			if k > 0 && keys[stop] != keys[stops[k-1]] {
				rank = uint16(k << rankBits / len(stops))
			}
			m.Data[stop].ranks[order] = rank
		}
	}
}

// chooseOrders leaves the draws that it does not name to chance.
func (m *Model) chooseOrders() {
	draws := []uint8{heavyFirst, heavyFirst, heavyFirst, heavyFirst, farFirst, farFirst, nearFirst}
	if m.Has(vrp.Windows) {
		draws = append(draws, tightFirst, tightFirst, earlyFirst, lateFirst, farFirst)
	} else {
		draws = append(draws, heavyFirst, heavyFirst, farFirst)
	}
	copy(m.orders[:], draws)
}

// chooseRouteMoves leaves most of the draws without a move.
func (m *Model) chooseRouteMoves() {
	clear(m.routeMoves[:])
	moves, mixed := m.routeMoves[:0], len(m.Vehicles) > 1
	turnsParts := !m.Has(vrp.Shipments | vrp.Positions)
	turnsRoutes := turnsParts && m.symmetric && !m.Has(vrp.Windows|vrp.DeliveriesFirst)
	for _, choice := range []struct {
		move  routeMove
		draws int
		suits bool
	}{
		{move: routeMove{partner: nearby, act: twoOptStar}, draws: 8, suits: true},
		{move: routeMove{partner: fresh, act: twoOptStar}, draws: 1, suits: true},
		{move: routeMove{partner: fresh, act: startRoute}, draws: 2, suits: true},
		{move: routeMove{partner: nearby, act: reversedTwoOptStar}, draws: 4, suits: turnsRoutes},
		{move: routeMove{partner: nearby, act: twoOpt}, draws: 2, suits: turnsParts && m.longestString == longestLimit},
		{move: routeMove{partner: anywhere, act: twoOptStar}, draws: 3, suits: m.Has(vrp.Balance)},
		{move: routeMove{partner: nearby, act: swapTrips}, draws: 4, suits: m.Has(vrp.Reloads)},
		{move: routeMove{partner: anywhere, act: swapTrips}, draws: 8, suits: m.Has(vrp.Reloads)},
		{move: routeMove{partner: nearby, act: swapVehicles}, draws: 3, suits: mixed},
		{move: routeMove{partner: anywhere, act: swapVehicles}, draws: 2, suits: mixed},
		{move: routeMove{partner: fresh, act: swapVehicles}, draws: 4, suits: mixed},
	} {
		if choice.suits {
			moves = append(moves, slices.Repeat([]routeMove{choice.move}, choice.draws)...)
		}
	}
}
