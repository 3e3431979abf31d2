package geojson_test

import (
	"strings"
	"testing"

	"geotour/internal/testkit/filetest"
)

func TestGeoJSON(t *testing.T) {
	filetest.ExpectStops(t, []filetest.Reading{
		{"collection", filetest.Collection(filetest.FeatureA, filetest.FeatureB), "", filetest.TwoStops},
		{"a feature to a line", filetest.FeatureA + "\n" + filetest.FeatureB + "\n", "", filetest.TwoStops},
		{"a text sequence", "\x1e" + strings.ReplaceAll(filetest.FeatureA, ", ", ",\n") + "\n\x1e\x1e" + filetest.FeatureB + "\n", "", filetest.TwoStops},
		{"as QGIS writes it", filetest.InCRS("urn:ogc:def:crs:OGC:1.3:CRS84"), "", filetest.TwoStops},
		{"projected, on the plane", filetest.InCRS("urn:ogc:def:crs:EPSG::25832"), "--metric plane", filetest.TwoStops},
		{"bare geometry", `{"coordinates": [[1, 2]], "type": "MultiPoint"}`, "", "1@1,2"},
		{
			"ids as they are spelled", filetest.Collection(`{"id": 9007199254740993, "geometry": null}`, filetest.Feature(`"id": 1E2`, "Point", "[]"),
				filetest.Feature(`"id": "\u00f6\""`, "Point", "[null, null]"), filetest.Feature(`"id": null`, "Point", "[1, 2]")),
			"", `9007199254740993@none 1E2@none ö"@none @1,2`,
		},
		{"filter", filetest.Collection(filetest.FeatureA, filetest.Feature(`"kind": "area"`, "Polygon", "[]"), filetest.FeatureB), "--where KIND!=area", filetest.TwoStops},
		{"named id", filetest.Collection(filetest.FeatureA, filetest.FeatureB), "--id-field kind", "big@8.25,50.5 @9,-1.125"},
	})
}

func TestGeoJSONRefusals(t *testing.T) {
	whole := filetest.Collection(filetest.FeatureA, filetest.FeatureB)
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"no features", filetest.Collection(), "", "there are no stops"},
		{"other JSON", `{"elements": []}`, "", "no GeoJSON"},
		{"projected", filetest.InCRS("urn:ogc:def:crs:EPSG::25832"), "", "EPSG::25832"},
		{"a line", filetest.Collection(filetest.FeatureA, filetest.Feature("", "LineString", "[[1, 2], [3, 4]]")), "", `line 3: feature 2: it is a "LineString"`},
		{"several parts", filetest.Collection(filetest.Feature("", "MultiPoint", "[[1, 2], [3, 4]]")), "", "line 2: feature 1: a stop is one point"},
		{"one coordinate", filetest.Collection(filetest.Feature("", "Point", "[1]")), "", "feature 1: the coordinates"},
		{"broken", filetest.Collection(filetest.FeatureA, filetest.Feature("", "Point", "[1,\n\nNaN]")), "", "line 5: the JSON is broken"},
		{"cut in a feature", whole[:len(whole)-20], "", "cut short in line 3"},
		{"cut after a feature", whole[:len(whole)-3], "", "cut short in line 3"},
		{"cut in a sequence", "\x1e" + filetest.FeatureA[:40] + "\n\x1e" + filetest.FeatureB, "", "cut short in line 2"},
		{"more after the end", whole + "]", "", "line 4"},
		{"absent property", whole, "--where type=a", `there is no column "type"`},
		{"options of CSV", whole, "--lat-field a", "Excel files only"},
	})
}

func FuzzGeoJSON(f *testing.F) {
	filetest.FuzzFiles(f, filetest.SolveAndWrite, filetest.InCRS("EPSG:4326"), filetest.FeatureA+filetest.FeatureB, `{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1,2]}]}`)
}
