package sisr

import (
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

// deviceState is all that the kernels know of one chain. In each of them a group of lanes takes one proposal.
type deviceState struct {
	Plan
	claims claims
	best   vrp.Score
	seen   vrp.Score // of the plan that is being kept, which best takes on afterwards
	kept   []int32   // the best plan's outline

	// By proposal. A move without subroutes was not accepted.
	moves []move
	room  room
}

// Only the kernels call these.
var _, _ = (*deviceState).propose, (*deviceState).applyIfWon

// keepBest has one of so many groups copy its share of the plan, if that is the best so far. It returns the best score.
func (d *deviceState) keepBest(group, groups int64) vrp.Score {
	if !d.beats(d.best) {
		return d.best
	}
	if group == 0 {
		d.seen = d.Score
	}
	size := int64(d.outlineSize())
	lo, hi := int32(group*size/groups), int32((group+1)*size/groups)
	for k := range lane.Each(hi - lo) {
		d.kept[lo+k] = d.inOutline(lo + k)
	}
	return d.Score
}

// propose makes a proposal in a move that is quick to reach, and claims if it is accepted.
//
//kernel:share
func (d *deviceState) propose(r *anneal.Round, index int64, quick *move) {
	best := d.keepBest(index, r.Batch)
	first := index * maxSubroutes * int64(d.width)
	p := proposer{Draft: Draft{Plan: &d.Plan, move: quick}}
	p.places, p.edges = d.room.places[first:], d.room.edges[first:]
	if d.Has(rule.Intricate) {
		p.summaries, p.segments = d.room.summaries[first:], d.room.segments[first*int64(d.Segments()):]
		p.calls = d.room.calls[index*int64(d.width)*int64(1+d.MostLandings):]
	}
	out := &d.moves[index]
	if !p.propose(r, int(index), best.Longest) {
		out.count = 0
		return
	}
	if lane.IsFirst() {
		out.ticket, out.count, out.removedCount = quick.ticket, quick.count, quick.removedCount
		out.wasOut, out.isOut, out.isReplaced = quick.wasOut, quick.isOut, quick.isReplaced
	}
	copy(out.removed[:], quick.removed[:quick.removedCount])
	copy(out.subroutes[:], quick.subroutes[:quick.count])
	d.claims.claim(&d.Plan, quick)
}

// applyIfWon applies a move that has won all its claims.
//
//kernel:share
func (d *deviceState) applyIfWon(number, index int64) {
	if index == 0 {
		d.best = d.seen
	}
	if m := &d.moves[index]; m.count > 0 && d.claims.areWonBy(&d.Plan, m) {
		d.apply(m, number)
	}
}
