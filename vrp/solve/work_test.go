package solve

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/result"
)

// drawWork draws a small job with any of the rules.
func drawWork(t *rapid.T) (*Input, Options) {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
	in := &Input{IDs: []string{"depot"}, Points: []orb.Point{{0, 0}}}
	n := rapid.IntRange(2, 9).Draw(t, "stops")
	for k := range n {
		x, y := rapid.IntRange(-60, 60).Draw(t, "x"), rapid.IntRange(-60, 60).Draw(t, "y")
		in.IDs, in.Points = append(in.IDs, fmt.Sprint(k+1)), append(in.Points, orb.Point{float64(x), float64(y)})
	}
	for _, values := range [][]string{
		{"demand", "", "2", "4"}, {"pickup", "", "3"}, {"release", "", "09:30"}, {"prize", "", "50", "50"},
		{"window", "", "08:00-09:00; 14:00-16:00", "Tue 10:00-12:00"}, {"group", "", "x", "y"},
	} {
		c := texts(values[0], "")
		for range n {
			c.Text = append(c.Text, pick(values[1:]...))
		}
		if values[0] == "demand" || rapid.Bool().Draw(t, values[0]) {
			in.Columns = append(in.Columns, c)
		}
	}
	lines := []string{"from,to,demand,max_ride"}
	for range rapid.IntRange(0, 3).Draw(t, "shipments") {
		ends := rapid.Permutation(in.IDs).Draw(t, "ends")
		lines = append(lines, ends[0]+","+ends[1]+",2,"+pick("", "3h"))
		in.Shipments = table(lines...)
	}
	var options Options
	flags := []string{
		"--metric plane --speed 60 --service 20 --capacity 6 --shift 08:00-17:00 --iterations 60 --depot depot",
		pick("", "--vehicles 2"), pick("", "--reloads 2 --reload-time 15"), pick("", "--open"), pick("", "--cost-per-hour 40"),
		pick("", "--days 3", "--days 3 --overnight depot"), pick("", "--break '30min in 11:00-14:00; 10min after 90min'"),
		pick("", "", "--leg-range 70", "--leg-range 70 --refuel-time 10"), pick("", "--objective vehicles"),
	}
	if err := options.SetFlags(strings.Join(flags, " ")); err != nil {
		t.Fatal(err)
	}
	if rapid.Bool().Draw(t, "table") {
		var lengths []float64
		for _, from := range in.Points {
			for _, to := range in.Points {
				lengths = append(lengths, geo.Plane.Distance(from, to))
			}
		}
		in.Table = testkit.Must(geo.NewTable(t.Context(), n+1, lengths))
	}
	return in, options
}

// checkPath wants time to run on, to leave room for each leg, and the legs to add up.
func checkPath(t *rapid.T, r *Result, route Route) {
	const tolerance = 1e-4
	now, length, onRoad := route.Departure, 0.0, 0.0
	for v := range r.Path(route) {
		if v.OnRoad != nil {
			onRoad += v.Arrival - now
		} else if drive := v.Arrival - now + onRoad; drive < v.Leg-tolerance {
			t.Fatalf("%+v is reached in %v minutes", v, drive)
		} else {
			onRoad = 0
		}
		length += v.Leg
		if v.Wait < 0 || v.Departure < v.Arrival+v.Wait-tolerance || math.Abs(v.Distance-length) > tolerance || v.Aboard[0] > 6 {
			t.Fatalf("after %v there is %+v", length, v)
		}
		now = v.Departure
	}
	if math.Abs(length-route.Length) > tolerance {
		t.Fatalf("the legs of %+v add up to %v", route, length)
	}
}

func TestAnyRulesGiveAPlanThatAddsUpAndCanBeKept(t *testing.T) {
	testkit.Check(t, 80, func(t *rapid.T) {
		in, options := drawWork(t)
		r, err := Solve(t.Context(), in, options, nil)
		if err != nil {
			t.Fatal(err)
		}
		given, visits := GivenPlan{Vehicles: []int{}}, r.VisitTable(result.CSV)
		for _, route := range r.Routes {
			checkPath(t, r, route)
			given.Routes, given.Vehicles = append(given.Routes, route.Nodes()), append(given.Vehicles, route.Vehicle)
		}
		for e := range visits.Rows {
			if _, known := e.Point(); known {
				visits.Len--
			}
		}
		v, err := Check(t.Context(), in, options, given)
		if err != nil || !v.Valid || math.Abs(*v.Cost-r.Cost) > 1e-6 || len(v.Unserved) != len(r.Unserved) || visits.Len != 0 {
			t.Fatalf("the verdict on %+v is %+v, %v; %d rows are left", r, v, err, visits.Len)
		}
		in.Initial, options.Keep = &given, rapid.Bool().Draw(t, "keep")
		next, err := Solve(t.Context(), in, options, nil)
		if err != nil || r.Score.Beats(next.Score) && options.RefuelTime == "" ||
			next.Score == r.Score && !reflect.DeepEqual(next.Routes, r.Routes) && options.RefuelTime == "" {
			t.Fatalf("from %+v the search came to %+v, %v", r, next, err)
		}
	})
}

func TestAGoalThatOutranksPrizesIsNamed(t *testing.T) {
	in := square()
	in.Columns = []Column{{Name: "prize", Numbers: slices.Repeat([]float64{1e6}, len(in.Points))}}
	for flags, goal := range map[string]string{"--vehicles 2 --objective vehicles": "the fewest vehicles", "--vehicles 2 --balance": "balance"} {
		r := solved(t, in, "--metric plane "+flags)
		if told := fmt.Sprint(r.Warnings); !strings.Contains(told, goal) || !strings.Contains(fmt.Sprint(r.Unserved), goal) {
			t.Errorf("%s: got %s and %v", flags, told, r.Unserved)
		}
	}
}
