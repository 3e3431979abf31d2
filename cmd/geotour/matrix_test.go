package main

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

const farPlaces = `id,lon,lat
EDDF,8.55835,50.026706
EDDM,11.7861,48.353802
zero,0,0
antipode,180,0
east,179.9,0
west,-179.9,0
inland,170,0
`

// matrixOf runs the command, and returns the CSV that it writes.
func matrixOf(t *testing.T, args ...string) string {
	t.Helper()
	if got := geotour(t.Context(), append([]string{"matrix", "-o", "m.csv"}, args...)...); got.code != exitOK {
		t.Fatalf("%v: %+v", args, got)
	}
	return contentOf(t, "m.csv")
}

func expectDistance(t *testing.T, table, pair string, want, tolerance float64) {
	t.Helper()
	_, rest, _ := strings.Cut(table, "\n"+pair+",")
	cell, _, _ := strings.Cut(rest, "\n")
	if got, err := strconv.ParseFloat(cell, 64); err != nil || !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %q, want %v", pair, cell, want)
	}
}

func TestMatrixInEveryUnit(t *testing.T) {
	inFolderWith(t, "a.csv", farPlaces)
	for unit, metres := range map[string]float64{"km": 1000, "m": 1, "nm": 1852, "mi": 1609.344} {
		table := matrixOf(t, "a.csv", "--unit", unit)
		expectDistance(t, table, "EDDF,EDDM", 299_904.27/metres, 0.006/metres)
		expectDistance(t, table, "zero,antipode", 20_003_931.459/metres, 0.001/metres)
	}
	expectIn(t, geotour(t.Context(), "matrix", "a.csv", "-o", "m.npy").stdout, "7 origins by 7 targets in km (wgs84)", "wrote m.npy, 520 B")
	report := asJSON[struct {
		Rows, Columns, Bytes int
		Metric, Unit, File   string
	}](t, "matrix", "a.csv", "-o", "m.npy", "--precision", "float32", "--metric", "sphere")
	if report.Rows != 7 || report.Columns != 7 || report.Bytes != 128+4*49 || report.Metric != "sphere" || report.Unit != "km" || report.File != "m.npy" {
		t.Errorf("got %+v", report)
	}
	expectDistance(t, matrixOf(t, "a.csv", "--where", "id=east,west,inland", "--nearest", "1"), "east,west", 22.2639, 0.0001)
}

func TestMatrixOfOurAirports(t *testing.T) {
	airports := testkit.Data(t, "airports/ourairports-airports.csv.gz")
	inFolderWith(t)
	table := matrixOf(t, airports, "--unit", "m", "--where", "ident=NFFN,NSFA,RJTT,KLAX,NZSP,EDDF")
	for pair, want := range map[string]float64{"NFFN,NSFA": 1_211_243.95, "RJTT,KLAX": 8_831_047.28, "NZSP,EDDF": 15_545_783.26} {
		expectDistance(t, table, pair, want, 0.006)
	}
	table = matrixOf(t, airports, "--unit", "m", "--nearest", "1", "--where", "iso_country=DE", "--where", "type=small_airport,medium_airport,large_airport")
	if expectDistance(t, table, "DE-0029,DE-0426", 14_431.3, 0.05); strings.Count(table, "\n") != 1+842 {
		t.Errorf("there are %d lines", strings.Count(table, "\n"))
	}
}

func TestTargetsHaveTheirOwnColumnsAndFilter(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle, "t.csv", "key;e;n;kind\nP;0;1;big\nQ;0;2;small\n")
	got := matrixOf(t, strings.Fields("a.csv --metric plane --where id=home,c --targets t.csv --target-id-field key "+
		"--target-lon-field e --target-lat-field n --target-where kind=big")...)
	if got != "InputID,TargetID,Distance\nhome,P,1.000000\nc,P,3.000000\n" {
		t.Errorf("got %s", got)
	}
}

func TestAMatrixServesAsCosts(t *testing.T) {
	inFolderWith(t)
	want := asJSON[plan](t, "solve", germany).Cost
	for _, form := range []string{"long", "square"} {
		matrixOf(t, germany, "--form", form)
		if got := asJSON[plan](t, "solve", germany, "--costs", "m.csv"); math.Abs(got.Cost-want) > 1e-4 || len(got.Warnings) > 0 {
			t.Errorf("%s: got %v and %v, want %v", form, got.Cost, got.Warnings, want)
		}
	}
	inFolderWith(t, "a.csv", rectangle, "own.csv", "from,to,cost\nb,a,0.5\na,b,0.25\nhome,a,NULL\n")
	expectIn(t, matrixOf(t, "a.csv", "--costs", "own.csv"), "\nhome,a,\nhome,b,\n", "\na,b,0.250000\n", "\nb,a,0.500000\n")
}

func TestMatrixRefusals(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle, "t.csv", rectangle, "swapped.csv", "id,lat,lon\nB,120,30\n", "twins.csv", "id,x,y\nA,0,0\nA,1,1\n")
	for args, want := range map[string]string{
		"a.csv":                                "name one output",
		"absent.csv -o m.gpkg":                 ".csv or .npy",
		"a.csv -o m.npy --nearest 2":           "write a .csv file",
		"a.csv -o m.npy --within 2":            "write a .csv file",
		"a.csv -o m.npy --form summary":        "write a .csv file",
		"a.csv -o m.csv --precision float32":   "option precision",
		"a.csv -o m.csv --nearest 0":           "option nearest",
		"a.csv -o m.csv --target-where id=a":   "--targets",
		"a.csv -o t.csv --targets t.csv":       "it is the input",
		"a.csv -o m.csv --targets swapped.csv": `targets: line 2 (id "B"): latitude 120 is outside -90 to 90; are longitude and latitude swapped?`,
		"a.csv -o m.csv --targets twins.csv":   "targets: line 2",
		"twins.csv -o m.csv":                   "share their id",
	} {
		got := geotour(t.Context(), strings.Fields("matrix "+args)...)
		if expectIn(t, got.stderr, want); got.code != exitBadInput || got.stdout != "" {
			t.Errorf("%s: %+v", args, got)
		}
	}
}
