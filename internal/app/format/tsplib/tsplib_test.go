package tsplib_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

func TestCVRPLIB(t *testing.T) {
	for _, content := range []string{filetest.SmallCVRP, "SCALE: 1\n" + filetest.SmallCVRP, "VEHICLES: any\n" + filetest.SmallCVRP, strings.ToLower(filetest.SmallCVRP), strings.ReplaceAll(filetest.SmallCVRP, "\n", "\r")} {
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "small", content), solve.Options{}))
		want := input.Stated{Rounding: geo.RoundNearest, Depot: 1, Capacity: 10, MaxLength: 99}
		if filetest.Spell(in) != "1@0,0 2@3,4 3@6,8" || !reflect.DeepEqual(in.Stated, want) || !slices.Equal(in.Column("demand").Numbers, []float64{4, 0, 7}) {
			t.Errorf("got %s, %+v, %v", filetest.Spell(in), in.Stated, in.Columns)
		}
	}
}

func TestEveryMatrixLayout(t *testing.T) {
	want := []float64{0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0}
	for layout, weights := range map[string]string{
		"FULL_MATRIX":    "9999 1 2 3 1 9999 4 5\n2 4 9999 6 3 5 6 9999",
		"UPPER_ROW":      "1 2 3 4 5 6",
		"LOWER_ROW":      "1 2 4 3 5 6",
		"UPPER_DIAG_ROW": "0 1 2 3 0 4 5 0 6 0",
		"LOWER_DIAG_ROW": "0 1 0 2 4 0 3 5 6 0",
		"UPPER_COL":      "1 2 4 3 5 6",
		"LOWER_COL":      "1 2 3 4 5 6",
		"UPPER_DIAG_COL": "0 1 0 2 4 0 3 5 6 0",
		"LOWER_DIAG_COL": "0 1 2 3 0 4 5 0 6 0",
	} {
		content := "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: " + layout + "\nEDGE_WEIGHT_SECTION\n" + weights
		if got := filetest.LengthsOf(testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.tsp", content), solve.Options{})).Table); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", layout, got)
		}
	}
}

func TestEveryWeightType(t *testing.T) {
	for _, c := range []struct {
		kind, to string
		want     float64 // from the origin
	}{
		{"EUC_2D", "1 1", 1}, {"CEIL_2D", "1 1", 2}, {"FLOOR_2D", "2 2", 2}, {"EXACT_2D", "1 1", 1.414214},
		{"ATT", "10 0", 4}, // √(100 / 10) is 3.16, which goes up
		{"EUC_3D", "2 3 6", 7}, {"MAN_2D", "1.3 -1.3", 3}, {"MAN_3D", "1 2 -3", 6}, {"MAX_2D", "1 -2.6", 3}, {"MAX_3D", "1 2 -4", 4},
		{"XRAY1", "357 1 2", 300}, {"XRAY2", "357 1 2", 240}, // 3° the short way round, at speeds of 1 and 1.25
		{"GEO", "0.00 -1.30", 167}, // 1.5° of a radius of 6378.388 is 166.99
	} {
		origin := strings.Repeat(" 0", len(strings.Fields(c.to)))
		content := "DIMENSION: 2\nEDGE_WEIGHT_TYPE: " + c.kind + "\nNODE_COORD_SECTION\n1" + origin + "\n2 " + c.to + "\n"
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.tsp", content), solve.Options{}))
		if got := testkit.Must(solve.Solve(t.Context(), in, solve.Options{}, nil)).Cost / 2; got != c.want {
			t.Errorf("%s: got %v, want %v", c.kind, got, c.want)
		}
	}
}

func TestTSPLIBRefusals(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(filetest.SmallCVRP, old, replacement, 1) }
	before := func(text string) string {
		start, _, _ := strings.Cut(filetest.SmallCVRP, text)
		return start
	}
	const explicit = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\n"
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"false dimension", with("DIMENSION: 3", "DIMENSION: 3000000"), "", "ends after 3 nodes, but DIMENSION is 3000000"},
		{"false dimension of a matrix", "DIMENSION: 3000000\n" + explicit, "", "line 5: EDGE_WEIGHT_SECTION ends after 3 numbers"},
		{"huge dimension", with("DIMENSION: 3", "DIMENSION: 99999999999"), "", "line 4: DIMENSION is 99999999999; the limit"},
		{"small dimension", with("DIMENSION: 3", "DIMENSION: 2"), "", "line 11: node 3 is not among"},
		{"no dimension", with("DIMENSION: 3", ""), "", "DIMENSION is missing"},
		{"cut in a line", before(" 8\n"), "", "line 11: there are 2 numbers"},
		{"cut between sections", before("DEMAND"), "", "no DEMAND_SECTION"},
		{"node twice", with(" 1 0 0", " 2 0 0"), "", "does not name each node once"},
		{"no number", with("6e0", "6x"), "", `line 11: "6x" is not a number`},
		{"negative demand", with("3 7", "3 -7"), "", "line 15: the demand -7 is negative"},
		{"depot twice", with(" -1", " 2 -1"), "", "each once"},
		{"drafts", with("DEPOT_SECTION", "DRAFT_LIMIT_SECTION"), "", `line 16: geotour cannot plan with a "DRAFT_LIMIT_SECTION"`},
		{"overtime", with("DISTANCE", "VEHICLES_MAX_OVERTIME"), "", `cannot plan with a "VEHICLES_MAX_OVERTIME"`},
		{"no windows", with("CVRP", "VRPTW"), "", "TIME_WINDOW_SECTION is missing"},
		{"homeless vehicles", with(" -1", " 1 -1\nVEHICLES: 2"), "", "no VEHICLES_DEPOT_SECTION"},
		{"uncounted vehicles", with("EOF", "CAPACITY_SECTION\n1 5"), "", "VEHICLES is missing"},
		{"too few vehicles", with("EOF", "VEHICLES: 2\nCAPACITY_SECTION\n1 5"), "", "ends after 1 vehicles, but VEHICLES is 2"},
		{"vehicle at a stop", with("EOF", "VEHICLES: 1\nVEHICLES_DEPOT_SECTION\n1 3"), "", "node 3 of vehicle 1 is no depot"},
		{"service time", with("DISTANCE", "SERVICE_TIME: 10\nDISTANCE"), "", "SERVICE_TIME"},
		{"other problem", with("CVRP", "SOP"), "", `TYPE "SOP"`},
		{"unknown weights", with("EUC_2D", "SPECIAL"), "", `"SPECIAL"`},
		{"a tour", "TYPE: TOUR\nTOUR_SECTION\n1\n-1\n", "", "this is a plan"},
		{"a solution", "Route #1: 1 2\nCost 3\n", "", "this is a plan"},
		{"a filter", filetest.SmallCVRP, "--where a=b", "no columns"},
	})
}

func FuzzTSPLIB(f *testing.F) {
	filetest.FuzzFiles(f, filetest.SolveAndWrite, filetest.SmallCVRP, smallSolomon, smallLiLim, smallPDPTW, trips, sites, groups, both, "DIMENSION:2\nEDGE_WEIGHT_TYPE:GEO\nNODE_COORD_SECTION\n1 1.5 2\n2 3 4\n",
		"DIMENSION:3\nEDGE_WEIGHT_TYPE:EXPLICIT\nEDGE_WEIGHT_FORMAT:LOWER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\nDISPLAY_DATA_SECTION\n1 0 0\n2 0 1\n3 1 1")
}
