package lk

import "geotour/geo"

const (
	// mostPieces bounds a draft, so that it fits into the memory that a card has for a warp.
	mostPieces = 96
	// homingSteps is the whole way back to the anchor.
	homingSteps = 16
)

// chainer improves a draft by the chains of Lin and Kernighan (1973). A chain removes a leg at its anchor.
// It then joins the loose node to a candidate and removes a leg there, again and again while the removed legs
// outweigh the added ones. It removes no leg that it added. Kernel twin: Chainer, in lk_chain.cuh.
type chainer struct {
	draft
	chain   uint16  // numbers the chains since the draft was fresh
	steps   int     // the searches for a move since then
	depth   int     // the most moves of a chain that do not gain
	touched []int32 // the nodes at which the chain changed legs
	before  layout  // as the chain found it
	// homing is the share, in homingSteps, of the way back to the anchor that counts against a move. Without
	// it a chain that has removed a long leg wanders; with much of it a chain sees little.
	homing geo.Cost

	waiting []int32 // the anchors of a repair
}

func newChainer(u *guide) *chainer {
	return &chainer{draft: draft{guide: u, labels: newLabels(u.nodes)}}
}

func (c *chainer) begin(r *ring, depth int, homing geo.Cost) {
	c.reset(r)
	c.chain, c.steps = 0, 0
	c.depth, c.homing = depth, homing
}

func (c *chainer) beginChain() { c.chain, c.touched = c.chain+1, c.touched[:0] }

// tryChain starts a chain by removing the leg at an end. It returns the gain, or 0 with the draft as it was.
func (c *chainer) tryChain(anchor end) geo.Cost {
	c.beginChain()
	var gain geo.Cost
	moves := 0
	for ; c.count+mostCuts <= mostPieces; moves++ {
		c.steps++
		m := c.bestMove(anchor, gain)
		if !m.gains && (m.cuts == 0 || moves == c.depth) {
			break
		}
		if moves == 0 && !m.gains {
			c.save(&c.before)
		}
		gain += c.apply(m.ends[:m.cuts])
		if c.order(); m.gains {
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
