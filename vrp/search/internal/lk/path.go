package lk

import (
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/work"
)

// A path is searched as a ring through one more node, the dummy. That is bonded to a fixed end, and for a
// free end it is equally near to all nodes. It has no neighbours and no part in the ascent, whose every
// tree would else be a star round it.

const (
	endsPerPrice = 8 // candidates of the dummy, for each free end and price
	//kernel:share
	kicksPerMove = 16 // one in so many moves a free end
)

func (g *graph) isPath() bool { return g.nodes > int(g.dummy) }

func (g *graph) hasFreeEnd() bool { return g.isPath() && g.fixed != [2]bool{true, true} }

// firstEnd returns the node at which the first path starts (side 0) or finishes (side 1).
func (g *graph) firstEnd(side int32) int32 { return side * (g.dummy - 1) }

func (g *graph) isFixedEnd(node int32) bool {
	return g.isPath() && (g.fixed[0] && node == g.firstEnd(0) || g.fixed[1] && node == g.firstEnd(1))
}

// closingCost returns that of the leg between the dummy and a node.
func (g *graph) closingCost(node int32) geo.Cost {
	if g.isFixedEnd(node) {
		return bond
	}
	return g.penalty[node] + g.penalty[g.dummy]
}

// cheapestEnds returns for a free end the nodes of least price that it can lie at, the cheapest first.
func (g *graph) cheapestEnds(side int32, price []geo.Cost, count int, taken []candidate) []candidate {
	list := make([]candidate, 0, count+1)
	for node := range g.dummy {
		if len(list) == count && price[node] >= list[count-1].leg ||
			g.directed && node&1 != side || g.isFixedEnd(node) ||
			slices.ContainsFunc(taken, func(c candidate) bool { return c.node == node }) {
			continue
		}
		list = append(list, candidate{node: node, leg: price[node]})
		slices.SortStableFunc(list, byLeg)
		list = list[:min(len(list), count)]
	}
	return list
}

// pathEnds returns the nodes at the dummy's two edges, which a free end takes to the node of least penalty.
func (a *ascent) pathEnds(g *graph) (ends [2]int32) {
	var free []candidate
	for side := range int32(2) {
		ends[side] = g.firstEnd(side)
		if !g.fixed[side] {
			free = g.cheapestEnds(side, a.penalty, 1, free)
			ends[side] = free[0].node
		}
	}
	return ends
}

// endPrices returns some guesses, by node, of what it costs to end there: the penalty less the longest edge
// in the tree, which finds outliers, and the penalty alone, if the ascent has set any.
func (a *ascent) endPrices() [][]geo.Cost {
	price := slices.Clone(a.penalty)
	for _, index := range a.forest.Tree {
		e := a.edges[index]
		price[e.A], price[e.B] = min(price[e.A], a.penalty[e.A]-e.Leg), min(price[e.B], a.penalty[e.B]-e.Leg)
	}
	if a.steps == 0 {
		return [][]geo.Cost{price}
	}
	return [][]geo.Cost{a.penalty, price}
}

// chooseEnds sets the dummy's penalty and returns its candidates.
func (u *guide) chooseEnds() (list []candidate) {
	for _, price := range u.ascent.endPrices() {
		for side := range int32(2) {
			if !u.fixed[side] {
				list = append(list, u.cheapestEnds(side, price, endsPerPrice, list)...)
			}
		}
	}
	for k := range list {
		list[k].leg = u.penalty[list[k].node]
	}
	slices.SortStableFunc(list, byLeg)
	u.penalty[u.dummy] = -list[0].leg
	for k := range list {
		list[k].leg += u.penalty[u.dummy]
	}
	return list
}

// moveEnd is a double bridge that takes a free end to a node, or to a likely one, however far that is.
func (c *chainer) moveEnd(node int32, random *work.Random) geo.Cost {
	if likely := c.likelyEnds; random.Below(2) == 0 {
		node = likely[random.Below(int32(len(likely)))].node
	}
	loose := endAt(c.ring.position[c.dummy], random.Below(2))
	if c.ring.legAt(loose) == bond {
		loose ^= 1
	}
	if loose.side() == 0 {
		loose = c.ring.facing(loose)
	}
	return c.bridgeFrom([4]end{loose}, 1, node, random)
}

// pathAlong returns the places in the order of the nodes, from the start to the finish.
func (g *graph) pathAlong(order []int32) []int32 {
	at := slices.Index(order, g.dummy)
	places := g.placesOf(order[at+1:], order[:at])
	if g.isFinish(order[(at+1)%g.nodes]) {
		slices.Reverse(places)
	}
	return places
}

// isFinish reports whether a node next to the dummy is the path's finish.
func (g *graph) isFinish(node int32) bool {
	return g.directed && node&1 == 1 || g.fixed[0] && node != g.firstEnd(0) || g.fixed[1] && node == g.firstEnd(1)
}
