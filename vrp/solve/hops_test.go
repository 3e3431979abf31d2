package solve

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/testkit"
)

// located gives the rows of a table their ids and points, from its first three columns.
func located(lines ...string) *Input {
	in := table(lines...)
	in.IDs = in.Columns[0].Text
	for row := range in.IDs {
		var p orb.Point
		testkit.Must(fmt.Sscan(in.Columns[1].Text[row]+" "+in.Columns[2].Text[row], &p[0], &p[1]))
		in.Points = append(in.Points, p)
	}
	in.Columns = in.Columns[3:]
	return in
}

// story has each visit of a result's paths, with its role and when it ends.
func story(r *Result) string {
	var all []string
	for _, route := range r.Routes {
		for v := range r.Path(route) {
			minutes := int(math.Round(v.Departure))
			all = append(all, fmt.Sprintf("%s %s %d:%02d", v.Role, r.Source(v).ID(v.Row), minutes/60, minutes%60))
		}
	}
	return strings.Join(all, ", ")
}

func expectValid(ctx context.Context, t interface{ Fatalf(string, ...any) }, in *Input, options Options, r *Result) {
	plan := GivenPlan{Vehicles: []int{}}
	for _, route := range r.Routes {
		plan.Routes, plan.Vehicles = append(plan.Routes, route.Walk()), append(plan.Vehicles, route.Vehicle)
	}
	if v, err := Check(ctx, in, options, plan); err != nil || !v.Valid {
		t.Fatalf("the verdict on %s is %+v, %v", story(r), v, err)
	}
}

// At 60 an hour, a unit takes a minute.
const byTheMinute = "--metric plane --speed 60 --vehicles 1 "

func TestPausesAreSpentAtLandings(t *testing.T) {
	for flags, want := range map[string]string{
		// No second leg of 5 hours fits into a day.
		"--leg-range 300 --shift 08:00-16:00 --days 4 --refuel-time 30": "depot home 8:00, refuel f300 13:30, " +
			"rest f300 32:00, stop far 37:00, rest far 56:00, refuel f300 61:30, rest f300 80:00, depot home 85:00",
		// The range would do for one leg, but the shift does not.
		"--leg-range 900 --shift 08:00-13:00 --start home --refuel-time 30 --days 3": "depot home 8:00, " +
			"rest f300 32:00, refuel f300 32:30, rest f300 56:00, stop far 61:00",
		// Only time in the air counts towards the limit.
		"--leg-range 300 --shift 08:00 --start home --refuel-time 30 --break 1h_after_5h": "depot home 8:00, " +
			"refuel f300 13:30, break f300 14:30, stop far 19:30",
		"--leg-range 900 --shift 08:00-20:00 --start home --break 1h_in_12:00-14:30": "depot home 8:00, " +
			"refuel f300 13:00, break f300 14:00, stop far 19:00",
		"--leg-range 300 --shift 08:00-20:00 --days 2 --start home --max-length 400": "depot home 8:00, " +
			"refuel f300 13:00, rest f300 32:00, stop far 37:00",
	} {
		in := located("id,x,y", "home,0,0", "far,600,0")
		in.Refuel = located("id,x,y", "aside,300,900", "f300,300,0")
		options := withFlags(t, byTheMinute+flags)
		options.Break = strings.ReplaceAll(options.Break, "_", " ")
		r := testkit.Must(Solve(t.Context(), in, options, nil))
		if got := story(r); got != want {
			t.Errorf("%s:\ngot  %s %v\nwant %s", flags, got, r.Unserved, want)
		}
		expectValid(t.Context(), t, in, options, r)
	}
}

// The strip on the way suits the small aircraft alone. The large one goes by the airport, 250 + 250 for 400.
func TestALandingHasToSuitOnlyTheVehicleThatFlies(t *testing.T) {
	for _, stops := range []int{1, 20} { // which are enumerated, and searched
		lines := []string{"id,x,y,runway,demand", "home,0,0,2000,"}
		for k := range stops {
			lines = append(lines, fmt.Sprintf("s%d,400,0,2000,1", k))
		}
		for _, c := range []struct {
			room    int
			airport string
			want    float64
		}{{stops, "200,150", 800}, {stops, "200,900", 800}, {0, "200,150", 1000}, {0, "200,900", 0}} {
			in := located(lines...)
			in.Refuel = located("id,x,y,runway", "strip,200,0,500", "airport,"+c.airport+",2000")
			in.Fleet = table("name,capacity,requires", "large,99,runway>=1500", fmt.Sprintf("small,%d,runway>=400", c.room))
			r := solved(t, in, "--metric plane --leg-range 250 --iterations 300")
			if r.Length != c.want || (c.want == 0) != (len(r.Unserved) > 0) {
				t.Errorf("%d stops, %+v: got %s, %v", stops, c, story(r), r.Unserved)
			} else if c.want == 0 && !strings.Contains(r.Unserved[0].Reason, "by fields that suit the vehicle") {
				t.Errorf("got %v", r.Unserved[0])
			}
		}
	}
}

func TestEachLegOfAMixedFleetKeepsItsRules(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 60, func(t *rapid.T) {
		scatter := func(first string, least, most int) *Input {
			lines := []string{"id,x,y,runway", first}
			for k := range rapid.IntRange(least, most).Draw(t, "rows") {
				x, y := rapid.IntRange(0, 500).Draw(t, "x"), rapid.IntRange(0, 100).Draw(t, "y")
				lines = append(lines, fmt.Sprintf("%c%d,%d,%d,%d", first[0], k, x, y, rapid.IntRange(1, 2).Draw(t, "runway")))
			}
			return located(lines...)
		}
		in := scatter("home,0,0,2", 1, 12)
		in.Refuel = scatter("field,150,50,2", 3, 12)
		in.Fleet = table("name,speed,requires,max_stops", "small,60,runway>=1,2", "large,120,runway>=2,3")
		options := Options{Metric: "plane", Iterations: 100, RefuelTime: "20", Shift: "08:00-16:00"}
		options.LegRange, options.Days = 200, rapid.IntRange(1, 5).Draw(t, "days")
		options.Break = rapid.SampledFrom([]string{"", "30min after 2h", "45min in 11:00-14:00"}).Draw(t, "break")
		r := testkit.Must(Solve(ctx, in, options, nil))
		for _, route := range r.Routes {
			speed, at, left, flown := map[string]float64{"small": 1, "large": 2}[route.Name], orb.Point{}, route.Departure, 0.0
			for v := range r.Path(route) {
				source := r.Source(v)
				leg := r.Metric.Distance(at, source.Points[v.Row])
				if flown += leg / speed; math.Abs(leg-v.Leg) > 1e-3 || leg > 200 || math.Abs(v.Arrival-left-leg/speed) > 0.01 ||
					route.Name == "large" && source.Columns[0].Text[v.Row] != "2" ||
					options.Break == "30min after 2h" && flown > 120.01 ||
					v.Role != "rest" && math.Mod(v.Departure, 24*60) > 16*60 {
					t.Fatalf("%+v in %s", v, story(r))
				}
				if at, left = source.Points[v.Row], v.Departure; v.Role == "break" || v.Role == "rest" {
					flown = 0
				}
			}
		}
		expectValid(ctx, t, in, options, r)
	})
}

// Each shipment is picked up on one day and delivered on the next, as either trip takes 6 of a day's 8 hours.
func TestAShipmentSpendsANightAtTheDepot(t *testing.T) {
	for _, count := range []int{1, 3, 12} {
		in := located("id,x,y", "home,0,0", "west,-180,0", "east,180,0")
		in.Shipments = table(append([]string{"from,to,demand"}, slices.Repeat([]string{"west,east,1"}, count)...)...)
		flags := fmt.Sprintf("%s --shift 08:00-16:00 --overnight depot --days %d --iterations 500", byTheMinute, 2*count)
		for capacity, trips := range map[int]int{1: 2 * count, count: 2} {
			r := solved(t, in, fmt.Sprint(flags, " --capacity ", capacity))
			if len(r.Unserved) > 0 || r.Length != 360*float64(trips) {
				t.Errorf("%d shipments, room for %d: got %s, %v", count, capacity, story(r), r.Unserved)
			}
		}
	}
	in := located("id,x,y", "home,0,0", "west,-180,0", "east,180,0")
	in.Shipments = table("from,to,max_ride", "west,east,10h")
	r := solved(t, in, byTheMinute+"--shift 08:00-16:00 --overnight depot --days 2")
	if len(r.Unserved) != 1 || !strings.Contains(r.Unserved[0].Reason, "its ride takes") {
		t.Errorf("got %v", r.Unserved)
	}
}

func TestALandingIsOpenOnEveryDay(t *testing.T) {
	in := located("id,x,y,window", "home,0,0,", "near,0,39,", "far,-59,52,Tue 10:00-12:00")
	r := solved(t, in, "--metric plane --speed 60 --shift 08:00-17:00 --leg-range 70 --days 3 --overnight depot "+
		"--break '10min after 90min' --method savings")
	if len(r.Unserved) > 0 {
		t.Errorf("got %v", r.Unserved)
	}
}

// On the first day the depot opens at 10:00, and the way out would meet lunch. From 6:00 on a later day it would not.
func TestNoVehicleLeavesBeforeItsDepotOpens(t *testing.T) {
	in := located("id,x,y,window", "home,0,0,10:00-18:00", "far,240,0,")
	in.Table = testkit.Must(geo.NewTable(t.Context(), 2, []float64{0, 240, 240, 0}))
	r := solved(t, in, byTheMinute+"--shift 06:00-15:30 --days 4 --cost-per-hour 60 --break '1h in 10:30-13:30'")
	if len(r.Routes) != 1 || math.Mod(r.Routes[0].Departure, 24*60) < 10*60 {
		t.Errorf("got %+v", r.Routes)
	}
}

// A table saved by way of floating point has 2.0 for the vehicle 2.
func TestALockNamesItsVehicleAsAnyNumber(t *testing.T) {
	r := solved(t, located("id,x,y,vehicle", "home,0,0,", "a,1,0,2.0"), "--metric plane --vehicles 2 --lock")
	if len(r.Routes) != 1 || r.Routes[0].Vehicle != 2 {
		t.Errorf("got %+v", r.Routes)
	}
}
