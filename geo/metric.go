// Package geo measures and draws the way between points, and hands solvers its length as an integer cost.
//
// Points are longitude and latitude in degrees, or x and y on the Plane.
package geo

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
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
	from, to := m.site(a), m.site(b)
	return m.between(&from, &to)
}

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

// Site is a point as its metric's recipe reads it. On the Plane it holds x and y; on the Sphere, half the
// unit vector; on WGS84, half the sine and cosine of the reduced latitude, then the sine and cosine of
// half the longitude.
type Site [4]float64

func (m Metric) site(p orb.Point) Site {
	switch m {
	case Plane:
		return Site{p[0], p[1]}
	case Sphere:
		sinLat, cosLat := sincosDegrees(p.Lat())
		sinLon, cosLon := sincosDegrees(p.Lon())
		return Site{cosLat * cosLon / 2, cosLat * sinLon / 2, sinLat / 2}
	default:
		sinLat, cosLat := reducedLatitude(p.Lat(), flattening)
		sinHalf, cosHalf := sincosDegrees(p.Lon() / 2)
		return Site{sinLat / 2, cosLat / 2, sinHalf, cosHalf}
	}
}

// reducedLatitude returns the sine and cosine of the latitude on the auxiliary sphere.
func reducedLatitude(degrees, flattening float64) (sin, cos float64) {
	sin, cos = sincosDegrees(degrees)
	sin *= 1 - flattening
	norm := math.Sqrt(sin*sin + cos*cos)
	return sin / norm, cos / norm
}

// sincosDegrees is exact at right angles, so that each pole, and longitudes 180 and -180, are one place.
func sincosDegrees(degrees float64) (sin, cos float64) {
	quarters := math.RoundToEven(degrees / 90)
	sin, cos = math.Sincos((degrees - 90*quarters) * (math.Pi / 180))
	switch int(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	default:
		return sin, cos
	}
}
