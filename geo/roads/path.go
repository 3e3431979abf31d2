package roads

import (
	"slices"
	"sort"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
)

// Path returns the chosen way between two stops, from the one's Snap to the other's, with the length and the
// time that Rows gives. It has two points or more, for geo.Metric.Line to draw, and none if there is no way or a
// stop is off the roads. Many threads may call it at once.
func (r *Router) Path(from, to int) (points []orb.Point, length, time geo.Cost) {
	if r.nodes[from] < 0 || r.nodes[to] < 0 {
		if from == to {
			return nil, 0, 0
		}
		return nil, geo.Unreachable, geo.Unreachable
	}
	finder := r.finders.Get().(*hierarchy.Finder)
	defer r.finders.Put(finder)
	edges, w := finder.Path(r.hierarchy, r.nodes[from], r.nodes[to])
	if w == hierarchy.Never {
		return nil, geo.Unreachable, geo.Unreachable
	}
	points = append(points, r.snaps[from].Point)
	for k, edge := range edges {
		s := r.stretches[edge]
		if points = r.appendWithin(points, s); k < len(edges)-1 {
			points = append(points, r.pointOf(s.node))
		}
	}
	points = append(points, r.snaps[to].Point)
	if r.fastest {
		return points, geo.Cost(w.Second), geo.Cost(w.First)
	}
	return points, geo.Cost(w.First), geo.Cost(w.Second)
}

func (r *Router) pointOf(node int32) orb.Point {
	if added := int(node) - len(r.junctions); added >= 0 {
		return r.snaps[r.addedFor[added]].Point
	}
	return r.points[r.junctions[node]]
}

// appendWithin appends the vertices between the ends of a stretch.
func (r *Router) appendWithin(points []orb.Point, s stretch) []orb.Point {
	l, before := &r.links[s.link], len(points)
	along := r.along[l.first:l.last]
	k := sort.Search(len(along), func(k int) bool { return rounded(along[k]) > min(s.start, s.end) })
	for ; k < len(along) && rounded(along[k]) < max(s.start, s.end); k++ {
		points = append(points, r.points[r.shape[int(l.first)+k]])
	}
	if s.start > s.end {
		slices.Reverse(points[before:])
	}
	return points
}
