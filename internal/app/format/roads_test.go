package format

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/testkit"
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
	const byCar, noLine = "7:0/30[1 2 3][0 1 -1] 7:0/30[3 4][-1 2]", "1 of the 3 road features: no line, so left out"
	for _, c := range []struct {
		name, content string
		reader        RoadReader
		want          string
	}{
		{"a bollard stops cars", "<osm>" + roadNodes + roadWays + "</osm>", RoadReader{}, byCar},
		{"ways first, packed", gzipped("<osm>" + roadWays + roadNodes + "</osm>"), RoadReader{}, byCar},
		{"on foot, an absent node", "<osm>" + roadNodes + roadWays + "</osm>", RoadReader{Profile: roads.Foot},
			"7:5/5[1 2 3 4][0 1 2 3] 8:5/5[2 5][1 4] 1 of the 2 roads have nodes that the file lacks, and are cut there"},
		{"Overpass's out geom", "<osm>" + overpassWay + "</osm>", RoadReader{}, "7:15/15[1 2][0 1]"},
		{"a layer as it is", roadLayer, RoadReader{},
			"1:0/50[1 2][] 2:50/50[2 3][] 2:50/50[4 5][] " + noLine + ` 1 of the 3 road features: unknown direction ("?"), taken as both`},
		{"a layer with rules", roadLayer,
			RoadReader{DirectionField: "DIR", SpeedField: "kmh", Rules: roads.Rules{ValueForward: "up", DefaultDirection: roads.Backward, DefaultSpeed: 9}},
			"1:30/0[1 2][] 2:0/9[2 3][] 2:0/9[4 5][] " + noLine},
	} {
		if layer, err := c.reader.Read(t.Context(), fileWith(t, "roads", c.content)); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := spellRoads(layer); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestBadRoadFiles(t *testing.T) {
	for _, c := range []struct {
		content string
		reader  RoadReader
		want    string
	}{
		{"<osm>" + roadNodes + "</osm>", RoadReader{}, "no roads for the profile car"},
		{string(aerodromesPBF(1, 2, 0, 0, 0)), RoadReader{Profile: roads.Foot}, "no roads for the profile foot"},
		{"<osm>" + roadWays + "</osm>", RoadReader{}, "roads but not their nodes"},
		{"<osm>" + roadNodes + roadWays, RoadReader{}, "cut short"},
		{"<osm>" + overpassWay + "</osm>", RoadReader{Metric: geo.Plane}, "metric plane"},
		{"id,lon,lat\na,1,2\n", RoadReader{}, "roads are read from"},
		{`{"type":"Point","coordinates":[1,5]}`, RoadReader{}, "no lines"},
		{`{"type":"LineString","coordinates":[1,5]}`, RoadReader{}, "feature 1: the coordinates"},
		{`{"type":"LineString","coordinates":[[1,5],[null,5],[2,6]]}`, RoadReader{}, "feature 1: a vertex of the line has no position"},
		{`{"type":"Line","coordinates":[[1,5],[2,6]]}`, RoadReader{}, `feature 1: "Line" is no type of geometry`},
		{`{"crs":{"properties":{"name":"EPSG:25832"}},` + utmRoad + `}`, RoadReader{}, "EPSG:25832"},
		{roadLayer, RoadReader{SpeedField: "speed"}, `speed-field: there is no column "speed"; there are "OneWay", "dir", "kmh"`},
		{roadLayer, RoadReader{Profile: roads.Foot}, "needs OpenStreetMap"},
	} {
		_, err := c.reader.Read(t.Context(), fileWith(t, "roads", c.content))
		expectRefusal(t, err, c.want)
	}
}

func TestALargeRoadFileIsReadTwiceToTheSameLines(t *testing.T) {
	path := testkit.Data(t, "roads/monaco.osm.pbf")
	once := testkit.Must(RoadReader{}.Read(t.Context(), path))
	defer func(before int) { heldChunks = before }(heldChunks)
	heldChunks = 1
	if twice := testkit.Must(RoadReader{}.Read(t.Context(), path)); len(once.Lines) < 100 || !reflect.DeepEqual(once.Lines, twice.Lines) {
		t.Errorf("%d lines, and %d when read twice", len(once.Lines), len(twice.Lines))
	}
}
