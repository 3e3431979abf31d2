package osm_test

import (
	"os"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func TestOSM(t *testing.T) {
	filetest.ExpectStops(t, []filetest.Reading{
		{"aerodromes", filetest.UnsortedOSM, "", "relation/7@2,1 9007199254740993@2,1 way/7@-179,11 8@none"},
		{"by a tag", filetest.UnsortedOSM, "--where osm_type=node --id-field icao", "AAAA@2,1"},
		{"nodes", `<osm><node id="-1" lat="1" lon="2"><tag k="id" v="x"/></node><node id="2"/><way id="3"/></osm>`, "", "-1@2,1 2@none"},
		{
			"from Overpass", `<osm><way id="1"><center lat="1" lon="2"/><nd ref="5"/>` + filetest.AerodromeTag + `</way>` +
				`<relation id="2"><bounds minlat="0" minlon="0" maxlat="2" maxlon="6"/>` + filetest.AerodromeTag + `</relation></osm>`,
			"", "1@2,1 2@3,1",
		},
	})
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"cut short", filetest.UnsortedOSM[:len(filetest.UnsortedOSM)-20], "", "cut short in line 10"},
		{"broken", "<osm>\n<node id=1/></osm>", "", "line 2: the XML is broken"},
		{"bad id", "<osm>\n\n<node id=\"18446744073709551616\"/></osm>", "", "line 3: the id"},
		{"bad latitude", `<osm><node id="1" lat="NaN" lon="1"/></osm>`, "", `"NaN" is not a number`},
		{"bad reference", `<osm><way id="1"><nd ref="x"/></way></osm>`, "", `way 1 has "x" in place of a number`},
		{"failed query", `<osm><node id="1" lat="1" lon="1"/><remark>runtime error: timed out</remark></osm>`, "", "incomplete"},
		{"KML", `<kml/>`, "", "QGIS"},
	})
}

func TestPublicOSMFiles(t *testing.T) {
	for _, c := range []struct {
		file, flags, first string
		stops              int
	}{
		{"aerodromes/manchester.osm.gz", "", "233759648", 1},
		{"aerodromes/campo-grande.osm.gz", "", "1042082357", 2},
		{"roads/monaco.osm.pbf", "", "21911863", 180118},
	} {
		in := testkit.Must(format.Read(t.Context(), testkit.Data(t, c.file), filetest.Flags(c.flags)))
		if in.Len() != c.stops || in.ID(0) != c.first || in.Missing != nil {
			t.Errorf("%s: %d stops from %s; want %d from %s", c.file, in.Len(), in.ID(0), c.stops, c.first)
		}
	}
}

func TestDamagedPBF(t *testing.T) {
	whole := string(testkit.Must(os.ReadFile(testkit.Data(t, "roads/monaco.osm.pbf"))))
	_, err := format.Read(t.Context(), filetest.FileWith(t, "a.pbf", whole[:20_000]), solve.Options{})
	filetest.ExpectRefusal(t, err, "cut short")
	_, err = format.Read(t.Context(), filetest.FileWith(t, "a.pbf", whole[:9000]+"damage"+whole[9006:]), solve.Options{})
	filetest.ExpectRefusal(t, err, "the PBF is damaged")
}

func FuzzXML(f *testing.F) {
	filetest.FuzzFiles(f, filetest.SolveAndWrite, filetest.UnsortedOSM, filetest.WaypointsGPX)
}
