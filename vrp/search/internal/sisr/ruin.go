package sisr

import (
	"math/bits"

	"geotour/internal/lane"
)

const (
	mostTaken    = 6  // unserved stops that a proposal tries
	splitPercent = 50 // of the strings, those that leave some stops in their middle
	mostKept     = 30 // in that middle
)

// takeUnserved adds the seed and about half of its nearest to the removed stops, if they are on no route.
func (p *proposer) takeUnserved(seed int32) {
	if p.Score.Unserved == 0 {
		return
	}
	nearest, chosen := &p.Nearest[seed], p.random.Next()
	var wanted uint64
	for k := range lane.Each(Listed) {
		if stop := nearest[k]; chosen>>(k%32)&1 == 1 && p.Links[stop].Slot == Unserved && stop != seed {
			wanted |= 1 << k
		}
	}
	wanted = lane.Sum(wanted)
	if lane.IsFirst() {
		if p.Links[seed].Slot == Unserved {
			p.removed[0] = seed
			p.removedCount++
		}
		for ; wanted != 0 && p.removedCount < mostTaken; wanted &= wanted - 1 {
			p.removed[p.removedCount] = nearest[bits.TrailingZeros64(wanted)]
			p.removedCount++
		}
		p.wasOut = 1<<p.removedCount - 1
	}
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
	stops := s.size - 2
	length := min(1+p.random.Below(min(stops, p.longestString)), maxRemoved-p.removedCount)
	kept := int32(0)
	if length > 1 && length < stops && p.random.Below(100) < splitPercent {
		kept = 1 + p.random.Below(min(stops-length, mostKept))
	}
	lo := min(max(s.cut-p.random.Below(length+kept), 1), stops+1-length-kept)
	if kept > 0 {
		head := 1 + p.random.Below(length-1)
		p.remove(s, lo, lo+head)
		lo += kept
		length -= head
	}
	p.remove(s, lo, lo+length)
	p.measure(s)
}
