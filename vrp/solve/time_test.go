package solve

import (
	"fmt"
	"testing"

	"github.com/paulmach/orb"
)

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

func TestASpeedAloneTimesATourInTheShortForm(t *testing.T) {
	r := solved(t, street(), "--metric plane --unit m --speed 120 --shift 8:00 --service 5")
	if route := r.Routes[0]; !stated(t, street(), "--speed 120 --shift 8:00 --service 5 --metric plane").IsShort || route.Duration != 70 || route.Departure != 480 {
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
