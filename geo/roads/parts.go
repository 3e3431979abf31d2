package roads

import (
	"slices"

	"geotour/backend"
	"geotour/geo/roads/internal/hierarchy"
	"geotour/internal/integers"
)

// A scrap is a bit of road without a round trip to any sizeable part of the network, such as a car park whose
// entrance is private, or a one-way dead end. It is below both of these.
const (
	scrapMetres = 5000
	scrapShare  = 0.01 // of the largest part
)

// standing is how well a link is connected.
type standing uint8

const (
	scrap standing = iota
	sizeable
	sound // it lies within a sizeable part
)

// parts tells what is connected.
type parts struct {
	island   sets    // junctions that are joined, if directions did not count
	part     []int32 // by junction: those with one number can reach each other
	standing []standing
	// isInMain says by link whether the restrictions leave a way to it from the largest part, and a way back. It is
	// empty without restrictions.
	isInMain []bool
}

func (n *network) findParts(r *backend.Run) parts {
	p := parts{island: newSets(len(n.junctions)), standing: make([]standing, len(n.links))}
	eachLink := func(body func(k int, l *link)) {
		r.Among(1, len(n.links), 1<<14, func(_, lo, hi int) {
			for k := lo; k < hi; k++ {
				body(k, &n.links[k])
			}
		})
	}
	eachLink(func(_ int, l *link) {
		if l.isTwoWay() {
			p.island.unite(l.ends)
		}
	})
	var oneWays [][2]int32 // between the sets that two-way links have made
	eachLink(func(_ int, l *link) {
		if from, to := p.island.find(l.ends[0]), p.island.find(l.ends[1]); from != to {
			if l.pace[0] == 0 {
				from, to = to, from
			}
			oneWays = append(oneWays, [2]int32{from, to})
		}
	})
	strong := strongParts(r, len(n.junctions), oneWays)
	p.part = make([]int32, len(n.junctions))
	for junction := range p.part {
		p.part[junction] = strong[p.island.find(int32(junction))]
	}
	for _, ends := range oneWays {
		p.island.unite(ends)
	}
	for junction := range p.island {
		p.island[junction] = p.island.find(int32(junction))
	}

	lengths := make([]float64, len(n.junctions))
	eachLink(func(_ int, l *link) {
		if part := p.part[l.ends[0]]; part == p.part[l.ends[1]] {
			lengths[part] += n.along[l.last]
		}
	})
	least, rest := min(scrapMetres*n.scale, scrapShare*slices.Max(lengths)), newSets(len(n.junctions))
	eachLink(func(k int, l *link) {
		if part := p.part[l.ends[0]]; part == p.part[l.ends[1]] && lengths[part] >= least {
			p.standing[k] = sound
		} else {
			rest.unite(l.ends)
		}
	})
	clear(lengths)
	eachLink(func(k int, l *link) {
		if p.standing[k] != sound {
			lengths[rest.find(l.ends[0])] += n.along[l.last]
		}
	})
	eachLink(func(k int, l *link) {
		if p.standing[k] != sound && lengths[rest.find(l.ends[0])] >= least {
			p.standing[k] = sizeable
		}
	})
	return p
}

// mainPart says by node whether the largest group of nodes that reach each other leads to it, and it to that group.
type mainPart struct{ fed, drained []bool }

// findTraps takes links for scraps that would be a part of the largest group but for restrictions.
func (n *Network) findTraps(r *backend.Run, edges []hierarchy.Edge) mainPart {
	nodes, arcs := len(n.turns.starts)-1, make([][2]int32, len(edges))
	for k, e := range edges {
		arcs[k] = [2]int32{e.From, e.To}
	}
	sizes, main := make([]int32, nodes), int32(0)
	for _, part := range strongParts(r, nodes, arcs) {
		if sizes[part]++; sizes[part] > sizes[main] {
			main = part
		}
	}
	fed, drained := reachedFrom(main, nodes, arcs, 0), reachedFrom(main, nodes, arcs, 1)
	n.isInMain = make([]bool, len(n.links))
	for k, e := range edges {
		if link := n.turns.items[k].into.link(); fed[e.From] {
			leadsBack := func(a arc) bool { return n.isOpen(a) && drained[n.arrivals[a].node] }
			n.isInMain[link] = leadsBack(arcOf(link, 0)) || leadsBack(arcOf(link, 1))
		}
	}
	beyond, _ := slices.BinarySearch(n.firstNode, main+1)
	for k, l := range n.links {
		if !n.isInMain[k] && n.standing[k] == sound && n.part[l.ends[0]] == n.part[beyond-1] {
			n.standing[k] = scrap
		}
	}
	return mainPart{fed: fed, drained: drained}
}

// reachedFrom marks the nodes that arcs lead to from one. They begin at their side 0, or backwards at side 1.
func reachedFrom(start int32, nodes int, arcs [][2]int32, side int) []bool {
	heads, next := make([]int32, nodes), make([]int32, len(arcs)) // chains of an arc plus one
	for k, arc := range arcs {
		next[k], heads[arc[side]] = heads[arc[side]], int32(k+1)
	}
	reached, waiting := make([]bool, nodes), append(make([]int32, 0, nodes), start)
	for reached[start] = true; len(waiting) > 0; waiting = waiting[1:] {
		for k := heads[waiting[0]]; k != 0; k = next[k-1] {
			if node := arcs[k-1][1-side]; !reached[node] {
				reached[node], waiting = true, append(waiting, node)
			}
		}
	}
	return reached
}

func (l *link) isTwoWay() bool { return l.pace[0] > 0 && l.pace[1] > 0 }

// sets is a union-find forest.
type sets []int32

func newSets(n int) sets { return integers.Below[int32](n) }

func (s sets) find(k int32) int32 {
	for s[k] != k {
		s[k] = s[s[k]]
		k = s[k]
	}
	return k
}

func (s sets) unite(pair [2]int32) {
	a, b := s.find(pair[0]), s.find(pair[1])
	s[max(a, b)] = min(a, b)
}

// strongParts names each node's strongly connected component by one of its nodes. It is Tarjan's algorithm
// without recursion.
func strongParts(r *backend.Run, nodes int, arcs [][2]int32) []int32 {
	heads, next := make([]int32, nodes), make([]int32, len(arcs)) // chains of an arc plus one
	for k, arc := range arcs {
		next[k], heads[arc[0]] = heads[arc[0]], int32(k+1)
	}
	const placed = 1<<31 - 1
	part, order, low := make([]int32, nodes), make([]int32, nodes), make([]int32, nodes)
	var path, open []int32
	var root, met int32
	for steps := 0; int(root) < nodes && (steps%(1<<16) != 0 || r.Err() == nil); steps++ {
		if len(path) == 0 {
			if order[root] != 0 {
				root++
				continue
			}
			path = append(path, root)
		}
		node := path[len(path)-1]
		if order[node] == 0 {
			met++
			order[node], low[node] = met, met
			open = append(open, node)
		}
		if k := heads[node]; k != 0 {
			if to := arcs[k-1][1]; order[to] == 0 {
				path = append(path, to) // the arc is looked at again afterwards
			} else {
				low[node], heads[node] = min(low[node], low[to]), next[k-1]
			}
			continue
		}
		for path = path[:len(path)-1]; low[node] == order[node]; open = open[:len(open)-1] {
			member := open[len(open)-1]
			part[member], low[member] = node, placed
		}
	}
	return part
}
