package sisr

import (
	"cmp"
	"iter"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// NewPlan lays out routes through the model's stops, in the first of so many slots. Some may be empty.
func NewPlan(m *Model, routes []vrp.Route, slots int) *Plan {
	p := &Plan{
		Model: *m, Slots: int32(slots), Routes: make([]Route, slots), Idle: m.Counts(),
		absence: make([]int64, m.Stops), waiting: make([]bool, m.Stops),
	}
	nodes := p.roomFor(1, 1, int(p.NodeCount()))
	p.Links = make([]Link, nodes.places)
	p.View = rule.View{
		Edges: make([]rule.Edge, nodes.places), Summaries: make([]rule.Summary, nodes.summaries),
		Loads: make([]rule.LoadSegment, nodes.segments),
	}
	for stop := range m.Stops {
		p.Links[stop].Slot = Unserved
		if m.LeaderOf(stop) == stop {
			p.setServed(stop, false, 0)
		}
	}
	for slot := range p.Slots {
		p.Links[m.Stops+slot].Slot = slot
		p.Edges[m.Stops+slot].To = vrp.Nowhere
	}
	d := newDraft(p, 1)
	for slot, r := range routes {
		if len(r.Stops) > 0 {
			d.Lay(int32(slot), r)
			d.CommitLaid()
		}
	}
	p.MeasurePeaks()
	return p
}

// Lay starts the draft anew with a route of any length in an empty slot, and reports whether that keeps the rules.
func (d *Draft) Lay(slot int32, r vrp.Route) bool {
	if size := len(r.Stops) + 2; size > len(d.places) {
		d.room = d.roomFor(1, 1, size).onHost()
	}
	d.Reset()
	s := d.add(slot)
	s.size += int32(copy(s.places[1:], r.Stops))
	d.giveVehicle(s, int32(r.Vehicle))
	for k, stop := range r.Stops {
		if stop == vrp.Reload {
			s.places[k+1] = d.Vehicles[r.Vehicle].Reload
		}
	}
	d.measure(s)
	return s.holds && !s.OnlyCollects
}

// CommitLaid puts the route of Lay into the plan.
func (d *Draft) CommitLaid() {
	s := &d.subroutes[0]
	d.write(s)
	for _, stop := range s.places[1 : s.size-1] {
		if d.IsStop(stop) && d.IsWaiting(stop) {
			d.setServed(d.LeaderOf(stop), true, 0)
		}
	}
}

// NewFilling returns a draft that serves one request at a time, on a plan with a slot for every route that there can
// be.
func NewFilling(m *Model, routes []vrp.Route) *Draft {
	p := NewPlan(m, routes, m.MostRoutes()+1)
	if p.Has(rule.Intricate) {
		p.width = int32(p.widthForAll())
	}
	return newDraft(p, 1)
}

// Serve puts the request that a stop leads into the plan, if that costs less than a price. Scan tries edges for one
// stop, and says whether a new route in the empty slot is to be tried too. It returns the stop that is served, or
// vrp.NoStop.
func (d *Draft) Serve(leader int32, price geo.Cost, empty int32, scan func(*Insertion) (mayStart bool)) int32 {
	const mostTrials = 64
	d.trials = noTrials()
	for range mostTrials {
		d.Reset()
		best, vehicle := d.NewInsertion(leader, price, 0), int32(-1)
		for member := leader; ; {
			own, ownVehicle := d.NewInsertion(member, best.Price, 0), int32(-1)
			if scan(&own) && (!best.IsFound() || !d.Has(vrp.FewestVehicles)) {
				ownVehicle = d.cheapestVehicle(&own, 0, d.VehicleCount)
			}
			if own.IsFound() || ownVehicle >= 0 {
				best, vehicle = own, ownVehicle
			}
			if member = d.Requests[member].NextMember; member == leader {
				break
			}
		}
		if vehicle >= 0 {
			best.moveTo(d.count)
			d.openEmpty(empty, vehicle)
		}
		if !best.IsFound() {
			break
		}
		if d.put(&best) {
			if !d.isValid() {
				break
			}
			d.apply(d.move, 0)
			d.setServed(leader, true, 0)
			return best.Stop
		}
	}
	return vrp.NoStop
}

// Nodes yields a slot's start, and then its stops and reloads.
func (p *Plan) Nodes(slot int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for node := p.Stops + slot; node >= 0 && yield(node); {
			node = p.NodeAfter(&p.Edges[node])
		}
	}
}

// Counts returns how many there are of each vehicle.
func (m *Model) Counts() []int32 {
	counts := make([]int32, len(m.Vehicles))
	for k := range counts {
		counts[k] = m.Vehicles[k].Count
	}
	return counts
}

// MostRoutes returns how many routes a plan can have.
func (m *Model) MostRoutes() (routes int) {
	for k := range m.Vehicles {
		routes = min(routes+int(m.Vehicles[k].Count), int(m.Stops))
	}
	return routes
}

// outline is as little of a plan as will do to rebuild it: each node's next place, then each slot's vehicle.
type outline []int32

func (p *Plan) outline() outline {
	o := make(outline, p.outlineSize())
	for at := range p.outlineSize() {
		o[at] = p.inOutline(at)
	}
	return o
}

func (p *Plan) outlineSize() int32 { return p.NodeCount() + p.Slots }

func (p *Plan) inOutline(at int32) int32 {
	if nodes := p.NodeCount(); at >= nodes {
		return p.Routes[at-nodes].Vehicle
	}
	return p.Edges[at].To
}

// List returns the routes through the model's stops, without their lengths.
func (p *Plan) List() []vrp.Route { return listed(p.routesOf(p.outline())) }

// listed drops the empty ones of some routes, and sorts the rest by their vehicles.
func listed(routes []vrp.Route) []vrp.Route {
	routes = slices.DeleteFunc(routes, func(r vrp.Route) bool { return len(r.Stops) == 0 })
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	return routes
}

// routesOf returns the routes by slot.
func (p *Plan) routesOf(o outline) []vrp.Route {
	routes := make([]vrp.Route, p.Slots)
	for slot := range p.Slots {
		r := &routes[slot]
		r.Vehicle = int(o[p.NodeCount()+slot])
		for node := p.nodeOf(0, o[p.Stops+slot]); node >= 0; node = p.nodeOf(node, o[node]) {
			if p.IsStop(node) {
				r.Stops = append(r.Stops, node)
			} else {
				r.Stops = append(r.Stops, vrp.Reload)
			}
		}
	}
	return routes
}
