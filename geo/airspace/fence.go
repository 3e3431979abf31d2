package airspace

import (
	"math"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/internal/fault"
)

// corner is a position just outside the walls where a path may turn.
type corner struct {
	at    vec
	point orb.Point
	// A line touches the walls here, rather than heading into them, if it goes outward or inward by at
	// most opening for each unit that it goes along.
	outward, along vec
	opening        float64
}

// fence sets walls at a distance round outlines, with polygons round the arcs. Where outlines are close or
// concave, the walls cross. That does no harm, as the surplus parts lie behind others.
type fence struct {
	*surface
	distance float64
	bulge    float64 // the most by which the walls are further away
	gap      float64 // between the walls and the corners
	widest   float64 // the angle that one corner turns at most

	walls   [][]vec
	corners []corner
}

func newFence(s *surface, clearance float64) *fence {
	f := &fence{surface: s, distance: clearance + s.margin, gap: s.margin / 5}
	// Up to 10 m on the Earth. The plane's unit is unknown, but often the metre.
	f.bulge = max(s.margin/2, min(clearance/1000, 10), clearance/50_000)
	f.widest = 2 * math.Acos(f.distance/(f.distance+f.bulge))
	return f
}

// reach is the distance from an area beyond which a place is sure to be outside the walls.
func (f *fence) reach() float64 { return f.distance + f.bulge + f.gap/2 + f.sag() }

// sag bounds how far a wall bows away from its edge on the Earth.
func (f *fence) sag() float64 {
	if !f.round {
		return 0
	}
	return longestEdge * longestEdge / 7 * f.distance / (f.radius * f.radius)
}

// surround adds the walls and corners of a closed ring.
func (f *fence) surround(run *backend.Run, ring []vec) error {
	var wall []vec
	before := ring[len(ring)-2]
	for k, at := range ring[:len(ring)-1] {
		wall, before = f.turn(wall, before, at, ring[k+1]), at
		if len(f.corners) > 4*maxCorners { // most of them may yet be covered
			return fault.TooLarge("the areas to avoid have too many corners for this clearance; %s", simplify)
		}
		if err := run.Err(); err != nil {
			return err
		}
	}
	f.walls = append(f.walls, append(wall, wall[0]))
	return nil
}

func (f *fence) turn(wall []vec, before, at, next vec) []vec {
	up, in, out := f.up(at), f.left(at, before).unit(), f.left(at, next).unit().times(-1)
	ahead := up.cross(in)
	angle := math.Atan2(out.dot(ahead), out.dot(in))
	if angle < 1e-6-math.Pi { // the tip of a spike
		angle += 2 * math.Pi
	}
	if f.round && followsGeodesic(in, angle) {
		post, _ := f.step(at, in, f.distance)
		return append(wall, post)
	}
	// On the Earth, walls and geodesics curve a little against the outline.
	doubt := 1e-9
	if f.round {
		edges := at.minus(before).length() + at.minus(next).length()
		doubt += edges*(f.flattening+f.distance/f.radius) + f.flattening*f.distance/f.radius
	}
	if angle < -doubt {
		end, _ := f.step(at, in, f.distance)
		start, _ := f.step(at, out, f.distance)
		return append(wall, end, start)
	}
	parts := max(1, math.Ceil(angle/f.widest))
	half := angle / parts / 2
	for part := range int(parts) {
		sin, cos := math.Sincos(half * float64(2*part+1))
		direction := in.times(cos).plus(ahead.times(sin))
		post, _ := f.step(at, direction, f.distance/math.Cos(half))
		c := corner{opening: math.Tan(half + doubt)}
		c.at, c.outward = f.step(at, direction, (f.distance+f.gap)/math.Cos(half))
		c.point, c.along = f.point(c.at), f.up(c.at).cross(c.outward)
		wall, f.corners = append(wall, post), append(f.corners, c)
	}
	return wall
}

// followsGeodesic reports whether an outline with that normal and turn runs on along a meridian or the equator. No path
// turns there, and corners would all see each other by a hair, which is slow to tell.
func followsGeodesic(normal vec, angle float64) bool {
	const rounding = 1e-9
	isMeridian, isEquator := math.Abs(normal.z) < rounding, math.Hypot(normal.x, normal.y) < rounding
	return math.Abs(angle) < rounding && (isMeridian || isEquator)
}

// touches reports whether the shortest way from a corner to some position in a ball may be a tangent there.
func (s *surface) touches(c *corner, b ball) bool {
	way := b.centre.minus(c.at)
	aside := math.Abs(way.dot(c.outward)) - b.radius
	return aside <= c.opening*(math.Abs(way.dot(c.along))+b.radius)+s.drift(way, b.radius)
}

// drift bounds how far the direction in which a geodesic leaves misses its target, which lies within a radius
// of the way's end. It includes room for rounding.
func (s *surface) drift(way vec, radius float64) float64 {
	if radius == 0 {
		return s.noise + 1.5*s.flattening*way.square()
	}
	far := way.length() + radius
	return s.noise + 1.5*s.flattening*far*far
}
