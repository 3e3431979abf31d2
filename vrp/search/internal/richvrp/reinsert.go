package richvrp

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
func (d *draft) try(best *spot, r *route, g *gap) bool {
	in, on := d.leg(g.from, best.stop), d.leg(best.stop, g.to)
	price := d.priceOfMore(r, in+on-g.leg)
	if price >= best.price || (uint32(g.from)^best.salt)*0x9e3779b1>>25 == 0 && best.salt != 0 || !d.fits(&d.vehicles[r.vehicle], &r.use, g, best.stop, in, on) {
		return false
	}
	best.price, best.bound = price, d.boundFor(price)
	return true
}

func (d *draft) tryStretches(best *spot) {
	for k := range d.stretches {
		s := &d.stretches[k]
		v := &d.vehicles[s.vehicle]
		if s.stops == 0 || len(s.at) == int(d.width) || !d.hasRoom(v, &s.use, best.stop) {
			continue
		}
		best.bound = min(best.bound, d.detourBound(v, &s.use, &s.gaps[0], &best.visit))
		if best.into == nil && d.estimate != nil && !d.windowed {
			d.tryByEstimates(best, s)
		} else {
			d.tryGaps(best, s)
		}
		best.bound = d.boundFor(best.price)
	}
}

func (d *draft) tryGaps(best *spot, s *stretch) {
	for at := range s.gaps {
		if g := &s.gaps[at]; best.mayBeat(g) && d.try(best, &s.route, g) {
			best.stretch, best.at = s, int32(at)
		}
	}
}

// tryByEstimates is tryGaps with each leg worked out once, which pays unless windows rule most gaps out.
func (d *draft) tryByEstimates(best *spot, s *stretch) {
	legs, last := d.legs[:len(s.at)], len(s.at)-1
	legs[0], legs[last] = d.leg(s.at[0], best.stop), d.leg(best.stop, s.at[last])
	d.estimate.From(best.stop, s.at[1:last], legs[1:last])
	for at := range s.gaps {
		if g := &s.gaps[at]; legs[at]+legs[at+1]-g.leg < best.bound && best.mayBeat(g) && d.try(best, &s.route, g) {
			best.stretch, best.at = s, int32(at)
		}
	}
}

// tryNearest tries both sides of the stop's nearest on routes that are not open.
func (d *draft) tryNearest(best *spot) {
	if d.isFull() {
		return
	}
	for _, other := range d.nearest[best.stop][:placed] {
		n := &d.nodes[other]
		if n.slot == unserved || d.isOpen(n.slot) {
			continue
		}
		r := &d.routes[n.slot]
		if !d.hasRoom(&d.vehicles[r.vehicle], &r.use, best.stop) {
			continue
		}
		if best.mayBeat(&n.gap) && d.try(best, r, &n.gap) {
			best.stretch, best.at = nil, other
		}
		if g := &d.nodes[n.prev].gap; best.mayBeat(g) && d.try(best, r, g) {
			best.stretch, best.at = nil, n.prev
		}
	}
}

// settle puts the stop into its best spot, or on a trip of its own if that is cheaper, and reports whether it did.
func (p *proposer) settle(best *spot) bool {
	return p.facts[best.stop].alone < min(best.price, geo.Unreachable) && p.startTrip(best) || p.put(best)
}

func (d *draft) put(best *spot) bool {
	if best.at < 0 {
		return false
	}
	s, at := best.stretch, best.at
	if s == nil {
		s = d.open(at)
		at = s.cut
	}
	d.insert(s, int(at), best.stop)
	return true
}

// startTrip tries 32 vehicles, from a random one on.
func (p *proposer) startTrip(best *spot) bool {
	vehicle := p.cheapestTrip(best, int(p.random.Below(int32(len(p.vehicles)))), 32)
	if vehicle < 0 {
		return false
	}
	s := p.emptyStretch(vehicle)
	if s != nil {
		p.insert(s, 0, best.stop)
	}
	return s != nil
}

// cheapestTrip returns the idle one of some vehicles whose trip to the stop alone beats its spot by most, or -1.
func (d *draft) cheapestTrip(best *spot, first, most int) int64 {
	least, chosen := best.price, int64(-1)
	for k := range min(len(d.vehicles), most) {
		vehicle := int64((first + k) % len(d.vehicles))
		if !d.isIdle(vehicle) {
			continue
		}
		cost, holds := d.alone(&d.vehicles[vehicle], best.stop)
		if price := d.steer(&d.vehicles[vehicle], cost); holds && price < least {
			least, chosen = price, vehicle
		}
	}
	return chosen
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
