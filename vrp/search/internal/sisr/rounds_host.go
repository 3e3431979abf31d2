package sisr

import (
	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

const tasksPerWorker = 16 // in a round, so that the workers end together

// hostRounds plays rounds on the CPU. The workers propose; one of them claims and applies.
type hostRounds struct {
	run     *backend.Run
	lay     layout
	plan    *Plan
	workers []*worker
	claims  claims

	bestScore vrp.Score
	kept      outline
	stale     []int32 // the slots that have changed since then
	isStale   []bool
}

type worker struct {
	proposers []*proposer // first those accepted in this round
	accepted  int
	_         [96]byte // keeps workers out of each other's cache lines
}

func newHostRounds(run *backend.Run, lay layout, batch int) *hostRounds {
	h := &hostRounds{run: run, lay: lay, plan: &Plan{}}
	for range max(min(run.Threads(), batch/work.FewFleetProposals), 1) {
		h.workers = append(h.workers, &worker{})
	}
	return h
}

func (h *hostRounds) Begin(routes []vrp.Route, lenient bool) {
	p := h.lay(routes, lenient)
	*h.plan = *p // which the workers point to
	h.claims, h.bestScore, h.kept = newClaims(p), p.bestAtFirst(), p.outline()
	h.stale, h.isStale = nil, make([]bool, p.Slots)
}

func (h *hostRounds) Play(r *anneal.Round) {
	if len(h.workers) == 1 {
		h.propose(h.workers[0], r, 0, int(r.Batch))
	} else {
		grain := max(int(r.Batch)/(tasksPerWorker*len(h.workers)), 1)
		h.run.Among(len(h.workers), int(r.Batch), grain, func(worker, lo, hi int) {
			h.propose(h.workers[worker], r, lo, hi)
		})
	}
	for _, w := range h.workers {
		for _, p := range w.proposers[:w.accepted] {
			h.claims.claim(h.plan, p.move)
		}
	}
	applied := false
	for _, w := range h.workers {
		for _, p := range w.proposers[:w.accepted] {
			if h.claims.areWonBy(h.plan, p.move) {
				h.apply(p.move, r.Number)
				applied = true
			}
		}
		w.accepted = 0
	}
	if !applied {
		return
	}
	h.plan.MeasurePeaks()
	if h.plan.beats(h.bestScore) {
		h.keepBest()
	}
}

func (h *hostRounds) propose(w *worker, r *anneal.Round, lo, hi int) {
	for index := lo; index < hi; index++ {
		if w.accepted == len(w.proposers) {
			w.proposers = append(w.proposers, &proposer{Draft: *newDraft(h.plan, maxSubroutes)})
		}
		if w.proposers[w.accepted].propose(r, index, h.bestScore.Longest) {
			w.accepted++
		}
	}
}

func (h *hostRounds) apply(m *move, number int64) {
	h.plan.apply(m, number)
	for k := range m.count {
		if slot := m.subroutes[k].slot; !h.isStale[slot] {
			h.isStale[slot] = true
			h.stale = append(h.stale, slot)
		}
	}
}

func (h *hostRounds) keepBest() {
	p := h.plan
	for _, slot := range h.stale {
		for node := range p.Nodes(slot) {
			h.kept[node] = p.Edges[node].To
		}
		h.kept[p.NodeCount()+slot] = p.Routes[slot].Vehicle
		h.isStale[slot] = false
	}
	h.bestScore, h.stale = p.Score, h.stale[:0]
}

func (h *hostRounds) Scores() (now, best vrp.Score) { return h.plan.Score, h.bestScore }

func (h *hostRounds) Routes() []vrp.Route { return h.plan.routesOf(h.plan.outline()) }

func (h *hostRounds) BestRoutes() []vrp.Route { return h.plan.routesOf(h.kept) }

func (h *hostRounds) Overloads(list []float64) []float64 { return h.plan.overloads(list) }

func (h *hostRounds) Fine(rates []float64) { h.plan.setFines(rates) }
