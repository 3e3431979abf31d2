package geodesy

import (
	"math"

	"github.com/paulmach/orb"
)

const (
	lineTolerance = 25.0  // metres that a straight piece's middle may lie off the true path
	longestPiece  = 100e3 // metres; keeps a line true in projections other than longitude and latitude
	shortestPiece = 50.0  // metres; ends the halving where a line passes a pole
)

// Line is that of geo.Metric.
func (m Metric) Line(points []orb.Point) orb.MultiLineString {
	if len(points) < 2 {
		return nil
	}
	if m == Plane {
		return orb.MultiLineString{orb.LineString(points).Clone()}
	}
	line := append(make(orb.LineString, 0, len(points)), wrapped(points[0]))
	for _, p := range points[1:] {
		line = m.appendLeg(line, wrapped(p))
	}
	return splitAt180(line)
}

func wrapped(p orb.Point) orb.Point { return orb.Point{withinHalfATurn(p.Lon()), p.Lat()} }

func withinHalfATurn(degrees float64) float64 {
	if math.Abs(degrees) <= 180 { // Remainder is slow
		return degrees
	}
	return math.Remainder(degrees, 360)
}

// appendLeg extends the line to a point.
func (m Metric) appendLeg(line orb.LineString, to orb.Point) orb.LineString {
	from := line[len(line)-1]
	if isShortAndStraight(from, to) {
		return append(line, to)
	}
	c := m.course(from, to)
	return c.appendPiece(line, 0, c.angle, to)
}

// isShortAndStraight spares most legs their geodesic. Drawn straight in degrees, a leg of h radians north
// and w east strays by less than w (w + 2h) / 8 radii.
func isShortAndStraight(a, b orb.Point) bool {
	const radians = math.Pi / 180
	w, h := math.Abs(a.Lon()-b.Lon())*radians, math.Abs(a.Lat()-b.Lat())*radians
	return (w+h)*meanRadius <= longestPiece && w*(w+2*h)/8*meanRadius <= lineTolerance
}

// course is a geodesic that can be followed from its start.
type course struct {
	geodesic
	metric           Metric
	lon              float64
	sinLat, cosLat   float64 // reduced
	latitudeFromAxes float64 // b / a
}

func (m Metric) course(from, to orb.Point) course {
	c := course{metric: m, lon: from.Lon(), latitudeFromAxes: 1}
	if m == Sphere {
		c.sinLat, c.cosLat = sincosDegrees(from.Lat())
		sinLat, cosLat := sincosDegrees(to.Lat())
		sinLon, cosLon := sincosDegrees(to.Lon() - from.Lon())
		c.east, c.north = cosLat*sinLon, c.cosLat*sinLat-c.sinLat*cosLat*cosLon
		c.angle = m.Distance(from, to) / meanRadius
	} else {
		a, b := m.site(from), m.site(to)
		c.sinLat, c.cosLat, c.latitudeFromAxes = 2*a[0], 2*a[1], 1-flattening
		c.geodesic = aimGeodesic(&a, &b)
	}
	c.east, c.north = math.Sincos(math.Atan2(c.east, c.north))
	return c
}

// at returns the point after an angle on the auxiliary sphere.
func (c *course) at(angle float64) orb.Point {
	sin, cos := math.Sincos(angle)
	x, y, z := c.cosLat*cos-c.sinLat*sin*c.north, sin*c.east, c.sinLat*cos+c.cosLat*sin*c.north
	lon := math.Atan2(y, x)
	if c.metric != Sphere {
		sinNode := c.cosLat * c.east
		cosNode2 := 1 - sinNode*sinNode
		a := arc{angle: angle, sin: sin, cos: cos, sinNode: sinNode, cosNode2: cosNode2}
		a.mid = cosNode2*cos - 2*c.sinLat*z
		lon -= a.lead()
	}
	const degrees = 180 / math.Pi
	return wrapped(orb.Point{c.lon + lon*degrees, math.Atan2(z, c.latitudeFromAxes*math.Hypot(x, y)) * degrees})
}

// appendPiece extends the line, which has come to angle lo, to the point at angle hi.
func (c *course) appendPiece(line orb.LineString, lo, hi float64, to orb.Point) orb.LineString {
	from, middle := line[len(line)-1], c.at((lo+hi)/2)
	drawn := orb.Point{from.Lon() + withinHalfATurn(to.Lon()-from.Lon())/2, (from.Lat() + to.Lat()) / 2}
	metres := (hi - lo) * meanRadius
	if metres <= shortestPiece || metres <= longestPiece && Sphere.Distance(drawn, middle) <= lineTolerance {
		return append(line, to)
	}
	return c.appendPiece(c.appendPiece(line, lo, (lo+hi)/2, middle), (lo+hi)/2, hi, to)
}

// splitAt180 cuts the line wherever two vertices lie more than half a turn apart.
func splitAt180(line orb.LineString) orb.MultiLineString {
	var parts orb.MultiLineString
	part := orb.LineString{line[0]}
	for _, p := range line[1:] {
		last := part[len(part)-1]
		if math.Abs(p.Lon()-last.Lon()) <= 180 {
			part = append(part, p)
			continue
		}
		edge := math.Copysign(180, last.Lon())
		if p.Lon() == -edge {
			part = append(part, orb.Point{edge, p.Lat()})
			continue
		}
		lat := last.Lat() + (p.Lat()-last.Lat())*(edge-last.Lon())/(p.Lon()+2*edge-last.Lon())
		if last.Lon() != edge {
			part = append(part, orb.Point{edge, lat})
		}
		if len(part) > 1 {
			parts = append(parts, part)
		}
		part = orb.LineString{{-edge, lat}, p}
	}
	return append(parts, part)
}

// Follow returns a function that gives the points of the shortest way between two points, from the share 0
// to the share 1. On WGS84, equal shares differ in length by up to 0.4%.
func (m Metric) Follow(from, to orb.Point) func(share float64) orb.Point {
	if m == Plane {
		return func(share float64) orb.Point {
			return orb.Point{from[0] + share*(to[0]-from[0]), from[1] + share*(to[1]-from[1])}
		}
	}
	c := m.course(from, to)
	return func(share float64) orb.Point { return c.at(share * c.angle) }
}
