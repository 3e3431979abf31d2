package format

import (
	"slices"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"geotour/internal/testkit"
)

const (
	twoStopsCSV = "id,lat,lon\nA,50.5,8.25\nB,-1.125,9\n"
	twoStops    = "A@8.25,50.5 B@9,-1.125"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	utf16 := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\tlat\tlon\r\nA\t50.5\t8.25\r\nB\t-1.125\t9\r\n"))
	readings := []reading{
		{name: "clean", content: twoStopsCSV},
		{name: "byte order mark and CRLF", content: "\ufeff\"id\",lat,lon\r\nA,50.5,8.25\r\nB,-1.125,9"},
		{name: "carriage returns", content: "id,lat,lon\rA,50.5,8.25\rB,-1.125,9\r"},
		{name: "Excel's Unicode text", content: utf16},
		{name: "semicolons and decimal commas", content: "sep=;\nID;Latitude;LONGITUDE\nA;50,5;8,25\nB;-1,125;9\n"},
		{name: "quoted decimal commas", content: "id,lat,lon\nA,\"50,5\",\"8,25\"\nB,\"−1,125°\",9\n"},
		{name: "tabs with empty cells", content: "note\tid\tmore\ty\tx\n\tA\t\t50.5\t8.25\n\tB\t\t-1.125\t9\n"},
		{name: "bars", content: "id | lat | lon\nA | 50.5 | 8.25\nB | -1.125 | 9\n"},
		{name: "spaces", content: "id  lat     lon\nA   50.5    8.25 \nB   -1.125  9\n"},
		{name: "title and blank rows", content: "Airports with lat and lon\n\"2026,,\n,,\n" + "id,lat,lon\n\nA,50.5,8.25\n,,\n  \nB,-1.125,9\n\n"},
		{name: "title that names the columns", content: "lat,lon\n" + twoStopsCSV},
		{name: "comments", content: "# made by hand\nid,lat,lon\nA,50.5,8.25\n# south\nB,-1.125,9\n"},
		{name: "two files joined", content: "id,lat,lon\nA,50.5,8.25\nid,lat,lon\nB,-1.125,9\n"},
		{name: "units in the header", content: "Id,Latitude (°N),Longitude [deg],,\nA,50.5,8.25,,\nB,-1.125,9,,\n"},
		{name: "cells left out at the end", content: "id,lat,lon,note\nA,50.5,8.25,12\" pipe\nB,-1.125,9\n"},
		{name: "cell of several lines", content: "id,lat,lon,note\nA,50.5,8.25,\"a, b\nc, d, e, f\"\nB,-1.125,9,\n"},
		{name: "degrees before x and y", content: "x,y,id,lat,lon\n1,2,A,50.5,8.25\n3,4,B,-1.125,9\n"},
		{name: "WKT", content: "WKT,id\n\"POINT Z (8.25 50.5 100)\",A\nPointM(9 -1.125 7),B\n"},
		{name: "named columns", content: "id,n,e,key\n1,50.5,8.25,A\n2,-1.125,9,B\n", flags: "--lat-field N --lon-field e --id-field KEY"},
		{name: "ident before id", content: "id,ident,latitude_deg,longitude_deg\n1,A,50.5,8.25\n2,B,-1.125,9\n"},
		{
			name: "filter", content: "id,lat,lon,country,type\nA,50.5,8.25,NA,big\nX,bad,bad,FR,big\nY,1,1,NA,closed\nB,-1.125,9,\"d,e\",\n",
			flags: `--where 'Country=na, "D,E"' --where type!=closed`,
		},
	}
	for k := range readings {
		readings[k].want = twoStops
	}
	expectStops(t, readings)
}

func TestCSVKeepsEveryRow(t *testing.T) {
	expectStops(t, []reading{
		{"ids as they are spelled", "id,x,y\n00A,1,1\n1E2,1,1\n007,1,1\nNA,1,1\n\"Köln, 東\",1,1\n", "", "00A@1,1 1E2@1,1 007@1,1 NA@1,1 Köln, 東@1,1"},
		{"repeated and blank ids", "id,x,y\nA,1,1\nA,2,2\n,3,3\n", "", "A@1,1 A@2,2 @3,3"},
		{"no ids", "x,y\n5,6\n7,8\n", "", "1@5,6 2@7,8"},
		{"no position", "id,x,y\nA,,\nB,NULL,2\nC,1,2\n#D,1,2\n", "", "A@none B@none C@1,2 #D@1,2"},
		{"one part or none", "id,wkt\nA,\"MULTIPOINT ((1 2))\"\nB,POINT EMPTY\nC,\nD,MultiPoint (5 6)\n", "", "A@1,2 B@none C@none D@5,6"},
		{"grouped digits", "id;x;y\nA;500.000,5;5 500 000\n", "--metric plane", "A@500000.5,5500000"},
	})
}

func TestCSVRefusals(t *testing.T) {
	expectRefusals(t, []reading{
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
		{"one column for both", twoStopsCSV, "--lon-field lat", "cannot be both"},
		{"several parts", "id,WKT\nA,\"MULTIPOINT (1 2,3 4)\"\n", "", "line 2: a stop is one point, and this has 2"},
		{"lines", "id,WKT\nA,\"LINESTRING (1 2,3 4)\"\n", "", "Centroids"},
		{"absent id", twoStopsCSV, "--id-field icao", `option id-field: there is no column "icao"; there are "id", "lat", "lon"`},
		{"absent filter column", twoStopsCSV, "--where type=a", `option where: there is no column "type"`},
		{"filter leaves nothing", twoStopsCSV, "--where id=C", "none of the 2 stops has id=C"},
		{"thousands or decimals", "id,x,y,demand\nA,1,2,\"2,500\"\n", "--capacity 9", `line 2: column "demand": "2,500" may be 2500 or 2.500`},
		{"cost field alone", twoStopsCSV, "--cost-field a", "needs a cost table"},
	})
}

func TestOnlyNeededColumnsAreKept(t *testing.T) {
	path := fileWith(t, "stops.csv", "id;name;lat;lon;Demand\nA;a;1,5;2;0,25\nB;b;3;4;NULL\n")
	in := testkit.Must(Read(t.Context(), path, flags("--capacity 1")))
	if !slices.Equal(in.Column("demand").Text, []string{"0.25", ""}) {
		t.Errorf("columns: %v", in.Columns)
	}
	if in = testkit.Must(Read(t.Context(), path, flags(""))); in.Column("name") != nil {
		t.Errorf("columns: %v", in.Columns)
	}
	if in = testkit.Must(Reader{Attributes: true}.Read(t.Context(), path)); !slices.Equal(in.Column("name").Text, []string{"a", "b"}) {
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
		in := testkit.Must(Read(t.Context(), testkit.Data(t, "airports/"+c.file), flags(c.flags)))
		if in.Len() != c.stops || in.ID(0) != c.first || in.Missing != nil {
			t.Errorf("%s %s: %d stops from %s; want %d from %s", c.file, c.flags, in.Len(), in.ID(0), c.stops, c.first)
		}
	}
}
