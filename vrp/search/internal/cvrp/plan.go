package cvrp

import (
	"slices"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
)

// plan is the routes as rings of nodes. The stops come first; then each route has a depot node of its own.
// Routes may be empty.
type plan struct {
	nodes  []node
	slacks []slack // by route, and a last one that takes nothing, for stops that are removed
}

// node is a stop or a route's depot.
//
//kernel:share
//kernel:aligned
type node struct {
	prev, next, route int32
	saved             int32 // 1 while a draft has set it aside
	fromPrev, toNext  geo.Cost
}

func (p *plan) routes() int32 { return int32(len(p.slacks) - 1) }

// newPlan returns the start plan with some empty routes to spare, and its cost by the model.
func newPlan(m *model, start *vrp.Plan, mostRoutes int) (p plan, cost geo.Cost) {
	const routesPerSpare, leastSpare = 4, 8
	routes := min(len(start.Routes)+len(start.Routes)/routesPerSpare+leastSpare, mostRoutes)
	p = plan{nodes: hugepage.Make[node](int(m.stops) + routes), slacks: make([]slack, routes+1)}
	p.slacks[routes].mark = ruined
	stop := int32(0)
	for route := range int32(routes) {
		depot, r := m.stops+route, m.empty
		last, end := depot, stop
		if int(route) < len(start.Routes) {
			end += int32(len(start.Routes[route].Stops))
		}
		for ; stop < end; last, stop = stop, stop+1 {
			p.nodes[stop].route = route
			r.add(m.stopData[stop].demand, p.link(last, stop, m.leg(last, stop)), 1)
		}
		p.nodes[depot].route = route
		r.add(0, p.link(last, depot, m.leg(last, depot)), 0)
		p.slacks[route], cost = r, cost+m.empty.length-r.length
	}
	return p, cost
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
	return plan{nodes: nodes, slacks: slices.Clone(p.slacks)}
}

// routesOf returns the routes that each node's successor describes, with their true lengths.
func routesOf(m *model, p *vrp.Problem, next []int32) (routes []vrp.Route) {
	walk := []int32{int32(p.Depot)}
	for depot := m.stops; int(depot) < len(next); depot++ {
		for stop := next[depot]; stop != depot; stop = next[stop] {
			walk = append(walk, m.places[stop])
		}
		if next[depot] != depot {
			walk = append(walk, int32(p.Depot))
		}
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
