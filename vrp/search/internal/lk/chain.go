package lk

import (
	"geotour/geo"
	"geotour/internal/integers"
)

//kernel:share
const (
	// mostPieces bounds a draft, so that it fits into the memory that a card has for a warp.
	mostPieces = 96
	// homingSteps is the whole way back to the anchor.
	homingSteps = 16
)

// chainer improves a draft by the chains of Lin and Kernighan (1973). A chain removes a leg at its anchor.
// It then joins the loose node to a candidate and removes a leg there, again and again while the removed legs
// outweigh the added ones. It removes no leg that it added. Kernel twin: Chainer, in lk/chain.cuh.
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

func (c *chainer) beginChain() {
	c.chain++
	c.touched = c.touched[:0]
}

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
		c.order()
		if m.gains {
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

// mostCuts is the most legs that one move replaces.
const mostCuts = 3 //kernel:share

// move is a step of a chain: 2-opt, or any 3-opt move, among them Or-opt, which moves a stretch elsewhere.
type move struct {
	ends  [mostCuts]end // for draft.exchange
	cuts  int           // 0 for no move
	gains bool          // the tour is then shorter than before the chain
	// promise is the chain's gain with only a share of the leg back to the anchor counted.
	promise geo.Cost
}

// view sees the tour as a path, from the first loose node at turn 0 to the anchor at the last turn.
type view struct {
	anchor            int32
	origin, backwards int32
	best              move
}

// cut is a move's second. It parts the path before a turn.
type cut struct {
	end  end
	turn int32
	// If it frees the node after it, the path up to there has become a loop, which the third cut must open.
	loops bool
	freed int32
	open  geo.Cost // the chain's gain without a leg back to the anchor
}

// locate returns a node's position, piece and turn.
func (c *chainer) locate(v *view, node int32) (position int32, p *piece, turn int32) {
	position = c.ring.position[node]
	p = &c.pieces[c.labels.at(position)]
	turn = ((p.base + (position ^ p.flip)) ^ v.backwards) - v.origin
	return position, p, turn + c.ring.size()&(turn>>31)
}

// bestMove returns the first move that makes the chain gain, or else the one of most promise.
func (c *chainer) bestMove(anchor end, gain geo.Cost) move {
	p := &c.pieces[c.labels.at(anchor.position())]
	loose, leg, _ := c.across(p, anchor)
	v := view{anchor: c.ring.nodeAt(anchor), backwards: (anchor.side() - 1) ^ p.flip, best: move{promise: bond}}
	v.origin = ((p.base + (anchor.position() ^ p.flip)) ^ v.backwards) + 1
	v.best.ends[0] = anchor
	for _, joined := range &c.candidates[loose] {
		left := gain + leg - joined.leg
		if left <= 0 {
			break
		}
		position, p, turn := c.locate(&v, joined.node)
		if turn == 1 || turn == c.ring.size()-1 {
			continue
		}
		for after := int32(1); after >= 0; after-- {
			e := endAt(position, (after^p.flip^v.backwards)&1)
			freed, removed, chain := c.across(p, e)
			second := cut{end: e, turn: turn + after, loops: after == 1, freed: freed, open: left + removed}
			switch {
			case chain == c.chain || removed == bond:
			case !second.loops && second.open > c.cost(freed, v.anchor):
				return move{ends: [mostCuts]end{anchor, e}, cuts: 2, gains: true}
			case c.thirdCut(&v, &second):
				return v.best
			}
		}
	}
	return v.best
}

// thirdCut tries the moves that go on from a second cut, and reports whether one gains.
func (c *chainer) thirdCut(v *view, second *cut) bool {
	looseTurn := second.turn - 1 + flag(second.loops)
	for _, joined := range &c.candidates[second.freed] {
		left := second.open - joined.leg
		if left <= 0 {
			break
		}
		position, p, turn := c.locate(v, joined.node)
		if uint32(turn-looseTurn+1) <= 2 {
			continue
		}
		// A loop opens on either side of a node in it. A path must be cut on the side of the loose node.
		after, sides := flag(turn < second.turn), int32(1)
		if second.loops {
			sides = after + after&flag(turn > 0)
		}
		for ; sides > 0; sides, after = sides-1, after^1 {
			e := endAt(position, (after^p.flip^v.backwards)&1)
			freed, removed, chain := c.across(p, e)
			if chain == c.chain || removed == bond {
				continue
			}
			open := left + removed
			home := c.cost(freed, v.anchor)
			gains, promise := open > home, open-home/homingSteps*c.homing
			if gains || promise > v.best.promise && open > c.candidates[freed][0].leg {
				ends := [mostCuts]end{v.best.ends[0], second.end, e}
				v.best = move{ends: ends, cuts: mostCuts, gains: gains, promise: promise}
				if gains {
					return true
				}
			}
		}
	}
	return false
}

func flag(holds bool) int32 { return integers.OneIf[int32](holds) }
