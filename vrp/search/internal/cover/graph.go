package cover

import (
	"cmp"
	"math"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// mostLegs bounds the legs between stops that are listed out of a stop, and into one.
const mostLegs = 24

// graph lists legs that exist. Its first nodes stand for vehicles, with one for each trip. A trip leaves its node
// as from its start, and comes to the next one as to its end. The other nodes are stops.
type graph struct {
	problem *vrp.Problem
	vrp.Features
	trips  []trip      // by node
	rules  []stopRules // by node
	places []int32     // by node; vrp.Nowhere for a vehicle
	nodeOf []int32     // by place, for the stops
	pace   float64     // the quickest of the vehicles

	out       [][]int32 // by node: where its legs lead, from the cheapest on
	exists    []uint64  // a bit for each pair of nodes, listed or not
	symmetric bool
}

// newGraph returns nil if stopped comes to hold.
func newGraph(p *vrp.Problem, trips []trip, stops []int32, stopped func() bool) *graph {
	places := slices.Concat(slices.Repeat([]int32{vrp.Nowhere}, len(trips)), stops)
	n := len(places)
	g := &graph{
		problem: p, Features: p.Features(), trips: trips, places: places, pace: math.Inf(1),
		out: make([][]int32, n), exists: make([]uint64, n*n/64+1),
	}
	g.symmetric = p.Costs.Symmetric() && !g.Has(vrp.Windows|vrp.Skills|vrp.Locks|ordered)
	for _, t := range trips {
		v := &p.Fleet.Vehicles[t.row]
		g.pace = min(g.pace, v.Pace)
		g.symmetric = g.symmetric && v.Start == v.End
	}
	g.nodeOf = make([]int32, p.Costs.Len())
	for k, stop := range stops {
		g.nodeOf[stop] = int32(len(trips) + k)
	}
	g.readRules()
	into := make([]cheapest, n)
	for from := range g.nodes() {
		if stopped() {
			return nil
		}
		g.listFrom(from, into)
	}
	for to, legs := range into {
		for _, from := range legs {
			g.out[from.node] = append(g.out[from.node], int32(to))
		}
	}
	for from := range g.nodes() {
		slices.SortFunc(g.out[from], func(a, b int32) int {
			return cmp.Or(cmp.Compare(g.cost(from, a), g.cost(from, b)), cmp.Compare(a, b))
		})
		g.out[from] = slices.Compact(g.out[from])
	}
	return g
}

// listFrom lists a node's cheapest legs, and offers them all to the nodes that they lead to.
func (g *graph) listFrom(from int32, into []cheapest) {
	var near cheapest
	for to := range g.nodes() {
		cost := g.cost(from, to)
		if from == to || cost >= geo.Unreachable || g.isTooLate(from, to) || g.isRuledOut(from, to) {
			continue
		}
		bit := g.bitOf(from, to)
		g.exists[bit/64] |= 1 << (bit % 64)
		if g.isVehicle(from) || g.isVehicle(to) {
			g.out[from] = append(g.out[from], to)
			continue
		}
		near.offer(neighbour{node: to, cost: cost})
		into[to].offer(neighbour{node: from, cost: cost})
	}
	for _, to := range near {
		g.out[from] = append(g.out[from], to.node)
	}
}

type neighbour struct {
	node int32
	cost geo.Cost
}

// cheapest holds up to mostLegs neighbours, by rising cost.
type cheapest []neighbour

func (c *cheapest) offer(n neighbour) {
	at := len(*c)
	for at > 0 && n.cost < (*c)[at-1].cost {
		at--
	}
	if at < mostLegs {
		*c = slices.Insert((*c)[:min(len(*c), mostLegs-1)], at, n)
	}
}

func (g *graph) nodes() int32 { return int32(len(g.places)) }

func (g *graph) isVehicle(node int32) bool { return int(node) < len(g.trips) }

func (g *graph) vehicle(node int32) *vrp.Vehicle { return &g.problem.Fleet.Vehicles[g.trips[node].row] }

// endsOf returns the places of a leg. Between two vehicles, of which the first then stays idle, they are vrp.Nowhere.
func (g *graph) endsOf(from, to int32) (origin, target int) {
	origin, target = int(g.places[from]), int(g.places[to])
	switch {
	case g.isVehicle(from) && g.isVehicle(to):
	case g.isVehicle(from):
		origin = g.trips[from].start
	case g.isVehicle(to):
		target = g.trips[to].end
	}
	return origin, target
}

func (g *graph) cost(from, to int32) geo.Cost {
	origin, target := g.endsOf(from, to)
	if origin == vrp.Nowhere || target == vrp.Nowhere {
		return 0
	}
	return g.problem.Costs.Cost(origin, target)
}

func (g *graph) bitOf(from, to int32) uint { return uint(from)*uint(len(g.places)) + uint(to) }

func (g *graph) has(from, to int32) bool {
	bit := g.bitOf(from, to)
	return g.exists[bit/64]>>(bit%64)&1 == 1
}

// isTwoWay reports whether a cycle can also be travelled backwards.
func (g *graph) isTwoWay(cycle []int32) bool {
	if g.symmetric {
		return true
	}
	before := cycle[len(cycle)-1]
	for _, node := range cycle {
		if !g.has(node, before) {
			return false
		}
		before = node
	}
	return true
}

// reversed returns for each node where its legs come from.
func reversed(out [][]int32) [][]int32 {
	in := make([][]int32, len(out))
	for from, legs := range out {
		for _, to := range legs {
			in[to] = append(in[to], int32(from))
		}
	}
	return in
}
