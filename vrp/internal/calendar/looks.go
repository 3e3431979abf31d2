package calendar

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// plainEnds returns the plain numbers above 0 at which spans open and close.
func plainEnds(spans []Span) (opens, closes []float64) {
	for _, s := range spans {
		if s.Opens.IsPlain() && s.Opens.Minutes > 0 {
			opens = append(opens, s.Opens.Minutes)
		}
		if s.Closes.IsPlain() && s.Closes.Minutes > 0 {
			closes = append(closes, s.Closes.Minutes)
		}
	}
	return opens, closes
}

func every(numbers []float64, holds func(float64) bool) bool {
	return !slices.ContainsFunc(numbers, func(number float64) bool { return !holds(number) })
}

func multiplesOf(step float64, numbers []float64) bool {
	return every(numbers, func(number float64) bool { return math.Mod(number, step) == 0 })
}

// lookLike returns the other reading than minutes that the plain numbers in some spans suggest, or Unstated. The
// other spans of the job may show that numbers like 600 are minutes.
func lookLike(spans, others []Span) Reading {
	opens, closes := plainEnds(spans)
	all := slices.Concat(opens, closes)
	switch {
	case len(all) == 0:
		return Unstated
	case looksLikeDays(all):
		return Days
	case slices.Max(all) <= 24:
		return Hours
	case slices.ContainsFunc(all, isUnix):
		return Unix
	case looksLikeHHMM(all, spans, others):
		return HHMM
	case looksLikeSeconds(opens, closes):
		return Seconds
	}
	return Unstated
}

// looksLikeDays knows fractions of a day, alone or after a spreadsheet's count of days.
func looksLikeDays(numbers []float64) bool {
	const year2009, year2064 = 40_000, 60_000
	first, last := slices.Min(numbers), slices.Max(numbers)
	return !multiplesOf(1, numbers) && (last <= 1 || first >= year2009 && last <= year2064)
}

func looksLikeHHMM(numbers []float64, spans, others []Span) bool {
	const dawn, morning, midnight = 400, 700, 2400
	last := slices.Max(numbers)
	if last > midnight || !every(numbers, isHHMM) {
		return false
	}
	if last > Day { // as minutes they would lie on the next day
		return every(numbers, func(n float64) bool { return math.Mod(n, 5) == 0 || math.Mod(n, 100) == 59 })
	}
	opensAtZero := func(s Span) bool { return s.Opens.IsPlain() && s.Opens.Minutes == 0 }
	if slices.ContainsFunc(slices.Concat(spans, others), opensAtZero) || slices.Min(numbers) < dawn || last < morning ||
		!every(slices.Concat(plainEnds(others)), isHHMM) {
		return false
	}
	onQuarters := every(numbers, func(number float64) bool { return math.Mod(math.Mod(number, 100), 15) == 0 })
	return onQuarters || multiplesOf(5, numbers) && !multiplesOf(15, numbers)
}

// looksLikeSeconds takes a lone end like 9999 for someone's word for never.
func looksLikeSeconds(opens, closes []float64) bool {
	const hour, fiveMinutes, tenDays = 3600, 300, 10 * Day
	all := slices.Concat(opens, closes)
	switch {
	case len(opens) > 0 && slices.Max(opens) >= tenDays:
		return true
	case slices.Min(all) >= hour:
		return len(opens) > 0 || multiplesOf(60, all)
	}
	return slices.Max(all) >= hour && multiplesOf(fiveMinutes, all) && math.Mod(slices.Max(all), 3*fiveMinutes) == 0
}

// ServicesLookLike returns the other reading than minutes that the plain numbers above 0 of a column of service
// times suggest, or Unstated.
func ServicesLookLike(numbers []float64) Reading {
	const fiveHours = 300
	switch {
	case len(numbers) == 0:
		return Unstated
	case slices.Max(numbers) < 1 && multiplesOf(0.25, numbers):
		return Hours
	case slices.Max(numbers) >= fiveHours && multiplesOf(30, numbers) &&
		(slices.Min(numbers) >= 120 || slices.Max(numbers) >= 2*fiveHours):
		return Seconds
	}
	return Unstated
}

// DurationNames name what plain durations may look like.
var DurationNames = map[Reading]string{Hours: "hours", Seconds: "seconds"}

// IsPlainNumber reports whether a time or a duration is written without a unit or a colon.
func IsPlainNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}

// CheckLimit refuses the longest duration of a route in an unstated unit that is hardly minutes.
func CheckLimit(text string, unit float64) error {
	const longestDay, twoHours, quarterHour = 12, 7200, 900
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	isOpen, looks := err == nil && unit == 0, Hours
	if number >= twoHours && math.Mod(number, quarterHour) == 0 {
		looks = Seconds
	}
	if isOpen && (number <= longestDay || looks == Seconds) {
		return fmt.Errorf("would count as minutes, but looks like %s; write it like %s%s or %[2]smin",
			DurationNames[looks], text, looks)
	}
	return nil
}

var timeNames = map[Reading]string{
	Hours: "hours of the day", Seconds: "seconds", HHMM: "hours and minutes without a colon",
	Unix: "Unix times in seconds",
}

// checkLooks refuses plain numbers that are hardly minutes.
func checkLooks(spans, others []Span) error {
	const opening = "is in plain numbers, which count as minutes, but these look like "
	switch looks := lookLike(spans, others); looks {
	case Unstated:
		return nil
	case Days:
		return errors.New(opening + "a spreadsheet's days; " +
			"format the cells as times, or give the option time-unit as min")
	default:
		return fmt.Errorf(opening+"%s; write times like 8:00, or give the option time-unit as %s or min",
			timeNames[looks], looks)
	}
}
