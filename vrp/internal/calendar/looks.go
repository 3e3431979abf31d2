package calendar

import (
	"math"
	"slices"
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

// LookLike returns the other reading than minutes that the plain numbers in some spans suggest, or Unstated. The
// other spans of the job may show that numbers like 600 are minutes.
func LookLike(spans, others []Span) Reading {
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
		return every(numbers, func(number float64) bool { return math.Mod(number, 5) == 0 || math.Mod(number, 100) == 59 })
	}
	countsFromZero := slices.ContainsFunc(slices.Concat(spans, others), func(s Span) bool { return s.Opens.IsPlain() && s.Opens.Minutes == 0 })
	if countsFromZero || slices.Min(numbers) < dawn || last < morning || !every(slices.Concat(plainEnds(others)), isHHMM) {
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
	return slices.Max(all) >= hour && multiplesOf(fiveMinutes, all) && multiplesOf(3*fiveMinutes, []float64{slices.Max(all)})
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
	case slices.Max(numbers) >= fiveHours && multiplesOf(30, numbers) && (slices.Min(numbers) >= 120 || slices.Max(numbers) >= 2*fiveHours):
		return Seconds
	}
	return Unstated
}

// LimitLooksLike is ServicesLookLike for the longest duration of a route.
func LimitLooksLike(number float64) Reading {
	const longestDay, twoHours, quarterHour = 12, 7200, 900
	switch {
	case number <= longestDay:
		return Hours
	case number >= twoHours && math.Mod(number, quarterHour) == 0:
		return Seconds
	}
	return Unstated
}
