package sisr

import (
	"cmp"
	"iter"
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// NewPlan lays out routes through the model's stops, in the first of so many slots.
func NewPlan(m *Model, routes []vrp.Route, slots int) *Plan {
	nodes := int(m.Stops) + slots
	p := &Plan{
		Model: *m, Slots: int32(slots), Links: make([]Link, nodes), Edges: make([]rule.Edge, nodes),
		Routes: make([]Route, slots), Idle: m.Counts(), absence: make([]int64, m.Stops),
	}
	for stop := range m.Stops {
		p.setServed(stop, false, 0)
	}
	for slot := range p.Slots {
		p.Links[m.Stops+slot].Slot = slot
		p.Edges[m.Stops+slot].To = vrp.Nowhere
	}
	d := NewDraft(p)
	for slot, r := range routes {
		d.Lay(int32(slot), r)
		d.CommitLaid()
	}
	p.MeasureLongest()
	return p
}

// Lay starts the draft anew with a route of any length in an empty slot, and reports whether that keeps the rules.
func (d *Draft) Lay(slot int32, r vrp.Route) bool {
	if size := len(r.Stops) + 2; size > len(d.places) {
		d.places, d.edges = make([]int32, size), make([]rule.Edge, size)
	}
	d.Reset()
	s := d.add(slot)
	s.size += int32(copy(s.places[1:], r.Stops))
	d.giveVehicle(s, int32(r.Vehicle))
	d.measure(s)
	return s.holds
}

// CommitLaid puts the route of Lay into the plan.
func (d *Draft) CommitLaid() {
	s := &d.subroutes[0]
	d.write(s)
	for _, stop := range s.places[1 : s.size-1] {
		d.setServed(stop, true, 0)
	}
}

// Serve puts an unserved stop into the plan at its insertion, if it has one, and reports whether the plan took it.
func (d *Draft) Serve(best *Insertion) bool {
	if !d.put(best) || !d.isValid() {
		return false
	}
	d.apply(d.move, 0)
	d.setServed(best.Stop, true, 0)
	return true
}

// StartRoute makes an empty slot a stop's insertion, if an idle vehicle beats the one that it has.
func (d *Draft) StartRoute(best *Insertion, slot int32) bool {
	vehicle := d.cheapestVehicle(best, 0, d.VehicleCount)
	if vehicle >= 0 {
		best.subroute, best.at = d.count, 0
		d.openEmpty(slot, vehicle)
	}
	return vehicle >= 0
}

// Nodes yields a slot's start, and then its stops.
func (p *Plan) Nodes(slot int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for node := p.Stops + slot; yield(node) && p.IsStop(p.Edges[node].To); {
			node = p.Edges[node].To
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

func (p *Plan) outlineSize() int32 { return p.Stops + 2*p.Slots }

func (p *Plan) inOutline(at int32) int32 {
	if nodes := p.Stops + p.Slots; at >= nodes {
		return p.Routes[at-nodes].Vehicle
	}
	return p.Edges[at].To
}

// List returns the routes through the model's stops, without their lengths.
func (p *Plan) List() []vrp.Route { return p.routesOf(p.outline()) }

func (p *Plan) routesOf(o outline) (routes []vrp.Route) {
	for slot := range p.Slots {
		r := vrp.Route{Vehicle: int(o[p.Stops+p.Slots+slot])}
		for stop := o[p.Stops+slot]; p.IsStop(stop); stop = o[stop] {
			r.Stops = append(r.Stops, stop)
		}
		if r.Stops != nil {
			routes = append(routes, r)
		}
	}
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	return routes
}
