package fleet

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/vrp"
)

// mostTries bounds the gaps that filling looks at beyond the nearest.
const mostTries = 1 << 26

// filled lays out routes, and gives each unserved stop, by falling priority, its cheapest gap or idle vehicle.
// It looks at far gaps only if no near one fits.
func filled(run *backend.Run, m *model, routes []vrp.Route) *plan {
	p := planOf(m, routes, m.mostRoutes())
	left := slices.DeleteFunc(numbersUpTo(p.stops), func(stop int32) bool { return p.nodes[stop].slot != unserved })
	slices.SortStableFunc(left, func(a, b int32) int { return cmp.Compare(p.facts[b].priority, p.facts[a].priority) })
	d, used, tries := newDraft(p), int32(len(routes)), 0
	for _, stop := range left {
		if run.Err() != nil {
			break
		}
		d.reset()
		best := p.spotFor(stop, noLimit, 0)
		if d.tryNearest(&best); best.at < 0 && tries < mostTries {
			tries += d.tryAll(&best, used)
		}
		if vehicle := d.cheapestTrip(&best, 0, len(p.vehicles)); vehicle >= 0 {
			best.stretch, best.at = d.openEmpty(used, vehicle), 0
			used++
		}
		if d.put(&best) && d.isValid() {
			p.apply(d, 0)
			p.setServed(stop, true, 0)
		}
	}
	p.measureLongest()
	return p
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
