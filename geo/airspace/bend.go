package airspace

import "math"

// bend holds the directions in which a taut way can go on from a corner: straight on, or round the wall. The zero bend allows all.
type bend struct {
	at, along, inward vec
	doubt             float64 // in radians, of the direction in which the way arrives
}

// bendAt returns the bend of a way that comes to a corner from some position.
func (s *surface) bendAt(c *corner, from vec) bend {
	const leastDoubt = 0.001
	way := c.at.minus(from)
	x, y := way.dot(c.along), way.dot(c.outward)
	level, onward := math.Hypot(x, y), math.Copysign(1, x)
	if level == 0 {
		return bend{}
	}
	return bend{
		at: c.at, along: c.along.times(onward), inward: c.along.times(y).minus(c.outward.times(x)).times(onward / level),
		doubt: leastDoubt + 2*s.drift(way, 0)/level,
	}
}

// allows reports whether a way can go on to some position in a ball.
func (s *surface) allows(b *bend, target ball) bool {
	way := target.centre.minus(b.at)
	astray := -min(way.dot(b.inward), way.dot(b.along)) - target.radius*(1+b.doubt) - s.drift(way, target.radius)
	return astray <= 0 || astray*astray <= b.doubt*b.doubt*way.square()
}
