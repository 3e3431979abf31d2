package sisr

import (
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

// routeMove is a change of shape that removal and insertion alone would seldom find. It acts on the seed's
// route and a partner, at the cuts that removed strings have left.
type routeMove struct{ partner, act uint8 }

// The partners.
const (
	nearby   = iota
	anywhere // any route
	roomy    // one that is not full
	fresh    // an idle vehicle
)

// The acts.
const (
	nothing            = iota
	twoOptStar         // exchanges the tails; for a fresh partner, a split
	reversedTwoOptStar // turns the partner round first
	swapTrips          // twoOptStar where the trips of the cuts begin
	swapVehicles       // for a fresh partner, a change of vehicle
	startRoute         // with the last removed stop
	twoOpt             // of the seed's route alone, from the cut to one of the seed's nearest
)

// probes is how many slots or vehicles a proposal looks at to find one.
const probes = anneal.Probes

func (p *proposer) drawRouteMove() routeMove {
	const farOneIn = 3 // of the proposals that try unserved stops, those that also make room on any route
	drawn := p.routeMoves[p.random.Below(moveDraws)]
	if drawn.act != nothing {
		return drawn
	}
	if p.isPressing() && p.random.Below(2) == 0 {
		drawn.partner = roomy
	} else if p.isPressing() || p.limit == rule.NoLimit && p.random.Below(farOneIn) == 0 {
		drawn.partner = anywhere
	}
	return drawn
}

func (p *proposer) openPartner(partner uint8) {
	if partner == fresh {
		vehicle := p.random.Below(p.VehicleCount)
		if slot := p.findSlot(true); slot >= 0 && p.isIdle(vehicle) {
			p.openEmpty(slot, vehicle)
		}
		return
	}
	var slot int32
	if partner == roomy {
		slot = p.findByLoad(false)
	} else {
		slot = p.findSlot(false)
	}
	if slot >= 0 {
		p.removeString(p.anyStopOf(slot))
	}
}

// findSlot probes slots, evenly spread from a random one on, and returns the first that is empty or is
// not, and is not open; or -1.
//
//kernel:bulky
func (p *proposer) findSlot(empty bool) int32 {
	first, found := p.random.Below(p.Slots), int32(probes)
	for k := range lane.Each(probes) {
		if slot := anneal.Probe(first, k, p.Slots); (p.Routes[slot].Stops == 0) == empty && !p.isOpen(slot) {
			found = k
			break
		}
	}
	found = lane.Min(found)
	if found == probes {
		return -1
	}
	return anneal.Probe(first, found, p.Slots)
}

// makeRouteMove reports whether the proposal may go on. A move that does not apply is left out.
func (p *proposer) makeRouteMove(drawn routeMove, seed int32) bool {
	a, b := &p.subroutes[0], &p.subroutes[1]
	for k := int32(0); p.Has(rule.Intricate) && k < p.count; k++ {
		if !p.subroutes[k].holds { // and could not be repaired
			return false
		}
	}
	if drawn.act == twoOpt && p.count > 0 {
		return p.twoOpt(a, p.Nearest[seed][p.random.Below(Placed)])
	}
	if drawn.act == nothing || p.count < 2 {
		return true
	}
	switch last := p.removedCount - 1; {
	case drawn.act == startRoute && b.Stops == 0 && last >= 0 && p.wasOut>>last&1 == 0:
		b.addPlace(0, p.removed[last])
		if second := p.PartnerOf(p.removed[last]); second != vrp.NoStop {
			b.addPlace(1, second)
		}
		p.removedCount = last
	case drawn.act == swapVehicles && p.isWhole(a) && p.isWhole(b):
		first, second := a.Vehicle, b.Vehicle
		p.giveVehicle(a, second)
		p.giveVehicle(b, first)
	case drawn.act == swapTrips:
		p.cutAtDepot(a)
		p.cutAtDepot(b)
		p.twoOptStar(a, b)
	case drawn.act == twoOptStar && p.reachesEnd(a) && p.reachesEnd(b):
		p.twoOptStar(a, b)
	case drawn.act == reversedTwoOptStar && p.reachesEnd(a) && p.isWhole(b):
		b.reverse(1, b.size-1)
		b.cut = b.size - 2 - b.cut
		p.twoOptStar(a, b)
	default:
		return true
	}
	return p.repair(a) && p.repair(b)
}

//kernel:bulky
func (p *proposer) twoOptStar(a, b *subroute) {
	if p.Has(vrp.Shipments) {
		p.cutBetweenShipments(a)
		p.cutBetweenShipments(b)
	}
	ours, theirs := a.size-2-a.cut, b.size-2-b.cut
	if a.size+theirs-ours > p.width || b.size+ours-theirs > p.width {
		return
	}
	tailA, tailB := a.places[a.cut+1:], b.places[b.cut+1:]
	endA, endB := tailA[ours], tailB[theirs]
	for k := range lane.Each(max(ours, theirs)) {
		tailA[k], tailB[k] = tailB[k], tailA[k]
	}
	if lane.IsFirst() {
		tailA[theirs], tailB[ours] = endA, endB
		a.size += theirs - ours
		b.size += ours - theirs
	}
}

// cutAtDepot moves the cut back to the first edge of its trip.
func (d *Draft) cutAtDepot(s *subroute) {
	if lane.IsFirst() {
		for d.IsStop(s.places[s.cut]) {
			s.cut--
		}
	}
}

// cutBetweenShipments moves the cut back to an edge on which none is on board.
func (d *Draft) cutBetweenShipments(s *subroute) {
	if lane.IsFirst() {
		var aboard, cut int32
		for k := int32(1); k <= s.cut; k++ {
			if place := s.places[k]; d.PartnerOf(place) != vrp.NoStop {
				aboard--
				if d.FirstOf(place) == place {
					aboard += 2
				}
			}
			if aboard == 0 {
				cut = k
			}
		}
		s.cut = cut
	}
}

func (p *proposer) twoOpt(s *subroute, to int32) bool {
	var at int32
	for k := range lane.Each(s.size - 2) {
		if s.places[k+1] == to {
			at = k + 1
		}
	}
	at = lane.Sum(at)
	if at == 0 {
		return true
	}
	lo, hi := min(at, s.cut+1), max(at, s.cut)+1
	if p.IsBackhaul(s.places[lo]) != p.IsBackhaul(s.places[hi-1]) {
		return true
	}
	s.reverse(lo, hi)
	return p.repair(s)
}

// repair widens the cut of a moved route until the route holds, and reports whether it came to.
//
//kernel:bulky
func (p *proposer) repair(s *subroute) bool {
	if p.Has(vrp.Reloads) {
		if lane.IsFirst() {
			p.closeUp(s, p.removedCount)
		}
	}
	for p.measure(s); !s.holds; p.measure(s) {
		if p.removedCount == maxRemoved || s.size == 2 || p.change > p.limit {
			return false
		}
		at := min(max(s.cut+p.random.Below(2), 1), s.size-2)
		if p.Has(rule.Intricate) {
			p.removeRequests(s, at, at, at, at+1)
		} else {
			p.remove(s, at, at+1)
		}
	}
	return true
}
