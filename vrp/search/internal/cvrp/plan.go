package cvrp

import (
	"math"
	"slices"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// plan is the routes as rings of nodes. The stops come first; then each route has a depot node of its own.
// Routes may be empty.
type plan struct {
	nodes  []node
	slacks []slack  // by route, and a last one that takes nothing, for stops that are removed
	give   vrp.Load // by which a route may be overloaded, at a fine
}

// node is a stop or a route's depot.
//
//kernel:share
//kernel:aligned
type node struct {
	prev, next, route int32
	// tag links a node to its edit. On the host, where the edit has the old node, it is that edit's place from 1 on, or 0.
	// In a kernel, where the edit is the new node, it is the node's number.
	tag              int32
	fromPrev, toNext geo.Cost
}

// hasLinksOf reports whether the node lies between the same others, on the same route.
//
//kernel:share
func (n *node) hasLinksOf(other *node) bool {
	return n.prev == other.prev && n.next == other.next && n.route == other.route
}

func (p *plan) routes() int32 { return int32(len(p.slacks) - 1) }

// slotsFor returns the routes of a plan that starts with so many, and has some empty ones to spare.
func slotsFor(routes, mostRoutes int) int {
	const routesPerSpare, leastSpare = 4, 8
	return min(routes+routes/routesPerSpare+leastSpare, mostRoutes)
}

// newPlan lays routes through the model's stops out in so many slots. If it is lenient, each may take an average
// stop's load too much.
func newPlan(m *model, routes []vrp.Route, slots int, lenient bool) plan {
	p := plan{nodes: hugepage.Make[node](int(m.stops) + slots), slacks: make([]slack, slots+1)}
	p.slacks[slots].mark = ruined
	if lenient {
		p.give = m.meanDemand
	}
	for route := range int32(slots) {
		depot, r := m.stops+route, m.empty
		last := depot
		r.load += p.give
		for k := 0; int(route) < len(routes) && k < len(routes[route].Stops); k++ {
			stop := routes[route].Stops[k]
			p.nodes[stop].route = route
			r.add(m.stopData[stop].demand, p.link(last, stop, m.leg(last, stop)), 1)
			last = stop
		}
		p.nodes[depot].route = route
		r.add(0, p.link(last, depot, m.leg(last, depot)), 0)
		p.slacks[route] = r
	}
	return p
}

// totals are what a plan costs, and has cost.
//
//kernel:share
type totals struct {
	cost, best geo.Cost // the best is of plans without overloads
	overloaded int64    // routes
	// On a card, the cost as the last round began, which best takes on once that plan is kept.
	seen geo.Cost
}

// isBest reports whether the plan is to be kept.
//
//kernel:share
func (t *totals) isBest() bool { return t.overloaded == 0 && t.cost < t.best }

// scores are those of an anneal.Chain.
func (t totals) scores() (now, best vrp.Score) {
	if t.isBest() {
		t.best = t.cost
	}
	return vrp.Score{Cost: t.cost}, vrp.Score{Cost: t.best}
}

func (p *plan) totals(m *model) totals {
	t := totals{best: math.MaxInt64}
	for _, r := range p.slacks[:p.routes()] {
		t.cost += m.empty.length - r.length
		if r.load < p.give {
			t.overloaded++
		}
	}
	if t.isBest() {
		t.best = t.cost
	}
	t.seen = t.best
	return t
}

// overloads are those of an anneal.Chain.
func (p *plan) overloads(m *model, list []float64) []float64 {
	list = list[:0]
	for _, r := range p.slacks[:p.routes()] {
		overload := float64(max(p.give-r.load, 0)) / float64(m.meanDemand)
		if r.stops == m.empty.stops {
			overload = anneal.Idle
		}
		list = append(list, overload)
	}
	return list
}

func (p *plan) setFines(m *model, rates []float64) {
	for route, rate := range rates {
		p.slacks[route].rate = rate / float64(m.meanDemand)
	}
}

func (p *plan) link(from, to int32, cost geo.Cost) geo.Cost {
	a, b := &p.nodes[from], &p.nodes[to]
	a.next, a.toNext, b.prev, b.fromPrev = to, cost, from, cost
	return cost
}

func (p *plan) successors() []int32 {
	next := make([]int32, len(p.nodes))
	for at := range next {
		next[at] = p.nodes[at].next
	}
	return next
}

func (p *plan) clone() plan {
	nodes := hugepage.Make[node](len(p.nodes))
	copy(nodes, p.nodes)
	return plan{nodes: nodes, slacks: slices.Clone(p.slacks), give: p.give}
}

// routesOf returns the routes that each node's successor describes, by slot.
func (m *model) routesOf(next []int32) []vrp.Route {
	routes, stops := make([]vrp.Route, len(next)-int(m.stops)), make([]int32, 0, m.stops)
	for slot := range routes {
		first := len(stops)
		for stop := next[int(m.stops)+slot]; stop < m.stops; stop = next[stop] {
			stops = append(stops, stop)
		}
		routes[slot].Stops = stops[first:]
	}
	return routes
}

// numbered returns the routes of the plan that a model was made from.
func numbered(start *vrp.Plan, stops int32) []vrp.Route {
	numbers := make([]int32, stops)
	for stop := range stops {
		numbers[stop] = stop
	}
	routes := make([]vrp.Route, len(start.Routes))
	for k, route := range start.Routes {
		routes[k].Stops, numbers = numbers[:len(route.Stops)], numbers[len(route.Stops):]
	}
	return routes
}

// costOf returns what routes cost by the model.
func (m *model) costOf(routes []vrp.Route) (cost geo.Cost) {
	for _, route := range routes {
		last := m.stops
		for _, stop := range route.Stops {
			cost, last = cost+m.leg(last, stop), stop
		}
		cost += m.leg(last, m.stops)
	}
	return cost
}

// measured returns routes through the problem's places, with their true lengths.
func (m *model) measured(p *vrp.Problem, numbered []vrp.Route) (routes []vrp.Route) {
	walk := []int32{int32(p.Depot)}
	for _, route := range numbered {
		for _, stop := range route.Stops {
			walk = append(walk, m.places[stop])
		}
		walk = append(walk, int32(p.Depot))
	}
	legs := make([]geo.Cost, len(walk)-1)
	p.Costs.Legs(walk, walk[1:], legs)
	first, length := 1, geo.Cost(0)
	for k, leg := range legs {
		length += leg
		if walk[k+1] == int32(p.Depot) {
			routes = append(routes, vrp.Route{Stops: walk[first : k+1 : k+1], Length: length})
			first, length = k+2, 0
		}
	}
	return routes
}
