package format

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"geotour/geo"
	"geotour/internal/testkit"
)

// archiveOf packs files, given as name and content in turn.
func archiveOf(files ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		testkit.Must(testkit.Must(w.Create(file[0])).Write([]byte(file[1])))
	}
	return testkit.Must(&packed, w.Close()).String()
}

// kmlOf is a document with an area of that name, and links.
func kmlOf(name string, links ...string) string {
	var text strings.Builder
	for _, link := range links {
		text.WriteString("<NetworkLink><Link><href>" + link + "</href></Link></NetworkLink>")
	}
	return "<kml><Document><Placemark><name>" + name + "</name>" + areaKML + "</Placemark>" + text.String() + "</Document></kml>"
}

func TestKMZGivesTheAreasOfItsMainDocumentAndItsLinks(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"a.kmz", archiveOf("files/icon.png", "\x89PNG", "zones.kml", kmlOf("A")), "A"},
		{"a.zip", archiveOf("unlinked.kml", kmlOf("B"), "doc.kml", kmlOf("A")), "A"},
		{"a.KMZ", archiveOf(
			"doc.kml", kmlOf("A", "layers/b%20b.kml", "layers/b b.kml"),
			"layers/b b.kml", kmlOf("B", "c.kml", "../doc.kml"),
			"layers/c.kml", `<?xml version="1.0" encoding="latin1"?>`+kmlOf("\xc7"),
		), "A B Ç"},
	} {
		_, names, err := ReadAreas(t.Context(), fileWith(t, c.file, c.content), geo.WGS84)
		if got := strings.Join(names, " "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.file, got, err, c.want)
		}
	}
}

func TestNoLinkedAreaIsDropped(t *testing.T) {
	for content, want := range map[string]string{
		kmlOf("A", "more.kml"):                                              `leads to "more.kml", outside this file`,
		archiveOf("doc.kml", kmlOf("A", "more.kml")):                        `leads to "more.kml", outside this file`,
		archiveOf("doc.kml", kmlOf("A", "b.kml"), "b.kml", kmlOf("B")[:50]): "b.kml: the file is cut short",
		archiveOf("a.kml", kmlOf("A"), "b.kml", kmlOf("B")):                 "neither a doc.kml nor just one",
	} {
		_, _, err := ReadAreas(t.Context(), fileWith(t, "a.kmz", content), geo.WGS84)
		expectRefusal(t, err, want)
	}
}
