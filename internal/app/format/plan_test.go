package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/app/format"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

var fourStops = &solve.Input{IDs: []string{"A", "B", "7", "D"}, Points: make([]orb.Point, 4)}

var planFiles = []struct{ content, want string }{
	{"route 1 : 1 2\r\nRoute #2:\r\n\r\nRoute #3: 3\r\nCost: 12.5\r\nTime 3\r\n", "[[1 2] [] [3]]"},
	{"TYPE: TOUR\nTOUR_SECTION\n3 4 1 2 -1\n", "[[1 2 3]]"},
	{"TOUR_SECTION\n1 2 -1 3 4 -1\n", "[[0 1] [2 3]]"},
	{"TOUR_SECTION\n1\n2\n1\n3\n4\nEOF\n", "[[1] [2 3]]"},
	{`{"routes": [{"stops": ["B", 7]}, {"depot": "A", "stops": ["D"]}]}`, "[[1 2] [0 3]]"},
	{"ID;Order;Vehicle\nD;1;2\n7;10;1\nB;9;1\n", "[[1 2] [3]]"},
}

func TestPlansOfOtherSolvers(t *testing.T) {
	for _, c := range planFiles {
		plan, err := format.ReadPlan(t.Context(), filetest.FileWith(t, "plan", c.content), fourStops, solve.Options{})
		if got := fmt.Sprint(plan.Routes); got != c.want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", c.content, got, err, c.want)
		}
	}
}

func TestPlanRefusals(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"Route #1: 1\nRoute #2: 4\n", `line 2: "4" is none of the stops`},
		{"Route #1: 1\n2 3\n", "line 2"},
		{"Route #1:" + strings.Repeat(" 1", 200_000), "far more visits"},
		{"TOUR_SECTION\n0 1 2 3 -1\n", "numbers from 1 to 4"},
		{"TOUR_SECTION\n1\n2\n", "line 3: TOUR_SECTION ends with neither"},
		{`{"routes": [{"stops": ["X"]}]}`, `route 1: no stop has the id "X"`},
		{"vehicle,order,id\n1,first,B\n", `line 2: the order "first"`},
		{filetest.TwoStopsCSV, "no plan"},
		{filetest.SmallCVRP, "no plan"},
		{filetest.Collection(filetest.FeatureA), "no plan"},
	} {
		_, err := format.ReadPlan(t.Context(), filetest.FileWith(t, "plan", c.content), fourStops, solve.Options{})
		filetest.ExpectRefusal(t, err, c.want)
	}
	twins := &solve.Input{IDs: []string{"A", "B", "B"}, Points: make([]orb.Point, 3)}
	_, err := format.ReadPlan(t.Context(), filetest.FileWith(t, "plan", `{"routes": [{"stops": ["B", "B"]}]}`), twins, solve.Options{})
	filetest.ExpectRefusal(t, err, `several stops have the id "B"`)
}
