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

// richerSets have a folder, the extensions of problems and of plans, and a small problem.
var richerSets = [][4]string{
	{"vrpb", ".vrp", ".sol", "X-n101-50-k13"}, {"pcvrptw", ".vrp", ".sol", "C2_10_7"},
	{"mtvrptwr", ".vrp", ".sol", "R205R0.5"}, {"sdvrptw", ".vrp", ".sol", "PR01"},
	{"gvrp", ".vrp", ".sol", "M-n101-k10-C34-V4"}, {"vrpspd", ".vrpspd", ".tour", "r101"}, {"lilim", ".txt", ".sol", "lr112"},
}

func TestCheckReproducesThePublishedPlansOfRicherSets(t *testing.T) {
	expectCost := func(problem, plan string, best float64) {
		if got := asJSON[fleetVerdict](t, "check", problem, plan); !(math.Abs(got.Cost-best) <= 0.005) || len(got.Warnings) > 0 {
			t.Errorf("%s: got %v %v, want %v", problem, got.Cost, got.Warnings, best)
		}
	}
	for _, set := range richerSets {
		list := testkit.Data(t, set[0]+"/best.csv")
		for _, record := range testkit.Must(csv.NewReader(strings.NewReader(contentOf(t, list))).ReadAll())[1:] {
			name := filepath.Join(filepath.Dir(list), record[0])
			expectCost(name+set[1], name+set[2], testkit.Must(strconv.ParseFloat(record[1], 64)))
		}
	}
	expectCost(testkit.Data(t, "lilim/lrc206.vrp"), testkit.Data(t, "lilim/lrc206.sol"), 1159.03)
}

func TestSolutionsOfRicherSetsReadBack(t *testing.T) {
	// One vehicle has to reload between its two stops.
	inFolderWith(t, "trips.vrp", "DIMENSION: 3\nVEHICLES: 1\nCAPACITY: 5\nEDGE_WEIGHT_TYPE: EUC_2D\n"+
		"NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 4 0\nDEMAND_SECTION\n1 0\n2 4\n3 4\nVEHICLES_RELOAD_DEPOT_SECTION\n1 1\n")
	readBack := func(file string) float64 {
		solved := asJSON[fleetVerdict](t, "solve", file, "--iterations", "300", "-o", "plan.sol", "-o", "plan.tour")
		for _, plan := range []string{"plan.sol", "plan.tour"} {
			if got := asJSON[fleetVerdict](t, "check", file, plan); math.Abs(got.Cost-solved.Cost) > 1e-6 || len(got.Warnings) > 0 {
				t.Errorf("%s, %s: got %v %v, want %v", file, plan, got.Cost, got.Warnings, solved.Cost)
			}
		}
		return solved.Cost
	}
	if got := readBack("trips.vrp"); got != 2*3+2*4 {
		t.Errorf("the two trips cost %v", got)
	}
	for _, set := range richerSets {
		readBack(testkit.Data(t, set[0]+"/"+set[3]+set[1]))
	}
}
