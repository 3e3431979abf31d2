package richvrp

import (
	"slices"

	"geotour/vrp"
)

// recentRoutes is how many of the routes that took the last stops a filler remembers.
const recentRoutes = 8

// thrift is what a filler of a large plan needs to make its tries last for all stops.
type thrift struct {
	// openGaps lists by slot the nodes whose gaps may have time for a stop. It is nil until a stop has had no near gap.
	openGaps  [][]int32
	leastWork vrp.Time // of the unserved stops
	// How many stops in a row have had no far gap, and how many of the next go without a look.
	misses, skips int
	recent        []int32 // the slots that took the last stops
}

// tryFar tries all gaps. In a large plan, it tries the routes of the nearest stops first, then those that took the last
// stops. When time or tries run out, it tries the others the more seldom the longer they have had no room.
func (f *filler) tryFar(best *spot) {
	if !f.isLarge() {
		f.tries += f.tryAll(best, f.used)
		return
	}
	f.tryNearRoutes(best)
	isPressed := f.tries > mostTries/2 || after(f.deadline)()
	if best.at < 0 && isPressed {
		for _, slot := range f.recent {
			f.tryOpenGaps(best, slot)
		}
	}
	switch {
	case best.at >= 0:
	case f.skips > 0:
		f.skips--
	default:
		for slot := range f.used {
			f.tryOpenGaps(best, slot)
		}
		f.misses++
		if best.at >= 0 {
			f.misses = 0
		}
		if isPressed {
			f.skips = f.misses
		}
	}
}

// serveNear serves a stop if a route of its nearest stops has room.
func (f *filler) serveNear(stop int32) {
	f.reset()
	best := f.spotFor(stop, noLimit, 0)
	if f.tryNearest(&best); best.at < 0 && f.tries < mostTries {
		f.tryNearRoutes(&best)
	}
	if best.at >= 0 {
		f.commitOrStartTrip(&best)
	}
}

func (f *filler) tryNearRoutes(best *spot) {
	if f.openGaps == nil {
		f.listOpenGaps()
	}
	tried := make([]int32, 0, placed)
	for _, other := range f.nearest[best.stop][:placed] {
		if slot := f.nodes[other].slot; slot != unserved && !slices.Contains(tried, slot) {
			tried = append(tried, slot)
			f.tryOpenGaps(best, slot)
		}
	}
}

func (f *filler) listOpenGaps() {
	f.openGaps, f.leastWork = make([][]int32, len(f.routes)), vrp.Forever
	for _, stop := range f.left {
		f.leastWork = min(f.leastWork, f.facts[stop].visit.work)
	}
	for slot := range f.used {
		for k, at := int64(0), f.stops+slot; k <= f.routes[slot].stops; k, at = k+1, f.nodes[at].to {
			f.openGaps[slot] = append(f.openGaps[slot], at)
		}
	}
}

// noteGapsOf lists the gaps that serving a stop has added.
func (f *filler) noteGapsOf(stop int32) {
	if f.openGaps == nil {
		return
	}
	slot := f.nodes[stop].slot
	if f.routes[slot].stops == 1 {
		f.openGaps[slot] = append(f.openGaps[slot], f.stops+slot)
	}
	f.openGaps[slot] = append(f.openGaps[slot], stop)
	if !slices.Contains(f.recent, slot) {
		f.recent = append(f.recent[max(len(f.recent)+1-recentRoutes, 0):], slot)
	}
}

// tryOpenGaps tries the gaps of one slot, and forgets those that have become too short for any stop.
func (f *filler) tryOpenGaps(best *spot, slot int32) {
	r, gaps := &f.routes[slot], f.openGaps[slot]
	if f.tries++; !f.hasRoom(&f.vehicles[r.vehicle], &r.use, best.stop) || f.lastsTooLong(slot, &best.visit) {
		return
	}
	f.tries += len(gaps)
	kept := gaps[:0]
	for _, at := range gaps {
		g := &f.nodes[at].gap
		if f.isTooShort(g) {
			continue
		}
		kept = append(kept, at)
		if best.mayBeat(g) && f.try(best, r, g) {
			best.at = at
		}
	}
	f.openGaps[slot] = kept
}

// isTooShort reports whether a gap has no time for any unserved stop.
func (f *filler) isTooShort(g *gap) bool {
	spare := g.after.latest - g.before.ready + driveRounding
	if f.detoursTakeLonger() {
		spare -= g.drive
	}
	return f.timed && spare < f.leastWork
}

// lastsTooLong reports whether a visit would take a route past its longest duration, even without a detour.
func (f *filler) lastsTooLong(slot int32, visit *span) bool {
	g := &f.nodes[f.stops+slot].gap
	work := g.before.work + g.drive + g.after.work + visit.work
	return f.timed && f.detoursTakeLonger() && work-driveRounding > f.vehicles[f.routes[slot].vehicle].maxDuration
}

func (m *model) detoursTakeLonger() bool { return m.table == nil && m.times == nil }

// tryAll tries every gap of the slots that are used, and returns about how much work that was.
func (d *draft) tryAll(best *spot, used int32) (tries int) {
	for slot := range used {
		r := &d.routes[slot]
		if tries++; !d.hasRoom(&d.vehicles[r.vehicle], &r.use, best.stop) {
			continue
		}
		for k, at := int64(0), d.stops+slot; k <= r.stops; k, at = k+1, d.nodes[at].to {
			if g := &d.nodes[at].gap; best.mayBeat(g) && d.try(best, r, g) {
				best.at = at
			}
		}
		tries += int(r.stops)
	}
	return tries
}
