package fleet

import "geotour/geo"

// placed is how many of a stop's nearest it may be put next to. Kernel twin: PLACED.
const placed = 16

// spot is the best gap so far for a stop. Of equal ones the first wins.
type spot struct {
	stop    int32
	salt    uint32
	price   geo.Cost
	bound   geo.Cost // a detour that costs so much cannot beat the price
	stretch *stretch // nil for a gap of the plan
	at      int32    // the stretch's gap or the plan's node; -1 while there is none

	visit       span
	into, outOf []geo.Cost // the stop's rows, if there are any
}

// spotFor returns no spot yet, and a price that one has to beat.
func (m *model) spotFor(stop int32, price geo.Cost, salt uint32) spot {
	return spot{stop: stop, salt: salt, price: price, bound: m.boundFor(price), at: -1, visit: m.facts[stop].visit, into: m.row(m.into, stop), outOf: m.row(m.outOf, stop)}
}

// mayBeat rules out most gaps quickly, and none that try would take.
func (best *spot) mayBeat(g *gap) bool {
	return g.mayFit(&best.visit) && (best.into == nil || best.into[g.from+1]+best.outOf[g.to+1]-g.leg < best.bound)
}

// reinsertAll puts each removed stop where it adds least. Unless some were unserved, it gives up once a stop
// finds no place within the limit.
func (p *proposer) reinsertAll() bool {
	p.orderRemoved()
	for k, stop := range p.removed {
		best := p.spotFor(stop, p.limit-p.change+1, p.random.Next())
		p.tryStretches(&best)
		p.tryNearest(&best)
		if p.settle(&best) {
			continue
		}
		if p.isOut |= 1 << k; p.wasOut == 0 {
			return false
		}
	}
	return true
}

// try makes a gap the best spot if it is, but blinks at one in 128.
func (p *proposer) try(best *spot, r *route, g *gap) bool {
	in, on := p.leg(g.from, best.stop), p.leg(best.stop, g.to)
	price := p.priceOfMore(r, in+on-g.leg)
	if price >= best.price || (uint32(g.from)^best.salt)*0x9e3779b1>>25 == 0 && best.salt != 0 || !p.fits(&p.vehicles[r.vehicle], &r.use, g, best.stop, in, on) {
		return false
	}
	best.price, best.bound = price, p.boundFor(price)
	return true
}

func (p *proposer) tryStretches(best *spot) {
	for k := range p.stretches {
		s := &p.stretches[k]
		if s.stops == 0 || len(s.at) == int(p.width) || !p.hasRoom(&p.vehicles[s.vehicle], &s.use, best.stop) {
			continue
		}
		for at := range s.gaps {
			if g := &s.gaps[at]; best.mayBeat(g) && p.try(best, &s.route, g) {
				best.stretch, best.at = s, int32(at)
			}
		}
	}
}

// tryNearest tries both sides of the stop's nearest on routes that are not open.
func (p *proposer) tryNearest(best *spot) {
	if p.isFull() {
		return
	}
	for _, other := range p.nearest[best.stop][:placed] {
		n := &p.nodes[other]
		if n.slot == unserved || p.isOpen(n.slot) {
			continue
		}
		r := &p.routes[n.slot]
		if !p.hasRoom(&p.vehicles[r.vehicle], &r.use, best.stop) {
			continue
		}
		if best.mayBeat(&n.gap) && p.try(best, r, &n.gap) {
			best.stretch, best.at = nil, other
		}
		if g := &p.nodes[n.prev].gap; best.mayBeat(g) && p.try(best, r, g) {
			best.stretch, best.at = nil, n.prev
		}
	}
}

// settle puts the stop into its best spot, or on a trip of its own if that is cheaper, and reports whether it did.
func (p *proposer) settle(best *spot) bool {
	if p.facts[best.stop].alone < min(best.price, geo.Unreachable) && p.startTrip(best) {
		return true
	}
	if best.at < 0 {
		return false
	}
	s, at := best.stretch, best.at
	if s == nil {
		s = p.open(at)
		at = s.cut
	}
	p.insert(s, int(at), best.stop)
	return true
}

// startTrip tries 32 vehicles, from a random one on.
func (p *proposer) startTrip(best *spot) bool {
	vehicles, least, chosen := int32(len(p.vehicles)), best.price, int64(-1)
	first := p.random.Below(vehicles)
	for k := range min(vehicles, 32) {
		vehicle := int64((first + k) % vehicles)
		cost, holds := p.alone(&p.vehicles[vehicle], best.stop)
		if price := p.steer(&p.vehicles[vehicle], cost); holds && price < least && p.isIdle(vehicle) {
			least, chosen = price, vehicle
		}
	}
	if chosen < 0 {
		return false
	}
	s := p.emptyStretch(chosen)
	if s != nil {
		p.insert(s, 0, best.stop)
	}
	return s != nil
}

// emptyStretch returns an open stretch without stops, or else a new one, for a vehicle; or nil.
func (p *proposer) emptyStretch(vehicle int64) *stretch {
	for k := range p.stretches {
		if s := &p.stretches[k]; s.stops == 0 {
			p.giveVehicle(s, vehicle)
			return s
		}
	}
	if p.isFull() {
		return nil
	}
	if slot := p.findSlot(true); slot >= 0 {
		return p.openEmpty(slot, vehicle)
	}
	return nil
}
