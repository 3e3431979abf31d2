package cvrp

import "geotour/geo"

// A proposal that would touch more is given up.
const maxNodes, maxRoutes = 224, 12 //kernel:share

// draft is one thread's copy of the plan. A proposal edits it in place, and is then undone; what it touches is
// marked and set aside for that. Kernel twin: Draft, which lays edits over the shared plan.
type draft struct {
	*model
	plan
	change      geo.Cost // in the plan's cost
	savedNodes  []nodeEdit
	savedSlacks []slackEdit
}

type nodeEdit struct {
	node
	at int32
}

type slackEdit struct {
	slack
	route int32
}

// editNode returns a node to be changed.
func (d *draft) editNode(at int32) *node {
	n := &d.nodes[at]
	if n.tag == 0 {
		d.savedNodes = append(d.savedNodes, nodeEdit{node: *n, at: at})
		n.tag = int32(len(d.savedNodes))
	}
	return n
}

// editSlack returns a route's slack to be changed.
func (d *draft) editSlack(route int32) *slack {
	r := &d.slacks[route]
	if r.mark == untouched {
		d.savedSlacks = append(d.savedSlacks, slackEdit{slack: *r, route: route})
		r.mark = edited
	}
	return r
}

// isFull reports whether another string of so many stops, or with 0 an insertion, might not fit.
func (d *draft) isFull(stops int32) bool {
	return len(d.savedNodes)+int(stops)+2 > maxNodes || len(d.savedSlacks) == maxRoutes
}

// join makes to follow from.
func (d *draft) join(from, to int32, cost geo.Cost) {
	a := d.editNode(from)
	a.next, a.toNext = to, cost
	b := d.editNode(to)
	b.prev, b.fromPrev = from, cost
}

// isValid reports whether the edits change anything, and keep every limit.
func (d *draft) isValid() bool {
	for k := range d.savedSlacks {
		if !d.slacks[d.savedSlacks[k].route].holds() {
			return false
		}
	}
	for k := range d.savedNodes {
		if before := &d.savedNodes[k]; d.nodes[before.at].next != before.next {
			return true
		}
	}
	return false
}

// moreFines returns what the edits add to the fines.
func (d *draft) moreFines() (more geo.Cost) {
	for k := 0; d.give > 0 && k < len(d.savedSlacks); k++ {
		before := &d.savedSlacks[k]
		more += d.slacks[before.route].fine(d.give) - before.fine(d.give)
	}
	return more
}

// stays reports whether a node is where it was: unchanged, and tied by unchanged ones on one side to a depot or to a
// node that the draft has not touched. Those within a string that has moved along its route are unchanged too, but two
// such strings might each move into the other.
func (d *draft) stays(at int32, s side) bool {
	for n := &d.nodes[at]; n.tag != 0; n = &d.nodes[at] {
		if !n.hasLinksOf(&d.savedNodes[n.tag-1].node) {
			return false
		}
		if at >= d.stops {
			break
		}
		at, _ = n.step(s)
	}
	return true
}

func (d *draft) undo() {
	for k := range d.savedNodes {
		before := &d.savedNodes[k]
		d.nodes[before.at] = before.node
	}
	for k := range d.savedSlacks {
		before := &d.savedSlacks[k]
		d.slacks[before.route] = before.slack
	}
	d.savedNodes = d.savedNodes[:0]
	d.savedSlacks, d.change = d.savedSlacks[:0], 0
}

// move is an accepted proposal. Kernel twin: deviceMove.
type move struct {
	ticket int64
	change geo.Cost
	nodes  []nodeEdit  // as it leaves them
	slacks []slackEdit // what it adds to each route
	won    bool
}

// moves is a list of moves with the memory of their edits.
type moves struct {
	list   []move
	nodes  []nodeEdit
	slacks []slackEdit
}

func (m *moves) reset() { *m = moves{list: m.list[:0], nodes: m.nodes[:0], slacks: m.slacks[:0]} }

// record adds a draft's edits to the list, without the nodes that stay, as each would have to be claimed.
func (m *moves) record(d *draft, ticket int64) *move {
	nodes, slacks := len(m.nodes), len(m.slacks)
	for k := range d.savedNodes {
		at := d.savedNodes[k].at
		if d.stays(at, forward) || d.stays(at, backward) {
			continue
		}
		m.nodes = append(m.nodes, nodeEdit{node: d.nodes[at], at: at})
		m.nodes[len(m.nodes)-1].tag = 0
	}
	for k := range d.savedSlacks {
		before := &d.savedSlacks[k]
		used := d.slacks[before.route].usedSince(before.slack)
		m.slacks = append(m.slacks, slackEdit{slack: used, route: before.route})
	}
	m.list = append(m.list, move{ticket: ticket, change: d.change, nodes: m.nodes[nodes:], slacks: m.slacks[slacks:]})
	return &m.list[len(m.list)-1]
}

// apply returns how many more routes are overloaded.
func (p *plan) apply(m *move) (overloaded int64) {
	for k := range m.nodes {
		p.nodes[m.nodes[k].at] = m.nodes[k].node
	}
	for k := range m.slacks {
		used := &m.slacks[k]
		r := &p.slacks[used.route]
		overloaded += overloadsMore(r.load, used.load, p.give)
		r.add(used.load, used.length, used.stops)
	}
	return overloaded
}
