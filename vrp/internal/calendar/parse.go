// Package calendar reads times, spans and durations as people write them, and puts them on one axis.
package calendar

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"geotour/vrp"
)

const (
	// Day is in minutes.
	Day = 24 * 60
	// MaxMinutes is about 170 years, which vrp.Forever holds.
	MaxMinutes = 9e7
)

// Units are the minutes in each unit of time.
var Units = map[string]float64{
	"d": Day, "day": Day, "days": Day, "h": 60, "hr": 60, "hrs": 60, "hour": 60, "hours": 60,
	"m": 1, "min": 1, "mins": 1, "minute": 1, "minutes": 1,
	"s": 1.0 / 60, "sec": 1.0 / 60, "secs": 1.0 / 60, "second": 1.0 / 60, "seconds": 1.0 / 60,
}

// Style is a result.TimeStyle.
type Style string

// The styles.
const (
	Numbers    Style = "minutes"
	ClockTimes Style = "clock"
	DateTimes  Style = "date-time"
)

// Moment is a time as it was written. Without a style it is none.
type Moment struct {
	Style    Style
	Minutes  float64 // from midnight, or the plain number
	date     int     // days from 1970
	offset   int     // minutes east of UTC
	zoned    bool
	dateOnly bool
	reading  Reading // of a plain number, if it was stated
}

// Span is a window or a shift as it was written.
type Span struct {
	Opens, Closes Moment
	On            Weekdays // none for every day
}

var (
	errNoMoment = errors.New("is no time; write minutes, or like 08:30, 8:30 pm or 2026-03-31 08:30")
	errNoSpan   = errors.New("is no span of time; " +
		"write it like 480-1020, 08:00-17:00 or 2026-03-31 08:00 to 2026-04-01 17:00")
	errNoDuration = errors.New("is no duration; write minutes, or like 1:30, 1h 30min or 45s")
	errDayOrMonth = errors.New("is ambiguous, as either number may be the month; write dates like 2026-03-31")
	errSharedPM   = errors.New("is ambiguous, as the pm may hold for both times; write am or pm after each")
	errSecondSpan = errors.New("has a second window; put a ; before it")

	errLeadingZero = errors.New("is ambiguous; write a clock time with a colon or give the option time-unit as hhmm, " +
		"and write minutes without a leading 0")

	// anyTime is what people write for a window that is always open.
	anyTime = []string{"24/7", "24h", "24 h", "24 hours", "any", "anytime", "any time", "all day", "always"}

	clockPattern = regexp.MustCompile(`^(\d{1,3})(?:[:h](\d\d)(?::(\d\d(?:\.\d+)?))?)?` +
		` ?(?:([ap])\.? ?m\.?|(h|uhr))?(?: ?\+(\d{1,3})d?)?$`)
	datePattern = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|` +
		`\d\d?[ -][a-z]+[ -]\d{4}|[a-z]+ \d\d?,? \d{4})(?:(?:t|,? )(.+))?$`)
	zonePattern   = regexp.MustCompile(` ?(?:z|\(?utc\)?|([-+])([01]\d)(?::?([0-5]\d))?)$`)
	hoursPattern  = regexp.MustCompile(`^(\d+)(?::| ?h ?)([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$`)
	partPattern   = regexp.MustCompile(`^ ?(\d+(?:\.\d+)?) ?([a-z]+)`)
	spanDividers  = regexp.MustCompile(` to |\.\.|[-–—/;]`)
	twoClockSpans = regexp.MustCompile(`\d:\d\d ?[-–] ?\d\d?:\d\d\D+\d\d?:\d\d ?[-–] ?\d\d?:\d\d`)
	dateDividers  = regexp.MustCompile(`[-/., ]+`)
)

// tidy lowers the case, and makes one plain blank of each run of blanks.
func tidy(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// matched returns the value of digits that a pattern has matched; 0 for none.
func matched(digits string) float64 {
	value, _ := strconv.ParseFloat(cmp.Or(digits, "0"), 64)
	return value
}

// ParseMoment reads one time. Blank text is none.
func (r Reading) ParseMoment(text string) (Moment, error) {
	if text = tidy(text); text == "" {
		return Moment{}, nil
	}
	if r == Unstated && len(text) == 4 && text[0] == '0' && strings.Trim(text, "0123456789") == "" {
		return Moment{}, errLeadingZero
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		if !(number >= 0) {
			return Moment{}, errors.New("is no time, as minutes count from 0")
		}
		return r.moment(number)
	}
	if minutes, ok := parseClock(text); ok {
		return Moment{Style: ClockTimes, Minutes: minutes}, nil
	}
	return parseDateTime(text)
}

func parseClock(text string) (minutes float64, ok bool) {
	m := clockPattern.FindStringSubmatch(text)
	if m == nil || m[2]+m[4]+m[5] == "" {
		return 0, false
	}
	hours, half := matched(m[1]), m[4]
	if matched(m[2]) >= 60 || matched(m[3]) >= 60 || half != "" && (hours < 1 || hours > 12) {
		return 0, false
	}
	if half != "" && hours == 12 {
		hours = 0
	}
	if half == "p" {
		hours += 12
	}
	return matched(m[6])*Day + hours*60 + matched(m[2]) + matched(m[3])/60, true
}

func parseDateTime(text string) (m Moment, err error) {
	parts := datePattern.FindStringSubmatch(text)
	if parts == nil {
		return m, errNoMoment
	}
	m.Style, m.dateOnly = DateTimes, parts[2] == ""
	if m.date, err = parseDate(parts[1]); err != nil || m.dateOnly {
		return m, err
	}
	clock := parts[2]
	if zone := zonePattern.FindStringSubmatch(clock); zone != nil {
		clock = strings.TrimSuffix(clock, zone[0])
		m.zoned, m.offset = true, int(matched(zone[2])*60+matched(zone[3]))
		if zone[1] == "-" {
			m.offset = -m.offset
		}
	}
	var ok bool
	if m.Minutes, ok = parseClock(clock); !ok || m.Minutes > Day {
		return m, errNoMoment
	}
	return m, nil
}

// parseDate returns the days from 1970. With dots the day comes first; otherwise only one reading may fit.
func parseDate(text string) (int, error) {
	layouts := strings.Fields("2006-1-2 2-1-2006 2-Jan-2006 2-January-2006 Jan-2-2006 January-2-2006 1-2-2006")
	if strings.Contains(text, ".") {
		layouts = layouts[:2]
	}
	dashed := dateDividers.ReplaceAllString(text, "-")
	var readings []time.Time
	for _, layout := range layouts {
		if date, err := time.Parse(layout, dashed); err == nil {
			readings = append(readings, date)
		}
	}
	switch {
	case readings == nil:
		return 0, errors.New("has no date of the calendar")
	case !readings[0].Equal(readings[len(readings)-1]):
		return 0, errDayOrMonth
	}
	return int(readings[0].Unix() / (Day * 60)), nil
}

// ParseSpan reads two times, of which one may be left out. Of a lone time it returns both ends.
func (r Reading) ParseSpan(text string) (s Span, lone bool, err error) {
	const longest = 120
	switch text = tidy(text); {
	case len(text) > longest:
		return s, false, errNoSpan
	case slices.Contains(anyTime, text):
		return s, false, nil
	}
	only, errOnly := r.ParseMoment(text)
	if errOnly == nil && only.zoned && !strings.Contains(text, " ") { // in ISO 8601, a last -05:00 is the zone
		return Span{Opens: only, Closes: only}, true, nil
	}
	err = errNoSpan
	for _, at := range spanDividers.FindAllStringIndex(text, -1) {
		opens, errOpens := r.ParseMoment(text[:at[0]])
		closes, errCloses := r.ParseMoment(text[at[1]:])
		if errOpens == nil && errCloses == nil && (!only.zoned || closes.Style != Numbers) {
			if mayShareAfternoon(text[:at[0]], text[at[1]:], opens, closes) {
				return s, false, errSharedPM
			}
			if opens.recurs() && opens == closes && opens.Minutes == 0 {
				return s, false, errors.New("is ambiguous; write 00:00-24:00 for all day, or 24:00 for midnight")
			}
			return Span{Opens: opens, Closes: closes}, false, nil
		}
		err = cmp.Or(ambiguity(errOpens), ambiguity(errCloses), err)
	}
	switch {
	case errOnly == nil:
		return Span{Opens: only, Closes: only}, true, nil
	case ambiguity(errOnly) != nil:
		err = errOnly
	case twoClockSpans.MatchString(text):
		err = errSecondSpan
	}
	return s, false, err
}

// ambiguity returns an error that says more than that a text is no time, or nil.
func ambiguity(err error) error {
	if slices.Contains([]error{errDayOrMonth, errLeadingZero, errHoursOrMinutes, errNoHHMM}, err) {
		return err
	}
	return nil
}

// mayShareAfternoon reports whether a span is like 1:00-5:00pm, and unlike 8:00-5:00pm or 01:00-5:00pm.
func mayShareAfternoon(first, second string, opens, closes Moment) bool {
	from, to := clockPattern.FindStringSubmatch(tidy(first)), clockPattern.FindStringSubmatch(tidy(second))
	return from != nil && to != nil && opens.Style == ClockTimes && from[4] == "" && from[1][0] != '0' &&
		to[4] == "p" && opens.Minutes < Day/2 && opens.Minutes+Day/2 < closes.Minutes
}

// ParseDuration returns minutes. A plain number counts in the unit, or in minutes if that is 0.
func ParseDuration(text string, unit float64) (float64, error) {
	text = tidy(text)
	minutes, err := strconv.ParseFloat(text, 64)
	if err == nil {
		minutes *= cmp.Or(unit, 1)
	} else if m := hoursPattern.FindStringSubmatch(text); m != nil {
		minutes = matched(m[1])*60 + matched(m[2]) + matched(m[3])/60
	} else if minutes, err = sumOfParts(strings.TrimPrefix(text, "pt")); err != nil {
		return 0, err
	}
	if !(minutes >= 0 && minutes <= MaxMinutes) {
		return 0, errors.New("is no duration from 0 to 170 years")
	}
	return minutes, nil
}

// sumOfParts reads a duration such as "1h 30min".
func sumOfParts(text string) (minutes float64, err error) {
	for {
		part := partPattern.FindStringSubmatch(text)
		if part == nil || Units[part[2]] == 0 {
			return 0, errNoDuration
		}
		minutes += matched(part[1]) * Units[part[2]]
		if text = text[len(part[0]):]; text == "" {
			return minutes, nil
		}
	}
}

// ParseLimit is ParseDuration for a longest duration, which is above 0. It returns steps.
func ParseLimit(text string, unit float64) (vrp.Time, error) {
	minutes, err := ParseDuration(text, unit)
	if err == nil && InSteps(minutes) == 0 {
		err = errors.New("is not above 0")
	}
	return InSteps(minutes), err
}
