package airspace

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/geodesy"
)

// vec is a position or a direction. On the Earth, positions are unit vectors from its centre.
type vec struct{ x, y, z float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(k float64) vec { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) square() float64     { return a.dot(a) }
func (a vec) length() float64     { return math.Sqrt(a.square()) }
func (a vec) unit() vec           { return a.times(1 / a.length()) }
func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// Lengths in metres. The margin covers the errors, so that a drawn path enters no area.
const (
	earthMargin   = 5.0
	thinningError = 1.0 // of an outline without its needless vertices
	outlineError  = 1.5 // of great circle arcs that stand for a polygon's edge
	sightError    = 0.3 // of a great circle arc that stands for a geodesic
	drawingError  = 1.5 // of a path's straight pieces

	// longestEdge keeps an arc within sightError of its geodesic.
	longestEdge = 50e3
)

const degrees = 180 / math.Pi

// surface lets the plane, the sphere and the ellipsoid share one geometry of vectors.
type surface struct {
	metric     geodesy.Metric
	round      bool
	radius     float64 // at the equator; 1 on the plane
	flattening float64
	// margin is the room that walls leave round an area, beyond the clearance.
	margin float64
	// noise is a small part of the margin, as a length between positions, and far above their rounding.
	noise float64
}

// newSurface takes the bounds of the areas and of everything; on the plane they set the margin.
func newSurface(metric geodesy.Metric, areas, all orb.Bound) surface {
	if metric == geodesy.Plane {
		farthest := max(-all.Min[0], -all.Min[1], all.Max[0], all.Max[1], 1e-30)
		margin := max(1e-9*metric.Distance(areas.Min, areas.Max), 1e-12*farthest)
		return surface{metric: metric, radius: 1, margin: margin, noise: margin / 20}
	}
	radius := metric.InSpace(orb.Point{})[0]
	return surface{
		metric: metric, round: true, radius: radius, flattening: 1 - metric.InSpace(orb.Point{0, 90})[2]/radius,
		margin: earthMargin, noise: earthMargin / 20 / radius,
	}
}

func (s *surface) position(p orb.Point) vec {
	if !s.round {
		return vec{x: p[0], y: p[1]}
	}
	at := s.metric.InSpace(p)
	return vec{at[0], at[1], at[2]}.unit()
}

func (s *surface) point(v vec) orb.Point {
	if !s.round {
		return orb.Point{v.x, v.y}
	}
	squash := (1 - s.flattening) * (1 - s.flattening)
	return orb.Point{math.Atan2(v.y, v.x) * degrees, math.Atan2(v.z, squash*math.Hypot(v.x, v.y)) * degrees}
}

func (s *surface) up(at vec) vec {
	if s.round {
		return at
	}
	return vec{z: 1}
}

// left returns a normal of the way from a to b, which points to its left all along.
func (s *surface) left(a, b vec) vec { return s.up(a).cross(b.minus(a)) }

// step goes a distance in a level direction. It returns the position, and the direction there.
func (s *surface) step(from, direction vec, distance float64) (at, onward vec) {
	if !s.round {
		return from.plus(direction.times(distance)), direction
	}
	// The ellipsoid is mapped almost without changing angles, at a scale that is the distance from its centre.
	halfway := from.z + direction.z*distance/s.radius/2
	sin, cos := math.Sincos(distance / (s.radius * (1 - s.flattening*halfway*halfway)))
	if distance > 1e3 {
		reached := s.metric.Distance(s.point(from), s.point(from.times(cos).plus(direction.times(sin))))
		sin, cos = math.Sincos(math.Atan2(sin, cos) * distance / reached)
	}
	return from.times(cos).plus(direction.times(sin)), direction.times(cos).minus(from.times(sin))
}

// foot returns the position on the short edge from a to b that is nearest to p.
func (s *surface) foot(p, a, b vec) vec {
	edge := b.minus(a)
	if s.round {
		p = p.times(1 / p.dot(a.plus(b).unit()))
	}
	at := a.plus(edge.times(min(max(p.minus(a).dot(edge)/edge.square(), 0), 1)))
	if s.round {
		return at.unit()
	}
	return at
}

// isStraight reports whether the straight line between two points in degrees is short and follows their
// great circle within a tolerance.
func (s *surface) isStraight(a, b orb.Point, tolerance float64) bool {
	from, to, middle := s.position(a), s.position(b), s.position(between(a, b))
	length := (middle.minus(from).length() + middle.minus(to).length()) * s.radius
	if length <= tolerance {
		return true
	}
	return length <= longestEdge && math.Abs(a.Lon()-b.Lon()) <= 10 &&
		math.Abs(s.left(from, to).unit().dot(middle.minus(from)))*s.radius <= tolerance
}

func between(a, b orb.Point) orb.Point { return orb.Point{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2} }
