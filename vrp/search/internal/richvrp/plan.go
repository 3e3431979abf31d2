package richvrp

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// unserved is the slot of a stop that is on no route. Kernel twin: UNSERVED.
const unserved = -1

// plan holds routes in slots, some of them empty. Its nodes are the stops, then each slot's start.
// Kernel twin: Plan.
type plan struct {
	*model
	nodes  []node
	routes []route // by slot
	idle   []int32 // by vehicle: how many are on no route
	// absence counts a stop's rounds on no route, less the number of this round while that goes on.
	absence []int64
	score   vrp.Score
}

// node is a stop or a slot's start, with the gap that follows it. Kernel twin: Node.
type node struct {
	prev, slot int32
	gap
}

// route is what a slot holds. Without stops it has no vehicle and uses nothing. Kernel twin: Route.
type route struct {
	vehicle int64
	use
}

// newPlan returns a plan that serves no stop.
func newPlan(m *model, slots int) *plan {
	p := &plan{model: m, nodes: make([]node, int(m.stops)+slots), routes: make([]route, slots), absence: make([]int64, m.stops)}
	for stop := range m.stops {
		p.nodes[stop].slot = unserved
		p.score.Priority, p.score.Unserved = p.score.Priority+m.facts[stop].priority, p.score.Unserved+1
	}
	for slot := range int32(slots) {
		p.nodes[m.stops+slot] = node{slot: slot, gap: gap{to: vrp.Nowhere}}
	}
	p.idle = m.counts()
	return p
}

// counts returns how many there are of each vehicle.
func (m *model) counts() []int32 {
	counts := make([]int32, len(m.vehicles))
	for k := range counts {
		counts[k] = m.vehicles[k].count
	}
	return counts
}

// mostRoutes returns how many routes a plan can have.
func (m *model) mostRoutes() (routes int) {
	for k := range m.vehicles {
		routes = min(routes+int(m.vehicles[k].count), int(m.stops))
	}
	return routes
}

// planOf lays out routes through the model's stops, in the first of so many slots.
func planOf(m *model, routes []vrp.Route, slots int) *plan {
	p := newPlan(m, slots)
	d := newDraft(p)
	for slot, r := range routes {
		s := d.openEmpty(int32(slot), int64(r.Vehicle))
		s.at = slices.Insert(s.at, 1, r.Stops...)
		d.measure(s)
		p.write(s)
		d.reset()
		for _, stop := range r.Stops {
			p.setServed(stop, true, 0)
		}
	}
	p.measureLongest()
	return p
}

// apply makes the changes of a draft, in the round of that number.
func (p *plan) apply(d *draft, number int64) {
	for k := range d.stretches {
		if s := &d.stretches[k]; s.changed {
			p.write(s)
		}
	}
	for k, stop := range d.removed {
		if (d.wasOut^d.isOut)>>k&1 == 1 {
			p.setServed(stop, d.wasOut>>k&1 == 1, number)
		}
	}
}

func (p *plan) setServed(stop int32, served bool, number int64) {
	sign := int64(1)
	if !served {
		sign, p.nodes[stop].slot = -1, unserved
	}
	p.absence[stop] += sign * number
	p.score.Priority, p.score.Unserved = p.score.Priority-sign*p.facts[stop].priority, p.score.Unserved-sign
}

// write puts a stretch into its slot, and carries its times on along the rest of the route.
func (p *plan) write(s *stretch) {
	p.book(&p.routes[s.slot], -1)
	p.book(&s.route, 1)
	p.routes[s.slot] = s.route
	at := s.first
	for k := range s.gaps {
		n := &p.nodes[at]
		if n.slot, n.gap = s.slot, s.gaps[k]; p.isStop(n.to) {
			p.nodes[n.to].prev, at = at, n.to
		}
	}
	if !p.timed {
		return
	}
	for g := &s.gaps[len(s.gaps)-1]; p.isStop(g.to); g = &p.nodes[g.to].gap {
		p.nodes[g.to].before = g.before.then(g.drive, &p.facts[g.to].visit)
	}
	for at := s.first; p.isStop(at); at = p.nodes[at].prev {
		n := &p.nodes[at]
		p.nodes[n.prev].after = p.facts[at].visit.then(n.drive, &n.after)
	}
}

// book counts a route in, or with -1 out.
func (p *plan) book(r *route, sign int32) {
	if r.stops > 0 {
		p.idle[r.vehicle] -= sign
		p.score.Cost += geo.Cost(sign) * p.vehicles[r.vehicle].price(r.cost)
	}
}

func (p *plan) measureLongest() {
	if p.score.Longest = 0; p.balanced {
		for k := range p.routes {
			p.score.Longest = max(p.score.Longest, p.routes[k].cost)
		}
	}
}

// outline is as little of a plan as will do to rebuild it: each node's next place, then each slot's vehicle.
type outline []int32

func (p *plan) outline() outline {
	o := make(outline, 0, len(p.nodes)+len(p.routes))
	for k := range p.nodes {
		o = append(o, p.nodes[k].to)
	}
	for k := range p.routes {
		o = append(o, int32(p.routes[k].vehicle))
	}
	return o
}

// routesOf returns an outline's routes through the model's stops, without their lengths.
func (m *model) routesOf(o outline) (routes []vrp.Route) {
	slots := (len(o) - int(m.stops)) / 2
	for slot := range slots {
		r := vrp.Route{Vehicle: int(o[int(m.stops)+slots+slot])}
		for stop := o[int(m.stops)+slot]; m.isStop(stop); stop = o[stop] {
			r.Stops = append(r.Stops, stop)
		}
		if r.Stops != nil {
			routes = append(routes, r)
		}
	}
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	return routes
}
