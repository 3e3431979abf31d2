package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
)

// A key for sorting removed stops has these bits, from the highest on: the rank by priority, the rank by the order, chance,
// the stop, and whether it was unserved.
const rankBits, chanceBits, stopBits = 16, 8, 22

// recreate puts each removed stop where it adds least. Unless some were unserved, it gives up once a stop
// finds no place within the limit.
func (p *proposer) recreate() bool {
	p.orderRemoved()
	for k := range p.removedCount {
		best := p.NewInsertion(p.removed[k], p.limit-p.change+1, p.random.Next())
		p.trySubroutes(&best)
		p.TryNearest(&best)
		best.agree()
		if p.Data[best.Stop].Alone < min(best.Price, geo.Unreachable) {
			p.tryAlone(&best)
		}
		if p.put(&best) {
			continue
		}
		if p.wasOut == 0 {
			return false
		}
		p.isOut |= 1 << k
	}
	return true
}

// orderRemoved sorts the removed stops, and their marks, by one of their ranks. Equal ones go by chance.
func (p *proposer) orderRemoved() {
	order := p.orders[p.random.Below(orderDraws)]
	salt, count := p.random.Next(), p.removedCount
	byPriority := int64(salt & 1)
	for k := range lane.Each(count) {
		stop := p.removed[k]
		ranks := &p.Data[stop]
		key := byPriority*int64(ranks.ranks[urgentFirst])<<rankBits | int64(ranks.ranks[order])
		key = key<<chanceBits | int64(hash(stop, salt)>>(32-chanceBits))
		p.keys[k] = (key<<stopBits|int64(stop))<<1 | int64(p.wasOut>>k&1)
	}
	var wasOut uint32
	for k := range lane.Each(count) {
		key, before := p.keys[k], int64(0)
		for other := range count {
			before -= (p.keys[other] - key) >> 63
		}
		p.removed[before] = int32(key >> 1 & (1<<stopBits - 1))
		wasOut |= uint32(key&1) << before
	}
	p.wasOut = lane.Sum(wasOut)
}

// hash scatters places over the high bits, by the golden ratio.
func hash(place int32, salt uint32) uint32 { return (uint32(place) ^ salt) * 0x9e3779b1 }

// put makes an insertion, and reports whether there was one.
func (d *Draft) put(best *Insertion) bool {
	if !best.IsFound() {
		return false
	}
	subroute, edge := best.subroute, best.at
	if subroute == inPlan {
		subroute = d.count
		edge = d.open(best.at).cut
	}
	d.insert(&d.subroutes[subroute], edge, best.Stop)
	return true
}

// tryAlone probes vehicles, from a random one on, and opens an empty route for one that beats a stop's insertion.
func (p *proposer) tryAlone(best *Insertion) {
	vehicle := p.cheapestVehicle(best, p.random.Below(p.VehicleCount), probes)
	if vehicle < 0 {
		return
	}
	for k := range p.count {
		if p.subroutes[k].Stops == 0 {
			p.giveVehicle(&p.subroutes[k], vehicle)
			best.subroute, best.at = k, 0
			return
		}
	}
	if p.isFull() {
		return
	}
	if slot := p.findSlot(true); slot >= 0 {
		best.subroute, best.at = p.count, 0
		p.openEmpty(slot, vehicle)
	}
}

// cheapestVehicle returns the idle one of some vehicles whose route to the stop alone beats its insertion by most, or -1.
func (d *Draft) cheapestVehicle(best *Insertion, first, most int32) int32 {
	least, chosen := best.Price, most
	for k := range lane.Each(min(d.VehicleCount, most)) {
		vehicle := (first + k) % d.VehicleCount
		if !d.isIdle(vehicle) {
			continue
		}
		cost, holds := d.Alone(&d.Vehicles[vehicle], best.Stop)
		if price := d.steer(&d.Vehicles[vehicle], cost); holds && price < least {
			least, chosen = price, k
		}
	}
	if least != lane.Min(least) {
		chosen = most
	}
	chosen = lane.Min(chosen)
	if chosen == most {
		return -1
	}
	return (first + chosen) % d.VehicleCount
}
