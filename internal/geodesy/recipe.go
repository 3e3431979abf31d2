package geodesy

import (
	"math"

	"geotour/internal/lane"
)

// The recipes here give the same bits as their twins in package vector, and as the C that is made of them.
// A product is either fused by math.FMA or rounded by float64(), which stops the compiler from fusing it. Each recipe
// is symmetric in its two sites and gives exactly 0 for equal ones.

const (
	meanRadius       = 6371008.8
	equatorialRadius = 6378137.0
	flattening       = 1 / 298.257223563
	polarRadius      = equatorialRadius * (1 - flattening)
	// secondEccentricity is the square, (a² - b²) / b².
	secondEccentricity = flattening * (2 - flattening) / ((1 - flattening) * (1 - flattening))

	// farHavercos and antipodalHavercos are values of cos²(σ/2): 26° and 2.6° from the antipode.
	farHavercos       = 0.05
	antipodalHavercos = 0.0005

	// marked stands for the distance or the cost of a pair near the antipode, which a card leaves to the host.
	marked = -1 //kernel:share
)

func planeSquare(a, b *Site) float64 {
	dx, dy := a[0]-b[0], a[1]-b[1]
	return math.FMA(dx, dx, dy*dy)
}

func sphereDistance(a, b *Site) float64 {
	dx, dy, dz := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	sx, sy, sz := a[0]+b[0], a[1]+b[1], a[2]+b[2]
	hav := math.FMA(dx, dx, math.FMA(dy, dy, dz*dz))
	havercos := math.FMA(sx, sx, math.FMA(sy, sy, sz*sz))
	angle, _ := centralAngle(hav, havercos)
	return angle * meanRadius
}

// centralAngle returns σ and sin σ from hav = sin²(σ/2) and havercos = cos²(σ/2).
func centralAngle(hav, havercos float64) (angle, sin float64) {
	sin = 2 * math.Sqrt(hav*havercos)
	lesser := hav
	if hav > havercos {
		lesser = havercos
	}
	angle = float64(sin * angleOverSine(lesser)) // once, so that a card's lanes stay together
	if hav > havercos {
		angle = math.Pi - angle
	}
	return angle, sin
}

// angleOverSine returns σ / sin σ for m = sin²(σ/2) up to ½, within 1e-12. The coefficients interpolate
// at Chebyshev nodes; even and odd powers form two chains that run side by side.
func angleOverSine(m float64) float64 {
	mm := m * m
	even, odd := -60.06726930165159, 22.03778515929445
	even, odd = math.FMA(even, mm, -60.07894261839651), math.FMA(odd, mm, 77.9569896542099)
	even, odd = math.FMA(even, mm, -10.81802005549862), math.FMA(odd, mm, 31.319196132682087)
	even, odd = math.FMA(even, mm, -0.19938637868064174), math.FMA(odd, mm, 3.0798325571784213)
	even, odd = math.FMA(even, mm, 0.33571688570960684), math.FMA(odd, mm, 0.38048123022043506)
	even, odd = math.FMA(even, mm, 0.4063396689372385), math.FMA(odd, mm, 0.3696982709390477)
	even, odd = math.FMA(even, mm, 0.5333333322326496), math.FMA(odd, mm, 0.4571430206136645)
	even, odd = math.FMA(even, mm, 1), math.FMA(odd, mm, 0.666666666667891)
	return math.FMA(odd, m, even)
}

// sitePair is what two sites on the ellipsoid fix about the geodesic between them.
//
//kernel:private
type sitePair struct {
	hav, havercos    float64 // sin²(σ/2) and cos²(σ/2), less their share of the longitude
	cosines, sines   float64 // cos β1 cos β2 and 2 sin β1 sin β2
	sinHalf, cosHalf float64 // of half the difference in longitude, folded into 0 to 180°
}

// arc is a great circle arc on the auxiliary sphere.
//
//kernel:private
type arc struct {
	angle, sin, cos float64 // σ
	sinNode         float64 // sin α, the azimuth at the equator
	cosNode2        float64 // cos² α
	mid             float64 // cos² α cos 2σm, where σm runs from the equator to the arc's middle
}

func (s *sitePair) between(a, b *Site) {
	dSin, sSin, dCos := a[0]-b[0], a[0]+b[0], a[1]-b[1]
	s.hav = math.FMA(dSin, dSin, dCos*dCos)
	s.havercos = math.FMA(sSin, sSin, dCos*dCos)
	s.cosines = 4 * (a[1] * b[1])
	s.sines = 8 * (a[0] * b[0])
	s.sinHalf = math.Abs(float64(a[2]*b[3]) - float64(a[3]*b[2]))
	s.cosHalf = math.Abs(float64(a[3]*b[3]) + float64(a[2]*b[2]))
}

// turned returns the sine and cosine of half the longitude difference with a small lead added.
func (s *sitePair) turned(lead float64) (sin, cos float64) {
	e := lead / 2
	ee := e * e
	sinE := e * math.FMA(ee, math.FMA(ee, 1.0/120, -1.0/6), 1)
	cosE := math.FMA(ee, math.FMA(ee, 1.0/24, -0.5), 1)
	return math.FMA(s.sinHalf, cosE, s.cosHalf*sinE), math.FMA(s.cosHalf, cosE, -(s.sinHalf * sinE))
}

// try sets c to the arc whose longitude runs ahead of the ellipsoid's by lead. It returns the arc's
// cos²(σ/2), the lead that it lacks, and how fast that lack falls as the lead grows.
func (s *sitePair) try(lead float64, c *arc) (havercos, lack, slope float64) {
	sin, cos := s.turned(lead)
	across, along := s.cosines*sin, s.cosines*cos
	hav := math.FMA(across, sin, s.hav)
	havercos = math.FMA(along, cos, s.havercos)
	c.angle, c.sin = centralAngle(hav, havercos)
	c.cos = havercos - hav
	inverse := 1 / (c.sin + 1e-100)
	c.sinNode = 2 * (across * cos) * inverse
	sinNode2 := float64(c.sinNode * c.sinNode)
	c.cosNode2 = 1 - sinNode2
	c.mid = math.FMA(c.cosNode2, c.cos, -s.sines)
	bend := math.FMA(-sinNode2, c.cos, math.FMA(along, cos, -(across*sin)))
	slope = math.FMA(-flattening, math.FMA(c.angle*inverse, bend, sinNode2), 1)
	return havercos, c.lead() - lead, slope
}

// lead returns how far the arc's longitude runs ahead of the geodesic's, by Vincenty's series.
func (c *arc) lead() float64 {
	k := math.FMA(c.cosNode2, -3*flattening*flattening/16, flattening*(1+flattening)/4)
	series := math.FMA(c.sin*k, math.FMA(k, c.wave(), c.mid), c.angle)
	return float64(math.FMA(-k, c.cosNode2, 1) * (flattening * c.sinNode) * series)
}

// wave returns cos⁴ α cos σ cos 4σm.
func (c *arc) wave() float64 {
	return c.cos * math.FMA(2*c.mid, c.mid, -(c.cosNode2*c.cosNode2))
}

// length returns the metres of the geodesic that the arc stands for, by Vincenty's series, stretched by
// a small difference in longitude as Clairaut's relation prices it.
func (c *arc) length(lack float64) float64 {
	u := secondEccentricity * c.cosNode2
	a := math.FMA(u, math.FMA(u, math.FMA(u, math.FMA(u, -175.0/16384, 5.0/256), -3.0/64), 0.25), 1)
	b := secondEccentricity * math.FMA(u, math.FMA(u, math.FMA(u, -47.0/1024, 37.0/512), -0.125), 0.25)
	third := c.mid * math.FMA(4*c.sin, c.sin, -3) * math.FMA(4*c.mid, c.mid, -3*(c.cosNode2*c.cosNode2))
	series := math.FMA(b/4, math.FMA(b*(-1.0/6), third, c.wave()), c.mid)
	return math.FMA(polarRadius*a, math.FMA(-(b*c.sin), series, c.angle), equatorialRadius*c.sinNode*lack)
}

// settle finds the lead by one step of Newton's method, or two far away. It fails near the antipode.
func (s *sitePair) settle(c *arc) (lead, lack float64, ok bool) {
	havercos, lack, slope := s.try(0, c)
	if havercos < antipodalHavercos {
		return 0, 0, false
	}
	lead = lack / slope
	_, lack, slope = s.try(lead, c)
	if havercos < farHavercos {
		lead += lack / slope
		_, lack, _ = s.try(lead, c)
	}
	return lead, lack, true
}

func ellipsoidDistance(a, b *Site) float64 {
	var s sitePair
	var c arc
	s.between(a, b)
	if _, lack, ok := s.settle(&c); ok {
		return c.length(lack)
	}
	if lane.Count == 1 {
		return aimGeodesic(a, b).metres
	}
	return marked
}
