package vrp

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"geotour/geo"
)

// randomRoute has times in minutes, and any mix of the rules of time. Its stops are the places from 1 on.
func randomRoute(seed uint64, mostStops int) (*Problem, []int32) {
	const hour, day = 60, 24 * 60
	random := rand.New(rand.NewPCG(seed, 0))
	upTo := func(most Time) Time { return Time(random.Int64N(int64(most) + 1)) }
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	n := 2 + random.IntN(mostStops)
	v := Vehicle{Count: 1, Pace: 1, Rate: 1, Shift: Window{Opens: 7 * hour, Closes: 19 * hour}, BreaksEnRoute: oneIn(2)}
	f := &Fleet{Depots: []int{0}, Service: make([]Time, n)}
	days, longest := Time(1), 16*hour/Time(n)
	if oneIn(2) {
		days = 2 + upTo(Time(n/2))
		longest = min(longest*days*2/3, 6*hour)
	}
	hasLunch, hasTea := oneIn(3), oneIn(4)
	for d := range days {
		if d > 0 {
			v.LaterShifts = append(v.LaterShifts, Window{Opens: d*day + 7*hour, Closes: d*day + 19*hour})
		}
		if hasLunch {
			v.Breaks = append(v.Breaks, Break{Start: Window{Opens: d*day + 11*hour, Closes: d*day + 13*hour}, Duration: 30})
		}
		if hasTea {
			v.Breaks = append(v.Breaks, Break{Start: Window{Opens: d*day + 12*hour, Closes: d*day + 14*hour}, Duration: 40})
		}
	}
	if oneIn(3) {
		v.DrivingLimits = []DrivingLimit{{Driving: 270, Break: 45}, {Driving: 2 * hour, Break: 15}}[:1+random.IntN(2)]
	}
	if oneIn(3) {
		v.TimeRate = 1
	}
	if oneIn(3) {
		v.MaxDuration = 6*hour + upTo(5*hour)
	}
	if oneIn(4) {
		v.MaxStops, v.MaxLength = 2+n/int(days), geo.Cost(5*hour+upTo(4*hour))
	}
	cells, stops := make([]geo.Cost, n*n), []int32{}
	hasWindows, hasRides, windowsInDay := oneIn(2), oneIn(3), 1+upTo(1)
	if hasWindows {
		f.Windows, f.LaterWindows = make([]Window, n), make([][]Window, n)
	}
	for place := range n {
		cells[place*n+(place+1)%n], f.Service[place] = geo.Cost(upTo(longest)), upTo(longest/3)
		f.Requests = append(f.Requests, Request{First: int32(place), Second: NoStop})
		if place > 0 {
			stops = append(stops, int32(place))
		}
		if first := place - 1 - random.IntN(3); hasRides && first > 0 && f.Requests[first].Second == NoStop {
			f.Requests[first] = Request{First: int32(first), Second: int32(place), MaxRide: 1 + upTo(4*longest) + upTo(1)*14*hour}
			f.Requests[place] = f.Requests[first]
		}
		var all []Window
		for d := Time(0); d < days && hasWindows; d++ {
			for k := range windowsInDay {
				span := 12 * hour / windowsInDay
				opens := d*day + 7*hour + k*span + upTo(1)*upTo(span*Time(place)/Time(n))
				all = append(all, Window{Opens: opens, Closes: min(opens+span/3+upTo(span), d*day+7*hour+(k+1)*span-1)})
			}
		}
		if hasWindows {
			f.Windows[place], f.LaterWindows[place] = all[0], all[1:]
		}
	}
	f.Vehicles = []Vehicle{v}
	return &Problem{Costs: geo.FilledTable(n, cells, 1, false), Fleet: f}, stops
}

// The checker holds the thorough timetable against every rule, and it is never worse than the searches' quick one.
func TestTheThoroughTimetableIsNoWorse(t *testing.T) {
	gains := 0
	for seed := range uint64(1500) {
		p, stops := randomRoute(seed, 6)
		quick, best := p.EvaluateIf(0, stops, func(_, _ geo.Cost) bool { return false }), p.Evaluate(0, stops)
		order := cmp.Or(cmp.Compare(p.Fleet.Vehicles[0].Price(0, best.Duty), p.Fleet.Vehicles[0].Price(0, quick.Duty)),
			cmp.Compare(best.Return, quick.Return))
		switch {
		case quick.Holds() && (!best.Holds() || order > 0), !best.Holds() && !slices.Equal(best.Violations, quick.Violations):
			t.Errorf("seed %d: got %+v for %+v", seed, best, quick)
		case best.Holds() && (!quick.Holds() || order < 0):
			gains++
		}
	}
	if gains < 20 {
		t.Errorf("only %d timetables got better", gains)
	}
}
