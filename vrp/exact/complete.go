package exact

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/mst"
)

// none stands for no node or component.
const none = -1 //kernel:share

// exit is a node's cheapest edge out of its component.
//
//kernel:share
type exit struct {
	weight geo.Cost // with both penalties
	to     int64    // or none
}

// round is the state of Borůvka's method, by inner node.
type round struct {
	first     bool // of a tree
	penalty   []geo.Cost
	component []int32
	ceiling   []geo.Cost // the weight of the candidate graph's cheapest edge out of the node's component
	exits     []exit
}

// scout looks at all edges.
type scout interface {
	// look fills in the exits that weigh less than their ceilings, and reports whether the run goes on.
	look(r *round) bool
}

// complete finds the shortest tree on the inner nodes among all edges, in exact arithmetic.
type complete struct {
	*graph
	scout
	round
	parent   []int32    // by component
	cheapest []mst.Edge // by component; Leg is the weight
}

func newComplete(run clock, g *graph) *complete {
	n := int(g.hub)
	c := &complete{graph: g, parent: make([]int32, n), cheapest: make([]mst.Edge, n)}
	c.round = round{component: make([]int32, n), ceiling: make([]geo.Cost, n), exits: make([]exit, n)}
	if g.formula != nil {
		c.scout = newSpaceScout(run, g)
	} else {
		c.scout = newTableScout(run, g)
	}
	return c
}

// tree returns the tree's weight with penalties, and edges that the candidate graph, which has to be connected, would
// gain by.
func (c *complete) tree(candidates []mst.Edge, penalty []geo.Cost) (weight geo.Cost, lacking []mst.Edge, goesOn bool) {
	c.first, c.penalty = true, penalty
	for node := range c.hub {
		c.component[node], c.parent[node] = node, node
	}
	for crossing := slices.Clone(candidates); len(crossing) > 0; {
		c.offer(crossing)
		if !c.look(&c.round) {
			return 0, nil, false
		}
		lacking = append(lacking, c.takeExits()...)
		weight, c.first = weight+c.unite(), false
		crossing = slices.DeleteFunc(crossing, func(e mst.Edge) bool { return c.component[e.A] == c.component[e.B] })
	}
	slices.SortFunc(lacking, func(a, b mst.Edge) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	return weight, slices.Compact(lacking), true
}

// offer shows the candidate graph's edges to their components.
func (c *complete) offer(edges []mst.Edge) {
	for component := range c.cheapest {
		c.cheapest[component].Leg = absent
	}
	for _, e := range edges {
		e.Leg += c.penalty[e.A] + c.penalty[e.B]
		for _, component := range [2]int32{c.component[e.A], c.component[e.B]} {
			if e.Leg < c.cheapest[component].Leg {
				c.cheapest[component] = e
			}
		}
	}
	for node, component := range c.component {
		c.ceiling[node] = c.cheapest[component].Leg
	}
}

// takeExits shows the exits to their components, and returns the best few of each with their plain costs.
func (c *complete) takeExits() (few []mst.Edge) {
	const mostOfComponent = 8
	var found []mst.Edge
	for node, e := range c.exits {
		if e.to != none {
			found = append(found, mst.Edge{A: int32(node), B: int32(e.to), Leg: e.weight})
		}
	}
	slices.SortStableFunc(found, func(a, b mst.Edge) int {
		return cmp.Or(cmp.Compare(c.component[a.A], c.component[b.A]), mst.ByLeg(a, b))
	})
	for k, e := range found {
		component := c.component[e.A]
		if e.Leg < c.cheapest[component].Leg {
			c.cheapest[component] = e
		}
		if k < mostOfComponent || c.component[found[k-mostOfComponent].A] != component {
			few = append(few, mst.Edge{A: min(e.A, e.B), B: max(e.A, e.B), Leg: c.cost(e.A, e.B)})
		}
	}
	return few
}

// unite joins the components along their cheapest edges, and returns the weight of those. Edges that would close a
// ring all weigh the same, so any of them may be the one left out.
func (c *complete) unite() (weight geo.Cost) {
	for node, component := range c.component {
		if int32(node) != component {
			continue
		}
		e := c.cheapest[component]
		if a, b := c.root(e.A), c.root(e.B); a != b {
			c.parent[max(a, b)] = min(a, b)
			weight += e.Leg
			if e.Leg < bond/2 {
				weight -= bond
			}
		}
	}
	for node := range c.hub {
		c.component[node] = c.root(node)
	}
	return weight
}

func (c *complete) root(node int32) int32 {
	for c.parent[node] != node {
		c.parent[node] = c.parent[c.parent[node]]
		node = c.parent[node]
	}
	return node
}
