package main

import (
	"encoding/csv"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

type fleetVerdict struct {
	Cost       float64
	StatedCost float64 `json:"stated_cost"`
	Unserved   []any
	Warnings   []string
}

func TestCheckReproducesThePublishedFleetPlans(t *testing.T) {
	for folder, rounding := range map[string]string{"vrptw": "dimacs", "mdvrptw": "thousandths", "hfvrp": "none"} {
		list := testkit.Data(t, folder+"/best.csv")
		records, err := csv.NewReader(strings.NewReader(contentOf(t, list))).ReadAll()
		if err != nil || len(records) < 3 {
			t.Fatal(records, err)
		}
		for _, record := range records[1:] {
			name := filepath.Join(filepath.Dir(list), record[0])
			got := asJSON[fleetVerdict](t, "check", name+".vrp", name+".sol", "--rounding", rounding)
			best, _ := strconv.ParseFloat(record[1], 64)
			if !(math.Abs(got.Cost-best) <= 0.005) || got.StatedCost != best || len(got.Warnings)+len(got.Unserved) > 0 {
				t.Errorf("%s: got %+v, want %v", name, got, best)
			}
		}
	}
}

func TestSolutionsOfFleetFilesKeepTheirVehicles(t *testing.T) {
	for name, vehicles := range map[string]int{"vrptw/C101": 25, "mdvrptw/PR11A": 40, "hfvrp/X303-FSMFD": 906} {
		file, sol := testkit.Data(t, name+".vrp"), filepath.Join(t.TempDir(), "plan.sol")
		solved := asJSON[fleetVerdict](t, "solve", file, "--iterations", "500", "-o", sol)
		if got := asJSON[fleetVerdict](t, "check", file, sol); math.Abs(got.Cost-solved.Cost) > 1e-6 || strings.Count(contentOf(t, sol), "Route") != vehicles {
			t.Errorf("%s: got %+v, want %+v and %d routes", name, got, solved, vehicles)
		}
	}
}

const (
	orders = "id;x;y;kg;service\nhome;0;0;;\na;3;0;0,5;1,5\nb;3;4;1,25;NA\nc;0;4;9;0\n"
	// 3 + 4 + 5 units at 1.5 a unit and a minute each, and 1.5 minutes of service.
	vanPlan = "route 2 (van), 2 stops, 12 units, load 1.75, 13.5 min from 08:00:00 to 08:13:30, cost 18: "
)

func TestFleetFilesAsUsersSaveThem(t *testing.T) {
	for _, fleet := range []string{
		"name,capacity_kg,cost_per_distance\ntruck,1.75,9\nvan,1.75,1.5\n",
		"\ufeffVehicles\r\n\r\nName;Capacity (kg);Cost per distance\r\ntruck;1,75;9\r\n;;\r\n# sold\r\nvan;1,75;1,5\r\n",
		"Vehicles\t\t\t\nVEHICLE\tDEPOT\tKG CAPACITY\tUNIT COST\ntruck\thome\t1.75\t9\nvan\thome\t1.75\t1.5\n",
	} {
		inFolderWith(t, "orders.csv", orders, "fleet.csv", fleet)
		problem := []string{"orders.csv", "--metric", "plane", "--fleet", "fleet.csv", "--speed", "60", "--shift", "8:00-9:00", "--where", "id!=z"}
		got := geotour(t.Context(), append([]string{"solve", "-o", "plan.kml"}, problem...)...)
		expectIn(t, got.stdout+got.stderr, "cost 18 for 12 units (plane): 1 route from home through 2 stops, 1 stop unserved", vanPlan,
			"1 vehicle idle: 1 (truck)", "unserved c: impossible even alone, because its demand of 9")
		expectIn(t, geotour(t.Context(), append(append([]string{"check"}, problem...), "plan.kml")...).stdout, "cost 18 for 12 units", "keeps every rule")
	}
}

func TestVehiclesStartAtTheirPositions(t *testing.T) {
	for _, fleet := range []string{
		"x,y\n3,-1\n",
		`{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"count":1},"geometry":{"type":"Point","coordinates":[3,-1]}}]}`,
	} {
		inFolderWith(t, "a.csv", rectangle, "fleet", fleet)
		got := geotour(t.Context(), strings.Fields("solve a.csv --metric plane --fleet fleet --open")...)
		expectIn(t, got.stdout, `11 units (plane): 1 route from "base 1" to anywhere through 4 stops`, `: "base 1" a home c b`+"\n")
	}
}

func TestEndsInTheTextAndTheReport(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle)
	for flags, want := range map[string]string{
		"--open":             "10 units (plane): 1 route from anywhere to anywhere through 4 stops",
		"--start a --end b":  "10 units (plane): 1 route from a to b through 2 stops",
		"--end b":            "1 route from anywhere to b through 3 stops",
		"--depot home,b":     "through 2 stops",
		"--depot home,a,b,c": "0 routes through 0 stops",
	} {
		for _, command := range []string{"solve", "compare -o r.html --pair a,b"} {
			got := geotour(t.Context(), strings.Fields(command+" a.csv --metric plane "+flags)...)
			if expectIn(t, got.stdout, want); got.code != exitOK {
				t.Errorf("%s %s: %+v", command, flags, got)
			}
		}
	}
	geotour(t.Context(), strings.Fields("compare a.csv --depot home,a,b,c -o r.html")...)
	expectIn(t, contentOf(t, "r.html"), "4 depots", "4 vehicles idle")
}

func TestCheckAsksForThePlansDepots(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle, "plan.csv", "vehicle,order,id\n1,0,home\n1,1,a\n1,2,home\n2,0,b\n2,1,c\n2,2,b\n")
	expectIn(t, geotour(t.Context(), "check", "a.csv", "plan.csv").stderr, `route 2 starts and ends at "b", which is no depot`)
	expectIn(t, geotour(t.Context(), "check", "a.csv", "plan.csv", "--depot", "home,b").stdout, "keeps every rule")
}

func TestReasonNamesTheDepotThatCloses(t *testing.T) {
	inFolderWith(t, "a.csv", "id,x,y,window\nhome,0,0,8:00-9:00\na,40,0,\n")
	got := geotour(t.Context(), strings.Fields("solve a.csv --metric plane --speed 60 --shift 8:00-17:00")...)
	expectIn(t, got.stdout, `would end at 09:20:00, and the shift ends at 09:00:00, when the window of "home" closes`)
}

func TestBadFleets(t *testing.T) {
	for fleet, want := range map[string]string{
		"name,count\n":                   "there are no vehicles",
		"Fahrzeug,Anzahl\nLkw,2\n":       `no header with a fleet's columns`,
		"name,capacity\nvan,\"1,200\"\n": `line 2: column "capacity": "1,200" may be 1200 or 1.200`,
		"capacity\n5\nlots\n":            `line 3: "lots" in column "capacity" is not a number`,
		"name,depot\nvan,z\n":            `no stop has the id "z"`,
		"Route #1: 1\n":                  "a fleet is a table",
	} {
		inFolderWith(t, "a.csv", rectangle, "fleet.csv", fleet)
		got := geotour(t.Context(), "solve", "a.csv", "--fleet", "fleet.csv")
		if expectIn(t, got.stderr, want); got.code != exitBadInput {
			t.Errorf("%q: %+v", fleet, got)
		}
	}
	expectIn(t, geotour(t.Context(), "solve", "a.csv", "--fleet", "fleet.csv", "-o", "fleet.csv").stderr, "it is the input")
}
