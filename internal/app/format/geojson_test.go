package format

import (
	"strings"
	"testing"
)

func collection(features ...string) string {
	return "{\"type\": \"FeatureCollection\", \"features\": [\n" + strings.Join(features, ",\n") + "\n]}"
}

func feature(properties, kind, coordinates string) string {
	return `{"type": "Feature", "properties": {` + properties + `}, "geometry": {"type": "` + kind + `", "coordinates": ` + coordinates + `}}`
}

var (
	featureA = feature(`"id": "A", "kind": "big"`, "Point", "[8.25, 50.5, 111]")
	featureB = feature(`"id": "B"`, "MultiPoint", `[["9", "-1.125"]]`)
)

func inCRS(name string) string {
	return `{"crs": {"type": "name", "properties": {"name": "` + name + `"}},` + collection(featureA, featureB)[1:]
}

func TestGeoJSON(t *testing.T) {
	expectStops(t, []reading{
		{"collection", collection(featureA, featureB), "", twoStops},
		{"a feature to a line", featureA + "\n" + featureB + "\n", "", twoStops},
		{"a text sequence", "\x1e" + strings.ReplaceAll(featureA, ", ", ",\n") + "\n\x1e\x1e" + featureB + "\n", "", twoStops},
		{"as QGIS writes it", inCRS("urn:ogc:def:crs:OGC:1.3:CRS84"), "", twoStops},
		{"projected, on the plane", inCRS("urn:ogc:def:crs:EPSG::25832"), "--metric plane", twoStops},
		{"bare geometry", `{"coordinates": [[1, 2]], "type": "MultiPoint"}`, "", "1@1,2"},
		{
			"ids as they are spelled", collection(`{"id": 9007199254740993, "geometry": null}`, feature(`"id": 1E2`, "Point", "[]"),
				feature(`"id": "\u00f6\""`, "Point", "[null, null]"), feature(`"id": null`, "Point", "[1, 2]")),
			"", `9007199254740993@none 1E2@none ö"@none @1,2`,
		},
		{"filter", collection(featureA, feature(`"kind": "area"`, "Polygon", "[]"), featureB), "--where KIND!=area", twoStops},
		{"named id", collection(featureA, featureB), "--id-field kind", "big@8.25,50.5 @9,-1.125"},
	})
}

func TestGeoJSONRefusals(t *testing.T) {
	whole := collection(featureA, featureB)
	expectRefusals(t, []reading{
		{"no features", collection(), "", "there are no stops"},
		{"other JSON", `{"elements": []}`, "", "no GeoJSON"},
		{"projected", inCRS("urn:ogc:def:crs:EPSG::25832"), "", "EPSG::25832"},
		{"a line", collection(featureA, feature("", "LineString", "[[1, 2], [3, 4]]")), "", `line 3: feature 2: it is a "LineString"`},
		{"several parts", collection(feature("", "MultiPoint", "[[1, 2], [3, 4]]")), "", "line 2: feature 1: a stop is one point"},
		{"one coordinate", collection(feature("", "Point", "[1]")), "", "feature 1: the coordinates"},
		{"broken", collection(featureA, feature("", "Point", "[1,\n\nNaN]")), "", "line 5: the JSON is broken"},
		{"cut in a feature", whole[:len(whole)-20], "", "cut short in line 3"},
		{"cut after a feature", whole[:len(whole)-3], "", "cut short in line 3"},
		{"cut in a sequence", "\x1e" + featureA[:40] + "\n\x1e" + featureB, "", "cut short in line 2"},
		{"more after the end", whole + "]", "", "line 4"},
		{"absent property", whole, "--where type=a", `there is no column "type"`},
		{"options of CSV", whole, "--lat-field a", "Excel files only"},
	})
}
