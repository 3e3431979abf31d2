package lk

import (
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/neighbours"
)

const (
	nearestInSpace = 5
	perQuadrant    = 2
	nearestInTable = 10
	bridgesInTable = 6
)

// neighbourLists lists for each node the nearest others, and then its bridges: the nearest in each direction,
// however far that is. A list may have repeats and neighbours.None.
type neighbourLists struct {
	lists          []int32
	nearest, width int
}

func (n *neighbourLists) of(node int32) []int32      { return n.lists[int(node)*n.width:][:n.width] }
func (n *neighbourLists) bridges(node int32) []int32 { return n.of(node)[n.nearest:] }

// findNeighbours returns nil if the run stops.
func findNeighbours(run clock, g *graph) *neighbourLists {
	var n *neighbourLists
	switch {
	case g.space != nil:
		shape := neighbours.Shape{Nearest: nearestInSpace, PerQuadrant: perQuadrant}
		lists, _ := neighbours.InSpace(run.Run, g.space, shape, run.Late)
		n = &neighbourLists{lists, shape.Nearest, shape.Width()}
	case g.directed:
		n = directedNeighbours(run, g)
	default:
		n = tableNeighbours(run, g)
	}
	if run.Stopped() {
		return nil
	}
	return n
}

func directedNeighbours(run clock, g *graph) *neighbourLists {
	places := len(g.places)
	k := min(nearestInTable, places-1)
	origins, _ := neighbours.ByCost(run.Run, places, k, func(to, from int) geo.Cost { return g.lookUp(from, to) }, run.Late)
	targets, _ := neighbours.ByCost(run.Run, places, k, g.lookUp, run.Late)
	n := &neighbourLists{make([]int32, 2*places*k), k, k}
	for at := range min(len(origins), len(targets)) {
		arrival := int32(at / k * 2)
		n.of(arrival)[at%k], n.of(arrival + 1)[at%k] = 2*origins[at]+1, 2*targets[at]
	}
	return n
}

func tableNeighbours(run clock, g *graph) *neighbourLists {
	nodes := len(g.places)
	k := min(nearestInTable, nodes-1)
	nearest, _ := neighbours.ByCost(run.Run, nodes, k, g.lookUp, run.Late)
	n := &neighbourLists{make([]int32, nodes*(k+bridgesInTable)), k, k + bridgesInTable}
	run.Each(nodes, 8, func(lo, hi int32) {
		open := make([]candidate, nodes)
		for node := lo; node < hi; node++ {
			copy(n.of(node), nearest[int(node)*k:][:k])
			findBridges(g, node, open, n.bridges(node))
		}
	})
	return n
}

// findBridges tells directions by costs alone: a node lies behind a bridge if it is nearer to that
// than to here. Open is room for all nodes.
func findBridges(g *graph, node int32, open []candidate, bridges []int32) {
	for other := range open {
		open[other] = candidate{int32(other), g.lookUp(int(node), other)}
	}
	open = slices.Delete(open, int(node), int(node)+1)
	for k := range bridges {
		if bridges[k] = neighbours.None; len(open) > 0 {
			bridge := slices.MinFunc(open, byLeg)
			bridges[k] = bridge.node
			open = slices.DeleteFunc(open, func(c candidate) bool {
				return c == bridge || g.lookUp(int(bridge.node), int(c.node)) < c.leg
			})
		}
	}
}
