package lk

import (
	"math"
	"time"

	"geotour/geo"
)

// tailsShare is the most that turning tails takes of the time to a deadline.
const tailsShare = 0.15

// tailsWork bounds the chains of turnTails. In a directed graph it changes every leg of a tail.
func tailsWork(g *graph) int {
	const directedPerNode, perNode, usual, nodesPerMore = 12, 4, 20_000, 10
	if g.directed {
		return directedPerNode * g.nodes
	}
	return min(perNode*g.nodes, usual+g.nodes/nodesPerMore)
}

// tails tries other free ends for one tour, on the host.
type tails struct {
	*hostRounds
	ring *ring // the shortest so far
}

// turnTails lets a tour descend, and tries other free ends in a way too large for a kick: it reverses the path from a
// free end up to the other end or a likely one, descends, and keeps the outcome if that is no longer. So a path can
// come to run the other way along a valley, or with the wind.
func turnTails(run clock, u *guide, first start) start {
	s := &tails{hostRounds: newHostRounds(run, u)}
	s.admit([]start{first})
	if run.Err() != nil {
		return first
	}
	s.descend(math.MaxInt)
	s.ring, s.members[0].ring = s.members[0].ring, newRing(s.nodes)

	began, left := time.Now(), tailsWork(s.graph)
	try := func(side, node int32) {
		if !s.fixed[side] && left > 0 && run.SpentSince(began) <= tailsShare && !run.Stopped() {
			left -= s.tryEnd(side, node, left/2)
		}
	}
	for side := range int32(2) {
		if s.directed || s.fixed[1-side] {
			try(side, s.lastStopFrom(side))
		}
	}
	for _, likely := range s.likelyEnds {
		for side := range int32(2) {
			if !s.directed || likely.node&1 == side {
				try(side, likely.node)
			}
		}
	}
	return start{order: s.ring.order(), length: s.ring.length}
}

// descend ends early after about so much work, and returns the work done. That counts in chains.
func (s *tails) descend(most int) (done int) {
	const nodesPerChain = 2000 // laid out in the same time
	r, standings := effort{}.descentRound(s.nodes, 1), make([]standing, 1)
	for waiting := s.members[0].waiting.count(); waiting > 0 && done < most && !s.run.Stopped(); {
		s.run.Report(0)
		done += min(waiting, r.slots) + s.nodes/nodesPerChain
		s.play(r, standings)
		waiting = int(standings[0].waiting)
	}
	return done
}

// stepInto returns the step along the ring from the dummy into the start (side 0) or the finish.
func (s *tails) stepInto(side int32) int32 {
	next := s.ring.cells[s.ring.wrap(s.ring.position[s.dummy]+1)].node
	return 1 - 2*(side^flag(s.isFinish(next)))
}

// lastStopFrom returns a node of the stop that comes last, seen from one side.
func (s *tails) lastStopFrom(side int32) int32 {
	back := 1 + flag(s.fixed[1-side])<<flag(s.directed)
	return s.ring.cells[s.ring.wrap(s.ring.position[s.dummy]-back*s.stepInto(side))].node
}

// tryEnd makes a node's place the free end on one side. It takes and returns work as descend does.
func (s *tails) tryEnd(side, node int32, most int) int {
	step := s.stepInto(side)
	turned := s.ring.wrap(step * (s.ring.position[node] - s.ring.position[s.dummy]))
	turned += turned & flag(s.directed)
	m := &s.members[0]
	if turned>>flag(s.directed) < 2 || !s.turnTail(m.ring, step, turned) {
		return 0
	}
	clear(m.waiting)
	for k := turned + 1; k >= turned || s.directed && k > 0; k-- {
		m.waiting.add(m.ring.cells[m.ring.wrap(k)].node)
	}
	// A bond holds the new end, as the first chain would else put the old one back.
	m.ring.cells[0].leg = bond
	done := s.descend(most)
	if m.ring.length > s.ring.length {
		return done
	}
	s.ring, m.ring = m.ring, s.ring
	at := s.ring.position[s.dummy]
	for _, position := range [2]int32{at, s.ring.wrap(at - 1)} {
		s.ring.cells[position].leg = s.legAfter(s.ring, position)
	}
	return done
}

// turnTail lays the ring out from the dummy on, with the first nodes turned round. It reports whether all
// the new legs exist.
func (s *tails) turnTail(to *ring, step, turned int32) bool {
	from := s.ring
	for k := range from.size() {
		far, flip := k, int32(0)
		if 0 < k && k <= turned {
			far, flip = turned+1-k, flag(s.directed)
		}
		node := from.cells[from.wrap(from.position[s.dummy]+step*far)].node ^ flip
		to.cells[k].node, to.position[node] = node, k
	}
	var change geo.Cost // may wrap round until all bonds have cancelled
	for k := range to.size() {
		if to.cells[k].leg = s.legAfter(to, k); to.cells[k].leg > s.unreachable()/2 {
			return false
		}
		change += to.cells[k].leg - from.cells[k].leg
	}
	to.length = from.length + change
	return true
}
