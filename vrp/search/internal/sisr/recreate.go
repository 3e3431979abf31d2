package sisr

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// A key for sorting removed stops has these bits, from the highest on: the rank by priority, the rank by the order,
// chance, the stop, and whether it was unserved.
const rankBits, chanceBits, stopBits = 16, 8, 22

const _ = uint(1<<stopBits - geo.MaxPlaces) // compiles only while they hold every stop

// mostTrials bounds the insertions of one request that a proposal makes and takes back.
const mostTrials = 8

// mostMembers is how many stops of its group a proposal tries for a request.
const mostMembers = 6

// lonePercent of the insertions try one random stop of a group, which may open a route that no other could.
const lonePercent = 5

// recreate puts each removed request where it adds least. Unless it tries to serve more, it gives up once one
// finds no place within the limit.
func (p *proposer) recreate() bool {
	p.orderRemoved()
	for k := range p.removedCount {
		stop, price := p.removed[k], p.limit-p.change+1
		data := &p.Data[stop]
		isOptional := p.Has(vrp.Prizes) && data.IsOptional()
		if isOptional {
			price = min(price, geo.Cost(min(float64(p.prizeOf(data))*p.greed, dearest)))
		}
		switch served := p.insertRequest(stop, price); {
		case served == vrp.NoStop:
			if isOptional {
				p.change += p.prizeOf(data)
			}
			if p.limit != rule.NoLimit && (!isOptional || p.change > p.limit) {
				return false
			}
			p.isOut |= 1 << k
		case served != stop:
			p.isReplaced |= 1 << k
		}
	}
	return true
}

// insertRequest serves a stop or another of its group for less than a price, and returns which; or vrp.NoStop.
func (p *proposer) insertRequest(stop int32, price geo.Cost) int32 {
	salt := p.random.Next()
	if p.Has(rule.Intricate) {
		p.trials = noTrials()
	}
	for range mostTrials {
		best := p.cheapestOfRequest(stop, price, salt)
		if p.Data[best.Stop].Alone < min(best.Price, geo.Unreachable) {
			p.tryAlone(&best)
		}
		if !best.IsFound() {
			break
		}
		if p.put(&best) {
			return best.Stop
		}
	}
	return vrp.NoStop
}

// cheapestOfRequest tries a stop, and then others of its group from a random one on. Where none has an edge, the one
// that is cheapest alone is left.
func (p *proposer) cheapestOfRequest(stop int32, price geo.Cost, salt uint32) (best Insertion) {
	const mostSkipped = 16
	first, members := stop, int32(mostMembers)
	if p.Has(vrp.Groups) {
		for range p.random.Below(mostSkipped) {
			first = p.Requests[first].NextMember
		}
		if p.random.Below(100) < lonePercent {
			stop, members = first, 1
		}
	}
	for k, member := int32(0), stop; k < members; k++ {
		own := p.NewInsertion(member, price, salt)
		p.trySubroutes(&own)
		p.TryNearest(&own)
		own.agree(p.Has(rule.Intricate))
		if p.looksFar && p.Data[member].isDear(own.Price) && !p.isFull() {
			p.tryFar(&own)
			own.agree(p.Has(rule.Intricate))
		}
		if k == 0 || own.IsFound() || !best.IsFound() && p.Data[member].Alone < p.Data[best.Stop].Alone {
			best, price = own, own.Price
		}
		if !p.Has(vrp.Groups) {
			break
		}
		member = p.memberAfter(member, stop, first, k == 0)
		if member == vrp.NoStop {
			break
		}
	}
	return best
}

// memberAfter goes once round a group from its first member on, and passes over one that has been tried.
func (m *Model) memberAfter(member, tried, first int32, isStart bool) int32 {
	next := first
	if !isStart {
		next = m.Requests[member].NextMember
	}
	if next == tried && (isStart || next != first) {
		next, isStart = m.Requests[next].NextMember, false
	}
	if next == first && !isStart {
		return vrp.NoStop
	}
	return next
}

// orderRemoved sorts the removed stops, and their marks, by one of their ranks. Equal ones go by chance.
func (p *proposer) orderRemoved() {
	order := p.orders[p.random.Below(orderDraws)]
	salt, count := p.random.Next(), p.removedCount
	byPriority := int64(salt & 1)
	for k := range lane.Each(count) {
		stop := p.removed[k]
		data := &p.Data[stop]
		key := byPriority*int64(data.ranks[urgentFirst])<<rankBits | int64(data.ranks[order])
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

// put makes an insertion, and reports whether the route has taken it.
func (d *Draft) put(best *Insertion) bool {
	subroute, edge, change := best.subroute, best.at, d.change
	if subroute == inPlan {
		subroute = d.count
		edge = d.open(best.at).cut
	}
	s := &d.subroutes[subroute]
	if !d.Has(rule.Intricate) {
		d.insert(s, edge, best.Stop)
	} else if !d.putOnTrial(best, s, edge) {
		d.takeBack(best, s, change)
		return false
	}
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
			best.moveTo(k)
			return
		}
	}
	if p.isFull() || p.barsRoutes {
		return
	}
	if slot := p.findSlot(true); slot >= 0 {
		best.moveTo(p.count)
		p.openEmpty(slot, vehicle)
	}
}

// cheapestVehicle returns the idle one of some vehicles whose route to the stop alone beats its insertion by most, or
// -1.
func (d *Draft) cheapestVehicle(best *Insertion, first, most int32) int32 {
	if !d.MayBeAlone(best.Stop) || d.Has(vrp.FewestVehicles) && best.IsFound() {
		return -1
	}
	least, chosen := best.Price, most
	for k := range lane.Each(min(d.VehicleCount, most)) {
		vehicle := (first + k) % d.VehicleCount
		if !d.isIdle(vehicle) || d.Has(rule.Intricate) && d.trials.vehicles>>(vehicle&63)&1 == 1 {
			continue
		}
		v := &d.Vehicles[vehicle]
		cost, duty, holds := d.Alone(v, best.Stop)
		if price := d.steer(v, cost) + v.Wage(duty); holds && price < least {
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
