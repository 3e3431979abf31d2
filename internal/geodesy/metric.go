// Package geodesy is the arithmetic behind package geo: distances with the same bits in plain Go, vector code and
// CUDA, and the bounds and estimates that solvers steer by.
package geodesy

import (
	"math"

	"github.com/paulmach/orb"
)

// Metric is a geo.Metric, converted.
type Metric string

// The metrics.
const (
	WGS84  Metric = "wgs84"
	Sphere Metric = "sphere"
	Plane  Metric = "plane"
)

// Distance is that of geo.Metric.
func (m Metric) Distance(a, b orb.Point) float64 {
	from, to := m.site(a), m.site(b)
	return m.between(&from, &to)
}

// Site is a point as its metric's recipe reads it. On the Plane it holds x and y; on the Sphere, half the
// unit vector; on WGS84, half the sine and cosine of the reduced latitude, then the sine and cosine of
// half the longitude.
//
//kernel:share
//kernel:aligned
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

// chordMargin, in metres, is above the error of any recipe on the Earth.
const chordMargin = 0.001

// tightestRadius is that of the meridian at the equator.
const tightestRadius = polarRadius * polarRadius / equatorialRadius

// InSpace returns where a point lies in three dimensions. The straight chord between two such places is
// never longer than the metric's distance, which lets a spatial index rule places out.
func (m Metric) InSpace(p orb.Point) [3]float64 {
	if m == Plane {
		return [3]float64{p[0], p[1]}
	}
	across, up, squash := equatorialRadius, polarRadius, flattening
	if m == Sphere {
		across, up, squash = meanRadius, meanRadius, 0
	}
	sinLat, cosLat := reducedLatitude(p.Lat(), squash)
	sinLon, cosLon := sincosDegrees(p.Lon())
	return [3]float64{across * cosLat * cosLon, across * cosLat * sinLon, up * sinLat}
}

// LongestChord returns the longest chord of two points that are at most a distance apart.
func (m Metric) LongestChord(distance float64) float64 {
	if m == Plane {
		return distance * (1 + 1e-12)
	}
	return distance + chordMargin
}

// RivalChord returns the longest chord of two points that are no further apart than two with the given chord.
func (m Metric) RivalChord(chord float64) float64 {
	if m == Plane || m == Sphere {
		return m.LongestChord(chord)
	}
	// No geodesic bends more than the meridian does at the equator, so none is longer than that circle's
	// arc over the same chord: 2r asin x, which is below 2r x (1 + (π/2 - 1) x²).
	x := chord / (2 * tightestRadius)
	return m.LongestChord(chord * (1 + (math.Pi/2-1)*x*x))
}
