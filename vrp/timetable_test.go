package vrp

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

// Each tampering spoils a timetable in which no time is to spare. It reports whether it has found something to spoil.
var tamperings = map[string]func(e *RouteEval, v *Vehicle, p *Pause) bool{
	"a break shortened": func(_ *RouteEval, _ *Vehicle, p *Pause) bool {
		p.End--
		return !p.IsNight
	},
	"a break put forward": func(_ *RouteEval, _ *Vehicle, p *Pause) bool {
		p.Begin, p.End = p.Begin-1, p.End-1
		return !p.IsNight
	},
	"a break put off": func(_ *RouteEval, _ *Vehicle, p *Pause) bool {
		p.Begin, p.End = p.Begin+1, p.End+1
		return !p.IsNight
	},
	"a pause left out": func(e *RouteEval, _ *Vehicle, p *Pause) bool {
		gone := *p
		e.Pauses = slices.DeleteFunc(e.Pauses, func(other Pause) bool { return other == gone })
		return true
	},
	"a night begun early": func(_ *RouteEval, _ *Vehicle, p *Pause) bool {
		p.Begin--
		return p.IsNight
	},
	"a night ended before the shift": func(_ *RouteEval, v *Vehicle, p *Pause) bool {
		p.End = p.End/streetDay*streetDay + v.Shift.Opens - 1
		return p.IsNight
	},
	"a night ended late": func(_ *RouteEval, _ *Vehicle, p *Pause) bool {
		p.End++
		return p.IsNight
	},
	"a night moved to the next step": func(_ *RouteEval, _ *Vehicle, p *Pause) bool {
		p.Step++
		return p.IsNight
	},
	"a leg begun early": func(e *RouteEval, _ *Vehicle, p *Pause) bool {
		e.Depart[p.Step/2]--
		return true
	},
	"a start before the shift": func(e *RouteEval, v *Vehicle, _ *Pause) bool {
		e.Leave, e.Depart[0] = v.Shift.Opens-1, v.Shift.Opens-1
		return true
	},
	"an early return": func(e *RouteEval, _ *Vehicle, _ *Pause) bool {
		e.Return--
		return true
	},
}

const streetDay = 1000

// drawDays returns a problem in which nothing is waited for, and each day has a lunch or else a driving limit.
func drawDays(t *rapid.T) *Problem {
	time := func(least, most Time, name string) Time {
		return Time(rapid.Int64Range(int64(least), int64(most)).Draw(t, name))
	}
	return onStreet(func(f *Fleet, v *Vehicle) {
		f.Service, v.BreaksEnRoute = slices.Repeat([]Time{time(1, 5, "service")}, 5), true
		v.Shift = Window{Opens: 10, Closes: time(70, 110, "end of the shift")}
		lunch := Break{Start: Window{Opens: time(20, 30, "lunch"), Closes: 40}, Duration: time(2, 9, "break")}
		for day := Time(0); day < 5*streetDay; day += streetDay {
			v.LaterShifts = append(v.LaterShifts, Window{Opens: day + v.Shift.Opens, Closes: day + v.Shift.Closes})
			lunch.Start = Window{Opens: day + lunch.Start.Opens%streetDay, Closes: day + 40}
			v.Breaks = append(v.Breaks, lunch)
		}
		v.LaterShifts = v.LaterShifts[1:]
		if rapid.Bool().Draw(t, "limits driving") {
			v.Breaks, v.DrivingLimits = nil, []DrivingLimit{{Driving: time(15, 45, "driving"), Break: lunch.Duration}}
		}
	})
}

func TestATamperedTimetableIsRefused(t *testing.T) {
	tried := map[string]bool{}
	testkit.Check(t, 100, func(t *rapid.T) {
		p, stops := drawDays(t), rapid.Permutation([]int32{1, 2, 3, 4}).Draw(t, "stops")
		r := walk{fleet: p.Fleet, vehicle: &p.Fleet.Vehicles[0], stops: stops}
		sound := p.Evaluate(0, stops)
		if !sound.Holds() {
			t.Fatalf("got %+v", sound)
		}
		for _, name := range slices.Sorted(maps.Keys(tamperings)) {
			for k := range sound.Pauses {
				e := p.Evaluate(0, stops)
				if !tamperings[name](e, r.vehicle, &e.Pauses[k]) {
					continue
				}
				tried[name] = true
				e.checkTimeline(r)
				e.checkDays(r)
				if e.Holds() {
					t.Fatalf("%s passes: %+v from %+v", name, e, sound)
				}
			}
		}
	})
	if len(tried) < len(tamperings) {
		t.Errorf("only these were tried: %v", tried)
	}
}
