package format

import (
	"os"
	"testing"

	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

const (
	aerodromeTag = `<tag k="aeroway" v="aerodrome"/>`
	unsortedOSM  = `<?xml version="1.0" encoding="ISO-8859-1"?>
<osm>
 <relation id="7"><member type="way" ref="20" role="outer"/>` + aerodromeTag + `</relation>
 <node id="9007199254740993" lat="1" lon="2">` + aerodromeTag + `<tag k="icao" v="AAAA"/></node>
 <node id="1" lat="10" lon="179"/><node id="2" lat="12" lon="-177"/>
 <way id="7"><nd ref="1"/><nd ref="2"/><nd ref="404"/>` + aerodromeTag + `</way>
 <way id="8"><nd ref="404"/>` + aerodromeTag + `</way>
 <way id="20"><nd ref="3"/><nd ref="4"/></way>
 <node id="3" lat="0" lon="0"/><node id="4" lat="2" lon="4"/>
 <node id="-5" action="delete" lat="5" lon="5">` + aerodromeTag + `</node>
</osm>`
	waypointsGPX = `<gpx xmlns="http://www.topografix.com/GPX/1/1" xmlns:ogr="http://osgeo.org/gdal">
 <wpt lat="50.5" lon="8.25"><name>A</name><extensions><ogr:kind>big</ogr:kind></extensions></wpt>
 <wpt lat="-1.125" lon="9"><name> B </name></wpt>
 <trk><trkseg><trkpt lat="3" lon="3"/></trkseg></trk>
</gpx>`
)

func TestOSMAndGPX(t *testing.T) {
	expectStops(t, []reading{
		{"aerodromes", unsortedOSM, "", "relation/7@2,1 9007199254740993@2,1 way/7@-179,11 8@none"},
		{"by a tag", unsortedOSM, "--where osm_type=node --id-field icao", "AAAA@2,1"},
		{"nodes", `<osm><node id="-1" lat="1" lon="2"><tag k="id" v="x"/></node><node id="2"/><way id="3"/></osm>`, "", "-1@2,1 2@none"},
		{
			"from Overpass", `<osm><way id="1"><center lat="1" lon="2"/><nd ref="5"/>` + aerodromeTag + `</way>` +
				`<relation id="2"><bounds minlat="0" minlon="0" maxlat="2" maxlon="6"/>` + aerodromeTag + `</relation></osm>`,
			"", "1@2,1 2@3,1",
		},
		{"waypoints", waypointsGPX, "", twoStops},
		{"waypoints by an extension", waypointsGPX, "--where kind=big", "A@8.25,50.5"},
	})
	expectRefusals(t, []reading{
		{"cut short", unsortedOSM[:len(unsortedOSM)-20], "", "cut short in line 10"},
		{"broken", "<osm>\n<node id=1/></osm>", "", "line 2: the XML is broken"},
		{"bad id", "<osm>\n\n<node id=\"18446744073709551616\"/></osm>", "", "line 3: the id"},
		{"bad latitude", `<osm><node id="1" lat="NaN" lon="1"/></osm>`, "", `"NaN" is not a number`},
		{"bad reference", `<osm><way id="1"><nd ref="x"/></way></osm>`, "", `way 1 has "x" in place of a number`},
		{"failed query", `<osm><node id="1" lat="1" lon="1"/><remark>runtime error: timed out</remark></osm>`, "", "incomplete"},
		{"KML", `<kml/>`, "", "QGIS"},
		{"tracks alone", `<gpx><trk/></gpx>`, "", "no waypoints"},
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
		in := testkit.Must(Read(t.Context(), testkit.Data(t, c.file), flags(c.flags)))
		if in.Len() != c.stops || in.ID(0) != c.first || in.Missing != nil {
			t.Errorf("%s: %d stops from %s; want %d from %s", c.file, in.Len(), in.ID(0), c.stops, c.first)
		}
	}
}

func TestDamagedPBF(t *testing.T) {
	whole := string(testkit.Must(os.ReadFile(testkit.Data(t, "roads/monaco.osm.pbf"))))
	_, err := Read(t.Context(), fileWith(t, "a.pbf", whole[:20_000]), solve.Options{})
	expectRefusal(t, err, "cut short")
	_, err = Read(t.Context(), fileWith(t, "a.pbf", whole[:9000]+"damage"+whole[9006:]), solve.Options{})
	expectRefusal(t, err, "the PBF is damaged")
}
