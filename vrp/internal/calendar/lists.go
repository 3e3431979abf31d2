package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"geotour/vrp"
)

// Weekdays has a bit for each, from Monday on.
type Weekdays uint8

const (
	week             = 7
	allWeek Weekdays = 1<<week - 1
	// weekday matches Mo, Mon and Monday.
	weekday = `(mo|tu|we|th|fr|sa|su)(?:[nedtui]|es|urs?|(?:n|es|dnes|urs|i|tur)day)?\.?`
)

var (
	weekdayNames   = strings.Fields("mo tu we th fr sa su")
	weekdayPattern = regexp.MustCompile(`^` + weekday + `(?:(?: ?[-–] ?| to )` + weekday + `)?(?::? |$)`)
	listDividers   = regexp.MustCompile(`[;|&]| and | or `)
	breakPattern   = regexp.MustCompile(`^(.+) (in|after) (.+)$`)
)

// cutWeekdays takes a weekday, or a range like fri-mon, off the front of a tidy text.
func cutWeekdays(text string) (days Weekdays, rest string) {
	m := weekdayPattern.FindStringSubmatch(text)
	if m == nil {
		return 0, text
	}
	last := slices.Index(weekdayNames, cmp.Or(m[2], m[1]))
	for day := slices.Index(weekdayNames, m[1]); days&(1<<last) == 0; day = (day + 1) % week {
		days |= 1 << day
	}
	return days, text[len(m[0]):]
}

// ParseWindows reads one span or several, like "Mon-Fri 08:00-12:00, 14:00-17:00; Sat 09:00-12:00". Any time is nil.
func (r Reading) ParseWindows(text string) ([]Span, error) {
	if s, _, err := r.ParseSpan(text); err == nil {
		return s.AsList(), nil
	}
	return parseList(text, func(part string) (Span, error) {
		s, lone, err := r.ParseSpan(part)
		if lone && part != "" {
			err = errNoSpan
		}
		return s, err
	})
}

// ParseShifts is ParseWindows, but takes a lone time for the start of a shift without an end.
func (r Reading) ParseShifts(text string) ([]Span, error) {
	parse := func(part string) (Span, error) {
		s, lone, err := r.ParseSpan(part)
		if lone {
			s.Closes = Moment{}
		}
		return s, err
	}
	if s, err := parse(text); err == nil {
		return s.AsList(), nil
	}
	return parseList(text, parse)
}

// AsList returns nil for a span without ends.
func (s Span) AsList() []Span {
	if s == (Span{}) {
		return nil
	}
	return []Span{s}
}

// itemsOf splits a list, and leaves the commas of dates alone.
func itemsOf(text string, parse func(string) (Span, error)) (items []string) {
	for _, item := range listDividers.Split(tidy(text), -1) {
		if _, err := parse(item); err == nil || ambiguity(err) != nil {
			items = append(items, tidy(item))
			continue
		}
		for part := range strings.SplitSeq(item, ",") {
			items = append(items, tidy(part))
		}
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// parseList lets weekdays hold for the spans up to the next weekdays.
func parseList(text string, parse func(string) (Span, error)) (spans []Span, err error) {
	var on, named Weekdays
	items := itemsOf(text, parse)
	for k, item := range items {
		days, rest := cutWeekdays(item)
		if named |= days; rest == "" && k < len(items)-1 { // as in mon,wed 8:00-12:00
			continue
		}
		on, named = cmp.Or(named, on), 0
		if on != 0 && (rest == "off" || rest == "closed") {
			spans = without(spans, on)
			continue
		}
		s, err := parse(rest)
		if err != nil {
			return nil, err
		}
		if s == (Span{}) {
			s = Span{Opens: Moment{Style: ClockTimes}, Closes: Moment{Style: ClockTimes, Minutes: Day}}
		}
		if s.On = on; on != 0 && !s.Recurs() && (!s.IsTimeOfDay() || s.Closes != Moment{}) {
			return nil, errors.New("has weekdays, which go with clock times of one day, like Mon-Fri 08:00-16:00")
		}
		spans = append(spans, s)
	}
	if len(spans) == 0 {
		return nil, errNoSpan
	}
	return spans, nil
}

// without takes some weekdays out of the spans that recur.
func without(spans []Span, days Weekdays) (rest []Span) {
	for _, s := range spans {
		if s.Recurs() {
			s.On = cmp.Or(s.On, allWeek) &^ days
		}
		if s.On != 0 || !s.Recurs() {
			rest = append(rest, s)
		}
	}
	return rest
}

// Break is one as it was written. It lies within some spans, or else comes after so much driving at most.
type Break struct {
	Text              string
	Duration, Driving vrp.Time
	Within            []Span
}

// ParseBreaks reads a list like "45min in 11:30-14:00; 15min after 2h". The unit is as for ParseDuration.
func (r Reading) ParseBreaks(text string, unit float64) (breaks []Break, err error) {
	for _, item := range itemsOf(text, func(string) (Span, error) { return Span{}, errNoSpan }) {
		m := breakPattern.FindStringSubmatch(item)
		if m == nil {
			return nil, errors.New("is not written like 45min in 11:30-14:00, or like 45min after 4h30")
		}
		b := Break{Text: item}
		if b.Duration, err = ParseLimit(m[1], unit); err != nil {
			return nil, fmt.Errorf("has %q, which %w", m[1], err)
		}
		if m[2] == "in" {
			b.Within, err = r.ParseWindows(m[3])
		} else if b.Driving, err = ParseLimit(m[3], unit); err == nil {
			err = CheckLimit(m[3], unit)
		}
		if err == nil && b.Driving == 0 && (b.Within == nil || b.Within[0].Closes == Moment{}) {
			err = errNoSpan
		}
		if err != nil {
			return nil, fmt.Errorf("has %q, which %w", m[3], err)
		}
		breaks = append(breaks, b)
	}
	return breaks, nil
}
