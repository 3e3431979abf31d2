package exact

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/mst"
)

// none stands for no node or clump. Kernel twin: NONE.
const none = -1

// exit is a node's cheapest edge out of its clump. Kernel twin: Exit.
type exit struct {
	weight geo.Cost // with both penalties
	to     int64    // or none
}

// round is the state of Borůvka's method, by inner node.
type round struct {
	first   bool // of a tree
	penalty []geo.Cost
	clump   []int32
	ceiling []geo.Cost // the weight of the web's cheapest edge out of the node's clump
	exits   []exit
}

// scout looks at all edges.
type scout interface {
	// look fills in the exits that weigh less than their ceilings, and reports whether the run goes on.
	look(r *round) bool
	close()
}

// complete finds the shortest tree on the inner nodes among all edges, in exact arithmetic.
type complete struct {
	*graph
	scout
	round
	parent   []int32    // by clump
	cheapest []mst.Edge // by clump; Leg is the weight
}

func newComplete(run clock, g *graph) *complete {
	n := int(g.hub)
	c := &complete{graph: g, parent: make([]int32, n), cheapest: make([]mst.Edge, n)}
	c.round = round{clump: make([]int32, n), ceiling: make([]geo.Cost, n), exits: make([]exit, n)}
	if g.formula != nil {
		c.scout = newSpaceScout(run, g)
	} else {
		c.scout = newTableScout(run, g)
	}
	return c
}

// tree returns the tree's weight with penalties, and edges that the web, which has to be connected, would gain by.
func (c *complete) tree(web []mst.Edge, penalty []geo.Cost) (weight geo.Cost, lacking []mst.Edge, goesOn bool) {
	c.first, c.penalty = true, penalty
	for node := range c.hub {
		c.clump[node], c.parent[node] = node, node
	}
	for crossing := slices.Clone(web); len(crossing) > 0; {
		c.offer(crossing)
		if !c.look(&c.round) {
			return 0, nil, false
		}
		lacking = append(lacking, c.takeExits()...)
		weight, c.first = weight+c.unite(), false
		crossing = slices.DeleteFunc(crossing, func(e mst.Edge) bool { return c.clump[e.A] == c.clump[e.B] })
	}
	slices.SortFunc(lacking, func(a, b mst.Edge) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	return weight, slices.Compact(lacking), true
}

// offer shows the web's edges to their clumps.
func (c *complete) offer(edges []mst.Edge) {
	for clump := range c.cheapest {
		c.cheapest[clump].Leg = absent
	}
	for _, e := range edges {
		e.Leg += c.penalty[e.A] + c.penalty[e.B]
		for _, clump := range [2]int32{c.clump[e.A], c.clump[e.B]} {
			if e.Leg < c.cheapest[clump].Leg {
				c.cheapest[clump] = e
			}
		}
	}
	for node, clump := range c.clump {
		c.ceiling[node] = c.cheapest[clump].Leg
	}
}

// takeExits shows the exits to their clumps, and returns the best few of each with their plain costs.
func (c *complete) takeExits() (few []mst.Edge) {
	const mostOfClump = 8
	var found []mst.Edge
	for node, e := range c.exits {
		if e.to != none {
			found = append(found, mst.Edge{A: int32(node), B: int32(e.to), Leg: e.weight})
		}
	}
	slices.SortStableFunc(found, func(a, b mst.Edge) int { return cmp.Or(cmp.Compare(c.clump[a.A], c.clump[b.A]), mst.ByLeg(a, b)) })
	for k, e := range found {
		clump := c.clump[e.A]
		if e.Leg < c.cheapest[clump].Leg {
			c.cheapest[clump] = e
		}
		if k < mostOfClump || c.clump[found[k-mostOfClump].A] != clump {
			few = append(few, mst.Edge{A: min(e.A, e.B), B: max(e.A, e.B), Leg: c.cost(e.A, e.B)})
		}
	}
	return few
}

// unite joins the clumps along their cheapest edges, and returns the weight of those. Edges that would close a
// ring all weigh the same, so any of them may be the one left out.
func (c *complete) unite() (weight geo.Cost) {
	for node, clump := range c.clump {
		if int32(node) != clump {
			continue
		}
		e := c.cheapest[clump]
		if a, b := c.root(e.A), c.root(e.B); a != b {
			c.parent[max(a, b)] = min(a, b)
			if weight += e.Leg; e.Leg < bond/2 {
				weight -= bond
			}
		}
	}
	for node := range c.hub {
		c.clump[node] = c.root(node)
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
