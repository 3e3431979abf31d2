package roads

import (
	"fmt"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
)

// graph has the ways on from each junction. A junction is one node, or several where that depends on how one has come
// there. An edge is a turn, the arc that follows, and the arrival at its end.
type graph struct {
	arms      grouped[arc]  // by junction
	firstNode []int32       // by junction, and one beyond
	turns     grouped[turn] // by node; an edge has the index of its turn
	arrivals  []arrival     // by arc
}

// toll is what a turn or an arrival costs.
type toll struct{ milliseconds, entries int32 }

type turn struct {
	into arc
	node int32 // that it leads to
	toll
}

// arrival is at the end of an arc, for a way that begins on it.
type arrival struct {
	node int32
	toll
}

// entryWeight is what an entry adds to a weight's First, above any length or time.
const entryWeight = hierarchy.Far

// weigh returns the weight of a toll and of a part of an arc, between two distances from its beginning. Times are
// rounded from a link's start, so that the parts of an arc add up to the whole.
func (n *Network) weigh(t toll, a arc, from, to geo.Cost) hierarchy.Weight {
	l := &n.links[a.link()]
	if a.side() == 1 {
		from, to = n.lengthOf(l)-to, n.lengthOf(l)-from
	}
	pace := l.pace[a.side()]
	w := hierarchy.Weight{
		First:  int64(to - from),
		Second: int64(rounded(float64(to)*pace)-rounded(float64(from)*pace)) + int64(t.milliseconds),
	}
	if n.fastest {
		w.First, w.Second = w.Second, w.First
	}
	w.First += int64(t.entries) * entryWeight
	return w
}

func (t toll) plus(other toll) toll {
	return toll{milliseconds: t.milliseconds + other.milliseconds, entries: t.entries + other.entries}
}

// state is what a node knows of how one has come to its junction.
type state struct {
	by         arc // at a strict junction, and else -1
	history    int32
	access     Access
	isCrossing bool
}

// deadEndTurns is what it takes to turn round in a dead end, in turns.
const deadEndTurns = 4

// grapher makes a network's graph.
type grapher struct {
	*Network
	*restrictions
	turnTime int32 // milliseconds
	roles    []role
	isStrict []bool  // by junction
	states   []state // by node
}

// makeGraph returns the edges.
func (n *Network) makeGraph(run *backend.Run, r *restrictions, turnSeconds float64) ([]hierarchy.Edge, error) {
	g := &grapher{
		Network: n, restrictions: r, turnTime: int32(rounded(turnSeconds * TimeScale)),
		roles: make([]role, len(n.arms.items)), isStrict: r.markStrict(n.network, &n.arms),
	}
	r.nodeOf = make([]int32, len(r.histories))
	if g.turnTime > 0 {
		run.For(len(n.junctions), 1024, func(_, lo, hi int) {
			for junction := lo; junction < hi; junction++ {
				n.castRoles(n.arms.of(int32(junction)), g.roles)
			}
		})
	}
	most := g.addNodes(run)
	if err := run.Err(); err != nil {
		return nil, err
	}
	const bytesPerEdge = hierarchy.BytesPerEdge + 44 // with the edge itself and its turn
	bytes := len(g.states)*(hierarchy.BytesPerNode+run.Threads()*hierarchy.SearchBytesPerNode) + most*bytesPerEdge
	what := fmt.Sprintf("a road network of %d junctions", len(n.junctions))
	if err := run.ClaimMemory(what, uint64(bytes)); err != nil {
		return nil, err
	}
	edges := make([]hierarchy.Edge, 0, most)
	n.turns = grouped[turn]{starts: make([]int32, 1, len(g.states)+1), items: make([]turn, 0, most)}
	inOrder(run, len(n.junctions), func(junction int) {
		for node := n.firstNode[junction]; node < n.firstNode[junction+1]; node++ {
			edges = g.addEdges(edges, node, n.arms.of(int32(junction)))
			n.turns.starts = append(n.turns.starts, int32(len(edges)))
		}
	})
	return edges, run.Err()
}

// addNodes returns how many edges they can have.
func (g *grapher) addNodes(run *backend.Run) (edges int) {
	longer := map[int32][]int32{} // by junction: the histories of several arcs that end there
	for k, h := range g.histories {
		if h.before != noHistory {
			longer[g.head(h.last)] = append(longer[g.head(h.last)], int32(k))
		}
	}
	g.firstNode, g.arrivals = make([]int32, len(g.junctions)+1), make([]arrival, len(g.arms.items))
	inOrder(run, len(g.junctions), func(junction int) {
		arms, first := g.arms.of(int32(junction)), len(g.states)
		for _, arm := range arms {
			if by := arm.reversed(); g.isOpen(by) {
				g.addArrival(by, g.stateAfter(by, arms), first)
			}
		}
		if len(g.states) == first { // for a stop that lies here
			g.states = append(g.states, state{by: -1, history: noHistory})
		}
		if g.isStrict[junction] {
			for _, k := range longer[int32(junction)] {
				s := g.stateAfter(g.histories[k].last, arms)
				s.history, g.nodeOf[k] = k, int32(len(g.states))
				g.states = append(g.states, s)
			}
		}
		g.firstNode[junction+1] = int32(len(g.states))
		edges += (len(g.states) - first) * len(arms)
	})
	return edges
}

// stateAfter forgets what cannot matter at the junction, so that more arrivals share a node.
func (g *grapher) stateAfter(by arc, arms []arc) state {
	l := &g.links[by.link()]
	s := state{
		by: -1, history: noHistory,
		access: max(l.access, l.gates[by.side()]), isCrossing: g.roles[by.reversed()] == crossing,
	}
	if g.isStrict[g.head(by)] {
		s.by, s.history = by, g.after(noHistory, by)
		return s
	}
	if s.access != Public && len(arms) > 1 && len(arms) <= mostArms {
		ahead := Public
		for _, arm := range arms {
			if arm != by.reversed() || g.isStrict[g.head(arm)] { // only after a strict junction can a U-turn pay
				ahead = max(ahead, g.accessOf(arm))
			}
		}
		s.access = min(s.access, ahead)
	}
	return s
}

// addArrival finds a node among those of the junction, which begin at first, or adds one.
func (g *grapher) addArrival(by arc, s state, first int) {
	node := first + slices.Index(g.states[first:], s)
	if node < first {
		node, g.states = len(g.states), append(g.states, s)
	}
	if s.history != noHistory {
		g.nodeOf[s.history] = int32(node)
	}
	l := &g.links[by.link()]
	t := toll{milliseconds: l.waits[by.side()], entries: entries(l.access, l.gates[by.side()])}
	if len(g.arms.of(g.head(by))) == 1 {
		t.milliseconds += deadEndTurns * g.turnTime
	} else if g.roles[by.reversed()] == sideRoad {
		t.milliseconds += g.turnTime
	}
	g.arrivals[by] = arrival{node: int32(node), toll: t}
}

func (g *grapher) addEdges(edges []hierarchy.Edge, node int32, arms []arc) []hierarchy.Edge {
	s := &g.states[node]
	for _, arm := range arms {
		if !g.isOpen(arm) || !g.allows(s.history, arm) || arm == s.by.reversed() && g.canGoOn(s, arms) {
			continue
		}
		t := toll{entries: entries(s.access, g.accessOf(arm))}
		if s.isCrossing && g.roles[arm] != crossing {
			t.milliseconds += g.turnTime
		}
		if g.roles[arm] == sideRoad || g.roles[arm] == crossing && !s.isCrossing {
			t.milliseconds += g.turnTime
		}
		there := g.arrivals[arm]
		if s.history != noHistory {
			if next := g.after(s.history, arm); next != noHistory {
				there.node = g.nodeOf[next]
			}
		}
		w := g.weigh(t.plus(there.toll), arm, 0, g.lengthOf(&g.links[arm.link()]))
		g.turns.items = append(g.turns.items, turn{into: arm, node: there.node, toll: t})
		edges = append(edges, hierarchy.Edge{From: node, To: there.node, Weight: w})
	}
	return edges
}

// canGoOn reports whether there is another way than back, on a road that is as open.
func (g *grapher) canGoOn(s *state, arms []arc) bool {
	return slices.ContainsFunc(arms, func(arm arc) bool {
		return arm != s.by.reversed() && g.isOpen(arm) && g.accessOf(arm) <= s.access && g.allows(s.history, arm)
	})
}
