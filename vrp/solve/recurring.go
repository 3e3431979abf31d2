package solve

import (
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/calendar"
)

const (
	day vrp.Time = calendar.Day * calendar.Steps
	// triedDepartures bounds the work on a route that has both clock windows and dates, in a shift of over a year.
	triedDepartures = 400
)

// occurrences are the times at which a window is open during the shifts: first, and then on some following days.
// The solvers know one window for each stop, so the job picks one of them, and another where that fails.
type occurrences struct {
	first vrp.Window
	days  int64
}

func (o occurrences) on(days int64) vrp.Window {
	return vrp.Window{Opens: o.first.Opens + vrp.Time(days)*day, Closes: o.first.Closes + vrp.Time(days)*day}
}

// notOverAt returns the first day whose window has not closed by some time, or else the last.
func (o occurrences) notOverAt(now vrp.Time) int64 {
	return min(int64(max(now-o.first.Closes+day-1, 0)/day), o.days-1)
}

// occurrencesOf places a span that the axis takes. A shift without an end reaches the next window, and no further.
func occurrencesOf(times *calendar.Axis, s calendar.Span, shifts vrp.Window) occurrences {
	w, _ := times.Place(s)
	switch {
	case !s.Recurs():
		return occurrences{first: inNight(w, s, shifts), days: 1}
	case w.Closes-w.Opens >= day-calendar.Steps: // 23:59 stands for midnight
		return occurrences{first: calendar.Always, days: 1}
	}
	o := occurrences{first: vrp.Window{Opens: w.Opens - day, Closes: w.Closes - day}, days: int64(vrp.Forever / day)}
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
		return occurrences{first: w, days: 1}
	default:
		o.days = int64((shifts.Closes-o.first.Opens)/day + 1)
	}
	return o
}

// best returns the occurrence that is open the longest during the shifts, or the first if they have only a start.
func (o occurrences) best(shifts vrp.Window) vrp.Window {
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
	if !s.IsTimeOfDay() || last >= shifts.Opens || w.Opens+day > shifts.Closes || hasOpened {
		return w
	}
	if s.Opens.Style != "" {
		w.Opens += day
	}
	w.Closes = min(w.Closes+day, vrp.Forever)
	return w
}

// fit returns a route's trip. If only other occurrences of its stops' windows let it keep the rules, they become
// the stops' windows.
func (s *statement) fit(group int, stops []int32) *vrp.RouteEval {
	trip := s.rules.Evaluate(group, stops)
	if trip.Violation().Rule < vrp.TooLate || !slices.ContainsFunc(stops, s.recurs) {
		return trip
	}
	before := make([]vrp.Window, len(stops))
	for k, stop := range stops {
		before[k] = s.windows[stop]
	}
	first := s.groups[group].hours.Opens
	hasDates := slices.ContainsFunc(stops, func(stop int32) bool { return !s.recurs(stop) && s.windows[stop] != calendar.Always })
	// The earliest windows keep all rules but the longest duration, if any do. Leaving later may save a wait.
	for leave, tries := first, 0; tries < triedDepartures && (hasDates || leave <= first+day); tries++ {
		slack := s.takeEarliest(trip, stops, leave)
		other := s.rules.Evaluate(group, stops)
		if other.Holds() {
			return other
		}
		if other.Violation().Rule != vrp.TooLong || slack < 0 {
			break
		}
		leave += slack + 1
	}
	for k, stop := range stops {
		s.windows[stop] = before[k]
	}
	return trip
}

func (s *statement) recurs(stop int32) bool { return s.recurring[int(stop)].days > 1 }

// takeEarliest gives each stop the first window that a vehicle meets if it leaves now. The trip has the travel times.
// It returns how much later the vehicle could leave, and still meet those windows.
func (s *statement) takeEarliest(trip *vrp.RouteEval, stops []int32, now vrp.Time) (slack vrp.Time) {
	left, waited := trip.Leave, vrp.Time(0)
	slack = vrp.Forever
	for k, stop := range stops {
		now += trip.Arrive[k] - left
		if o, found := s.recurring[int(stop)]; found {
			s.windows[stop] = o.on(o.notOverAt(now))
		}
		window, service := s.windows[stop], s.rules.Fleet.ServiceOf(int(stop))
		slack = min(slack, waited+window.Closes-now)
		waited += max(window.Opens-now, 0)
		now, left = max(now, window.Opens)+service, trip.Begin[k]+service
	}
	return slack
}

// pickWindows gives each stop an occurrence of its window in which some vehicle can serve it, if there is one.
func (s *statement) pickWindows() {
	for place := range s.recurring {
		alone := []int32{int32(place)}
		if !s.anyGroup(func(group int) bool { return s.rules.Evaluate(group, alone).Holds() }) {
			s.anyGroup(func(group int) bool { return s.fit(group, alone).Holds() })
		}
	}
}

// anyGroup tries the groups of vehicles in turn, until one passes.
func (s *statement) anyGroup(passes func(group int) bool) bool {
	for group := range s.groups {
		if passes(group) {
			return true
		}
	}
	return false
}
