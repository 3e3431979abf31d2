package fleet

import (
	"cmp"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/vrp"
)

// mostTries bounds the gaps that filling looks at beyond the nearest.
const mostTries = 1 << 26

// For the first plan, filling goes on past its first pass for one in fillingShare of the time left at most. The search across
// a table's gaps does more with the rest.
const fillingShare = 8

// filler gives unserved stops a place.
type filler struct {
	*draft
	run   *backend.Run
	left  []int32 // the unserved stops, from the most wanted on
	used  int32   // the slots before this one
	tries int
	// After the deadline: how many stops in a row have had no far gap, and how many of the next go without a look.
	misses, skips int
	isLate        func() bool // to go on past the first pass
}

// filled lays out routes, and gives each unserved stop its cheapest gap or idle vehicle: first the favoured,
// then by falling priority. In a table, a stop that is served may open the way to others, so there it goes on
// while that helps.
func filled(run *backend.Run, m *model, routes []vrp.Route, favoured []int32) *plan {
	return newFiller(run, m, routes, favoured).serveAll()
}

// toppedUp is filled for routes that have room for some stops only. Those that add least for their priority go first.
func toppedUp(run *backend.Run, m *model, routes []vrp.Route) *plan {
	f := newFiller(run, m, routes, nil)
	for f.mayGoOn() && f.serveCheapest() {
		f.dropServed()
	}
	if f.table == nil { // where near gaps have failed, far ones seldom fit
		f.tries = max(f.tries, mostTries-mostTries/16)
	}
	return f.serveAll()
}

func newFiller(run *backend.Run, m *model, routes []vrp.Route, favoured []int32) *filler {
	f := &filler{draft: newDraft(planOf(m, routes, m.mostRoutes())), run: run, left: numbersUpTo(m.stops), used: int32(len(routes))}
	f.isLate = never
	if !m.deadline.IsZero() {
		f.isLate = after(time.Now().Add(time.Until(m.deadline) / fillingShare))
	}
	f.dropServed()
	favour := make([]int8, m.stops)
	for _, stop := range favoured {
		favour[stop] = 1
	}
	slices.SortStableFunc(f.left, func(a, b int32) int {
		return cmp.Or(cmp.Compare(favour[b], favour[a]), cmp.Compare(m.facts[b].priority, m.facts[a].priority))
	})
	return f
}

// serveCheapest serves the stops whose near gaps are among the cheapest, and reports whether there were any.
func (f *filler) serveCheapest() bool {
	const margin = 1.25
	priceOf := func(stop int32) (spot, float64) {
		f.reset()
		best := f.spotFor(stop, noLimit, 0)
		if f.tryNearest(&best); best.at < 0 {
			return best, math.Inf(1)
		}
		return best, float64(max(best.price, 0)) / float64(max(f.facts[stop].priority, 1))
	}
	least := math.Inf(1)
	for _, stop := range f.left {
		_, price := priceOf(stop)
		least = min(least, price)
	}
	served := false
	for _, stop := range f.left {
		if best, price := priceOf(stop); best.at >= 0 && price <= least*margin {
			served = f.commit(&best) || served
		}
	}
	f.tries += len(f.left) * 4 * placed
	return served
}

func (f *filler) serveAll() *plan {
	for more := true; more; {
		for _, stop := range f.left {
			if f.run.Err() == nil {
				f.serve(stop)
			}
		}
		f.tries += len(f.left) * (2*placed + len(f.vehicles))
		more = f.table != nil && f.mayGoOn() && (f.dropServed() || f.bridgeOne() && f.dropServed())
	}
	f.measureLongest()
	return f.plan
}

func (f *filler) mayGoOn() bool { return f.tries < mostTries && f.run.Err() == nil && !f.isLate() }

// dropServed brings left up to date, and reports whether that changed it.
func (f *filler) dropServed() bool {
	before := len(f.left)
	f.left = slices.DeleteFunc(f.left, func(stop int32) bool { return f.nodes[stop].slot != unserved })
	return len(f.left) < before
}

// serve looks at far gaps only if no near one fits.
func (f *filler) serve(stop int32) {
	f.reset()
	best := f.spotFor(stop, noLimit, 0)
	if f.tryNearest(&best); best.at < 0 && f.tries < mostTries {
		f.tryFar(&best)
	}
	if vehicle := f.cheapestTrip(&best, 0, len(f.vehicles)); vehicle >= 0 {
		best.stretch, best.at = f.openEmpty(f.used, vehicle), 0
		f.used++
	}
	f.commit(&best)
}

// tryFar tries all gaps. After the deadline, it tries the routes of the nearest stops first, and the others the more
// seldom the longer they have had no room.
func (f *filler) tryFar(best *spot) {
	if !after(f.deadline)() {
		f.tries += f.tryAll(best, f.used)
		return
	}
	var tried []int32
	for _, other := range f.nearest[best.stop][:listedInHurry] {
		if slot := f.nodes[other].slot; slot != unserved && !slices.Contains(tried, slot) {
			tried = append(tried, slot)
			f.tries += f.tryRoute(best, slot)
		}
	}
	switch {
	case best.at >= 0:
	case f.skips > 0:
		f.skips--
	default:
		f.tries += f.tryAll(best, f.used)
		f.misses++
		if best.at >= 0 {
			f.misses = 0
		}
		f.skips = f.misses
	}
}

// commit puts a stop into its spot, if it has one, and reports whether the plan took it.
func (f *filler) commit(best *spot) bool {
	if !f.put(best) || !f.isValid() {
		return false
	}
	f.apply(f.draft, 0)
	f.setServed(best.stop, true, 0)
	return true
}

// tryAll tries every gap of the slots that are used, and returns about how much work that was.
func (d *draft) tryAll(best *spot, used int32) (tries int) {
	for slot := range used {
		tries += d.tryRoute(best, slot)
	}
	return tries
}

// tryRoute is tryAll for one slot.
func (d *draft) tryRoute(best *spot, slot int32) (tries int) {
	r := &d.routes[slot]
	if !d.hasRoom(&d.vehicles[r.vehicle], &r.use, best.stop) {
		return 1
	}
	for k, at := int64(0), d.stops+slot; k <= r.stops; k, at = k+1, d.nodes[at].to {
		if g := &d.nodes[at].gap; best.mayBeat(g) && d.try(best, r, g) {
			best.at = at
		}
	}
	return 1 + int(r.stops)
}
