package richvrp

import (
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

// recentRoutes is how many of the routes that took the last stops a filler remembers.
const recentRoutes = 8

// longestWalk is the most edges that a try for a shipment counts as, in a long route or past the deadline.
const longestWalk = 64

// thrift is what a filler of a large plan needs to make its tries last for all stops.
type thrift struct {
	// openEdges lists by slot the nodes whose edges may have time for a stop. It is nil until a stop has had no near
	// edge.
	openEdges [][]int32
	leastWork vrp.Time // of the unserved stops
	// How many stops in a row have had no far edge, and how many of the next go without a look.
	misses, skips int
	recent        []int32 // the slots that took the last stops
	isOverdue     bool    // the deadline has passed
}

// tryFar tries all edges. In a large plan, it tries the routes of the nearest stops first, then those that took the
// last stops. When time or tries run out, it tries the others the more seldom the longer they have had no room.
func (f *filler) tryFar(best *sisr.Insertion) {
	if !f.isLarge() {
		f.tryAll(best)
		return
	}
	f.tryNearRoutes(best)
	f.isOverdue = after(f.deadline)()
	isPressed := f.tries > mostTries/2 || f.isOverdue
	if !best.IsFound() && isPressed {
		for _, slot := range f.recent {
			f.tryOpenEdges(best, slot)
		}
	}
	switch {
	case best.IsFound():
	case f.skips > 0:
		f.skips--
	default:
		for slot := range f.used {
			f.tryOpenEdges(best, slot)
		}
		f.misses++
		if best.IsFound() {
			f.misses = 0
		}
		if isPressed {
			f.skips = f.misses
		}
	}
}

// serveNear serves a stop if a route of its nearest stops has room.
func (f *filler) serveNear(stop int32) {
	f.serveBy(stop, func(best *sisr.Insertion) bool {
		f.tryNearest(best)
		if !best.IsFound() && f.tries < mostTries {
			f.tryNearRoutes(best)
		}
		return best.IsFound()
	})
}

func (f *filler) tryNearRoutes(best *sisr.Insertion) {
	if f.openEdges == nil {
		f.listOpenEdges()
	}
	tried := make([]int32, 0, sisr.Placed)
	for _, other := range f.Nearest[best.Stop][:sisr.Placed] {
		if slot := f.Links[other].Slot; slot != sisr.Unserved && !slices.Contains(tried, slot) {
			tried = append(tried, slot)
			f.tryOpenEdges(best, slot)
		}
	}
}

func (f *filler) listOpenEdges() {
	f.openEdges, f.leastWork = make([][]int32, len(f.Routes)), vrp.Forever
	for _, stop := range f.left {
		f.leastWork = min(f.leastWork, f.Visits[stop].Work)
	}
	for slot := range f.used {
		f.openEdges[slot] = slices.Collect(f.Nodes(slot))
	}
}

// noteEdgesOf lists the edges that serving a stop has added.
func (f *filler) noteEdgesOf(stop int32) {
	if f.openEdges == nil {
		return
	}
	slot := f.Links[stop].Slot
	if f.Routes[slot].Stops == 1 || f.Has(rule.Intricate) {
		f.openEdges[slot] = slices.AppendSeq(f.openEdges[slot][:0], f.Nodes(slot))
	} else {
		f.openEdges[slot] = append(f.openEdges[slot], stop)
	}
	if !slices.Contains(f.recent, slot) {
		f.recent = append(f.recent[max(len(f.recent)+1-recentRoutes, 0):], slot)
	}
}

// tryOpenEdges tries the edges of one slot, and forgets those that have become too short for any stop.
func (f *filler) tryOpenEdges(best *sisr.Insertion, slot int32) {
	r, edges := &f.Routes[slot], f.openEdges[slot]
	f.tries++
	if !f.Admitted(r, best.Stop) || f.lastsTooLong(slot, &best.Visit) || f.isSpared(slot) {
		return
	}
	f.tries += len(edges)
	if (f.isOverdue || r.Stops >= f.longFrom) && f.PartnerOf(best.Stop) != vrp.NoStop {
		// Each try goes on along the route, for the delivery.
		f.tries += len(edges) * min(len(edges), longestWalk)
	}
	kept := edges[:0]
	for _, at := range edges {
		if !f.isTooShort(&f.Edges[at]) {
			kept = append(kept, at)
			f.TryAfter(best, r, at)
		}
	}
	f.openEdges[slot] = kept
}

// isTooShort reports whether an edge has no time for any unserved stop.
func (f *filler) isTooShort(e *rule.Edge) bool {
	spare := e.After.Latest - e.Before.Ready + rule.DriveRounding
	if f.detoursTakeLonger() {
		spare -= e.Drive
	}
	return f.Has(vrp.TimeLimits) && spare < f.leastWork
}

// lastsTooLong reports whether a visit would take a route past its longest duration, even without a detour.
func (f *filler) lastsTooLong(slot int32, visit *rule.DurationSegment) bool {
	work := f.Edges[f.Stops+slot].Work() + visit.Work - rule.DriveRounding
	return f.Has(vrp.TimeLimits) && f.detoursTakeLonger() && work > f.Vehicles[f.Routes[slot].Vehicle].MaxDuration
}

func (f *filler) detoursTakeLonger() bool { return f.Table == nil && f.TimeTable == nil }

// tryAll tries every edge of the slots that are used.
func (f *filler) tryAll(best *sisr.Insertion) {
	for slot := range f.used {
		f.tries++
		if r := &f.Routes[slot]; f.Admitted(r, best.Stop) && !f.isSpared(slot) {
			for node := range f.Nodes(slot) {
				f.TryAfter(best, r, node)
			}
			f.tries += int(r.Stops)
		}
	}
}
