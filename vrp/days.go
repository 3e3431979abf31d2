package vrp

import (
	"iter"
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/timetable"
)

// MaxDrivingLimits bounds those of a vehicle.
const MaxDrivingLimits = timetable.MaxDrivingLimits

// Break has a Duration, and has to begin in the window Start. It is not due on a day whose work begins after it could
// be over, or ends before that window does.
type Break = timetable.Break

// DrivingLimit is the most Driving between two pauses that last as long as its Break.
type DrivingLimit = timetable.DrivingLimit

// Pause is a break, or if IsNight a night, from Begin to End. It comes before a Step of its route: 2k is leg k, and
// 2k+1 the service that follows. On the road it comes after so much of that leg has been Driven.
// At a Landing, which counts those of its leg from 1, it has the step of that leg.
type Pause = timetable.Pause

// Day is a route's work between two nights: the steps from First on and before Until.
type Day struct {
	First, Until int
	Start, End   Time
	// A night at a landing leaves a leg to the next day, with so much of its length flown.
	flownAtStart, flownAtEnd geo.Cost
}

// LengthOn returns that of a day's way.
func (e *RouteEval) LengthOn(day Day) geo.Cost {
	length := day.flownAtEnd - day.flownAtStart
	for _, leg := range e.Lengths[(day.First+1)/2 : (day.Until+1)/2] {
		length += leg
	}
	return length
}

// Days yields the route's days.
func (e *RouteEval) Days() iter.Seq[Day] {
	return func(yield func(Day) bool) {
		day := Day{Start: e.Leave}
		for _, p := range e.Pauses {
			if p.IsNight {
				day.Until, day.End = int(p.Step), p.Begin
				if p.Landing > 0 {
					day.flownAtEnd = e.Landings[p.Step/2][p.Landing-1].Length
				}
				if !yield(day) {
					return
				}
				day = Day{First: day.Until, Start: p.End, flownAtStart: day.flownAtEnd}
			}
		}
		day.Until, day.End = 2*len(e.Legs)-1, e.Return
		yield(day)
	}
}

// checkDays names a day by its first leg.
func (e *RouteEval) checkDays(r walk) {
	v, opened := r.vehicle, -endOfTime
	e.Duty = 0
	e.violateIf(v.LeavesOnFirstDay && e.Leave > v.Shift.Closes, PastShift, 0)
	for day := range e.Days() {
		e.Duty += day.End - day.Start
		sharesShift := opened > -endOfTime && anyHolds(v.Shift, v.LaterShifts, opened, day.End)
		e.violateIf(sharesShift || !anyHolds(v.Shift, v.LaterShifts, day.Start, day.End), PastShift, day.First/2)
		e.violateIf(exceeds(day.End-day.Start, v.MaxDuration), TooLong, day.First/2)
		e.checkBreaks(v, day)
		if v.LaterShifts != nil {
			e.checkLimitsOn(day, r)
		}
		opened = day.Start
	}
}

func (e *RouteEval) checkLimitsOn(day Day, r walk) {
	var stops, reloads int
	for step := day.First; step < day.Until; step++ {
		switch {
		case step%2 == 0:
		case r.stops[step/2] != Reload:
			stops++
		case step > day.First: // and not overnight
			reloads++
		}
	}
	e.violateIf(exceeds(stops, r.vehicle.MaxStops), TooMany, day.First/2)
	e.violateIf(exceeds(e.LengthOn(day), r.vehicle.MaxLength), TooFar, day.First/2)
	e.violateIf(reloads > r.vehicle.Reloads, TooManyReloads, day.First/2)
}

// checkBreaks gives each break that is due a pause of its own.
func (e *RouteEval) checkBreaks(v *Vehicle, day Day) {
	pauses := e.Pauses
	for _, b := range v.Breaks {
		if day.Start >= b.Start.Opens+b.Duration || day.End <= b.Start.Closes {
			continue
		}
		at := slices.IndexFunc(pauses, func(p Pause) bool {
			return !p.IsNight && holds(b.Start, p.Begin, p.Begin) && p.End-p.Begin >= b.Duration
		})
		e.violateIf(at < 0, NoBreak, day.First/2)
		pauses = pauses[at+1:]
	}
}
