package vrp

import "geotour/geo"

// Time is a moment or a duration in whole steps.
type Time int64

const (
	// Forever bounds moments on both sides, and all service times together.
	Forever Time = 1 << 48
	// endOfTime keeps sums of endless legs from wrapping.
	endOfTime Time = 1 << 61
)

// Window is when a service may begin, or a vehicle may be out. Both ends belong to it.
type Window struct{ Opens, Closes Time }

func (w Window) isOverAt(now Time) bool { return w.Closes < Forever && now > w.Closes }

// ServiceOf returns how long a place takes to serve.
func (f *Fleet) ServiceOf(place int) Time { return valueAt(f.Service, place, 0) }

// WindowOf returns when a place's service may begin.
func (f *Fleet) WindowOf(place int) Window {
	return valueAt(f.Windows, place, Window{Opens: -Forever, Closes: Forever})
}

// Drive returns how long the vehicle takes for a way, to the nearest step.
func (v *Vehicle) Drive(way geo.Cost) Time {
	steps := float64(float64(way)*v.Pace) + 0.5
	if steps > float64(geo.Unreachable) {
		return Time(geo.Unreachable)
	}
	return Time(steps)
}

// checkTime lets the vehicle leave as early as it can without making the route last longer than need be.
func (e *RouteEval) checkTime(r walk) {
	shift, longest := r.vehicle.Shift, r.vehicle.MaxDuration
	if delay := e.leaveAt(shift.Opens, r); delay > 0 {
		e.leaveAt(shift.Opens+delay, r)
	}
	for k, stop := range r.stops {
		e.violateIf(r.fleet.WindowOf(int(stop)).isOverAt(e.Begin[k]), TooLate, k)
	}
	e.violateIf(shift.isOverAt(e.Return), PastShift, 0)
	e.violateIf(longest > 0 && e.Return-e.Leave > longest, TooLong, 0)
}

// leaveAt fills in the times, and returns how much of the waiting a later start would save.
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
	way := r.inTable(r.fleet.Times, leg, e.Legs[leg])
	return r.vehicle.Drive(way) + Time(r.inTable(r.fleet.Halts, leg, 0))
}
