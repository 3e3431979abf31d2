package vrp

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/timetable"
)

// Time is a moment or a duration in whole steps.
type Time = timetable.Time

const (
	// Forever bounds moments on both sides, and all service times together.
	Forever = timetable.Forever
	// endOfTime keeps sums of endless legs from wrapping.
	endOfTime Time = 1 << 61
)

// Window is when a service may begin, or a vehicle may be out: from Opens to Closes, both included.
type Window = timetable.Window

func holds(w Window, from, to Time) bool {
	return w.Opens <= from && (to <= w.Closes || w.Closes >= Forever)
}

// anyHolds reports whether the first window, or one of the later ones, holds a span of time.
func anyHolds(first Window, later []Window, from, to Time) bool {
	byOpening := func(w Window, moment Time) int { return cmp.Compare(w.Opens, moment) }
	after, _ := slices.BinarySearchFunc(later, from+1, byOpening)
	return holds(first, from, to) || after > 0 && holds(later[after-1], from, to)
}

// ServiceOf returns how long a place takes to serve.
func (f *Fleet) ServiceOf(place int) Time { return valueAt(f.Service, place, 0) }

// WindowOf returns a place's first window.
func (f *Fleet) WindowOf(place int) Window {
	return valueAt(f.Windows, place, Window{Opens: -Forever, Closes: Forever})
}

// LaterWindowsOf returns a place's other windows.
func (f *Fleet) LaterWindowsOf(place int) []Window { return valueAt(f.LaterWindows, place, nil) }

// Drive returns how long the vehicle takes for a way, to the nearest step.
func (v *Vehicle) Drive(way geo.Cost) Time {
	steps := float64(float64(way)*v.Pace) + 0.5
	if steps > float64(geo.Unreachable) {
		return Time(geo.Unreachable)
	}
	return Time(steps)
}

// checkTime gives the route times, and then holds them against each rule.
func (e *RouteEval) checkTime(r walk) {
	e.Depart, e.Pauses = nil, nil
	if r.needsTimetable() {
		e.takeTimetable(r)
		e.checkTimeline(r)
	} else if delay := e.leaveAt(r.vehicle.Shift.Opens, r); delay > 0 {
		e.leaveAt(r.vehicle.Shift.Opens+delay, r)
	}
	for k, first := range valuesOn(r, r.fleet.Windows) {
		later := r.fleet.LaterWindowsOf(int(r.stops[k]))
		e.violateIf(!anyHolds(first, later, e.Begin[k], e.Begin[k]), TooLate, k)
	}
	e.checkReleases(r)
	e.checkRides(r)
	e.checkDays(r)
}

func (e *RouteEval) checkReleases(r walk) {
	first := 0 // the trip's first leg
	for k, release := range valuesOn(r, r.fleet.Release) {
		if k > 0 && r.stops[k-1] == Reload {
			first = k
		}
		e.violateIf(e.Depart == nil || e.Depart[first] < release, TooEarly, k)
	}
}

// mayWait reports whether a service can begin later than the arrival.
func (r *walk) mayWait() bool { return r.fleet.Windows != nil || r.needsTimetable() }

// leaveAt fills in the times of a route with one window at each stop and no pause, and returns how much of the waiting
// a later start would save.
func (e *RouteEval) leaveAt(now Time, r walk) Time {
	e.Leave = now
	waited, slack := Time(0), 2*Forever
	for k, stop := range r.stops {
		window := r.fleet.WindowOf(int(stop))
		e.Arrive[k] = min(now+e.travelTime(&r, k), endOfTime)
		e.Begin[k] = max(e.Arrive[k], window.Opens)
		waited += e.Begin[k] - e.Arrive[k]
		slack = min(slack, waited+window.Closes-e.Begin[k])
		now = e.Begin[k] + r.fleet.ServiceOf(int(stop))
	}
	e.Return = now + e.travelTime(&r, len(r.stops))
	return min(waited, slack)
}

func (e *RouteEval) travelTime(r *walk, leg int) Time {
	times, halts := r.fleet.Times, r.fleet.Halts
	if hops := r.vehicle.Hops; hops != nil {
		times, halts = hops.Times, hops.Halts
	}
	return r.vehicle.Drive(r.inTable(times, leg, e.Legs[leg])) + Time(r.inTable(halts, leg, 0))
}
