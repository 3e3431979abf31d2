package solve_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/solve"
)

// rectangleWithGhost has the corners of a 3 by 4 rectangle, and a stop without a position.
func rectangleWithGhost() *solve.Input {
	return &solve.Input{
		IDs:     []string{"home", "ghost", "a", "b", "c"},
		Points:  []orb.Point{{0, 0}, {}, {3, 0}, {3, 4}, {0, 4}},
		Missing: []bool{false, true, false, false, false},
		Columns: []solve.Column{{Name: "demand", Numbers: []float64{0, 0, 0.1, 0.1, 5}}},
	}
}

func verdictOn(t *testing.T, in *solve.Input, flags string, plan solve.GivenPlan) *solve.Verdict {
	t.Helper()
	options := solve.Options{Metric: geo.Plane}
	if err := options.SetFlags(flags); err != nil {
		t.Fatal(err)
	}
	verdict, err := solve.Check(t.Context(), in, options, plan)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func TestCheckWordsEveryBrokenRule(t *testing.T) {
	for _, c := range []struct {
		flags  string
		routes [][]int
		depot  *int
		cost   float64
		broken []string
	}{
		{"", [][]int{{2, 3, 4}}, nil, 14, nil},
		{"", [][]int{{4, 0, 2}}, new(3), 14, nil},
		{"--capacity 0.2", [][]int{{}, {2, 3}}, nil, 12, nil}, // c is too heavy for any vehicle
		{"--depot home", [][]int{{2, 3, 4}}, new(3), 14, []string{`the routes start at "b", but the depot is "home"`}},
		{"", [][]int{{2}}, nil, 6, []string{`stops on no route: "b", "c"`}},
		{"", [][]int{{2, 3}, {4}}, nil, 20, []string{"there are 2 routes, though no limit asks for more than one"}},
		{"--max-stops 5", [][]int{{2, 1, 0, 3, 4}, {2}}, nil, 24, []string{
			`route 1 has the depot, "home", among its stops`,
			`stops visited more than once: "a" (route 1, again on route 2)`,
			`stops visited though they have no position: "ghost"`,
		}},
		{"--capacity 5.1 --max-stops 2 --max-length 13", [][]int{{}, {2, 3, 4}}, nil, 14, []string{
			"route 2 carries 5.2, over the capacity of 5.1",
			"route 2 has 3 stops, over the limit of 2",
			"route 2 is 14 units long, over the limit of 13 units",
		}},
	} {
		v := verdictOn(t, rectangleWithGhost(), c.flags, solve.GivenPlan{Routes: c.routes, Depot: c.depot})
		if *v.Cost != c.cost || v.Valid != (c.broken == nil) || !slices.Equal(v.Broken, c.broken) {
			t.Errorf("%s %v: cost %v, valid %v, broken %q", c.flags, c.routes, *v.Cost, v.Valid, v.Broken)
		}
	}
}

func TestCheckGivesNoCostToALegThatCannotBeTravelled(t *testing.T) {
	table, err := geo.NewTable(context.Background(), 3, []float64{0, 1, 2, 3, 0, 4, 5, math.NaN(), 0})
	if err != nil {
		t.Fatal(err)
	}
	in := &solve.Input{Table: table}
	if v := verdictOn(t, in, "", solve.GivenPlan{Routes: [][]int{{1, 2}}}); !v.Valid || *v.Cost != 1+4+5 {
		t.Errorf("forwards: %+v", v)
	}
	v := verdictOn(t, in, "", solve.GivenPlan{Routes: [][]int{{2, 1}}})
	if v.Cost != nil || v.Routes[0].Length != nil || !slices.Equal(v.Broken, []string{`route 1 has legs that cannot be travelled: "3" to "2"`}) {
		t.Errorf("backwards: %+v", v)
	}
}

func TestCheckWarnsOfAStatedCostThatIsWrong(t *testing.T) {
	in := &solve.Input{Points: []orb.Point{{0, 0}, {1, 1}}} // there and back is 2.828428
	for stated, wrong := range map[float64]bool{3: false, 2.83: false, 2.828428: false, 2: true, 2.82: true} {
		v := verdictOn(t, in, "", solve.GivenPlan{Routes: [][]int{{1}}, Cost: &stated})
		if !v.Valid || strings.Contains(strings.Join(v.Warnings, ""), "but it costs 2.828428") != wrong {
			t.Errorf("%v: %+v", stated, v)
		}
	}
}

func TestCheckRefusesRowsThatAreNotThere(t *testing.T) {
	_, err := solve.Check(t.Context(), rectangleWithGhost(), solve.Options{}, solve.GivenPlan{Routes: [][]int{{5}}})
	if !errors.Is(err, solve.ErrInput) {
		t.Errorf("got %v", err)
	}
}
