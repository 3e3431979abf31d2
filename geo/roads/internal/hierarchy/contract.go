package hierarchy

import (
	"cmp"
	"math"
	"slices"

	"geotour/backend"
	"geotour/internal/hugepage"
)

const (
	// mostPairs bounds the arcs in times the arcs out of a node that is taken out.
	mostPairs = 1 << 14
	// sortedFrom is the length from which a list has its lightest arcs first, so that a search can leave out the rest.
	sortedFrom = 16
	// nodeWork is what settling a node takes, in arcs looked at.
	nodeWork = 12
	// patience lets a round go on that does not pay for itself, if so many like it are less work than the
	// searches that are left: it clears the way for later ones.
	patience = 4
)

type contraction struct {
	out, in [][]arc
	round   []int32

	run     *backend.Run
	workers []worker

	left     []int32  // the nodes that are still in
	priority []uint64 // the lowest of its neighbourhood leaves
	depth    []int32  // the longest chain of nodes taken out below it
	found    []span
}

// span locates the shortcuts of a node that leaves in this round.
type span struct{ worker, first, end int32 }

func (c *contraction) shortcutsOf(node int32) []shortcut {
	s := c.found[node]
	return c.workers[s.worker].shortcuts[s.first:s.end]
}

// New prepares a graph for so many searches. It takes nodes out in rounds, no two neighbours at once, until
// a round is more work than it spares those searches. The result does not depend on the threads.
func New(r *backend.Run, nodes int, edges []Edge, searches int) (*Hierarchy, error) {
	c := &contraction{
		round: slices.Repeat([]int32{inCore}, nodes), run: r, workers: make([]worker, r.Threads()),
		left: make([]int32, nodes), priority: make([]uint64, nodes), depth: make([]int32, nodes),
		found: make([]span, nodes),
	}
	hugepage.Advise(c.round)
	for k := range c.workers {
		c.workers[k].id = int32(k)
	}
	c.list(nodes, edges)
	if r.Err() != nil {
		return nil, r.Err()
	}
	r.For(nodes, 4096, func(_, lo, hi int) {
		for node := int32(lo); node < int32(hi); node++ {
			c.left[node] = node
			c.rate(node)
		}
	})
	size := int64(len(edges) + nodeWork*nodes) // the work of a search through all that is left
	for round := int32(0); len(c.left) > 0 && r.Err() == nil; round++ {
		before := len(c.left)
		work, arcs := c.takeOut(round)
		rest := arcs + int64(nodeWork*len(c.left))
		work += size
		if len(c.left) == before || work > (size-rest)*int64(searches) && work > rest*int64(searches)/patience {
			break
		}
		size = rest
		r.Report(1 - math.Log(float64(len(c.left)+1))/math.Log(float64(nodes+1)))
	}
	for _, node := range c.left {
		c.in[node] = nil
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return &Hierarchy{out: newLists(c.out), in: newLists(c.in), round: c.round}, nil
}

// list gives each node its arcs, with room for one more.
func (c *contraction) list(nodes int, edges []Edge) {
	var sides [2][][]arc
	c.run.For(2, 1, func(_, side, _ int) {
		ends := func(e *Edge) (own, other int32) {
			if side == 0 {
				return e.From, e.To
			}
			return e.To, e.From
		}
		counts, lists := make([]int32, nodes), hugepage.Make[[]arc](nodes)
		room := hugepage.Make[arc](len(edges) + nodes)
		for k := range edges {
			own, _ := ends(&edges[k])
			counts[own]++
		}
		for node, count := range counts {
			lists[node], room = room[:0:count+1], room[count+1:]
		}
		for k := 0; k < len(edges) && (k%(1<<16) != 0 || c.run.Err() == nil); k++ {
			if own, other := ends(&edges[k]); own != other {
				lists[own] = append(lists[own], arc{other: other, via: ^int32(k), Weight: edges[k].Weight})
			}
		}
		sides[side] = lists
	})
	c.out, c.in = sides[0], sides[1]
	c.run.For(nodes, 4096, func(id, lo, hi int) {
		for node := lo; node < hi; node++ {
			c.out[node], c.in[node] = c.workers[id].bestOf(c.out[node], nodes), c.workers[id].bestOf(c.in[node], nodes)
		}
	})
}

// bestOf keeps the best arc to each neighbour.
func (w *worker) bestOf(arcs []arc, nodes int) []arc {
	if len(arcs) < 2 {
		return arcs
	}
	w.reset(nodes)
	kept := arcs[:0]
	for _, a := range arcs {
		if l := &w.labels[a.other]; l.stamp != w.stamp {
			l.stamp, l.note = w.stamp, int32(len(kept))
			kept = append(kept, a)
		} else if a.Less(kept[l.note].Weight) {
			kept[l.note] = a
		}
	}
	if len(kept) >= sortedFrom {
		slices.SortFunc(kept, func(a, b arc) int { return cmp.Or(cmp.Compare(a.First, b.First), int(a.other-b.other)) })
	}
	return kept
}

// rate prefers nodes with few arcs, and spreads the contraction evenly.
func (c *contraction) rate(node int32) {
	in, out := len(c.in[node]), len(c.out[node])
	if in*out > mostPairs {
		c.priority[node] = math.MaxUint64
		return
	}
	const forArcs, forDepth, shuffle = 256, 24, 2654435761
	rating := forArcs*in*out/max(in+out, 1) + forDepth*int(c.depth[node])
	c.priority[node] = uint64(rating)<<32 | uint64(uint32(node)*shuffle) // without ties
}

func (c *contraction) leavesNow(node int32) bool {
	own := c.priority[node]
	for k := range c.out[node] {
		if c.priority[c.out[node][k].other] < own {
			return false
		}
	}
	for k := range c.in[node] {
		if c.priority[c.in[node][k].other] < own {
			return false
		}
	}
	return own != math.MaxUint64
}

// takeOut runs a round, and returns its work and the arcs that are left.
func (c *contraction) takeOut(round int32) (work, arcs int64) {
	c.eachLeft(512, func(_ *worker, node int32) {
		if c.leavesNow(node) {
			c.round[node] = round
		}
	})
	c.eachLeft(min(max(len(c.left)/64/len(c.workers), 8), 256), func(w *worker, node int32) {
		if c.round[node] == round {
			first := len(w.shortcuts)
			c.findShortcuts(w, node)
			c.found[node] = span{worker: w.id, first: int32(first), end: int32(len(w.shortcuts))}
		}
	})
	c.eachLeft(256, func(w *worker, node int32) {
		if c.round[node] == inCore {
			c.repair(w, node)
			w.arcsLeft += int64(len(c.out[node]))
		}
	})
	c.left = slices.DeleteFunc(c.left, func(node int32) bool { return c.round[node] == round })
	for k := range c.workers {
		w := &c.workers[k]
		work, arcs = work+w.work, arcs+w.arcsLeft
		w.work, w.arcsLeft, w.shortcuts = 0, 0, w.shortcuts[:0]
	}
	return work, arcs
}

func (c *contraction) eachLeft(grain int, body func(w *worker, node int32)) {
	c.run.For(len(c.left), grain, func(id, lo, hi int) {
		for _, node := range c.left[lo:hi] {
			body(&c.workers[id], node)
		}
	})
}

// repair replaces a node's arcs with those that have just left by their shortcuts.
func (c *contraction) repair(w *worker, node int32) {
	changed := false
	for side, list := range [2]*[]arc{&c.out[node], &c.in[node]} {
		if !slices.ContainsFunc(*list, func(a arc) bool { return c.round[a.other] != inCore }) {
			continue
		}
		arcs := w.arcs[:0]
		for _, a := range *list {
			if c.round[a.other] == inCore {
				arcs = append(arcs, a)
				continue
			}
			c.depth[node] = max(c.depth[node], c.depth[a.other]+1)
			for _, s := range c.shortcutsOf(a.other) {
				if side == 0 && s.from == node {
					arcs = append(arcs, arc{other: s.to, via: a.other, Weight: s.Weight})
				} else if side == 1 && s.to == node {
					arcs = append(arcs, arc{other: s.from, via: a.other, Weight: s.Weight})
				}
			}
		}
		*list, w.arcs = append((*list)[:0], w.bestOf(arcs, len(c.out))...), arcs
		changed = true
	}
	if changed {
		c.rate(node)
	}
}
