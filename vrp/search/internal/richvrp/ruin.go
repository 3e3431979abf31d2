package richvrp

import "slices"

// Kernel twins have these names in capitals. Shares are in hundredths.
const (
	mostTaken  = 6  // unserved stops that a proposal tries
	splitShare = 50 // of the strings, those that leave some stops in their middle
	mostKept   = 30
)

// takeUnserved adds the seed and some of its nearest to the removed stops, if they are on no route.
func (p *proposer) takeUnserved(seed int32) {
	if p.score.Unserved == 0 {
		return
	}
	if p.nodes[seed].slot == unserved {
		p.removed = append(p.removed, seed)
	}
	chosen := uint64(p.random.Next())
	chosen = chosen<<32 | chosen
	for k, stop := range &p.nearest[seed] {
		if p.nodes[stop].slot == unserved && stop != seed && chosen>>k&1 == 1 && len(p.removed) < mostTaken {
			p.removed = append(p.removed, stop)
		}
	}
	p.wasOut = 1<<len(p.removed) - 1
}

// ruin removes strings of stops near the seed, each from another route (after Christiaens and Vanden Berghe,
// "Slack induction by string removals", 2020). The first two routes may be twisted together.
func (p *proposer) ruin(seed int32) bool {
	strings, twist := 1+p.random.Below(p.mostStrings), p.drawTwist()
	next := 0 // in the seed's list
	around := func() {
		for ; next <= listed; next++ {
			stop := seed
			if next > 0 {
				stop = p.nearest[seed][next-1]
			}
			if slot := p.nodes[stop].slot; slot != unserved && !p.isOpen(slot) {
				p.removeString(p.open(stop))
				return
			}
		}
	}
	around()
	if twist.partner != nearby {
		p.openPartner(twist.partner)
	}
	if twist.act != nothing {
		strings = max(strings, 2)
	}
	for range strings - int32(len(p.stretches)) {
		around()
	}
	return p.twist(twist, seed)
}

// removeString removes a string that holds the place at the cut, perhaps leaving some stops in its middle.
func (p *proposer) removeString(s *stretch) {
	stops := int32(len(s.at) - 2)
	length := min(1+p.random.Below(min(stops, p.longestString)), int32(maxRemoved-len(p.removed)))
	kept := int32(0)
	if length > 1 && length < stops && p.random.Below(100) < splitShare {
		kept = 1 + p.random.Below(min(stops-length, mostKept))
	}
	lo := min(max(s.cut-p.random.Below(length+kept), 1), stops+1-length-kept)
	if kept > 0 {
		head := 1 + p.random.Below(length-1)
		p.remove(s, lo, lo+head)
		lo, length = lo+kept, length-head
	}
	p.remove(s, lo, lo+length)
	p.measure(s)
}

// orderRemoved sorts the removed stops, and their marks, by one of their ranks. Equal ones go by chance.
func (p *proposer) orderRemoved() {
	var all [maxRemoved]int64
	order, salt := p.orders[p.random.Below(int32(len(p.orders)))], p.random.Next()
	byPriority := int64(salt & 1)
	keys := all[:len(p.removed)]
	for k, stop := range p.removed {
		ranks := &p.facts[stop].ranks
		rank := byPriority*int64(ranks[urgentFirst])<<16 | int64(ranks[order])
		keys[k] = (rank<<8|int64((uint32(stop)^salt)*0x9e3779b1>>24))<<23 | int64(stop)<<1 | int64(p.wasOut>>k&1)
	}
	slices.Sort(keys)
	p.wasOut = 0
	for k, key := range keys {
		p.removed[k], p.wasOut = int32(key>>1&(1<<22-1)), p.wasOut|uint32(key&1)<<k
	}
}
