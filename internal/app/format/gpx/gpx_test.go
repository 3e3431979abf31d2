package gpx_test

import (
	"testing"

	"geotour/internal/testkit/filetest"
)

func TestWaypointsAreTheStops(t *testing.T) {
	filetest.ExpectStops(t, []filetest.Reading{
		{"waypoints", filetest.WaypointsGPX, "", filetest.TwoStops},
		{"waypoints by an extension", filetest.WaypointsGPX, "--where kind=big", "A@8.25,50.5"},
	})
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"tracks alone", `<gpx><trk/></gpx>`, "", "no waypoints"},
	})
}
