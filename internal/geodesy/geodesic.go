package geodesy

import "math"

// geodesic is the shortest way from one site to another.
type geodesic struct {
	metres float64
	angle  float64 // its arc on the auxiliary sphere
	// The direction in which it leaves, in any scale.
	east, north float64
}

// aimGeodesic finds the geodesic between any two sites on the ellipsoid. It is the slow, sure way that
// the recipe falls back on. Once the first site is the one further from the equator, and south of it,
// the longitude reached grows with the azimuth (Karney, "Algorithms for geodesics", 2013), so a
// bracketed search finds it.
func aimGeodesic(a, b *Site) geodesic {
	var s sitePair
	s.between(a, b)
	goal := 2 * math.Atan2(s.sinHalf, s.cosHalf)
	from, to := a, b
	swapped := math.Abs(a[0]) < math.Abs(b[0]) || math.Abs(a[0]) == math.Abs(b[0]) && a[1] > b[1]
	if swapped {
		from, to = b, a
	}
	north := math.Copysign(1, -from[0])
	shot := aim{
		sin1: -math.Abs(offEquator(from[0])), cos1: 2 * from[1], sin2: north * offEquator(to[0]), cos2: 2 * to[1],
	}
	if shot.sin1 == 0 && goal <= (1-flattening)*math.Pi {
		return geodesic{metres: equatorialRadius * goal, angle: goal / (1 - flattening), east: eastward(a, b)}
	}
	shot.hit(goal)
	g := geodesic{
		metres: shot.length(goal - shot.reached), angle: shot.angle, east: shot.sinAzimuth,
		north: north * shot.cosAzimuth,
	}
	if swapped {
		g.east, g.north = shot.sinNode, -north*shot.arrival
	}
	g.east *= eastward(a, b)
	return g
}

// offEquator returns the sine that a site holds half of, and 0 within micrometres of the equator.
func offEquator(halfSin float64) float64 {
	if math.Abs(halfSin) < 1e-12 {
		return 0
	}
	return 2 * halfSin
}

// eastward returns 1 if the short way from a to b goes east, else -1.
func eastward(a, b *Site) float64 {
	return math.Copysign(1, (b[2]*a[3]-b[3]*a[2])*(a[3]*b[3]+a[2]*b[2]))
}

// aim is a geodesic shot from one reduced latitude until it meets another on its way north.
type aim struct {
	sin1, cos1, sin2, cos2 float64

	arc
	sinAzimuth, cosAzimuth float64
	arrival                float64 // cos α2 cos β2
	reached                float64 // the longitude covered
}

// hit varies the azimuth until the shot covers the longitude goal, by regula falsi with the Illinois
// rule. Every third step halves the bracket, as the function is nearly a step close to the equator.
func (a *aim) hit(goal float64) {
	const tolerance = 1e-13
	ends := [2]float64{-math.Pi / 2, math.Pi / 2}
	misses := [2]float64{-goal, math.Pi - goal}
	moved := -1
	for step := range 400 {
		tilt := (ends[0]*misses[1] - ends[1]*misses[0]) / (misses[1] - misses[0])
		if step%3 == 2 {
			tilt = (ends[0] + ends[1]) / 2
		}
		a.shoot(tilt)
		miss := a.reached - goal
		if math.Abs(miss) <= tolerance || a.cos1 == 0 {
			return
		}
		side := 0
		if miss > 0 {
			side = 1
		}
		if side == moved {
			misses[1-side] /= 2
		}
		ends[side], misses[side], moved = tilt, miss, side
	}
}

// shoot follows the geodesic that leaves tilt radians south of east.
func (a *aim) shoot(tilt float64) {
	sin, cos := math.Sincos(tilt)
	a.sinAzimuth, a.cosAzimuth = cos, -sin
	a.sinNode = a.sinAzimuth * a.cos1
	departure := a.cosAzimuth * a.cos1
	widening := (a.sin1 - a.sin2) * (a.sin1 + a.sin2)
	if a.cos1 < -a.sin1 {
		widening = (a.cos2 - a.cos1) * (a.cos2 + a.cos1)
	}
	a.arrival = math.Sqrt(departure*departure + max(0, widening))
	cross := max(0, a.sin2*departure-a.sin1*a.arrival)
	a.angle = math.Atan2(cross, departure*a.arrival+a.sin1*a.sin2)
	a.sin, a.cos = math.Sincos(a.angle)
	a.cosNode2 = departure*departure + a.sin1*a.sin1
	a.mid = departure*a.arrival - a.sin1*a.sin2
	a.reached = math.Atan2(a.sinNode*cross, departure*a.arrival+a.sinNode*a.sinNode*a.sin1*a.sin2) - a.lead()
}

// ellipsoidHeading returns the direction in which the geodesic from a to b leaves, in any scale.
func ellipsoidHeading(a, b *Site) (east, north float64) {
	var s sitePair
	var c arc
	s.between(a, b)
	lead, _, ok := s.settle(&c)
	if !ok {
		g := aimGeodesic(a, b)
		return g.east, g.north
	}
	_, lack, slope := s.try(lead, &c)
	sin, cos := s.turned(lead + lack/slope)
	return eastward(a, b) * b[1] * sin * cos, a[1]*b[0] - a[0]*b[1]*(cos*cos-sin*sin)
}
