package vrp

import (
	"slices"
	"testing"

	"geotour/geo"
)

// onStreet has a depot and four stops, each 10 further along a street and a step of time for each step of the way.
func onStreet(change func(*Fleet, *Vehicle)) *Problem {
	const places = 5
	cells := make([]geo.Cost, places*places)
	for k := range cells {
		cells[k] = geo.Cost(10 * max(k/places-k%places, k%places-k/places))
	}
	f := &Fleet{
		Depots: []int{0}, Demand: [][]Load{make([]Load, places)}, Pickup: [][]Load{make([]Load, places)},
		Vehicles: []Vehicle{{Count: 1, Capacity: []Load{5}, Shift: Window{Closes: Forever}, Pace: 1, Rate: 1}},
	}
	change(f, &f.Vehicles[0])
	return &Problem{Costs: geo.FilledTable(places, cells, 1, true), Fleet: f}
}

// ship has 3 carried from stop 1 to stop 3.
func ship(f *Fleet, maxRide Time) {
	r := Request{First: 1, Second: 3, MaxRide: maxRide}
	f.Requests = []Request{{Second: NoStop}, r, {First: 2, Second: NoStop}, r, {First: 4, Second: NoStop}}
	f.Pickup[0][1], f.Demand[0][3] = 3, 3
}

func TestEachRuleIsBrokenWhereItShouldBe(t *testing.T) {
	type route struct {
		stops []int32
		want  Reason
	}
	for name, c := range map[string]struct {
		change func(*Fleet, *Vehicle)
		routes []route
	}{
		// After 1, its 3 are on board with the 3 for 2.
		"pickups": {
			func(f *Fleet, _ *Vehicle) { f.Pickup[0][1], f.Demand[0][2] = 3, 3 },
			[]route{{[]int32{2, 1}, None}, {[]int32{1, 2}, TooHeavy}},
		},
		"backhauls": {
			func(f *Fleet, v *Vehicle) {
				f.Pickup[0][1], f.Demand[0][2], f.Backhauls, v.Reloads = 1, 1, NeverAlone, 1
			},
			[]route{
				{[]int32{2, 1}, None},
				{[]int32{1, Reload, 2}, None},
				{[]int32{1, 2}, LateDelivery},
				{[]int32{1}, OnlyCollects},
			},
		},
		// The ride takes 20 straight on, and 30 + 10 by way of 4.
		"shipments": {
			func(f *Fleet, _ *Vehicle) { ship(f, 39) },
			[]route{
				{[]int32{1, 2, 3}, None},
				{[]int32{1, 4, 3}, LongRide},
				{[]int32{3, 1}, Unpaired},
				{[]int32{1}, Unpaired},
			},
		},
		// The shipment's 3 stay on board when the 3 for stop 2 are loaded.
		"reloads": {
			func(f *Fleet, v *Vehicle) { ship(f, 0); f.Demand[0][2], v.Reloads = 3, 1 },
			[]route{
				{[]int32{1, 3, Reload, 2}, None},
				{[]int32{1, Reload, 2, 3}, TooHeavy},
				{[]int32{2, Reload}, TooManyReloads},
				{[]int32{1, 3, Reload, 2, Reload, 4}, TooManyReloads},
			},
		},
		// With the load for 2 the van leaves at 50, and so comes to 1 at 60.
		"releases": {
			func(f *Fleet, v *Vehicle) {
				f.Release, v.Reloads = []Time{0, 0, 50, 0, 0}, 1
				f.Windows = []Window{{}, {Closes: 59}, {Closes: Forever}, {}, {}}
			},
			[]route{{[]int32{1, Reload, 2}, None}, {[]int32{1, 2}, TooLate}},
		},
		"locks": {
			func(f *Fleet, _ *Vehicle) {
				f.Locks = []Lock{{}, {Position: First}, {Position: 2}, {Position: 1}, {Vehicle: 2}}
			},
			[]route{
				{[]int32{1, 3, 2}, None},
				{[]int32{1, 2, 3}, OutOfPosition},
				{[]int32{3, 1}, OutOfPosition},
				{[]int32{4}, WrongVehicle},
			},
		},
		// Two days of 40 reach stop 4 and come back, but leave no time to turn round on the way.
		"days": {
			func(_ *Fleet, v *Vehicle) { v.Shift.Closes, v.LaterShifts = 40, []Window{{Opens: 100, Closes: 140}} },
			[]route{{[]int32{4}, None}, {[]int32{2, 1, 4}, PastShift}},
		},
		// A leg of 30 or 40 has no stop for the break.
		"driving limits": {
			func(_ *Fleet, v *Vehicle) { v.DrivingLimits = []DrivingLimit{{Driving: 20, Break: 5}} },
			[]route{{[]int32{2, 3, 1}, None}, {[]int32{3}, NoBreak}},
		},
	} {
		for _, r := range c.routes {
			if got := onStreet(c.change).Evaluate(0, r.stops).Violation().Rule; got != r.want {
				t.Errorf("%s, %v: got %q, want %q", name, r.stops, got, r.want)
			}
		}
	}
}

// Stop 2 stands in for 1. The route costs 40 and half of its 40 on duty, and the prize of 3 is missed. Stop 4 is
// unserved.
func TestAScoreCountsGroupsPrizesAndTime(t *testing.T) {
	p := onStreet(func(f *Fleet, v *Vehicle) {
		f.Groups, f.Prizes, v.TimeRate = []int32{0, 1, 1, 3, 4}, []geo.Cost{0, Required, Required, 7, Required}, 0.5
	})
	plan := &Plan{Routes: []Route{{Stops: []int32{2}, Length: 40}}}
	plan.Unserved = p.LeftOut(plan.Routes)
	want := []Unserved{{Stop: 1, Reason: NotChosen}, {Stop: 3, Reason: NotWorth}, {Stop: 4, Reason: NoRoom}}
	if !slices.Equal(plan.Unserved, want) || p.Score(plan) != (Score{Unserved: 1, Cost: 67}) || Check(p, plan) != nil {
		t.Errorf("got %v and %+v: %v", plan.Unserved, p.Score(plan), Check(p, plan))
	}
	if both := (&Plan{Routes: []Route{{Stops: []int32{1, 2}, Length: 40}}, Unserved: want[1:]}); Check(p, both) == nil {
		t.Error("two stops of a group are served")
	}
}
