package formats

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func zipped(names ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range names {
		testkit.Must(testkit.Must(w.Create(name)).Write([]byte(twoStopsCSV)))
	}
	return testkit.Must(&packed, w.Close()).String()
}

func TestArchives(t *testing.T) {
	in := testkit.Must(Read(t.Context(), fileWith(t, "a.zip", zipped("data/a.csv", "__MACOSX/._a.csv")), solve.Options{}))
	if spell(in) != twoStops {
		t.Errorf("got %s", spell(in))
	}
	packed := gzipped(twoStopsCSV)
	expectRefusals(t, []reading{
		{"two files", zipped("a.csv", "b.csv"), "", "holds 2 files"},
		{"shapefile", zipped("a.shp", "a.dbf"), "", "does not read .shp files; open it in QGIS"},
		{"zip cut short", zipped("a.csv")[:50], "", "damaged or cut short"},
		{"gzip cut short", packed[:len(packed)-6], "", "cut short"},
		{"gzip damaged", packed[:len(packed)-6] + "xxxxxx", "", "checksum"},
	})
}

func TestContentEarnsAnArchiveItsBytes(t *testing.T) {
	const n, spare = 200, 2 * headSize
	defer func(usual int) { spareBytes = usual }(spareBytes)
	spareBytes = spare
	// A gzip file may have many members, which spares the test the packing.
	repeated := func(head, row string, times int) string {
		return fileWith(t, "a", gzipped(head)+strings.Repeat(gzipped(strings.Repeat(row, 100)), times/100))
	}
	blanks := strings.Repeat(" ", 10_000)
	in, err := Read(t.Context(), repeated("x,y,note\n", "1,2,"+blanks+"\n", spare/8000), solve.Options{})
	if err != nil || in.Len() < spare/10_000 {
		t.Errorf("stops that are alike: %v", err)
	}
	costs := repeated("from,to,cost\n", "1,2,3"+blanks+"\n", spare/8000)
	if _, err := (Reader{}).ReadCosts(t.Context(), costs, &solve.Input{Points: in.Points[:n]}); err != nil {
		t.Errorf("costs that are alike: %v", err)
	}
	_, err = Read(t.Context(), repeated("x,y\n1,2\n", blanks+"\n", spare/8000), solve.Options{})
	expectRefusal(t, err, "over 200 times its size")
}

func TestFilesThatCannotBeRead(t *testing.T) {
	_, err := Read(t.Context(), filepath.Join(t.TempDir(), "absent.csv"), solve.Options{})
	if expectRefusal(t, err, "absent.csv: "); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the cause is lost: %v", err)
	}
	folder := t.TempDir()
	_, err = Read(t.Context(), folder, solve.Options{})
	expectRefusal(t, err, folder)
	_, err = Read(t.Context(), fileWith(t, "a.GPKG", "x"), solve.Options{})
	expectRefusal(t, err, "does not read .gpkg files")
	_, err = Read(t.Context(), fileWith(t, "a.geojson", "// stops\n{}"), solve.Options{})
	expectRefusal(t, err, "line 1: the JSON is broken")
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
		ctx := &countdown{t.Context(), headSize/(64<<10) + 3}
		_, err := Read(ctx, fileWith(t, "stops", content), solve.Options{})
		if !errors.Is(err, context.Canceled) || isRefusal(err) || ctx.looks < -8 {
			t.Errorf("%.10s: got %v, %d looks after the cancel", content, err, -ctx.looks)
		}
	}
}

func TestTooManyStops(t *testing.T) {
	full := &stops{origins: make([]int, geo.MaxPlaces)}
	if err := full.add(nil, 0); !errors.Is(err, solve.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestEndlessRowIsRefused(t *testing.T) {
	_, err := Read(t.Context(), fileWith(t, "stops", twoStopsCSV+strings.Repeat("x", maxRecord+2*headSize)), solve.Options{})
	expectRefusal(t, err, "near line 4 is longer than 16 MB")
}
