package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/twpayne/go-geom"
	"github.com/twpayne/go-geom/encoding/wkt"
)

// What to do about a shape of the wrong kind.
const (
	PointsOnly   = "stops are points, which the Centroids tool of QGIS makes from other shapes"
	PolygonsOnly = "areas are polygons, which the Buffer tool of QGIS makes from other shapes"
)

var (
	// wktPoints matches points in well-known text, which go-geom takes over twice as long to read.
	wktPoints = regexp.MustCompile(`(?i)^(?:SRID=\d+;)?\s*(?:MULTI)?POINT\s*Z?M?\s*(?:EMPTY|\((.*)\))$`)
	// wktPolygons finds their beginning, after the SRID of PostGIS.
	wktPolygons = regexp.MustCompile(`(?i)^(?:SRID=\d+;)?\s*((?:MULTI)?POLYGON)`)
)

// ParseWKT returns the points of a POINT or MULTIPOINT, and none for an empty one.
func ParseWKT(text string) ([]orb.Point, error) {
	if IsNull(text) {
		return nil, nil
	}
	match := wktPoints.FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("%s is no POINT; %s", Quote(text), PointsOnly)
	}
	var points []orb.Point
	for part := range strings.SplitSeq(match[1], ",") {
		words := strings.Fields(strings.Trim(part, " ()"))
		if len(words) == 0 || strings.EqualFold(words[0], "empty") {
			continue
		}
		if len(words) < 2 || len(words) > 4 {
			return nil, fmt.Errorf("%s is not written like POINT (8.57 50.03)", Quote(text))
		}
		point, err := ParsePoint(words[0], words[1])
		if err != nil {
			return nil, err
		}
		points = append(points, point)
	}
	return points, nil
}

// ParseWKTPolygons returns the polygons of a POLYGON or MULTIPOLYGON, and none for an empty one.
func ParseWKTPolygons(text string) (polygons orb.MultiPolygon, err error) {
	if IsNull(text) {
		return nil, nil
	}
	match := wktPolygons.FindStringSubmatchIndex(text)
	if match == nil {
		return nil, fmt.Errorf("%s is no POLYGON; %s", Quote(text), PolygonsOnly)
	}
	switch shape, _ := wkt.Unmarshal(text[match[2]:]); shape := shape.(type) { // an error comes with no shape
	case *geom.Polygon:
		polygons = append(polygons, polygonOf(shape))
	case *geom.MultiPolygon:
		for k := range shape.NumPolygons() {
			polygons = append(polygons, polygonOf(shape.Polygon(k)))
		}
	default:
		return nil, fmt.Errorf("%s is not written like POLYGON ((8 50, 9 50, 9 51, 8 50)), with closed rings and "+
			"as many numbers in each vertex; is it cut short?", Quote(text))
	}
	return slices.DeleteFunc(polygons, func(p orb.Polygon) bool { return len(p) == 0 }), nil
}

// verticesOf drops Z and M.
func verticesOf(shape geom.T) []orb.Point {
	numbers, stride := shape.FlatCoords(), max(shape.Stride(), 1)
	points := make([]orb.Point, len(numbers)/stride)
	for k := range points {
		points[k] = orb.Point(numbers[k*stride:])
	}
	return points
}

func polygonOf(shape *geom.Polygon) orb.Polygon {
	rings := make(orb.Polygon, shape.NumLinearRings())
	for k := range rings {
		rings[k] = verticesOf(shape.LinearRing(k))
	}
	return rings
}
