package roads

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/geodesy"
	"geotour/internal/kd"
)

// longestSegment, in metres, keeps a segment's chord within 8 cm of the Earth's surface.
const longestSegment = 2000

// position is a place in three dimensions, where 180° and the poles are nothing special.
type position = [3]float64

func between(a, b *position, share float64) position {
	return position{a[0] + share*(b[0]-a[0]), a[1] + share*(b[1]-a[1]), a[2] + share*(b[2]-a[2])}
}

// nearestOn returns the share of the way from a to b that is nearest to p, and the square of its distance.
func nearestOn(a, b, p *position) (share, square float64) {
	x, y, z := b[0]-a[0], b[1]-a[1], b[2]-a[2]
	along, whole := x*(p[0]-a[0])+y*(p[1]-a[1])+z*(p[2]-a[2]), x*x+y*y+z*z
	switch {
	case along <= 0:
		return 0, kd.Square(a, p)
	case along >= whole:
		return 1, kd.Square(b, p)
	}
	foot := between(a, b, along/whole)
	return along / whole, kd.Square(&foot, p)
}

// surface is what the lines lie on.
type surface struct {
	geodesy.Metric
	squash float64 // the square of the polar over the equatorial radius
}

func newSurface(metric geodesy.Metric) surface {
	ratio := metric.InSpace(orb.Point{0, 90})[2] / max(metric.InSpace(orb.Point{})[0], 1)
	return surface{Metric: metric, squash: ratio * ratio}
}

// pointAbove returns the point that the ray from the Earth's centre through a position meets.
func (s surface) pointAbove(at position) orb.Point {
	if s.Metric == geodesy.Plane {
		return orb.Point{at[0], at[1]}
	}
	const degrees = 180 / math.Pi
	return orb.Point{math.Atan2(at[1], at[0]) * degrees, math.Atan2(at[2], s.squash*math.Hypot(at[0], at[1])) * degrees}
}

// length measures a segment. Up to longestSegment, the arc over the chord is the geodesic within a micrometre.
func (s surface) length(a, b *position) float64 {
	square := kd.Square(a, b)
	if s.Metric == geodesy.Plane {
		return math.Sqrt(square)
	}
	const radius = 6371e3
	return math.Sqrt(square) * (1 + square/(24*radius*radius))
}

func (s surface) isLong(a, b *position) bool {
	return s.Metric != geodesy.Plane && kd.Square(a, b) > longestSegment*longestSegment
}

// subdivide returns points between a and b on their geodesic, about longestSegment apart at most.
func (s surface) subdivide(a, b orb.Point) (points []orb.Point) {
	var corners []orb.Point
	for _, part := range s.Line([]orb.Point{a, b}) {
		corners = append(corners, part[1:len(part)-1]...) // a part's ends at 180° are off the geodesic
	}
	from := s.InSpace(a)
	for _, corner := range append(corners, b) {
		to := s.InSpace(corner)
		pieces := math.Ceil(s.length(&from, &to) / longestSegment)
		for k := 1.0; k < pieces; k++ {
			points = append(points, s.pointAbove(between(&from, &to, k/pieces)))
		}
		points = append(points, corner)
		from = to
	}
	return points[:len(points)-1]
}
