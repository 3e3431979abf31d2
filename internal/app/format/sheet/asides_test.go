package sheet_test

import (
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
)

func TestRowsRoundATableAreNoStops(t *testing.T) {
	const rows = "A,50.5,8.25\nB,-1.125,9\n"
	filetest.ExpectStops(t, []filetest.Reading{
		{"dashes for units", "id,lat,lon\n,-,-\n" + rows, "", filetest.TwoStops},
		{"units", "id,lat,lon\n-,[deg],°E\n" + rows, "", filetest.TwoStops},
		{"without ids, a row counts", "lat,lon\n-,-\n1,2\n", "", "1@none 2@2,1"},
		{"a filling station", filetest.TwoStopsCSV + "Total,3,4\n", "", filetest.TwoStops + " Total@4,3"},
	})
	filetest.ExpectRefusals(t, []filetest.Reading{{"sums", filetest.TwoStopsCSV + "Total,49.38,17.25\n", "", `line 4: "Total" is a row of totals`}})
}

func TestANoteIsNoVehicle(t *testing.T) {
	const fleet = "name,capacity\nvan,900\n"
	for _, note := range []string{"Source: dispatch", "* without the driver,", "```", "all figures are from last May"} {
		_, err := format.Reader{}.ReadFleet(t.Context(), filetest.FileWith(t, "fleet", fleet+note+"\n"))
		filetest.ExpectRefusal(t, err, "looks like a note")
	}
	if got := testkit.Must(format.Reader{}.ReadFleet(t.Context(), filetest.FileWith(t, "fleet", fleet+"spare van no. 2,\n"))).Len(); got != 2 {
		t.Errorf("got %d vehicles", got)
	}
}
