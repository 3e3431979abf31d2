package tour

import "geotour/geo"

// mostCycles is the most cycles of which all choices are tried.
const mostCycles = 8

// sifter parts a draft's changes into cycles in which new legs and removed ones take turns. Each cycle could
// be made without the others, so a kick that failed as a whole may have a part that gains.
type sifter struct {
	old     [2 * mostPieces]tipID // the mate of each tip in the ring
	cycleOf [2 * mostPieces]uint8
	gains   []geo.Cost // by cycle
}

const unchanged = 255

// sift puts back the ring's legs in those cycles without which the draft is shortest. It returns the gain
// over the ring. The pieces are left out of order.
func (s *sifter) sift(d *draft, gain geo.Cost) geo.Cost {
	s.findCycles(d)
	if len(s.gains) < 2 || len(s.gains) > mostCycles {
		return gain
	}
	all := uint(1)<<len(s.gains) - 1
	best := all
	for kept := uint(1); kept < all; kept++ {
		var sum geo.Cost
		for cycle, g := range s.gains {
			sum += g & -geo.Cost(kept>>cycle&1)
		}
		if sum > gain && s.isOneTour(d, kept) {
			best, gain = kept, sum
		}
	}
	for id := range tipID(2 * d.count) {
		d.tip(id).mate = s.mate(d, id, best)
	}
	return gain
}

func (s *sifter) findCycles(d *draft) {
	tips := tipID(2 * d.count)
	for id := range tips {
		s.old[id], s.cycleOf[id] = d.tipAt(d.ring.facing(d.endOf(id))), unchanged
	}
	s.gains = s.gains[:0]
	for first := range tips {
		if s.cycleOf[first] != unchanged || d.tip(first).mate == s.old[first] {
			continue
		}
		var gain geo.Cost
		for id := first; s.cycleOf[id] == unchanged; {
			t := d.tip(id)
			s.cycleOf[id], s.cycleOf[t.mate] = uint8(len(s.gains)), uint8(len(s.gains))
			id = s.old[t.mate]
			gain += d.ring.legAt(d.endOf(id)) - t.leg
		}
		s.gains = append(s.gains, gain)
	}
}

// mate returns a tip's mate if only some cycles are kept.
func (s *sifter) mate(d *draft, id tipID, kept uint) tipID {
	if kept>>s.cycleOf[id]&1 == 0 {
		return s.old[id]
	}
	return d.tip(id).mate
}

func (s *sifter) isOneTour(d *draft, kept uint) bool {
	pieces := 1
	for id := s.mate(d, 1, kept); id != 0; id = s.mate(d, id^1, kept) {
		pieces++
	}
	return pieces == d.count
}
