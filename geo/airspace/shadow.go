package airspace

import "math"

// shadow is what a stretch of wall hides from one position: all between two directions and beyond a distance.
// The zero shadow hides nothing.
type shadow struct {
	sides [2]vec // unit normals, pointing into it
	depth float64
}

// shadows are those found so far from one origin. They spare most hidden corners, and whole balls of them,
// their own test.
type shadows struct {
	origin   vec
	latest   shadow
	bySector [256]shadow
}

// cast adds the shadow of the walls round the one that ends at strand[k] and has blocked the ray.
func (all *shadows) cast(r *ray, strand []vec, k int) {
	isAhead := func(k int) bool { return strand[k].minus(r.a).dot(r.leave) > 0 }
	lo, hi := k-1, k
	if !isAhead(lo) || !isAhead(hi) {
		return
	}
	for lo > 0 && isAhead(lo-1) {
		lo--
	}
	for hi < len(strand)-1 && isAhead(hi+1) {
		hi++
	}
	right, left, square := math.Inf(1), math.Inf(-1), 0.0
	for _, p := range strand[lo : hi+1] {
		off := p.minus(r.a)
		slope := off.dot(r.left) / off.dot(r.leave)
		right, left, square = min(right, slope), max(left, slope), max(square, off.square())
	}
	all.latest = shadow{[2]vec{r.left.minus(r.leave.times(right)).unit(), r.leave.times(left).minus(r.left).unit()}, math.Sqrt(square)}
	all.bySector[sector(r.b.minus(r.a))] = all.latest
}

// hides reports whether no position in a ball can be seen from the origin of the shadows.
func (s *sight) hides(b ball) bool {
	way := b.centre.minus(s.shadows.origin)
	room := b.radius + s.drift(way, b.radius)
	covers := func(h *shadow) bool {
		return way.dot(h.sides[0]) > room && way.dot(h.sides[1]) > room && way.square() > (h.depth+room)*(h.depth+room)
	}
	return covers(&s.shadows.latest) || covers(&s.shadows.bySector[sector(way)])
}
