package cvrp

import (
	"geotour/geo"
	"geotour/vrp"
)

//kernel:share
const (
	starMoves  = 16            // of each of the seed's 8 nearest, with its part of the route on either side
	maxCarried = maxNodes - 64 // which leaves nodes for the ruin
	mostExcess = 5             // stops by which an exchange may overfill a route
)

// side is a direction along a route.
type side bool

const forward, backward side = true, false

func (n *node) step(s side) (int32, geo.Cost) {
	if s == forward {
		return n.next, n.toNext
	}
	return n.prev, n.fromPrev
}

// tail is the stops from one of them to the depot, with the length of their legs on that way.
type tail struct {
	load   vrp.Load
	length geo.Cost
	stops  int32
}

// measureTail gives up once the tail has over most stops.
func (p *proposer) measureTail(at int32, s side, most int32) (t tail) {
	for at < p.stops && t.stops <= most {
		next, leg := p.nodes[at].step(s)
		t = tail{load: t.load + p.stopData[at].demand, length: t.length + leg, stops: t.stops + 1}
		at = next
	}
	return t
}

// starMove is an exchange of tails: the seed goes on to other and its tail, and the node behind other goes
// on to what followed the seed.
type starMove struct {
	other, behind  int32
	way            side     // in which other's tail runs
	joined, closed geo.Cost // the new legs, at the seed and at behind
	change         geo.Cost
}

// twoOptStar makes the first promising exchange of tails (2-opt*) between the seed's route and one nearby, if there is
// any. It may overfill a route by a few stops, for ruin and recreate to repair.
func (p *proposer) twoOptStar(seed int32) bool {
	s, first := side(p.random.Below(2) == 0), p.random.Below(starMoves)
	follower, cut := p.nodes[seed].step(s)
	mine := tail{stops: -1}
	for k := range int32(starMoves) {
		c, promising := p.starMoveAt(seed, s, (first+k)%starMoves)
		if !promising {
			continue
		}
		if mine.stops < 0 {
			mine = p.measureTail(follower, s, maxCarried)
		}
		theirs := p.measureTail(c.other, c.way, maxCarried-mine.stops)
		route, otherRoute := p.nodes[seed].route, p.nodes[c.other].route
		a, b := p.slacks[route], p.slacks[otherRoute]
		grown := c.joined - cut + theirs.length - mine.length
		a.add(theirs.load-mine.load, grown, theirs.stops-mine.stops)
		b.add(mine.load-theirs.load, c.change-grown, mine.stops-theirs.stops)
		if mine.stops+theirs.stops <= maxCarried && !p.overfilled(&a, mostExcess) && !p.overfilled(&b, mostExcess) {
			a.mark, b.mark = edited, edited
			*p.editSlack(route), *p.editSlack(otherRoute) = a, b
			p.carry(seed, s, c.other, c.way, c.joined, route)
			p.carry(c.behind, c.way, follower, s, c.closed, otherRoute)
			p.change = c.change
			return true
		}
	}
	return false
}

func (p *proposer) starMoveAt(seed int32, s side, k int32) (c starMove, promising bool) {
	c.other, c.way = p.nearest[seed][k/2], s != side(k%2 == 1)
	if p.nodes[c.other].route == p.nodes[seed].route || c.way != s && !p.symmetric {
		return c, false
	}
	follower, cut := p.nodes[seed].step(s)
	behind, otherCut := p.nodes[c.other].step(!c.way)
	c.behind, c.joined, c.closed = behind, p.toNearest[seed][k/2], p.leg(behind, follower)
	if s == backward && !p.symmetric {
		c.joined, c.closed = p.fromNearest[seed][k/2], p.leg(follower, behind)
	}
	c.change = c.joined + c.closed - cut - otherCut
	return c, c.change <= p.limit+p.spacing/spacingUnit
}

// carry hangs a tail, which runs from at one way, on to a node of another route, on one side of that node.
func (p *proposer) carry(onto int32, s side, at int32, way side, leg geo.Cost, route int32) {
	for at < p.stops {
		next, nextLeg := p.nodes[at].step(way)
		p.joinOn(onto, s, at, leg)
		p.nodes[at].route = route
		onto, at, leg = at, next, nextLeg
	}
	p.joinOn(onto, s, p.stops+route, leg)
}

func (d *draft) joinOn(at int32, s side, other int32, leg geo.Cost) {
	if s == forward {
		d.join(at, other, leg)
	} else {
		d.join(other, at, leg)
	}
}
