package richvrp

import (
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

// Kernel twins have these names in capitals. Shares are in hundredths.
const (
	narrow    = 40 // stops of a stretch, unless a proposal looks wide
	wideShare = 20
	// Below coolFrom, in 65,536ths, it no longer counts how long a stop has been left out.
	coolFrom = 6000
	noLimit  = 1 << 60
)

// proposer makes proposals. Kernel twin: Proposer.
type proposer struct {
	*draft
	random work.Random
	limit  geo.Cost // the most that the change may be
}

// propose edits the draft, and reports whether the proposal is accepted. What it does depends on the plan,
// the best plan's longest route, the round and its index alone.
func (p *proposer) propose(r *anneal.Round, index int, longest geo.Cost) bool {
	var seed int32
	p.reset()
	p.random, seed = r.Begin(int64(index), p.stops)
	spacing := p.facts[seed].spacing
	limit := r.Threshold(spacing, p.random.Next())
	p.limit, p.pressure, p.breadth = limit, pressureAt(longest, r), narrow
	if p.random.Below(100) < wideShare {
		p.breadth = p.width - maxRemoved - 2
	}
	if p.takeUnserved(seed); p.wasOut != 0 {
		p.limit = noLimit
	}
	if !p.ruin(seed) || !p.reinsertAll() {
		return false
	}
	lost := p.lost()
	if lost == (vrp.Score{}) && p.change+p.neglect(r) > limit || (vrp.Score{}).Beats(lost) || !p.isValid() {
		return false
	}
	p.ticket = r.Ticket(p.change, spacing, index)
	return true
}

// neglect is the price of leaving other stops out than before. A stop weighs by the share of the search that
// it has spent unserved, so the hard ones are let in at the cost of easy ones, which may then find room
// (after the absence counters of Christiaens and Vanden Berghe).
func (p *proposer) neglect(r *anneal.Round) (price geo.Cost) {
	if p.wasOut == p.isOut || r.Temperature < coolFrom {
		return 0
	}
	for k, stop := range p.removed {
		was := int64(p.wasOut >> k & 1)
		share := (p.absence[stop] + was*r.Number) << 8 / (r.Number + 1)
		price += geo.Cost(int64(p.isOut>>k&1)-was) * (p.longing * geo.Cost(share) >> 8)
	}
	return price
}
