package vrp

import (
	"slices"
	"strings"
	"testing"
)

// vanOnLine has the places of line, which lie one step of time apart.
func vanOnLine(t *testing.T, change func(*Fleet, *Vehicle)) *Problem {
	t.Helper()
	p := line(t, Limits{})
	p.Fleet = &Fleet{
		Depots: []int{0}, Demand: [][]Load{{0, 1, 2, 3}}, Service: []Time{0, 5, 5, 5},
		Windows:  []Window{{}, {Closes: 30}, {Opens: 40, Closes: 50}, {Closes: Forever}},
		Vehicles: []Vehicle{{Count: 1, Capacity: []Load{6}, Shift: Window{Opens: 10, Closes: 100}, Pace: 1e-6, Rate: 1}},
	}
	change(p.Fleet, &p.Fleet.Vehicles[0])
	return p
}

// The van could leave at 10. Stop 1, one step away, closes at 30, so it leaves at 29 and still waits from 36 to 40 at stop 2.
// It begins at stop 3 at 40 + 5 + 1, and is back at 46 + 5 + 3.
func TestARouteLeavesAsLateAsSavesWaiting(t *testing.T) {
	trip := vanOnLine(t, func(*Fleet, *Vehicle) {}).Evaluate(0, []int32{1, 2, 3})
	if !trip.Holds() || trip.Leave != 29 || trip.Return != 54 || trip.Cost != 6e6 ||
		!slices.Equal(trip.Arrive, []Time{30, 36, 46}) || !slices.Equal(trip.Begin, []Time{30, 40, 46}) {
		t.Errorf("got %+v", trip)
	}
}

func TestCheckOfAFleet(t *testing.T) {
	whole := Plan{Routes: []Route{{Stops: []int32{1, 2, 3}, Length: 6e6}}}
	without3 := func(reason Reason) Plan {
		return Plan{[]Route{{Stops: []int32{1, 2}, Length: 4e6}}, []Unserved{{3, reason}}}
	}
	for _, c := range []struct {
		change func(*Fleet, *Vehicle)
		plan   Plan
		want   string
	}{
		{func(_ *Fleet, v *Vehicle) { v.MaxStops, v.MaxLength, v.MaxDuration, v.Shift.Closes = 3, 6e6, 25, 54 }, whole, ""},
		{func(_ *Fleet, v *Vehicle) { v.Capacity[0] = 5 }, whole, "carries too much"},
		{func(_ *Fleet, v *Vehicle) { v.MaxStops = 2 }, whole, "too many stops"},
		{func(_ *Fleet, v *Vehicle) { v.MaxLength = 6e6 - 1 }, whole, "is too long"},
		{func(_ *Fleet, v *Vehicle) { v.MaxDuration = 24 }, whole, "lasts too long"},
		{func(_ *Fleet, v *Vehicle) { v.Shift.Closes = 53 }, whole, "after its shift"},
		{func(f *Fleet, _ *Vehicle) { f.Windows[3].Closes = 45 }, whole, "misses a window"},
		{func(_ *Fleet, v *Vehicle) { v.End = Nowhere }, whole, "is 3000000 long"},
		{func(*Fleet, *Vehicle) {}, Plan{Routes: []Route{{Stops: []int32{2, 3, 1}}}}, "cannot be travelled"},
		{func(*Fleet, *Vehicle) {}, Plan{Routes: append(without3(None).Routes, Route{Stops: []int32{3}, Length: 6e6})}, "the fleet lacks"},
		{func(*Fleet, *Vehicle) {}, without3(NoRoom), ""},
		{func(*Fleet, *Vehicle) {}, without3(TooHeavy), "does not hold"},
		{func(f *Fleet, _ *Vehicle) { f.Demand[0][3] = 7 }, without3(TooHeavy), ""},
		{func(f *Fleet, _ *Vehicle) { f.Windows[3].Closes = 12 }, without3(NoRoom), "does not hold"},
	} {
		err := Check(vanOnLine(t, c.change), &c.plan)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.plan, err, c.want)
		}
	}
}

func TestEveryViolationIsListed(t *testing.T) {
	p := vanOnLine(t, func(f *Fleet, v *Vehicle) {
		v.Capacity[0], v.MaxStops, v.MaxLength, v.MaxDuration, v.Shift.Closes = 5, 2, 1, 1, 20
		f.Windows[1].Closes, f.Windows[3].Closes = 10, 45
	})
	want := []Violation{{TooHeavy, 0}, {TooMany, 0}, {TooFar, 0}, {TooLate, 0}, {TooLate, 2}, {PastShift, 0}, {TooLong, 0}}
	if got := p.Evaluate(0, []int32{1, 2, 3}).Violations; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	// The plan adds a wrong length, and a stop that it names twice.
	plan := &Plan{Routes: []Route{{Stops: []int32{1, 2, 3}}}, Unserved: []Unserved{{3, TooFar}}}
	if got := Recount(p, plan, nil).Violations; len(got) != len(want)+2 {
		t.Errorf("got %v", got)
	}
}
