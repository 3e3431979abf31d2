package roads

import (
	"cmp"
	"slices"
)

// A route that calls at a stop within a restriction is still bound by it when it leaves. But a leg cannot know the one
// before. So such a stop is left only in ways that are lawful after any arrival, and an arrival that would leave it
// no good way out is refused.

// spot is where on an arc a stop lies: within it, or at the junction that a leg leaves or reaches by it.
type spot int32

func onArc(a arc) spot      { return 2 * spot(a) }
func atJunction(a arc) spot { return 2*spot(a) + 1 }

// passage is a spot, and the node at the end of its arc, which tells how a leg has come there.
type passage struct {
	spot
	node int32
}

const noNode = -1

func (p passage) compare(q passage) int {
	return cmp.Or(cmp.Compare(p.spot, q.spot), cmp.Compare(p.node, q.node))
}

// calls has what differs for a stop that routes go on from. Both lists are sorted.
type calls struct {
	exits    []passage // with noNode if closed
	refusals []passage
}

// firstAt finds a spot among sorted passages.
func firstAt(passages []passage, s spot) (k int, found bool) {
	return slices.BinarySearchFunc(passages, s, func(p passage, s spot) int { return cmp.Compare(p.spot, s) })
}

// exitNode returns the node that a leg heads for from a spot, in place of the usual one.
func (c *calls) exitNode(s spot, usual int32) int32 {
	if k, found := firstAt(c.exits, s); found {
		return c.exits[k].node
	}
	return usual
}

func (c *calls) refuses(p passage) bool {
	_, found := slices.BinarySearchFunc(c.refusals, p, passage.compare)
	return found
}

// differsAtJunction reports whether an arm is special to a stop at its junction.
func (c *calls) differsAtJunction(arm arc) bool {
	_, hasExit := firstAt(c.exits, atJunction(arm))
	_, hasRefusal := firstAt(c.refusals, atJunction(arm.reversed()))
	return hasExit || hasRefusal
}

// exit is a way out of a stop, and the history that it has to assume.
type exit struct {
	arc
	history int32
}

// callPlanner makes a network's calls.
type callPlanner struct {
	*Network
	*restrictions
	mainPart
}

func (n *Network) planCalls(r *restrictions, main mainPart) {
	p := callPlanner{Network: n, restrictions: r, mainPart: main}
	byJunction, byLink := map[int32][]int32{}, map[int32][]int32{}
	for _, k := range p.drivenHistories() {
		h := &r.histories[k]
		byJunction[n.head(h.last)] = append(byJunction[n.head(h.last)], k)
		if h.before != noHistory {
			byLink[h.last.link()] = append(byLink[h.last.link()], k)
		}
	}
	for junction, arrivals := range byJunction {
		p.settle(n.arms.of(junction), arrivals, atJunction, p.turnInto)
	}
	for link, arrivals := range byLink {
		p.settle([]arc{arcOf(link, 0), arcOf(link, 1)}, arrivals, onArc, p.goOnAlong)
	}
	slices.SortFunc(n.exits, passage.compare)
	slices.SortFunc(n.refusals, passage.compare)
}

// drivenHistories returns those whose arcs are open: first those that the main part leads to.
func (p callPlanner) drivenHistories() []int32 {
	var fed, others []int32
	isDriven := make([]bool, len(p.histories))
	for k, h := range p.histories {
		isDriven[k] = p.isOpen(h.last) && (h.before == noHistory || isDriven[h.before])
		if isDriven[k] && p.fed[p.nodeOf[k]] {
			fed = append(fed, int32(k))
		} else if isDriven[k] {
			others = append(others, int32(k))
		}
	}
	return append(fed, others...)
}

// departure returns the history of one who has come to a stop with another, and leaves along an arc, if that is lawful.
type departure func(history int32, a arc) (next int32, isLawful bool)

func (p callPlanner) turnInto(history int32, a arc) (next int32, isLawful bool) {
	return p.after(history, a), p.allows(history, a)
}

func (p callPlanner) goOnAlong(history int32, a arc) (next int32, isLawful bool) {
	if p.histories[history].last != a { // it turns round
		return noHistory, true
	}
	return history, true
}

// settle narrows the ways out of one place by each arrival in turn.
func (p callPlanner) settle(arcs []arc, arrivals []int32, spotOn func(arc) spot, leave departure) {
	var exits []exit
	for _, a := range arcs {
		if p.isOpen(a) {
			exits = append(exits, exit{arc: a, history: p.after(noHistory, a)})
		}
	}
	for _, history := range arrivals {
		if left := p.narrowed(exits, history, leave); p.worth(left) == p.worth(exits) {
			exits = left
		} else {
			p.refusals = append(p.refusals, passage{spot: spotOn(p.histories[history].last), node: p.nodeOf[history]})
		}
	}
	for _, a := range arcs {
		node := int32(noNode)
		if k := slices.IndexFunc(exits, func(e exit) bool { return e.arc == a }); k >= 0 {
			node = p.nodeAfter(exits[k])
		}
		if p.isOpen(a) && node != p.arrivals[a].node {
			p.exits = append(p.exits, passage{spot: spotOn(a), node: node})
		}
	}
}

// narrowed returns the exits that also serve an arrival. Of two histories, the one that ends in the other binds more.
func (p callPlanner) narrowed(exits []exit, arrival int32, leave departure) (left []exit) {
	for _, e := range exits {
		switch next, isLawful := leave(arrival, e.arc); {
		case !isLawful:
		case p.endsIn(e.history, next):
			left = append(left, e)
		case p.endsIn(next, e.history):
			left = append(left, exit{arc: e.arc, history: next})
		}
	}
	return left
}

// worth is 2 if some exit leads to the main part, and else 1 if there is any.
func (p callPlanner) worth(exits []exit) int {
	if slices.ContainsFunc(exits, func(e exit) bool { return p.drained[p.nodeAfter(e)] }) {
		return 2
	}
	return min(len(exits), 1)
}

func (p callPlanner) nodeAfter(e exit) int32 {
	if e.history == noHistory {
		return p.arrivals[e.arc].node
	}
	return p.nodeOf[e.history]
}
