package cvrp

import (
	"geotour/geo"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// twoOptStarShare is the hundredths of the proposals that begin by exchanging tails.
const twoOptStarShare = 30 //kernel:share

// proposer makes proposals. Kernel twin: Proposer.
type proposer struct {
	draft
	random  work.Random
	spacing geo.Cost // at the seed
	limit   geo.Cost // the most that the change may be; recreate takes the fines off it

	removed    []int32
	anchors    []int32 // the nodes that removed strings came after
	insertions insertions
}

// propose edits the draft, and reports whether the proposal is accepted. What it does depends on the plan,
// the round and its index alone.
func (p *proposer) propose(r *anneal.Round, index int64) bool {
	var seed int32
	p.random, seed = r.Begin(index, p.stops)
	p.spacing = p.stopData[seed].spacing
	p.limit = r.Threshold(p.spacing, p.random.Next())
	if p.random.Below(100) < twoOptStarShare {
		if !p.twoOptStar(seed) {
			return false
		}
		if p.change+p.moreFines() <= p.limit && p.isValid() {
			return true
		}
	}
	p.ruin(seed)
	for k := range p.savedSlacks {
		if p.overfilled(&p.slacks[p.savedSlacks[k].route], 0) {
			return false
		}
	}
	p.limit -= p.moreFines()
	return p.recreate() && p.change <= p.limit && p.isValid()
}
