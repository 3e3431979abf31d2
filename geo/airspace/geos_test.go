package airspace

import (
	"errors"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/paulmach/orb"
	"github.com/twpayne/go-geos"

	"geotour/internal/fault"
	"geotour/internal/wkb"
)

func TestAnErrorOfGEOSIsAValue(t *testing.T) {
	unclosed := []orb.MultiPolygon{nil, {{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}}}
	err := new(merged).fill(unclosed, new(atomic.Bool))
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "repair area 2") || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v", err)
	}
}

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
		if got, err := wkb.Polygons([]byte(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	bad := [][]byte{shape("POINT (1 2)").ToWKB(), {1, 3, 0, 0, 0, 255, 255, 255, 255}, append(iso, 0)}
	for end := range nested {
		bad = append(bad, nested[:end])
	}
	for _, data := range bad {
		if _, err := wkb.Polygons(data); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%x gives %v", data, err)
		}
	}
}
