package tour

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
)

// proposal changes a ring into another tour.
type proposal struct {
	joins   []join // none for no change
	gain    geo.Cost
	made    bool // false if the run stopped first
	refused bool // by the merge
}

// join is a new leg between two ends of the ring, whose old legs go.
type join struct {
	a, b end
	leg  geo.Cost
}

// merger makes one tour of the proposals of a round. It cuts the ring wherever any of them does; stretch k
// then runs from tip 2k up to tip 2k+1.
type merger struct {
	ring   *ring
	length geo.Cost // of the merged tour
	offers []*proposal
	ends   []end   // by tip, rising
	mates  []int32 // by tip
	legs   []geo.Cost
	tips   []int32 // of the proposal at hand
	route  []visit
}

// visit is a stretch in the new tour.
type visit struct{ entry, turn int32 }

// merge takes the proposals by falling gain, each unless it removes a leg that is gone or would part the tour in two. It
// reports whether there was any.
func (m *merger) merge(r *ring, proposals []proposal) bool {
	m.shortlist(proposals)
	m.cutAll(r)
	for _, p := range m.offers {
		if p.refused = !m.take(p.joins); !p.refused {
			m.length -= p.gain
		}
	}
	return len(m.offers) > 0
}

// shortlist ranks the proposals. It thins out those that gain nothing, of which places on a grid make so
// many that merging them would keep the other threads waiting.
func (m *merger) shortlist(proposals []proposal) {
	const mostIdle = 96
	var idle, seen int32
	for _, p := range proposals {
		idle += flag(len(p.joins) > 0 && p.gain <= 0)
	}
	m.offers = m.offers[:0]
	for k := range proposals {
		p := &proposals[k]
		if len(p.joins) == 0 {
			continue
		}
		if seen += flag(p.gain <= 0); p.gain > 0 || seen%(idle/mostIdle+1) == 0 {
			m.offers = append(m.offers, p)
		}
	}
	slices.SortStableFunc(m.offers, func(a, b *proposal) int { return cmp.Compare(b.gain, a.gain) })
}

func (m *merger) cutAll(r *ring) {
	m.ring, m.length, m.ends = r, r.length, append(m.ends[:0], 0, r.facing(0))
	for _, p := range m.offers {
		for _, j := range p.joins {
			m.ends = append(m.ends, j.a, j.b)
		}
	}
	slices.Sort(m.ends)
	m.ends = slices.Compact(m.ends)
	m.mates, m.legs = m.mates[:0], slices.Grow(m.legs[:0], len(m.ends))[:len(m.ends)]
	for tip := range int32(len(m.ends)) {
		m.mates = append(m.mates, m.oldMate(tip))
	}
	for tip := 1; tip < len(m.ends); tip += 2 {
		m.legs[tip] = r.cells[m.ends[tip].position()].leg
		m.legs[m.mates[tip]] = m.legs[tip]
	}
}

func (m *merger) oldMate(tip int32) int32 {
	tips := int32(len(m.ends))
	return (tip + 2*(tip&1) - 1 + tips) % tips
}

func (m *merger) take(joins []join) bool {
	m.tips = m.tips[:0]
	for _, j := range joins {
		for _, e := range [2]end{j.a, j.b} {
			tip, _ := slices.BinarySearch(m.ends, e)
			if m.mates[tip] != m.oldMate(int32(tip)) {
				return false
			}
			m.tips = append(m.tips, int32(tip))
		}
	}
	alone := m.isUnchanged(slices.Min(m.tips), slices.Max(m.tips))
	for k, tip := range m.tips {
		m.mates[tip] = m.tips[k^1]
	}
	if !alone && !m.isOneTour() {
		for _, tip := range m.tips {
			m.mates[tip] = m.oldMate(tip)
		}
		return false
	}
	for k, tip := range m.tips {
		m.legs[tip] = joins[k/2].leg
	}
	return true
}

// isUnchanged reports whether the ring is as it was from one tip to another. A proposal that lies within such
// a span fits whatever the others have done.
func (m *merger) isUnchanged(lo, hi int32) bool {
	for tip := lo | 1; tip < hi; tip += 2 {
		if m.mates[tip] != tip+1 {
			return false
		}
	}
	return true
}

func (m *merger) isOneTour() bool {
	stretches := 1
	for tip := m.mates[1]; tip != 0; tip = m.mates[tip^1] {
		stretches++
	}
	return 2*stretches == len(m.mates)
}

// write lays the merged tour out in another ring. After a cancel that is of no use.
func (m *merger) write(run *backend.Run, to *ring) {
	m.route, to.length = m.route[:0], m.length
	for entry, turn := int32(0), int32(0); turn < to.size(); entry = m.mates[entry^1] {
		m.route = append(m.route, visit{entry, turn})
		turn += m.ends[entry|1].position() - m.ends[entry&^1].position() + 1
	}
	m.route = append(m.route, visit{turn: to.size()})
	run.For(len(to.cells), 2048, func(_, lo, hi int) {
		k, _ := slices.BinarySearchFunc(m.route, lo+1, func(v visit, turn int) int { return int(v.turn) - turn })
		for k--; int(m.route[k].turn) < hi; k++ {
			m.writeStretch(to, m.route[k], m.route[k+1].turn, int32(lo), int32(hi))
		}
	})
}

// writeStretch writes those turns of a visit, up to next, that lie from lo up to hi.
func (m *merger) writeStretch(to *ring, v visit, next, lo, hi int32) {
	lo, hi = max(lo, v.turn), min(hi, next)
	down := v.entry & 1
	from, step := m.ring.cells, 1-2*down
	position := m.ends[v.entry].position() + step*(lo-v.turn)
	for turn := lo; turn < hi; turn, position = turn+1, position+step {
		node := from[position].node
		to.cells[turn], to.position[node] = cell{node, from[max(position-down, 0)].leg}, turn
	}
	if hi == next {
		to.cells[hi-1].leg = m.legs[v.entry^1]
	}
}
