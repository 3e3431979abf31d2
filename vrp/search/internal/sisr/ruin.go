package sisr

import (
	"math/bits"

	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

const (
	mostTaken    = 6  // unserved stops that a proposal tries
	splitPercent = 50 // of the strings, those that leave some stops in their middle
	mostKept     = 30 // in that middle
)

// anyStopOf draws a stop among the first of a route.
func (p *proposer) anyStopOf(slot int32) int32 {
	stop := p.Edges[p.Stops+slot].To
	for range p.random.Below(min(p.Routes[slot].Stops, p.width)) {
		stop = p.NodeAfter(&p.Edges[stop])
	}
	return stop
}

// takeWaiting adds the seed and about half of its nearest to the removed stops, if their requests are on no route.
// Their prizes count as won, until they stay out.
func (p *proposer) takeWaiting(seed int32) {
	if p.Score.Unserved == 0 && !p.Has(vrp.Prizes) {
		return
	}
	nearest, chosen := &p.Nearest[seed], p.random.Next()
	var wanted uint64
	for k := range lane.Each(Listed) {
		if stop := nearest[k]; chosen>>(k%32)&1 == 1 && p.isWanted(stop) && stop != seed {
			wanted |= 1 << k
		}
	}
	wanted = lane.Sum(wanted)
	if lane.IsFirst() {
		if p.isWanted(seed) {
			p.list(seed, 0)
		}
		for ; wanted != 0 && p.removedCount < mostTaken; wanted &= wanted - 1 {
			p.list(nearest[bits.TrailingZeros64(wanted)], 0)
		}
		p.wasOut = 1<<p.removedCount - 1
	}
	for k := range p.removedCount {
		if data := &p.Data[p.removed[k]]; data.IsOptional() {
			p.change -= p.prizeOf(data)
		} else {
			p.limit = rule.NoLimit
		}
	}
}

// list adds a stop's request to the removed ones, unless it is among those from an index on.
func (d *Draft) list(stop, from int32) {
	if !d.isListed(stop, from) {
		d.removed[d.removedCount] = d.FirstOf(stop)
		d.removedCount++
	}
}

func (d *Draft) isListed(stop, from int32) bool {
	leader := d.LeaderOf(stop)
	for k := from; k < d.removedCount; k++ {
		if d.LeaderOf(d.removed[k]) == leader {
			return true
		}
	}
	return false
}

// ruin removes strings of stops near the seed, each from another route. A route move may act on the first two.
func (p *proposer) ruin(seed int32) bool {
	strings := 1 + p.random.Below(p.mostStrings)
	routeMove := p.drawRouteMove()
	next := p.removeNear(seed, 0)
	if routeMove.partner != nearby {
		p.openPartner(routeMove.partner)
	}
	if routeMove.act != nothing {
		strings = max(strings, 2)
	}
	for range strings - p.count {
		next = p.removeNear(seed, next)
	}
	return p.makeRouteMove(routeMove, seed)
}

// removeNear goes through the seed and its nearest from one of them on, and removes a string round the first that is on
// a route which is not open. It returns where to go on.
func (p *proposer) removeNear(seed, from int32) int32 {
	found := int32(Listed + 1)
	for k := range lane.Each(found - from) {
		if slot := p.Links[p.seedOrNearest(seed, from+k)].Slot; slot != Unserved && !p.isOpen(slot) {
			found = from + k
			break
		}
	}
	found = lane.Min(found)
	if found <= Listed {
		p.removeString(p.seedOrNearest(seed, found))
	}
	return found
}

func (m *Model) seedOrNearest(seed, k int32) int32 {
	if k == 0 {
		return seed
	}
	return m.Nearest[seed][k-1]
}

// removeString opens a stop's route and removes a string that holds the stop, perhaps leaving some stops in its middle.
//
//go:noinline
func (p *proposer) removeString(around int32) {
	s := p.open(around)
	stops, longest := s.size-2, p.longestString
	if p.isPressing() {
		longest = pressedString
	}
	length := min(1+p.random.Below(min(stops, longest)), maxRemoved-p.removedCount)
	kept := int32(0)
	if length > 1 && length < stops && p.random.Below(100) < splitPercent {
		kept = 1 + p.random.Below(min(stops-length, mostKept))
	}
	lo := min(max(s.cut-p.random.Below(length+kept), 1), stops+1-length-kept)
	head := int32(0)
	if kept > 0 {
		head = 1 + p.random.Below(length-1)
	}
	if p.Has(rule.Intricate) {
		p.removeRequests(s, lo, lo+head, lo+head+kept, lo+length+kept)
		p.repair(s)
		return
	}
	if kept > 0 {
		p.remove(s, lo, lo+head)
	}
	p.remove(s, lo+kept, lo+kept+length-head)
	p.measure(s)
}

// removeRequests removes those of the places from lo up to hi, but for a part in between. Reloads among them mostly
// stay.
//
//kernel:bulky
func (p *proposer) removeRequests(s *subroute, lo, keptLo, keptHi, hi int32) {
	const dropOneIn = 5
	dropsReloads := p.Has(vrp.Reloads) && p.random.Below(dropOneIn) == 0
	if lane.IsFirst() {
		first := p.removedCount
		for k := lo; k < hi; k++ {
			if place := s.places[k]; k < keptLo || k >= keptHi {
				if p.IsStop(place) {
					p.list(place, first)
				}
				if p.IsStop(place) || dropsReloads {
					s.places[k] = vrp.Nowhere
				}
			}
		}
		s.cut = keptHi - 1
		p.closeUp(s, first)
	}
}

// closeUp drops the places that are nowhere, the other ends of the shipments that are among the removed from an index
// on, and the reloads that the vehicle cannot make or that leave a trip empty.
//
//go:noinline
func (d *Draft) closeUp(s *subroute, listed int32) {
	size, cut, reload := int32(1), int32(0), d.Vehicles[s.Vehicle].Reload
	for k := int32(1); k < s.size-1; k++ {
		place := s.places[k]
		if d.IsReload(place) {
			place = reload
		}
		isEmptyTrip := d.IsReload(place) && !d.IsStop(s.places[size-1])
		if place != vrp.Nowhere && !isEmptyTrip && (d.PartnerOf(place) == vrp.NoStop || !d.isListed(place, listed)) {
			s.places[size] = place
			size++
		}
		if k == s.cut {
			cut = size - 1
		}
	}
	if d.IsReload(s.places[size-1]) {
		size--
	}
	s.places[size] = s.places[s.size-1]
	s.size, s.cut = size+1, min(cut, size-1)
}
