package exact

import "geotour/geo"

// state is what a subset says of an edge.
type state uint8

//kernel:share
const (
	barred state = iota // no tour of the subset has it
	free
	forced // every tour has it
)

//kernel:share
const (
	// penaltyShift cuts a penalty to 32 bits.
	penaltyShift = 10
	statesInWord = 16
)

// subset is the tours that have some edges and lack others.
type subset struct {
	// words holds the inner nodes' penalties, which its parts start from, and then two bits for each edge.
	words []uint32
	// edge is the free one to split on.
	edge int32
}

// edge joins two nodes, the lower first.
//
//kernel:share
//kernel:aligned
type edge struct {
	cost geo.Cost
	a, b int32
}

// shortlist is the edges that a shorter tour may have. Those of the hub come last.
type shortlist struct {
	hub   int32
	edges []edge
}

func (l *shortlist) words() int { return int(l.hub) + (len(l.edges)+statesInWord-1)/statesInWord }

func (l *shortlist) stateOf(words []uint32, edge int32) state {
	return state(words[l.hub+edge/statesInWord] >> (edge % statesInWord * 2) & 3)
}

func (l *shortlist) setState(words []uint32, edge int32, to state) {
	word, shift := &words[l.hub+edge/statesInWord], edge%statesInWord*2
	*word = *word&^(3<<shift) | uint32(to)<<shift
}

// listAll returns all edges, and the subset of all tours.
func listAll(g *graph, penalty []geo.Cost) (*shortlist, subset) {
	l := &shortlist{hub: g.hub}
	var states []state
	for b := range g.hub + 1 {
		for a := range b {
			switch cost := g.cost(a, b); cost {
			case absent:
			case bond:
				l.edges, states = append(l.edges, edge{cost: 0, a: a, b: b}), append(states, forced)
			default:
				l.edges, states = append(l.edges, edge{cost: cost, a: a, b: b}), append(states, free)
			}
		}
	}
	all := subset{words: make([]uint32, l.words())}
	for node, p := range penalty {
		all.words[node] = uint32(p >> penaltyShift)
	}
	for k, s := range states {
		l.setState(all.words, int32(k), s)
	}
	return l, all
}

// narrowTo returns the list without the edges that a subset bars, and that subset on the new list.
func (l *shortlist) narrowTo(s subset) (*shortlist, subset) {
	narrow, kept := &shortlist{hub: l.hub}, []state(nil)
	for k, e := range l.edges {
		if state := l.stateOf(s.words, int32(k)); state != barred {
			narrow.edges, kept = append(narrow.edges, e), append(kept, state)
		}
	}
	same := subset{words: make([]uint32, narrow.words())}
	copy(same.words, s.words[:l.hub])
	for k, state := range kept {
		narrow.setState(same.words, int32(k), state)
	}
	return narrow, same
}

// cycleOf returns the nodes along a subset's forced edges, which are a tour, with the hub last.
func (l *shortlist) cycleOf(s subset) []int32 {
	both, at := make([]int32, l.hub+1), int32(0) // the exclusive or of a node's neighbours
	for k, e := range l.edges {
		if l.stateOf(s.words, int32(k)) == forced {
			both[e.a], both[e.b], at = both[e.a]^e.b, both[e.b]^e.a, e.a
		}
	}
	cycle := make([]int32, l.hub+1)
	for k, before := 0, l.hub; k < len(cycle); k++ {
		cycle[k], before, at = at, at, both[at]^before
	}
	return cycle
}
