package roads

import (
	"slices"
	"sort"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
)

// stretch is the part of an arc that a leg travels, between two distances from its beginning.
type stretch struct {
	arc
	from, to geo.Cost
}

// Path returns the chosen way between two stops, from the one's Snap to the other's, with the length and the
// time that Rows gives. It has two points or more, for geo.Metric.Line to draw, and none if there is no way or a
// stop is off the roads. Many threads may call it at once.
func (r *Router) Path(from, to int) (points []orb.Point, length, time geo.Cost) {
	stretches, w := r.bestWay(from, to)
	switch {
	case w == hierarchy.Never && from == to:
		return nil, 0, 0
	case w == hierarchy.Never:
		return nil, geo.Unreachable, geo.Unreachable
	}
	points = append(points, r.snaps[from].Point)
	for k, s := range stretches {
		if k > 0 {
			points = append(points, r.points[r.junctions[r.tail(s.arc)]])
		}
		points = r.appendWithin(points, s)
	}
	points = append(points, r.snaps[to].Point)
	if length, time = geo.Cost(w.First&r.costMask()), geo.Cost(w.Second); r.fastest {
		length, time = time, length
	}
	return points, length, time
}

func (r *Router) bestWay(from, to int) (stretches []stretch, best hierarchy.Weight) {
	finder := r.finders.Get().(*hierarchy.Finder)
	defer r.finders.Put(finder)
	path := finder.Path(&r.hierarchy, r.endsFrom(from, true)(nil, 0), r.endsFrom(to, false)(nil, 0))
	best = hierarchy.Never
	r.eachMooring(from, true, func(start port) {
		r.eachMooring(to, false, func(end port) {
			if w := r.direct(start, end); w.Less(best) {
				best, stretches = w, []stretch{{arc: start.arc, from: start.at, to: end.at}}
			}
		})
	})
	if path.Less(best) {
		lengthOf := func(a arc) geo.Cost { return r.lengthOf(&r.links[max(a, 0).link()]) }
		start, end := r.portAt(from, true, path.From), r.portAt(to, false, path.To)
		best, stretches = path.Weight, []stretch{{arc: start.arc, from: start.at, to: lengthOf(start.arc)}}
		for _, edge := range path.Edges {
			a := r.turns.items[edge].into
			stretches = append(stretches, stretch{arc: a, to: lengthOf(a)})
		}
		stretches = append(stretches, stretch{arc: end.arc, to: end.at})
	}
	return slices.DeleteFunc(stretches, func(s stretch) bool { return s.arc < 0 }), best
}

// appendWithin appends the vertices between the ends of a stretch.
func (r *Router) appendWithin(points []orb.Point, s stretch) []orb.Point {
	l, before := &r.links[s.link()], len(points)
	if s.side() == 1 {
		s.from, s.to = r.lengthOf(l)-s.to, r.lengthOf(l)-s.from
	}
	along := r.along[l.first:l.last]
	k := sort.Search(len(along), func(k int) bool { return rounded(along[k]) > s.from })
	for ; k < len(along) && rounded(along[k]) < s.to; k++ {
		points = append(points, r.points[r.shape[int(l.first)+k]])
	}
	if s.side() == 1 {
		slices.Reverse(points[before:])
	}
	return points
}
