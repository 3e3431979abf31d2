package richvrp

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/vrptest"
)

var longAgo = time.Unix(0, 0)

func TestAHurriedStartKeepsTheRules(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 40, func(t *rapid.T) {
		p := vrptest.Problem(t, 9, 60, 300)
		p.Fleet.Balance = true
		if err := vrp.Check(p, testkit.Must(Start(run, p, longAgo))); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAHurriedStartWithWindowsIsNotMuchWorse(t *testing.T) {
	run, d := testkit.StartFor(t, backend.CPU), vrptest.NewDice(1)
	p, leg := d.Costs("plane", 2000)
	p.Fleet = &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{{Count: hurriedFrom, MaxStops: 20, Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1}}}
	for _, opens := range vrptest.Numbers(d, p.Costs.Len(), vrp.Time(10*leg)) {
		p.Fleet.Windows = append(p.Fleet.Windows, vrp.Window{Opens: vrp.Time(4*leg) + opens, Closes: vrp.Time(6*leg) + opens})
	}
	calm, hurried := testkit.Must(Start(run, p, time.Time{})), testkit.Must(Start(run, p, longAgo))
	if err := vrp.Check(p, hurried); err != nil || len(hurried.Unserved) > 0 || hurried.Cost() > calm.Cost()*3/2 {
		t.Errorf("%v; %d are unserved, and the cost is %d against %d", err, len(hurried.Unserved), hurried.Cost(), calm.Cost())
	}
}

func TestAHurriedStartOnATableServesAll(t *testing.T) {
	p, _ := vrptest.NewDice(1).Costs("plane", 1100)
	n := p.Costs.Len()
	cells := make([]geo.Cost, n*n)
	for from := range n {
		p.Costs.Row(from, 0, cells[from*n:][:n])
	}
	p.Costs = geo.FilledTable(n, cells, 1, true)
	p.Fleet = &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{{Count: 23, MaxStops: 50, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}}}
	plan := testkit.Must(Start(testkit.StartFor(t, backend.CPU), p, longAgo))
	if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 {
		t.Errorf("%v; %d are unserved", err, len(plan.Unserved))
	}
}

func TestAHurriedStartServesAllAndIsBalanced(t *testing.T) {
	const vehicles = 3
	run := testkit.StartFor(t, backend.CPU)
	one := vrp.Vehicle{Count: 1, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}
	p, _ := vrptest.NewDice(1).Costs("plane", 2*hurriedFrom)
	p.Fleet = &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{one}}
	tour := testkit.Must(Start(run, p, time.Time{})).Cost()

	two := one
	two.Count = 2
	p.Fleet.Vehicles, p.Fleet.Balance = []vrp.Vehicle{two, one}, true
	plan := testkit.Must(Start(run, p, longAgo))
	if err := vrp.Check(p, plan); err != nil || len(plan.Unserved) > 0 {
		t.Fatalf("%v; %d are unserved", err, len(plan.Unserved))
	}
	if longest, even := p.Score(plan).Longest, tour/vehicles; longest > even*115/100 {
		t.Errorf("the longest route is %d, and a third of the unhurried tour %d", longest, even)
	}
}

func TestPastTheDeadlineFillingSeeksNoWayThroughOtherStops(t *testing.T) {
	const places = 10 // on a one-way ring
	lengths := slices.Repeat([]float64{math.NaN()}, places*places)
	for from := range places {
		lengths[from*places+(from+1)%places] = 1
	}
	run, one := testkit.StartFor(t, backend.CPU), vrp.Vehicle{Count: 1, Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewTable(t.Context(), places, lengths)), Fleet: &vrp.Fleet{Depots: []int{0}, Vehicles: []vrp.Vehicle{one}}}
	for deadline, want := range map[time.Time]int{{}: 0, longAgo: places - 1} {
		if got := len(testkit.Must(Start(run, p, deadline)).Unserved); got != want {
			t.Errorf("by %v, %d stops are unserved, not %d", deadline, got, want)
		}
	}
}

func TestOnlyLargePassesNearADeadlineAreHurried(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	for _, c := range []struct {
		deadline time.Time
		ends     int
		paired   int
		want     bool
	}{
		{deadline: longAgo, ends: 50_000, want: true},
		{deadline: longAgo, ends: 100},
		{deadline: time.Now().AddDate(1, 0, 0), ends: 50_000},
		{ends: 50_000},
		{deadline: longAgo, ends: 2000, paired: pairedUpTo, want: true},
		{deadline: longAgo, ends: 1000, paired: pairedUpTo},
	} {
		if mustHurry(run, c.deadline, c.ends, 50_000, c.paired) != c.want {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestALateStartGivesUpFarEdgesThatDoNotFit(t *testing.T) {
	const stops = 6000
	run := testkit.StartFor(t, backend.CPU)
	p, _ := vrptest.NewDice(1).Costs("plane", stops+1)
	// Half of the stops form routes, and the windows of the others fit nowhere.
	var routes []vrp.Route
	for some := range slices.Chunk(numbersUpTo(stops/2), 20) {
		routes = append(routes, vrp.Route{Stops: some})
	}
	v := vrp.Vehicle{Count: len(routes), Start: stops, End: stops, Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1}
	p.Fleet = &vrp.Fleet{Depots: []int{stops}, Vehicles: []vrp.Vehicle{v}}
	p.Fleet.Windows = slices.Repeat([]vrp.Window{{Closes: vrp.Forever}}, stops+1)
	for stop := stops / 2; stop < stops; stop++ {
		p.Fleet.Windows[stop].Closes = 0
	}
	m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
	triesBy := func(deadline time.Time) int {
		m.deadline = deadline
		f := newFiller(run, m, routes, nil)
		f.serveAll()
		return f.tries
	}
	if calm, late := triesBy(time.Time{}), triesBy(longAgo); late > calm/5 {
		t.Errorf("%d tries in time, and %d after it", calm, late)
	}
}
