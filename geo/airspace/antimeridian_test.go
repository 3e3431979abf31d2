package airspace_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/airspace"
	"geotour/internal/fault"
	"geotour/internal/testkit"
)

func TestAnEdgeThatCouldGoEitherWayIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		polygon orb.Polygon
		want    string
	}{
		"across 180":           {orb.Polygon{box(179, -19, -179, -15)}, "(179, -19) to (-179, -19) spans 358 degrees"},
		"from 180":             {orb.Polygon{box(180, -19, -170, -15)}, "write 190 for -170"},
		"across 0":             {orb.Polygon{box(359, 50, 1, 52)}, "to cross 0°, split the area there or write -1 for 359"},
		"by the closing edge":  {orb.Polygon{{{-100, 0}, {0, 10}, {100, 0}}}, "spans 200 degrees"},
		"a hole":               {orb.Polygon{box(-180, -80, 180, 80), box(170, 0, -170, 9)}, "spans 340 degrees"},
		"vertices on the seam": {orb.Polygon{ring(179, 0, 180, -1, -180, -1, -179, 0, -180, 1, 180, 1)}, "spans 360 degrees"},
		"round a pole":         {orb.Polygon{ring(0, 80, 120, 80, -120, 80)}, "spans 240 degrees"},
		"round a pole in full": {orb.Polygon{ring(-180, 80, -60, 80, 60, 80, 180, 80)}, "spans 360 degrees"},
	} {
		areas := append(areasOf(box(0, 0, 1, 1)), orb.MultiPolygon{c.polygon})
		_, err := airspace.New(testkit.StartFor(t, backend.CPU), areas, []orb.Point{{5, 5}}, airspace.Options{})
		if bad, isBad := errors.AsType[*airspace.AreaError](err); !isBad || bad.Area != 1 || !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestWideAreasWithOneReading(t *testing.T) {
	const almost = 179.99999999999994
	for name, c := range map[string]struct {
		metric          geo.Metric
		ring            orb.Ring
		inside, outside orb.Point
	}{
		"the long way":     {ring: ring(179, -19, 0, -19, -179, -19, -179, -15, 0, -15, 179, -15), inside: orb.Point{90, -17}, outside: orb.Point{180, -17}},
		"the short way":    {ring: box(179, -19, 181, -15), inside: orb.Point{-179.5, -17}, outside: orb.Point{90, -17}},
		"a hemisphere":     {ring: box(0, -60, 180, 60), inside: orb.Point{90, 0}, outside: orb.Point{-90, 0}},
		"a rounded cap":    {ring: box(-almost, -89.99, almost, -70), inside: orb.Point{90, -80}, outside: orb.Point{90, -60}},
		"along a pole":     {ring: ring(-120, 80, 0, 80, 120, 80, 120, 90, -120, 90), inside: orb.Point{0, 85}, outside: orb.Point{180, 85}},
		"on the plane too": {metric: geo.Plane, ring: box(179, -19, -179, -15), inside: orb.Point{0, -17}, outside: orb.Point{180, -17}},
	} {
		t.Run(name, func(t *testing.T) {
			s := (&scene{metric: c.metric, areas: areasOf(c.ring), places: []orb.Point{c.inside, c.outside}}).solve(testkit.StartFor(t, backend.CPU))
			holder, _ := s.space.Inside(0)
			if other, _ := s.space.Inside(1); holder != 0 || other != -1 || !math.IsInf(s.length(t, 0, 1), 1) {
				t.Errorf("the places are in the areas %d and %d", holder, other)
			}
		})
	}
}
