package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

const (
	vroomRequest = `{"vehicles":[{"id":1,"start_index":0}],"jobs":[{"id":2,"location_index":1}],"matrix":[[0,5],[7,0]]}`
	vroomInTown  = `{"vehicles":[{"id":1,"start":[9.005,50.0002],"profile":"car"}],"jobs":[{"id":2,"location":[9.031,50.0102]}]}`
)

type vroomAnswer struct {
	Code    int
	Error   string
	Summary struct{ Cost, Distance float64 }
	Routes  []struct{ Geometry string }
}

func vroomAnswerIn(t *testing.T, text string) (a vroomAnswer) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return a
}

func TestVroomTakesARequestInThreeWays(t *testing.T) {
	inFolderWith(t, "in.json", "\ufeff"+vroomRequest)
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = testkit.Must(os.Open("in.json"))
	defer func() { _ = os.Stdin.Close() }()
	for _, args := range []string{"", "-i in.json -x 9 -t 1 -l 0.5 --seed 3", vroomRequest + " -r osrm -a car:x -p car:1 --backend cpu"} {
		got := geotour(t.Context(), strings.Fields("vroom "+args)...)
		if a := vroomAnswerIn(t, got.stdout); got.code != exitOK || got.stderr != "" || a.Summary.Cost != 5 {
			t.Errorf("%q: %+v", args, got)
		}
	}
	got := geotour(t.Context(), "vroom", strings.Replace(vroomRequest, `"id":2`, `"id":2,"customer":1`, 1), "-o", "out.json")
	if a := vroomAnswerIn(t, contentOf(t, "out.json")); got.code != exitOK || got.stdout != "" || a.Summary.Cost != 5 {
		t.Errorf("got %+v", got)
	}
	expectIn(t, got.stderr, `the key "customer" of jobs[0] is unknown`)
}

var town, _ = filepath.Abs("../../testdata/town.osm")

func TestVroomsErrors(t *testing.T) {
	inFolderWith(t, "in.json", vroomRequest, "town.json", vroomInTown, "town.osm", contentOf(t, town),
		"far.json", strings.Replace(vroomInTown, "9.031", "9.5", 1), "tram.json", strings.Replace(vroomInTown, "car", "tram", 1))
	for _, c := range []struct {
		args, want string
		code       int
	}{
		{`{"jobs":[{"time_window":[0,9]}]}`, "time_windows", 2},
		{"-i absent.json", "absent.json", 2}, {"in.json", "name a file by -i", 2}, {"{", "not JSON", 2},
		{"-i in.json -f", "-f", 2}, {"-i in.json -x -1", "-x", 2}, {"-i in.json -o no/out.json", "no folder", 2},
		{"-i in.json -o in.json", "it is the input", 2}, {"-i town.json -a car:example", "-a (--host)", 2},
		{"-i tram.json --roads town.osm", `profile "tram"`, 2}, {"-i in.json -g --roads town.osm", "need coordinates", 2},
		{"-i town.json", "--roads", 3}, {"-i far.json --roads town.osm", "[9.5 50.0102]", 3},
	} {
		got := geotour(t.Context(), strings.Fields("vroom "+c.args)...)
		if a := vroomAnswerIn(t, got.stdout); got.code != c.code || a.Code != c.code || got.stderr != "[Error] "+a.Error+"\n" {
			t.Errorf("%s: %+v", c.args, got)
		}
		expectIn(t, got.stderr, c.want)
	}
	if got := geotour(t.Context(), "vroom", "{}", "-o", "out.json"); got.stdout != "" || vroomAnswerIn(t, contentOf(t, "out.json")).Code != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestVroomByRoadAgreesWithSolve(t *testing.T) {
	inFolderWith(t, "two.csv", "id,lon,lat\nA,9.005,50.0002\nB,9.031,50.0102\n")
	for _, profile := range []string{"car", "foot"} {
		want := asJSON[struct{ Length, Cost float64 }](t, "solve", "two.csv", "--roads", town, "--profile", profile,
			"--strategy", "fastest", "--start", "A", "--open", "--unit", "m")
		got := geotour(t.Context(), "vroom", strings.Replace(vroomInTown, "car", profile, 1), "--roads", town, "-g")
		a := vroomAnswerIn(t, got.stdout)
		if math.Abs(a.Summary.Distance-want.Length) > 0.5 || math.Abs(a.Summary.Cost-60*want.Cost) > 0.5 {
			t.Fatalf("%s: got %+v, want %+v", profile, got, want)
		}
		// The warehouse meets the road at 50° north, 9.005° east. Twice 5,000,000 and 900,500, in fives of bits:
		expectIn(t, a.Routes[0].Geometry[:10], "_sdpHgx}u@")
	}
}
