// Package daily plans with windows that are open on each day. The methods know one window for each stop, so it picks
// one of the occurrences, and another where that fails.
package daily

import (
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/calendar"
)

const (
	// Day is in steps of time.
	Day vrp.Time = calendar.Day * calendar.Steps
	// triedDepartures bounds the work on a route that has both clock windows and dates, in a shift of over a year.
	triedDepartures = 400
)

// Occurrences are the times at which a window is open during the shifts: first, and then on some following days.
type Occurrences struct {
	first vrp.Window
	days  int64
}

// Recurs reports whether there is more than one.
func (o Occurrences) Recurs() bool { return o.days > 1 }

func (o Occurrences) on(days int64) vrp.Window {
	return vrp.Window{Opens: o.first.Opens + vrp.Time(days)*Day, Closes: o.first.Closes + vrp.Time(days)*Day}
}

// notOverAt returns the first day whose window has not closed by some time, or else the last.
func (o Occurrences) notOverAt(now vrp.Time) int64 {
	return min(int64(max(now-o.first.Closes+Day-1, 0)/Day), o.days-1)
}

// Of places a span that the axis takes. A shift without an end reaches the next window, and no further.
func Of(times *calendar.Axis, s calendar.Span, shifts vrp.Window) Occurrences {
	w, _ := times.Place(s)
	switch {
	case !s.Recurs():
		return Occurrences{first: inNight(w, s, shifts), days: 1}
	case w.Closes-w.Opens >= Day-calendar.Steps: // 23:59 stands for midnight
		return Occurrences{first: calendar.Always, days: 1}
	}
	o := Occurrences{first: vrp.Window{Opens: w.Opens - Day, Closes: w.Closes - Day}, days: int64(vrp.Forever / Day)}
	o.first = o.on(o.notOverAt(shifts.Opens))
	if o.first.Closes == shifts.Opens && o.first.Opens < 0 {
		o.first = o.on(1) // yesterday's, which is just over
	}
	switch {
	case shifts.Closes == vrp.Forever && o.first.Opens < 0:
		o.days = 2
	case shifts.Closes == vrp.Forever:
		o.days = 1
	case o.first.Opens > shifts.Closes: // as it was written, for the reason why it is missed
		return Occurrences{first: w, days: 1}
	default:
		o.days = int64((shifts.Closes-o.first.Opens)/Day + 1)
	}
	return o
}

// Best returns the occurrence that is open the longest during the shifts, or the first if they have only a start.
func (o Occurrences) Best(shifts vrp.Window) vrp.Window {
	overlap := func(w vrp.Window) vrp.Time { return min(w.Closes, shifts.Closes) - max(w.Opens, shifts.Opens) }
	hasOnlyStart := shifts.Opens > 0 && shifts.Closes == vrp.Forever
	if o.days > 1 && !hasOnlyStart && overlap(o.on(1)) > overlap(o.first) {
		return o.on(1)
	}
	return o.first
}

// inNight moves a window of one clock time, or one that names a day, to the next day if it is over before the first
// shift starts, and a shift lasts into it there.
func inNight(w vrp.Window, s calendar.Span, shifts vrp.Window) vrp.Window {
	last := w.Closes
	if last == vrp.Forever {
		last = w.Opens
	}
	hasOpened := w.Closes == vrp.Forever && shifts.Closes == vrp.Forever
	if !s.IsTimeOfDay() || last >= shifts.Opens || w.Opens+Day > shifts.Closes || hasOpened {
		return w
	}
	if s.Opens.Style != "" {
		w.Opens += Day
	}
	w.Closes = min(w.Closes+Day, vrp.Forever)
	return w
}

// Windows has, by place, the windows that recur. Its methods change the Windows of a full problem's fleet.
type Windows map[int]Occurrences

// Has reports whether a stop's window recurs.
func (w Windows) Has(stop int32) bool { return w[int(stop)].Recurs() }

// Fit evaluates a route. If only other occurrences of its stops' windows let it keep the rules, they become the stops'
// windows.
func (w Windows) Fit(p *vrp.Problem, vehicle int, stops []int32) *vrp.RouteEval {
	eval, windows := p.Evaluate(vehicle, stops), p.Fleet.Windows
	if eval.Violation().Rule < vrp.TooLate || !slices.ContainsFunc(stops, w.Has) {
		return eval
	}
	before, hasDates := make([]vrp.Window, len(stops)), false
	for k, stop := range stops {
		before[k] = windows[stop]
		hasDates = hasDates || !w.Has(stop) && windows[stop] != calendar.Always
	}
	first := p.Fleet.Vehicles[vehicle].Shift.Opens
	// The earliest windows keep all rules but the longest duration, if any do. Leaving later may save a wait.
	for leave, tries := first, 0; tries < triedDepartures && (hasDates || leave <= first+Day); tries++ {
		slack := w.takeEarliest(p.Fleet, eval, stops, leave)
		other := p.Evaluate(vehicle, stops)
		if other.Holds() {
			return other
		}
		if other.Violation().Rule != vrp.TooLong || slack < 0 {
			break
		}
		leave += slack + 1
	}
	for k, stop := range stops {
		windows[stop] = before[k]
	}
	return eval
}

// takeEarliest gives each stop the first window that a vehicle meets if it leaves now. The evaluation has the travel
// times. It returns how much later the vehicle could leave, and still meet those windows.
func (w Windows) takeEarliest(fleet *vrp.Fleet, eval *vrp.RouteEval, stops []int32, now vrp.Time) vrp.Time {
	left, waited, slack := eval.Leave, vrp.Time(0), vrp.Forever
	for k, stop := range stops {
		now += eval.Arrive[k] - left
		if o, found := w[int(stop)]; found {
			fleet.Windows[stop] = o.on(o.notOverAt(now))
		}
		window, service := fleet.Windows[stop], fleet.ServiceOf(int(stop))
		slack = min(slack, waited+window.Closes-now)
		waited += max(window.Opens-now, 0)
		now = max(now, window.Opens) + service
		left = eval.Begin[k] + service
	}
	return slack
}

// Pick gives each stop an occurrence of its window in which some vehicle can serve it, if there is one.
func (w Windows) Pick(p *vrp.Problem) {
	for place := range w {
		reason, _ := p.Alone(place)
		for vehicle := 0; reason != vrp.None && vehicle < len(p.Fleet.Vehicles); vehicle++ {
			reason = w.Fit(p, vehicle, []int32{int32(place)}).Violation().Rule
		}
	}
}
