package source_test

import (
	"strings"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func gpxIn(encoding, name string) string {
	return `<?xml version="1.0" encoding='` + encoding + `'?><gpx><wpt lat="1" lon="2"><name>` + name + `</name></wpt></gpx>`
}

func TestXMLIsReadInTheEncodingThatItDeclares(t *testing.T) {
	const many = 20_000
	filetest.ExpectStops(t, []filetest.Reading{
		{"ISO-8859-1", gpxIn("ISO-8859-1", "b\xe4cker"), "", "bäcker@2,1"},
		{"windows-1251", gpxIn("windows-1251", "\xcc\xe8\xf0"), "", "Мир@2,1"},
		{"Shift JIS", gpxIn("Shift_JIS", "\x93\x8c"), "", "東@2,1"},
		{"three bytes for one", gpxIn("windows-1252", strings.Repeat("\x80", many)), "", strings.Repeat("€", many) + "@2,1"},
		{"as .NET writes UTF-8", gpxIn("utf-16", "bäcker"), "", "bäcker@2,1"},
		{"a byte order mark says more", "\ufeff" + gpxIn("ISO-8859-1", "bäcker"), "", "bäcker@2,1"},
		{"read three times", strings.Replace(filetest.UnsortedOSM, "AAAA", "\xc4", 1), "--id-field icao", "@2,1 Ä@2,1 @-179,11 @none"},
	})
	filetest.ExpectRefusals(t, []filetest.Reading{{"UTF-8 that is none", gpxIn("UTF-8", "b\xe4cker"), "", "line 1 is not UTF-8"}})
}

func TestTheOptionEncoding(t *testing.T) {
	const latin = "id,lon,lat\nb\xe4cker,2,1\n"
	filetest.ExpectStops(t, []filetest.Reading{
		{"for all files", latin, "--encoding cp1252", "bäcker@2,1"},
		{"for the stops", latin, "--encoding stops:Latin1 --encoding koi8-r", "bäcker@2,1"},
		{"the last counts", latin, "--encoding koi8-r --encoding latin1", "bäcker@2,1"},
		{"UTF-16 without a mark", "x\x00,\x00y\x00\n\x002\x00,\x001\x00", "--encoding utf-16le", "1@2,1"},
		{"a mark says more", "\ufeffid,lon,lat\nbäcker,2,1\n", "--encoding cp1252", "bäcker@2,1"},
		{"a declaration says more", gpxIn("UTF-8", "bäcker"), "--encoding cp1252", "bäcker@2,1"},
		{"unless the file is picked", gpxIn("UTF-8", "b\xe4cker"), "--encoding stops:cp1252", "bäcker@2,1"},
	})
	const advice = "line 2 is not UTF-8 text; save the file as UTF-8, or name its encoding, as in --encoding stops:windows-1252"
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"none", latin, "", advice},
		{"for another file", latin, "--encoding fleet:cp1252", advice},
		{"UTF-8", latin, "--encoding utf-8", advice},
		{"an unknown declaration", gpxIn("ANSI", "a"), "", `does not know the encoding "ANSI"`},
	})
	for _, name := range []string{"ansi", "vans:cp1252", "stops:"} {
		filetest.ExpectRefusal(t, new(solve.Options).Set("encoding", name), "is not like windows-1252")
	}
}

func TestEachFileIsDecodedButAPlanOfGeotour(t *testing.T) {
	options := filetest.Flags("--encoding cp1252")
	options.Fleet = filetest.FileWith(t, "fleet", "name,depot\nK\xe4fer,\xe4\n")
	options.Costs = filetest.FileWith(t, "costs", "from,to,cost\n\xe4,b,1\nb,\xe4,2\n")
	options.Avoid = filetest.FileWith(t, "areas", "name;wkt\nR\xf6n;POLYGON "+filetest.AreaWKT+"\n")
	options.Refuel = filetest.FileWith(t, "fields", "id,x,y\nF\xfcrth,1,2\n")
	options.Roads = filetest.FileWith(t, "roads", `{"name":"Stra`+"\xdf"+`e","type":"LineString","coordinates":[[1,2],[3,4]]}`)
	in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "stops", "id,x,y\n\xe4,1,2\nb,3,4\n"), options))
	if got := in.Fleet.Column("name").Text[0] + in.Avoid.Names[0] + in.Refuel.ID(0); got != "KäferRönFürth" {
		t.Errorf("got %s", got)
	}
	if _, err := format.ReadPlan(t.Context(), filetest.FileWith(t, "plan", "vehicle,order,id\n1,0,ä\n1,1,b\n"), in, options); err != nil {
		t.Error(err)
	}
}
