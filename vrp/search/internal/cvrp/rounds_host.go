package cvrp

import (
	"sync/atomic"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

const (
	maxWorkers = 32 // each has a copy of the plan
	keptRounds = 4  // a worker that took no part for so long is brought up to date by the first
)

// hostRounds plays rounds on the CPU. Each worker proposes on a copy of the plan of its own, and applies a
// round's winners to it before its next proposal. So the workers share nothing but claims and winners.
type hostRounds struct {
	run     *backend.Run
	model   *model
	slots   int
	workers []*worker
	played  int64 // rounds

	nodeClaims, routeClaims []atomic.Int64 // the highest ticket

	// The first worker follows the plan's totals, and keeps the best plan.
	totals
	bestNext  []int32
	changed   []int32 // the nodes that have changed since then
	isChanged []bool
}

type worker struct {
	proposer
	applied int64 // rounds
	_       [64]byte
	moves   [keptRounds]moves // accepted in the last rounds
}

func newHostRounds(run *backend.Run, m *model, slots, batch int) *hostRounds {
	workers := max(min(run.Threads(), maxWorkers, batch/work.FewProposals), 1)
	return &hostRounds{run: run, model: m, slots: slots, workers: make([]*worker, workers)}
}

func (h *hostRounds) Begin(routes []vrp.Route, lenient bool) {
	start := newPlan(h.model, routes, h.slots, lenient)
	*h = hostRounds{
		run: h.run, model: h.model, slots: h.slots, workers: h.workers,
		nodeClaims: make([]atomic.Int64, len(start.nodes)), routeClaims: make([]atomic.Int64, len(start.slacks)),
		totals: start.totals(h.model), bestNext: start.successors(), isChanged: make([]bool, len(start.nodes)),
	}
	for k := range h.workers {
		h.workers[k] = &worker{proposer: proposer{draft: draft{model: h.model, plan: start}}}
		if k > 0 {
			h.workers[k].plan = start.clone()
		}
	}
}

func (h *hostRounds) Play(r *anneal.Round) {
	slot := h.played % keptRounds
	for k, w := range h.workers {
		if h.played-w.applied >= keptRounds-1 {
			h.catchUp(k)
		}
	}
	for _, w := range h.workers {
		w.moves[slot].reset()
	}
	if r.Batch == 1 { // alone, a proposal wins every claim
		w := h.workers[0]
		h.catchUp(0)
		if w.propose(r, 0) {
			w.moves[slot].record(&w.draft, 0).won = true
		}
		w.undo()
		h.played++
		return
	}
	grain := max(int(r.Batch)/(16*len(h.workers)), 1)
	h.run.Among(len(h.workers), int(r.Batch), grain, func(worker, lo, hi int) {
		w := h.workers[worker]
		h.catchUp(worker)
		for index := lo; index < hi; index++ {
			if w.propose(r, int64(index)) {
				h.claim(w.model, w.moves[slot].record(&w.draft, r.Ticket(w.change, w.spacing, index)))
			}
			w.undo()
		}
	})
	h.run.Among(len(h.workers), len(h.workers), 1, func(_, k, _ int) {
		w := h.workers[k]
		for at := range w.moves[slot].list {
			h.judge(w.model, &w.moves[slot].list[at])
		}
	})
	h.played++
}

// claim asks for the nodes that a move changes and the routes that it takes closer to a limit. Moves that
// win all their claims can be applied together: the others on their routes only make room.
// Kernel twin: record_and_claim.
func (h *hostRounds) claim(m *model, mv *move) {
	for k := range mv.nodes {
		raise(&h.nodeClaims[mv.nodes[k].at], mv.ticket)
	}
	for k := range mv.slacks {
		if used := &mv.slacks[k]; used.grows(m.limited) {
			raise(&h.routeClaims[used.route], mv.ticket)
		}
	}
}

func raise(claim *atomic.Int64, ticket int64) {
	for held := claim.Load(); held < ticket && !claim.CompareAndSwap(held, ticket); {
		held = claim.Load()
	}
}

// Kernel twin, with catchUp: cvrp_apply.
func (h *hostRounds) judge(m *model, mv *move) {
	for k := range mv.nodes {
		if h.nodeClaims[mv.nodes[k].at].Load() != mv.ticket {
			return
		}
	}
	for k := range mv.slacks {
		if used := &mv.slacks[k]; used.grows(m.limited) && h.routeClaims[used.route].Load() != mv.ticket {
			return
		}
	}
	mv.won = true
}

// catchUp applies the rounds that a worker's plan lacks.
func (h *hostRounds) catchUp(worker int) {
	for w := h.workers[worker]; w.applied < h.played; w.applied++ {
		for _, author := range h.workers {
			list := author.moves[w.applied%keptRounds].list
			for k := range list {
				if !list[k].won {
					continue
				}
				if overloaded := w.apply(&list[k]); worker == 0 {
					h.overloaded += overloaded
					h.follow(&list[k])
				}
			}
		}
		if worker == 0 && h.isBest() {
			h.keepBest()
		}
	}
}

func (h *hostRounds) follow(mv *move) {
	h.cost += mv.change
	for k := range mv.nodes {
		if at := mv.nodes[k].at; !h.isChanged[at] {
			h.isChanged[at] = true
			h.changed = append(h.changed, at)
		}
	}
}

func (h *hostRounds) keepBest() {
	nodes := h.workers[0].nodes
	for _, at := range h.changed {
		h.bestNext[at], h.isChanged[at] = nodes[at].next, false
	}
	h.best, h.changed = h.cost, h.changed[:0]
}

func (h *hostRounds) Scores() (now, best vrp.Score) {
	h.catchUp(0)
	return h.scores()
}

func (h *hostRounds) Routes() []vrp.Route {
	h.catchUp(0)
	return h.model.routesOf(h.workers[0].successors())
}

func (h *hostRounds) BestRoutes() []vrp.Route {
	h.catchUp(0)
	return h.model.routesOf(h.bestNext)
}

func (h *hostRounds) Overloads(list []float64) []float64 {
	h.catchUp(0)
	return h.workers[0].overloads(h.model, list)
}

func (h *hostRounds) Fine(rates []float64) {
	for _, w := range h.workers {
		w.setFines(h.model, rates)
	}
}
