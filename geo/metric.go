// Package geo measures and draws the way between points, and hands solvers its length as an integer cost.
//
// Points are longitude and latitude in degrees, or x and y on the Plane.
package geo

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
	"geotour/internal/geodesy"
)

// Metric is a way to measure distance. The zero value measures as WGS84.
type Metric string

// The metrics.
const (
	WGS84  Metric = "wgs84"  // the geodesic on the ellipsoid, within 1 mm
	Sphere Metric = "sphere" // the great circle at the Earth's mean radius
	Plane  Metric = "plane"  // the straight line, in the coordinates' unit
)

// maxPlaneCoordinate keeps squares of differences far from overflow.
const maxPlaneCoordinate = 1e15

// Distance returns the metres from a to b; on the Plane, the distance in the coordinates' unit.
func (m Metric) Distance(a, b orb.Point) float64 {
	return geodesy.Metric(m).Distance(a, b)
}

// Line returns the path through the points, ready to draw. On the Earth it follows the geodesics within
// 50 m, keeps longitudes from -180 to 180 and splits there. Every part has two vertices or more.
func (m Metric) Line(points []orb.Point) orb.MultiLineString { return geodesy.Metric(m).Line(points) }

// Validate says why the metric cannot measure from p, or returns nil.
func (m Metric) Validate(p orb.Point) error {
	x, y := math.Abs(p[0]), math.Abs(p[1])
	switch {
	case m == Plane && x <= maxPlaneCoordinate && y <= maxPlaneCoordinate, x <= 360 && y <= 90:
		return nil
	case !(x <= maxPlaneCoordinate && y <= maxPlaneCoordinate):
		return fault.Input("the position (%g, %g) is not a pair of usable numbers", p[0], p[1])
	case x <= 90 && y <= 180:
		return fault.Input("latitude %g is outside -90 to 90; are longitude and latitude swapped?", p[1])
	case y > 90:
		return fault.Input("latitude %.10g is outside -90 to 90; %s", p[1], projectedHint)
	default:
		return fault.Input("longitude %.10g is outside -360 to 360; %s", p[0], projectedHint)
	}
}

const projectedHint = "projected coordinates need the plane metric or a transformation to degrees"
