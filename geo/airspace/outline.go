package airspace

import (
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
)

// AreaError says what is wrong with one of the areas.
type AreaError struct {
	Area  int // its index
	Cause error
}

func (e *AreaError) Error() string { return fmt.Sprintf("area %d: %v", e.Area+1, e.Cause) }

// tidy checks the areas, closes their rings and drops those without three vertices. It returns copies.
func tidy(areas []orb.MultiPolygon, metric geo.Metric) ([]orb.MultiPolygon, error) {
	tidied, vertices := make([]orb.MultiPolygon, len(areas)), 0
	for k, area := range areas {
		for _, polygon := range area {
			for _, ring := range polygon {
				if vertices += len(ring); vertices > maxVertices {
					return nil, fault.TooLarge("the areas to avoid have over %d vertices; %s", maxVertices, simplify)
				}
			}
			rings := closed(polygon)
			if err := checkPolygon(polygon, rings, metric); err != nil {
				return nil, fault.Input("%w", &AreaError{Area: k, Cause: err})
			}
			if rings != nil {
				tidied[k] = append(tidied[k], rings)
			}
		}
	}
	return tidied, nil
}

func checkPolygon(given, closed orb.Polygon, metric geo.Metric) error {
	for _, ring := range given {
		for _, p := range ring {
			if err := metric.Validate(p); err != nil {
				return err
			}
		}
	}
	if metric == geo.Plane {
		return nil
	}
	for _, ring := range closed {
		if err := checkSpans(ring); err != nil {
			return err
		}
	}
	return nil
}

func closed(polygon orb.Polygon) (rings orb.Polygon) {
	for _, ring := range polygon {
		if len(ring) > 0 {
			ring = slices.Compact(append(slices.Clone(ring), ring[0]))
		}
		if len(ring) >= 4 {
			rings = append(rings, ring)
		} else if rings == nil {
			return nil
		}
	}
	return rings
}

// outlines returns the closed rings of the polygons, with the inside on their left and edges that are
// straight on the surface.
func (s *surface) outlines(run *backend.Run, polygons orb.MultiPolygon) ([][]vec, error) {
	var rings [][]vec
	vertices := 0
	for _, polygon := range polygons {
		for k, ring := range polygon {
			line := []vec{s.position(ring[0])}
			for at := 1; at < len(ring); at++ {
				if line = s.appendEdge(line, ring[at-1], ring[at]); vertices+len(line) > 2*maxVertices {
					return nil, fault.TooLarge("the outlines of the areas to avoid need over %d vertices; %s",
						2*maxVertices, simplify)
				}
			}
			for len(line) > 1 && s.coincide(line[0], line[len(line)-1]) {
				line = line[:len(line)-1]
			}
			line = append(line, line[0])
			if (ring.Orientation() == orb.CCW) != (k == 0) {
				slices.Reverse(line)
			}
			if len(line) > 2 {
				rings = append(rings, line)
				vertices += len(line)
			}
		}
		if err := run.Err(); err != nil {
			return nil, err
		}
	}
	return rings, nil
}

// coincide reports whether two positions are too close to give an edge a direction.
func (s *surface) coincide(a, b vec) bool { return a.minus(b).length()*s.radius < s.margin/50 }

func (s *surface) appendEdge(line []vec, from, to orb.Point) []vec {
	if s.round && !s.isStraight(from, to, outlineError) {
		middle := between(from, to)
		return s.appendEdge(s.appendEdge(line, from, middle), middle, to)
	}
	if at := s.position(to); !s.coincide(at, line[len(line)-1]) {
		return append(line, at)
	}
	return line
}

// within returns a point of the outlines that is less than a distance from p, if there is one.
func (s *surface) within(outlines *edges, p orb.Point, distance float64) (orb.Point, bool) {
	from, reach := s.position(p), distance/(s.radius*(1-2*s.flattening))
	for at := int32(0); int(at) < len(outlines.tree); at++ {
		n := &outlines.tree[at]
		if far := reach + n.radius; from.minus(n.centre).square() > far*far {
			at = n.after - 1
		} else if outlines.tree.isLeaf(at) {
			strand := outlines.strands[n.lo]
			for k := range strand[1:] {
				foot := s.foot(from, strand[k], strand[k+1])
				if foot.minus(from).square() <= reach*reach && s.metric.Distance(p, s.point(foot)) < distance {
					return s.point(foot), true
				}
			}
		}
	}
	return orb.Point{}, false
}

// piece is a valid polygon of an area.
type piece struct {
	area    int
	polygon orb.Polygon
	bound   orb.Bound
}

type pieces []piece

func piecesOf(areas []orb.MultiPolygon) (all pieces) {
	for k, area := range areas {
		for _, polygon := range area {
			all = append(all, piece{area: k, polygon: polygon, bound: polygon.Bound()})
		}
	}
	return all
}

// spellings returns the coordinates that a polygon may have for a point.
func (s *surface) spellings(p orb.Point) []orb.Point {
	if !s.round {
		return []orb.Point{p}
	}
	lon := math.Remainder(p.Lon(), 360)
	return []orb.Point{{lon, p.Lat()}, {lon - 360, p.Lat()}, {lon + 360, p.Lat()}}
}

// holding returns the first area that holds one of the points, or -1.
func (all pieces) holding(points []orb.Point) int {
	for k := range all {
		for _, p := range points {
			if all[k].bound.Contains(p) && planar.PolygonContains(all[k].polygon, p) {
				return all[k].area
			}
		}
	}
	return -1
}

// nearest returns the area whose boundary comes closest to one of the points, in their own coordinates.
func (all pieces) nearest(points []orb.Point) int {
	area, least := -1, math.Inf(1)
	for _, c := range all {
		for _, p := range points {
			if c.bound.Pad(least).Contains(p) {
				if distance := planar.DistanceFrom(c.polygon, p); distance < least {
					area, least = c.area, distance
				}
			}
		}
	}
	return area
}

// sameDegrees covers the rounding with which data sets write the poles and 180°.
const sameDegrees = 1e-3

// checkSpans refuses an edge of a closed ring that spans over half the longitudes. GeoJSON and QGIS take it the long
// way round the Earth, and KML and aviation's data the short way.
func checkSpans(ring orb.Ring) error {
	edges := len(ring) - 1
	for k := range edges {
		before, from, to, after := ring[(k+edges-1)%edges], ring[k], ring[k+1], ring[(k+2)%edges]
		span := math.Abs(to.Lon() - from.Lon())
		atPole := same(from.Lat(), to.Lat()) && same(math.Abs(from.Lat()), 90)
		// A cap or a belt is drawn from one side of the map to the other.
		wholeTurn := same(span, 360) && same(before.Lon(), from.Lon()) && same(to.Lon(), after.Lon())
		if span > 180+sameDegrees && !atPole && !wholeTurn {
			return errTwoWays(from, to)
		}
	}
	return nil
}

func same(a, b float64) bool { return math.Abs(a-b) <= sameDegrees }

func errTwoWays(from, to orb.Point) error {
	lower, higher := min(from.Lon(), to.Lon()), max(from.Lon(), to.Lon())
	seam, written, meant := 180, lower, lower+360
	if higher > 180+sameDegrees && lower >= 0 { // longitudes from 0 to 360
		seam, written, meant = 0, higher, higher-360
	}
	return fmt.Errorf("its edge from (%.10g, %.10g) to (%.10g, %.10g) spans %.10g degrees of longitude, "+
		"and could go either way round the Earth; to cross %d°, split the area there or write %.10g for %.10g, "+
		"and so on; to go the long way, add a vertex halfway",
		from.Lon(), from.Lat(), to.Lon(), to.Lat(), higher-lower, seam, meant, written)
}
