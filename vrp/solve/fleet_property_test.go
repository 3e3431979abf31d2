package solve

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

func drawJob(t *rapid.T) (*Input, Options) {
	n := rapid.IntRange(3, 12).Draw(t, "rows")
	in := &Input{Missing: make([]bool, n), Columns: []Column{{Name: "demand"}, {Name: "seats"}, {Name: "priority"}, {Name: "window"}}}
	for row := range n {
		in.Points = append(in.Points, orb.Point{float64(rapid.IntRange(0, 20).Draw(t, "x")) / 40, float64(rapid.IntRange(0, 20).Draw(t, "y")) / 40})
		in.Missing[row] = row > 2 && rapid.IntRange(0, 9).Draw(t, "missing") == 9
		for k := range 3 {
			in.Columns[k].Numbers = append(in.Columns[k].Numbers, float64(rapid.IntRange(0, 12).Draw(t, "amount"))/10)
		}
		window := ""
		if hour := rapid.IntRange(0, 14).Draw(t, "hour"); row > 2 && hour > 6 {
			window = fmt.Sprintf("%d:00-%d:30", hour, hour+1)
		}
		in.Columns[3].Text = append(in.Columns[3].Text, window)
	}
	in.Columns[0].Numbers[0], in.Columns[1].Numbers[0] = 0, 0 // or the first row would be no depot
	flags := []string{"--iterations 200", rapid.SampledFrom([]string{"", "--depot 2 --open", "--start 2", "--end 3", "--start 1 --end 3"}).Draw(t, "ends")}
	if strings.Contains(flags[1], "--end") {
		in.Columns[0].Numbers[2], in.Columns[1].Numbers[2] = 0, 0 // an end can have no demand
	}
	switch rapid.IntRange(0, 4).Draw(t, "fleet") {
	case 1:
		flags[1] = "--depot 1,3"
	case 2:
		flags = append(flags, "--vehicles 2", rapid.SampledFrom([]string{"", "--balance", "--open"}).Draw(t, "with"))
	case 3:
		in.Fleet = table("count,start,end,capacity,fixed cost,cost per distance", "1,1,,1,5,0.5", "2,2,open,2.5,0,2", "1,1,,1,5,0.5", "1,any,3,,9,1")
	case 4:
		in.Fleet = points(orb.Point{0.1, 0.1}, orb.Point{0.4, 0.3})
	}
	for _, rule := range []string{
		"--capacity 2", "--capacities seats=1.1", "--max-stops 3", "--max-length 90", "--fixed-cost 30", "--unit nm", "--method savings",
		"--speed 50", "--speed 40 --shift 8:00-15:00 --service 12", "--speed 45 --max-duration 3h",
	} {
		if rapid.IntRange(0, 3).Draw(t, rule) == 3 {
			flags = append(flags, rule)
		}
	}
	var options Options
	if err := options.SetFlags(strings.Join(flags, " ")); err != nil {
		t.Fatal(err)
	}
	if options.Capacity == 0 && (in.Fleet == nil || in.Fleet.Columns == nil) {
		options.Ignore = []string{"demand"}
	}
	options.Balance = options.Balance && options.Method != Savings
	return in, options
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, 1) }

// recountRoute follows a route with the user's own figures.
func recountRoute(t *rapid.T, r *Result, route Route, options Options) {
	var last Visit
	length := 0.0
	for v := range r.Visits(route) {
		if length += v.Leg; v.Order > 0 && r.Clock != nil && math.Abs(max(last.Departure, route.Departure)+v.Leg/options.Speed*60-v.Arrival) > 1e-5 {
			t.Fatalf("%+v does not follow %+v", v, last)
		}
		var opens float64
		if _, err := fmt.Sscanf(r.Input.Column("window").Text[v.Row], "%f", &opens); err == nil && r.Clock != nil {
			if begin := v.Arrival + v.Wait; begin < opens*60-1e-9 || begin > opens*60+90+1e-9 {
				t.Fatalf("%+v misses its window", v)
			}
		}
		last = v
	}
	if !isClose(length, route.Length) || last.Distance != route.Length || !slices.Equal(last.Loads, route.Loads) || last.Departure != route.Return {
		t.Fatalf("%+v ends with %+v", route, last)
	}
}

func TestResultsAddUpPassTheCheckAndStartASearch(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 300, func(t *rapid.T) {
		in, options := drawJob(t)
		r, err := Solve(ctx, in, options, nil)
		if err != nil {
			t.Fatal(err)
		}
		plan, length, cost, rows := GivenPlan{Vehicles: []int{}}, 0.0, 0.0, slices.Clone(r.Depots)
		for _, route := range r.Routes {
			recountRoute(t, r, route, options)
			plan.Routes, plan.Vehicles = append(plan.Routes, route.Walk()), append(plan.Vehicles, route.Vehicle)
			length, cost, rows = length+route.Length, cost+route.Cost, append(rows, route.Stops...)
		}
		for _, left := range r.Unserved {
			rows = append(rows, left.Row)
		}
		slices.Sort(rows)
		if _, err := json.Marshal(r); err != nil || !isClose(length, r.Length) || !isClose(cost, r.Cost) || len(rows) != r.Input.Len() || len(slices.Compact(rows)) != r.Input.Len() {
			t.Fatalf("got %+v and %v", r, err)
		}
		v, err := Check(ctx, in, options, plan)
		if err != nil || !v.Valid || !isClose(*v.Cost, r.Cost) || len(v.Unserved) != len(r.Unserved) || !slices.Equal(v.Idle, r.Idle) {
			t.Fatalf("the verdict on %+v is %+v, %v", r, v, err)
		}
		in.Initial, options.Method = &plan, Search
		next, err := Solve(ctx, in, options, nil)
		if err != nil {
			t.Fatal(err)
		}
		if r.Score.Beats(next.Score) {
			t.Fatalf("from %+v the search came to %+v", r, next)
		}
	})
}
