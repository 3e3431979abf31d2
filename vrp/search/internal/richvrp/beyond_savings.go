package richvrp

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/sisr"
)

// planBeyondSavings joins the stops that savings can nearly judge, and serves the others one by one. It takes those
// with a prize at any price, as the first stops of a route seldom pay for it.
func planBeyondSavings(run *backend.Run, m *model) (*sisr.Plan, error) {
	pool := slices.DeleteFunc(m.AllStops(), func(stop int32) bool {
		return m.Has(vrp.Reloads|vrp.Days|vrp.LaterWindows|vrp.Locks) || m.LeaderOf(stop) != stop ||
			m.PartnerOf(stop) != vrp.NoStop || m.IsBackhaul(stop)
	})
	routes, err := joined(run, m, pool, vrp.Unlimited)
	if err == nil && m.Has(vrp.DeliveriesFirst) {
		err = addBackhauls(run, m, routes)
	}
	if err != nil {
		return nil, err
	}
	const keptEighths = 7 // of a route that does not hold, for the next try
	trial := sisr.NewFilling(m.Model, nil)
	for k := range routes {
		for r := &routes[k]; len(r.Stops) > 0 && !trial.Lay(0, *r); {
			r.Stops = r.Stops[:len(r.Stops)*keptEighths/8]
		}
	}
	routes = slices.DeleteFunc(routes, func(r vrp.Route) bool { return len(r.Stops) == 0 })
	f := newFiller(run, m, routes, nil)
	f.isGreedy = true
	return f.serveAll(), run.Err()
}

// addBackhauls joins them by savings too, and lets each of those routes follow the deliveries to which it adds least.
func addBackhauls(run *backend.Run, m *model, routes []vrp.Route) error {
	const mostRoutes = 2000 // for a look at all pairs
	if len(routes) == 0 || len(routes) > mostRoutes {
		return nil
	}
	collecting := &model{Model: new(*m.Model), deadline: m.deadline, mostPaired: m.mostPaired}
	collecting.Rules = m.Collecting()
	pool := slices.DeleteFunc(m.AllStops(), func(stop int32) bool {
		return !m.IsBackhaul(stop) || m.LeaderOf(stop) != stop
	})
	tails, err := joined(run, collecting, pool, vrp.Unlimited)
	isTaken := make([]bool, len(routes))
	for _, tail := range tails {
		if run.Cancelled() {
			return run.Err()
		}
		least, best, stops := geo.Unreachable, -1, []int32(nil)
		for k, head := range routes {
			if isTaken[k] {
				continue
			}
			if cost, both := m.chained(head, tail.Stops, least); both != nil {
				least, best, stops = cost, k, both
			}
		}
		if best >= 0 {
			routes[best].Stops, isTaken[best] = stops, true
		}
	}
	return err
}

// chained returns a route's stops and then some more, each part in its better direction unless time may bind it, if
// that adds less than some cost.
func (m *model) chained(head vrp.Route, tail []int32, least geo.Cost) (cost geo.Cost, stops []int32) {
	v, directions := &m.Vehicles[head.Vehicle], 4
	if m.Has(vrp.TimeLimits) {
		directions = 1
	}
	ends := func(stops []int32, turned int) (first, last int32) {
		return stops[turned*(len(stops)-1)], stops[(1-turned)*(len(stops)-1)]
	}
	for turned := range directions {
		_, from := ends(head.Stops, turned/2)
		to, last := ends(tail, turned%2)
		if cost = m.Leg(from, to) + m.Leg(last, v.End) - m.Leg(from, v.End); cost < least {
			least, stops = cost, slices.Concat(head.Stops, tail)
			slices.Reverse(stops[:turned/2*len(head.Stops)])
			slices.Reverse(stops[len(stops)-turned%2*len(tail):])
		}
	}
	return least, stops
}
