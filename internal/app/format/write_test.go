package format_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func solved(t *testing.T, stops, options string) *solve.Result {
	t.Helper()
	in := testkit.Must(format.Reader{Options: filetest.Flags(options), Attributes: true}.Read(t.Context(), filetest.FileWith(t, "stops", stops)))
	return testkit.Must(solve.Solve(t.Context(), in, filetest.Flags(options), nil))
}

func written(t *testing.T, result *solve.Result, extension string) (path, content string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "plan"+extension)
	if err := format.WritePlan(t.Context(), path, result); err != nil {
		t.Fatal(err)
	}
	return path, string(testkit.Must(os.ReadFile(path)))
}

func TestCSVPlan(t *testing.T) {
	result := solved(t, "id,x,y,Order,@note\n=A1,0,0,7,-5\n-B,3,4,8,+49 1\nC,,,9,\"a, \"\"b\"\"\"\n", "--metric plane")
	want := `vehicle,order,id,x,y,leg,distance,unit,unserved,Order_2,'@note
1,0,'=A1,0,0,0,0,units,,7,-5
1,1,'-B,3,4,5,5,units,,8,'+49 1
1,2,'=A1,0,0,5,10,units,,7,-5
,,C,,,,,units,it has no position,9,"a, ""b"""
`
	if _, got := written(t, result, ".CSV"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestBenchmarkPlans(t *testing.T) {
	result := solved(t, filetest.SmallCVRP, "")
	for extension, want := range map[string]string{
		".sol":  "Route #1: 0\nRoute #2: 2\nCost 20\n",
		".tour": "NAME : geotour\nCOMMENT : Length = 20\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n2\n1\n-1\n2\n3\n-1\n-1\nEOF\n",
	} {
		if _, got := written(t, result, extension); got != want {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestFormatsThatDoNotSuit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan")
	filetest.ExpectRefusal(t, format.WritePlan(t.Context(), path+".shp", nil), "ends in one of .csv, .geojson")
	filetest.ExpectRefusal(t, format.WritePlan(t.Context(), path+".gpx", solved(t, filetest.SmallCVRP, "")), "lie on a plane")
	filetest.ExpectRefusal(t, format.WritePlan(t.Context(), path+".kml", solved(t, "x,y\n500000,0\n", "--metric plane")), "lie on a plane")
	filetest.ExpectRefusal(t, testkit.Must(format.PlanFormatOf("a.geojson")).Suits(&solve.Input{}, ""), "needs positions")
}

// Every format must bring back the plan that went in, whatever the ids.
func TestPlansComeBackFromEveryFormat(t *testing.T) {
	folder, ctx := t.TempDir(), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		in := &solve.Input{IDs: rapid.SliceOfNDistinct(rapid.StringMatching(`[-=@a-c0ö<&",;#]{1,3}`), 1, 8, rapid.ID).Draw(t, "ids")}
		depot := rapid.IntRange(0, len(in.IDs)-1).Draw(t, "depot")
		for row := range in.IDs {
			in.Points = append(in.Points, orb.Point{rapid.Float64Range(178, 182).Draw(t, "lon"), rapid.Float64Range(-1, 1).Draw(t, "lat")})
			in.Missing = append(in.Missing, row != depot && rapid.IntRange(0, 5).Draw(t, "missing") == 0)
		}
		options := solve.Options{Depot: in.IDs[depot], Iterations: 20, MaxStops: rapid.IntRange(0, 3).Draw(t, "stops"), MaxLength: 300 * float64(rapid.IntRange(0, 2).Draw(t, "length"))}
		result := testkit.Must(solve.Solve(ctx, in, options, nil))
		var want [][]int
		for _, route := range result.Routes {
			want = append(want, route.Stops)
		}
		withWorkbook := rapid.IntRange(0, 15).Draw(t, "workbook") == 7 // which is slow
		for extension, f := range format.PlanFormats {
			if extension == ".html" || extension == ".xlsx" && !withWorkbook {
				continue
			}
			var text strings.Builder
			path := filepath.Join(folder, "plan"+extension)
			testkit.Must(0, f.Write(&text, result))
			testkit.Must(0, os.WriteFile(path, []byte(text.String()), 0o600))
			plan := testkit.Must(format.ReadPlan(ctx, path, in, options))
			verdict := testkit.Must(solve.Check(ctx, in, options, plan))
			got := slices.DeleteFunc(plan.Routes, func(stops []int) bool { return len(stops) == 0 })
			if !slices.EqualFunc(got, want, slices.Equal) || !verdict.Valid || *verdict.Cost != result.Cost || len(verdict.Unserved) != len(result.Unserved) {
				t.Fatalf("%s: got %v, want %v; %+v", extension, got, want, verdict)
			}
		}
	})
}

// throughGDAL returns a layer as the library behind QGIS reads it.
func throughGDAL(t *testing.T, path string, layer ...string) []*geojson.Feature {
	t.Helper()
	if _, err := exec.LookPath("ogr2ogr"); err != nil && os.Getenv("CI") == "" {
		t.Skip("GDAL's ogr2ogr is not installed")
	}
	out, err := exec.CommandContext(t.Context(), "ogr2ogr", append([]string{"-f", "GeoJSON", "/vsistdout/", path}, layer...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	var features geojson.FeatureCollection
	testkit.Must(0, json.Unmarshal(out, &features))
	return features.Features
}

// maxWayNodes is the limit of OpenStreetMap.
const maxWayNodes = 2000

func TestGDALReadsTheLines(t *testing.T) {
	ring := []byte("id,lon,lat\n") // across 180°, and longer than a way may be
	for k := range 3 * maxWayNodes {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / (3 * maxWayNodes))
		ring = fmt.Appendf(ring, "<%d&,%.6f,%.6f\n", k, 179+3*cos, 3*sin)
	}
	for _, result := range []*solve.Result{solved(t, string(ring), ""), solved(t, filetest.TwoStopsCSV+"C,20,20\n", "--max-stops 1"), solved(t, filetest.TwoStopsCSV, "")} {
		for extension, layer := range map[string][]string{".osm": {"lines"}, ".geojson": nil, ".kml": {"routes"}, ".gpx": {"routes"}} {
			path, _ := written(t, result, extension)
			metres := 0.0
			for _, feature := range throughGDAL(t, path, layer...) {
				parts, several := feature.Geometry.(orb.MultiLineString)
				if !several {
					parts = orb.MultiLineString{feature.Geometry.(orb.LineString)}
				}
				for _, part := range parts {
					metres += drawnLength(t, part, extension)
				}
			}
			if math.Abs(metres/1000/result.Cost-1) > 1e-5 {
				t.Errorf("%s: the lines are %.0f m long, and the plan %.3f km", extension, metres, result.Cost)
			}
		}
	}
}

func drawnLength(t *testing.T, line orb.LineString, extension string) (metres float64) {
	t.Helper()
	if extension == ".osm" && len(line) > maxWayNodes {
		t.Errorf("a way has %d nodes", len(line))
	}
	for k, p := range line[1:] {
		if math.Abs(p.Lon()) > 180 || extension != ".gpx" && math.Abs(p.Lon()-line[k].Lon()) > 180 {
			t.Errorf("%s: the line runs from %v to %v", extension, line[k], p)
		}
		metres += geo.WGS84.Distance(line[k], p)
	}
	return metres
}

func TestGDALReadsTheStopsInVisitingOrder(t *testing.T) {
	result := solved(t, "id,lon,lat\nR&D,0,0\n<b>,1,1\n\"\"\"q\"\"\",1,0\n007,0,1\n", "")
	want := []string{"R&D"}
	for _, row := range result.Routes[0].Stops {
		want = append(want, result.Input.ID(row))
	}
	for extension, layer := range map[string]string{".osm": "points", ".kml": "stops", ".gpx": "waypoints"} {
		path, _ := written(t, result, extension)
		var got []string
		for _, feature := range throughGDAL(t, path, layer) {
			got = append(got, feature.Properties.MustString("name", "")+feature.Properties.MustString("Name", ""))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", extension, got, want)
		}
	}
}
