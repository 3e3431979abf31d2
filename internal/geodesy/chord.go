package geodesy

import (
	"math"

	"github.com/paulmach/orb"
)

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
