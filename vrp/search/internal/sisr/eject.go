package sisr

import (
	"geotour/internal/lane"
)

const (
	mostLooks = 1024 // for a waiting stop, or a route with too much or too little load
	// pressedString is the longest while overloads are pressed out. Short ones more often differ by just the excess.
	pressedString = 4
)

// isPressing reports whether the stage is after a plan without overloads, at any price.
func (m *Model) isPressing() bool { return m.ejecting && m.isLenient }

// nearWaiting moves most seeds to a stop whose request is on no route, if one is found, or to one of its nearest.
func (p *proposer) nearWaiting(seed int32) int32 {
	const stayOneIn = 8
	found := int32(mostLooks)
	if p.random.Below(stayOneIn) == 0 {
		return seed
	}
	for k := range lane.Each(min(p.Stops, mostLooks)) {
		if stop := (seed + k) % p.Stops; p.isWanted(stop) && !p.Data[stop].IsOptional() {
			found = k
			break
		}
	}
	found = lane.Min(found)
	if found == mostLooks {
		return seed
	}
	stop := (seed + found) % p.Stops
	p.removed[0], p.removedCount = p.FirstOf(stop), 1
	if p.random.Below(2) == 0 {
		return stop
	}
	return p.Nearest[stop][p.random.Below(Listed)]
}

// nearOverload moves most seeds to a stop of an overloaded route, if one is found.
func (p *proposer) nearOverload(seed int32) int32 {
	const stayOneIn = 4
	if p.random.Below(stayOneIn) == 0 {
		return seed
	}
	if slot := p.findByLoad(true); slot >= 0 {
		return p.anyStopOf(slot)
	}
	return seed
}

// findByLoad returns the first closed route, from a random one on, that is overloaded or, given false, has room; or -1.
//
//kernel:bulky
func (p *proposer) findByLoad(overloaded bool) int32 {
	found, first := int32(mostLooks), p.random.Below(p.Slots)
	for k := range lane.Each(min(p.Slots, mostLooks)) {
		slot := (first + k) % p.Slots
		if r := &p.Routes[slot]; p.isOverloaded(r) == overloaded && (overloaded || p.hasRoom(r)) && !p.isOpen(slot) {
			found = k
			break
		}
	}
	found = lane.Min(found)
	if found == mostLooks {
		return -1
	}
	return (first + found) % p.Slots
}

// hasRoom reports whether a route with stops could take more of some kind without an overload.
func (m *Model) hasRoom(r *Route) bool {
	for kind := range m.Kinds {
		if r.Stops > 0 && m.excess(r, kind) < 0 {
			return true
		}
	}
	return false
}
