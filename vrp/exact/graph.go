package exact

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/integers"
)

const (
	// bond is the cost of an edge that every tour has. It is first in every tree, and adds nothing to a length.
	bond geo.Cost = -1 << 58
	// absent is the cost of an edge that no tour has.
	absent geo.Cost = 1 << 58 //kernel:share
	// mostCost bounds the cost of other edges, and mostPenalty the size of a penalty.
	mostCost, mostPenalty geo.Cost = 1 << 40, 1<<41 - 1 //kernel:share
	// farthest caps the legs on the Earth in metres, short of the antipode, where a card cannot measure.
	farthest = 19_500_000
)

// graph states a tour as a cycle through the nodes of an undirected graph, which are numbered along the tour.
// If costs are asymmetric, a place has two nodes, as Jonker and Volgenant (1983) have it: an even one to arrive
// at, bonded to the next to leave from. An open tour is closed by one more node, which costs nothing to reach.
//
// The last node is the hub. A 1-tree is a tree on the other, inner nodes and two edges of the hub.
type graph struct {
	Tour
	hub      int32
	directed bool
	formula  *geodesy.Formula // of the places in their order; nil for a table
	table    *geo.Table
	byRow    []int32 // the indices of Order as the table has them, so that columns are read side by side

	length   geo.Cost // of the tour, in the problem's steps; if it has a gap, more than any tour's
	grain    geo.Cost // every tour's length is a multiple of it
	fineness geo.Cost // of the graph's steps to one of the problem's, so that penalties can be less than that
}

func newGraph(t Tour, length geo.Cost, loop geo.Loop) *graph {
	g := &graph{Tour: t, hub: int32(t.nodes() - 1), directed: !t.Costs.Symmetric(), length: length, grain: 1}
	switch costs := t.Costs.(type) {
	case *geodesy.Formula:
		g.formula = costs.Select(t.Order, loop)
	case *geo.Table:
		g.byRow = integers.Below[int32](len(t.Order))
		slices.SortFunc(g.byRow, func(a, b int32) int { return cmp.Compare(t.Order[a], t.Order[b]) })
		g.table, g.grain = costs, grainOf(costs.Cells())
		if length == NoTour {
			g.length = geo.Cost(len(t.Order))*dearestOf(costs.Cells()) + g.grain
		}
	}
	g.fineness = max(1, mostCost/max(g.length, 1))
	return g
}

// grainOf returns the greatest common divisor. A table of whole numbers counts in millionths.
func grainOf(cells []geo.Cost) (grain geo.Cost) {
	for _, cost := range cells {
		for rest := cost; cost != geo.Unreachable && rest != 0; {
			grain, rest = rest, grain%rest
		}
		if grain == 1 {
			break
		}
	}
	return max(grain, 1)
}

func dearestOf(cells []geo.Cost) (dearest geo.Cost) {
	for _, cost := range cells {
		if cost != geo.Unreachable {
			dearest = max(dearest, cost)
		}
	}
	return dearest
}

// shift is 1 if a place has two nodes, and else 0.
func (g *graph) shift() int { return integers.OneIf[int](g.directed) }

// cost returns that of an edge in the graph's steps, bond or absent.
func (g *graph) cost(a, b int32) geo.Cost {
	a, b = min(a, b), max(a, b)
	switch {
	case g.Open && b == g.hub:
		return g.costToEnd(a)
	case g.formula != nil:
		return g.refine(g.formula.Cost(int(a), int(b)))
	case !g.directed:
		return g.refine(g.table.Cost(int(g.Order[a]), int(g.Order[b])))
	case a^b == 1:
		return bond
	case (a^b)&1 == 0:
		return absent
	case a&1 == 0:
		a, b = b, a
	}
	return g.refine(g.table.Cost(int(g.Order[a/2]), int(g.Order[b/2])))
}

// costToEnd returns the cost between the hub of an open tour and a node, which is then its start or end.
func (g *graph) costToEnd(node int32) geo.Cost {
	switch {
	case g.FixedStart && node == 0, g.FixedEnd && node == g.hub-1:
		return bond
	case g.FixedStart && g.FixedEnd, g.directed && (g.FixedStart && node&1 == 0 || g.FixedEnd && node&1 == 1):
		return absent
	default:
		return 0
	}
}

// longestLeg returns the most that a leg of a tour worth having can cost, in the problem's steps.
func (g *graph) longestLeg() geo.Cost { return min(g.length, mostCost) }

// refine turns the problem's cost of a leg into the graph's. Kernel twin: Steps.refine.
func (g *graph) refine(leg geo.Cost) geo.Cost {
	if leg > g.longestLeg() {
		return absent
	}
	return leg * g.fineness
}

// pitch returns the least by which two tours differ, in the graph's steps.
func (g *graph) pitch() geo.Cost { return g.grain * g.fineness }

// coarsen turns a bound in the graph's steps into the least length that a tour can have, in the problem's.
func (g *graph) coarsen(weight geo.Cost) geo.Cost {
	return (max(weight, 0) + g.pitch() - 1) / g.pitch() * g.grain
}

// placesAlong returns the places of a cycle, which lists the nodes and ends with the hub, in travelling order.
func (g *graph) placesAlong(cycle []int32) []int32 {
	inner := slices.Clone(cycle[:g.hub])
	first, last := inner[0], inner[len(inner)-1]
	if g.directed && (first&1 == 1 || inner[1] != first+1) || g.FixedStart && first != 0 ||
		g.FixedEnd && last != g.hub-1 {
		slices.Reverse(inner)
	}
	if !g.Open {
		inner = append(inner, g.hub)
	}
	var places []int32
	for _, node := range inner {
		switch {
		case !g.directed:
			places = append(places, g.Order[node])
		case node&1 == 0:
			places = append(places, g.Order[node/2])
		}
	}
	if g.Open {
		return places
	}
	start := slices.Index(places, g.Order[0])
	return slices.Concat(places[start:], places[:start])
}
