package solve

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/input"
	"geotour/vrp/internal/build"
	"geotour/vrp/result"
)

// row5 has five stops on a line, out of order: their ids are their positions.
func row5(columns ...Column) *Input {
	return &Input{Points: []orb.Point{{2, 0}, {0, 0}, {7, 0}, {1, 0}, {4, 0}}, IDs: strings.Fields("2 0 7 1 4"), Columns: columns}
}

// table makes a fleet of lines with commas, the first of them the header.
func table(lines ...string) *Input {
	in := &Input{}
	for k, name := range strings.Split(lines[0], ",") {
		c := Column{Name: name}
		for _, line := range lines[1:] {
			c.Text = append(c.Text, strings.Split(line, ",")[k])
		}
		in.Columns = append(in.Columns, c)
	}
	return in
}

func points(all ...orb.Point) *Input { return &Input{Points: all} }

func walks(r *Result) string {
	var all []string
	for _, route := range r.Routes {
		var ids []string
		for _, row := range route.Walk() {
			ids = append(ids, r.Input.ID(row))
		}
		all = append(all, strings.Join(ids, " "))
	}
	return strings.Join(all, " | ")
}

func TestShapesOfOneRoute(t *testing.T) {
	for flags, want := range map[string]struct {
		cost float64
		walk string // empty where several are as short
	}{
		"--depot 1": {14, ""}, "--start 1 --end 1": {14, ""}, "--open": {7, ""},
		"--start 1": {8, "1 0 2 4 7"}, "--depot 1 --open": {8, "1 0 2 4 7"}, "--end 1": {8, "7 4 2 0 1"},
		"--start 1 --end 4": {11, "1 0 2 7 4"}, "--depot 1 --end 4": {11, "1 0 2 7 4"}, "--start 1 --depot 4": {11, "1 0 2 7 4"},
	} {
		r := solved(t, row5(), "--metric plane "+flags)
		line := r.Line(r.Routes[0])[0]
		if r.Cost != want.cost || want.walk != "" && walks(r) != want.walk || len(line) != len(r.Routes[0].Walk()) || len(r.Warnings) > 0 {
			t.Errorf("%s: got %v for %s, drawn as %v, with %q", flags, r.Cost, walks(r), line, r.Warnings)
		}
	}
	in := row5()
	in.Start, in.End = points(orb.Point{9, 0}), points(orb.Point{-1, 0})
	if r := solved(t, in, "--metric plane"); walks(r) != "start 7 4 2 1 0 end" || r.Cost != 10 || r.Input.OwnRows() != 5 || in.Len() != 5 {
		t.Errorf("between points: got %s", walks(r))
	}
	if r := solved(t, points(orb.Point{1, 1}), "--open"); len(r.Routes) != 1 || len(r.Line(r.Routes[0])[0]) != 2 {
		t.Errorf("one stop: got %+v", r)
	}
	if r := solved(t, points(orb.Point{1, 1}), "--start 1 --vehicles 2"); len(r.Routes) != 0 || len(r.Idle) != 2 {
		t.Errorf("no stop: got %+v", r)
	}
}

func TestJobsWithoutFleetRulesTakeTheShortForm(t *testing.T) {
	in := row5(texts("priority", "a", "b", "c", "d", "e"), texts("due", "x", "x", "x", "x", "x"))
	in.Depots = points(orb.Point{3, 0})
	for _, flags := range []string{"", "--capacity 2 --max-stops 3 --max-length 99", "--vehicles 1", "--cost-per-distance 2"} {
		if r := solved(t, in, "--metric plane "+flags); !stated(t, in, "--metric plane "+flags).IsShort || r.Depot != 5 {
			t.Errorf("%q: got %+v", flags, r)
		}
	}
	if text, _ := json.Marshal(solved(t, in, "")); strings.Contains(string(text), "visits") {
		t.Errorf("got %s", text)
	}
}

func TestSeveralDepots(t *testing.T) {
	r := solved(t, row5(), "--metric plane --depot 0,7 --max-stops 2")
	if r.Cost != 4+6 || !slices.Equal(r.Depots, []int{1, 2}) || len(r.Idle) != 0 {
		t.Errorf("got %s for %v", walks(r), r.Cost)
	}
	if v := verdictOf(t, row5(), "--depot 0,7 --max-stops 2", GivenPlan{Routes: [][]int{{4}, {0, 3}}}); !v.Valid || *v.Cost != 10 {
		t.Errorf("got %+v", v)
	}
	in := row5()
	in.IDs[1] = "0,7"
	if r := solved(t, in, "--metric plane --depot 0,7"); !slices.Equal(r.Depots, []int{1}) {
		t.Errorf("an id with a comma: got %v", r.Depots)
	}
}

func TestKindsOfLoadAreExact(t *testing.T) {
	in := row5(texts("Demand (kg)", "0.1", "", "0.1", "0.1", "NULL"), texts("seats", "1", "", "1", "1", "4"))
	r := solved(t, in, "--metric plane --depot 0 --capacities kg=0.3,seats=3")
	if len(r.Routes) != 1 || !slices.Equal(r.Routes[0].Loads, []float64{0.3, 3}) || !slices.Equal(r.Kinds, []string{"Demand (kg)", "seats"}) ||
		r.Unserved[0].Reason != "impossible even alone, because its demand of 4 (seats) is over the capacity of 3" {
		t.Errorf("got %+v", r)
	}
}

func TestASmallFleetServesByPriority(t *testing.T) {
	r := solved(t, row5(texts("Priority", "", "", "2.5", "1", "2")), "--metric plane --depot 0 --vehicles 1 --max-stops 2")
	if len(r.Unserved) != 2 || r.Unserved[0].Row != 0 || r.Unserved[1].Row != 3 || !strings.HasPrefix(r.Unserved[0].Reason, "no room found") {
		t.Errorf("got %+v", r.Unserved)
	}
}

func TestIdleVehiclesAndBalance(t *testing.T) {
	r := solved(t, row5(), "--metric plane --vehicles 5")
	if r.Cost != 14 || r.Longest != 14 || len(r.Idle)+len(r.Routes) != 5 {
		t.Errorf("got %+v", r)
	}
	if r = solved(t, row5(), "--metric plane --vehicles 5 --balance"); r.Cost != 14 || r.Longest != 10 || len(r.Idle) != 3 || r.Idle[0].Vehicle != 3 {
		t.Errorf("balanced: got %+v", r)
	}
}

func TestReasonsGiveTheFigures(t *testing.T) {
	for flags, want := range map[string]string{
		"--open --max-length 59":       "the trip, 60.000 units, is over the limit of 59 units",
		"--speed 60 --max-duration 2h": "the trip there and back takes 121 minutes with the service, over the limit of 120",
		"--speed 60 --shift 10-130":    "the route would end at minute 131, and the shift ends at minute 130",
	} {
		r := solved(t, street(texts("service", "", "1", "1")), "--metric plane --depot D "+flags)
		if len(r.Unserved) != 1 || r.Unserved[0].Reason != "impossible even alone, because "+want {
			t.Errorf("%s: got %+v", flags, r.Unserved)
		}
	}
	in := street(texts("demand", "", "1", "9"))
	in.Fleet = table("name,Capacity (t)", "van,2", "truck,8")
	if r := solved(t, in, "--metric plane"); !strings.Contains(r.Unserved[0].Reason, `capacity of 8 (vehicle 2, "truck"; no other`) {
		t.Errorf("got %+v", r.Unserved)
	}
}

func TestAFleetTable(t *testing.T) {
	in := street(texts("kg", "", "5", "50"))
	in.Fleet = table("Vehicle Name,Count,Depot,End,capacity_kg,Speed (km/h),Fixed cost (EUR),cost_per_km,Shift start,max_stops,colour",
		"off,0,D,,99,1,0,0,,,red", "bike,2,D,anywhere,10,,1,100,8:00,,red", "van,1,D,,50,0.06,20,500,9:00,1,blue")
	r := solved(t, in, "--metric plane --unit m --speed 30")
	if walks(r) != "D a | D b D" || r.Cost != 1+3+20+60 || r.Length != 150 || !r.Priced || r.History[len(r.History)-1].Cost != r.Cost ||
		!reflect.DeepEqual(r.Idle, []result.IdleVehicle{{Vehicle: 2, Name: "bike"}}) || !slices.Equal(r.Warnings, []string{`these columns of the fleet are not used: "colour"`}) {
		t.Fatalf("got %s: %+v", walks(r), r)
	}
	text, err := json.Marshal(r)
	want := `{"vehicle":1,"name":"bike","depot":"D","end":null,"stops":["a"],"length":30,"cost":4,"load":5,"loads":[5],"duration":60,` +
		`"departure":480,"return":540,"departure_time":"08:00:00","return_time":"09:00:00","visits":[{"id":"D",`
	if err != nil || !strings.Contains(string(text), want) || !strings.Contains(string(text), `{"id":"b","leg":60,"distance":60,"load":50,"loads":[50],"arrival":600,`) {
		t.Errorf("got %s and %v", text, err)
	}
}

func TestVehiclesStartWhereTheirPointsLie(t *testing.T) {
	in := row5()
	in.Fleet = points(orb.Point{8, 0}, orb.Point{-1, 0}, orb.Point{8, 0})
	r := solved(t, in, "--metric plane --open --max-stops 3")
	if walks(r) != "base 1 7 4 | base 2 0 1 2" || len(stated(t, in, "--metric plane --open --max-stops 3").Groups) != 2 || r.Idle[0].Vehicle != 3 {
		t.Errorf("got %s", walks(r))
	}
	in.Fleet, in.Depots = table("depot", "7"), &Input{Points: []orb.Point{{8, 0}, {9, 0}}, IDs: []string{"7", "far"}}
	if r := solved(t, in, "--metric plane"); r.Cost != 16 || r.Depot != 5 || !strings.Contains(r.Warnings[0], `no vehicle uses these depots, which are no stops either: "far"`) {
		t.Errorf("got %+v", r)
	}
}

func TestOptionsOverrideAStatedFleet(t *testing.T) {
	in := street(texts("window_end", "100", "", ""), texts("service", "", "500", "500"))
	in.Stated = input.Stated{Rounding: geo.RoundDimacs, Speed: 60, Fleet: table("depot,capacity", "D,1", "D,1")}
	if r := solved(t, in, ""); len(r.Unserved) != 2 {
		t.Errorf("as stated: got %+v", r)
	}
	if r := solved(t, in, "--capacity 2 --service 1 --shift 0-200"); len(r.Routes) != 1 || r.Routes[0].Duration != 122 {
		t.Errorf("overridden: got %+v", r)
	}
}

func TestOptionsThatDoNothingAreNamed(t *testing.T) {
	for flags, want := range map[string]string{
		"--priority-field p": "option priority-field is ignored", "--start 0 --end 7 --open": "option open is ignored",
		"--vehicles 1 --balance": "option balance is ignored", "--open --dense": "option dense is ignored",
		"--depot 1 --start 0 --end 7": "no vehicle uses these depots", "--vehicles 2": `column "due" is ignored, as there are no travel times`,
	} {
		r := solved(t, row5(texts("p", "1", "1", "1", "1", "1"), texts("due", "1", "1", "1", "1", "1")), flags)
		if !strings.Contains(fmt.Sprint(r.Warnings), want) {
			t.Errorf("%s: got %q", flags, r.Warnings)
		}
	}
}

func TestBadFleetsAreNamed(t *testing.T) {
	for _, c := range []struct {
		fleet       *Input
		flags, want string
	}{
		{nil, "--balance", "option balance needs a number of vehicles"},
		{nil, "--open --max-stops 2", "each stop would be a route of its own"},
		{nil, "--end Z", `option end: no stop has the id "Z"`},
		{nil, "--capacities kg=1", `option capacities: the stops have no column "kg"`},
		{nil, "--fleet vans.csv", "option fleet"},
		{&Input{}, "", "the fleet has no vehicles"},
		{table("count", "0"), "", "every count is 0"},
		{table("count", "1", "1.5"), "", `fleet: row 2: "1.5" in column "count" is not a whole number`},
		{table("count", "1", "1"), "--vehicles 3", "option vehicles"},
		{table("capacity", "-1"), "", `row 1: "-1" in column "capacity"`},
		{table("max_length", "0"), "", "is not above 0"},
		{table("start", "Z"), "", `row 1, column "start": no stop has the id "Z"`},
		{table("start", "0", ""), "", "row 2 has no depot, start or position"},
		{table("count", "1"), "--depot 0,7", "there are 2 depots"},
		{table("speed", "1", ""), "", "the vehicle in row 2 of the fleet has no speed"},
		{table("shift", "8:00-9:00"), "", "needs travel times"},
		{table("speed,shift", "1,540-480"), "", "fleet: row 1: the shift ends before it starts"},
		{points(orb.Point{0, 120}), "", "the vehicle in row 1 of the fleet"},
	} {
		in := row5()
		in.Fleet = c.fleet
		_, err := Solve(t.Context(), in, withFlags(t, c.flags), nil)
		wantError(t, err, ErrInput, c.want)
	}
	many := points(make([]orb.Point, input.MaxDepots+1)...)
	for _, in := range []*Input{{Fleet: many}, {Depots: many}, {Fleet: table("count", "1e15")}} {
		in.Points = row5().Points
		if _, err := Solve(t.Context(), in, Options{}, nil); err == nil {
			t.Errorf("%+v passes", in)
		} else {
			wantError(t, err, ErrTooLarge, "")
		}
	}
}

func TestExtremePricesKeepWithinTheModel(t *testing.T) {
	for flags, want := range map[string]float64{
		"--fixed-cost 1e15": 1e15 + 14, "--cost-per-distance 0": 0, "--cost-per-distance 0 --fixed-cost 5": 5, "--cost-per-distance 1e-300 --fixed-cost 1": 1,
	} {
		r := solved(t, row5(), "--metric plane --vehicles 2 "+flags)
		s := stated(t, row5(), "--metric plane --vehicles 2 "+flags)
		if v := s.ForMethods.Fleet.Vehicles[0]; r.Cost != want || r.Length != 14 || v.FixedCost > geo.MaxCost || !(v.Rate > 0 && v.Rate <= 1) {
			t.Errorf("%s: got %v for %v with %+v", flags, r.Cost, r.Length, v)
		}
	}
}

func verdictOf(t *testing.T, in *Input, flags string, plan GivenPlan) *Verdict {
	t.Helper()
	verdict, err := Check(t.Context(), in, withFlags(t, "--metric plane "+flags), plan)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func TestCheckWordsTheRulesOfAFleet(t *testing.T) {
	for _, c := range []struct {
		flags  string
		plan   GivenPlan
		broken []string
	}{
		{"--vehicles 1 --max-stops 1", GivenPlan{Routes: [][]int{{0, 1, 0}}}, nil},
		{"--vehicles 2 --max-stops 1", GivenPlan{Routes: [][]int{{1}}}, []string{`stops on no route: "b"`}},
		{"--open", GivenPlan{Routes: [][]int{{0, 1}}}, []string{`stops on no route: "b"`}},
		{"--open", GivenPlan{Routes: [][]int{{0, 1}, {2}}}, []string{"there are 2 routes, though no limit asks for more than one"}},
		{"--start D", GivenPlan{Routes: [][]int{{0, 1, 2, 0}}}, []string{`route 1 ends at "D", but its end is open`}},
		{"--vehicles 2", GivenPlan{Routes: [][]int{{1}, {}, {2}}}, []string{"route 3 has no vehicle, as the fleet has only 2"}},
		{"--vehicles 2", GivenPlan{Routes: [][]int{{1}, {2}}, Vehicles: []int{2, 2}}, []string{"vehicle 2 has more than one route"}},
		{"--depot D,b", GivenPlan{Routes: [][]int{{2, 1}}}, []string{`route 1 starts at "b", but has to start at "D"`}},
		{"--speed 60 --shift 0-100 --max-duration 90 --window-end-field by", GivenPlan{Routes: [][]int{{2, 1}}}, []string{
			`route 1 comes too late to "a" at minute 90 (closes at minute 45)`,
			"route 1 ends at minute 120, but its shift ends at minute 100", "route 1 takes 120 minutes, over the limit of 90",
		}},
	} {
		if v := verdictOf(t, street(texts("by", "", "45", "")), c.flags, c.plan); v.Valid != (c.broken == nil) || !slices.Equal(v.Broken, c.broken) {
			t.Errorf("%s %v: got %q", c.flags, c.plan, v.Broken)
		}
	}
}

func stated(t *testing.T, in *Input, flags string) *build.Problem {
	t.Helper()
	j := testkit.Must(readJob(in, withFlags(t, flags), nil))
	return testkit.Must(j.model.State(j.places, nil))
}
