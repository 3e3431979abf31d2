package lk

import (
	"slices"

	"geotour/backend"
	"geotour/internal/integers"
)

// slotsTogether is how many slots of a descent or a crossover, which are brief, a thread takes at a time.
const slotsTogether = 4

// hostRounds plays rounds on the run's threads.
type hostRounds struct {
	*guide
	run        clock
	members    []member
	commonness []int32
	aim        aim
	chainers   []*chainer // by worker
	children   []*child   // by worker
	proposals  []proposal // by member and slot
}

type member struct {
	ring, spare *ring
	waiting     waiting
	merger      merger
}

func newHostRounds(run clock, u *guide) *hostRounds {
	return &hostRounds{
		guide: u, run: run, chainers: make([]*chainer, run.Threads()), children: make([]*child, run.Threads()),
	}
}

func (h *hostRounds) backend() backend.Kind { return h.run.Host() }

func (h *hostRounds) width() int { return h.run.Threads() }

func (h *hostRounds) admit(starts []start) {
	added := make([]member, len(starts))
	h.run.For(len(starts), 1, func(_, k, _ int) {
		added[k] = member{ring: h.ringAlong(starts[k]), spare: newRing(h.nodes), waiting: allWaiting(h.nodes)}
	})
	h.members = append(h.members, added...)
	h.commonness = commonness(len(h.members))
}

func (h *hostRounds) takeAim(a aim) { h.aim = a }

func (h *hostRounds) order(member int) []int32 { return h.members[member].ring.order() }

func (h *hostRounds) play(r *round, standings []standing) (made int) {
	h.proposeAll(r)
	members, taken := h.members[r.first:][:r.members], make([]int32, r.members)
	h.run.For(r.members, 1, func(_, k, _ int) {
		m, proposals := &members[k], h.proposals[k*r.slots:][:r.slots]
		taken[k] = m.merger.merge(m.ring, proposals)
		if r.kind == descents {
			m.wake(proposals)
		}
	})
	parts := integers.CeilDiv(h.nodes, cellsTogether)
	h.run.For(r.members*parts, 1, func(_, k, _ int) {
		if m := &members[k/parts]; taken[k/parts] > 0 {
			m.merger.write(m.spare, int32(k%parts*cellsTogether))
		}
	})
	if h.run.Cancelled() {
		return 0
	}
	for k := range members {
		m := &members[k]
		if taken[k] > 0 {
			m.spare.length = m.merger.length
			m.ring, m.spare = m.spare, m.ring
		}
		standings[r.first+k] = standing{length: m.ring.length, waiting: int32(m.waiting.count()), taken: taken[k]}
	}
	if r.kind == kicks {
		for k := range h.proposals {
			made += int(flag(h.proposals[k].kicked))
		}
	}
	return made
}

func (h *hostRounds) proposeAll(r *round) {
	count, grain := r.members*r.slots, slotsTogether
	if r.kind == kicks {
		grain = 1
	}
	h.proposals = slices.Grow(h.proposals[:0], count)[:count]
	h.run.For(count, grain, func(worker, lo, hi int) {
		late := h.run.Late()
		for index := lo; index < hi; index++ {
			member, slot, out := r.first+index/r.slots, index%r.slots, &h.proposals[index]
			*out = proposal{joins: out.joins[:0], cuts: out.cuts[:0]}
			switch {
			case late:
			case r.kind == descents:
				h.chainer(worker).descend(&h.members[member], r, slot, out)
			case r.kind == crossovers:
				h.crossover(h.child(worker), r, member, slot, out)
			case r.hasKick(member, slot):
				random := r.random(member, slot)
				h.chainer(worker).kickAt(h.members[member].ring, h.aim.pick(slot, r.slots, &random), &random, out)
			}
			out.listCuts()
		}
	})
}

func (h *hostRounds) chainer(worker int) *chainer {
	if h.chainers[worker] == nil {
		h.chainers[worker] = newChainer(h.guide)
	}
	return h.chainers[worker]
}

func (h *hostRounds) child(worker int) *child {
	if h.children[worker] == nil {
		h.children[worker] = newChild(h.guide)
	}
	return h.children[worker]
}
