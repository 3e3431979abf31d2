package airspace

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// Path returns the way between two places, both included, or nil if there is none. The distances between its
// points add up to the cost, but for rounding. On the Earth the points lie so close that straight lines
// between them enter no area; the metric's Line splits them at 180°.
func (s *Space) Path(from, to int) []orb.Point {
	turns := s.turns(min(from, to), max(from, to))
	path := turns
	if s.round && len(turns) > 0 {
		path = []orb.Point{turns[0]}
		for k, turn := range turns[1:] {
			path = s.appendStretch(path, s.metric.Follow(turns[k], turn), 0, 1, turn)
		}
	}
	if from > to {
		slices.Reverse(path)
	}
	return path
}

// turns returns the ends of the way and its corners.
func (s *Space) turns(from, to int) []orb.Point {
	p, q := &s.places[from], &s.places[to]
	if from != to && (p.area >= 0 || q.area >= 0) {
		return nil
	}
	w := s.searches.Get().(*search)
	defer s.searches.Put(w)
	turns := []orb.Point{p.point}
	if !w.sees(p, q) {
		w.from(q, p)
		best := w.arrival(p)
		if best == unreached {
			return nil
		}
		for at := best.to(); at >= 0; at = w.before[at] {
			turns = append(turns, s.corners[at].point)
		}
	}
	return append(turns, q.point)
}

// appendStretch extends the path, which has come to the share lo of a geodesic, to the point at the share hi.
func (s *surface) appendStretch(path []orb.Point, follow func(float64) orb.Point, lo, hi float64, to orb.Point) []orb.Point {
	from := path[len(path)-1]
	nextTo := orb.Point{from.Lon() + math.Remainder(to.Lon()-from.Lon(), 360), to.Lat()}
	if s.isStraight(from, nextTo, drawingError) || s.metric.Distance(from, to) <= drawingError {
		return append(path, to)
	}
	share := (lo + hi) / 2
	return s.appendStretch(s.appendStretch(path, follow, lo, share, follow(share)), follow, share, hi, to)
}
