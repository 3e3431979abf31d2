package fleet

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/vrp"
)

// mostTries bounds the gaps that filling looks at beyond the nearest.
const mostTries = 1 << 26

// filler gives unserved stops a place.
type filler struct {
	*draft
	run   *backend.Run
	left  []int32 // the unserved stops, from the most wanted on
	used  int32   // the slots before this one
	tries int
}

// filled lays out routes, and gives each unserved stop its cheapest gap or idle vehicle: first the favoured,
// then by falling priority. In a table, a stop that is served may open the way to others, so there it goes on
// while that helps.
func filled(run *backend.Run, m *model, routes []vrp.Route, favoured []int32) *plan {
	p := planOf(m, routes, m.mostRoutes())
	f := &filler{draft: newDraft(p), run: run, left: numbersUpTo(p.stops), used: int32(len(routes))}
	f.dropServed()
	favour := make([]int8, p.stops)
	for _, stop := range favoured {
		favour[stop] = 1
	}
	slices.SortStableFunc(f.left, func(a, b int32) int {
		return cmp.Or(cmp.Compare(favour[b], favour[a]), cmp.Compare(p.facts[b].priority, p.facts[a].priority))
	})
	for more := true; more; {
		for _, stop := range f.left {
			if run.Err() == nil {
				f.serve(stop)
			}
		}
		f.tries += len(f.left) * (2*placed + len(f.vehicles))
		more = p.table != nil && f.mayGoOn() && (f.dropServed() || f.bridgeOne() && f.dropServed())
	}
	p.measureLongest()
	return p
}

func (f *filler) mayGoOn() bool { return f.tries < mostTries && f.run.Err() == nil }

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
		f.tries += f.tryAll(&best, f.used)
	}
	if vehicle := f.cheapestTrip(&best, 0, len(f.vehicles)); vehicle >= 0 {
		best.stretch, best.at = f.openEmpty(f.used, vehicle), 0
		f.used++
	}
	if f.put(&best) && f.isValid() {
		f.apply(f.draft, 0)
		f.setServed(stop, true, 0)
	}
}

// tryAll tries every gap of the slots that are used, and returns about how much work that was.
func (d *draft) tryAll(best *spot, used int32) (tries int) {
	for slot := range used {
		r := &d.routes[slot]
		if !d.hasRoom(&d.vehicles[r.vehicle], &r.use, best.stop) {
			continue
		}
		for k, at := int64(0), d.stops+slot; k <= r.stops; k, at = k+1, d.nodes[at].to {
			if g := &d.nodes[at].gap; best.mayBeat(g) && d.try(best, r, g) {
				best.at = at
			}
		}
		tries += int(r.stops)
	}
	return tries + int(used)
}
