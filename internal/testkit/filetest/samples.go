package filetest

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/app/format/npy"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

// A triangle with a hole, in three formats.
const (
	AreaRings = `[[[0,0],[4,0],[4,4,9],[0,0]],[[2,1],[3,1],[3,2],[2,1]]]`
	AreaWKT   = `((0 0 1, 4 0 1,4 4 9, 0 0 1), (2 1 1,3 1 1,3 2 1, 2 1 1))`
	AreaKML   = `<Polygon><outerBoundaryIs><LinearRing><coordinates>0,0 4, 0
		4,4,9 0,0</coordinates></LinearRing></outerBoundaryIs>
		<innerBoundaryIs><LinearRing><coordinates>2,1 3,1 3,2 2,1</coordinates>
		</LinearRing></innerBoundaryIs></Polygon>`
)

// NpyFile is a NumPy file with that header.
func NpyFile(description string, order binary.ByteOrder, values any) string {
	file := binary.LittleEndian.AppendUint16([]byte(npy.Magic+"\x01\x00"), uint16(len(description)))
	return string(testkit.Must(binary.Append(append(file, description...), order, values)))
}

// Members of GeoJSON in UTM zone 32.
const (
	UtmPoints = `"type":"FeatureCollection","features":[{"geometry":{"type":"Point","coordinates":[500000,5540000]}},` +
		`{"geometry":{"type":"Point","coordinates":[500300,5540400]}}]`
	UtmArea = `"type":"Polygon","coordinates":[[[6e5,5e6],[7e5,5e6],[7e5,6e6]]]`
	UtmRoad = `"type":"LineString","coordinates":[[500000,5540000],[500300,5540400]]`
)

// Two stops, as a file and as Spell lists them.
const (
	TwoStopsCSV = "id,lat,lon\nA,50.5,8.25\nB,-1.125,9\n"
	TwoStops    = "A@8.25,50.5 B@9,-1.125"
)

// FuzzFiles calls try with the path of each made-up file. Whatever goes wrong must be a refusal: a panic
// or a plan that fails its check comes back as another kind of error.
func FuzzFiles(f *testing.F, try func(t *testing.T, path string) error, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "file")
	f.Fuzz(func(t *testing.T, content []byte) {
		testkit.Must(0, os.WriteFile(path, content, 0o600))
		if err := try(t, path); err != nil && !IsRefusal(err) {
			t.Fatal(err)
		}
	})
}

// SolveAndWrite plans for the stops of a file, and writes the formats that need no degrees.
func SolveAndWrite(t *testing.T, path string) error {
	in, err := format.Reader{Attributes: true}.Read(t.Context(), path)
	if err != nil {
		return err
	}
	result, err := solve.Solve(t.Context(), in, solve.Options{Iterations: 20}, nil)
	for _, extension := range []string{".geojson", ".csv", ".tour", ".sol", ".json", ".html"} {
		if f := format.PlanFormats[extension]; err == nil && f.Suits(in, result.Metric) == nil {
			err = f.Write(io.Discard, result)
		}
	}
	return err
}

// Collection is a GeoJSON collection.
func Collection(features ...string) string {
	return "{\"type\": \"FeatureCollection\", \"features\": [\n" + strings.Join(features, ",\n") + "\n]}"
}

// Feature is a GeoJSON feature.
func Feature(properties, kind, coordinates string) string {
	return `{"type": "Feature", "properties": {` + properties + `}, ` +
		`"geometry": {"type": "` + kind + `", "coordinates": ` + coordinates + `}}`
}

// The two stops as features.
var (
	FeatureA = Feature(`"id": "A", "kind": "big"`, "Point", "[8.25, 50.5, 111]")
	FeatureB = Feature(`"id": "B"`, "MultiPoint", `[["9", "-1.125"]]`)
)

// InCRS is the two stops as GeoJSON that names a CRS.
func InCRS(name string) string {
	return `{"crs": {"type": "name", "properties": {"name": "` + name + `"}},` + Collection(FeatureA, FeatureB)[1:]
}

// ArchiveOf packs files, given as name and content in turn.
func ArchiveOf(files ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		testkit.Must(testkit.Must(w.Create(file[0])).Write([]byte(file[1])))
	}
	return testkit.Must(&packed, w.Close()).String()
}

// Stops in XML.
const (
	AerodromeTag = `<tag k="aeroway" v="aerodrome"/>`
	UnsortedOSM  = `<?xml version="1.0" encoding="ISO-8859-1"?>
<osm>
 <relation id="7"><member type="way" ref="20" role="outer"/>` + AerodromeTag + `</relation>
 <node id="9007199254740993" lat="1" lon="2">` + AerodromeTag + `<tag k="icao" v="AAAA"/></node>
 <node id="1" lat="10" lon="179"/><node id="2" lat="12" lon="-177"/>
 <way id="7"><nd ref="1"/><nd ref="2"/><nd ref="404"/>` + AerodromeTag + `</way>
 <way id="8"><nd ref="404"/>` + AerodromeTag + `</way>
 <way id="20"><nd ref="3"/><nd ref="4"/></way>
 <node id="3" lat="0" lon="0"/><node id="4" lat="2" lon="4"/>
 <node id="-5" action="delete" lat="5" lon="5">` + AerodromeTag + `</node>
</osm>`
	WaypointsGPX = `<gpx xmlns="http://www.topografix.com/GPX/1/1" xmlns:ogr="http://osgeo.org/gdal">
 <wpt lat="50.5" lon="8.25"><name>A</name><extensions><ogr:kind>big</ogr:kind></extensions></wpt>
 <wpt lat="-1.125" lon="9"><name> B </name></wpt>
 <trk><trkseg><trkpt lat="3" lon="3"/></trkseg></trk>
</gpx>`
)

// Zipped packs the two stops under each name.
func Zipped(names ...string) string {
	var files []string
	for _, name := range names {
		files = append(files, name, TwoStopsCSV)
	}
	return ArchiveOf(files...)
}

// SmallCVRP is a VRPLIB file.
const SmallCVRP = `NAME : small
COMMENT : (a remark: with colons)
TYPE : CVRP
DIMENSION: 3
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 10
DISTANCE : 99
NODE_COORD_SECTION
 2 3 4
 1 0 0
 3 6e0 8
DEMAND_SECTION
1 4
2 0
3 7
DEPOT_SECTION
 2
 -1
EOF
`

// LengthsOf returns a table's lengths row by row, with -1 for unreachable.
func LengthsOf(table *geo.Table) (lengths []float64) {
	for _, cost := range table.Cells() {
		if cost == geo.Unreachable {
			lengths = append(lengths, -1)
		} else {
			lengths = append(lengths, float64(cost)/table.Scale())
		}
	}
	return lengths
}
