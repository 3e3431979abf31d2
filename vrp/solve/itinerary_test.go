package solve

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
	"geotour/vrp/result"
)

// drawTrips draws a job with some of the rules that put more than stops on a route.
func drawTrips(t *rapid.T) (*Input, Options) {
	n := rapid.IntRange(4, 9).Draw(t, "rows")
	rows := []string{"demand,pickup", "0,0"}
	for range n - 1 {
		rows = append(rows, fmt.Sprint(rapid.IntRange(1, 4).Draw(t, "demand"), ",", rapid.IntRange(0, 2).Draw(t, "pickup")))
	}
	in := table(rows...)
	for range n {
		in.Points = append(in.Points, orb.Point{float64(rapid.IntRange(0, 30).Draw(t, "x")), float64(rapid.IntRange(0, 30).Draw(t, "y"))})
	}
	if rapid.Bool().Draw(t, "ships") {
		in.Shipments = table("from,to,demand", "2,3,2", "3,1,1", "1,4,3")
	}
	flags := []string{"--metric plane --iterations 30 --capacity 9 --speed 30 --service 40 --shift 08:00-14:00"}
	for _, choices := range [][]string{
		{"", "--vehicles 2", "--vehicles 2 --reloads 2 --reload-time 10", "--vehicles 2 --depot 1 --open", "--vehicles 3 --end 1"},
		{"", "--days 3", "--days 3 --leg-range 20 --refuel-time 5", "--leg-range 20"},
		{"", "--break '20min in 10:00-12:00'"},
		{"", "--ignore pickup"},
	} {
		flags = append(flags, rapid.SampledFrom(choices).Draw(t, "rule"))
	}
	var options Options
	if err := options.SetFlags(strings.Join(flags, " ")); err != nil {
		t.Fatal(err)
	}
	return in, options
}

func TestLegsAndDaysAddUpToTheirRoutes(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 80, func(t *rapid.T) {
		in, options := drawTrips(t)
		r := testkit.Must(Solve(ctx, in, options, nil))
		legs, rows, length := r.LegTable(result.Library), 0, 0.0
		for e := range legs.Rows {
			rows, length = rows+1, length+e.Leg
			if flown := e.Arrival - e.From.Departure; math.Abs(flown-2*e.Leg) > 1e-3 || r.LegLine(*e.From, e.Visit) == nil {
				t.Fatalf("from %+v to %+v in %v min", e.From, e.Visit, flown) // a unit takes 2 min
			}
		}
		var byDays, onDuty, duration float64
		for _, day := range r.Days() {
			byDays, onDuty = byDays+day.Length, onDuty+day.End-day.Start
		}
		for _, route := range r.Routes {
			duration += route.Duration
		}
		if rows != legs.Len || !isClose(length, r.Length) || !isClose(byDays, r.Length) || !isClose(onDuty, duration) {
			t.Fatalf("%d of %d legs have %v, and the days %v in %v min; the plan has %v in %v", rows, legs.Len, length, byDays, onDuty, r.Length, duration)
		}
	})
}

func TestLoadsGoOnAndOffAsTheStopsAsk(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 80, func(t *rapid.T) {
		in, options := drawTrips(t)
		r := testkit.Must(Solve(ctx, in, options, nil))
		number := func(table *Input, column string, row int) (value float64) {
			_, _ = fmt.Sscan(table.Column(column).Cell(row), &value)
			return value
		}
		itinerary, rows := r.ItineraryTable(), 0
		for e := range itinerary.Rows {
			if rows++; e.Route == nil || e.Off == nil {
				continue
			}
			off, on := e.Off[0], e.On[0]
			switch shipment := int(number(table("n", e.Shipment+" "), "n", 0)) - 1; e.Role {
			case result.Stop:
				if off, on = number(in, "demand", e.Row), number(in, "pickup", e.Row); options.Ignore != nil {
					on = 0
				}
			case result.Pickup:
				off, on = 0, number(in.Shipments, "demand", shipment)
			case result.Delivery:
				off, on = number(in.Shipments, "demand", shipment), 0
			case result.Break, result.Rest, result.Refuel:
				off, on = 0, 0
			default:
			}
			if e.Off[0] != off || e.On[0] != on {
				t.Fatalf("%+v: %v off and %v on, not %v and %v", e.Visit, e.Off, e.On, off, on)
			}
		}
		if rows != itinerary.Len {
			t.Fatalf("%d rows, not %d", rows, itinerary.Len)
		}
	})
}
