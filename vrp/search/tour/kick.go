package tour

import (
	"slices"

	"geotour/geo"
	"geotour/vrp/search/internal/work"
)

// kick makes a double bridge near a node of a fresh draft: a change of four legs that no chain makes, or
// readily undoes. It leaves their nodes waiting, and returns the gain, which is mostly negative.
func (c *chainer) kick(node int32, random *work.Random) geo.Cost {
	var ends [4]end
	steps := int32(kWalk)
	if kVary > 0 {
		steps = 1 + steps>>random.Below(int32(kVary))
	}
	for k := range ends {
		e := c.legAfter(c.ring.position[node])
		for slices.Contains(ends[:k], e) {
			e = c.legAfter(c.ring.facing(e).position())
		}
		ends[k], node = e, c.walk(node, steps, random)
	}
	slices.Sort(ends[:])
	c.chain++
	c.touched = c.touched[:0]
	gain := c.apply([]end{ends[0], ends[2]}) + c.apply([]end{ends[1], ends[3]})
	c.order()
	c.wake(0)
	return gain
}

// legAfter returns the start of the ring's first leg from a position on that may be removed.
func (c *chainer) legAfter(position int32) end {
	if c.ring.cells[position].leg == bond {
		position = (position + 1) % c.ring.size()
	}
	return endAt(position, 1)
}

// walk goes from a node to a random candidate or along the ring, so many times.
func (c *chainer) walk(node, steps int32, random *work.Random) int32 {
	for range steps {
		near := c.candidates(node)
		if pick := random.Below(int32(len(near)) + 2); pick < 2 {
			node = c.ring.nodeAt(c.ring.facing(endAt(c.ring.position[node], pick)))
		} else {
			node = near[pick-2].node
		}
	}
	return node
}
