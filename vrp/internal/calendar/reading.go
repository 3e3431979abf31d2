package calendar

import (
	"errors"
	"math"
	"slices"
)

// Reading is an option.TimeUnit: what a plain number means where a time belongs.
type Reading string

// The readings.
const (
	Unstated Reading = "" // minutes, unless the numbers look like something else
	Minutes  Reading = "min"
	Hours    Reading = "h"
	Seconds  Reading = "s"
	HHMM     Reading = "hhmm"
	HDotMM   Reading = "h.mm"
	Unix     Reading = "unix"
	// Days is how a spreadsheet keeps times. Numbers may look like it, but are never read so.
	Days Reading = "d"
)

// Unix times in seconds from 2008 to 2036. Numbers beyond are mostly someone's word for never.
const firstUnix, lastUnix = 1.2e9, 2.1e9

var (
	errHoursOrMinutes = errors.New("is ambiguous, as its decimals may be minutes; " +
		"write it with a colon, or give the option time-unit as h.mm")
	errNoHHMM = errors.New("is no time of hours and minutes, as the option time-unit says")
)

// ReadingOf returns the reading for a unit of so many minutes, which is unstated for 0.
func ReadingOf(unit float64) Reading {
	return map[float64]Reading{60: Hours, 1: Minutes, 1.0 / 60: Seconds}[unit]
}

// DurationUnit returns the minutes in a plain number that is a duration, or 0 if that is unstated.
func (r Reading) DurationUnit() float64 {
	return map[Reading]float64{Minutes: 1, Hours: 60, Seconds: 1.0 / 60, Unix: 1.0 / 60}[r]
}

// IsPlain reports whether a time is a number that was taken for minutes unasked.
func (m Moment) IsPlain() bool { return m.Style == Numbers && m.reading == Unstated }

func (r Reading) moment(number float64) (Moment, error) {
	m := Moment{Style: ClockTimes, reading: r}
	switch {
	case r == Unix, r == Seconds && isUnix(number):
		return unixMoment(number), nil
	case r == Seconds:
		m.Minutes = number / 60
	case r == Hours:
		if slices.Contains([]float64{150, 300, 450}, math.Round(1000*(number-math.Floor(number)))) {
			return Moment{}, errHoursOrMinutes
		}
		m.Minutes = number * 60
	case r == HHMM, r == HDotMM:
		if r == HDotMM {
			number = math.Round(number*1e6) / 1e4
		}
		if !isHHMM(number) {
			return Moment{}, errNoHHMM
		}
		m.Minutes = math.Floor(number/100)*60 + math.Mod(number, 100)
	default:
		m.Style, m.Minutes = Numbers, number
	}
	return m, nil
}

func isHHMM(number float64) bool { return number == math.Trunc(number) && math.Mod(number, 100) < 60 }

// isUnix reports whether a number is a Unix time of these years, in seconds or milliseconds.
func isUnix(number float64) bool {
	return number >= firstUnix && number <= lastUnix || number >= 1000*firstUnix && number <= 1000*lastUnix
}

func unixMoment(number float64) Moment {
	const never = 1e11 // seconds, in the year 5138
	if number > never && isUnix(number) {
		number /= 1000
	}
	minutes := min(number, never) / 60
	days := math.Floor(minutes / Day)
	return Moment{Style: DateTimes, Minutes: minutes - days*Day, date: int(days), zoned: true, reading: Unix}
}
