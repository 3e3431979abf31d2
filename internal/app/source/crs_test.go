package source_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/app/source"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

// withCRS closes the members of an object with a CRS.
func withCRS(name, members string) string {
	return `{` + members + `,"crs":{"type":"name","properties":{"name":"` + name + `"}}}`
}

func TestDatumsThatNeedNoShiftAreRead(t *testing.T) {
	if !slices.IsSorted(source.LikeWGS84) {
		t.Error("the codes are not in order")
	}
	filetest.ExpectStops(t, []filetest.Reading{
		{"ETRS89", filetest.InCRS("urn:ogc:def:crs:EPSG::4258"), "", filetest.TwoStops},
		{"NAD83", filetest.InCRS("EPSG:4269"), "", filetest.TwoStops},
		{"NAD83 by OGC", filetest.InCRS("urn:ogc:def:crs:OGC:1.3:CRS83"), "", filetest.TwoStops},
		{"GDA2020", filetest.InCRS("http://www.opengis.net/def/crs/EPSG/0/7844"), "", filetest.TwoStops},
		{"ETRS89 in three dimensions", filetest.InCRS("urn:ogc:def:crs:EPSG:6.6:4937"), "", filetest.TwoStops},
		{"with heights", filetest.InCRS("urn:ogc:def:crs,crs:EPSG::4258,crs:EPSG::5783"), "", filetest.TwoStops},
		{"from PostGIS", "id,geom\nA,SRID=4258;POINT(8.25 50.5)\nB,SRID=4326;POINT(9 -1.125)\n", "", filetest.TwoStops},
	})
	areas, _, err := format.ReadAreas(t.Context(), filetest.FileWith(t, "a", withCRS("EPSG:4258", `"type":"Polygon","coordinates":`+filetest.AreaRings)), geo.WGS84)
	if err != nil || len(areas) != 1 {
		t.Errorf("got %v, %v", areas, err)
	}
}

func TestOtherCRSsAreRefusedWithAWayOutThatSuitsThem(t *testing.T) {
	const point, shift = `"type":"Point","coordinates":[8,50]`, "cannot shift to WGS 84; open it in QGIS"
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"NAD27", filetest.InCRS("urn:ogc:def:crs:EPSG::4267"), "", shift},
		{"by its code", `{"crs":{"type":"EPSG","properties":{"code":4230}},` + point + `}`, "", shift},
		{"by a link", `{"crs":{"type":"link","properties":{"href":"ref/ref/epsg/4230/proj4/"}},` + point + `}`, "", `"EPSG:4230"`},
		{"on a geometry", filetest.Collection(`{"geometry":` + withCRS("EPSG:4314", point) + `}`), "", shift},
		{"from PostGIS", "geom\nSRID=4267;POINT(8 50)\n", "", shift},
		{"projected", withCRS("EPSG:25832", filetest.UtmPoints), "", "with the metric plane"},
		{"degrees on the plane", filetest.InCRS("EPSG:4258"), "--metric plane --unit km", "the plane has no km"},
		{"two of them", withCRS("EPSG:25832", filetest.UtmPoints) + withCRS("EPSG:25833", filetest.UtmPoints), "--metric plane", "both EPSG:25832 and EPSG:25833"},
	})
}

func TestAPlanOnAPlaneNamesItsCRS(t *testing.T) {
	for _, c := range []struct{ stops, flags, want string }{
		{withCRS("urn:ogc:def:crs:EPSG::25832", filetest.UtmPoints), "--metric plane", "urn:ogc:def:crs:EPSG::25832"},
		{"wkt\nSRID=25832;POINT(1 2)\nSRID=25832;POINT(3 4)\n", "--metric plane", "EPSG:25832"},
		{"x,y\n500000,5540000\n500300,5540400\n", "--metric plane", source.UnknownPlane},
		{filetest.SmallCVRP, "", source.UnknownPlane},
		{filetest.TwoStopsCSV, "--metric plane", ""},
		{filetest.InCRS("EPSG:4258"), "", ""},
	} {
		options, path := filetest.Flags(c.flags+" --method savings"), filepath.Join(t.TempDir(), "plan.geojson")
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "stops", c.stops), options))
		testkit.Must(0, format.WritePlan(t.Context(), path, testkit.Must(solve.Solve(t.Context(), in, options, nil))))
		var plan struct {
			CRS struct{ Properties struct{ Name string } }
		}
		if err := json.Unmarshal(testkit.Must(os.ReadFile(path)), &plan); err != nil || plan.CRS.Properties.Name != c.want {
			t.Errorf("%.40q: got %q, %v; want %q", c.stops, plan.CRS.Properties.Name, err, c.want)
		}
		if _, err := format.ReadPlan(t.Context(), path, in, options); err != nil {
			t.Error(err)
		}
	}
}

func TestAllFilesOnAPlaneShareTheCRSOfTheStops(t *testing.T) {
	path := filetest.FileWith(t, "stops", withCRS("urn:ogc:def:crs:EPSG::25832", filetest.UtmPoints))
	const other, degrees = "is in the CRS EPSG:25833, and the stops are in", "the file is in degrees"
	for option, members := range map[string]string{"avoid": filetest.UtmArea, "roads": filetest.UtmRoad, "refuel": filetest.UtmPoints, "fleet": filetest.UtmPoints, "targets": filetest.UtmPoints} {
		inDegrees := map[string]string{
			filetest.UtmArea:   "<kml><Placemark>" + filetest.AreaKML + "</Placemark></kml>",
			filetest.UtmRoad:   `{"type":"LineString","coordinates":[[9,50],[9,51]]}`,
			filetest.UtmPoints: filetest.TwoStopsCSV,
		}[members]
		for content, want := range map[string]string{
			withCRS("EPSG:25832", members): "", "{" + members + "}": "", withCRS("EPSG:25833", members): other, inDegrees: degrees,
		} {
			reader := format.Reader{Options: filetest.Flags("--metric plane")}
			testkit.Must(0, reader.Options.Set(option, filetest.FileWith(t, "other", content)))
			in, err := reader.Read(t.Context(), path)
			if option == "targets" {
				_, err = reader.ReadTargets(t.Context(), reader.Options.Targets, in)
			}
			if want != "" {
				filetest.ExpectRefusal(t, err, want)
			} else if err != nil {
				t.Errorf("%s: %v", option, err)
			}
		}
	}
}

func TestAPlaneInFeetIsMeasuredInFeet(t *testing.T) {
	const legFeet, foot = 500, 1200.0 / 3937
	path := filetest.FileWith(t, "stops", withCRS("urn:ogc:def:crs:EPSG::2263", filetest.UtmPoints))
	road := "--roads " + filetest.FileWith(t, "road", "{"+filetest.UtmRoad+"}")
	plan := func(options string) *solve.Result {
		o := filetest.Flags("--metric plane " + options)
		return testkit.Must(solve.Solve(t.Context(), testkit.Must(format.Read(t.Context(), path, o)), o, nil))
	}
	for options, want := range map[string]float64{
		"":                          2 * legFeet,
		"--unit m":                  2 * legFeet * foot,
		"--unit m --max-length 305": 2 * legFeet * foot,
		"--unit m " + road:          2 * legFeet * foot,
		"--fleet " + filetest.FileWith(t, "fleet", "max_km\n0.305\n"): 2 * legFeet,
		"--fleet " + filetest.FileWith(t, "fleet", "max_km\n0.304\n"): 0,
		"--strategy fastest --default-speed 6 " + road:                2 * legFeet * foot / 100, // minutes at 100 m each
	} {
		if got := plan(options).Cost; math.Abs(got-want) > 0.001 {
			t.Errorf("%s: got %v, want %v", options, got, want)
		}
	}
	for crs, want := range map[string]float64{"EPSG:2222": 0.3048, "ESRI:102718": foot, "EPSG:25832": 0, "": 0} {
		if got := source.PlaneUnitOf(crs); got != want {
			t.Errorf("%s: got %v", crs, got)
		}
	}
}
