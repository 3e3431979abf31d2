package format_test

import (
	"fmt"
	"testing"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit/filetest"
)

func areaFeatures(second string) string {
	return `{"type":"FeatureCollection","features":[{"type":"Feature","geometry":null},` + "\n" + second + `]}`
}

func TestAreaFiles(t *testing.T) {
	const polygon = "[[[0 0] [4 0] [4 4] [0 0]] [[2 1] [3 1] [3 2] [2 1]]]"
	one, two := "[["+polygon+"]]", "[["+polygon+" "+polygon+"]]"
	for _, c := range []struct{ file, content, want string }{
		{"a.geojson", areaFeatures(`{"properties":{"id":7,"NAME":"R-1"},"geometry":{"type":"Polygon","coordinates":` + filetest.AreaRings + `}}`), one + "[R-1]"},
		{"a.json.gz", filetest.Gzipped(areaFeatures(`{"geometry":{"type":"MultiPolygon","coordinates":[` + filetest.AreaRings + "," + filetest.AreaRings + `]}}`)), two + "[feature 2]"},
		{"open.geojson", `{"type":"Polygon","coordinates":[[[2,1],[3,1],[3,2]]]}`, "[[[[[2 1] [3 1] [3 2]]]]][feature 1]"},
		{"a.txt", `{"type":"GeometryCollection","geometries":[{"type":"polygon","coordinates":` + filetest.AreaRings + `}]}`, one + "[feature 1]"},
		{"a.csv", "Zones\n\nName;WKT\nnone;\nempty;POLYGON EMPTY\nR-1;PolygonZ " + filetest.AreaWKT + "\n", one + "[R-1]"},
		{"a.csv", "geom\n\"SRID=4326;MULTIPOLYGON (" + filetest.AreaWKT + ", " + filetest.AreaWKT + ")\"\n", two + "[line 2]"},
		{"a.kml", "<kml><Folder><Placemark><Point/></Placemark><Placemark><name> R-1</name>" + filetest.AreaKML + "</Placemark></Folder></kml>", one + "[R-1]"},
		{"a.kml", "<kml><Placemark><MultiGeometry>" + filetest.AreaKML + filetest.AreaKML + "</MultiGeometry></Placemark></kml>", two + "[placemark 1]"},
	} {
		areas, names, err := format.ReadAreas(t.Context(), filetest.FileWith(t, c.file, c.content), geo.WGS84)
		if got := fmt.Sprintf("%v%v", areas, names); err != nil || got != c.want {
			t.Errorf("%.70q: got %s, %v; want %s", c.content, got, err, c.want)
		}
	}
}

func TestBadAreaFiles(t *testing.T) {
	shape := func(kind, coordinates string) string {
		return areaFeatures(`{"geometry":{"type":"` + kind + `","coordinates":` + coordinates + `}}`)
	}
	for content, want := range map[string]string{
		shape("LineString", "[[0,0],[1,1]]"):              `line 2: feature 2: it is a "LineString"`,
		shape("Polygon", "[[0,0],[1,1],[1,0]]"):           "feature 2: the coordinates",
		shape("MultiPolygon", "[[0,0]]"):                  "feature 2: the coordinates are not nested",
		shape("Polygon", "[[[0,0],[1,1]]]"):               "feature 2: a ring has fewer than three",
		shape("Polygon", "[[[0,0],[1,1],[5e5,6e6]]]"):     "feature 2: latitude 6000000",
		shape("Polygon", "[]"):                            "has no polygon",
		"lon,lat\n1,2\n":                                  "a column WKT",
		"id;wkt\n1;POINT (1 2)\n":                         `line 2: "POINT (1 2)" is no POLYGON`,
		"id;wkt\n1;POLYGON ((1 2, 3 4, 5\n":               "cut short",
		"id;wkt\n1;POLYGON ((1 2, 3 4, 5))\n":             "line 2: \"POLYGON",
		"id;wkt\n1;POLYGON ((1 2, 3 4, 5 2))\n":           "with closed rings",
		"<gpx></gpx>":                                     "no areas from XML",
		"<kml><Placemark><LineString/></Placemark></kml>": "placemark 1: it is a line",
	} {
		_, _, err := format.ReadAreas(t.Context(), filetest.FileWith(t, "areas", content), geo.WGS84)
		filetest.ExpectRefusal(t, err, want)
	}
}
