package cvrp

import "geotour/geo"

// move is an accepted proposal. Kernel twin: Move.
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

func (m *moves) reset() { m.list, m.nodes, m.slacks = m.list[:0], m.nodes[:0], m.slacks[:0] }

// record adds a draft's edits to the list.
func (m *moves) record(d *draft, ticket int64) *move {
	nodes, slacks := len(m.nodes), len(m.slacks)
	for k := range d.savedNodes {
		at := d.savedNodes[k].at
		m.nodes = append(m.nodes, nodeEdit{d.nodes[at], at})
		m.nodes[len(m.nodes)-1].saved = 0
	}
	for k := range d.savedSlacks {
		before := &d.savedSlacks[k]
		m.slacks = append(m.slacks, slackEdit{d.slacks[before.route].usedSince(&before.slack), before.route})
	}
	m.list = append(m.list, move{ticket: ticket, change: d.change, nodes: m.nodes[nodes:], slacks: m.slacks[slacks:]})
	return &m.list[len(m.list)-1]
}

func (p *plan) apply(m *move) {
	for k := range m.nodes {
		p.nodes[m.nodes[k].at] = m.nodes[k].node
	}
	for k := range m.slacks {
		used := &m.slacks[k]
		p.slacks[used.route].add(used.load, used.length, used.stops)
	}
}
