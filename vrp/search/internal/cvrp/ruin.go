package cvrp

import "geotour/vrp"

// Shares are in hundredths.
//
//kernel:share
const (
	maxRemoved = 32
	maxStrings = 6
	aloneShare = 20 // of the proposals that draw one string, those that keep to one
	splitShare = 50 // of the strings, those that leave a stretch in their middle
	mostKept   = 30

	// Of so many draws, those below the first bound reinsert at random, those below the second the heaviest first,
	// those below the third the furthest first, and the rest the nearest first.
	orderDraws, randomBelow, heaviestBelow, furthestBelow = 11, 4, 8, 10
	// A key of that order ends in bits of chance and then an index, which keeps the keys apart.
	chanceBits, indexBits = 8, 5
	goldenRatio32         = 0x9e3779b1 // scatters numbers that it multiplies
)

// ruin removes strings of stops near the seed, each from another route (after Christiaens and Vanden
// Berghe, "Slack induction by string removals", 2020).
func (p *proposer) ruin(seed int32) {
	p.removed, p.anchors = p.removed[:0], p.anchors[:0]
	strings := 1 + p.random.Below(p.mostStrings)
	if p.random.Below(100) >= aloneShare || len(p.savedSlacks) > 0 {
		strings = max(strings, 2)
	}
	p.removeAround(seed)
	for k := 0; k < listed && strings > 1; k++ {
		stop := p.nearest[seed][k]
		if p.slacks[p.nodes[stop].route].mark != ruined {
			p.removeAround(stop)
			strings--
		}
	}
}

// removeAround removes a string that holds a stop, perhaps leaving a stretch in its middle.
func (p *proposer) removeAround(stop int32) {
	r := &p.slacks[p.nodes[stop].route]
	stops := p.empty.stops - r.stops
	length := 1 + p.random.Below(min(stops, p.longestString))
	for length < mostExcess && p.overfilled(r, length) {
		length++
	}
	if length = min(length, stops, p.mostRemoved-int32(len(p.removed))); length == 0 || p.isFull(length+2) {
		return
	}
	kept := int32(0)
	if length > 1 && length < stops && p.random.Below(100) < splitShare {
		kept = 1 + p.random.Below(min(stops-length, mostKept))
	}
	first, last, span := stop, stop, int32(1)
	for back := p.random.Below(length + kept); span <= back && p.nodes[first].prev < p.stops; span++ {
		first = p.nodes[first].prev
	}
	for ; span < length+kept && p.nodes[last].next < p.stops; span++ {
		last = p.nodes[last].next
	}
	for ; span < length+kept; span++ {
		first = p.nodes[first].prev
	}
	if kept > 0 {
		head := 1 + p.random.Below(length-1)
		first = p.removeString(first, head)
		for length -= head; kept > 0; kept-- {
			first = p.nodes[first].next
		}
	}
	p.removeString(first, length)
}

// removeString removes so many stops from one on, and returns the node after them.
func (p *proposer) removeString(first, length int32) (after int32) {
	start := &p.nodes[first]
	before, cost, load, r := start.prev, start.fromPrev, vrp.Load(0), p.editSlack(start.route)
	after = first
	for range length {
		n := p.editNode(after)
		p.removed = append(p.removed, after)
		n.route = p.routes()
		cost += n.toNext
		load, after = load+p.stopData[after].demand, n.next
	}
	edge := p.leg(before, after)
	p.join(before, after, edge)
	r.add(-load, edge-cost, -length)
	r.mark, p.change = ruined, p.change+edge-cost
	if before < p.stops {
		p.anchors = append(p.anchors, before)
	}
	return after
}

// orderRemoved picks the order of reinsertion.
func (p *proposer) orderRemoved() {
	var keys [maxRemoved]int64
	var stops [maxRemoved]int32
	way, salt := p.random.Below(orderDraws), p.random.Next()
	for k, stop := range p.removed {
		var key int64
		switch f := &p.stopData[stop]; {
		case way < randomBelow:
		case way < heaviestBelow:
			key = int64(-f.demand)
		case way < furthestBelow:
			key = int64(-f.out)
		default:
			key = int64(f.out)
		}
		// Equal keys go by chance. A huge key loses its top bits, which only changes the order.
		chance := int64((uint32(stop) ^ salt) * goldenRatio32 >> (32 - chanceBits))
		keys[k], stops[k] = key<<(chanceBits+indexBits+1)>>1|chance<<indexBits|int64(k), stop
	}
	for k, key := range keys[:len(p.removed)] { // counting takes no branches, unlike sorting
		rank := 0
		for _, other := range keys[:len(p.removed)] {
			rank += int(uint64(other-key) >> 63)
		}
		p.removed[rank] = stops[k]
	}
}
