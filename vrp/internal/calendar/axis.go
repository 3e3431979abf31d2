package calendar

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"geotour/vrp"
	"geotour/vrp/internal/say"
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
	unix                   bool
	zoned, local           bool // whether date-times occur with a zone, and without
	offset                 int  // of the first zone, in which all times count
	firstDay               int
	weekday                int // of the first day, from Monday as 0, unless dates say
}

var errMixed = errors.New("mixes plain numbers with clock times or dates; " +
	"write all windows and shifts in one way, or give the option time-unit")

// NewAxis puts spans on one axis, so that it can place each: first so many shifts, then windows. With an error it
// returns the span to blame. Where styles do not go together, that is the first of the rarer one.
func NewAxis(spans []Span, shifts int) (a *Axis, blamed int, err error) {
	if err := checkLooks(spans[:shifts], spans[shifts:]); err != nil {
		return nil, slices.IndexFunc(spans, isPlainSpan), err
	}
	if err := checkLooks(spans[shifts:], spans[:shifts]); err != nil {
		return nil, shifts + slices.IndexFunc(spans[shifts:], isPlainSpan), err
	}
	a = &Axis{}
	for at, s := range spans {
		if err := a.NoteSpan(s); errors.Is(err, errMixed) {
			return nil, firstOfRarerStyle(spans, at), err
		} else if err != nil {
			return nil, at, err
		}
	}
	for at, s := range spans {
		if _, err := a.Place(s); err != nil {
			return nil, at, err
		}
	}
	return a, 0, nil
}

func isPlainSpan(s Span) bool { return s.Opens.IsPlain() || s.Closes.IsPlain() }

// firstOfRarerStyle returns the first span in plain numbers or the first other, whichever are fewer; or else the
// given one.
func firstOfRarerStyle(spans []Span, otherwise int) int {
	isOther := func(s Span) bool { return s != Span{} && !isPlainSpan(s) }
	switch plain, others := say.Count(spans, isPlainSpan), say.Count(spans, isOther); {
	case others == 0:
		return otherwise
	case plain <= others:
		return slices.IndexFunc(spans, isPlainSpan)
	}
	return slices.IndexFunc(spans, isOther)
}

// Note takes a time in, unless its style does not go with those before.
func (a *Axis) Note(m Moment) error {
	a.numbers = a.numbers || m.IsPlain()
	a.clocks = a.clocks || m.Style == ClockTimes
	a.unix = a.unix || m.reading == Unix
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
		return errMixed
	case a.unix && a.clocks:
		return errors.New("mixes Unix times with clock times, whose zone is unknown; " +
			"write those with a date and a zone")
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
	case s.mayEndInAfternoon():
		return w, errors.New("may end in the afternoon or on the next morning; " +
			"write the end like 17:00, or like 05:00+1")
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
	return s.Closes.Style == ClockTimes && s.Closes.reading != Seconds && s.Closes.Minutes < min(s.Opens.Minutes, Day)
}

// mayEndInAfternoon reports whether a span is like 9:00-5:00.
func (s Span) mayEndInAfternoon() bool {
	const oneOClock, noon = 60, Day / 2
	opens, closes := s.Opens.Minutes, s.Closes.Minutes
	return s.Wraps() && opens < noon+oneOClock && closes >= oneOClock && closes+noon > opens
}

// LooksSwapped reports whether a span passes midnight and lasts longer than any night.
func (s Span) LooksSwapped() bool {
	const longestNight = 16 * 60
	return s.Wraps() && s.Closes.Minutes > 0 && s.Closes.Minutes+Day-s.Opens.Minutes > longestNight
}

// Recurs reports whether a span is clock times that name no day, and so holds on each.
func (s Span) Recurs() bool {
	return s.Opens.recurs() && s.Closes.recurs() && s.Opens.Minutes < Day && s.Closes.Minutes <= Day
}

// IsTimeOfDay reports whether the first end that a span has is a clock time.
func (s Span) IsTimeOfDay() bool { return cmp.Or(s.Opens, s.Closes).recurs() }

func (m Moment) recurs() bool { return m.Style == ClockTimes && m.reading != Seconds }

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
