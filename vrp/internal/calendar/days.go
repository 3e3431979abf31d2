package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"geotour/vrp"
)

const (
	// DaySteps is a Day in steps.
	DaySteps vrp.Time = Day * Steps
	// MostDays bounds those on which a span recurs.
	MostDays = 366
	// weekdayOf1970 is that of its first day, from Monday as 0.
	weekdayOf1970 = 3
)

// Never is the window of a stop that is closed throughout.
var Never = vrp.Window{Opens: -1, Closes: -1}

// BeginOn makes a date or a weekday the first day. Otherwise that is the first date noted, or else a Monday.
func (a *Axis) BeginOn(text string) error {
	if days, rest := cutWeekdays(tidy(text)); rest == "" && bits.OnesCount8(uint8(days)) == 1 {
		if a.weekday = bits.TrailingZeros8(uint8(days)); !a.isOn(days, 0) {
			return errors.New("is not the weekday of the first date among the times; give a date")
		}
		return nil
	}
	m, err := parseDateTime(tidy(text))
	if err != nil || !m.dateOnly {
		return cmp.Or(ambiguity(err), errors.New("is neither a weekday nor a date like 2026-03-31"))
	}
	err = a.Note(m)
	a.firstDay = m.date
	return err
}

// isOn reports whether a day, from 0, is among some weekdays. None stands for all.
func (a *Axis) isOn(days Weekdays, day int) bool {
	first := a.weekday
	if a.dates {
		first = a.firstDay + weekdayOf1970
	}
	return days == 0 || days&(1<<(((first+day)%week+week)%week)) != 0
}

func onDay(w vrp.Window, day int) vrp.Window {
	later := vrp.Time(day) * DaySteps
	return vrp.Window{Opens: w.Opens + later, Closes: min(w.Closes+later, vrp.Forever)}
}

func byOpening(a, b vrp.Window) int { return cmp.Compare(a.Opens, b.Opens) }

// Shifts returns those of so many days, rising and apart. Where one without an end recurs, it lasts until the next.
func (a *Axis) Shifts(spans []Span, days int) (shifts []vrp.Window, err error) {
	if spans == nil {
		spans = []Span{{}}
	}
	for _, s := range spans {
		w, _ := a.Place(s) // NewAxis has placed all
		if w.Closes == vrp.Forever && days > 1 {
			w.Closes = w.Opens + DaySteps
		}
		for day := range days {
			if its := onDay(w, day); a.isOn(s.On, day) && its.Closes > 0 {
				shifts = append(shifts, vrp.Window{Opens: max(its.Opens, 0), Closes: its.Closes})
			}
		}
	}
	slices.SortFunc(shifts, byOpening)
	for k := 1; k < len(shifts); k++ {
		if shifts[k].Opens < shifts[k-1].Closes {
			return nil, errors.New("lasts into the next; with the option days, give the hours of one day")
		}
		shifts[k-1].Closes = min(shifts[k-1].Closes, shifts[k].Opens-1)
	}
	if shifts == nil {
		return nil, errors.New("falls on none of the days; see the options days and first-day")
	}
	return shifts, nil
}

// occurrences returns when a span is open during some hours. If those have no end, they reach the next opening, and no
// later one.
func (a *Axis) occurrences(s Span, hours vrp.Window) (all []vrp.Window, err error) {
	w, _ := a.Place(s)
	switch isEndless := hours.Closes == vrp.Forever; {
	case !s.Recurs() && s.On == 0:
		return []vrp.Window{inNight(w, s, hours)}, nil
	case s.On == 0 && w.Closes-w.Opens >= DaySteps-Steps: // 23:59 stands for midnight
		return []vrp.Window{Always}, nil
	case !isEndless && hours.Closes-hours.Opens > (MostDays+1)*DaySteps:
		return nil, fmt.Errorf("would recur on over %d days; shorten the shifts", MostDays)
	case w.Closes == vrp.Forever:
		w.Closes = DaySteps
	}
	for day := int(hours.Opens/DaySteps) - 1; ; day++ {
		its := onDay(w, day)
		if its.Opens > hours.Closes || its.Opens == hours.Closes && all != nil {
			break
		}
		isOver := its.Closes < hours.Opens || its.Closes == hours.Opens && its.Opens < 0
		if isOver || !a.isOn(s.On, day) {
			continue
		}
		if all = append(all, its); hours.Closes == vrp.Forever && its.Opens >= 0 {
			break
		}
	}
	if all == nil && s.On == 0 { // as it was written, for the reason why it is missed
		return []vrp.Window{w}, nil
	}
	return all, nil
}

// Openings joins the occurrences of some spans, so that they are rising and apart. Without spans, that is Always.
func (a *Axis) Openings(spans []Span, hours vrp.Window) ([]vrp.Window, error) {
	if spans == nil {
		return []vrp.Window{Always}, nil
	}
	var all []vrp.Window
	for _, s := range spans {
		its, err := a.occurrences(s, hours)
		if err != nil {
			return nil, err
		}
		all = append(all, its...)
	}
	slices.SortFunc(all, byOpening)
	joined := all[:0]
	for _, w := range all {
		if last := len(joined) - 1; last >= 0 && w.Opens <= joined[last].Closes {
			joined[last].Closes = max(joined[last].Closes, w.Closes)
		} else {
			joined = append(joined, w)
		}
	}
	return joined, nil
}

// inNight moves a window of one clock time, or one that names a day, to the next day if it is over before the hours
// begin, and those last into it there.
func inNight(w vrp.Window, s Span, hours vrp.Window) vrp.Window {
	last := w.Closes
	if last == vrp.Forever {
		last = w.Opens
	}
	hasOpened := w.Closes == vrp.Forever && hours.Closes == vrp.Forever
	isOfManyDays := w.Closes == vrp.Forever && hours.Closes-hours.Opens > DaySteps
	if !s.IsTimeOfDay() || last >= hours.Opens || w.Opens+DaySteps > hours.Closes || hasOpened || isOfManyDays {
		return w
	}
	if s.Opens.Style != "" {
		w.Opens += DaySteps
	}
	w.Closes = min(w.Closes+DaySteps, vrp.Forever)
	return w
}

// Common returns when two lists of windows, rising and apart, are both open.
func Common(a, b []vrp.Window) (both []vrp.Window) {
	for len(a) > 0 && len(b) > 0 {
		if w := Overlap(a[0], b[0]); w.Opens <= w.Closes {
			both = append(both, w)
		}
		if a[0].Closes < b[0].Closes {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}

// Overlap closes before it opens if two windows have none.
func Overlap(a, b vrp.Window) vrp.Window {
	return vrp.Window{Opens: max(a.Opens, b.Opens), Closes: min(a.Closes, b.Closes)}
}

// Daily lets a span with one clock time and no other end begin or end at midnight, so that it recurs.
func (s Span) Daily() Span {
	whole := s
	whole.Opens = cmp.Or(s.Opens, Moment{Style: ClockTimes})
	whole.Closes = cmp.Or(s.Closes, Moment{Style: ClockTimes, Minutes: Day})
	if !whole.Recurs() {
		return s
	}
	return whole
}
