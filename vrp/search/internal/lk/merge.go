package lk

import (
	"cmp"
	"slices"

	"geotour/geo"
)

// proposal changes a ring into another tour.
type proposal struct {
	joins  []join  // none for no change
	cuts   []int32 // the positions after which the old legs go, rising
	gain   geo.Cost
	kicked bool // false if the run stopped first
}

// join is a new leg between two ends of the ring, whose old legs go.
type join struct {
	a, b end
	leg  geo.Cost
}

func (p *proposal) listCuts() {
	for _, j := range p.joins {
		for _, e := range [2]end{j.a, j.b} {
			if e.side() == 1 {
				p.cuts = append(p.cuts, e.position())
			}
		}
	}
	slices.Sort(p.cuts)
}

// claim is the cuts of a proposal, with the first and the last at hand.
type claim struct {
	lo, hi int32
	cuts   []int32
}

func claimOf(cuts []int32) claim { return claim{lo: cuts[0], hi: cuts[len(cuts)-1], cuts: cuts} }

// crosses reports whether neither claim lies within one piece of the other. Proposals that do not cross leave one
// tour together, as the inner one only reorders a stretch that the outer one moves as a whole. Kernel twin: crosses.
func (c *claim) crosses(other *claim) bool {
	if other.lo > c.hi || c.lo > other.hi {
		return false
	}
	outer, inner := c, other
	if inner.lo < outer.lo {
		outer, inner = inner, outer
	}
	next, _ := slices.BinarySearch(outer.cuts, inner.lo)
	return outer.cuts[next] <= inner.hi
}

// merger makes one tour of the proposals of a round. It cuts the ring wherever one that it takes does; stretch k
// then runs from tip 2k up to tip 2k+1. Kernel twins: lk/merge.cuh.
type merger struct {
	ring   *ring
	length geo.Cost // of the merged tour
	offers []*proposal
	claims []claim
	ends   []end   // by tip, rising
	mates  []int32 // by tip
	legs   []geo.Cost
	route  []visit
}

// visit is a stretch in the new tour.
type visit struct{ entry, turn int32 }

// merge takes the proposals by falling gain, each unless it crosses one that is taken. It returns how many it took.
func (m *merger) merge(r *ring, proposals []proposal) (taken int32) {
	m.ring, m.length = r, r.length
	m.offers, m.claims = m.offers[:0], m.claims[:0]
	for k := range proposals {
		if p := &proposals[k]; len(p.joins) > 0 {
			m.offers = append(m.offers, p)
		}
	}
	slices.SortStableFunc(m.offers, func(a, b *proposal) int { return cmp.Compare(b.gain, a.gain) })
	for _, p := range m.offers {
		if m.take(claimOf(p.cuts)) {
			m.length -= p.gain
			m.offers[taken] = p
			taken++
		}
	}
	m.offers = m.offers[:taken]
	m.joinAll()
	m.layOut()
	return taken
}

func (m *merger) take(c claim) bool {
	for k := range m.claims {
		if c.crosses(&m.claims[k]) {
			return false
		}
	}
	m.claims = append(m.claims, c)
	return true
}

// joinAll also cuts the ring before position 0, which so stays the first.
func (m *merger) joinAll() {
	first, last := end(0), m.ring.facing(0)
	m.ends = append(m.ends[:0], first, last)
	for _, p := range m.offers {
		for _, j := range p.joins {
			m.ends = append(m.ends, j.a, j.b)
		}
	}
	slices.Sort(m.ends)
	m.ends = slices.Compact(m.ends)
	m.mates = slices.Grow(m.mates[:0], len(m.ends))[:len(m.ends)]
	m.legs = slices.Grow(m.legs[:0], len(m.ends))[:len(m.ends)]
	m.join(join{a: first, b: last, leg: m.ring.legAt(last)})
	for _, p := range m.offers {
		for _, j := range p.joins {
			m.join(j)
		}
	}
}

func (m *merger) join(j join) {
	a, _ := slices.BinarySearch(m.ends, j.a)
	b, _ := slices.BinarySearch(m.ends, j.b)
	m.mates[a], m.mates[b] = int32(b), int32(a)
	m.legs[a], m.legs[b] = j.leg, j.leg
}

// layOut finds the order of the stretches.
func (m *merger) layOut() {
	m.route = m.route[:0]
	for entry, turn := int32(0), int32(0); turn < m.ring.size(); entry = m.mates[entry^1] {
		m.route = append(m.route, visit{entry: entry, turn: turn})
		turn += m.ends[entry|1].position() - m.ends[entry&^1].position() + 1
	}
	m.route = append(m.route, visit{turn: m.ring.size()})
}

// cellsTogether is how many cells of the merged tour one call of write lays out.
const cellsTogether = 2048

// write lays some of the merged tour out in another ring.
func (m *merger) write(to *ring, lo int32) {
	hi := min(lo+cellsTogether, to.size())
	k, _ := slices.BinarySearchFunc(m.route, lo+1, func(v visit, turn int32) int { return int(v.turn - turn) })
	for k--; m.route[k].turn < hi; k++ {
		m.writeStretch(to, m.route[k], m.route[k+1].turn, lo, hi)
	}
}

// writeStretch writes those turns of a visit, up to next, that lie from lo up to hi.
func (m *merger) writeStretch(to *ring, v visit, next, lo, hi int32) {
	lo, hi = max(lo, v.turn), min(hi, next)
	down := v.entry & 1
	from, step := m.ring.cells, 1-2*down
	position := m.ends[v.entry].position() + step*(lo-v.turn)
	for turn := lo; turn < hi; turn, position = turn+1, position+step {
		node := from[position].node
		to.cells[turn] = cell{node: node, leg: from[max(position-down, 0)].leg}
		to.position[node] = turn
	}
	if hi == next {
		to.cells[hi-1].leg = m.legs[v.entry^1]
	}
}
