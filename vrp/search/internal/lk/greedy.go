package lk

import (
	"slices"

	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/neighbours"
	"geotour/vrp/internal/work"
)

const (
	// shuffledTogether is how many nodes take their turns in a random order. More would only miss the cache.
	shuffledTogether = 1024
	// nearestEnds is how many other ends an end of a fragment considers at a time.
	nearestEnds = 4
	// A pass that links fewer than one in so many ends is the last. In a table, all may have the same nearest ones.
	endsPerLink = 32

	noNode = -1 //kernel:share
)

// fragments are paths that grow into one tour.
type fragments struct {
	*guide
	links [][2]int32 // by node: its neighbours so far, and then noNode
	far   []int32    // by a node that ends a fragment: the other end
}

// greedyTour returns the nodes in the order of a tour that differs with the random numbers, or nil if it comes
// to lack a leg or is halted. The nodes take turns at adding their cheapest candidate that fits, as in Quick-Borůvka.
func (u *guide) greedyTour(random *work.Random, halted func() bool) []int32 {
	f := newFragments(u)
	turns := make([]int32, u.dummy)
	for node := range u.dummy {
		other := node - random.Below(node%shuffledTogether+1)
		turns[node], turns[other] = turns[other], node
	}
	for link := range 2 {
		if halted() {
			return nil
		}
		for _, node := range turns {
			if f.links[node][link] == noNode {
				f.linkToCandidate(node)
			}
		}
	}
	ends := slices.DeleteFunc(turns, func(node int32) bool { return !f.isEnd(node) })
	slices.Sort(ends)
	f.joinEnds(ends, halted)
	if halted() {
		return nil
	}
	return f.closeUp()
}

// newFragments starts with the bonds.
func newFragments(u *guide) *fragments {
	f := &fragments{guide: u, links: make([][2]int32, u.nodes), far: make([]int32, u.nodes)}
	for node := range f.links {
		f.links[node], f.far[node] = [2]int32{noNode, noNode}, int32(node)
	}
	for node := int32(0); u.directed && node < u.dummy; node += 2 {
		f.link(node, node+1)
	}
	for side := range int32(2) {
		if u.isPath() && u.fixed[side] {
			f.link(u.dummy, u.firstEnd(side))
		}
	}
	return f
}

func (f *fragments) isEnd(node int32) bool { return f.links[node][1] == noNode }

// link joins two fragments, if the nodes end different ones.
func (f *fragments) link(a, b int32) bool {
	if !f.isEnd(a) || !f.isEnd(b) || f.far[a] == b {
		return false
	}
	f.attach(a, b)
	farA, farB := f.far[a], f.far[b]
	f.far[farA], f.far[farB] = farB, farA
	return true
}

func (f *fragments) attach(a, b int32) {
	f.links[a][flag(f.links[a][0] != noNode)] = b
	f.links[b][flag(f.links[b][0] != noNode)] = a
}

func (f *fragments) linkToCandidate(node int32) {
	for _, c := range &f.candidates[node] {
		if c.leg == noLeg || f.link(node, c.node) {
			return
		}
	}
}

// joinEnds links ends among some nodes to near ones, the cheapest pair first, and then again among those that are left.
func (f *fragments) joinEnds(nodes []int32, halted func() bool) {
	for !halted() {
		nodes = slices.DeleteFunc(nodes, func(node int32) bool { return !f.isEnd(node) })
		pairs := f.nearPairs(nodes)
		slices.SortFunc(pairs, mst.ByLeg)
		linked := 0
		for _, pair := range pairs {
			linked += int(flag(f.link(pair.A, pair.B)))
		}
		if linked*endsPerLink <= len(nodes) {
			f.chain(nodes)
			return
		}
	}
}

// chain links the fragments that some nodes end in their order, as far as there are legs.
func (f *fragments) chain(nodes []int32) {
	tail := int32(noNode)
	for _, node := range nodes {
		switch far := f.far[node]; {
		case !f.isEnd(node):
		case tail == noNode:
			tail = node
		case f.mayLink(tail, node) && f.link(tail, node):
			tail = far
		}
	}
}

func (f *fragments) mayLink(a, b int32) bool {
	leg := f.cost(a, b)
	return leg != bond && leg < f.unreachable()/2
}

func (f *fragments) nearPairs(ends []int32) (pairs []mst.Edge) {
	var lists []int32
	if f.table == nil {
		lists = neighbours.AmongFew(f.space, ends, nearestEnds)
	} else {
		lists = neighbours.AmongFewByCost(ends, nearestEnds, f.plainCost)
	}
	for at, b := range lists {
		if a := ends[at/nearestEnds]; b != neighbours.None && b != f.far[a] && f.mayLink(a, b) {
			pairs = append(pairs, mst.Edge{A: a, B: b, Leg: f.cost(a, b)})
		}
	}
	return pairs
}

// closeUp returns the nodes in order, if one more leg makes them a tour.
func (f *fragments) closeUp() []int32 {
	firstEnd := func() int32 {
		return int32(slices.IndexFunc(f.links, func(links [2]int32) bool { return links[1] == noNode }))
	}
	if f.isPath() && f.links[f.dummy][0] == noNode {
		f.link(f.dummy, firstEnd())
	}
	first := firstEnd()
	if f.far[first] == first || f.cost(first, f.far[first]) > f.unreachable()/2 {
		return nil
	}
	f.attach(first, f.far[first])
	order := make([]int32, 0, f.nodes)
	for node, before := first, f.links[first][1]; len(order) == 0 || node != first; {
		order = append(order, node)
		node, before = f.links[node][0]+f.links[node][1]-before, node
	}
	if len(order) < f.nodes {
		return nil
	}
	return order
}
