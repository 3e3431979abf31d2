package format_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

func textColumn(name string, cells ...string) solve.Column {
	return solve.Column{Name: name, Text: cells}
}

// Every format must bring back each vehicle's route, whatever its ends, and the search must take it up.
func TestFleetPlansComeBackFromEveryFormat(t *testing.T) {
	folder, ctx := t.TempDir(), t.Context()
	ends := rapid.SampledFrom([]string{"A", "B", "anywhere"})
	testkit.Check(t, 120, func(t *rapid.T) {
		in := &solve.Input{IDs: strings.Split(rapid.SampledFrom([]string{"B,A", "A,C,B", "C,A,D,B", "C,A,D,B,E,F"}).Draw(t, "ids"), ",")}
		for range in.IDs {
			in.Points = append(in.Points, orb.Point{rapid.Float64Range(178, 182).Draw(t, "lon"), rapid.Float64Range(-1, 1).Draw(t, "lat")})
		}
		options := filetest.Flags("--iterations 20 " + rapid.SampledFrom([]string{"", "--max-stops 1 --fixed-cost 5", "--max-length 200 --speed 90 --fixed-cost 1"}).Draw(t, "rules") + " " +
			rapid.SampledFrom([]string{"", "--open", "--start A", "--end B", "--start A --end B", "--depot A,B", "--depot A,B --open --vehicles 2", "--depot A --end B"}).Draw(t, "ends"))
		if options.Depot == "" {
			switch rapid.IntRange(0, 2).Draw(t, "fleet") {
			case 1:
				in.Fleet = &solve.Input{Points: []orb.Point{{170, 0}, {179, 0}, {181, 0}}, IDs: []string{"far", "=w", "<e"}}
			case 2:
				in.Fleet = &solve.Input{Columns: []solve.Column{
					textColumn("start", rapid.SliceOfN(ends, 3, 3).Draw(t, "starts")...), textColumn("end", rapid.SliceOfN(ends, 3, 3).Draw(t, "ends")...),
				}}
			}
		}
		result := testkit.Must(solve.Solve(ctx, in, options, nil))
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
			if !verdict.Valid || *verdict.Cost > result.Cost+1e-9 || !slices.EqualFunc(verdict.Routes, result.Routes, func(got checkedRoute, want solve.Route) bool {
				return got.Vehicle == want.Vehicle && slices.EqualFunc(got.Stops, want.Stops, func(id string, row int) bool { return id == in.ID(row) })
			}) {
				t.Fatalf("%s: %+v from\n%s", extension, verdict, &text)
			}
			again := *in
			again.Initial = &plan
			if next := testkit.Must(solve.Solve(ctx, &again, options, nil)); len(next.Unserved) > len(result.Unserved) {
				t.Fatalf("%s: the search lost stops", extension)
			}
		}
	})
}

func TestWrittenVisitsAndRoutes(t *testing.T) {
	in := &solve.Input{IDs: []string{"A", "B", "C"}, Points: []orb.Point{{3, 4}, {3, 10}, {1, 1}}, Columns: []solve.Column{
		textColumn("id", "A", "B", "C"), textColumn("kg", "0.1", "0.2", "9"), textColumn("seats", "1", "2", "0"),
		textColumn("window", "08:30-09:00", "", ""), textColumn("wait", "x", "y", "z"), textColumn("a<b", "&", "", ""),
	}, Fleet: &solve.Input{IDs: []string{"=van"}, Points: []orb.Point{{0, 0}}}}
	result := testkit.Must(solve.Solve(t.Context(), in, filetest.Flags("--metric plane --open --capacities kg=0.3,seats=4 --speed 6 --shift 7:40-12:00 --service 5 --fixed-cost 100"), nil))
	for extension, parts := range map[string][]string{
		".csv": {`vehicle,order,id,x,y,leg,distance,unit,unserved,vehicle_name,arrival,wait,departure,load_kg,load_seats,aboard_kg,aboard_seats,kg,seats,window,wait_2,a<b
1,0,base 1,0,0,0,0,units,,'=van,07:40:00,0,07:40:00,0,0,0.3,3,,,,,
1,1,A,3,4,5,5,units,,'=van,08:30:00,0,08:35:00,0.1,1,0.2,2,0.1,1,08:30-09:00,x,&
1,2,B,3,10,6,11,units,,'=van,09:35:00,0,09:40:00,0.3,3,0,0,0.2,2,,y,
,,C,1,1,,,units,"impossible even alone`},
		".geojson": {`{"vehicle":1,"depot":"base 1","end":null,"stop_count":2,"length":11,"unit":"units","load":0.3,"vehicle_name":"=van","cost":111,` +
			`"load_kg":0.3,"load_seats":3,"duration":120,"departure":"07:40:00","return":"09:40:00","stops":["A","B"]}`, `"longest":11,"idle":[]`},
		".kml": {`<Data name="arrival"><value>09:35:00<`, `<Data name="wait_2"><value>y<`, `<Data name="a&lt;b"><value>&amp;<`, `<Data name="cost"><value>111<`},
		".osm": {`k="geotour:distance" v="11"`, `k="wait" v="y"`, `k="geotour:duration" v="120"`},
		".gpx": {"route 1, stop 2, arrival 09:35:00, wait 0, departure 09:40:00, load_kg 0.3"},
	} {
		_, got := written(t, result, extension)
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%s is not in\n%s", part, got)
			}
		}
	}
}

type checkedRoute = result.CheckedRoute
