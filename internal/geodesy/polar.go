package geodesy

import "math"

// BearingError bounds the error, in radians, of the angle between two results of Bearing. Places within
// metres of the origin or its antipode may be off by more, but by less than a step sideways.
const BearingError = 1e-8

// Bearing returns the direction in which the shortest way from place i to place j leaves, from -π to π.
// Only differences between bearings from one place have a meaning.
func (f *Formula) Bearing(i, j int) float64 {
	a, b := &f.sites[i], &f.sites[j]
	switch f.rule {
	case ruleEllipsoid:
		return math.Atan2(ellipsoidHeading(a, b))
	case ruleSphere:
		if a[0] == 0 && a[1] == 0 {
			return math.Atan2(b[1], b[0])
		}
		east := a[0]*b[1] - a[1]*b[0]
		north := (a[0]*a[0]+a[1]*a[1])*b[2] - a[2]*(a[0]*b[0]+a[1]*b[1])
		return math.Atan2(east, 2*north)
	default:
		return math.Atan2(b[0]-a[0], b[1]-a[1])
	}
}

// Curvature returns one over the radius, in steps, of a sphere that curves at least as much as the
// formula's surface does anywhere; 0 on the Plane. Laid out on that sphere by their bearings and
// distances from one origin, no two places are further apart than they really are.
func (f *Formula) Curvature() float64 {
	switch f.rule {
	case ruleEllipsoid:
		return 1 / (polarRadius * f.scale)
	case ruleSphere:
		return 1 / (meanRadius * f.scale)
	default:
		return 0
	}
}
