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
	// farPercent of the proposals look beyond the nearest for a stop that is dear there.
	farPercent = 30
	// Below coolFrom, in 65,536ths, it no longer counts how long a stop has been left out.
	coolFrom = 6000
	// shareBits are those of the fraction in a share of the search.
	shareBits = 8
	// mostMerit is that of serving one more stop. Letting in those that have waited longer has up to as much.
	mostMerit = 40
)

// proposer makes proposals.
//
//kernel:private
type proposer struct {
	Draft
	random   splitmix.Random
	looksFar bool
	merit    int64    // of an ejection, for its ticket
	heat     float64  // what prizeOf adds for each unit of a stop's spacing
	greed    float64  // an optional request is inserted at up to so many times its prize
	limit    geo.Cost // the most that the change may be
}

// propose edits the draft, and reports whether the proposal is accepted. What it does depends on the plan,
// the best plan's longest route, the round and its index alone.
func (p *proposer) propose(r *anneal.Round, index int, longest geo.Cost) bool {
	var seed int32
	p.Reset()
	p.merit = 0
	p.random, seed = r.Begin(int64(index), p.Stops)
	spacing := p.Data[seed].spacing
	threshold := r.Threshold(spacing, p.random.Next())
	p.limit = threshold
	p.balance = balancePenaltyAt(longest, r)
	p.breadth = p.narrowest()
	if p.random.Below(100) < widePercent && !p.Has(rule.Intricate) {
		p.breadth = p.width - maxRemoved - 2
	}
	p.looksFar = p.random.Below(100) < farPercent
	if p.Has(vrp.Prizes) {
		p.heat = p.prizeBonus * r.Degrees() / spacingUnit
		p.drawGreed()
	}
	if p.ejecting && p.Score.Unserved > 0 {
		seed = p.nearWaiting(seed)
	} else if p.ejecting && p.overloaded > 0 {
		seed = p.nearOverload(seed)
	}
	p.takeWaiting(seed)
	if !p.ruin(seed) || !p.recreate() || !p.accepts(r, threshold) || !p.isValid() {
		return false
	}
	if p.ejecting && p.Score.Unserved > 0 {
		p.ticket = r.Ticket(geo.Cost(max(p.merit, 0)), 1<<shareBits, index)
	} else {
		p.ticket = r.Ticket(p.change, spacing, index)
	}
	return true
}

// drawGreed lets some proposals take stops at a loss, since those that follow may make up for the way there.
func (p *proposer) drawGreed() {
	const greedyPercent, mostDoublings = 30, 5
	p.greed = 1
	if p.random.Below(100) < greedyPercent {
		p.greed = float64(int32(2) << p.random.Below(mostDoublings))
	}
}

// prizeOf returns the prize that steers, of a request that is optional. Heat makes routes longer, so that those which
// barely pay would go, and a cool search cannot open them again. The bonus keeps them, as far as they are short enough
// for a proposal to remove later.
func (p *proposer) prizeOf(data *StopData) geo.Cost {
	return data.Prize + geo.Cost(p.heat*float64(data.spacing))
}

// accepts lets serving more win, and judges by the threshold among drafts that serve as much.
func (p *proposer) accepts(r *anneal.Round, threshold geo.Cost) bool {
	if p.wasOut == p.isOut && !p.Has(vrp.FewestVehicles) {
		return p.change <= threshold
	}
	var lost vrp.Score
	var penalty geo.Cost
	var absence int64
	for k := range lane.Each(p.removedCount) {
		leader, was := p.LeaderOf(p.removed[k]), int64(p.wasOut>>k&1)
		if data, sign := &p.Data[leader], int64(p.isOut>>k&1)-was; !data.IsOptional() {
			rounds := p.absence[leader] + was*r.Number
			lost.Locked += sign * int64(data.locked)
			lost.Priority += sign * data.Priority
			lost.Unserved += sign * int64(data.count)
			absence += sign * (rounds + 1)
			penalty += geo.Cost(sign) * p.absencePenalty(rounds, r)
		}
	}
	lost = vrp.Score{
		Locked: lane.Sum(lost.Locked), Priority: lane.Sum(lost.Priority), Unserved: lane.Sum(lost.Unserved),
	}
	if p.Has(vrp.FewestVehicles) {
		lost.Routes = p.moreRoutes()
	}
	if p.ejecting && (p.wasOut != p.isOut || lost.Routes > 0) {
		absence = lane.Sum(absence)
		p.merit = 1 + min(-absence*mostMerit/(r.Number+1), mostMerit) - lost.Unserved*mostMerit
		return lost.Routes <= 0 && lost.Locked <= 0 && (lost.Unserved < 0 || absence < 0)
	}
	if lost.Locked|lost.Priority|lost.Unserved|lost.Routes != 0 {
		return lost.Beats(vrp.Score{})
	}
	return p.change+lane.Sum(penalty) <= threshold
}

func (d *Draft) moreRoutes() (more int64) {
	for k := range d.count {
		s := &d.subroutes[k]
		more += int64(min(s.Stops, 1) - min(d.Routes[s.slot].Stops, 1))
	}
	return more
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
