package tour

import "geotour/geo"

// chainer improves a draft by the chains of Lin and Kernighan (1973). A chain removes a leg at its anchor.
// It then joins the loose node to a candidate and removes a leg there, again and again while the removed legs
// outweigh the added ones. It does so in moves of several cuts, as Helsgaun (2000) does, which need leave one
// tour only at their end; so they include Or-opt, and the moves that reverse nothing.
type chainer struct {
	draft
	patterns *pattern
	chain    uint16 // numbers the chains since the last reset
	before   layout // of the chain's first move

	anchor int32
	// Turns count from the move's first loose node, away from the anchor.
	origin, backwards int32
	move, best        move
	turns             [mostCuts]int32 // of the node after each cut of the move

	waiting []int32 // anchors to try
	touched []int32 // by the chain
}

// move is an argument for draft.exchange.
type move struct {
	ends [mostCuts]end
	cuts int
	gain geo.Cost // of the chain so far, without a leg back to the anchor
}

func (c *chainer) begin(r *ring) {
	c.reset(r)
	c.chain, c.waiting = 0, c.waiting[:0]
}

func (c *chainer) hasRoom() bool { return c.count+mostCuts <= mostPieces }

// descend tries the waiting anchors, and those that their chains touch, until none is left or the gain is enough.
func (c *chainer) descend(enough geo.Cost) (gain geo.Cost) {
	for next := 0; next < len(c.waiting) && gain != enough && c.hasRoom(); next++ {
		anchor := c.waiting[next]
		for side := range int32(2) {
			e := endAt(c.ring.position[anchor], side)
			if kNew > 0 && enough >= 0 {
				if t := c.tip(c.tipAt(e)); t.position != e.position() || t.chain == 0 {
					continue
				}
			}
			if won := c.tryChain(e); won > 0 {
				gain += won
				c.wake(next + 1)
				break
			}
		}
	}
	return gain
}

// wake adds the touched nodes to the waiting ones, which begin at first.
func (c *chainer) wake(first int) {
next:
	for _, node := range c.touched {
		for _, other := range c.waiting[first:] {
			if other == node {
				continue next
			}
		}
		c.waiting = append(c.waiting, node)
	}
}

// tryChain starts a chain by removing the leg at an end. It returns the gain, or 0 with the draft as it was.
func (c *chainer) tryChain(anchor end) geo.Cost {
	c.anchor, c.touched = c.ring.nodeAt(anchor), c.touched[:0]
	c.chain++
	var gain geo.Cost
	moves := 0
	for ; c.hasRoom(); moves++ {
		gains := c.findMove(anchor, gain)
		if !gains && (c.best.cuts == 0 || moves == kDepth) {
			break
		}
		if moves == 0 && !gains {
			c.save(&c.before)
		}
		gain += c.apply(c.best.ends[:c.best.cuts])
		if c.order(); gains {
			return gain
		}
	}
	if moves > 0 {
		c.restore(&c.before)
	}
	return 0
}

// apply exchanges legs and notes their nodes as touched.
func (c *chainer) apply(ends []end) geo.Cost {
	gain := c.exchange(ends, c.chain)
	for _, e := range ends {
		c.touched = append(c.touched, c.ring.nodeAt(e), c.tip(c.tipAt(e)).to)
	}
	return gain
}

// findMove reports whether a move makes the chain gain. That move is then the best; else the best is the one
// that goes on most cheaply, if any does.
func (c *chainer) findMove(anchor end, gain geo.Cost) bool {
	p := &c.pieces[c.labels.at(anchor.position())]
	loose, leg, _ := c.across(p, anchor)
	c.backwards = (anchor.side() - 1) ^ p.flip
	c.origin = (p.base + (anchor.position() ^ p.flip)) ^ c.backwards + 1
	c.move.ends[0], c.best.cuts, c.best.gain = anchor, 0, 0
	return c.extend(c.patterns, 1, loose, 0, gain+leg)
}

// extend tries each way to add a cut to the move, whose loose node has the given turn.
func (c *chainer) extend(shape *pattern, cuts int, loose, looseTurn int32, gain geo.Cost) bool {
	n := c.ring.size()
	for _, candidate := range c.candidates(loose) {
		left := gain - candidate.leg
		if left <= 0 {
			break
		}
		position := c.ring.position[candidate.node]
		p := &c.pieces[c.labels.at(position)]
		turn := (p.base + (position ^ p.flip)) ^ c.backwards - c.origin
		turn += n & (turn >> 31)
		turn += n & (turn >> 31)
		if uint32(turn-looseTurn+1) <= 2 || turn == n-1 {
			continue
		}
		var gap, taken int32
		for _, earlier := range c.turns[1:cuts] {
			gap += flag(earlier <= turn)
			taken |= flag(earlier == turn) | flag(earlier == turn+1)<<1
		}
		taken |= flag(turn == 0)
		for after := int32(1); after >= 0; after-- {
			next := shape.next[(2*gap+after)&7]
			if next == nil || taken>>after&1 != 0 {
				continue
			}
			e := endAt(position, (after^p.flip^c.backwards)&1)
			freed, leg, chain := c.across(p, e)
			if chain == c.chain {
				continue
			}
			open := left + leg
			c.move.ends[cuts], c.turns[cuts] = e, turn+after
			if next.closes && open > c.floor[c.anchor] && open > c.cost(freed, c.anchor) {
				c.best.ends, c.best.cuts = c.move.ends, cuts+1
				return true
			}
			if open <= c.floor[freed] {
				continue
			}
			if cuts+1 < kCuts {
				if c.extend(next, cuts+1, freed, turn+2*after-1, open) {
					return true
				}
			} else if open > c.best.gain {
				c.best = move{c.move.ends, cuts + 1, open}
			}
		}
	}
	return false
}

func flag(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}
