package formats

import (
	"strings"
	"testing"
)

func gpxIn(encoding, name string) string {
	return `<?xml version="1.0" encoding='` + encoding + `'?><gpx><wpt lat="1" lon="2"><name>` + name + `</name></wpt></gpx>`
}

func TestXMLIsReadInTheEncodingThatItDeclares(t *testing.T) {
	const many = 20_000
	expectStops(t, []reading{
		{"ISO-8859-1", gpxIn("ISO-8859-1", "b\xe4cker"), "", "bäcker@2,1"},
		{"windows-1251", gpxIn("windows-1251", "\xcc\xe8\xf0"), "", "Мир@2,1"},
		{"Shift JIS", gpxIn("Shift_JIS", "\x93\x8c"), "", "東@2,1"},
		{"three bytes for one", gpxIn("windows-1252", strings.Repeat("\x80", many)), "", strings.Repeat("€", many) + "@2,1"},
		{"as .NET writes UTF-8", gpxIn("utf-16", "bäcker"), "", "bäcker@2,1"},
		{"a byte order mark says more", "\ufeff" + gpxIn("ISO-8859-1", "bäcker"), "", "bäcker@2,1"},
		{"read three times", strings.Replace(unsortedOSM, "AAAA", "\xc4", 1), "--id-field icao", "@2,1 Ä@2,1 @-179,11 @none"},
	})
	expectRefusals(t, []reading{{"UTF-8 that is none", gpxIn("UTF-8", "b\xe4cker"), "", "line 1 is not UTF-8"}})
}
