package job

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/testkit"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// solvedWithFurtherColumns plans a route from 1 by 2 and 3, with a stop that is too heavy for it.
func solvedWithFurtherColumns(t *testing.T) *Job {
	visits, routes := result.FurtherOfVisits, result.FurtherOfRoutes
	t.Cleanup(func() { result.FurtherOfVisits, result.FurtherOfRoutes = visits, routes })
	result.FurtherOfVisits = append(slices.Clone(visits),
		result.Column{Name: "nth_day", Type: result.Integer, Number: func(e *result.Entry) float64 { return float64(7000 + e.Order) }},
		result.Column{Name: "parcel", Type: result.Text, Text: func(e *result.Entry) string { return "box" + e.ID() }},
		result.Column{Name: "aboard", Type: result.Loads, Loads: func(*result.Entry) []float64 { return []float64{12.25} }},
		result.Column{Name: "rested", Type: result.Time, Number: func(*result.Entry) float64 { return 13*60 + 14 }},
		result.Column{Name: "unwanted", Type: result.Number, When: func(*result.Result) bool { return false }})
	result.FurtherOfRoutes = append(slices.Clone(routes),
		result.Column{Name: "trips", Type: result.Integer, Number: func(*result.Entry) float64 { return 4321 }})

	j := &Job{}
	must(t, j.SetPoints("stops", []orb.Point{{8, 50}, {8.1, 50}, {8, 50.1}, {8.1, 50.1}}, make([]bool, 4)))
	must(t, j.SetColumn("stops", solve.Column{Name: "demand", Numbers: []float64{0, 1, 1, 9}}))
	must(t, j.SetOptions(func(o *solve.Options) error { return o.SetFlags("--capacity 5 --speed 60 --shift 08:00-18:00") }))
	must(t, j.Start("solve"))
	testkit.Must(j.Wait(-1))
	return j
}

func TestOneRowPutsAColumnIntoEveryFile(t *testing.T) {
	j := solvedWithFurtherColumns(t)
	ofVisits := []string{"nth_day", "7002", "parcel", "box3", "aboard", "12.25", "rested", "13:14:00"}
	ofRoutes := []string{"trips", "4321"}
	both := slices.Concat(ofVisits, ofRoutes)
	for extension, wanted := range map[string][]string{
		"json": both, "gpx": both, "kml": both, "osm": both, "csv": ofVisits, "geojson": ofRoutes,
	} {
		path := filepath.Join(t.TempDir(), "plan."+extension)
		must(t, j.StartWrite(path, ""))
		testkit.Must(j.Wait(-1))
		content := string(testkit.Must(os.ReadFile(path)))
		for _, want := range wanted {
			if !strings.Contains(content, want) {
				t.Errorf("the %s file lacks %s", extension, want)
			}
		}
		if strings.Contains(content, "unwanted") || strings.Contains(content, "box4") {
			t.Errorf("the %s file has a column that does not apply, or a cell for the unserved stop", extension)
		}
	}
}

func TestOneRowPutsAColumnIntoEveryTableAndLayer(t *testing.T) {
	j := solvedWithFurtherColumns(t)
	table := func(name string) *Table { return testkit.Must(j.Table(name)) }
	for _, name := range []string{"stops", "path"} {
		day, aboard := testkit.Must(table(name).Integers("nth_day")), testkit.Must(table(name).Numbers("aboard_1"))
		if rested := testkit.Must(table(name).Text("rested_time", 1)); day(2) != 7002 || aboard(1) != 12.25 || rested != "13:14:00" {
			t.Errorf("%s has %d, %v and %s", name, day(2), aboard(1), rested)
		}
	}
	for _, name := range []string{"routes", "tour_routes", "fleet_routes"} {
		if trips := testkit.Must(table(name).Numbers("trips"))(0); trips != 4321 {
			t.Errorf("%s has %v trips", name, trips)
		}
	}
	fields := map[string]string{} // the plugin makes its layers of these
	for row := range table("fields").Rows {
		cell := func(name string) string { return testkit.Must(table("fields").Text(name, row)) }
		fields[cell("table")] += " " + cell("name") + ":" + cell("type")
	}
	for _, kind := range []string{"tour", "fleet"} {
		stops, routes := fields[kind+"_stops"], fields[kind+"_routes"]
		if !strings.Contains(stops, " nth_day:integer parcel:text aboard:number rested:text") || !strings.Contains(routes, " trips:integer") {
			t.Errorf("a %s has the fields%s, and%s", kind, stops, routes)
		}
		if parcels := testkit.Must(table(kind + "_stops").Texts("parcel")); !strings.HasSuffix(parcels, "box1\x00\x00") {
			t.Errorf("a %s's return and its unserved stop have the parcels %q", kind, parcels)
		}
	}
}
