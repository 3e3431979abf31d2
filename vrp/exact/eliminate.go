package exact

import (
	"slices"

	"geotour/geo"
)

// eliminationScratch is by node.
type eliminationScratch struct {
	free, forced []int32    // links
	up           []int32    // the position of the tree's link towards the root
	height       []int32    // grows towards the root
	relief       []geo.Cost // the least weight of a link that could stand in for up
}

func newEliminationScratch(nodes int32) eliminationScratch {
	return eliminationScratch{
		free: make([]int32, nodes), forced: make([]int32, nodes), up: make([]int32, nodes),
		height: make([]int32, nodes), relief: make([]geo.Cost, nodes),
	}
}

// settle draws what follows from each node having two edges, drops the barred links, and reports whether a
// tour is still possible.
func (x *examiner) settle() bool {
	for changed := true; changed; {
		x.links = slices.DeleteFunc(x.links, func(l link) bool { return l.state == barred })
		clear(x.free)
		clear(x.forced)
		for _, l := range x.links {
			count := x.free
			if l.state == forced {
				count = x.forced
			}
			count[l.a]++
			count[l.b]++
		}
		for node, forced := range x.forced {
			if forced > 2 || forced+x.free[node] < 2 {
				return false
			}
		}
		changed = false
		for k := range x.links {
			switch l := &x.links[k]; {
			case l.state != free:
			case x.forced[l.a] == 2 || x.forced[l.b] == 2:
				l.state, changed = barred, true
			case x.forced[l.a]+x.free[l.a] == 2 || x.forced[l.b]+x.free[l.b] == 2:
				l.state, changed = forced, true
			}
		}
	}
	x.spokes = len(x.links) - int(x.free[x.hub]+x.forced[x.hub])
	return true
}

// eliminate bars the links that would lift the shortest 1-tree past the cutoff, and forces those without
// which it would pass it.
func (x *examiner) eliminate() {
	const linksPerLook = 4096 // at the clock
	weight, _ := x.oneTree()
	slack, inner, atHub := x.cutoff-weight, x.tree[:len(x.tree)-2], x.tree[len(x.tree)-2:]
	x.hang(inner)
	// Most links of a long list are too dear for any place in the tree, and need no walk.
	tooDear := -absent
	for _, position := range x.tree {
		tooDear = max(tooDear, x.freeWeight(position)+slack)
	}
	for k := range x.links {
		if k%linksPerLook == linksPerLook-1 && x.run.Halted() {
			return
		}
		l, position := &x.links[k], int32(k)
		if l.state != free || position == x.up[l.a] || position == x.up[l.b] ||
			position == atHub[0] || position == atHub[1] {
			continue
		}
		if own := x.weightOf(l); own > tooDear || own-x.relieve(l, atHub) > slack {
			l.state = barred
		}
	}
	for _, position := range x.tree {
		l := &x.links[position]
		below := l.b
		if l.b != x.hub && x.height[l.a] < x.height[l.b] {
			below = l.a
		}
		if x.relief[below]-x.weightOf(l) > slack {
			l.state = forced
		}
	}
}

// relieve offers a link to those of the tree that it could replace, and returns the weight of the dearest free one.
func (x *examiner) relieve(l *link, atHub []int32) (dearest geo.Cost) {
	own := x.weightOf(l)
	if l.b == x.hub {
		x.relief[x.hub] = min(x.relief[x.hub], own)
		return max(x.freeWeight(atHub[0]), x.freeWeight(atHub[1]))
	}
	dearest = -absent
	for a, b := l.a, l.b; a != b; {
		if x.height[a] > x.height[b] {
			a, b = b, a
		}
		up := &x.links[x.up[a]]
		x.relief[a], dearest = min(x.relief[a], own), max(dearest, x.freeWeight(x.up[a]))
		a ^= up.a ^ up.b
	}
	return dearest
}

// freeWeight returns that of a link of the tree, or -absent if it cannot give way.
func (x *examiner) freeWeight(position int32) geo.Cost {
	if l := &x.links[position]; l.state == free {
		return x.weightOf(l)
	}
	return -absent
}

// hang gives the tree a root by plucking its leaves. What is left of the exclusive or of a leaf's links is its last
// one.
func (x *examiner) hang(tree []int32) {
	clear(x.up)
	clear(x.degree)
	for node := range x.relief {
		x.relief[node], x.height[node] = absent, mostNodes
	}
	for _, position := range tree {
		l := &x.links[position]
		x.up[l.a], x.up[l.b] = x.up[l.a]^position, x.up[l.b]^position
		x.degree[l.a]++
		x.degree[l.b]++
	}
	plucked := int32(0)
	for node := range x.hub {
		for leaf := node; x.degree[leaf] == 1; plucked++ {
			l := &x.links[x.up[leaf]]
			above := leaf ^ l.a ^ l.b
			x.up[above] ^= x.up[leaf]
			x.degree[above]--
			x.degree[leaf], x.height[leaf], leaf = 0, plucked, above
		}
	}
	for node, height := range x.height {
		if height == mostNodes {
			x.up[node] = none
		}
	}
}
