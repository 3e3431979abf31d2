package main

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"

	"geotour/internal/testkit"
)

// travelled is the JSON of solve or matrix where legs are not straight.
type travelled struct {
	Cost, Length float64
	CostUnit     string  `json:"cost_unit"`
	TravelTime   float64 `json:"travel_time"`
	Routes       []struct {
		Stops, Path []string
		Legs        []float64
		Landings    []int
	}
	Unserved, Unreachable []struct{ ID, Reason string }
	Snaps                 []struct {
		ID       string
		Distance float64
	}
	Stages   []struct{ Name, Backend string }
	Warnings []string
}

func travel(t *testing.T, args string, more ...string) travelled {
	t.Helper()
	return asJSON[travelled](t, append(strings.Fields(args), more...)...)
}

// reasons has a line for each place that is left out.
func (r travelled) reasons() (text string) {
	for _, left := range slices.Concat(r.Unserved, r.Unreachable) {
		text += left.ID + ": " + left.Reason + "\n"
	}
	return text
}

func expectNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-4*want) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

// drawnLine returns the routes in tour.geojson.
func drawnLine(t *testing.T) (line orb.MultiLineString) {
	t.Helper()
	var routes geojson.FeatureCollection
	if err := json.Unmarshal([]byte(contentOf(t, "tour.geojson")), &routes); err != nil {
		t.Fatal(err)
	}
	for _, route := range routes.Features {
		parts, _ := route.Geometry.(orb.MultiLineString)
		line = append(line, parts...)
	}
	return line
}

func expectValid(t *testing.T, args string, cost float64) {
	t.Helper()
	expectNear(t, args, travel(t, "check "+args).Cost, cost)
}

// A wall stands between A and B, which makes their way 5 + 2 + 5. C is in the wall, and D in a court.
const (
	walledStops = "id,x,y\nA,-4,0\nB,4,0\nC,0,0\nD,25,25\n"
	walls       = "name,WKT\nwall,\"POLYGON((-1 -4,1 -4,1 9,-1 9,-1 -4))\"\n" +
		"court,\"POLYGON((20 20,30 20,30 30,20 30,20 20),(22 22,28 22,28 28,22 28,22 22))\"\n"
	walled = " stops.csv --metric plane --avoid walls.csv"
)

func TestADetourCountsAndIsDrawn(t *testing.T) {
	inFolderWith(t, "stops.csv", walledStops, "walls.csv", walls, "fields.csv", "id,x,y\nF,0,-7.5\n", "all.sol", "Route #1: 1 2\n")
	r := travel(t, "solve -o tour.geojson --backend cpu"+walled)
	expectNear(t, "the cost", r.Cost, 24)
	expectNear(t, "the line", planar.Length(drawnLine(t)), 24)
	expectIn(t, r.reasons(), `C: it lies inside the area "wall"`, `D: areas to avoid enclose it, or enclose "A"`)
	if !slices.Contains(r.Stages, struct{ Name, Backend string }{"detours", "cpu"}) {
		t.Errorf("the stages are %v", r.Stages)
	}
	expectValid(t, walled+" tour.geojson", 24)
	expectIn(t, geotour(t.Context(), strings.Fields("check"+walled+" all.sol")...).stdout, "no cost", `cannot be reached: "C" (it lies inside`)
	expectIn(t, travel(t, "solve --max-length 20"+walled).reasons(), "B: impossible even alone, because the trip there and back, 24.000")
	if wider := travel(t, "solve --clearance 1"+walled); wider.Cost < 26 {
		t.Errorf("with a clearance the cost is %g", wider.Cost)
	}

	expectIn(t, travel(t, "solve --leg-range 11"+walled).reasons(), "B: it is beyond the leg range of 11", "D: areas to avoid enclose it")
	r = travel(t, "solve --leg-range 11 --refuel fields.csv -o tour.geojson"+walled)
	if route := r.Routes[0]; r.Cost != 34 || strings.Join(route.Path, "") != "AFBFA" || !slices.Equal(route.Landings, []int{1, 3}) ||
		!slices.Equal(route.Legs, []float64{8.5, 8.5, 8.5, 8.5}) || planar.Length(drawnLine(t)) != 34 {
		t.Errorf("got %+v", r)
	}

	r = travel(t, "matrix -o m.csv --leg-range 11 --refuel fields.csv"+walled)
	expectIn(t, contentOf(t, "m.csv"), "InputID,TargetID,Distance\nA,B,17.000000\nA,C,\nA,D,\n")
	expectIn(t, r.reasons(), "C: it lies inside", "D: areas to avoid enclose it")
}

func TestLandingsAreMarkedInEveryFormatAndAreNoStops(t *testing.T) {
	inFolderWith(t, "stops.csv", "id,lon,lat,note\nA,0,0,a\nB,3,0,b\n", "fields.csv", "code,lon,lat,fuel\nF,1,0,yes\nG,2,0,yes\nH,1.5,0,no\n")
	const job = "stops.csv --leg-range 170 --refuel fields.csv --refuel-where fuel=yes --refuel-id-field code --speed 200 "
	const cost = 6 * 111.319491 // degrees of the equator
	for file, want := range map[string]string{
		"p.csv": "\n1,,F,1,0,111.319491,111.319491,km,,33.395847,0,33.395847,1,\n", "p.gpx": "<name>G</name><type>refuel</type></rtept>",
		"p.kml": `<Data name="refuel"><value>1</value>`, "p.osm": `k="geotour:refuel" v="1"`, "p.geojson": `"path":["A","F","G","B","G","F","A"]`,
		"p.json": `"landings":[1,2,4,5]`,
	} {
		expectIn(t, geotour(t.Context(), strings.Fields("solve "+job+"-o "+file)...).stdout, "4 landings to refuel", "A [F] [G] B [G] [F] A")
		expectIn(t, contentOf(t, file), want)
		expectValid(t, job+file, cost)
	}
	expectIn(t, travel(t, "solve "+job+"--max-length 600").reasons(), "B: impossible even alone")
}

func TestTheRangeThatWouldConnect(t *testing.T) {
	world := testkit.Data(t, "airports/world.csv.gz")
	const major = " --where type=large_airport,medium_airport --method savings"
	r := travel(t, "solve --where country=DE --leg-range 103"+major, world)
	expectIn(t, strings.Join(r.Warnings, "\n"), "a leg range of 103.341 km would connect all stops")
	if len(r.Routes) != 1 || len(r.Unserved) != 3 || slices.Max(r.Routes[0].Legs) > 103 {
		t.Errorf("got %+v", r)
	}
	if r = travel(t, "solve --where country=DE --leg-range 103.341"+major, world); len(r.Routes) != 1 || len(r.Unserved) > 0 {
		t.Errorf("got %+v", r)
	}
	r = travel(t, "solve --where id=SCEL,SCIP,SCCI --depot SCEL --unit nm --leg-range 1400 --refuel-where type=large_airport,medium_airport --refuel", world, world)
	expectIn(t, r.reasons(), "SCIP: it is beyond the leg range of 1400 nm", "is 1405.", "nm away")
}

// From A to B the lane is 4 km at 20 km/h, and the bypass 10 km at 100 km/h. The spur is one-way, the isle
// apart, and the bridge crosses the lane without a vertex.
const (
	roadStops = "id,x,y\nA,0,-30\nB,4000,0\nspur,4000,-9000\nisle,50000,0\nbridge,2000,-5000\nfar,0,-90000\n"
	roadLines = `{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"dir":"B","kmh":20},"geometry":{"type":"LineString","coordinates":[[0,0],[4000,0]]}},
{"type":"Feature","properties":{"dir":"no","kmh":100},"geometry":{"type":"LineString","coordinates":[[0,0],[0,3000],[4000,3000],[4000,0]]}},
{"type":"Feature","properties":{"dir":"F","kmh":null},"geometry":{"type":"LineString","coordinates":[[4000,0],[4000,-9000]]}},
{"type":"Feature","properties":{"dir":"maybe"},"geometry":{"type":"LineString","coordinates":[[50000,0],[60000,0]]}},
{"type":"Feature","properties":{},"geometry":{"type":"LineString","coordinates":[[2000,1000],[2000,-5000]]}}]}`
	byRoad = " stops.csv --metric plane --unit km --roads roads.geojson --direction-field dir --speed-field kmh"
)

func TestRoadsGiveLengthsTimesAndCauses(t *testing.T) {
	inFolderWith(t, "stops.csv", roadStops, "roads.geojson", roadLines)
	r := travel(t, "solve -o tour.geojson"+byRoad)
	if r.Cost != 8 || r.CostUnit != "km" || r.TravelTime != 24 || r.Snaps[0].Distance != 0.03 || r.Snaps[5].Distance < 81 || planar.Length(drawnLine(t)) != 8000 {
		t.Errorf("got %+v", r)
	}
	expectIn(t, r.reasons(), "spur: one-way roads", "isle: its road is on an island", "bridge: its road is on an island", "far: the nearest road is 81.099 km away, beyond the snapping limit of 1 km")
	expectIn(t, strings.Join(r.Warnings, "\n"), `1 of the 5 road features: unknown direction ("maybe")`)
	for flags, want := range map[string][3]float64{ // cost, length and minutes
		"--strategy fastest":                       {12, 20, 12},
		"--strategy fastest --method exact":        {12, 20, 12},
		"--strategy fastest --method genetic":      {12, 20, 12},
		"--strategy fastest --max-length 20":       {12, 20, 12},
		"--strategy fastest --max-length 19":       {0, 0, 0},
		"--strategy fastest --cost-per-distance 3": {60, 20, 12},
		"--strategy fastest --max-duration 12min":  {12, 20, 12},
		"--max-duration 23":                        {0, 0, 0},
		"--max-duration 29 --service 5":            {8, 8, 24},
		"--speed 4":                                {8, 8, 120},
		"--start A":                                {13, 13, 22.8}, // down the spur at 50 km/h
		"--open":                                   {4, 4, 12},
	} {
		r := travel(t, "solve -o tour.json "+flags+byRoad)
		if got := [3]float64{r.Cost, r.Length, r.TravelTime}; got != want {
			t.Errorf("%s gives %v, want %v", flags, got, want)
		}
		if !strings.Contains(flags, "method") && r.Cost > 0 {
			expectValid(t, flags+byRoad+" tour.json", r.Cost)
		}
	}
	text := geotour(t.Context(), strings.Fields("compare --strategy fastest --backends cpu,mcpu --pair A,B -o report.html"+byRoad)...)
	expectIn(t, text.stdout, "12 min for 20 km (plane, by road)", "road legs", "10 km")
	expectIn(t, contentOf(t, "report.html"), " min</b> for 20")
}

func TestADepotThatIsCutOffTakesTheBlame(t *testing.T) {
	inFolderWith(t, "stops.csv", roadStops, "roads.geojson", roadLines)
	expectIn(t, travel(t, "solve --depot isle"+byRoad).reasons(), `A: "isle" is cut off: its road is on an island`, "bridge: its road is on an island")
	expectIn(t, travel(t, "solve --depot spur"+byRoad).reasons(), `B: "spur" is cut off: one-way roads`)
}

func TestAnEndThatCannotBeReachedIsRefused(t *testing.T) {
	inFolderWith(t, "stops.csv", roadStops, "roads.geojson", roadLines)
	for flags, want := range map[string]string{
		"--start A --end isle" + byRoad:                            `the end, "isle", cannot be reached from the start, "A": its road is on an island`,
		"--start spur --end A" + byRoad:                            `"spur" is cut off: one-way roads`,
		"--start A --end B stops.csv --metric plane --leg-range 9": "would connect it",
	} {
		got := geotour(t.Context(), strings.Fields("solve "+flags)...)
		if expectIn(t, got.stderr, want); got.code != 2 {
			t.Errorf("%s gives %d", flags, got.code)
		}
	}
	expectNear(t, "the way down the spur", travel(t, "solve --start A --end spur"+byRoad).Cost, 13)
}

func TestCheckSaysHowLegsRun(t *testing.T) {
	inFolderWith(t, "stops.csv", roadStops, "roads.geojson", roadLines)
	travel(t, "solve -o tour.json"+byRoad)
	expectIn(t, geotour(t.Context(), strings.Fields("check"+byRoad+" tour.json")...).stdout, "8 km (plane, by road)")
}

func TestWindowsNeedNoSpeedOnRoads(t *testing.T) {
	inFolderWith(t, "stops.csv", "id,x,y,window\nA,0,0,\nB,4000,0,0-10\n", "roads.geojson", roadLines)
	expectIn(t, travel(t, "solve --time-unit min"+byRoad).reasons(), "its window closes at minute 10, and a vehicle that leaves at minute 0 arrives at minute 12")
	expectNear(t, "the cost", travel(t, "solve --time-unit min --strategy fastest"+byRoad).Cost, 12)
}

func TestMatricesByRoad(t *testing.T) {
	inFolderWith(t, "stops.csv", "id,x,y\nnone,,\n"+roadStops[len("id,x,y\n"):], "roads.geojson", roadLines, "to.csv", "id,x,y\nnone,,\nT,1000,0\nU,1000,3000\n")
	for flags, want := range map[string]string{
		"":                                "\nA,none,\nA,B,4.000000\nA,spur,13.000000\nA,isle,\nA,bridge,\nA,far,\nB,none,\n",
		"--strategy fastest":              "\nA,B,10.000000,6.000000\nA,spur,19.000000,16.800000\nA,isle,,\n",
		"--values time --form square":     "\nspur,,,,0.000000,,,\n",
		"--nearest 1":                     "Distance\nA,B,4.000000\nB,A,4.000000\n",
		"--within 9 --values both":        "Distance,Minutes\nA,B,4.000000,12.000000\nB,A,4.000000,12.000000\nB,spur,9.000000,10.800000\n",
		"--within 11 --values time":       "TargetID,Minutes\nB,spur,10.800000\n",
		"--targets to.csv":                "\nA,none,\nA,T,1.000000\nA,U,4.000000\n",
		"--targets to.csv --form summary": "\nA,2.500000,1.500000,1.000000,4.000000\n",
		"--targets to.csv --nearest 1":    "\nA,T,1.000000\nB,T,3.000000\n",
		"--targets to.csv --nearest 1 --strategy fastest": "\nA,U,4.000000,2.400000\n",
	} {
		r := travel(t, "matrix -o m.csv "+flags+byRoad)
		expectIn(t, contentOf(t, "m.csv"), want)
		expectIn(t, r.reasons(), "isle: its road is on an island", "far: the nearest road")
	}
	travel(t, "matrix -o m.npy"+byRoad)
	expectNear(t, "the cost by the array", travel(t, "solve stops.csv --metric plane --costs m.npy").Cost, 8)
}

func TestRoadsOfOpenStreetMap(t *testing.T) {
	roads := testkit.Data(t, "roads/liechtenstein.osm.pbf")
	inFolderWith(t, "stops.csv", "id,lat,lon\nVaduz,47.141,9.521\nSchaan,47.165,9.509\nBalzers,47.067,9.503\nZurich,47.377,8.54\n")
	car, foot := travel(t, "solve stops.csv --roads", roads), travel(t, "solve stops.csv --profile foot --roads", roads)
	expectIn(t, car.reasons(), "Zurich: the nearest road is 7", "km away, beyond the snapping limit of 1 km")
	if car.Cost < 22 || car.Cost > 28 || car.TravelTime > 60 {
		t.Errorf("by car: %+v", car)
	}
	expectNear(t, "the minutes on foot", foot.TravelTime, foot.Length*12)
}

func TestWaysToTravelThatAreRefused(t *testing.T) {
	inFolderWith(t, "stops.csv", walledStops, "walls.csv", walls, "roads.geojson", roadLines, "costs.csv", "from,to,cost\nA,B,1\n")
	for flags, want := range map[string]string{
		"solve --avoid walls.csv --depot C":                        `the depot, "C", cannot be used: it lies inside the area "wall"`,
		"solve --avoid walls.csv --start A --end C":                `the end, "C", cannot be used`,
		"solve --roads roads.geojson --depot D --snap-limit 9":     `the depot, "D", cannot be used: the nearest road is 25 units away`,
		"solve --roads roads.geojson --avoid walls.csv":            "roads and avoid do not go together",
		"matrix -o m.csv --roads roads.geojson --leg-range 5":      "roads does not go with leg-range",
		"solve --avoid walls.csv --costs costs.csv":                "option avoid: a cost table",
		"solve --avoid walls.csv --rounding nearest":               "does not go with the rounding nearest",
		"solve --refuel stops.csv":                                 "option refuel needs the option leg-range",
		"solve --leg-range 5 --refuel-where id=A":                  "need the option refuel",
		"solve --clearance 1":                                      "option clearance needs areas",
		"solve --strategy fastest":                                 "option strategy needs the option roads",
		"solve --roads roads.geojson --strategy fastest --speed 9": "leave the speed out",
		"matrix -o m.npy --roads roads.geojson --values both":      "no room for both",
		"solve --avoid stops.csv":                                  "option avoid: ",
		"solve --avoid walls.csv -o walls.csv":                     "it is the input",
	} {
		got := geotour(t.Context(), strings.Fields(flags+" stops.csv --metric plane")...)
		if expectIn(t, got.stderr, want); got.code != 2 {
			t.Errorf("%s gives %d", flags, got.code)
		}
	}
}

func TestTheLinesOfAMatrixAreAsLongAsItsDistances(t *testing.T) {
	inFolderWith(t, "stops.csv", "id,x,y\nA,0,0\nB,10,0\nC,5,4\nD,90,90\n", "targets.csv", "id,x,y\nT,10,1\nU,0,1\n",
		"wall.csv", "wkt\n\"POLYGON((4 -9,6 -9,6 2,4 2,4 -9))\"\n",
		"roads.geojson", `{"type":"LineString","coordinates":[[0,0],[0,1],[0,4],[5,4],[10,4],[10,1],[10,0]]}`)
	for _, way := range []string{"", "--avoid wall.csv", "--leg-range 7", "--avoid wall.csv --leg-range 7 --targets targets.csv",
		"--roads roads.geojson --snap-limit 1 --strategy fastest --targets targets.csv"} {
		asJSON[any](t, strings.Fields("matrix stops.csv --metric plane -o lines.geojson "+way)...)
		ranks := map[any][]any{}
		for _, f := range testkit.Must(geojson.UnmarshalFeatureCollection([]byte(contentOf(t, "lines.geojson")))).Features {
			ranks[f.Properties["InputID"]] = append(ranks[f.Properties["InputID"]], f.Properties["rank"])
			if distance, hasWay := f.Properties["Distance"].(float64); hasWay != (f.Geometry != nil) ||
				hasWay && math.Abs(planar.Length(f.Geometry)-distance) > 1e-5 {
				t.Errorf("%s: %v has the line %v", way, f.Properties, f.Geometry)
			}
		}
		if ranks["A"][0] != 2.0 || ranks["A"][1] != 1.0 {
			t.Errorf("%s: the ranks are %v", way, ranks)
		}
	}
}
