package main

import (
	"fmt"
	"strings"
	"testing"
)

// corners returns a depot and three stops round a rectangle of 11 by 10, with further columns.
func corners(header string, cells ...string) string {
	return fmt.Sprintf("id,x,y,%s\nD,0,0,%s\nA,0,11,%s\nB,10,11,%s\nC,10,0,%s\n", header, cells[0], cells[1], cells[2], cells[3])
}

var bareCorners = corners("", "", "", "", "")

// legsOfCorners returns a long table. Its sides are 11 and 10, its diagonals 15, and each column is a multiple of them.
func legsOfCorners(header string, factors ...float64) string {
	var text strings.Builder
	fmt.Fprintln(&text, header)
	for from, row := range [][]float64{{0, 11, 15, 10}, {11, 0, 10, 15}, {15, 10, 0, 11}, {10, 15, 11, 0}} {
		for to, length := range row {
			fmt.Fprintf(&text, "%c,%c", "DABC"[from], "DABC"[to])
			for _, factor := range factors {
				fmt.Fprint(&text, ",", length*factor)
			}
			fmt.Fprintln(&text)
		}
	}
	return text.String()
}

// readingCase is a run on the files s.csv and t.csv, and a part of its output or of its refusal.
type readingCase struct{ stops, table, flags, gives, refusal string }

func expectReadings(t *testing.T, cases []readingCase) {
	t.Helper()
	for _, c := range cases {
		inFolderWith(t, "s.csv", c.stops, "t.csv", c.table)
		got := geotour(t.Context(), strings.Fields("solve s.csv --metric plane --iterations 200 "+c.flags)...)
		isRight := got.code == exitOK && strings.Contains(got.stdout, c.gives)
		if c.refusal != "" {
			isRight = got.code == exitBadInput && strings.Contains(got.stderr, c.refusal)
		}
		if !isRight {
			t.Errorf("%+v\ngives %+v", c, got)
		}
	}
}

func TestCostTablesHaveUnits(t *testing.T) {
	nameless, ors := legsOfCorners("InputID,TargetID,Distance", 1), legsOfCorners("FROM_ID,TO_ID,DURATION_H,DIST_KM", 0.05, 1)
	var cases []readingCase
	for _, c := range []readingCase{
		{table: nameless, gives: "42 units"},
		{table: nameless, flags: "--max-length 30", gives: "72 units (table): 3 routes"},
		{table: nameless, flags: "--unit km --max-length 30", refusal: "names no unit; give the option cost-unit"},
		{table: nameless, flags: "--unit km --cost-unit own", gives: "42 units"},
		{table: nameless, flags: "--unit m --cost-unit km --max-length 30000", gives: "72000 m (table): 3 routes"},
		{table: nameless, flags: "--cost-unit min --shift 8:00", gives: "from 08:00:00 to 08:42:00"},
		{table: nameless, flags: "--cost-unit km,m", refusal: "one unit of length and one of time"},
		{table: legsOfCorners("from,to,distance_km", 1), flags: "--unit km --max-length 30", gives: "72 km"},
		{table: legsOfCorners("from,to,Length (m)", 1000), flags: "--unit km --speed 42 --shift 8:00", gives: "42 km, 60 min"},
		{table: legsOfCorners("from,to,Length (m)", 1000), flags: "--speed 42", refusal: "would go 42 m an hour"},
		{table: legsOfCorners("from,to,duration_s", 60), flags: "--shift 8:00", gives: "to 08:42:00"},
		{table: legsOfCorners("from,to,minutes", 1), flags: "--speed 60 --shift 8:00", gives: "to 08:42:00"},
		{table: legsOfCorners("from,to,minutes", 1), flags: "--speed 50", refusal: "travel times already"},
		{table: legsOfCorners("from,to,minutes", 1), flags: "--unit km", refusal: "holds times in min and no lengths"},
		{table: legsOfCorners("from,to,distance,duration", 1, 120), flags: "--shift 8:00", refusal: `column "duration" by the option cost-unit`},
		{table: legsOfCorners("from,to,distance,duration", 1, 120), flags: "--shift 8:00 --cost-unit km,s", gives: "42 km, 84 min"},
		{table: legsOfCorners("InputID,TargetID,Distance,Minutes", 1, 2), flags: "--shift 8:00", gives: "42 units, 84 min"},
		{table: ors, flags: "--shift 8:00", gives: "42 km, 126 min"},
		{table: ors, flags: "--shift 8:00 --speed 30", gives: "42 km, 84 min"},
		{table: ors, flags: "--cost-field DURATION_H --max-length 30", gives: "3.6 h for 72 km"},
		{table: "km,D,A,B,C\nD,0,11,15,10\nA,11,0,10,15\nB,15,10,0,11\nC,10,15,11,0\n", flags: "--unit m", gives: "42000 m"},
	} {
		c.stops, c.flags = bareCorners, "--costs t.csv "+c.flags
		cases = append(cases, c)
	}
	expectReadings(t, cases)

	inFolderWith(t, "s.csv", bareCorners, "ors.csv", ors, "nameless.csv", nameless,
		"fleet.csv", "name,speed_kmh,shift,max_km,cost_per_km\nvan,30,08:00-09:00,30,2\n")
	line := "solve s.csv --fleet fleet.csv --costs "
	for _, table := range []string{"ors.csv", "nameless.csv --cost-unit km"} {
		expectIn(t, geotour(t.Context(), strings.Fields(line+table)...).stdout, "1 stop, 20 km, 40 min from 08:00:00 to 08:40:00, cost 40")
	}
	expectIn(t, geotour(t.Context(), strings.Fields(line+"nameless.csv")...).stderr, `"max_km" has a unit, but the cost table names no unit`)
}

func TestWindowsAreKeptOrRefused(t *testing.T) {
	const day, inTime, unbound = "--speed 40 --shift 07:00-18:00 --vehicles 1", ": D B C A D", "to 08:03:00"
	whole := func(name string) string { return corners(name, "", "14:00-15:00", "08:00-09:00", "11:00-12:00") }
	halves := func(names string) string { return corners(names, ",", "14:00,15:00", "08:00,09:00", "11:00,12:00") }
	var cases []readingCase
	for name := range strings.FieldsSeq("time_windows time_windo opening_hours opening_ho delivery_window time_slot") {
		cases = append(cases, readingCase{stops: whole(name), flags: day, gives: inTime + "\ncolumns of stops: id, x as lon, y as lat, " + name + " as window"})
	}
	for names := range strings.FieldsSeq("start_time,end_time open_time,close_time earliest_time,latest_time earliest_t,latest_tim time_from,time_to") {
		cases = append(cases, readingCase{stops: halves(names), flags: day, gives: inTime})
	}
	twoWindows := corners("window_start,window_end,window_start2,window_end2", ",,,", "06:00,06:30,14:00,15:00", ",,,", ",,,")
	expectReadings(t, append(cases, []readingCase{
		{stops: whole("when"), flags: day, refusal: `column "when" holds times`},
		{stops: whole("notes"), flags: day, refusal: `column "notes" holds times`},
		{stops: whole("when"), flags: day + " --window-field when", gives: inTime},
		{stops: whole("when"), flags: day + " --ignore when", gives: unbound},
		{stops: whole("window"), flags: day + " --ignore stops:window", gives: unbound},
		{stops: whole("when"), gives: "42 units"},
		{stops: whole("when"), flags: "--ignore wen", refusal: `option ignore: there is no column "wen"`},
		{stops: corners("from,to", ",", "840,900", "480,540", "660,720"), flags: "--speed 40", refusal: `"from", "to" hold times`},
		{stops: corners("unloading", "", "5", "10", "5"), flags: day, refusal: `"unloading" holds times`},
		{stops: corners("created,open", "9:00,yes", "9:10,no", "9:20,yes", "9:30,yes"), flags: day, gives: unbound},
		{stops: corners("window", "", "afternoon", "morning", ""), flags: day, refusal: `"afternoon" in column "window"`},
		{stops: twoWindows, flags: day, gives: "from 13:43:30"},
		{stops: corners("window", "", "8:00-9:00; 14:00-15:00", "", ""), flags: day, gives: "from 07:43:30"},
		{stops: corners("window", "", "8:00-9:00 14:00-15:00", "", ""), flags: day, refusal: "has a second window"},
		{stops: corners("window", "8:00-9:00", "14:00-15:00", "", ""), flags: day, refusal: "the first row would be the depot"},
		{stops: corners("window", "", "22:00-06:00", "22:00-06:00", "20:00-07:00"), flags: "--speed 40 --service 10 --shift 04:00-12:00", gives: "3 stops, 42 units, 93 min from 04:00:00"},
		{stops: corners("window", "", "00:00-24:00", "00:00-24:00", "0:00-23:59"), flags: "--speed 40 --service 90 --shift 23:00-06:00 --vehicles 1", gives: "3 stops, 42 units, 333 min"},
	}...))
}

func TestPlainNumbersAreNotTakenForMinutesUnasked(t *testing.T) {
	windows := func(a, b, c string) string { return corners("window", "", a, b, c) }
	var cases []readingCase
	for unit, cells := range map[string][3]string{
		"h": {"14-15", "8-9", "11.5-12"}, "hhmm": {"1400-1500", "800-900", "1130-1200"}, "s": {"50400-54000", "28800-32400", "41400-43200"},
		"unix": {"1774965600-1774969200", "1774944000-1774947600", "1774956600-1774958400"},
	} {
		stops := windows(cells[0], cells[1], cells[2])
		cases = append(cases,
			readingCase{stops: stops, flags: "--speed 40", refusal: "give the option time-unit as " + unit + " or min"},
			readingCase{stops: stops, flags: "--speed 40 --vehicles 1 --time-unit " + unit, gives: "14:16:30"})
	}
	expectReadings(t, append(cases, []readingCase{
		{stops: windows("840-900", "480-540", "480-1020"), flags: "--speed 40 --vehicles 1", gives: "to 856.5"},
		{stops: windows("14.30-15.00", "", ""), flags: "--speed 40 --time-unit h", refusal: "time-unit as h.mm"},
		{stops: windows("14.30-15.00", "", ""), flags: "--speed 40 --time-unit h.mm --vehicles 1", gives: "from 14:13:30"},
		{stops: windows("0.375-0.5", "", ""), flags: "--speed 40", refusal: "a spreadsheet's days"},
		{stops: windows("8:00-12:00", "", ""), flags: "--speed 40 --shift 8-16", refusal: "geotour: option shift:"},
		{stops: windows("8:00-12:00", "9:00-12:00", ""), flags: "--speed 40 --shift 480-1020", refusal: "geotour: option shift:"},
		{stops: bareCorners, flags: "--speed 40 --shift 8-16 --time-unit h", gives: "from 08:00:00 to 09:03:00"},
		{stops: bareCorners, flags: "--speed 40 --max-duration 8", refusal: "write it like 8h or 8min"},
		{stops: corners("service", "", "300", "600", "300"), flags: "--speed 40", refusal: "look like seconds"},
		{stops: corners("service", "", "300", "600", "300"), flags: "--speed 40 --time-unit s", gives: "83 min"},
		{stops: corners("service_s", "", "300", "600", "300"), flags: "--speed 40", gives: "83 min"},
	}...))
}

func TestLoadsAreCountedOrRefused(t *testing.T) {
	loads := func(name string) string { return corners(name, "", "800", "800", "100") }
	both := corners("demand,pickup", ",", "800,5", "800,5", "100,5")
	expectReadings(t, []readingCase{
		{stops: loads("demand_kg"), flags: "--capacity 1000", gives: "2 routes"},
		{stops: loads("Weight (kg)"), flags: "--capacities kg=1000", gives: "2 routes"},
		{stops: loads("poids"), flags: "--capacity 1000", refusal: "name the loads with the option demand-field"},
		{stops: loads("poids"), flags: "--capacity 1000 --demand-field poids", gives: "2 routes"},
		{stops: loads("poids"), flags: "--capacity 1000 --ignore poids", gives: "1 route"},
		{stops: both, flags: "--capacity 1000 --demand-field demand", gives: "demand, pickup"},
		{stops: corners("demand,volume", ",", "1,5", "1,5", "1,5"), flags: "--capacity 9", refusal: `"volume" holds loads`},
		{stops: corners("demand", "900", "500", "400", "0"), flags: "--capacity 1000", refusal: "name the depot with the option depot"},
		{stops: corners("demand", "900", "500", "400", "0"), flags: "--capacity 1000 --depot D", gives: "1 route"},
		{stops: loads("weight"), table: "count,payload\n3,1000\n", flags: "--fleet t.csv", gives: "2 routes"},
		{stops: loads("weight"), table: "count,max_weight,year\n3,1000,2019\n", flags: "--fleet t.csv", gives: "2 routes"},
		{stops: loads("weight"), table: "count,Zuladung\n3,1000\n", flags: "--fleet t.csv", refusal: `ignore as "fleet:Zuladung"`},
		{stops: loads("weight_kg"), table: "count,capacity_t\n3,1\n", flags: "--fleet t.csv", refusal: "not in one unit"},
		{stops: loads("demand"), table: "name,count,capacity\nvan,2,700\ntruck,1,1000\nTotal,3,2400\n", flags: "--fleet t.csv", refusal: `"Total") is a row of totals`},
		{stops: loads("demand"), table: "name,count,capacity\nvan,2,700\ntruck,1,1000\n,3,1700\n", flags: "--fleet t.csv", refusal: "line 4 is a row of totals"},
	})
}

func TestCellsAndRowsAsPeopleSaveThem(t *testing.T) {
	const zeros, blanks = ",D,A,B,C\nD,0,11,15,10\nA,0,0,10,15\nB,0,0,0,11\nC,0,0,0,0\n", ",D,A,B,C\nD,0,11,15,10\nA,,0,10,15\nB,,,0,11\nC,,,,0\n"
	const german = "von;D;A;B;C\nD;0;850;1.400;900\nA;850;0;950;1.350\nB;1.400;950;0;800\nC;900;1.350;800;0\n"
	noPosition := strings.Replace(bareCorners, "B,10,11", "B,NaN,NaN", 1)
	expectReadings(t, []readingCase{
		{stops: bareCorners, table: zeros, flags: "--costs t.csv", refusal: "one half of the cost table is all 0 or empty"},
		{stops: bareCorners, table: blanks, flags: "--costs t.csv", refusal: "one half of the cost table is all 0 or empty"},
		{stops: bareCorners, table: zeros, flags: "--costs t.csv --both-ways", gives: "42 units"},
		{stops: bareCorners, table: blanks, flags: "--costs t.csv --both-ways", gives: "42 units"},
		{stops: bareCorners, table: german, flags: "--costs t.csv", refusal: `"1.400" may be 1400 or 1.400`},
		{stops: bareCorners, table: legsOfCorners("start_vid,end_vid,agg_cost", 1), flags: "--costs t.csv", gives: "42 units"},
		{stops: bareCorners, table: legsOfCorners("de,vers,prix", 1), flags: "--costs t.csv", refusal: "found no header of a cost table"},
		{stops: bareCorners, table: legsOfCorners("de,vers,prix", 1), flags: "--costs t.csv --from-field de --to-field vers", gives: "42 units"},
		{stops: corners("demand", "0", `"1,200"`, "600.5", "450"), flags: "--capacity 2000", gives: "2 routes"},
		{stops: bareCorners, table: "from,to,cost,note\nD,A,,x\nA,B,,x\n", flags: "--costs t.csv", refusal: "every cost is empty"},
		{stops: "id,x,y,service\n,,,s\nD,0,0,\nA,1,0,90\n", flags: "--speed 40", refusal: `line 2 is a row of units, such as "s"`},
		{stops: noPosition, gives: "unserved B: it has no position"},
		{stops: noPosition, table: legsOfCorners("from,to,cost", 1), flags: "--costs t.csv", gives: "42 units (table): 1 route from D through 3 stops;"},
		{stops: `{"type": "FeatureCollection", "features": [
			{"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [0, 0]}},
			{"type": "Feature", "properties": {"demand": 1.234}, "geometry": {"type": "Point", "coordinates": [1, 0]}},
			{"type": "Feature", "properties": {"demand": 150}, "geometry": {"type": "Point", "coordinates": [2, 0]}}]}`, flags: "--capacity 152 --vehicles 1", gives: "load 151.234"},
	})
}

func TestKeywordsOfTSPLIBAreKeptOrRefused(t *testing.T) {
	const nodes = "DIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 10 0\n3 0 10\n"
	expectReadings(t, []readingCase{
		{stops: "TYPE : CVRP\nCAPACITY : 10\nVEHICLES : 1\n" + nodes + "DEMAND_SECTION\n1 0\n2 6\n3 6\nEOF\n", gives: "1 route from 1 through 1 stop, 1 stop unserved"},
		{stops: "SALESMEN : 3\n" + nodes, refusal: `keyword "SALESMEN"`},
		{stops: "SCALE : 100\n" + nodes, refusal: `keyword "SCALE"`},
		{stops: "#SCALE : 100\nSALESMEN : 1\n" + nodes, gives: "34 units"},
	})
}

func TestStrayPositionsDrawAWarning(t *testing.T) {
	for position, want := range map[string]string{"0,0": `0, 0, where geocoders put what they cannot find: line 4 (id "B")`, "9.15,50.1": `swapped: line 4 (id "B")`, "40.4,-3.7": ""} {
		inFolderWith(t, "s.csv", "id,lat,lon\nD,50,9\nA,50.1,9\nB,"+position+"\nC,50,9.15\n")
		got := geotour(t.Context(), "solve", "s.csv")
		if expectIn(t, got.stderr, want); want == "" && got.stderr != "" {
			t.Errorf("%s: %s", position, got.stderr)
		}
	}
}

func TestAOneWayPlanIsNotTakenForARoundTrip(t *testing.T) {
	inFolderWith(t, "s.csv", "id,lat,lon\na,50,9.4\nb,50.1,9\nc,50.2,9.6\nd,50,10\ne,49.9,9.7\n")
	for extension := range strings.FieldsSeq("json geojson csv gpx kml osm tour") {
		path := "plan." + extension
		first := asJSON[plan](t, "solve", "s.csv", "--start", "b", "--end", "d", "-o", path)
		expectIn(t, geotour(t.Context(), "solve", "s.csv", "--initial", path).stderr, `ends at "d" and does not return`)
		if again := asJSON[plan](t, "solve", "s.csv", "--start", "b", "--end", "d", "--initial", path); again.Cost != first.Cost {
			t.Errorf("%s: %v, and then %v", path, first.Cost, again.Cost)
		}
		round := asJSON[plan](t, "solve", "s.csv", "--depot", "b", "-o", path)
		if again := asJSON[plan](t, "solve", "s.csv", "--initial", path); again.Cost != round.Cost {
			t.Errorf("%s: %v, and then %v", path, round.Cost, again.Cost)
		}
	}
}

func TestLandingsTakeTime(t *testing.T) {
	const stops, flight = "id,x,y\nbase,0,0\nfar,200,0\n", "--leg-range 150 --refuel t.csv --speed 200 --shift 08:00-11:00 "
	expectReadings(t, []readingCase{
		{stops: stops, table: "x,y,service\n100,0,31\n", flags: flight, gives: "the route would end at 11:02:00"},
		{stops: stops, table: "x,y,refuel_time\n100,0,20\n", flags: flight, gives: "to 10:40:00"},
		{stops: stops, table: "x,y\n100,0\n", flags: flight + "--refuel-time 0:15", gives: "to 10:30:00"},
		{stops: stops, table: "x,y,window\n100,0,9:00-10:00\n", flags: flight, refusal: `ignore as "refuel:window"`},
		{stops: stops, flags: "--speed 200 --refuel-time 5", refusal: "needs the option leg-range"},
	})
}

func TestWhatOnlyLooksHarmlessIsRefused(t *testing.T) {
	orders := corners("demand", "", "600", "600", "600")
	expectReadings(t, []readingCase{
		{stops: corners("deliver_by", "", "600", "700", "500"), flags: "--speed 40", refusal: `"deliver_by" holds times`},
		{stops: corners("poids", "", "2", "2", "1"), flags: "--capacity 3", refusal: `"poids" holds what may be the loads`},
		{stops: orders, flags: "--capacity 1500 --start D --end C", refusal: "would not be carried"},
		{stops: orders, flags: "--capacity 1500 --depot C", gives: "1 route"},
		{stops: orders, table: "name,capacity,active\nvan,2000,no\ncar,700,yes\n", flags: "--fleet t.csv", refusal: `"active" holds states that differ`},
		{stops: orders, table: "name,capacity,status\nvan,2000,ok\ncar,700,OK\n", flags: "--fleet t.csv", gives: "1 route"},
		{stops: orders, table: "name,capacity\nvan,700\ntruck,1000\nAll,1700\n", flags: "--fleet t.csv", refusal: "is a row of totals"},
	})
}

func TestWhatOnlyDescribesAPlaceIsNoRule(t *testing.T) {
	const recorded = "<ele>90</ele><time>2026-01-03T10:00:00Z</time><cmt>03-JAN-26 10:00:00</cmt></wpt>"
	inFolderWith(t, "s.gpx", `<gpx><wpt lat="50" lon="9">`+recorded+`<wpt lat="50.1" lon="9">`+recorded+"</gpx>")
	expectIn(t, geotour(t.Context(), "solve", "s.gpx", "--speed", "40", "--capacity", "5").stdout, "1 route")
	expectReadings(t, []readingCase{
		{stops: corners("elevation_ft", "364", "1487", "53", "157"), flags: "--capacity 50", gives: "42 units"},
		{stops: corners("age_group", "", "5-7", "8-12", "2-4"), flags: "--speed 40", gives: "42 units"},
	})
}
