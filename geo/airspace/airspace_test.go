package airspace_test

import (
	"context"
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

const (
	earthRadius = 6371008.8
	degree      = math.Pi / 180
)

// roundCap is the way on a unit sphere round a circle, from a distance from its centre to the opposite place.
func roundCap(radius, distance float64) float64 {
	return 2*math.Acos(math.Cos(distance)/math.Cos(radius)) + math.Sin(radius)*(math.Pi-2*math.Acos(math.Tan(radius)/math.Tan(distance)))
}

func TestKnownDetours(t *testing.T) {
	ends := func(x1, y1, x2, y2 float64) []orb.Point { return []orb.Point{{x1, y1}, {x2, y2}} }
	through := func(points ...orb.Point) (length float64) {
		for k := range points[1:] {
			length += geo.WGS84.Distance(points[k], points[k+1])
		}
		return length
	}
	holed := []orb.MultiPolygon{{{box(-20, -20, 20, 20), box(-10, -10, 10, 10)}}, {{box(-1, -4, 1, 9)}}}
	dateLine := through(orb.Point{178, 0}, orb.Point{180, 1}, orb.Point{-178, 0})
	speck := areasOf(box(-1e-6, -1e-6, 1e-6, 1e-6))
	cutOff := math.Inf(1)
	for name, c := range map[string]struct {
		scene
		want, within float64
	}{
		"no areas":         {scene{metric: geo.Plane, places: ends(0, 0, 3, 4)}, 5, 0},
		"box":              {scene{metric: geo.Plane, areas: areasOf(box(-1, -4, 1, 9)), places: ends(-4, 0, 4, 0)}, 5 + 2 + 5, 0},
		"along an edge":    {scene{metric: geo.Plane, areas: areasOf(box(-1, 0, 1, 9)), places: ends(-4, 0, 4, 0)}, 8, 0},
		"touching corners": {scene{metric: geo.Plane, areas: areasOf(box(-1, -4, 0, 0), box(0, 0, 1, 9)), places: ends(-4, 0, 3, 0)}, 11, 0},
		"bow tie":          {scene{metric: geo.Plane, areas: areasOf(ring(-1, -4, 1, 9, -1, 9, 1, -4)), places: ends(-4, 0, 4, 0)}, 12, 0},
		"island in a hole": {scene{metric: geo.Plane, areas: holed, places: ends(-4, 0, 4, 0)}, 12, 0},
		"out of a hole":    {scene{metric: geo.Plane, areas: holed, places: ends(-4, 0, 40, 0)}, cutOff, 0},
		"ring of areas": {scene{areas: areasOf(box(0, 0, 3, 1), box(2, 1, 3, 3), box(0, 2, 2, 3), box(0, 1, 1, 2)),
			places: ends(1.5, 1.5, 5, 5)}, cutOff, 0},
		"far from the origin": {scene{metric: geo.Plane, areas: areasOf(box(5e6-1, 5e6-4, 5e6+1, 5e6+9)), places: ends(5e6-4, 5e6, 5e6+4, 5e6)}, 12, 1e-4},
		// Two tangents of √3, and a sixth of the circle.
		"planar clearance": {scene{metric: geo.Plane, areas: speck, clearance: 1, places: ends(-2, 0, 2, 0)}, 2*math.Sqrt(3) + math.Pi/3, 1e-3},
		"clearance": {scene{metric: geo.Sphere, areas: speck, clearance: 500e3, places: ends(-9, 0, 9, 0)},
			earthRadius * roundCap(500e3/earthRadius, 9*degree), 30},
		"north pole": {scene{metric: geo.Sphere, areas: areasOf(box(-180, 80, 180, 90)), places: ends(90, 70, -90, 70)},
			earthRadius * roundCap(10*degree, 20*degree), 30},
		"south pole with clearance": {scene{metric: geo.Sphere, areas: areasOf(box(0, -90, 360, -89.9)), clearance: 50e3, places: ends(10, -88, -170, -88)},
			earthRadius * roundCap(0.1*degree+50e3/earthRadius, 2*degree), 30},
		"over a free pole": {scene{areas: areasOf(box(-180, 70, 180, 80)), places: ends(0, 85, 180, 85)}, through(orb.Point{0, 85}, orb.Point{180, 85}), 1e-3},
		"belt":             {scene{areas: areasOf(box(-180, 70, 180, 80)), places: ends(180, 85, 180, 65)}, cutOff, 0},
		"across 180":       {scene{areas: areasOf(ring(179, 0, 180, -2, 181, 0, 180, 1)), places: ends(178, 0, -178, 0)}, dateLine, 20},
		"cut at 180":       {scene{areas: areasOf(ring(179, 0, 180, -2, 180, 1), ring(-179, 0, -180, -2, -180, 1)), places: ends(178, 0, -178, 0)}, dateLine, 20},
		"antipodes":        {scene{areas: areasOf(box(-180, 89.99, 180, 90), box(-180, -90, 180, -89.99)), places: ends(0, 0, 180, 0)}, 20003931.5, 1},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.solve(testkit.StartFor(t, backend.CPU)).length(t, 0, 1); got != c.want && !(math.Abs(got-c.want) <= c.within) {
				t.Errorf("the way is %.6f long, want %.6f", got, c.want)
			}
		})
	}
}

func TestPlacesInAreas(t *testing.T) {
	const metre = 1 / 111_195.0
	s := (&scene{
		areas: areasOf(box(-9, -9, -8, -8), box(179, 0, 181, 1), ring(0, 0, 1, 1, 0, 1, 1, 0)), clearance: 1000,
		places: []orb.Point{{5, 5}, {-179.5, 0.5}, {0.5, 0.1}, {0.5, -990 * metre}, {0.5, -1020 * metre}, {-179.5, 1 + 990*metre}},
	}).solve(testkit.StartFor(t, backend.CPU))
	for place, want := range []struct {
		area int
		near bool
	}{{-1, false}, {1, false}, {2, false}, {2, true}, {-1, false}, {1, true}} {
		if area, near := s.space.Inside(place); area != want.area || near != want.near || math.IsInf(s.length(t, 0, place), 1) != (area >= 0) {
			t.Errorf("place %d: area %d, near %t, cost %d", place, area, near, s.table.Cost(0, place))
		}
	}
	if s.space.Repaired() != 1 {
		t.Errorf("%d areas are repaired", s.space.Repaired())
	}
}

func TestOddAreasBlockNothing(t *testing.T) {
	odd := []orb.MultiPolygon{nil, {nil}, {{nil}}, {{ring(0, -1, 0, 1)}}, {{ring(0, -1, 0, 1, 0, 2)}}, {{{{5, 5}, {6, 5}, {6, 6}}, nil}}}
	run := testkit.StartFor(t, backend.CPU)
	if cost := testkit.Must(testkit.Must(airspace.New(run, odd, []orb.Point{{-1, 0}, {1, 0}}, airspace.Options{Metric: geo.Plane})).Table(run)).Cost(0, 1); cost != 2e6 {
		t.Errorf("the cost is %d", cost)
	}
}

func TestRefusals(t *testing.T) {
	square, long := areasOf(box(0, 0, 1, 1)), areasOf(make(orb.Ring, airspace.MaxVertices+1))
	for want, c := range map[string]scene{
		"area 2: the position": {areas: areasOf(box(0, 0, 1, 1), box(0, 0, math.NaN(), 1))},
		"area 1: latitude":     {areas: areasOf(box(5e5, 5e6, 6e5, 6e6))},
		"not 0 or more":        {areas: square, clearance: math.NaN()},
		"limit of 500 km":      {areas: square, clearance: 501e3},
		"is too large":         {areas: square, clearance: math.Inf(1), metric: geo.Plane},
		"over 500000 vertices": {areas: long},
	} {
		_, err := airspace.New(testkit.StartFor(t, backend.CPU), c.areas, []orb.Point{{5, 5}}, airspace.Options{Metric: c.metric, Clearance: c.clearance})
		if !errors.Is(err, fault.ErrInput) && !errors.Is(err, fault.ErrTooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	run := testkit.Must(backend.Start(ctx, backend.MCPU, 0, nil))
	defer run.Close()
	areas, places := areasOf(box(0, 0, 1, 1)), []orb.Point{{-1, 0.5}, {2, 0.5}}
	space := testkit.Must(airspace.New(run, areas, places, airspace.Options{Metric: geo.WGS84}))
	cancel()
	_, errTable := space.Table(run)
	if _, err := airspace.New(run, areas, places, airspace.Options{Metric: geo.WGS84}); !errors.Is(err, context.Canceled) || !errors.Is(errTable, context.Canceled) {
		t.Errorf("got %v and %v", err, errTable)
	}
}
