package airspace_test

import (
	"math"

	"github.com/paulmach/orb"
	orbwkb "github.com/paulmach/orb/encoding/wkb"
	"github.com/twpayne/go-geos"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/airspace"
	"geotour/internal/app/source"
	"geotour/internal/testkit"
)

func ring(coordinates ...float64) (r orb.Ring) {
	for k := 0; k < len(coordinates); k += 2 {
		r = append(r, orb.Point{coordinates[k], coordinates[k+1]})
	}
	return append(r, r[0])
}

func box(west, south, east, north float64) orb.Ring {
	return ring(west, south, east, south, east, north, west, north)
}

// areasOf makes an area of each ring.
func areasOf(rings ...orb.Ring) (areas []orb.MultiPolygon) {
	for _, r := range rings {
		areas = append(areas, orb.MultiPolygon{{r}})
	}
	return areas
}

func toGEOS(shape orb.Geometry) *geos.Geom {
	return testkit.Must(geos.NewGeomFromWKB(orbwkb.MustMarshal(shape)))
}

// referee asks GEOS about the areas as they are given, each on its own.
type referee struct {
	shapes []*geos.PrepGeom
	bounds []orb.Bound
}

func newReferee(areas []orb.MultiPolygon, metric geo.Metric) (r referee) {
	for _, area := range areas {
		for _, shift := range []float64{0, -360, 360} {
			moved := area.Clone()
			for _, polygon := range moved {
				for _, ring := range polygon {
					for k := range ring {
						ring[k][0] += shift
					}
				}
			}
			if bound := moved.Bound(); shift == 0 || metric != geo.Plane && bound.Min[0] <= 180 && bound.Max[0] >= -180 {
				r.shapes, r.bounds = append(r.shapes, toGEOS(moved).MakeValid().Prepare()), append(r.bounds, bound)
			}
		}
	}
	return r
}

func (r referee) meets(shape orb.Geometry) bool {
	g, bound := toGEOS(shape), shape.Bound()
	for k, area := range r.shapes {
		if r.bounds[k].Intersects(bound) && area.Intersects(g) {
			return true
		}
	}
	return false
}

type scene struct {
	metric    geo.Metric
	areas     []orb.MultiPolygon
	clearance float64
	places    []orb.Point

	space   *airspace.Space
	table   *geo.Table
	referee referee
}

func (s *scene) solve(run *backend.Run) *scene {
	s.space = testkit.Must(airspace.New(run, s.areas, s.places, airspace.Options{Metric: s.metric, Clearance: s.clearance}))
	s.table, s.referee = testkit.Must(s.space.Table(run)), newReferee(s.areas, s.metric)
	return s
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// length returns a leg's length or +Inf, once its path has proved to be as long and to enter no area.
func (s *scene) length(t failer, from, to int) float64 {
	t.Helper()
	path, cost := s.space.Path(from, to), s.table.Cost(from, to)
	if (path == nil) != (cost == geo.Unreachable) {
		t.Fatalf("%d to %d costs %d, with a path of %d points", from, to, cost, len(path))
	}
	if path == nil {
		return math.Inf(1)
	}
	length, drawn := float64(cost)/s.table.Scale(), 0.0
	for k := range path[1:] {
		drawn += s.metric.Distance(path[k], path[k+1])
	}
	if path[0] != s.places[from] || path[len(path)-1] != s.places[to] || !(math.Abs(drawn-length) <= float64(len(path))/s.table.Scale()) {
		t.Fatalf("%d to %d is %.6f long, but its path %.6f", from, to, length, drawn)
	}
	if from != to && s.referee.meets(s.metric.Line(path)) {
		t.Fatalf("%d to %d enters an area", from, to)
	}
	return length
}

func fromGEOS(g *geos.Geom) (orb.MultiPolygon, error) { return source.ParseWKBPolygons(g.ToWKB()) }
