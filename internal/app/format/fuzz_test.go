package format_test

import (
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func FuzzPlans(f *testing.F) {
	seeds := []string{
		`<gpx><rte><rtept><name>A</name></rtept><rtept><name>B</name></rtept></rte></gpx>`,
		`<osm><node><tag k="name" v="A"/><tag k="geotour:vehicle" v="1"/><tag k="geotour:order" v="0"/></node></osm>`,
		`<kml><Placemark><name>B</name><ExtendedData><Data name="order"><value>1</value></Data></ExtendedData></Placemark></kml>`,
	}
	for _, file := range planFiles {
		seeds = append(seeds, file.content)
	}
	filetest.FuzzFiles(f, func(t *testing.T, path string) error {
		plan, err := format.ReadPlan(t.Context(), path, fourStops, solve.Options{})
		if err == nil {
			_, err = solve.Check(t.Context(), fourStops, solve.Options{MaxStops: 2}, plan)
		}
		return err
	}, seeds...)
}
