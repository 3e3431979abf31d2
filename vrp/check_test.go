package vrp

import (
	"context"
	"math"
	"strings"
	"testing"

	"geotour/geo"
)

// Places 0 to 3 lie on a line, one apart, and there is no leg from 3 to 1.
func line(t *testing.T, limits Limits) *Problem {
	t.Helper()
	table, err := geo.NewTable(context.Background(), 4, []float64{0, 1, 2, 3, 1, 0, 1, 2, 2, 1, 0, 1, 3, math.NaN(), 1, 0})
	if err != nil {
		t.Fatal(err)
	}
	return &Problem{Costs: table, Demand: []Load{99, 1, 2, 3}, Limits: limits}
}

func TestCheck(t *testing.T) {
	route := func(length geo.Cost, stops ...int32) Route { return Route{Stops: stops, Length: length * 1e6} }
	whole := []Route{route(6, 1, 2, 3)}
	for _, c := range []struct {
		limits Limits
		plan   Plan
		want   string
	}{
		{Limits{}, Plan{Routes: whole}, ""},
		{Limits{Capacity: 6, MaxStops: 3, MaxLength: 6e6}, Plan{Routes: whole}, ""},
		{Limits{Capacity: 5}, Plan{Routes: whole}, "carries too much"},
		{Limits{MaxStops: 2}, Plan{Routes: whole}, "has too many stops"},
		{Limits{MaxLength: 6e6 - 1}, Plan{Routes: whole}, "is too long"},
		{Limits{}, Plan{Routes: []Route{route(5, 1, 2, 3)}}, "is 6000000 long, not 5000000"},
		{Limits{}, Plan{Routes: []Route{route(4, 1, 2)}}, "stop 3 is neither"},
		{Limits{}, Plan{Routes: []Route{route(6, 1, 2, 3, 2)}}, "place 2 is named twice"},
		{Limits{}, Plan{Routes: []Route{route(6, 1, 0, 2, 3)}}, "place 0"},
		{Limits{}, Plan{Routes: []Route{route(6, 1, 2, 4)}}, "place 4"},
		{Limits{}, Plan{Routes: []Route{route(6, 2, 3, 1)}}, "cannot be travelled"},
		{Limits{}, Plan{Routes: []Route{whole[0], route(0)}}, "route 2 has no stop"},
		{Limits{MaxLength: 5e6}, Plan{[]Route{route(4, 1, 2)}, []Unserved{{3, TooFar}}}, ""},
		{Limits{MaxLength: 6e6}, Plan{[]Route{route(4, 1, 2)}, []Unserved{{3, TooFar}}}, "does not hold"},
		{Limits{}, Plan{[]Route{route(4, 1, 2)}, []Unserved{{3, NoWay}}}, "does not hold"},
	} {
		err := Check(line(t, c.limits), &c.plan)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v, %+v: got %v, want %q", c.limits, c.plan, err, c.want)
		}
	}
}

func TestWithoutLimitsThereIsOneRoute(t *testing.T) {
	p := line(t, Limits{})
	p.Costs = p.Costs.(*geo.Table).Select([]int{0, 1, 2})
	if err := Check(p, &Plan{Routes: []Route{{Stops: []int32{1}, Length: 2e6}, {Stops: []int32{2}, Length: 4e6}}}); err == nil || !strings.Contains(err.Error(), "route 2 has a vehicle that the fleet lacks") {
		t.Errorf("got %v", err)
	}
}
