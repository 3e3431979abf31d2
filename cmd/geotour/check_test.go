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
