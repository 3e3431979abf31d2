package source_test

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/app/source"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func TestArchives(t *testing.T) {
	in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.zip", filetest.Zipped("data/a.csv", "__MACOSX/._a.csv")), solve.Options{}))
	if filetest.Spell(in) != filetest.TwoStops {
		t.Errorf("got %s", filetest.Spell(in))
	}
	packed := filetest.Gzipped(filetest.TwoStopsCSV)
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"two files", filetest.Zipped("a.csv", "b.csv"), "", "holds 2 files"},
		{"shapefile", filetest.Zipped("a.shp", "a.dbf"), "", "does not read .shp files; open it in QGIS"},
		{"zip cut short", filetest.Zipped("a.csv")[:50], "", "damaged or cut short"},
		{"gzip cut short", packed[:len(packed)-6], "", "cut short"},
		{"gzip damaged", packed[:len(packed)-6] + "xxxxxx", "", "checksum"},
	})
}

func TestBzip2InSeveralStreams(t *testing.T) {
	const (
		headerAndA = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xba\xa0\x44\x33\x00\x00\x08\xdd\x80\x00\x10\x00\x05\x52\x40\x20\x00\x24" +
			"\x25\x84\x00\x20\x00\x21\xa9\xa3\x41\xb5\x1e\x50\xa6\x00\x01\xe8\x71\x74\xd6\x68\x12\x0a\x57\xc0\x72\xfe\x2e\xe4" +
			"\x8a\x70\xa1\x21\x75\x40\x88\x66"
		rowB = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x20\x9f\x8a\xf5\x00\x00\x05\x5c\x00\x00\x10\x00\x07\x32\x20\x10\x00\x20" +
			"\x00\x31\x06\x4c\x41\x01\x82\x27\x03\x4f\x60\x9e\x2e\xe4\x8a\x70\xa1\x20\x41\x3f\x15\xea"
	)
	if in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.csv.bz2", headerAndA+rowB), solve.Options{})); filetest.Spell(in) != filetest.TwoStops {
		t.Errorf("got %s", filetest.Spell(in))
	}
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"cut short", headerAndA + rowB[:20], "", "cut short"},
		{"xz", "\xfd7zXZ\x00", "", "packed with xz; unpack it first"},
	})
}

func TestContentEarnsAnArchiveItsBytes(t *testing.T) {
	const n, spare = 200, 2 * source.HeadSize
	defer func(usual int) { *source.SpareBytes = usual }(*source.SpareBytes)
	*source.SpareBytes = spare
	// A gzip file may have many members, which spares the test the packing.
	repeated := func(head, row string, times int) string {
		return filetest.FileWith(t, "a", filetest.Gzipped(head)+strings.Repeat(filetest.Gzipped(strings.Repeat(row, 100)), times/100))
	}
	blanks := strings.Repeat(" ", 10_000)
	in, err := format.Read(t.Context(), repeated("x,y,note\n", "1,2,"+blanks+"\n", spare/8000), solve.Options{})
	if err != nil || in.Len() < spare/10_000 {
		t.Errorf("stops that are alike: %v", err)
	}
	costs := repeated("from,to,cost\n", "1,2,3"+blanks+"\n", spare/8000)
	if _, err := (format.Reader{}).ReadCosts(t.Context(), costs, &solve.Input{Points: in.Points[:n]}); err != nil {
		t.Errorf("costs that are alike: %v", err)
	}
	_, err = format.Read(t.Context(), repeated("x,y\n1,2\n", blanks+"\n", spare/8000), solve.Options{})
	filetest.ExpectRefusal(t, err, "over 200 times its size")
}

func TestFilesThatCannotBeRead(t *testing.T) {
	_, err := format.Read(t.Context(), filepath.Join(t.TempDir(), "absent.csv"), solve.Options{})
	if filetest.ExpectRefusal(t, err, "absent.csv: "); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the cause is lost: %v", err)
	}
	folder := t.TempDir()
	_, err = format.Read(t.Context(), folder, solve.Options{})
	filetest.ExpectRefusal(t, err, folder)
	_, err = format.Read(t.Context(), filetest.FileWith(t, "a.GPKG", "x"), solve.Options{})
	filetest.ExpectRefusal(t, err, "does not read .gpkg files")
	_, err = format.Read(t.Context(), filetest.FileWith(t, "a.geojson", "// stops\n{}"), solve.Options{})
	filetest.ExpectRefusal(t, err, "line 1: the JSON is broken")
}

// countdown is a context that is cancelled at the nth look.
type countdown struct {
	context.Context
	looks int
}

func (c *countdown) Err() error {
	if c.looks--; c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelWhileReading(t *testing.T) {
	const rows = 400_000
	for _, content := range []string{
		"x,y\n" + strings.Repeat("10.5,20.5\n", rows),
		strings.Repeat(`{"type":"Point","coordinates":[1,2]}`, rows/4),
		"<osm>" + strings.Repeat(`<node id="1" lat="1.0000" lon="2.0000"/>`, rows/4) + "</osm>",
		"DIMENSION: 5\nEDGE_WEIGHT_SECTION\n" + strings.Repeat("1 2 3 4 5\n", rows),
	} {
		ctx := &countdown{t.Context(), source.HeadSize/(64<<10) + 3}
		_, err := format.Read(ctx, filetest.FileWith(t, "stops", content), solve.Options{})
		if !errors.Is(err, context.Canceled) || filetest.IsRefusal(err) || ctx.looks < -8 {
			t.Errorf("%.10s: got %v, %d looks after the cancel", content, err, -ctx.looks)
		}
	}
}

func TestEndlessRowIsRefused(t *testing.T) {
	_, err := format.Read(t.Context(), filetest.FileWith(t, "stops", filetest.TwoStopsCSV+strings.Repeat("x", source.MaxRecord+2*source.HeadSize)), solve.Options{})
	filetest.ExpectRefusal(t, err, "near line 4 is longer than 16 MB")
}
