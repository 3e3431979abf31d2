package solve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
)

// reading returns how plain numbers are read in a column whose name ends in a unit of so many minutes, or in none.
func (t *task) reading(unit float64) calendar.Reading {
	stated := cmp.Or(calendar.ReadingOf(unit), calendar.Reading(t.TimeUnit))
	if stated == calendar.Unstated && t.in.Stated.Speed > 0 {
		return calendar.Minutes
	}
	return stated
}

// durationUnit returns the minutes in a plain number of a column of durations, or 0 if nothing says.
func (t *task) durationUnit(unit float64) float64 {
	if reading := t.reading(0); unit == 0 && reading != calendar.Unstated {
		return cmp.Or(reading.DurationUnit(), 1)
	}
	return unit
}

func plainNumber(text string) (number float64, isPlain bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil
}

// checkDurationOptions refuses plain numbers where the option's minutes and the option time-unit disagree.
func (t *task) checkDurationOptions() error {
	for _, option := range [][2]string{{"service", t.Service}, {"max-duration", t.MaxDuration}, {"refuel-time", t.RefuelTime}} {
		if number, isPlain := plainNumber(option[1]); isPlain && number > 0 && cmp.Or(t.durationUnit(0), 1) != 1 {
			return fault.Input("option %s: %q may be minutes, or in the unit of the option time-unit; write its unit after it, like %smin", option[0], option[1], option[1])
		}
	}
	if err := checkLimitLooks(t.MaxDuration, t.durationUnit(0)); err != nil {
		return fault.Input("option max-duration: %q %w", t.MaxDuration, err)
	}
	return nil
}

var durationNames = map[calendar.Reading]string{calendar.Hours: "hours", calendar.Seconds: "seconds"}

// checkLimitLooks refuses a longest duration in an unstated unit that is hardly minutes.
func checkLimitLooks(text string, unit float64) error {
	number, isPlain := plainNumber(text)
	if looks := calendar.LimitLooksLike(number); isPlain && unit == 0 && looks != calendar.Unstated {
		return fmt.Errorf("would count as minutes, but looks like %s; write it like %s%s or %[2]smin", durationNames[looks], text, looks)
	}
	return nil
}

// checkServiceLooks is checkLimitLooks for a column of service times.
func checkServiceLooks(c *Column, unit float64) error {
	if c == nil || unit > 0 {
		return nil
	}
	var numbers []float64
	for row := range c.Len() {
		if number, isPlain := plainNumber(c.Value(row)); isPlain && number > 0 {
			numbers = append(numbers, number)
		}
	}
	if looks := calendar.ServicesLookLike(numbers); looks != calendar.Unstated {
		return fault.Input("the plain numbers in column %q, such as %s, would count as minutes, but look like %s; "+
			"give the option time-unit as %s or min, or end the column's name in _%[4]s or _min", c.Name, say.Number(slices.Max(numbers)), durationNames[looks], looks)
	}
	return nil
}

// writtenSpans are the shifts or the windows of a job.
type writtenSpans struct {
	spans []calendar.Span
	blame func(at int, complaint error) error
}

func isPlainSpan(s calendar.Span) bool { return s.Opens.IsPlain() || s.Closes.IsPlain() }

var timeNames = map[calendar.Reading]string{
	calendar.Hours: "hours of the day", calendar.Seconds: "seconds", calendar.HHMM: "hours and minutes without a colon", calendar.Unix: "Unix times in seconds",
}

// checkLooks refuses plain numbers that are hardly minutes.
func (w writtenSpans) checkLooks(others writtenSpans) error {
	looks, first := calendar.LookLike(w.spans, others.spans), slices.IndexFunc(w.spans, isPlainSpan)
	if looks == calendar.Unstated {
		return nil
	}
	if looks == calendar.Days {
		return w.blame(first, errors.New("is in plain numbers, which count as minutes, but these look like a spreadsheet's days; "+
			"format the cells as times, or give the option time-unit as min"))
	}
	return w.blame(first, fmt.Errorf("is in plain numbers, which count as minutes, but these look like %s; "+
		"write times like 8:00, or give the option time-unit as %s or min", timeNames[looks], looks))
}

// axisOf puts shifts and windows on one axis. Where their styles do not go together, it blames the rarer one.
func axisOf(shifts, windows writtenSpans) (*calendar.Axis, error) {
	if err := cmp.Or(shifts.checkLooks(windows), windows.checkLooks(shifts)); err != nil {
		return nil, err
	}
	spans := slices.Concat(shifts.spans, windows.spans)
	blame := func(at int, complaint error) error {
		if at < len(shifts.spans) {
			return shifts.blame(at, complaint)
		}
		return windows.blame(at-len(shifts.spans), complaint)
	}
	var times calendar.Axis
	for at, s := range spans {
		err := times.NoteSpan(s)
		if errors.Is(err, calendar.ErrMixed) {
			at = firstOfRarerStyle(spans, at)
		}
		if err != nil {
			return nil, blame(at, err)
		}
	}
	return &times, nil
}

// firstOfRarerStyle returns the first span in plain numbers or the first other, whichever are fewer; or else the given one.
func firstOfRarerStyle(spans []calendar.Span, otherwise int) int {
	isOther := func(s calendar.Span) bool { return s != calendar.Span{} && !isPlainSpan(s) }
	switch plain, others := countFunc(spans, isPlainSpan), countFunc(spans, isOther); {
	case others == 0:
		return otherwise
	case plain <= others:
		return slices.IndexFunc(spans, isPlainSpan)
	}
	return slices.IndexFunc(spans, isOther)
}
