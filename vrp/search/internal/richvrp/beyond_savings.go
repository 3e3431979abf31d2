package richvrp

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/search/internal/sisr"
)

// needTours are the features under which a route of savings is far from one that holds.
const needTours = vrp.Reloads | vrp.Days | vrp.LaterWindows | vrp.Locks

const (
	// From so many stops on, a plan that serves all and is likely to be the best is compared with no other.
	trustedFrom = 4000
	// Routes are full with this share of their vehicles' room.
	fullShare = 0.9
)

// draft gives routes that hold, but may leave many stops to the filler.
type draft struct {
	routes   func(*backend.Run, *model) ([]vrp.Route, error)
	isStrong bool // those after it seldom beat it
}

// planBeyondSavings returns the best of the drafts that there is time for, each filled up. It takes stops with a prize
// at any price, as the first stops of a route seldom pay for it.
func planBeyondSavings(run *backend.Run, m *model) (best *sisr.Plan, err error) {
	drafts, began := m.drafts(), time.Now()
	for k, d := range drafts {
		routes, err := d.routes(run, m)
		if err != nil {
			return nil, err
		}
		if best != nil && after(m.deadline)() {
			break
		}
		if len(routes) == 0 && k < len(drafts)-1 {
			continue
		}
		if m.Has(vrp.DeliveriesFirst) {
			untangle(run, m, routes)
		}
		f := newFiller(run, m, routes, nil)
		f.isGreedy = true
		plan := f.serveAll()
		if best == nil || plan.Score.Beats(best.Score) {
			best, m.hasPlan = plan, true
		}
		if m.servesMany(plan) && (d.isStrong || isFull(plan)) || m.lacksTimeFor(time.Since(began)) {
			break
		}
	}
	return best, run.Err()
}

// drafts lists those that suit the rules, from the quickest on. Windows that recur seldom bind the order of stops.
func (m *model) drafts() (drafts []draft) {
	isOrderFree := !m.Has(vrp.Windows) || m.Has(vrp.Days)
	if m.Has(vrp.Shipments) && isOrderFree && !m.Has(vrp.Rides) {
		drafts = append(drafts, draft{routes: laps})
	}
	if m.Has(needTours) && isOrderFree && !m.Has(vrp.Positions) {
		drafts = append(drafts, draft{routes: tours, isStrong: !m.Has(vrp.Shipments)})
	}
	if m.Has(vrp.Shipments) && isOrderFree {
		drafts = append(drafts, draft{routes: grownInPieces, isStrong: true})
	} else if m.Has(vrp.Windows | vrp.DeliveriesFirst) {
		drafts = append(drafts, draft{routes: grown, isStrong: m.Has(vrp.Shipments | needTours)})
	}
	if m.Has(needTours) {
		return append(drafts, draft{routes: noRoutes})
	}
	return append(drafts, draft{routes: savingsCutBack})
}

func noRoutes(*backend.Run, *model) ([]vrp.Route, error) { return nil, nil }

func (m *model) servesMany(p *sisr.Plan) bool { return m.Stops >= trustedFrom && p.Score.Unserved == 0 }

// isFull reports whether a plan's vehicles have little room left, for stops or for some kind of load.
func isFull(p *sisr.Plan) bool {
	var taken, room [vrp.MaxKinds + 1]float64 // the stops come last
	for k := range p.Routes {
		if r := &p.Routes[k]; r.Stops > 0 {
			v := &p.Vehicles[r.Vehicle]
			taken[p.Kinds] += float64(r.Stops)
			room[p.Kinds] += float64(v.MaxStops)
			for kind := range p.Kinds {
				taken[kind] += float64(r.Load[kind])
				room[kind] += float64(v.Capacity[kind])
			}
		}
	}
	for kind := range p.Kinds + 1 {
		if taken[kind] > fullShare*room[kind] {
			return true
		}
	}
	return false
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
