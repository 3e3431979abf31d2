package geo

import "github.com/paulmach/orb"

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
