package airspace

import (
	"math"

	"github.com/paulmach/orb"
)

// verdict is what the walls do to a way, the worst last.
type verdict int

const (
	free verdict = iota
	doubtful
	blocked
)

// ray is the line or the great circle arc between two positions.
type ray struct {
	a, b          vec
	left          vec // unit
	leave, arrive vec // the directions at a and at b
	// At a position p, the geodesic lies within stray |p - a| |p - b| of the arc, and everywhere within width.
	stray, width float64
}

// sight tests ways against the walls. Each goroutine needs its own.
type sight struct {
	*surface
	walls *edges
	// culprits are the strands that last blocked a way, by its direction. They only save time.
	culprits [256]int32
	shadows  *shadows // may be nil
}

// isFree reports whether the shortest way between two points crosses no wall.
func (s *sight) isFree(a, b vec, from, to orb.Point) bool {
	if len(s.walls.strands) == 0 {
		return true
	}
	if v := s.judge(a, b); v != doubtful {
		return v == free
	}
	return s.halvesAreFree(s.metric.Follow(from, to), 0, 1, a, b)
}

// halvesAreFree halves a stretch of a geodesic, as shorter parts stray less from their arcs.
func (s *sight) halvesAreFree(follow func(float64) orb.Point, lo, hi float64, a, b vec) bool {
	share := (lo + hi) / 2
	middle := s.position(follow(share))
	first := s.judge(a, middle)
	if first == blocked {
		return false
	}
	second := s.judge(middle, b)
	return second != blocked &&
		(first == free || s.halvesAreFree(follow, lo, share, a, middle)) &&
		(second == free || s.halvesAreFree(follow, share, hi, middle, b))
}

func (s *sight) judge(a, b vec) verdict {
	way := b.minus(a)
	square := way.square()
	switch {
	case s.round && square > 2: // the bounds hold up to a quarter of the way round
		return doubtful
	case square*s.radius*s.radius < 1e-12*s.margin*s.margin:
		return free
	}
	r := ray{a: a, b: b, left: s.left(a, b).unit()}
	r.leave, r.arrive = r.left.cross(s.up(a)), r.left.cross(s.up(b))
	if s.flattening*square/8*s.radius > sightError {
		r.stray, r.width = 0.8*s.flattening, 0.25*s.flattening*square
	}
	culprit := &s.culprits[sector(way)]
	if s.judgeStrand(&r, s.walls.strands[*culprit]) == blocked {
		return blocked
	}
	// Near walls come first: they are likely to block the next ways from here too.
	t, worst := s.walls.tree, free
	var stack [maxDepth]int32
	for depth := 1; depth > 0; {
		depth--
		at := stack[depth]
		n := &t[at]
		off := n.centre.minus(a)
		if math.Abs(off.dot(r.left)) > n.radius+r.width || off.dot(r.leave) < -n.radius ||
			n.centre.minus(b).dot(r.arrive) > n.radius {
			continue
		}
		if t.isLeaf(at) {
			if worst = max(worst, s.judgeStrand(&r, s.walls.strands[n.lo])); worst == blocked {
				*culprit = n.lo
				break
			}
			continue
		}
		near, far := at+1, t[at+1].after
		if t[near].centre.minus(t[far].centre).dot(way) > 0 {
			near, far = far, near
		}
		stack[depth], stack[depth+1], depth = far, near, depth+2
	}
	return worst
}

// sector sorts directions into 256 by how they look along the Earth's axis, or from above the plane.
func sector(way vec) uint8 {
	share := int(63.9 * way.x / (math.Abs(way.x) + math.Abs(way.y) + math.SmallestNonzeroFloat64))
	if way.y < 0 {
		return uint8(64 + share)
	}
	return uint8(192 + share)
}

// side returns 1 for a position left of the way, -1 for one to its right, and 0 where the geodesic may
// pass on either side. A position on a certain way counts as left, so that no way slips through a vertex.
func (r *ray) side(p vec) int {
	off := p.minus(r.a)
	aside := off.dot(r.left)
	switch {
	case math.Abs(aside) < r.width && aside*aside < r.stray*r.stray*off.square()*p.minus(r.b).square():
		return 0
	case aside < 0:
		return -1
	default:
		return 1
	}
}

func (s *sight) judgeStrand(r *ray, strand []vec) verdict {
	worst, side := free, r.side(strand[0])
	for k := 1; k < len(strand); k++ {
		before := side
		if side = r.side(strand[k]); side*before > 0 {
			continue
		}
		p, q := strand[k-1], strand[k]
		if max(p.minus(r.a).dot(r.leave), q.minus(r.a).dot(r.leave)) < 0 ||
			min(p.minus(r.b).dot(r.arrive), q.minus(r.b).dot(r.arrive)) > 0 || s.round && p.dot(r.a) < -0.5 {
			continue // behind, beyond, or across the globe
		}
		if side*before == 0 {
			worst = doubtful
		} else if left := s.left(p, q); r.a.minus(p).dot(left) < 0 != (r.b.minus(p).dot(left) < 0) {
			if s.shadows != nil && s.shadows.origin == r.a {
				s.shadows.cast(r, strand, k)
			}
			return blocked
		}
	}
	return worst
}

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
	all.latest = shadow{
		sides: [2]vec{r.left.minus(r.leave.times(right)).unit(), r.leave.times(left).minus(r.left).unit()},
		depth: math.Sqrt(square),
	}
	all.bySector[sector(r.b.minus(r.a))] = all.latest
}

// hides reports whether no position in a ball can be seen from the origin of the shadows.
func (s *sight) hides(b ball) bool {
	way := b.centre.minus(s.shadows.origin)
	slack := b.radius + s.drift(way, b.radius)
	covers := func(h *shadow) bool {
		return way.dot(h.sides[0]) > slack && way.dot(h.sides[1]) > slack &&
			way.square() > (h.depth+slack)*(h.depth+slack)
	}
	return covers(&s.shadows.latest) || covers(&s.shadows.bySector[sector(way)])
}
