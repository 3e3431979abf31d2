package richvrp

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/sisr"
)

const (
	// A part of a route is turned round or moved within so many stops, and has so many at most if it is moved.
	untangledSpan, longestMoved = 48, 3
	// mostDescents bounds the passes of a descent.
	mostDescents = 6
)

// untangle shortens each route's deliveries and its backhauls, for the places that lie before and after them.
func untangle(run *backend.Run, m *model, routes []vrp.Route) {
	if m.Has(vrp.Windows|vrp.Shipments|vrp.Reloads) || !m.problem.Costs.Symmetric() {
		return
	}
	isLate := after(m.deadline)
	trial := sisr.NewFilling(m.Model, nil)
	for k := 0; k < len(routes) && run.Err() == nil && !isLate(); k++ {
		v, stops := &m.Vehicles[routes[k].Vehicle], routes[k].Stops
		way := slices.Concat([]int32{v.Start}, stops, []int32{v.End})
		turn := slices.IndexFunc(stops, m.IsBackhaul) + 1
		if turn == 0 {
			turn = len(way) - 1
		}
		for pass, gains := 0, true; gains && pass < mostDescents; pass++ {
			gains = m.shorten(way[:turn+1])
			gains = m.shorten(way[turn-1:]) || gains
		}
		if shorter := (vrp.Route{Stops: way[1 : len(way)-1], Vehicle: routes[k].Vehicle}); trial.Lay(0, shorter) {
			routes[k] = shorter
		}
	}
}

// shorten makes one pass of 2-opt and Or-opt between the ends of a way, and reports whether that has gained.
func (m *model) shorten(way []int32) (gains bool) {
	leg := func(i, j int) geo.Cost { return m.Leg(way[i], way[j]) }
	for i := 1; i < len(way)-2; i++ {
		for j := i + 1; j < min(i+untangledSpan, len(way)-1); j++ {
			if leg(i-1, j)+leg(i, j+1) < leg(i-1, i)+leg(j, j+1) {
				slices.Reverse(way[i : j+1])
				gains = true
			}
			for cut := i; cut < j; cut++ { // the parts before and after the cut change places
				if cut >= i+longestMoved {
					cut = max(cut, j-longestMoved)
				}
				if leg(i-1, cut+1)+leg(j, i)+leg(cut, j+1) < leg(i-1, i)+leg(cut, cut+1)+leg(j, j+1) {
					slices.Reverse(way[i : cut+1])
					slices.Reverse(way[cut+1 : j+1])
					slices.Reverse(way[i : j+1])
					gains = true
				}
			}
		}
	}
	return gains
}

// addBackhauls joins them by savings too, and lets those routes follow the deliveries to which they add least: each in
// turn takes the best that is left, and then two exchange theirs while that gains.
func addBackhauls(run *backend.Run, m *model, routes []vrp.Route) error {
	const mostRoutes, mostExchanging = 2000, 256 // for a look at all pairs, and for many
	if len(routes) == 0 || len(routes) > mostRoutes {
		return nil
	}
	collecting := m.with(m.Features, m.Vehicles)
	collecting.Rules = m.Collecting()
	pool := slices.DeleteFunc(m.AllStops(), func(stop int32) bool {
		return !m.IsBackhaul(stop) || m.LeaderOf(stop) != stop
	})
	found, err := joined(run, collecting, pool, vrp.Unlimited)
	tails := make([][]int32, len(routes))
	price := func(route int, tail []int32) geo.Cost {
		cost, _ := m.cheapestChain(routes[route], tail)
		return cost
	}
	for _, tail := range found[:min(len(found), len(routes))] {
		least, best := geo.Cost(vrp.Unlimited), 0
		for k := 0; k < len(routes) && run.Err() == nil; k++ {
			if tails[k] != nil {
				continue
			}
			if added := price(k, tail.Stops) - price(k, nil); added < least {
				least, best = added, k
			}
		}
		tails[best] = tail.Stops
	}
	for pass, gains := 0, len(routes) <= mostExchanging; gains && pass < mostDescents; pass++ {
		gains = false
		for a := 0; a < len(routes) && run.Err() == nil; a++ {
			for b := range a {
				if price(a, tails[b])+price(b, tails[a]) < price(a, tails[a])+price(b, tails[b]) {
					tails[a], tails[b], gains = tails[b], tails[a], true
				}
			}
		}
	}
	for k, tail := range tails {
		_, turned := m.cheapestChain(routes[k], tail)
		slices.Reverse(routes[k].Stops[:turned/2*len(routes[k].Stops)])
		slices.Reverse(tail[:turned%2*len(tail)])
		routes[k].Stops = slices.Concat(routes[k].Stops, tail)
	}
	return err
}

// cheapestChain returns the cost of the legs from the start to a route's stops, on to some more and to the end. Unless
// time may bind them, each part goes in its better direction: turned has 2 for the first, and 1 for the second.
func (m *model) cheapestChain(head vrp.Route, tail []int32) (least geo.Cost, turned int) {
	v, directions := &m.Vehicles[head.Vehicle], 4
	if len(tail) == 0 {
		return m.Leg(v.Start, head.Stops[0]) + m.Leg(head.Stops[len(head.Stops)-1], v.End), 0
	}
	if m.Has(vrp.TimeLimits) {
		directions = 1
	}
	ends := func(stops []int32, turned int) (first, last int32) {
		return stops[turned*(len(stops)-1)], stops[(1-turned)*(len(stops)-1)]
	}
	for direction := range directions {
		first, from := ends(head.Stops, direction/2)
		to, last := ends(tail, direction%2)
		if cost := m.Leg(v.Start, first) + m.Leg(from, to) + m.Leg(last, v.End); direction == 0 || cost < least {
			least, turned = cost, direction
		}
	}
	return least, turned
}
