package hierarchy

import "slices"

// Finder finds single paths, for one thread.
type Finder struct {
	up, down search
}

// Path returns the edges of a best path by their indices, and its weight, which is Never if there is none.
func (f *Finder) Path(h *Hierarchy, from, to int32) ([]int32, Weight) {
	f.up.begin(len(h.out), from)
	f.down.begin(len(h.in), to)
	best, top := Never, int32(-1)
	advance := func(own, other *search, arcs [][]arc) {
		node := own.pop()
		if node < 0 || own.labels[node].First > best.First {
			own.queue = own.queue[:0]
			return
		}
		if rest := other.labels[node]; rest.stamp == other.stamp {
			if w := own.labels[node].plus(rest.Weight); w.less(best) {
				best, top = w, node
			}
		}
		own.relax(node, arcs[node])
	}
	for len(f.up.queue)+len(f.down.queue) > 0 {
		advance(&f.up, &f.down, h.out)
		advance(&f.down, &f.up, h.in)
	}
	if top < 0 {
		return nil, Never
	}
	var climb, edges []int32
	for node := top; node >= 0; node = f.up.labels[node].note {
		climb = append(climb, node)
	}
	for k := len(climb) - 1; k > 0; k-- {
		edges = h.unpack(edges, climb[k], climb[k-1])
	}
	for node := top; node != to; node = f.down.labels[node].note {
		edges = h.unpack(edges, node, f.down.labels[node].note)
	}
	return edges, best
}

// unpack appends the edges that the arc between two nodes stands for.
func (h *Hierarchy) unpack(edges []int32, from, to int32) []int32 {
	arcs, other := h.out[from], to
	if h.round[to] < h.round[from] {
		arcs, other = h.in[to], from
	}
	via := arcs[slices.IndexFunc(arcs, func(a arc) bool { return a.other == other })].via
	if via < 0 {
		return append(edges, ^via)
	}
	return h.unpack(h.unpack(edges, from, via), via, to)
}
