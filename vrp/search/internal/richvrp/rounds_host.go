package richvrp

import (
	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// fewProposals are not worth another thread.
const fewProposals = 4

// hostRounds plays rounds on the CPU. The workers propose; one of them claims and applies.
type hostRounds struct {
	run     *backend.Run
	plan    *plan
	workers []*worker
	claims  []int64 // the highest ticket for each node, then for each vehicle

	bestScore vrp.Score
	kept      outline
	stale     []int32 // the slots that have changed since then
	isStale   []bool
}

type worker struct {
	proposer
	drafts   []*draft // first those accepted in this round
	accepted int
	_        [64]byte
}

func newHostRounds(run *backend.Run, p *plan, batch int) *hostRounds {
	h := &hostRounds{run: run, plan: p, claims: make([]int64, len(p.nodes)+len(p.vehicles)), isStale: make([]bool, len(p.routes))}
	for range max(min(run.Threads(), batch/fewProposals), 1) {
		h.workers = append(h.workers, &worker{})
	}
	return h
}

func (h *hostRounds) begin(p *plan) {
	*h.plan, h.bestScore, h.kept = *p, p.score, p.outline()
	clear(h.claims)
}

func (h *hostRounds) Play(r *anneal.Round) {
	if len(h.workers) == 1 {
		h.propose(h.workers[0], r, 0, int(r.Batch))
	} else {
		grain := max(int(r.Batch)/(16*len(h.workers)), 1)
		h.run.Among(len(h.workers), int(r.Batch), grain, func(worker, lo, hi int) { h.propose(h.workers[worker], r, lo, hi) })
	}
	applied := false
	for _, w := range h.workers {
		for _, d := range w.drafts[:w.accepted] {
			d.eachClaim(func(what int32) { h.claims[what] = max(h.claims[what], d.ticket) })
		}
	}
	for _, w := range h.workers {
		for _, d := range w.drafts[:w.accepted] {
			won := true
			if d.eachClaim(func(what int32) { won = won && h.claims[what] == d.ticket }); won {
				h.apply(d, r.Number)
				applied = true
			}
		}
		w.accepted = 0
	}
	if !applied {
		return
	}
	if h.plan.measureLongest(); h.plan.score.Beats(h.bestScore) {
		h.keepBest()
	}
}

func (h *hostRounds) propose(w *worker, r *anneal.Round, lo, hi int) {
	for index := lo; index < hi; index++ {
		if w.accepted == len(w.drafts) {
			w.drafts = append(w.drafts, newDraft(h.plan))
		}
		if w.draft = w.drafts[w.accepted]; w.propose(r, index, h.bestScore.Longest) {
			w.accepted++
		}
	}
}

// eachClaim names what an accepted draft needs for itself: the routes that it changes, the unserved stops that
// it serves and the scarce vehicles that it takes. Kernel twin: Move::claim_of.
func (d *draft) eachClaim(claim func(what int32)) {
	for k := range d.stretches {
		s := &d.stretches[k]
		if s.changed {
			claim(d.stops + s.slot)
		}
		if s.scarce {
			claim(int32(len(d.nodes)) + int32(s.vehicle))
		}
	}
	for k, stop := range d.removed {
		if (d.wasOut&^d.isOut)>>k&1 == 1 {
			claim(stop)
		}
	}
}

func (h *hostRounds) apply(d *draft, number int64) {
	h.plan.apply(d, number)
	for k := range d.stretches {
		if slot := d.stretches[k].slot; !h.isStale[slot] {
			h.isStale[slot], h.stale = true, append(h.stale, slot)
		}
	}
}

func (h *hostRounds) keepBest() {
	p := h.plan
	for _, slot := range h.stale {
		at := p.stops + slot
		for ; p.isStop(p.nodes[at].to); at = p.nodes[at].to {
			h.kept[at] = p.nodes[at].to
		}
		h.kept[at], h.kept[len(p.nodes)+int(slot)], h.isStale[slot] = vrp.Nowhere, int32(p.routes[slot].vehicle), false
	}
	h.bestScore, h.stale = p.score, h.stale[:0]
}

func (h *hostRounds) lowest() vrp.Score { return h.bestScore }

func (h *hostRounds) best() outline { return h.kept }
