package format

import (
	"testing"

	"geotour/internal/testkit"
)

func TestRowsRoundATableAreNoStops(t *testing.T) {
	const rows = "A,50.5,8.25\nB,-1.125,9\n"
	expectStops(t, []reading{
		{"dashes for units", "id,lat,lon\n,-,-\n" + rows, "", twoStops},
		{"units", "id,lat,lon\n-,[deg],°E\n" + rows, "", twoStops},
		{"without ids, a row counts", "lat,lon\n-,-\n1,2\n", "", "1@none 2@2,1"},
		{"a filling station", twoStopsCSV + "Total,3,4\n", "", twoStops + " Total@4,3"},
	})
	expectRefusals(t, []reading{{"sums", twoStopsCSV + "Total,49.38,17.25\n", "", `line 4: "Total" is a row of totals`}})
}

func TestANoteIsNoVehicle(t *testing.T) {
	const fleet = "name,capacity\nvan,900\n"
	for _, note := range []string{"Source: dispatch", "* without the driver,", "```", "all figures are from last May"} {
		_, err := Reader{}.ReadFleet(t.Context(), fileWith(t, "fleet", fleet+note+"\n"))
		expectRefusal(t, err, "looks like a note")
	}
	if got := testkit.Must(Reader{}.ReadFleet(t.Context(), fileWith(t, "fleet", fleet+"spare van no. 2,\n"))).Len(); got != 2 {
		t.Errorf("got %d vehicles", got)
	}
}
