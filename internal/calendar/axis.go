package calendar

import (
	"cmp"
	"errors"
	"math"
	"time"

	"geotour/vrp"
)

// Steps in a minute hold whole milliseconds, and whole millionths of a benchmark's unit.
const Steps = 3e6

// InSteps turns minutes into steps.
func InSteps(minutes float64) vrp.Time { return vrp.Time(math.Round(minutes * Steps)) }

// InMinutes turns steps into minutes.
func InMinutes(steps vrp.Time) float64 { return float64(steps) / Steps }

// Axis puts written times on one axis. It has to note all of them before it places any.
type Axis struct {
	numbers, clocks, dates bool // which styles occur
	zoned, local           bool // whether date-times occur with a zone, and without
	offset                 int  // of the first zone, in which all times count
	firstDay               int
}

// Note takes a time in, unless its style does not go with those before.
func (a *Axis) Note(m Moment) error {
	a.numbers, a.clocks = a.numbers || m.Style == Numbers, a.clocks || m.Style == ClockTimes
	if m.Style == DateTimes {
		if m.zoned && !a.zoned {
			a.zoned, a.offset = true, m.offset
		}
		a.local = a.local || !m.zoned && !m.dateOnly
		if date := m.date + int(math.Floor(a.inZone(m)/Day)); !a.dates || date < a.firstDay {
			a.dates, a.firstDay = true, date
		}
	}
	switch {
	case a.numbers && (a.clocks || a.dates):
		return errors.New("mixes plain numbers with clock times or dates; write all windows and shifts in one way")
	case a.zoned && a.local:
		return errors.New("mixes times with and without a zone; write all windows and shifts in one way")
	}
	return nil
}

// NoteSpan notes both ends.
func (a *Axis) NoteSpan(s Span) error { return cmp.Or(a.Note(s.Opens), a.Note(s.Closes)) }

func (a *Axis) inZone(m Moment) float64 {
	if m.zoned {
		return m.Minutes + float64(a.offset-m.offset)
	}
	return m.Minutes
}

// Minutes returns how long after the Origin a time is.
func (a *Axis) Minutes(m Moment) float64 {
	if m.Style == DateTimes {
		return float64(m.date-a.firstDay)*Day + a.inZone(m)
	}
	return m.Minutes
}

// Place returns a span's window. An end that is a clock time lies on the day of the start, or on the next
// if it would come before it. A date alone lasts all day.
func (a *Axis) Place(s Span) (vrp.Window, error) {
	w, opens, closes := Always, a.Minutes(s.Opens), a.Minutes(s.Closes)
	if s.Closes.dateOnly {
		closes += Day
	}
	if s.Closes.Style == ClockTimes {
		closes += opens - s.Opens.Minutes
	}
	if s.Wraps() {
		closes += Day
	}
	switch {
	case s.Closes.Style != "" && closes < opens, s.Closes.dateOnly && closes == opens:
		return w, errors.New("ends before it starts")
	case opens > MaxMinutes:
		return w, errors.New("starts over 170 years after the first time")
	}
	if s.Opens.Style != "" {
		w.Opens = InSteps(opens)
	}
	if s.Closes.Style != "" && closes <= MaxMinutes {
		w.Closes = InSteps(closes)
	}
	return w, nil
}

// Always is the window of a stop that has none, and the shift of such a vehicle.
var Always = vrp.Window{Opens: 0, Closes: vrp.Forever}

// Wraps reports whether only its order says that a span passes midnight.
func (s Span) Wraps() bool {
	return s.Closes.Style == ClockTimes && s.Closes.Minutes < min(s.Opens.Minutes, Day)
}

// Origin returns the midnight that begins the first day, and whether its zone was written.
func (a *Axis) Origin() (origin time.Time, zoned bool) {
	zone := time.UTC
	if a.offset != 0 {
		zone = time.FixedZone("", a.offset*60)
	}
	return time.Date(1970, 1, 1+a.firstDay, 0, 0, 0, 0, zone), a.zoned
}

// Style returns the way of writing that suits all the times.
func (a *Axis) Style() Style {
	switch {
	case a.dates:
		return DateTimes
	case a.clocks:
		return ClockTimes
	}
	return Numbers
}
