package osm_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"geotour/geo/roads"
	"geotour/internal/app/format"
	"geotour/internal/app/format/osm"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
)

// spellRoads lists each line's feature, speeds, longitudes and joints, and then the warnings.
func spellRoads(layer *roads.Layer) string {
	var words []string
	for _, line := range layer.Lines {
		var lons []float64
		for _, p := range line.Points {
			lons = append(lons, p.Lon())
		}
		words = append(words, fmt.Sprintf("%d:%.4g/%.4g%v%v", line.Feature, line.Forward, line.Backward, lons, line.Joints))
	}
	return strings.Join(append(words, layer.Warnings()...), " ")
}

const (
	roadNodes = `<node id="1" lon="1" lat="5"/><node id="2" lon="2" lat="5"/><node id="4" lon="4" lat="5"/><node id="5" lon="5" lat="5"/>
		<node id="3" lon="3" lat="5"><tag k="barrier" v="bollard"/></node>`
	roadWays = `<way id="7"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><tag k="highway" v="residential"/><tag k="oneway" v="-1"/></way>
		<way id="8"><nd ref="2"/><nd ref="5"/><nd ref="99"/><nd ref="1"/><tag k="highway" v="footway"/></way>`
	overpassWay = `<way id="7"><bounds minlat="5" minlon="1" maxlat="5" maxlon="2"/><nd ref="1" lon="1" lat="5"/><nd ref="2" lon="2" lat="5"/><tag k="highway" v="service"/></way>`
	roadLayer   = `{"type":"FeatureCollection","features":[
		{"geometry":{"type":"LineString","coordinates":[[1,5,300],[2,5,310]]},"properties":{"OneWay":-1,"dir":"up","kmh":30}},
		{"geometry":{"type":"MultiLineString","coordinates":[[[2,5],[3,5]],[[4,5],[5,5]]]},"properties":{"OneWay":"?","dir":null,"kmh":null}},
		{"geometry":{"type":"Point","coordinates":[1,5]}}]}`
)

func TestRoadFiles(t *testing.T) {
	const byCar, noLine = "7:0/24[1 2 3][0 1 -1] 7:0/24[3 4][-1 2]", "1 of the 3 road features: no line, so left out"
	for _, c := range []struct {
		name, content string
		flags         string
		want          string
	}{
		{"a bollard stops cars", "<osm>" + roadNodes + roadWays + "</osm>", "", byCar},
		{"ways first, packed", filetest.Gzipped("<osm>" + roadWays + roadNodes + "</osm>"), "", byCar},
		{"on foot, an absent node", "<osm>" + roadNodes + roadWays + "</osm>", "--profile foot",
			"7:5/5[1 2 3 4][0 1 2 3] 8:5/5[2 5][1 4] 1 of the 2 roads have nodes that the file lacks, and are cut there"},
		{"Overpass's out geom", "<osm>" + overpassWay + "</osm>", "", "7:15/15[1 2][0 1]"},
		{"a layer as it is", roadLayer, "",
			"1:0/50[1 2][] 2:50/50[2 3][] 2:50/50[4 5][] " + noLine + ` 1 of the 3 road features: unknown direction ("?"), taken as both`},
		{"a layer with rules", roadLayer,
			"--direction-field DIR --speed-field kmh --value-forward up --default-direction backward --default-speed 9",
			"1:30/0[1 2][] 2:0/9[2 3][] 2:0/9[4 5][] " + noLine},
	} {
		if layer, err := (format.Reader{Options: filetest.Flags(c.flags)}).ReadRoads(t.Context(), filetest.FileWith(t, "roads", c.content), nil); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := spellRoads(layer); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestBadRoadFiles(t *testing.T) {
	for _, c := range []struct {
		content string
		flags   string
		want    string
	}{
		{"<osm>" + roadNodes + "</osm>", "", "no roads for the profile car"},
		{string(aerodromesPBF(1, 2, 0, 0, 0)), "--profile foot", "no roads for the profile foot"},
		{"<osm>" + roadWays + "</osm>", "", "roads but not their nodes"},
		{"<osm>" + roadNodes + roadWays, "", "cut short"},
		{"<osm>" + overpassWay + "</osm>", "--metric plane", "metric plane"},
		{"id,lon,lat\na,1,2\n", "", "roads are read from"},
		{`{"type":"Point","coordinates":[1,5]}`, "", "no lines"},
		{`{"type":"LineString","coordinates":[1,5]}`, "", "feature 1: the coordinates"},
		{`{"type":"LineString","coordinates":[[1,5],[null,5],[2,6]]}`, "", "feature 1: a vertex of the line has no position"},
		{`{"type":"Line","coordinates":[[1,5],[2,6]]}`, "", `feature 1: "Line" is no type of geometry`},
		{`{"crs":{"properties":{"name":"EPSG:25832"}},` + filetest.UtmRoad + `}`, "", "EPSG:25832"},
		{roadLayer, "--speed-field speed", `speed-field: there is no column "speed"; there are "OneWay", "dir", "kmh"`},
	} {
		_, err := (format.Reader{Options: filetest.Flags(c.flags)}).ReadRoads(t.Context(), filetest.FileWith(t, "roads", c.content), nil)
		filetest.ExpectRefusal(t, err, c.want)
	}
}

func TestALargeRoadFileIsReadTwiceToTheSameLines(t *testing.T) {
	path := testkit.Data(t, "roads/monaco.osm.pbf")
	once := testkit.Must(format.Reader{}.ReadRoads(t.Context(), path, nil))
	defer func(before int) { *osm.HeldChunks = before }(*osm.HeldChunks)
	*osm.HeldChunks = 1
	if twice := testkit.Must(format.Reader{}.ReadRoads(t.Context(), path, nil)); len(once.Lines) < 100 || !reflect.DeepEqual(once.Lines, twice.Lines) {
		t.Errorf("%d lines, and %d when read twice", len(once.Lines), len(twice.Lines))
	}
}

// The ways 1, 2, 3 and 4 run from node 1 through 2, 3 and 4 to 5. Way 6 leaves at node 2, and so does the footway 7.
const turnRoads = `<node id="1" lon="1" lat="5"/><node id="2" lon="2" lat="5"/><node id="3" lon="3" lat="5"/>
	<node id="4" lon="4" lat="5"/><node id="5" lon="5" lat="5"/><node id="6" lon="6" lat="6"/><node id="7" lon="7" lat="7"/>
	<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="road"/></way><way id="2"><nd ref="3"/><nd ref="2"/><tag k="highway" v="road"/></way>
	<way id="3"><nd ref="3"/><nd ref="4"/><tag k="highway" v="road"/></way><way id="4"><nd ref="4"/><nd ref="5"/><tag k="highway" v="road"/></way>
	<way id="6"><nd ref="2"/><nd ref="6"/><tag k="highway" v="road"/></way><way id="7"><nd ref="2"/><nd ref="7"/><tag k="highway" v="footway"/></way>`

func TestRestrictions(t *testing.T) {
	for relation, want := range map[string]string{
		"no_left_turn from:w1 via:n2 to:w6":            "{1 [1 5] [] [[6 6]] false}",
		"no_u_turn from:w1 via:n2 to:w1":               "{1 [1 5] [] [[1 5]] false}",
		"no_entry from:w1 from:w2 via:n2 to:w6":        "{1 [1 5] [] [[6 6]] false} {1 [3 5] [] [[6 6]] false}",
		"only_straight_on from:w1 via:w3 via:w2 to:w4": "{1 [1 5] [[3 5] [4 5]] [[5 5]] true}",
		"only_right_turn from:w1 via:n2 to:w7":         "{1 [1 5] [] [] true}",
		"no_right_turn from:w1 via:n2 to:w7":           "",
		"only_left_turn from:w1 via:n2 to:w99":         "1 of the 1 turn restrictions have members missing, and are skipped",
		"no_left_turn from:w1 to:w6":                   "1 of the 1 turn restrictions have members missing, and are skipped",
		"no_left_turn from:w1 via:n99 to:w6":           "1 of the 1 turn restrictions have members that do not meet, and are skipped",
		"only_straight_on from:w1 via:w2 via:w4 to:w6": "1 of the 1 turn restrictions have members that do not meet, and are skipped",
	} {
		words := strings.Fields(relation)
		parts := []string{`<osm><relation id="1"><tag k="type" v="restriction"/><tag k="restriction" v="`, words[0], `"/>`}
		for _, member := range words[1:] {
			role, ref, _ := strings.Cut(member, ":")
			parts = append(parts, fmt.Sprintf(`<member type=%q ref=%q role=%q/>`, map[byte]string{'n': "node", 'w': "way"}[ref[0]], ref[1:], role))
		}
		layer := testkit.Must(format.Reader{}.ReadRoads(t.Context(), filetest.FileWith(t, "roads", strings.Join(parts, "")+"</relation>"+turnRoads+"</osm>"), nil))
		if got := strings.Trim(fmt.Sprint(layer.Restrictions), "[]") + strings.Join(layer.Warnings(), ""); got != want {
			t.Errorf("%s: %s, want %s", relation, got, want)
		}
	}
}
