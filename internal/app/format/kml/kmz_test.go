package kml_test

import (
	"strings"
	"testing"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit/filetest"
)

// kmlOf is a document with an area of that name, and links.
func kmlOf(name string, links ...string) string {
	var text strings.Builder
	for _, link := range links {
		text.WriteString("<NetworkLink><Link><href>" + link + "</href></Link></NetworkLink>")
	}
	return "<kml><Document><Placemark><name>" + name + "</name>" + filetest.AreaKML + "</Placemark>" + text.String() + "</Document></kml>"
}

func TestKMZGivesTheAreasOfItsMainDocumentAndItsLinks(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"a.kmz", filetest.ArchiveOf("files/icon.png", "\x89PNG", "zones.kml", kmlOf("A")), "A"},
		{"a.zip", filetest.ArchiveOf("unlinked.kml", kmlOf("B"), "doc.kml", kmlOf("A")), "A"},
		{"a.KMZ", filetest.ArchiveOf(
			"doc.kml", kmlOf("A", "layers/b%20b.kml", "layers/b b.kml"),
			"layers/b b.kml", kmlOf("B", "c.kml", "../doc.kml"),
			"layers/c.kml", `<?xml version="1.0" encoding="latin1"?>`+kmlOf("\xc7"),
		), "A B Ç"},
	} {
		_, names, err := format.ReadAreas(t.Context(), filetest.FileWith(t, c.file, c.content), geo.WGS84)
		if got := strings.Join(names, " "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.file, got, err, c.want)
		}
	}
}

func TestNoLinkedAreaIsDropped(t *testing.T) {
	for content, want := range map[string]string{
		kmlOf("A", "more.kml"):                                                       `leads to "more.kml", outside this file`,
		filetest.ArchiveOf("doc.kml", kmlOf("A", "more.kml")):                        `leads to "more.kml", outside this file`,
		filetest.ArchiveOf("doc.kml", kmlOf("A", "b.kml"), "b.kml", kmlOf("B")[:50]): "b.kml: the file is cut short",
		filetest.ArchiveOf("a.kml", kmlOf("A"), "b.kml", kmlOf("B")):                 "neither a doc.kml nor just one",
	} {
		_, _, err := format.ReadAreas(t.Context(), filetest.FileWith(t, "a.kmz", content), geo.WGS84)
		filetest.ExpectRefusal(t, err, want)
	}
}
