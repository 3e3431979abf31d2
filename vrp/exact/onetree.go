package exact

import (
	"math"

	"geotour/geo"
)

// key orders links: the forced first, then by weight, then by position. So there is one shortest tree.
type key = uint64

//kernel:share
const (
	// A key's low bits hold the position, which limits the nodes to mostNodes.
	positionBits = 20
	mostNodes    = 1024
	keyOffset    = 1 << 43
	noKey        = math.MaxUint64
)

func positionOf(k key) int32 { return int32(k & (1<<positionBits - 1)) }

func (x *examiner) weightOf(l *link) geo.Cost { return l.cost + x.penalty[l.a] + x.penalty[l.b] }

func (x *examiner) keyOf(position int) key {
	l := &x.links[position]
	rank := key(x.weightOf(l) + keyOffset)
	if l.state == forced {
		rank = 0
	}
	return rank<<positionBits | key(position)
}

// arc is a link between two components.
type arc struct {
	key  key
	a, b int32
}

type treeScratch struct {
	arcs              []arc
	cheapest          []key   // by component
	component, parent []int32 // by node, by component
	roots             []int32
	tree              []int32 // positions of links; the hub's two come last
}

func newTreeScratch(nodes int32) treeScratch {
	return treeScratch{cheapest: make([]key, nodes), component: make([]int32, nodes), parent: make([]int32, nodes)}
}

// oneTree finds the shortest 1-tree by Borůvka's method. It returns its weight less twice all penalties.
func (x *examiner) oneTree() (weight geo.Cost, connected bool) {
	x.work += int64(len(x.links))
	x.tree, x.roots, x.arcs = x.tree[:0], x.roots[:0], x.arcs[:0]
	for node := range x.hub {
		x.component[node], x.cheapest[node] = node, noKey
		x.roots = append(x.roots, node)
	}
	for position := range x.links[:x.spokes] {
		l, k := &x.links[position], x.keyOf(position)
		x.arcs = append(x.arcs, arc{key: k, a: l.a, b: l.b})
		x.cheapest[l.a], x.cheapest[l.b] = min(x.cheapest[l.a], k), min(x.cheapest[l.b], k)
	}
	for len(x.roots) > 1 {
		if !x.point() {
			return 0, false
		}
		x.unite()
	}
	first, second := key(noKey), key(noKey)
	for position := x.spokes; position < len(x.links); position++ {
		k := x.keyOf(position)
		first, second = min(first, k), min(second, max(first, k))
	}
	x.tree = append(x.tree, positionOf(first), positionOf(second))
	clear(x.degree)
	for _, position := range x.tree {
		l := &x.links[position]
		l.uses, weight = l.uses+1, weight+l.cost
		x.degree[l.a]++
		x.degree[l.b]++
	}
	for node, degree := range x.degree {
		weight += x.penalty[node] * geo.Cost(degree-2)
	}
	return weight, true
}

// point hangs each component under the one across its cheapest link. Of two that chose each other, the lower stays a
// root.
func (x *examiner) point() (connected bool) {
	for _, component := range x.roots {
		k := x.cheapest[component]
		if k == noKey {
			return false
		}
		l := &x.links[positionOf(k)]
		other := x.component[l.a] ^ x.component[l.b] ^ component
		if x.cheapest[other] == k && component < other {
			other = component
		} else {
			x.tree = append(x.tree, positionOf(k))
		}
		x.parent[component] = other
	}
	return true
}

// unite makes the next generation of components, and shows them the arcs that are left.
func (x *examiner) unite() {
	parent, cheapest, roots := x.parent, x.cheapest, x.roots[:0]
	for _, component := range x.roots {
		root := parent[component]
		for parent[root] != root {
			root = parent[root]
		}
		parent[component] = root
		if root == component {
			roots = append(roots, root)
			cheapest[root] = noKey
		}
	}
	x.roots = roots
	if len(roots) == 1 {
		return
	}
	for node, component := range x.component[:x.hub] {
		x.component[node] = parent[component]
	}
	arcs, kept := x.arcs, 0
	for _, e := range arcs {
		e.a, e.b = parent[e.a], parent[e.b]
		arcs[kept] = e
		if e.a != e.b {
			kept++
		}
	}
	x.arcs = arcs[:kept]
	for _, e := range x.arcs {
		cheapest[e.a], cheapest[e.b] = min(cheapest[e.a], e.key), min(cheapest[e.b], e.key)
	}
}
