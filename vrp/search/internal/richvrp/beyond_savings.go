package richvrp

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/sisr"
)

// needTours are the features under which a route of savings is far from one that holds.
const needTours = vrp.Reloads | vrp.Days | vrp.LaterWindows | vrp.Locks

// A draft gives routes that hold, but may leave many stops to the filler.
type draft func(*backend.Run, *model) ([]vrp.Route, error)

// planBeyondSavings returns the best of the drafts that suit the rules and that there is time for, each filled up. It
// takes stops with a prize at any price, as the first stops of a route seldom pay for it.
func planBeyondSavings(run *backend.Run, m *model) (best *sisr.Plan, err error) {
	drafts, began := m.drafts(), time.Now()
	for k, draft := range drafts {
		routes, err := draft(run, m)
		if err != nil {
			return nil, err
		}
		if len(routes) == 0 && k < len(drafts)-1 {
			continue
		}
		f := newFiller(run, m, routes, nil)
		f.isGreedy = true
		if plan := f.serveAll(); best == nil || plan.Score.Beats(best.Score) {
			best = plan
		}
		isEnough := m.Stops >= largeFrom && best.Score.Unserved == 0 && !m.Has(vrp.Shipments)
		if isEnough || m.lacksTimeFor(time.Since(began)) {
			break
		}
	}
	return best, run.Err()
}

// drafts lists those that suit the rules, from the quickest on. Windows that recur seldom bind the order of stops.
func (m *model) drafts() (drafts []draft) {
	isOrderFree := !m.Has(vrp.Windows) || m.Has(vrp.Days)
	if m.Has(vrp.Shipments) && isOrderFree && !m.Has(vrp.Rides) {
		drafts = append(drafts, laps)
	}
	if !m.Has(needTours) {
		return append(drafts, savingsCutBack)
	}
	if isOrderFree && !m.Has(vrp.Positions) {
		drafts = append(drafts, tours)
	}
	return append(drafts, func(*backend.Run, *model) ([]vrp.Route, error) { return nil, nil })
}

// plainStops returns those that savings can nearly judge.
func (m *model) plainStops() []int32 {
	return slices.DeleteFunc(m.AllStops(), func(stop int32) bool {
		return m.LeaderOf(stop) != stop || m.PartnerOf(stop) != vrp.NoStop || m.IsBackhaul(stop)
	})
}

// savingsCutBack returns as much of the routes of savings as holds.
func savingsCutBack(run *backend.Run, m *model) ([]vrp.Route, error) {
	routes, err := joined(run, m, m.plainStops(), vrp.Unlimited)
	if err == nil && m.Has(vrp.DeliveriesFirst) {
		err = addBackhauls(run, m, routes)
	}
	if err != nil {
		return nil, err
	}
	return cutBack(run, sisr.NewFilling(m.Model, nil), routes), run.Err()
}

// addBackhauls joins them by savings too, and lets each of those routes follow the deliveries to which it adds least.
func addBackhauls(run *backend.Run, m *model, routes []vrp.Route) error {
	const mostRoutes = 2000 // for a look at all pairs
	if len(routes) == 0 || len(routes) > mostRoutes {
		return nil
	}
	collecting := m.with(m.Features, m.Vehicles)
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
