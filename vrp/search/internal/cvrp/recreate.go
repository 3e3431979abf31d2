package cvrp

import (
	"math/bits"

	"geotour/geo"
	"geotour/vrp"
)

//kernel:share
const (
	nearInsertions = 8
	maxInsertions  = nearInsertions + maxRoutes + 2*maxStrings // 32, one for each lane of a warp
	blinkOdds      = 100
	// A key holds the cost of an insertion above so many bits, which hold twice its index plus its side.
	insertionBits = 6
)

// insertions lists the nodes that a stop may be put next to.
type insertions struct {
	count         int
	node          [maxInsertions]int32
	slack         [maxInsertions]geo.Cost
	after, before insertionSide
}

// insertionSide is one side of each insertion.
type insertionSide struct {
	other [maxInsertions]int32    // the node on that side
	near  [maxInsertions]geo.Cost // between the stop and the insertion's node
	base  [maxInsertions]geo.Cost // near and the fine, less the leg that is broken
	far   [maxInsertions]geo.Cost // between the stop and other
}

// recreate puts the removed stops back, and reports whether all found a place.
func (p *proposer) recreate() bool {
	p.orderRemoved()
	for _, stop := range p.removed {
		if !p.reinsert(stop) {
			return false
		}
	}
	return true
}

// insertion is where a stop is to go. Kernel twin: Insertion.
type insertion struct {
	price  geo.Cost // with the fine
	from   int32
	in, on geo.Cost // the legs to the stop and from it
}

// reinsert puts a stop where it adds least, unless that passes the limit.
func (p *proposer) reinsert(stop int32) bool {
	if p.isFull(0) {
		return false
	}
	f := &p.stopData[stop]
	p.listInsertions(stop)
	best := p.cheapestInsertion(stop)
	if f.isDear(best.price) {
		best = p.tryDepotLegs(stop, best)
	}
	if p.change+best.price > p.limit {
		return false
	}
	next, route := p.nodes[best.from].next, p.nodes[best.from].route
	fine := p.slacks[route].fineWith(f.demand, p.give)
	p.join(best.from, stop, best.in)
	p.join(stop, next, best.on)
	p.nodes[stop].route = route
	p.editSlack(route).add(f.demand, best.price-fine, 1)
	p.change += best.price - fine
	p.limit -= fine
	return true
}

// cheapestInsertion returns the first of the cheapest that are listed. If none is within the limit, neither is its price.
func (p *proposer) cheapestInsertion(stop int32) insertion {
	s := &p.insertions
	p.measureLegs(stop, forward, s.after.other[:s.count], s.after.far[:s.count])
	p.measureLegs(stop, backward, s.before.other[:s.count], s.before.far[:s.count])
	best := (p.limit - p.change + 1) << insertionBits
	for k := range s.count {
		k &= maxInsertions - 1
		after, before := s.after.base[k]+s.after.far[k], s.before.base[k]+s.before.far[k]
		afterKey, beforeKey := after<<insertionBits|geo.Cost(2*k), before<<insertionBits|geo.Cost(2*k+1)
		if after > s.slack[k] {
			afterKey = best
		}
		if before > s.slack[k] {
			beforeKey = best
		}
		best = min(best, afterKey, beforeKey)
	}
	price, k := best>>insertionBits, best>>1&(maxInsertions-1)
	if best&1 == 1 {
		return insertion{price: price, from: p.nodes[s.node[k]].prev, in: s.before.far[k], on: s.before.near[k]}
	}
	return insertion{price: price, from: s.node[k], in: s.after.near[k], on: s.after.far[k]}
}

// listInsertions lists nodes whose routes have room for a stop. First come its nearest, but for one that it may
// blink at. Then come the depots of the routes touched so far and the anchors, whose legs are often long and
// pass stops far from their ends.
func (p *proposer) listInsertions(stop int32) {
	f, nodes, slacks, nearest := &p.stopData[stop], p.nodes, p.slacks, &p.nearest[stop]
	refused := ^uint32(0)
	for k := 0; k < placed && bits.OnesCount32(^refused) <= nearInsertions; k += 8 {
		eight := (*[8]int32)(nearest[k:])
		bit := func(at int) uint32 { return slacks[nodes[eight[at]].route].refuses(f.demand) << at }
		refused ^= (bit(0) | bit(1) | bit(2) | bit(3) | bit(4) | bit(5) | bit(6) | bit(7) ^ 0xff) << k
	}
	p.insertions.count = 0
	usable := ^(refused | 1<<p.random.Below(blinkOdds))
	for ; usable != 0 && p.insertions.count < nearInsertions; usable &= usable - 1 {
		k := bits.TrailingZeros32(usable) & (placed - 1)
		p.addInsertion(f.demand, nearest[k], p.fromNearest[stop][k], p.toNearest[stop][k])
	}
	for k := range p.savedSlacks {
		if route := p.savedSlacks[k].route; slacks[route].refuses(f.demand) == 0 {
			p.addInsertion(f.demand, p.stops+route, f.out, f.back)
		}
	}
	for _, anchor := range p.anchors {
		if slacks[nodes[anchor].route].refuses(f.demand) != 0 {
			continue
		}
		if in := p.between(anchor, stop); p.symmetric {
			p.addInsertion(f.demand, anchor, in, in)
		} else {
			p.addInsertion(f.demand, anchor, in, p.between(stop, anchor))
		}
	}
}

// addInsertion lists a node for a stop, given its demand and the legs to it and back.
func (p *proposer) addInsertion(demand vrp.Load, at int32, in, on geo.Cost) {
	s, n, k := &p.insertions, &p.nodes[at], p.insertions.count&(maxInsertions-1)
	s.node[k] = at
	r, fine := &p.slacks[n.route], geo.Cost(0)
	if p.give > 0 {
		fine = r.fineWith(demand, p.give)
	}
	s.slack[k], s.count = r.length+fine, k+1
	s.after.other[k], s.after.near[k], s.after.base[k] = min(n.next, p.stops), in, in-n.toNext+fine
	s.before.other[k], s.before.near[k], s.before.base[k] = min(n.prev, p.stops), on, on-n.fromPrev+fine
}
