package richvrp

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// The orders in which removed stops are put back. Kernel twins: ORDERS, URGENT_FIRST.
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

// widest bounds the places of a stretch. Kernel twin: WIDEST.
const widest = 256

// habits fit the proposals to a problem. Kernel twin: Habits.
type habits struct {
	// A proposal removes up to so many strings, of up to so many stops.
	mostStrings, longestString int32
	width                      int32    // the most places of a stretch
	longing                    geo.Cost // what it is worth to serve a stop that has never been served
	// A proposal draws one of each.
	orders [16]uint8
	twists [64]twist
}

// formHabits looks at the routes that the search starts from.
func (m *model) formHabits(routes []vrp.Route) {
	served, longest := 0, 0
	for _, r := range routes {
		served, longest = served+len(r.Stops), max(longest, len(r.Stops))
	}
	perRoute := int32((served + len(routes)/2) / max(len(routes), 1))
	m.longestString = min(max(perRoute, 3), 10)
	m.mostStrings = min(30/m.longestString, 6)
	m.width = int32(min(max(3*longest, narrow)+maxRemoved+2, widest))
	m.chooseOrders()
	m.chooseTwists()
}

// weighStops completes the stops' facts for annealing.
func (m *model) weighStops(routes []vrp.Route) {
	served, rates := 1, 1.0
	for _, r := range routes {
		served, rates = served+len(r.Stops), rates+float64(m.vehicles[r.Vehicle].rate*float64(len(r.Stops)))
	}
	m.measureSpacing(rates / float64(served))
	m.rankStops()
}

func (m *model) rankStops() {
	heaviness := func(stop int32) (share float64) {
		for kind := range m.kinds {
			share += float64(m.demand[stop*m.kinds+kind]) / float64(m.vehicles[0].capacity[kind]+1)
		}
		return share
	}
	keys, stops := make([]float64, m.stops), numbersUpTo(m.stops)
	for order := heavyFirst; order < orders; order++ {
		for stop := range m.stops {
			f := &m.facts[stop]
			keys[stop] = [orders]float64{
				heavyFirst: -heaviness(stop), farFirst: -float64(f.alone), nearFirst: float64(f.alone),
				tightFirst: float64(f.visit.latest - f.visit.ready), earlyFirst: float64(f.visit.ready), lateFirst: -float64(f.visit.latest),
				urgentFirst: -float64(f.priority),
			}[order]
		}
		slices.SortFunc(stops, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		rank := uint16(0)
		for k, stop := range stops {
			if k > 0 && keys[stop] != keys[stops[k-1]] {
				rank = uint16(k << 16 / len(stops))
			}
			m.facts[stop].ranks[order] = rank
		}
	}
}

// chooseOrders leaves the draws that it does not name to chance.
func (m *model) chooseOrders() {
	m.orders = [16]uint8{heavyFirst, heavyFirst, heavyFirst, heavyFirst, farFirst, farFirst, nearFirst, heavyFirst, heavyFirst, farFirst}
	if m.windowed {
		copy(m.orders[7:], []uint8{tightFirst, tightFirst, earlyFirst, lateFirst, farFirst})
	}
}

// chooseTwists leaves most of the draws without a twist.
func (m *model) chooseTwists() {
	clear(m.twists[:])
	twists := m.twists[:0]
	add := func(times int, partner, act uint8) {
		for range times {
			twists = append(twists, twist{partner, act})
		}
	}
	add(8, nearby, swapTails)
	add(1, fresh, swapTails)
	add(2, fresh, startRoute)
	if m.symmetric && !m.windowed {
		add(4, nearby, swapHeadTail)
	}
	if m.longestString >= 10 {
		add(2, nearby, reverseMiddle)
	}
	if m.balanced {
		add(3, anywhere, swapTails)
	}
	if len(m.vehicles) > 1 {
		add(3, nearby, swapVehicles)
		add(2, anywhere, swapVehicles)
		add(4, fresh, swapVehicles)
	}
}
