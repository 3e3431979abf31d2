package routes

import (
	"math/bits"

	"geotour/geo"
	"geotour/vrp/search/internal/work"
)

// Kernel twins have these names in capitals. Shares are in hundredths.
const (
	seedWindow = 64
	crossShare = 30 // of the proposals, those that begin by exchanging tails
)

// round is what all proposals of one round share. Kernel twin: Round.
type round struct {
	seed        uint64
	number      int64
	batch       int64
	temperature int64 // in 65,536ths of a stop's spacing
}

// proposer makes proposals. Kernel twin: Proposer.
type proposer struct {
	draft
	random  work.Random
	spacing geo.Cost // at the seed
	limit   geo.Cost // the most that the change may be

	removed []int32
	anchors []int32 // the nodes that removed strings came after
	spots   spots
}

// propose edits the draft, and reports whether the proposal is accepted. What it does depends on the plan,
// the round and its index alone.
func (p *proposer) propose(r *round, index int64) bool {
	p.random = work.Stream(r.seed, r.number, index)
	// The proposals of a round are spread over the stops, and each index creeps on from round to round.
	seed := int32((index*int64(p.stops)/r.batch + r.number/2 + int64(p.random.Below(seedWindow))) % int64(p.stops))
	p.spacing = p.facts[seed].spacing
	p.limit = threshold(p.spacing, r.temperature, p.random.Next())
	if p.random.Below(100) < crossShare {
		if !p.cross(seed) {
			return false
		}
		if p.change <= p.limit && p.isValid() {
			return true
		}
	}
	p.ruin(seed)
	for k := range p.savedRooms {
		if p.overfilled(&p.rooms[p.savedRooms[k].route], 0) {
			return false
		}
	}
	p.orderRemoved()
	for _, stop := range p.removed {
		if !p.reinsert(stop) {
			return false
		}
	}
	return p.change <= p.limit && p.isValid()
}

// ticket ranks an accepted proposal: above all of earlier rounds, then by how much it changes the cost, then
// by its index. Large changes are the rare ones, and would seldom win all their claims. They rank first in
// both directions, as favouring gains would cool the search.
func (p *proposer) ticket(r *round, index int) int64 {
	size := min(max(p.change, -p.change)<<8/p.spacing, 254) + 1
	return (r.number<<8+size)*MaxBatch + int64(index)
}

// threshold returns spacing × temperature × -log2 of a random share, in integers.
func threshold(spacing geo.Cost, temperature int64, random uint32) geo.Cost {
	zeros := bits.LeadingZeros32(random | 1)
	log := int64(zeros+1)<<8 - int64(random<<zeros>>23&0xff) // in 256ths, straight between powers of two
	hi, lo := bits.Mul64(uint64(spacing), uint64(temperature*log))
	return geo.Cost(hi<<36 | lo>>28)
}
