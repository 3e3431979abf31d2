package sheet_test

import (
	"slices"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	utf16 := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\tlat\tlon\r\nA\t50.5\t8.25\r\nB\t-1.125\t9\r\n"))
	readings := []filetest.Reading{
		{Name: "clean", Content: filetest.TwoStopsCSV},
		{Name: "byte order mark and CRLF", Content: "\ufeff\"id\",lat,lon\r\nA,50.5,8.25\r\nB,-1.125,9"},
		{Name: "carriage returns", Content: "id,lat,lon\rA,50.5,8.25\rB,-1.125,9\r"},
		{Name: "Excel's Unicode text", Content: utf16},
		{Name: "semicolons and decimal commas", Content: "sep=;\nID;Latitude;LONGITUDE\nA;50,5;8,25\nB;-1,125;9\n"},
		{Name: "quoted decimal commas", Content: "id,lat,lon\nA,\"50,5\",\"8,25\"\nB,\"−1,125°\",9\n"},
		{Name: "tabs with empty cells", Content: "note\tid\tmore\ty\tx\n\tA\t\t50.5\t8.25\n\tB\t\t-1.125\t9\n"},
		{Name: "bars", Content: "id | lat | lon\nA | 50.5 | 8.25\nB | -1.125 | 9\n"},
		{Name: "spaces", Content: "id  lat     lon\nA   50.5    8.25 \nB   -1.125  9\n"},
		{Name: "title and blank rows", Content: "Airports with lat and lon\n\"2026,,\n,,\n" + "id,lat,lon\n\nA,50.5,8.25\n,,\n  \nB,-1.125,9\n\n"},
		{Name: "title that names the columns", Content: "lat,lon\n" + filetest.TwoStopsCSV},
		{Name: "comments", Content: "# made by hand\nid,lat,lon\nA,50.5,8.25\n# south\nB,-1.125,9\n"},
		{Name: "two files joined", Content: "id,lat,lon\nA,50.5,8.25\nid,lat,lon\nB,-1.125,9\n"},
		{Name: "units in the header", Content: "Id,Latitude (°N),Longitude [deg],,\nA,50.5,8.25,,\nB,-1.125,9,,\n"},
		{Name: "cells left out at the end", Content: "id,lat,lon,note\nA,50.5,8.25,12\" pipe\nB,-1.125,9\n"},
		{Name: "cell of several lines", Content: "id,lat,lon,note\nA,50.5,8.25,\"a, b\nc, d, e, f\"\nB,-1.125,9,\n"},
		{Name: "degrees before x and y", Content: "x,y,id,lat,lon\n1,2,A,50.5,8.25\n3,4,B,-1.125,9\n"},
		{Name: "WKT", Content: "WKT,id\n\"POINT Z (8.25 50.5 100)\",A\nPointM(9 -1.125 7),B\n"},
		{Name: "named columns", Content: "id,n,e,key\n1,50.5,8.25,A\n2,-1.125,9,B\n", Flags: "--lat-field N --lon-field e --id-field KEY"},
		{Name: "ident before id", Content: "id,ident,latitude_deg,longitude_deg\n1,A,50.5,8.25\n2,B,-1.125,9\n"},
		{
			Name: "filter", Content: "id,lat,lon,country,type\nA,50.5,8.25,NA,big\nX,bad,bad,FR,big\nY,1,1,NA,closed\nB,-1.125,9,\"d,e\",\n",
			Flags: `--where 'Country=na, "D,E"' --where type!=closed`,
		},
	}
	for k := range readings {
		readings[k].Want = filetest.TwoStops
	}
	filetest.ExpectStops(t, readings)
}

func TestCSVKeepsEveryRow(t *testing.T) {
	filetest.ExpectStops(t, []filetest.Reading{
		{"ids as they are spelled", "id,x,y\n00A,1,1\n1E2,1,1\n007,1,1\nNA,1,1\n\"Köln, 東\",1,1\n", "", "00A@1,1 1E2@1,1 007@1,1 NA@1,1 Köln, 東@1,1"},
		{"repeated and blank ids", "id,x,y\nA,1,1\nA,2,2\n,3,3\n", "", "A@1,1 A@2,2 @3,3"},
		{"no ids", "x,y\n5,6\n7,8\n", "", "1@5,6 2@7,8"},
		{"no position", "id,x,y\nA,,\nB,NULL,2\nC,1,2\n#D,1,2\n", "", "A@none B@none C@1,2 #D@1,2"},
		{"one part or none", "id,wkt\nA,\"MULTIPOINT ((1 2))\"\nB,POINT EMPTY\nC,\nD,MultiPoint (5 6)\n", "", "A@1,2 B@none C@none D@5,6"},
		{"grouped digits", "id;x;y\nA;500.000,5;5 500 000\n", "--metric plane", "A@500000.5,5500000"},
	})
}

func TestCSVRefusals(t *testing.T) {
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"empty", " \n", "", "the file is empty"},
		{"header alone", "id,lat,lon\n", "", "there are no stops"},
		{"no coordinates", "Title\nid;north;east\nA;1;2\n", "", `lat-field; the columns are "id", "north", "east"`},
		{"no header", "50.5,8.25\n51,9\n", "", "found no header"},
		{"text for a number", "Title\n\nid,lat,lon\nA,1,2\nB,north,2\n", "", `line 5: column "lat": "north" is not a number`},
		{"infinity", "id,lat,lon\nA,Inf,2\n", "", `line 2: column "lat": "Inf" is not a number`},
		{"Go's own spellings", "id,lat,lon\nA,0x1p4,1_0\n", "", "is not a number"},
		{"unquoted decimal commas", "id,lat,lon\nA,50,5,8,25\n", "", "line 2: there are 5 cells, but the header has 3"},
		{"cut short", "id,lat,lon,name\nA,50.5,8.25,a\nB,50.5,8.2", "", "line 3: the file ends after 3 of the row's 4 cells"},
		{"short row", "id,lat,lon\nA,50.5\nB,1,2\n", "", "line 2: the row has 2 of the header's 3 cells"},
		{"open quote", "id,lat,lon,name\nA,1,2,\"a\nB,3,4,b\n", "", "line 2: a quote is opened and not closed"},
		{"open quote before another", "id,lat,lon,name\nA,1,2,\"a\nB,3,4,\"b\"\nC,5,6,c\n", "", "line 2: a quote is opened"},
		{"Latin-1", "id,lat,lon\nA,1,2\nK\xf6ln,1,2\n", "", "line 3 is not UTF-8"},
		{"binary", "SQLite format 3\x00", "", "QGIS"},
		{"column twice", "id,lat,lon,lat\nA,1,2,3\n", "", `two columns are named "lat"`},
		{"one column for both", filetest.TwoStopsCSV, "--lon-field lat", "cannot be both"},
		{"several parts", "id,WKT\nA,\"MULTIPOINT (1 2,3 4)\"\n", "", "line 2: a stop is one point, and this has 2"},
		{"lines", "id,WKT\nA,\"LINESTRING (1 2,3 4)\"\n", "", "Centroids"},
		{"absent id", filetest.TwoStopsCSV, "--id-field icao", `option id-field: there is no column "icao"; there are "id", "lat", "lon"`},
		{"absent filter column", filetest.TwoStopsCSV, "--where type=a", `option where: there is no column "type"`},
		{"filter leaves nothing", filetest.TwoStopsCSV, "--where id=C", "none of the 2 stops has id=C"},
		{"thousands or decimals", "id,x,y,demand\nA,1,2,\"2,500\"\n", "--capacity 9", `line 2: column "demand": "2,500" may be 2500 or 2.500`},
		{"cost field alone", filetest.TwoStopsCSV, "--cost-field a", "needs a cost table"},
	})
}

func TestOnlyNeededColumnsAreKept(t *testing.T) {
	path := filetest.FileWith(t, "stops.csv", "id;name;lat;lon;Demand\nA;a;1,5;2;0,25\nB;b;3;4;NULL\n")
	in := testkit.Must(format.Read(t.Context(), path, filetest.Flags("--capacity 1")))
	if !slices.Equal(in.Column("demand").Text, []string{"0.25", ""}) {
		t.Errorf("columns: %v", in.Columns)
	}
	if in = testkit.Must(format.Read(t.Context(), path, filetest.Flags(""))); in.Column("name") != nil {
		t.Errorf("columns: %v", in.Columns)
	}
	if in = testkit.Must(format.Reader{Attributes: true}.Read(t.Context(), path)); !slices.Equal(in.Column("name").Text, []string{"a", "b"}) {
		t.Errorf("columns: %v", in.Columns)
	}
}

func TestPublicAirportFiles(t *testing.T) {
	for _, c := range []struct {
		file, flags, first string
		stops              int
	}{
		{"ourairports-airports.csv.gz", "", "00A", 85836},
		{"ourairports-airports.csv.gz", "--where iso_country=DE --where type=large_airport", "EDDB", 22},
		{"ourairports-airports.csv.gz", "--where type!=closed,heliport", "00AA", 85836 - 13380 - 23143},
		{"openflights-airports.dat.gz", "", "1", 7698},
		{"openflights-airports.dat.gz", "--id-field icao --where iata=GKA,MAG", "AYGA", 2},
	} {
		in := testkit.Must(format.Read(t.Context(), testkit.Data(t, "airports/"+c.file), filetest.Flags(c.flags)))
		if in.Len() != c.stops || in.ID(0) != c.first || in.Missing != nil {
			t.Errorf("%s %s: %d stops from %s; want %d from %s", c.file, c.flags, in.Len(), in.ID(0), c.stops, c.first)
		}
	}
}

func FuzzCSV(f *testing.F) {
	filetest.FuzzFiles(f, filetest.SolveAndWrite, filetest.TwoStopsCSV, "Title\n\nid;y;x;demand\n\"a\n\";1,5;2;1.234,5\n", "wkt\tid\nMULTIPOINT Z ((1 2 3),EMPTY)\ta\n",
		`1,"a","b","c",\N,"e",1.5,2.5,3,4,"U","z"`, filetest.Gzipped(filetest.TwoStopsCSV), filetest.Zipped("a.csv"))
}
