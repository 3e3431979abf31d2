package fleet

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

const (
	// What a pass of savings takes for each end, rounded up from `make bench`: on one thread, and shared by all.
	serialPerEnd, sharedPerEnd = 5 * time.Microsecond, 25 * time.Microsecond
	// A pass is never hurried below hurriedFrom ends, or one in hurriedShare of the stops. That would gain little, and the
	// last joins decide whether the vehicles are enough.
	hurriedFrom, hurriedShare = 4000, 16
	// In a hurry, lists and pairs are so short, and filling looks at so many far gaps.
	listedInHurry, pairedInHurry, triesInHurry = 6, 4, mostTries / 64
	// cutBisections seek the lowest cap for which the vehicles are enough.
	cutBisections = 12
)

// mustHurry reports whether a pass of savings over so many ends would end after the first plan's deadline.
func (m *model) mustHurry(run *backend.Run, ends int) bool {
	perEnd := serialPerEnd + sharedPerEnd/time.Duration(run.Threads())
	return !m.deadline.IsZero() && ends >= max(hurriedFrom, int(m.stops)/hurriedShare) && time.Until(m.deadline) < time.Duration(ends)*perEnd
}

// evenedOut balances a plan in one go, by cutting its routes into pieces for the idle vehicles.
func evenedOut(run *backend.Run, p *plan) *plan {
	routes := p.routesOf(p.outline())
	lo, hi := geo.Cost(0), p.score.Longest
	for range cutBisections {
		if middle := (lo + hi) / 2; p.cut(routes, middle) == nil {
			lo = middle
		} else {
			hi = middle
		}
	}
	d := newDraft(newPlan(p.model, 1))
	pieces := slices.DeleteFunc(p.cut(routes, hi), func(r vrp.Route) bool {
		d.reset()
		s := d.openEmpty(0, int64(r.Vehicle))
		s.at = slices.Insert(s.at, 1, r.Stops...)
		d.measure(s)
		return !s.holds
	})
	if even := filled(run, p.model, pieces, nil); even.score.Beats(p.score) {
		return even
	}
	return p
}

// cut returns pieces of the routes that have one stop or cost up to longest, or nil if the idle vehicles are too few.
func (p *plan) cut(routes []vrp.Route, longest geo.Cost) (pieces []vrp.Route) {
	idle, firstIdle := slices.Clone(p.idle), 0
	for _, r := range routes {
		for rest, vehicle := r.Stops, r.Vehicle; ; idle[vehicle]-- {
			count := p.within(&p.vehicles[vehicle], rest, longest)
			pieces, rest = append(pieces, vrp.Route{Stops: rest[:count], Vehicle: vehicle}), rest[count:]
			if len(rest) == 0 {
				break
			}
			for firstIdle < len(idle) && idle[firstIdle] == 0 {
				firstIdle++
			}
			if firstIdle == len(idle) {
				return nil
			}
			if idle[vehicle] == 0 {
				vehicle = firstIdle
			}
		}
	}
	return pieces
}

// within returns how many of some stops a vehicle can take in turn at a cost of up to longest, but one at least.
func (m *model) within(v *vehicle, stops []int32, longest geo.Cost) int {
	cost := m.leg(v.start, stops[0])
	for k := 1; k < len(stops); k++ {
		cost += m.leg(stops[k-1], stops[k])
		if cost+m.leg(stops[k], v.end) > longest {
			return k
		}
	}
	return len(stops)
}
