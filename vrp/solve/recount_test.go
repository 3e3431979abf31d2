package solve

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/input"
	"geotour/vrp/result"
)

// nodeOf names an end of a shipment as a layer does, by that shipment.
func nodeOf(r *Result, v Visit) int {
	if v.Shipment == "" {
		return v.Row
	}
	node := r.Input.PickupNode(testkit.Must(strconv.Atoi(v.Shipment)) - 1)
	if v.Role == result.Delivery {
		node++
	}
	return node
}

func callsOf(r *Result) (calls []input.Call) {
	for _, route := range r.Routes {
		for v := range r.Visits(route) {
			order := float64(v.Order)
			calls = append(calls, input.Call{
				Node: nodeOf(r, v), IsEnd: v.IsDepot, Route: route.Vehicle, OldRoute: route.Vehicle, Order: order, OldOrder: order,
			})
		}
	}
	return calls
}

// routesOf returns the vehicle of each node that is served, and fails if one is served twice.
func routesOf(t *rapid.T, r *Result) map[int]int {
	vehicles := map[int]int{}
	for _, route := range r.Routes {
		for v := range r.Visits(route) {
			if v.IsServed() && vehicles[nodeOf(r, v)] > 0 {
				t.Fatalf("%+v is served twice", v)
			} else if v.IsServed() {
				vehicles[nodeOf(r, v)] = route.Vehicle
			}
		}
	}
	return vehicles
}

func TestAnyEditIsRecountedAndPlannedAgain(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 80, func(t *rapid.T) {
		in, options := drawTrips(t)
		r := testkit.Must(Solve(ctx, in, options, nil))
		plan := GivenPlan{Calls: callsOf(r), KnowsEdits: true}
		if plan.Calls == nil {
			return
		}
		same := testkit.Must(Recount(ctx, in, options, plan))
		if !same.Verdict.Valid || !isClose(same.Cost, r.Cost) || walks(same) != walks(r) || same.Changes != nil {
			t.Fatalf("%s comes back as %s, with %+v", walks(r), walks(same), same.Verdict)
		}

		call := &plan.Calls[rapid.IntRange(0, len(plan.Calls)-1).Draw(t, "call")]
		if routesOf(t, r)[call.Node] == 0 {
			return
		}
		call.Route, call.IsLocked = rapid.IntRange(0, max(options.Vehicles, 1)).Draw(t, "route"), rapid.Bool().Draw(t, "lock")
		call.Order = rapid.SampledFrom([]float64{math.NaN(), 0, 1, 2, 99}).Draw(t, "order")
		edited := testkit.Must(Recount(ctx, in, options, plan))
		verdict := testkit.Must(Check(ctx, in, options, plan))
		if routesOf(t, edited)[call.Node] != call.Route || !slices.Equal(verdict.Broken, edited.Verdict.Broken) ||
			verdict.Length != nil && !isClose(*verdict.Length, edited.Length) {
			t.Fatalf("after %+v the plan is %s, with %+v", call, walks(edited), verdict)
		}
		marks, rows, visits := 0, 0, edited.VisitTable(result.FleetLayer)
		for e := range visits.Rows {
			marks, rows = marks+len(e.Broken()), rows+1
		}
		if rows != visits.Len || (marks == 0) != verdict.Valid {
			t.Fatalf("%d of %d rows have %d letters on %v", rows, visits.Len, marks, verdict.Broken)
		}

		in.Initial = &plan
		again := testkit.Must(Solve(ctx, in, options, nil))
		if now := routesOf(t, again)[call.Node]; now != call.Route && (call.Route == 0 || call.IsLocked && now != 0) {
			t.Fatalf("after %+v, planning again gives %s", call, walks(again))
		}
	})
}

// onLine has a depot at 0 and stops at 1, 2, 3 and 4, whose ids are those numbers. Each has a demand of 1.
func onLine() (*Input, []input.Call) {
	in := table("demand", "0", "1", "1", "1", "1")
	in.IDs, in.Points = strings.Fields("0 1 2 3 4"), []orb.Point{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}}
	in.Fleet = table("name,count,capacity", "Van,1,2", "Bus,1,3", "Bike,2,1")
	var calls []input.Call
	for k, name := range []string{"Van", "Van", "Bus", "Bus"} {
		route, order := 1+k/2, float64(1+k%2)
		calls = append(calls, input.Call{Node: k + 1, Route: route, OldRoute: route, Order: order, OldOrder: order, Vehicle: name})
	}
	return in, calls
}

func stopsOf(r *Result) string {
	var routes []string
	for _, route := range r.Routes {
		routes = append(routes, fmt.Sprint(route.Vehicle, route.Stops))
	}
	return strings.Join(routes, " ")
}

func TestEditsMeanWhatAPlannerExpects(t *testing.T) {
	rename := func(name string) func(*input.Call) {
		return func(c *input.Call) { c.Vehicle, c.IsRenamed = name, true }
	}
	for _, c := range []struct {
		stop int
		edit func(*input.Call)
		want string
	}{
		{2, func(c *input.Call) { c.Order = 1 }, `1 [2 1] 2 [3 4]; "2" was stop 2 and is now stop 1 of route 1`},
		{1, func(c *input.Call) { c.Order = 2 }, `1 [2 1] 2 [3 4]; "1" was stop 1 and is now stop 2 of route 1`},
		{2, func(c *input.Call) { c.Order = 20 }, `1 [1 2] 2 [3 4]; `},
		{2, func(c *input.Call) { c.Route = 2 }, `1 [1] 2 [3 2 4]; "2" leaves route 1 and is now stop 2 of route 2`},
		{2, func(c *input.Call) { c.Route, c.Order = 2, math.NaN() }, `1 [1] 2 [2 3 4]; "2" leaves route 1 and is now stop 1 of route 2`},
		{2, rename("bus"), `1 [1] 2 [3 2 4]; "2" leaves route 1 and is now stop 2 of route 2`},
		{2, rename("4"), `1 [1] 2 [3 4] 4 [2]; "2" leaves route 1 and is now stop 1 of route 4`},
		{2, func(c *input.Call) { c.Route = 0 }, `1 [1] 2 [3 4]; "2" is taken out of route 1`},
		{2, rename("Bike"), `the plan gives "2" the vehicle "Bike", which is the name of 2 vehicles; give the number of one, such as 3`},
		{2, rename("Lorry"), `the plan gives "2" the vehicle "Lorry", which is neither the name of a vehicle nor a number from 1 to 4`},
		{2, func(c *input.Call) { c.Route, c.Vehicle = 3, "Bus" }, `the plan gives "2" the route 3 and the vehicle "Bus", which is number 2; change only one`},
	} {
		in, calls := onLine()
		c.edit(&calls[c.stop-1])
		r, err := Recount(t.Context(), in, Options{Metric: geo.Plane}, GivenPlan{Calls: calls, KnowsEdits: true})
		got := fmt.Sprint(err)
		if err == nil {
			got = stopsOf(r) + "; " + strings.Join(r.Changes, "; ")
		}
		if got != c.want || err == nil && !r.Verdict.Valid {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAVehiclesNameCountsBeforeAnothersNumber(t *testing.T) {
	in, calls := onLine()
	in.Fleet = table("name,capacity", "7,3", "1,3")
	for k, name := range []string{"7", "1", "1", "1"} {
		calls[k].Vehicle, calls[k].IsRenamed = name, k == 1
	}
	r := testkit.Must(Recount(t.Context(), in, Options{Metric: geo.Plane}, GivenPlan{Calls: calls, KnowsEdits: true}))
	if got := stopsOf(r); got != "1 [1] 2 [3 2 4]" {
		t.Errorf("got %s", got)
	}
}

func TestARecountDoesNotSayThatANewStopWouldNotFit(t *testing.T) {
	in, calls := onLine()
	in.Fleet = table("name,capacity", "Van,2", "Bus,3")
	r := testkit.Must(Recount(t.Context(), in, Options{Metric: geo.Plane}, GivenPlan{Calls: calls[:3], KnowsEdits: true}))
	if len(r.Unserved) != 1 || !strings.Contains(r.Unserved[0].Reason, "the plan leaves it out") {
		t.Errorf("got %+v", r.Unserved)
	}
}

func TestAnOverloadIsShownAndThenPlannedAwayRoundTheLocks(t *testing.T) {
	in, calls := onLine()
	calls[3].Route, calls[3].Order, calls[3].IsLocked = 1, 0, true
	plan, options := GivenPlan{Calls: calls, KnowsEdits: true}, Options{Metric: geo.Plane, Iterations: 100}
	r := testkit.Must(Recount(t.Context(), in, options, plan))
	const overload = "route 1 carries 3, over the capacity of 2"
	if at := r.Routes[0].BrokenAt; r.Length != 4+3+1+2+3+3 || len(at) != 1 || !slices.Equal(at[3], []string{overload}) {
		t.Errorf("%s is %v long, and breaks %v", stopsOf(r), r.Length, at)
	}
	in.Initial = &plan
	again := testkit.Must(Solve(t.Context(), in, options, nil))
	if got := stopsOf(again); got != "1 [4 3] 2 [1 2]" && got != "1 [4 3] 2 [2 1]" || !strings.Contains(again.Warnings[0], overload) {
		t.Errorf("got %s, with %v", got, again.Warnings)
	}
}

func TestALegThatCannotBeTravelledLeavesItsFiguresBlank(t *testing.T) {
	in, calls := onLine()
	in.Fleet, in.Refuel = nil, points(orb.Point{1, 0})
	for k := range calls {
		calls[k].Route, calls[k].Vehicle = 1, ""
	}
	for _, flags := range []string{"", "--days 2 --shift 08:00-16:00"} {
		var options Options
		testkit.Must(0, options.SetFlags("--metric plane --speed 1 --vehicles 1 --leg-range 2 "+flags))
		r := testkit.Must(Recount(t.Context(), in, options, GivenPlan{Calls: calls, KnowsEdits: true}))
		if r.Verdict.Valid || !math.IsNaN(r.Length) || !strings.Contains(fmt.Sprint(r.Routes[0].BrokenAt), "cannot be travelled") {
			t.Fatalf("%s is %v long, with %+v", stopsOf(r), r.Length, r.Verdict)
		}
		for e := range r.ItineraryTable().Rows {
			if e.Leg > 9 || e.Distance > 99 || !math.IsNaN(e.Arrival) {
				t.Errorf("%+v has figures", e.Visit)
			}
		}
	}
}
