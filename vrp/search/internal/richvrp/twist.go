package richvrp

import "slices"

// twist is a change of shape that removal and reinsertion alone would seldom find. It acts on the seed's
// route and a partner, at the cuts that removed strings have left. Kernel twin: Twist.
type twist struct{ partner, act uint8 }

// The partners.
const (
	nearby   = iota
	anywhere // any route
	fresh    // an idle vehicle
)

// The acts.
const (
	nothing       = iota
	swapTails     // for a fresh partner, a split
	swapHeadTail  // turns the partner round first
	swapVehicles  // for a fresh partner, a change of vehicle
	startRoute    // with the first removed stop
	reverseMiddle // of the seed's route alone, from the cut to one of the seed's nearest
)

func (p *proposer) drawTwist() twist {
	t := p.twists[p.random.Below(int32(len(p.twists)))]
	if p.wasOut != 0 && t.act == nothing && p.random.Below(3) == 0 {
		t.partner = anywhere
	}
	return t
}

func (p *proposer) openPartner(partner uint8) {
	if partner == fresh {
		if vehicle, slot := int64(p.random.Below(int32(len(p.vehicles)))), p.findSlot(true); slot >= 0 && p.isIdle(vehicle) {
			p.openEmpty(slot, vehicle)
		}
		return
	}
	if slot := p.findSlot(false); slot >= 0 {
		stop := p.nodes[p.stops+slot].to
		for range p.random.Below(int32(min(p.routes[slot].stops, int64(p.width)))) {
			stop = p.nodes[stop].to
		}
		p.removeString(p.open(stop))
	}
}

// findSlot looks at 32 slots, evenly spread from a random one on, and returns the first that is empty or is
// not, and is not open; or -1.
func (p *proposer) findSlot(empty bool) int32 {
	slots := int32(len(p.routes))
	probe := p.random.Below(slots)
	for k := range int32(32) {
		if slot := (probe + k*((slots+31)/32)) % slots; (p.routes[slot].stops == 0) == empty && !p.isOpen(slot) {
			return slot
		}
	}
	return -1
}

// twist reports whether the proposal may go on. A twist that does not apply is left out.
func (p *proposer) twist(t twist, seed int32) bool {
	if t.act == reverseMiddle && len(p.stretches) > 0 {
		return p.reverseMiddle(&p.stretches[0], p.nearest[seed][p.random.Below(16)])
	}
	if t.act == nothing || len(p.stretches) < 2 {
		return true
	}
	a, b := &p.stretches[0], &p.stretches[1]
	switch {
	case t.act == startRoute && b.stops == 0 && len(p.removed) > 0:
		last := len(p.removed) - 1
		if p.wasOut>>last&1 == 1 {
			return true
		}
		b.at, p.removed = slices.Insert(b.at, 1, p.removed[last]), p.removed[:last]
	case t.act == swapVehicles && p.isWhole(a) && p.isWhole(b):
		first, second := a.vehicle, b.vehicle
		p.giveVehicle(a, second)
		p.giveVehicle(b, first)
	case t.act == swapTails && p.reachesEnd(a) && p.reachesEnd(b):
		p.swapTails(a, b)
	case t.act == swapHeadTail && p.reachesEnd(a) && p.isWhole(b):
		slices.Reverse(b.at[1 : len(b.at)-1])
		b.cut = int32(len(b.at)) - 2 - b.cut
		p.swapTails(a, b)
	default:
		return true
	}
	return p.mend(a) && p.mend(b)
}

func (p *proposer) swapTails(a, b *stretch) {
	var room [widest]int32
	ours, theirs := a.at[a.cut+1:len(a.at)-1], b.at[b.cut+1:len(b.at)-1]
	if more := len(theirs) - len(ours); len(a.at)+more > int(p.width) || len(b.at)-more > int(p.width) {
		return
	}
	ours = append(room[:0], ours...)
	a.at = slices.Replace(a.at, int(a.cut+1), len(a.at)-1, theirs...)
	b.at = slices.Replace(b.at, int(b.cut+1), len(b.at)-1, ours...)
}

func (p *proposer) reverseMiddle(s *stretch, to int32) bool {
	at := int32(slices.Index(s.at[1:len(s.at)-1], to)) + 1
	switch {
	case at == 0:
		return true
	case at > s.cut:
		slices.Reverse(s.at[s.cut+1 : at+1])
	default:
		slices.Reverse(s.at[at : s.cut+1])
	}
	return p.mend(s)
}

// mend widens the cut of a twisted route until the route holds, and reports whether it came to.
func (p *proposer) mend(s *stretch) bool {
	for p.measure(s); !s.holds; p.measure(s) {
		if len(p.removed) == maxRemoved || len(s.at) == 2 || p.change > p.limit {
			return false
		}
		at := min(max(s.cut+p.random.Below(2), 1), int32(len(s.at)-2))
		p.remove(s, at, at+1)
	}
	return true
}
