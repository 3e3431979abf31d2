package airspace

import (
	"github.com/paulmach/orb"

	"geotour/internal/geodesy"
)

func (s *Space) Corners() (points []orb.Point) {
	for _, c := range s.corners {
		points = append(points, c.point)
	}
	return points
}

// Unprune links the space anew by every free line, tangent or not.
func (s *Space) Unprune() {
	l := linker{Space: s, sight: sight{surface: &s.surface, walls: &s.walls}}
	linksOf := func(at vec, point orb.Point, site *geodesy.Site) []link {
		l.seen = nil
		for to, c := range s.corners {
			if l.sight.isFree(at, c.at, point, c.point) {
				l.seen = append(l.seen, int32(to))
			}
		}
		return l.measure(site)
	}
	for k, c := range s.corners {
		s.links[k] = linksOf(c.at, c.point, &s.cornerSites.All()[k])
	}
	for k, p := range s.places {
		s.places[k].links = linksOf(p.at, p.point, &s.placeSites.All()[k])
	}
}

const MaxVertices = maxVertices
