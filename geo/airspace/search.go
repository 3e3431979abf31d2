package airspace

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
)

// unreached is above every label, and leaves room to add a link.
const unreached link = math.MaxInt64 &^ cornerMask

// search is Dijkstra's algorithm from a place over the corners.
type search struct {
	*Space
	sight  sight
	labels []link  // by corner: the best way there
	before []int32 // by corner: the previous one on that way, or -1
	heap   []link
	// cancelled is asked now and then; once it is true, results are void.
	cancelled func() bool
	tooLong   bool // a way passed geo.MaxCost
}

func (s *Space) newSearch(cancelled func() bool) *search {
	n := len(s.corners)
	return &search{
		Space: s, sight: sight{surface: &s.surface, walls: &s.walls},
		labels: make([]link, n), before: make([]int32, n), cancelled: cancelled,
	}
}

// sees reports whether the way between two places is free. Both directions take the same test.
func (s *search) sees(p, q *place) bool {
	if cmp.Or(cmp.Compare(p.point[0], q.point[0]), cmp.Compare(p.point[1], q.point[1])) > 0 {
		p, q = q, p
	}
	return s.sight.isFree(p.at, q.at, p.point, q.point)
}

// from labels the corners, at least as far as the way to the goal needs, or all if that is nil.
func (s *search) from(p, goal *place) {
	labels := s.labels
	for k := range labels {
		labels[k] = unreached
	}
	s.heap = s.heap[:0]
	for _, l := range p.links {
		labels[l.to()], s.before[l.to()] = l, -1
		s.push(l)
	}
	for taken := 1; len(s.heap) > 0; {
		here := s.pop()
		if here != labels[here.to()] {
			continue
		}
		if here.cost() > geo.MaxCost {
			s.tooLong = true
			return
		}
		taken++
		if taken%64 == 0 && (s.cancelled() || goal != nil && s.arrival(goal).cost() < here.cost()) {
			return
		}
		for _, l := range s.links[here.to()] {
			if with := here&^cornerMask + l; with < labels[l.to()] {
				labels[l.to()], s.before[l.to()] = with, here.to()
				s.push(with)
			}
		}
	}
}

// arrival returns the cost of the best way to a place with its last corner, or unreached.
func (s *search) arrival(p *place) link {
	best, labels := unreached, s.labels
	for _, l := range p.links {
		best = min(best, labels[l.to()]+l&^cornerMask)
	}
	return best
}

func (s *search) push(l link) {
	s.heap = append(s.heap, l)
	s.raise(len(s.heap)-1, l)
}

func (s *search) raise(at int, l link) {
	heap := s.heap
	for ; at > 0 && heap[(at-1)/2] > l; at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	heap[at] = l
}

// pop lets the gap sink to the bottom, which takes no branch that is hard to predict, and fills it there.
func (s *search) pop() link {
	heap, n := s.heap, len(s.heap)-1
	least, last, at := heap[0], heap[n], 0
	for child := 1; child < n; child = 2*at + 1 {
		child += int((heap[child+1] - heap[child]) >> 63)
		heap[at], at = heap[child], child
	}
	s.raise(at, last)
	s.heap = heap[:n]
	return least
}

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
func (s *surface) appendStretch(path []orb.Point, follow func(float64) orb.Point, lo, hi float64,
	to orb.Point) []orb.Point {
	from := path[len(path)-1]
	nextTo := orb.Point{from.Lon() + math.Remainder(to.Lon()-from.Lon(), 360), to.Lat()}
	if s.isStraight(from, nextTo, drawingError) || s.metric.Distance(from, to) <= drawingError {
		return append(path, to)
	}
	share := (lo + hi) / 2
	return s.appendStretch(s.appendStretch(path, follow, lo, share, follow(share)), follow, share, hi, to)
}
