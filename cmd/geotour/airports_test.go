package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

func TestTheWholeAirportFileIsFilteredOnlyOnRequest(t *testing.T) {
	gzipped := testkit.Data(t, "airports/ourairports-airports.csv.gz")
	inFolderWith(t, "airports.zip", asZIP(t, gzipped))
	for _, c := range []struct {
		file, filter string
		want         int
	}{
		{"airports.zip", "", 85_836},
		{"airports.zip", "--where type=closed", 13_380},
		{gzipped, "--where type=heliport", 23_143},
		{gzipped, "--where type=large_airport --where iso_country=DE", 22},
	} {
		got := asJSON[plan](t, append([]string{"solve", c.file, "--method", "savings"}, strings.Fields(c.filter)...)...)
		if visited := 1 + len(got.Routes[0].Stops); visited != c.want || len(got.Unserved) > 0 {
			t.Errorf("%q: %d airports are visited and %d unserved, want %d", c.filter, visited, len(got.Unserved), c.want)
		}
	}
}

func asZIP(t *testing.T, gzipped string) string {
	t.Helper()
	table := testkit.Must(gzip.NewReader(strings.NewReader(contentOf(t, gzipped))))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	entry := testkit.Must(archive.CreateHeader(&zip.FileHeader{Name: "airports.csv", Method: zip.Store}))
	testkit.Must(entry.Write(testkit.Must(io.ReadAll(table))))
	return testkit.Must(&packed, archive.Close()).String()
}
