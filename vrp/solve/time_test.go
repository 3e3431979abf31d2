package solve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
	"geotour/vrp/internal/calendar"
)

// placed reads a span and writes both its ends.
func placed(text string) (string, error) {
	s, _, err := calendar.ParseSpan(text)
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
		"9:00-5:00": "afternoon", "08:00-12:00; 14:00-17:00": "second window", "00:00-00:00": "all day",
	} {
		if _, err := placed(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWrittenTimesAreReadBack(t *testing.T) {
	testkit.Check(t, 300, func(t *rapid.T) {
		first, _ := calendar.ParseMoment(rapid.SampledFrom([]string{"0:00", "1969-12-30", "2028-02-28T00:10+05:30"}).Draw(t, "first"))
		var times calendar.Axis
		_ = times.Note(first)
		minutes := float64(rapid.IntRange(0, 5*calendar.Day*60).Draw(t, "seconds")) / 60
		text := newClock(&times).Format(minutes)
		if back, err := calendar.ParseMoment(text); err != nil || calendar.InSteps(times.Minutes(back)) != calendar.InSteps(minutes) {
			t.Fatalf("%v minutes are %q, and then %+v, %v", minutes, text, back, err)
		}
	})
}

// street has its places 30 apart, which is half an hour at a speed of 60.
func street(columns ...Column) *Input {
	return &Input{Points: []orb.Point{{0, 0}, {30, 0}, {60, 0}}, IDs: []string{"D", "a", "b"}, Columns: columns}
}

func texts(name string, values ...string) Column { return Column{Name: name, Text: values} }

func timetable(r *Result) (text string) {
	for _, route := range r.Routes {
		for v := range r.Visits(route) {
			text += fmt.Sprintf("%s %s %v %s; ", r.Input.ID(v.Row), r.Clock.Format(v.Arrival), v.Wait, r.Clock.Format(v.Departure))
		}
	}
	return text
}

func TestANightShiftTakesEarlyWindowsForTheNextDay(t *testing.T) {
	in := street(texts("Time Window", "", "23:00-23:10", "01:00-02:00"))
	r := solved(t, in, "--metric plane --speed 60 --shift 22:00-06:00 --service 0:10")
	want := "D 22:40:00 0 22:40:00; a 23:10:00 0 23:20:00; b 23:50:00 70 01:10:00+1; D 02:10:00+1 0 02:10:00+1; "
	if got := timetable(r); got != want || r.Routes[0].Duration != 210 || len(r.Warnings) > 0 {
		t.Errorf("got %s with %q", got, r.Warnings)
	}
	r = solved(t, in, "--metric plane --speed 60 --shift 22:00-23:59")
	if want := "impossible even alone, because its window closes at 02:00:00, and a vehicle that leaves at 22:00:00 arrives at 23:00:00"; r.Unserved[0].Reason != want {
		t.Errorf("got %+v", r.Unserved)
	}
}

func TestDatesMixWithADailyShiftAndADepotsWindow(t *testing.T) {
	in := street(texts("opens", "", "2026-03-31T09:00:00.000", ""), Column{Name: "Service (h)", Numbers: []float64{9, 0.5, 0}})
	in.Depots = &Input{Points: []orb.Point{{-30, 0}}, Columns: []Column{texts("tw_start", "08:30")}}
	in.Missing = []bool{true, false, true}
	r := solved(t, in, "--metric plane --speed 60 --shift 08:00-17:00")
	want := "depot 2026-03-31T08:30:00 0 2026-03-31T08:30:00; a 2026-03-31T09:30:00 0 2026-03-31T10:00:00; depot 2026-03-31T11:00:00 0 2026-03-31T11:00:00; "
	if got := timetable(r); got != want {
		t.Errorf("got %s", got)
	}
}

func TestASpeedAloneTimesAPlainTour(t *testing.T) {
	r := solved(t, street(), "--metric plane --unit m --speed 120 --shift 8:00 --service 5")
	if route := r.Routes[0]; !stated(t, street(), "--speed 120 --shift 8:00 --service 5 --metric plane").takesShortForm() || route.Duration != 70 || route.Departure != 480 {
		t.Errorf("got %+v", route)
	}
}

func TestBadTimesAreNamed(t *testing.T) {
	for _, c := range []struct {
		flags, want string
		columns     []Column
	}{
		{"--window-field w", "option window-field needs travel times; give the option speed", []Column{texts("w", "", "", "")}},
		{"--max-duration 8h", "option max-duration needs travel times", nil},
		{"--speed 1 --service-field s", `option service-field: there is no column "s"`, nil},
		{"--speed 1 --shift 600-480", "option shift: it ends before it starts", nil},
		{"--speed 1 --shift 8:00-9:00", "cannot leave before 10:00:00", []Column{texts("window", "10:00-11:00", "", "")}},
		{"--speed 1", `row 3 (id "b"): the window from "90" in column "ready" to "80" in column "due" ends before`, []Column{texts("ready", "", "", "90"), texts("due", "", "", "80")}},
		{"--speed 1", `row 2 (id "a"): "1/2/2026 8:00" in column "due" is ambiguous`, []Column{texts("due", "", "1/2/2026 8:00", "")}},
		{"--speed 1 --shift 8:00", `row 2 (id "a"): "720" in column "due" mixes`, []Column{texts("due", "", "720", "")}},
		{"--speed 1", `"long" in column "service" is no duration`, []Column{texts("service", "", "long", "5")}},
		{"--speed 1 --service 8e7", "add up to over 170 years", nil},
		{"--speed 1e-300", "option speed", nil},
	} {
		_, err := Solve(t.Context(), street(c.columns...), withFlags(t, c.flags), nil)
		wantError(t, err, ErrInput, c.want)
	}
}
