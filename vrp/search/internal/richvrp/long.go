package richvrp

import (
	"math"

	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

const (
	// From so many stops on a route is long: if each insertion judges it whole, and if it only carries times along it.
	longIfJudged, longIfTimed = 512, 4096
	// Long routes take the requests of a tier in bulk, if there are so many.
	bulkFrom = 256
	// Outside the bulk and for its failures, so many edges of long routes may be judged: in any case, for each stop,
	// and before the deadline.
	judgedAnyway, judgedForStop, judgedInTime = 1 << 20, 64, 1 << 23
	// Each request that a long route takes pays for so many of those judgings, before the deadline.
	judgingsEarned = 4
)

// longRoutes is what a filler needs to keep their cost in bounds.
type longRoutes struct {
	longFrom, longest int32   // in stops
	judged            int     // in edges, less those that gains have paid for
	forBulk           []int32 // the requests of this tier, until the bulk has had them
}

func (m *model) longFrom() int32 {
	switch {
	case m.Has(rule.Intricate):
		return longIfJudged
	case m.Has(vrp.TimeLimits):
		return longIfTimed
	default:
		return math.MaxInt32
	}
}

func (f *filler) hasLongRoute() bool { return f.longest >= f.longFrom }

// noteGain books so many requests that a slot has taken.
func (f *filler) noteGain(slot int32, requests int) {
	stops := f.Routes[slot].Stops
	f.longest = max(f.longest, stops)
	if stops >= f.longFrom && !after(f.deadline)() {
		f.judged = max(f.judged-judgingsEarned*requests*int(stops), 0)
	}
}

// mayJudge reports whether long routes may still be judged for single requests.
func (f *filler) mayJudge() bool {
	owed := judgedAnyway + judgedForStop*int(f.Stops)
	return f.judged < owed || f.judged < owed+judgedInTime && !after(f.deadline)()
}

// isSpared reports whether a slot has a long route that may no longer be judged.
func (f *filler) isSpared(slot int32) bool {
	return f.Routes[slot].Stops >= f.longFrom && !f.mayJudge()
}

// stillWaits is IsWaiting, after the bulk has had its turn if that is due.
func (f *filler) stillWaits(stop int32) bool {
	if f.hasLongRoute() && len(f.forBulk) >= bulkFrom {
		newBulk(f).serve(f.forBulk)
		f.forBulk = nil
	}
	return f.IsWaiting(stop) && f.run.Err() == nil
}
