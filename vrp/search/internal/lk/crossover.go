package lk

import (
	"math"

	"geotour/geo"
)

// entropyUnit is the steps of entropy that one tour gives up by trading a leg of its own for one that all the others
// have.
const entropyUnit = 1024 //kernel:share

// commonness returns, by the number of other tours that have a leg, the entropy that the population's legs lose if
// one more tour takes it in place of a leg that none has.
func commonness(members int) []int32 {
	mass := func(count int) float64 { return float64(count) * math.Log(float64(max(count, 1))) }
	table, most := make([]int32, members), mass(members)-mass(members-1)
	for others := 1; others < members; others++ {
		table[others] = int32(math.Round(entropyUnit * (mass(others+1) - mass(others)) / most))
	}
	return table
}

// crossover offers the first child, among the AB-cycles that begin in a slot's positions, whose gain is worth the
// diversity that it costs. Kernel twin: lk_crossover.
func (h *hostRounds) crossover(c *child, r *round, member, slot int, out *proposal) {
	c.bounds = r.bounds
	random := r.random(member, 0)
	p := parents{a: h.members[member].ring, b: h.members[r.partners[member]].ring, salt: random.Next()}
	for position := int32(slot * h.nodes / r.slots); position < int32((slot+1)*h.nodes/r.slots); position++ {
		node := p.a.cells[position].node
		if p.b.has(node, p.a.nodeAt(p.a.facing(endAt(position, 1)))) {
			continue
		}
		var gain geo.Cost
		c.cycle, gain = p.trace(position, r.bounds.cycleLegs, c.cycle[:0])
		// Splices seldom make up for a loss of more than the spacing.
		spacing := h.spacing[node]
		if len(c.cycle) == 0 || gain <= -spacing {
			continue
		}
		gain, made := c.make(p.a, c.cycle, gain, -spacing)
		if !made || gain < 0 {
			continue
		}
		out.joins = c.joins(out.joins[:0])
		if float64(gain)*entropyUnit > r.heat*float64(spacing)*float64(h.entropyLoss(r, p.a, out.joins)) {
			out.gain = gain
			return
		}
		out.joins = out.joins[:0]
	}
}

// entropyLoss returns how much more alike the tours become by a change to one of them.
func (h *hostRounds) entropyLoss(r *round, changed *ring, joins []join) (loss int32) {
	if r.heat == 0 {
		return 0
	}
	common := func(a, b end) int32 {
		from, to, others := changed.nodeAt(a), changed.nodeAt(b), int32(0)
		for k := range h.members {
			if other := h.members[k].ring; other != changed {
				others += flag(other.has(from, to))
			}
		}
		return h.commonness[others]
	}
	for _, j := range joins {
		loss += common(j.a, j.b)
		for _, e := range [2]end{j.a, j.b} {
			if e.side() == 1 {
				loss -= common(e, changed.facing(e))
			}
		}
	}
	return loss
}

// parents are two tours. The legs in which they differ fall into AB-cycles, which take a leg of each in turn.
// Kernel twin: Parents, in lk/cycle.cuh.
type parents struct {
	a, b *ring
	salt uint32 // decides how cycles go on at nodes where the tours share no leg
}

// coin returns 0 or 1 for a node.
//
//kernel:share
func coin(salt uint32, node int32) int32 {
	const odd = 0x9e3779b1
	x := (uint32(node) ^ salt) * odd
	return int32((x ^ x>>15) * odd >> 31)
}

// leave returns the end by which a cycle leaves a node along one ring, having come in at an end of the other.
func (p *parents) leave(along, other *ring, in end) end {
	node, position := other.nodeAt(in), in.position()
	out := endAt(along.position[node], in.side()^coin(p.salt, node))
	if other.links(position, along.nodeAt(along.facing(out))) {
		return out ^ 1
	}
	return out
}

// trace follows the cycle of the leg of a after a position, which b must lack. It appends the ends by which the cycle
// enters the legs of a, and returns what a saves by taking those of b. It appends none if the cycle is too long, or
// has a leg at a lower position, so that each cycle is found once.
func (p *parents) trace(position int32, mostLegs int, ends []end) (_ []end, gain geo.Cost) {
	first := endAt(position, 1)
	for e := first; len(ends) < mostLegs; {
		ends = append(ends, e)
		inB := p.leave(p.b, p.a, p.a.facing(e))
		gain += p.a.legAt(e) - p.b.legAt(inB)
		if e = p.leave(p.a, p.b, p.b.facing(inB)); e == first {
			return ends, gain
		}
		if p.a.legIndex(e) < position {
			break
		}
	}
	return ends[:0], 0
}
