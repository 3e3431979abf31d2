package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func TestSolveAsText(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle+"\"no where\x1b\",,\n")
	got := geotour(t.Context(), "solve", "--metric=plane", "a.csv", "--MAX_STOPS", "5", "-o", "p.sol", "-o", "p.geojson")
	expectIn(t, got.stdout, "14 units (plane): 1 route from home through 3 stops, 1 stop unserved\n", "route 1, 3 stops, 14 units: home a b c home\n",
		`unserved "no where\x1b": it has no position`, "wrote p.sol\nwrote p.geojson\n")
	if !strings.HasPrefix(got.stderr, "geotour: warning: stops without a position are left out: 1, the first in line 6") || got.code != exitOK {
		t.Errorf("got %+v", got)
	}
	expectIn(t, contentOf(t, "p.geojson"), `"stops":["a","b","c"]`, "[[[0,0],[3,0],[3,4],[0,4],[0,0]]]")
}

func TestEveryStopIsVisitedUnderItsOwnID(t *testing.T) {
	ids := []string{"00A", "1E2", "007", "NA", "Köln, 東", "", "NA"}
	for n := range len(ids) + 1 {
		table := []byte("id,lat,lon\ndepot,50,8\n")
		for k, id := range ids[:n] {
			table = fmt.Appendf(table, "%q,50,%d\n", id, 8+k%2) // on the depot, or on each other
		}
		inFolderWith(t, "a.csv", string(table))
		var got []string
		for _, route := range asJSON[plan](t, "solve", "a.csv").Routes {
			got = append(got, route.Stops...)
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(ids[:n]))) {
			t.Errorf("%d stops: got %q", n, got)
		}
	}
}

func TestOwnCosts(t *testing.T) {
	inFolderWith(t, "a.csv", rectangle, "costs.csv", "InputID,TargetID,Distance\nb,a,0.5\nhome,b,0.25\na,home,1\nhome,a,9\nb,home,9\na,b,9\n")
	got := asJSON[plan](t, "solve", "a.csv", "--costs", "costs.csv")
	if got.Cost != 1.75 || got.Metric != "table" || !slices.Equal(got.Routes[0].Stops, []string{"b", "a"}) || got.Unserved[0].ID != "c" {
		t.Errorf("got %+v", got)
	}
	expectIn(t, got.Warnings[0], "count as unreachable: 6")
}

func TestBackendsGiveOneAnswer(t *testing.T) {
	want := asJSON[plan](t, "solve", germany, "--depot", "EDDM", "--max-stops", "9", "--iterations", "2000")
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		got := asJSON[plan](t, "solve", germany, "--depot", "EDDM", "--max-stops", "9", "--iterations", "2000", "--backend", string(kind))
		if got.Backend != string(kind) || got.Cost != want.Cost || !reflect.DeepEqual(got.Routes, want.Routes) || got.Routes[0].Depot != "EDDM" {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestForcedGPUFailsOnlyWithItsCause(t *testing.T) {
	machine, got := solve.Devices(), geotour(t.Context(), "solve", germany, "--backend", "gpu")
	if expectIn(t, got.stderr, machine.NoGPU); (got.code == exitFailure) != (len(machine.GPUs) == 0) {
		t.Errorf("got %+v", got)
	}
}

func TestSavingsCostsOfBenchmarks(t *testing.T) {
	for file, want := range map[string]float64{
		"X-n101-k25.vrp": 28_986, "X-n1001-k43.vrp": 77_398, "Leuven1.vrp": 200_253, "Flanders1.vrp": 7_511_379,
		"Trentino-Alto-Adige.vrp.gz": 103_261_769,
	} {
		if got := asJSON[plan](t, "solve", testkit.Data(t, "cvrplib/"+file), "--method", "savings"); got.Cost != want {
			t.Errorf("%s: got %v, want %v", file, got.Cost, want)
		}
	}
}

func TestSavingsCostsOfAirports(t *testing.T) {
	packed, err := gzip.NewReader(strings.NewReader(contentOf(t, testkit.Data(t, "airports/world.csv.gz"))))
	if err != nil {
		t.Fatal(err)
	}
	world, err := io.ReadAll(packed)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(bytes.Lines(world))
	inFolderWith(t)
	for rows, want := range map[int]float64{10_317: 319_120_064, 27_514: 981_848_533, 85_836: 2_041_510_855} {
		if err := os.WriteFile("first.csv", slices.Concat(lines[:1+rows]...), 0o600); err != nil {
			t.Fatal(err)
		}
		got := asJSON[plan](t, "solve", "first.csv", "--metric", "sphere", "--unit", "m", "--method", "savings")
		if math.Round(got.Cost) != want || len(got.Routes[0].Stops) != rows-1 {
			t.Errorf("%d rows: got %f, want %.0f", rows, got.Cost, want)
		}
	}
}
