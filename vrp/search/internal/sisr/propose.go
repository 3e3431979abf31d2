package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/internal/splitmix"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

const (
	narrow      = 40 // stops of a subroute, unless a proposal looks wide
	widePercent = 20
	// Below coolFrom, in 65,536ths, it no longer counts how long a stop has been left out.
	coolFrom = 6000
	// shareBits are those of the fraction in a share of the search.
	shareBits = 8
)

// proposer makes proposals.
//
//kernel:private
type proposer struct {
	Draft
	random splitmix.Random
	limit  geo.Cost // the most that the change may be
}

// propose edits the draft, and reports whether the proposal is accepted. What it does depends on the plan,
// the best plan's longest route, the round and its index alone.
func (p *proposer) propose(r *anneal.Round, index int, longest geo.Cost) bool {
	var seed int32
	p.Reset()
	p.random, seed = r.Begin(int64(index), p.Stops)
	spacing := p.Data[seed].spacing
	threshold := r.Threshold(spacing, p.random.Next())
	p.limit, p.balance, p.breadth = threshold, balancePenaltyAt(longest, r), narrow
	if p.random.Below(100) < widePercent {
		p.breadth = p.width - maxRemoved - 2
	}
	p.takeUnserved(seed)
	if p.wasOut != 0 {
		p.limit = rule.NoLimit
	}
	if !p.ruin(seed) || !p.recreate() || !p.accepts(r, threshold) || !p.isValid() {
		return false
	}
	p.ticket = r.Ticket(p.change, spacing, index)
	return true
}

// accepts lets serving more win, and judges by the threshold among drafts that serve as much.
func (p *proposer) accepts(r *anneal.Round, threshold geo.Cost) bool {
	if p.wasOut == p.isOut {
		return p.change <= threshold
	}
	var lost vrp.Score
	var penalty geo.Cost
	for k := range lane.Each(p.removedCount) {
		stop, was := p.removed[k], int64(p.wasOut>>k&1)
		sign := int64(p.isOut>>k&1) - was
		lost.Priority += sign * p.Data[stop].Priority
		lost.Unserved += sign
		penalty += geo.Cost(sign) * p.absencePenalty(p.absence[stop]+was*r.Number, r)
	}
	lost = vrp.Score{Priority: lane.Sum(lost.Priority), Unserved: lane.Sum(lost.Unserved)}
	if lost.Priority != 0 || lost.Unserved != 0 {
		return lost.Beats(vrp.Score{})
	}
	return p.change+lane.Sum(penalty) <= threshold
}

// absencePenalty is the price of leaving out a stop that has been unserved for so many rounds. So the hard stops are
// let in at the cost of easy ones, which may then find room.
func (p *proposer) absencePenalty(rounds int64, r *anneal.Round) geo.Cost {
	if r.Temperature < coolFrom {
		return 0
	}
	share := rounds << shareBits / (r.Number + 1)
	return p.absenceWeight * geo.Cost(share) >> shareBits
}
