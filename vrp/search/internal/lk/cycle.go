package lk

import "geotour/geo"

// parents are two tours. The legs in which they differ fall into AB-cycles, which take a leg of each in turn.
// Kernel twin: Parents, in lk_cycle.cuh.
type parents struct {
	a, b *ring
	salt uint32 // decides how cycles go on at nodes where the tours share no leg
}

// coin returns 0 or 1 for a node.
func (p *parents) coin(node int32) int32 {
	const odd = 0x9e3779b1
	x := (uint32(node) ^ p.salt) * odd
	return int32((x ^ x>>15) * odd >> 31)
}

// leave returns the end by which a cycle leaves a node along one ring, having come in at an end of the other.
func (p *parents) leave(along, other *ring, in end) end {
	node, position := other.nodeAt(in), in.position()
	out := endAt(along.position[node], in.side()^p.coin(node))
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
