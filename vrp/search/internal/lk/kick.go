package lk

import (
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/work"
)

//kernel:share
const (
	// The cuts of a double bridge lie a walk apart, of the longest length or of some halvings of it.
	longestWalk, mostHalvings = 100, 3
	// In a directed graph, one kick in so many turns some places round.
	kicksPerTurn, mostTurned = 4, 30

	repairMoves = 24 // of a chain
	mostHoming  = 9
	// mostRepairSteps keeps a kick from holding its round up for long.
	mostRepairSteps = 400
)

// kickAt offers a kick that loses nothing. Kernel twin: lk_kick.
func (c *chainer) kickAt(r *ring, node int32, random *work.Random, out *proposal) {
	c.begin(r, repairMoves, geo.Cost(random.Below(mostHoming+1)))
	out.kicked = true
	if out.gain = c.repair(c.kick(node, random)); out.gain >= 0 {
		out.joins = c.joins(out.joins)
	}
}

// kick disturbs a fresh draft near a node, and returns the gain.
func (c *chainer) kick(node int32, random *work.Random) geo.Cost {
	disturb := c.doubleBridge
	switch {
	case c.hasFreeEnd() && random.Below(kicksPerMove) == 0:
		disturb = c.moveEnd
	case c.directed && random.Below(kicksPerTurn) == 0:
		disturb = c.turnRound
	}
	c.beginChain()
	gain := disturb(node, random)
	c.order()
	return gain
}

// turnRound reverses some places of a directed graph, and returns the gain. That changes each of their legs,
// so chains do not find it, though it may cost little.
func (c *chainer) turnRound(node int32, random *work.Random) (gain geo.Cost) {
	first := c.ring.position[node]
	if c.ring.cells[first].leg == bond {
		first++
	}
	var starts [mostTurned + 1]end // of the legs before, between and after the places
	turned := 2 + random.Below(min(mostTurned, int32(len(c.places))-1)-1)
	for k := range turned + 1 {
		starts[k] = endAt((first+2*k)%c.ring.size(), 1)
		// The places stay within a path's ends.
		if c.ring.legAt(starts[k]) == bond {
			turned = k - 1
			break
		}
		if c.ring.nodeAt(c.ring.facing(starts[k])) == c.dummy {
			turned = k
			break
		}
	}
	if turned < 2 {
		return c.doubleBridge(node, random)
	}
	for k := range turned + 1 {
		c.cut(starts[k])
		gain += c.ring.legAt(starts[k])
	}
	for k := range turned + 1 {
		to := c.ring.facing(starts[(k+turned-1)%(turned+1)])
		gain -= c.connect(c.tipAt(starts[k]), c.tipAt(to), c.chain)
		c.touched = append(c.touched, c.ring.nodeAt(starts[k]))
	}
	return gain
}

// doubleBridge changes four legs in a way that no chain does or readily undoes, and returns the gain.
func (c *chainer) doubleBridge(node int32, random *work.Random) geo.Cost {
	return c.bridgeFrom([4]end{}, 0, node, random)
}

// bridgeFrom makes a double bridge of which some cuts are given. The next one is at the node.
func (c *chainer) bridgeFrom(ends [4]end, given int, node int32, random *work.Random) geo.Cost {
	steps := int32(longestWalk) >> random.Below(mostHalvings+1)
	for k := given; k < len(ends); k++ {
		if k > given {
			node = c.walk(node, steps, random)
		}
		position := c.ring.facing(endAt(c.ring.position[node], 0)).position() + random.Below(2)
		position %= c.ring.size()
		for c.ring.cells[position].leg == bond || slices.Contains(ends[:k], endAt(position, 1)) {
			position = (position + 1) % c.ring.size()
		}
		ends[k] = endAt(position, 1)
	}
	slices.Sort(ends[:])
	return c.apply([]end{ends[0], ends[2]}) + c.apply([]end{ends[1], ends[3]})
}

// walk goes from a node to a random candidate or along the ring, so many times.
func (c *chainer) walk(node, steps int32, random *work.Random) int32 {
	for range steps {
		pick := random.Below(mostCandidates)
		if next := c.candidates[node][pick]; next.leg != noLeg {
			node = next.node
		} else {
			node = c.ring.nodeAt(c.ring.facing(endAt(c.ring.position[node], pick&1)))
		}
	}
	return node
}

// repair starts chains at the legs that the ring lacks, until none gains or the draft is as long as the ring. It takes
// and returns the gain over the ring.
func (c *chainer) repair(gain geo.Cost) geo.Cost {
	c.waiting = c.waiting[:0]
	c.wakeTouched(0)
	for next := 0; next < len(c.waiting) && gain != 0 && c.steps < mostRepairSteps; next++ {
		for side := range int32(2) {
			e := endAt(c.ring.position[c.waiting[next]], side)
			if t := c.tip(c.tipAt(e)); t.position != e.position() || c.ring.links(e.position(), t.to) {
				continue
			}
			if won := c.tryChain(e); won > 0 {
				gain += won
				c.wakeTouched(next + 1)
				break
			}
		}
	}
	return gain
}

// wakeTouched adds the last chain's nodes to the waiting ones, which begin at first.
func (c *chainer) wakeTouched(first int) {
	for _, node := range c.touched {
		if !slices.Contains(c.waiting[first:], node) {
			c.waiting = append(c.waiting, node)
		}
	}
}

// spacingDivisor sets the weight of a node whose legs have no alpha, against its spacing.
const spacingDivisor = 5

// aim picks the nodes to kick: most often those whose legs have the most alpha, as most can be won there. It holds by
// node its weight with that of all before it.
type aim []float64

// aimAt suits the weights to a tour.
func (u *guide) aimAt(run clock, order []int32) aim {
	a := make(aim, u.dummy)
	run.Each(len(order), nodeGrain, func(lo, hi int32) {
		for position := int(lo); position < int(hi); position++ {
			if node := order[position]; node != u.dummy {
				weight := 1 + u.spacing[node]/spacingDivisor
				for _, step := range [2]int{1, u.nodes - 1} {
					if other := order[(position+step)%u.nodes]; other != u.dummy {
						weight += u.ascent.alpha(node, other, u.plainCost(node, other))
					}
				}
				a[node] = float64(weight)
			}
		}
	})
	for node := 1; node < len(a); node++ {
		a[node] += a[node-1]
	}
	return a
}

// pick draws from one of count shares of the weight, so that the kicks of a round lie apart. Kernel twin: pick.
func (a aim) pick(share, count int, random *work.Random) int32 {
	last := len(a) - 1
	fraction := float64(random.Next()) / (1 << 32)
	node, _ := slices.BinarySearch(a[:last], a[last]*(float64(share)+fraction)/float64(count))
	return int32(node)
}
