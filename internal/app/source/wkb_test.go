package source

import (
	"bytes"
	"errors"
	"reflect"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/paulmach/orb"
	"github.com/twpayne/go-geos"

	"geotour/internal/fault"
)

func TestWKBAsGEOSWritesIt(t *testing.T) {
	shape := func(text string) *geos.Geom {
		g, err := geos.NewGeomFromWKT(text)
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	triangle := orb.Polygon{{{0, 0}, {4, 0}, {4, 3}, {0, 0}}}
	nested := shape("GEOMETRYCOLLECTION (POLYGON ((0 0, 4 0, 4 3, 0 0)), MULTIPOLYGON (((0 0, 4 0, 4 3, 0 0))))").SetSRID(4326).ToEWKBWithSRID()
	// Big-endian, ISO type 3003 with Z and M: one ring of one vertex.
	iso := append([]byte{0, 0, 0, 0x0b, 0xbb, 0, 0, 0, 1, 0, 0, 0, 1, 0x40}, make([]byte, 31)...)
	// Extended, with the flag for Z.
	extended := append([]byte{0, 0x80, 0, 0, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0x40}, make([]byte, 23)...)
	for data, want := range map[string]orb.MultiPolygon{string(nested): {triangle, triangle}, string(iso): {{{{2, 0}}}}, string(extended): {{{{2, 0}}}}} {
		if got, err := ParseWKBPolygons([]byte(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	bad := [][]byte{shape("POINT (1 2)").ToWKB(), {1, 3, 0, 0, 0, 255, 255, 255, 255}, append(iso, 0)}
	for end := range nested {
		bad = append(bad, nested[:end])
	}
	for _, data := range bad {
		if _, err := ParseWKBPolygons(data); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%x gives %v", data, err)
		}
	}
}

func TestWKBTakesNoMoreMemoryThanItsBytesAccountFor(t *testing.T) {
	longLine := []byte{1, 2, 0, 0, 0, 255, 255, 255, 15}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ParseWKBLines(longLine)
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, fault.ErrInput) || took > 1<<20 {
		t.Errorf("got %v, after taking %d bytes", err, took)
	}
	nested := bytes.Repeat([]byte{1, 7, 0, 0, 0, 1, 0, 0, 0}, 1_000_000)
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	if lines, err := ParseWKBLines(append(nested, 1, 2, 0, 0, 0, 0, 0, 0, 0)); err != nil || len(lines) != 1 {
		t.Errorf("a line deep in collections: got %v, %v", lines, err)
	}
}
