package cover

import "slices"

// A cover is a matching of each node with its successor, so augmenting paths give cycles to stops that are alone.

// matcher changes a cover in place.
type matcher struct {
	*graph
	next, before []int32
	cameFrom     []int32 // by node: the one that would take its successor
	seenBy       []int32 // by node: one more than the stop whose search has reached it last
	waiting      []int32
}

// match puts the stops that are alone into cycles, but for those given up. It returns the first few that it cannot, of
// which there are none if some cover has them all in cycles.
func (g *graph) match(next []int32, givenUp []bool, stopped func() bool) (alone []int32) {
	const mostFailures = 64 // each may look at all legs
	m := matcher{
		graph: g, next: next, before: inverse(next),
		cameFrom: make([]int32, len(next)), seenBy: make([]int32, len(next)),
	}
	for stop := int32(len(g.trips)); stop < g.nodes() && len(alone) < mostFailures; stop++ {
		if next[stop] == stop && !givenUp[stop] && (stopped() || !m.augment(stop)) {
			alone = append(alone, stop)
		}
	}
	return alone
}

// choices returns the successors that a node may have. A vehicle that stays idle is its own.
func (g *graph) choices(node int32) []int32 {
	if g.isVehicle(node) {
		return append(slices.Clip(g.out[node]), node)
	}
	return g.out[node]
}

func inverse(next []int32) []int32 {
	before := make([]int32, len(next))
	for from, to := range next {
		before[to] = int32(from)
	}
	return before
}

// augment lets a stop take another node's successor, that node a third one's, and so on, until one takes the stop.
func (m *matcher) augment(stop int32) bool {
	m.waiting = append(m.waiting[:0], stop)
	for k := 0; k < len(m.waiting); k++ {
		from := m.waiting[k]
		for _, to := range m.choices(from) {
			if to == stop {
				m.shift(from, stop)
				return true
			}
			if loser := m.before[to]; m.seenBy[loser] != stop+1 {
				m.seenBy[loser], m.cameFrom[loser] = stop+1, from
				m.waiting = append(m.waiting, loser)
			}
		}
	}
	return false
}

// shift hands the successors back along the search's way from its last node.
func (m *matcher) shift(last, stop int32) {
	for from, to := last, stop; ; from = m.cameFrom[from] {
		m.before[to] = from
		m.next[from], to = to, m.next[from]
		if from == stop {
			return
		}
	}
}

// dropUnmatchable takes a cover with no stop alone, and drops the legs that no such cover has (Dulmage and Mendelsohn).
func (g *graph) dropUnmatchable(next []int32) {
	before, takesFrom := inverse(next), make([][]int32, len(next))
	for from := range g.nodes() {
		for _, to := range g.choices(from) {
			takesFrom[from] = append(takesFrom[from], before[to])
		}
	}
	component := strongComponents(takesFrom)
	for from := range g.out {
		g.out[from] = slices.DeleteFunc(g.out[from], func(to int32) bool {
			return component[from] != component[before[to]]
		})
	}
}

// strongComponents gives the same number to nodes that reach each other (Kosaraju).
func strongComponents(out [][]int32) []int32 {
	var finished []int32
	var spread func(legs [][]int32, marks []int32, node, mark int32)
	spread = func(legs [][]int32, marks []int32, node, mark int32) {
		if marks[node] != 0 {
			return
		}
		marks[node] = mark
		for _, to := range legs[node] {
			spread(legs, marks, to, mark)
		}
		finished = append(finished, node)
	}
	seen, component, in := make([]int32, len(out)), make([]int32, len(out)), reversed(out)
	for node := range out {
		spread(out, seen, int32(node), 1)
	}
	for _, node := range slices.Backward(finished) {
		spread(in, component, node, node+1)
	}
	return component
}
