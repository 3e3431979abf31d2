package build

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/internal/testkit"
	"geotour/vrp/internal/calendar"
)

// placed reads a span and writes both its ends.
func placed(text string) (string, error) {
	s, _, err := calendar.Unstated.ParseSpan(text)
	var times calendar.Axis
	if err == nil {
		err = times.NoteSpan(s)
	}
	if err != nil {
		return "", err
	}
	w, err := times.Place(s)
	closes := "never"
	if w.Closes != calendar.Always.Closes {
		closes = newClock(&times).Format(calendar.InMinutes(w.Closes))
	}
	return newClock(&times).Format(calendar.InMinutes(w.Opens)) + " " + closes, err
}

func TestSpellingsOfTimes(t *testing.T) {
	for want, texts := range map[string][]string{
		"480 720.5":           {"480-720.5", " 480 .. 720.5"},
		"08:00:00 17:30:00":   {"8:00-17:30", "08:00:00.000 – 17:30:00", "8 AM to 5:30\u202fp.m.", "8h-17h30", "8 Uhr - 17:30 Uhr"},
		"00:30:00 12:15:00":   {"12:30am-12:15pm"},
		"22:00:00 02:00:00+1": {"22:00-02:00", "22:00-26:00", "22:00/02:00+1"},
		"09:00:00 never":      {"09:00-"},
		"00:00:00 09:00:00":   {"-09:00"},
		"2026-03-31T08:00:00 2026-03-31T12:00:00": {
			"2026-03-31T08:00:00.000/2026-03-31T12:00", "2026/03/31 08:00:00 - 2026/03/31 12:00:00", "31.3.2026, 8:00 to 12:00",
			"3/31/2026 8:00 AM - 31/03/2026 12:00", "31 Mar 2026 8:00 - March 31, 2026 12:00", "2026-03-31 08:00-12:00",
		},
		"2026-03-04T00:00:00 2026-03-05T00:00:00":             {"2026-03-04", "04.03.2026"},
		"2026-03-31T22:00:00 2026-04-01T02:00:00":             {"2026-03-31 22:00 - 02:00"},
		"2026-03-31T08:00:00-05:00 2026-03-31T12:00:00-05:00": {"2026-03-31T08:00-05:00/2026-03-31T17:00Z", "2026/03/31 08:00:00-05 to 2026/03/31 19:00:00+02"},
		"2026-03-31T08:00:00-05:00 2026-03-31T08:00:00-05:00": {"2026-03-31T08:00:00-05:00", "2026/03/31 08:00:00-05"},
		"2026-03-31T08:00:00 never":                           {"2026-03-31 08:00 to 9999-12-31"},
	} {
		for _, text := range texts {
			if got, err := placed(text); got != want || err != nil {
				t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"03/04/2026 08:00": "ambiguous", "03/04/2026 08:00 to 03/04/2026 09:00": "ambiguous", "720-480": "ends before",
		"2026-03-02 to 2026-02-28": "ends before", "2026-03-02 to 2026-03-01": "ends before", "8-17:00": "mixes plain", "2026-03-01 08:00Z to 2026-03-01 09:00": "zone",
		"8:61": "no span", "13pm": "no span", "2026-02-30": "no span", "soon": "no span", "1e9-": "170 years", "NaN": "no span", "0800-1700": "hhmm",
		"9:00-5:00": "afternoon", "08:00-12:00 14:00-17:00": "second window", "00:00-00:00": "all day",
	} {
		if _, err := placed(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWrittenTimesAreReadBack(t *testing.T) {
	testkit.Check(t, 300, func(t *rapid.T) {
		first, _ := calendar.Unstated.ParseMoment(rapid.SampledFrom([]string{"0:00", "1969-12-30", "2028-02-28T00:10+05:30"}).Draw(t, "first"))
		var times calendar.Axis
		_ = times.Note(first)
		minutes := float64(rapid.IntRange(0, 5*calendar.Day*60).Draw(t, "seconds")) / 60
		text := newClock(&times).Format(minutes)
		if back, err := calendar.Unstated.ParseMoment(text); err != nil || calendar.InSteps(times.Minutes(back)) != calendar.InSteps(minutes) {
			t.Fatalf("%v minutes are %q, and then %+v, %v", minutes, text, back, err)
		}
	})
}
