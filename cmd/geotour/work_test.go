package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

type workVisit struct {
	ID, Role, Shipment       string
	Day                      int
	Arrival, Wait, Departure float64
	Aboard                   []float64
}

// workPlan is the JSON of solve for a job with these rules, and some of that of check.
type workPlan struct {
	Format int `json:"plan_format"`
	Cost   float64
	Routes []struct {
		Vehicle, Days int
		Name          string
		Stops         []string
		Trips         [][]string
		Visits        []workVisit
	}
	Unserved          []struct{ ID, Reason string }
	Changes, Warnings []string
}

func sample(name string) string { return filepath.Join(testkit.Root, "testdata", name) }

func words(line string, more ...string) []string { return append(strings.Fields(line), more...) }

// inNorway has its mainland airports, each open from 09:00 to 16:00.
func inNorway(t *testing.T) (job string) {
	var stops strings.Builder
	stops.WriteString("id,lat,lon,opening_hours\n")
	for _, row := range testkit.Must(csv.NewReader(strings.NewReader(contentOf(t, sample("airports.csv")))).ReadAll()) {
		if row[2] == "NO" && row[0] != "ENSB" {
			fmt.Fprintf(&stops, "%s,%s,%s,09:00-16:00\n", row[0], row[4], row[5])
		}
	}
	inFolderWith(t, "norway.csv", stops.String())
	return "solve norway.csv --depot ENGM --unit nm --speed 250 --service 90 --iterations 4000"
}

func TestNorwayIsInspectedInOneTourOfElevenDays(t *testing.T) {
	job := inNorway(t)
	shortest := asJSON[plan](t, words("solve norway.csv --depot ENGM --unit nm")...)
	got := asJSON[workPlan](t, words(job+" --shift 08:00-16:00 --days 14")...)
	// A day has room for 4 of the 43 stops, as a fifth would end at 16:30.
	if len(got.Routes) != 1 || got.Routes[0].Days != 11 || got.Cost > shortest.Cost || len(got.Unserved) > 0 {
		t.Fatalf("got %+v, beside a tour of %v", got, shortest.Cost)
	}
	for _, v := range got.Routes[0].Visits {
		midnight := float64(v.Day-1) * 24 * 60
		if v.Role == "stop" && (v.Arrival+v.Wait < midnight+9*60 || v.Departure > midnight+16*60) {
			t.Errorf("%+v lies outside the hours of its day", v)
		}
	}
	// From a Wednesday, the eleventh working day is the Wednesday two weeks later.
	byWeekday := words(job+" --days 21 --first-day 2027-03-03 --shift", "Mon-Fri 08:00-16:00")
	expectIn(t, geotour(t.Context(), byWeekday...).stdout, "11 days", "from 2027-03-03T09:00:00 to 2027-03-17T")
	expectIn(t, geotour(t.Context(), words(job+" --shift 08:00-16:00+13")...).stderr, "by the option days")
}

func islandJob() []string {
	return words("--service 10 --shift 08:00-18:00", sample("islands.csv"), "--shipments", sample("shipments.csv"),
		"--fleet", sample("aircraft.csv"))
}

func TestEightShipmentsAreCarriedAmongTheIslands(t *testing.T) {
	got, carried := asJSON[workPlan](t, append([]string{"solve"}, islandJob()...)...), 0
	kg := map[string]float64{
		"mail": 300, "fish": 650, "parts": 2000, "wool": 400, "sample": 5, "food": 600, "crew": 1500, "post": 80,
	}
	for _, route := range got.Routes {
		aboard := 0.0
		for _, v := range route.Visits {
			aboard += map[string]float64{"pickup": 1, "delivery": -1}[v.Role] * kg[v.Shipment]
			isShort := !slices.Contains([]string{"KOI", "LSI", "WIC"}, v.ID)
			if v.Aboard[0] != aboard || route.Name == "Islander" && aboard > 700 || route.Name != "Islander" && isShort {
				t.Errorf("%s has %v on board at %+v", route.Name, aboard, v)
			}
		}
		carried += len(route.Stops) / 2
	}
	if carried != len(kg) || len(got.Unserved) > 0 || got.Format != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestALateStopGoesInAndACancelledOneOut(t *testing.T) {
	const job = "solve --max-stops 12 --speed 300 --service 15 --shift 07:00-19:00 --iterations 100000" // so that little is left to gain
	inFolderWith(t)
	before := asJSON[workPlan](t, words(job+" --where id!=EDDK -o old.geojson", germany)...)
	for _, keep := range []string{"", " --keep"} {
		after := asJSON[workPlan](t, words(job+" --where id!=EDDE --initial old.geojson"+keep, germany)...)
		log := strings.Join(append(after.Changes, after.Warnings...), "\n")
		expectIn(t, log, `gains "EDDK"`, `loses "EDDE"`, `are taken out: "EDDE"`, "routes that are as they were")
		for k, route := range after.Routes {
			was := before.Routes[min(k, len(before.Routes)-1)]
			isNamed := strings.Contains(log, fmt.Sprint("route ", route.Vehicle, " "))
			if !isNamed && !reflect.DeepEqual(route, was) {
				t.Errorf("%+v has become %+v, and the log says %s", was, route, log)
			}
			isOther := func(id string) bool { return id == "EDDK" || id == "EDDE" }
			kept := slices.DeleteFunc(slices.Clone(route.Stops), isOther)
			if keep != "" && len(kept) > 0 && !slices.Equal(kept, slices.DeleteFunc(slices.Clone(was.Stops), isOther)) {
				t.Errorf("%v is not kept in %v", was.Stops, route.Stops)
			}
		}
	}
}

func TestPlansWithEveryRoleAreReadBack(t *testing.T) {
	inFolderWith(t,
		"stops.csv", "id,lon,lat,kg\nhome,9,50,\na,10,50,6\nb,10,51,6\nc,9,51,6\nd,11,50,\nidle,12,50,\n",
		"shipments.csv", "id;from;to;kg\n=1;home;d;1,5\ns2;d;a;1\ns3;d;home;1\n")
	for _, nights := range []string{"anywhere", "depot"} {
		job := words("stops.csv --shipments shipments.csv --capacities kg=8 --vehicles 1 --reloads 2 --speed 60 --days 5 "+
			"--shift 08:00-17:00 --leg-range 120 --cost-per-hour 10 --overnight "+nights, "--break", "30min in 12:00-15:00")
		args := append([]string{"solve", "--iterations", "300"}, job...)
		for _, format := range planExtensions {
			args = append(args, "-o", "plan."+format)
		}
		solved := asJSON[workPlan](t, args...)
		if len(solved.Routes[0].Trips) < 2 || solved.Routes[0].Days < 2 {
			t.Fatalf("got %+v", solved)
		}
		for _, format := range planExtensions {
			got := asJSON[workPlan](t, slices.Concat([]string{"check"}, job, []string{"plan." + format})...)
			if math.Abs(got.Cost-solved.Cost) > 1e-9 || !slices.Equal(got.Routes[0].Stops, solved.Routes[0].Stops) {
				t.Errorf("%s is read as %+v, want %+v", format, got, solved)
			}
		}
	}
}

// line has stops at 10, 20 and 30 on a line, which are so many minutes from home at a speed of 60.
func line(column string, cells ...string) string {
	return fmt.Sprintf("id,x,y,%s\nhome,0,0,%s\na,10,0,%s\nb,20,0,%s\nc,30,0,%s\n",
		column, strings.Repeat(",", strings.Count(column, ",")), cells[0], cells[1], cells[2])
}

// workCase is a job on a line. In its flags, _ stands for a blank.
type workCase struct{ stops, shipments, flags, want string }

func (c workCase) run(t *testing.T, command ...string) outcome {
	inFolderWith(t, "stops.csv", c.stops, "shipments.csv", c.shipments, "fleet.csv", "name,break\nvan,\nbus,2h in 8:00-11:00\n",
		"timed.csv", "Name,CostPerUnitTime\nvan,2\n", "plan.csv", "vehicle,order,id,shipment\n"+strings.Join(command[1:], "\n"))
	args := words(command[0] + " --metric plane --speed 60 " + c.flags)
	for k := range args {
		args[k] = strings.ReplaceAll(args[k], "_", " ")
	}
	if c.shipments != "" {
		args = append(args, "--shipments", "shipments.csv")
	}
	got := geotour(t.Context(), args...)
	expectIn(t, got.stdout+got.stderr, c.want)
	return got
}

var plainLine = line("note", "", "", "")

func TestEachRuleShapesThePlan(t *testing.T) {
	for _, c := range []workCase{
		{line("demand,pickup", "0,5", "5,0", "0,0"), "", "--capacity 5", " a home\n"},
		{line("demand,pickup", "1,", ",1", "1,"), "", "--capacity 9 --backhaul --open --depot home --vehicles 1", ": home a c b\n"},
		{line("window", "", `"08:00-08:05, 09:00-09:30"`, ""), "", "--shift 8:00-12:00", "from 08:"},
		{line("tw_start,tw_end,tw_start_2,tw_end_2", ",,,", ",,,", "8:00,8:05,10:00,10:00"), "", "--shift 8:00", "to 10:30:00"},
		{line("release", "", "10:00", ""), "", "", "from 10:00:00 to 11:00:00"},
		{line("demand", "4", "4", "4"), "", "--capacity 8 --vehicles 1 --reloads 1 --reload-time 7", "80 units, load 12, 87 min"},
		{plainLine, "", "--break 5min_after_45min", "65 min"},
		{plainLine, "", "--cost-per-hour 30", "cost 90 for 60 units"},
		{plainLine, "", "--days 3 --max-stops 1 --vehicles 1 --shift 8:00-9:00", "60 units, 3 days"},
		{plainLine, "", "--days 3 --max-stops 1 --vehicles 1 --shift 8:00-9:00 --overnight depot", "120 units, 3 days"},
		{line("window", "", "Sat 8:00-9:00", ""), "", "--days 7 --first-day thu --shift 8:00-9:00", ":00+2: home"},
		{line("prize", "100", "25", "19"), "", "", "cost 59 for 40 units"},
		{line("prize", "1", "1", "5"), "", "--vehicles 1 --max-duration 45 --cost-per-distance 0", "cost 5 for 40 units"},
		{line("prize", "1", "1", "5"), "", "", "cost-per-distance as 0"},
		{line("group", "x", "y", "X"), "", "", "40 units (plane): 1 route from home through 2 stops\n"},
		{line("group,position", "x,", "y,", "x,first"), "", "--lock", ": home c b home"},
		{line("window", "8:10-8:10", "8:40-8:40", "9:30-9:30"), "", "--depot home,c --open --objective vehicles", "1 route"},
		{line("vehicle,position", "2,last", "2,", "1,"), "", "--vehicles 3 --lock", "route 2, 2 stops, 40 units, 40 min from 0 to 40: home b a"},
		{plainLine, "from,to\nc,a\n", "", "through 2 stops\n"},
		{line("delivery,pickup", "3,1", "3,4", ","), "", "--capacity 6", "load 6"},
		{line("DeliveryQuantity_1,PickupQuantity_1", "0,5", "5,0", "0,0"), "", "--capacities 1=5", " a home\n"},
		{"id;x;y;delivery\nhome;0;0;\na;10;0;1,5\n", "", "--capacity 6", "load 1.5"},
		{"id;x;y;m\nhome;0;0;9\na;10;0;1,5\n", "", `--requires "m">1`, ": home a home"},
		{line("delivery", "", "3", ""), "from,to\nc,a\n", "", "through 3 stops\n"},
		{line("vehicle,prize", ",", ",", "1,7"), "", "--lock --vehicles 1 --max-length 50", "cost 47 for 40 units"},
		{plainLine, "", "--fleet timed.csv", "cost 180 for 60 units"}, // and 60 minutes at 2
		{plainLine, "", "--fleet timed.csv --time-unit h", "cost 62 for 60 units"},

		{line("window", "8:00-8:20", "", ""), "", "--service 15 --shift 8:00 --finish-in-window", "closes for its service at 08:05:00"},
		{line("window", "Sun 8:00-9:00", "", ""), "", "--shift 8:00-9:00", "no window has room for it"},
		{plainLine, "", "--days 9 --shift 8:00-8:25 --where id!=a,b", `from "home" to "c" takes 30 minutes, which is more`},
		{line("top", "grass", "tar", "tar"), "", `--start home --requires "top"_!=_'grass'`, "top!=grass, and it has grass"},
		{line("group,vehicle", "x,", ",", "x,1"), "", "--lock --vehicles 1 --max-length 50", "1 stop unserved"},
		{line("pickup", "9", "", ""), "", "--capacity 5", "of 9 is over the capacity of 5"},
		{line("m", "500", "", "900"), "", "--depot c --requires m>=900", "the vehicle requires m>=900, and it has 500"},
		{plainLine, "", "--break 5min_after_15min --where id!=a,b", "has no place for a break"},
		{plainLine, "id,from,to,max_ride\ns,a,c,15\n", "", "unserved s: impossible even alone, because its ride takes 20 minutes"},
		{plainLine, "id,from,to\ns,a,c\n", "--max-stops 1", "its route has 2 stops, over the limit of 1"},
		{plainLine, "id,from,to,delivery_window\ns,a,c,-8:20\n", "--shift 8:00", `the window at "c" closes at 08:20:00`},
		{plainLine + "d,,,\n", "id,from,to\ns,a,d\nt,a,b\n", "", `unserved s: its stop "d" cannot be served: it has no position`},
	} {
		if got := c.run(t, "solve stops.csv"); got.code != exitOK {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestCheckNamesEachBrokenRule(t *testing.T) {
	inOrder, shipped := "1,1,a, 1,2,b, 1,3,c,", "id,from,to,max_ride\ns,a,c,15\n"
	for _, c := range []struct {
		visits string
		workCase
	}{
		{inOrder, workCase{line("demand,pickup", "0,1", "1,0", ","), "", "--capacity 5 --backhaul", `after a backhaul to "b"`}},
		{inOrder, workCase{line("group", "x", "x", ""), "", "", `of one group: "a" and "b"`}},
		{inOrder, workCase{line("position", "", "first", ""), "", "--lock", `out of their locked position: "b"`}},
		{inOrder, workCase{line("vehicle", "", "2", ""), "", "--lock --vehicles 2", `another vehicle: "b" (to 2)`}},
		{inOrder, workCase{plainLine, "", "--break 5min_after_25min", `a break that is due: from "c" on`}},
		{inOrder, workCase{plainLine, "", "--days 2 --max-stops 1", "has 2 stops on day 2, over the limit of 1"}},
		{"1,1,a, 1,2,home, 1,3,b, 1,4,home, 1,5,c,", workCase{plainLine, "", "--reloads 1", "reloads 2 times, over the limit of 1"}},
		{"1,1,c,s 1,2,a,s", workCase{plainLine, shipped, "", `the delivery after, "c" (delivery of "s")`}},
		{"1,1,a, 1,2,c,", workCase{plainLine, shipped, "", `too long: "s" (20 minutes, over the limit of 15)`}},
		{"1,1,b,", workCase{plainLine, "from,to\na,c\n", "", `shipments on no route: "1"`}},
	} {
		if got := c.run(t, append([]string{"check stops.csv plan.csv"}, strings.Fields(c.visits)...)...); got.code != exitFailure {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestBadRulesAreRefusedWithTheirRow(t *testing.T) {
	for _, c := range []workCase{
		{plainLine, "from,to\na,b\na,z\n", "", `shipments: line 3, column "to": no stop has the id "z"`},
		{plainLine, "from,to\na,a\n", "", "line 2 goes from"},
		{plainLine, "id,from,to\ns,a,b\ns,b,c\n", "", "share their id"},
		{plainLine, "a,b\n1,2\n", "", "need the columns from and to"},
		{plainLine, "from,to,kg,seats\na,b,1,2\n", "--capacities kg=5", `shipments: column "seats" holds loads`},
		{plainLine, "from,to,due\na,b,9:00\n", "", `shipments: column "due" holds times`},
		{plainLine, "", "--fleet fleet.csv --shift 8:00-9:00", `line 3 (id "bus"): the break "2h in 8:00-11:00" is longer than the shift`},
		{plainLine, "", "--break 45min_in_12:00-12:30", "is longer than its span"},
		{plainLine, "", "--break 45min_in_19:00-21:00 --shift 8:00-17:00", "lies outside the shift"},
		{plainLine, "", "--break lunch", "is not written like 45min in"},
		{plainLine, "", "--days 2 --shift 8:00-9:00+1", "give the hours of one day"},
		{plainLine, "", "--days 999", "over the limit of 366"},
		{plainLine, "", "--shift Sat_8:00-9:00", "falls on none of the days"},
		{plainLine, "", "--first-day soon", "neither a weekday nor a date"},
		{plainLine, "", "--open --vehicles 1 --reloads 1", "has no depot at which to reload"},
		{plainLine, "", "--requires x>nan", "which is no number"},
		{plainLine, "", "--requires m>5", `the stops have no column "m"`},
		{line("m", "9", "9", "9"), "", "--requires m>5", `cannot land at its depot, "home"`},
		{line("m", "9", "long", "9"), "", "--requires m>5 --depot a", `line 4 (id "b"): "long" in column "m" is no number`},
		{line("position", "first", "", "first"), "", "--lock", `line 3 (id "a") and line 5 (id "c") are locked to one position`},
		{line("vehicle", "", "3", ""), "", "--lock --vehicles 2", `line 4 (id "b"): "3" in column "vehicle" is neither`},
		{line("vehicle", "1", "2", ""), "from,to\na,b\n", "--lock --vehicles 2", "no vehicle can carry the shipment"},
		{line("group,prize", "x,1", "x,2", ","), "", "", `line 4 (id "b") has another prize`},
		{line("prize", "", "-1", ""), "", "", `line 4 (id "b"): the prize -1`},
		{line("seats,pickup", "3,1", "3,4", ","), "", "--capacity 5", `"seats" holds what may be the loads to deliver`},
		{plainLine, "from,to,group\na,b,x\n", "", `shipments: column "group" holds groups`},
		{line("vehicle", "", "", "1"), "from,to,vehicle\na,b,2\n", "--lock --vehicles 2", `column "vehicle" holds locks`},
		{plainLine, "", "--keep", "option keep needs a plan"},
		{plainLine, "from,to\na,b\n", "--method exact", "shipments (shipments)"},
	} {
		if got := c.run(t, "solve stops.csv"); got.code != exitBadInput {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestKeepHoldsTheLockedOrderOfNewStops(t *testing.T) {
	const command, flags = "solve stops.csv", "--vehicles 1 --lock --keep --initial plan.csv"
	for _, c := range []workCase{
		{line("vehicle,position", "1,10", "1,20", "1,5"), "", flags, ": home c a b home"},
		{line("position", "10", "20", "15"), "", flags, ": home a c b home"},
		{line("position", "", "", "1"), "", flags + " --start home", ": home a b c\n"},
		{line("position", "10", "20", "5"), "", flags + " --max-length 50", "unserved c: "},
		{line("vehicle,priority", ",", ",", "1,9"), "", flags + " --max-stops 2", ": home a b home"},
	} {
		c.run(t, command, "1,1,a,", "1,2,b,")
	}
}

func TestACancelledShipmentIsNamedOnce(t *testing.T) {
	c := workCase{plainLine, "id,from,to\nt,b,c\n", "--initial plan.csv", "route 1 loses \"s\"\n"}
	c.run(t, "solve stops.csv", "1,1,a,s", "1,2,b,t", "1,3,c,t", "1,4,c,s")
}

func TestShipmentsTimesNeedASpeed(t *testing.T) {
	for _, name := range []string{"max_ride", "pickup_start", "delivery_end", "pickup_service"} {
		inFolderWith(t, "stops.csv", plainLine, "shipments.csv", "from,to,"+name+"\na,c,15\n")
		got := geotour(t.Context(), words("solve stops.csv --metric plane --shipments shipments.csv")...)
		expectIn(t, got.stderr, fmt.Sprintf("column %q holds times", name), "give the option speed")
	}
}

func TestNoVehicleRefuelsWhereItMayNotLand(t *testing.T) {
	// The way to far is shortest by the strip, which only the small aircraft can use, and only on its way to the farm.
	inFolderWith(t, "stops.csv", "id,x,y,m,skills\nhome,0,0,2000,\nfar,100,0,2000,jet\nfarm,100,1,500,\n",
		"fields.csv", "id,x,y,m\nstrip,50,0,500\nairport,50,30,2000\n",
		"fleet.csv", "name,requires,skills\njet,m>=1500,jet\ncub,m>=300,\n")
	got := geotour(t.Context(), words("solve stops.csv --metric plane --fleet fleet.csv --refuel fields.csv --leg-range 60")...)
	expectIn(t, got.stdout, "home [airport] far [airport] home", "home [strip] farm [strip] home")
}
