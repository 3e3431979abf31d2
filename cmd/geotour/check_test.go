package main

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

func TestCheckTakesWhatSolveWrites(t *testing.T) {
	inFolderWith(t)
	problem := []string{"--depot", "EDDM", "--max-length", "900", "--where", "type=large_airport", germany}
	for extension := range strings.FieldsSeq(".geojson .csv .gpx .kml .osm .tour .sol .json") {
		solved := asJSON[plan](t, append([]string{"solve", "--iterations", "200", "-o", "plan" + extension}, problem...)...)
		checked := asJSON[plan](t, append(append([]string{"check"}, problem...), "plan"+extension)...)
		if checked.Cost != solved.Cost || len(checked.Routes) != len(solved.Routes) || len(checked.Unserved) != len(solved.Unserved) || len(checked.Warnings) > 0 {
			t.Errorf("%s: checked %+v, solved %+v", extension, checked, solved)
		}
	}
}

func TestCheckFailsAPlanThatBreaksRules(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle, "plan.sol", "Route #1: 1 2\nCost 11\n")
	got := geotour(t.Context(), "check", "a.csv", "plan.sol", "--metric", "plane", "--max-stops", "1")
	want := "12 units (plane): 1 route through 2 stops\nbroken: route 1 has 2 stops, over the limit of 1\nbroken: stops on no route: \"c\"\n"
	if got.code != exitFailure || got.stdout != want {
		t.Errorf("got %+v", got)
	}
	expectIn(t, got.stderr, "says that it costs 11, but it costs 12 units", "plan.sol is not a valid plan")
}

func TestCheckReproducesPublishedCosts(t *testing.T) {
	for _, set := range []struct{ folder, costs, plans, problems string }{
		{"cvrplib", "best.csv", ".sol", ".vrp"},
		{"tsplib", "optima.csv", ".opt.tour", ".tsp"},
	} {
		folder, published := testkit.Data(t, set.folder), map[string]float64{}
		for line := range strings.Lines(contentOf(t, filepath.Join(folder, set.costs))) {
			name, cost, _ := strings.Cut(strings.TrimSpace(line), ",")
			published[name], _ = strconv.ParseFloat(cost, 64)
		}
		plans, _ := filepath.Glob(filepath.Join(folder, "*"+set.plans+"*"))
		if len(plans) == 0 {
			t.Errorf("there are no plans in %s", folder)
		}
		for _, path := range plans {
			name, packed, _ := strings.Cut(filepath.Base(path), set.plans)
			got := asJSON[plan](t, "check", filepath.Join(folder, name+set.problems+packed), path)
			if got.Cost != published[name] || len(got.Warnings) > 0 {
				t.Errorf("%s: got %v %v, want %v", name, got.Cost, got.Warnings, published[name])
			}
		}
	}
}

func TestEveryTSPLIBProblemGetsAPlausibleTour(t *testing.T) {
	folder := testkit.Data(t, "tsplib")
	for line := range strings.Lines(contentOf(t, filepath.Join(folder, "optima.csv"))) {
		name, cost, _ := strings.Cut(strings.TrimSpace(line), ",")
		optimum, _ := strconv.ParseFloat(cost, 64)
		files, _ := filepath.Glob(filepath.Join(folder, name+".*tsp*"))
		for _, file := range files {
			if got := asJSON[plan](t, "solve", file, "--method", "savings").Cost; got < optimum || got > 1.5*optimum {
				t.Errorf("%s: got %v, and the optimum is %v", name, got, optimum)
			}
		}
	}
}

// The plugin's stops in order, after a planner has given c to the van. The stops have a column route of their own.
const editedLayer = `id,route,stop_id,route_2,vehicle,order,role,leg,reason,locked,oldroute,oldorder
home,x,home,1,Van,0,depot,0,,,1,0
a,x,a,1,Van,1,stop,3,,,1,1
a,x,a,1,Van,,break,0,,,1,
home,x,home,1,Van,2,depot,3,,,1,2
home,x,home,2,Bus,0,depot,0,,,2,0
b,x,b,2,Bus,1,stop,5,,,2,1
c,x,c,2,Van,2,stop,3,,,2,2
home,x,home,2,Bus,3,depot,4,,,2,3
`

func TestCheckTakesThePluginsLayerAsEdited(t *testing.T) {
	var features []string
	names := strings.Split(strings.Fields(editedLayer)[0], ",")
	for _, row := range strings.Fields(editedLayer)[1:] {
		var members []string
		for k, cell := range strings.Split(row, ",") {
			members = append(members, strconv.Quote(names[k])+":"+strings.Replace(strconv.Quote(cell), `""`, "null", 1))
		}
		features = append(features, `{"properties":{`+strings.Join(members, ",")+`}}`)
	}
	inFolderWith(t, "a.csv", "id,x,y,demand\nhome,0,0,\na,3,0,1\nb,3,4,1\nc,0,4,1\n", "fleet.csv", "name,capacity\nVan,1\nBus,2\n",
		"plan.csv", editedLayer, "plan.geojson", `{"features":[`+strings.Join(features, ",")+`]}`,
		"lines.geojson", `{"features":[{"properties":{"route":1,"stops":3,"length":12}}]}`)
	check := func(plan string) outcome {
		return geotour(t.Context(), "check", "a.csv", plan, "--metric", "plane", "--fleet", "fleet.csv", "-o", "crew.html", "-o", "now.csv")
	}
	for _, plan := range []string{"plan.csv", "plan.geojson"} {
		got := check(plan)
		expectIn(t, got.stdout, "22 units (plane): 2 routes through 3 stops", `"c" leaves route 2 and is now stop 2 of route 1`, "broken: route 1 carries 2")
		expectIn(t, contentOf(t, "crew.html"), "Broken rule: route 1 carries 2")
		expectIn(t, contentOf(t, "now.csv"), `1,2,c,0,4,5,8,units,,Van,2,0,"route 1 carries 2`)
		if got.code != exitFailure {
			t.Errorf("got %+v", got)
		}
	}
	expectIn(t, check("lines.geojson").stderr, "give the stops in order")
}
