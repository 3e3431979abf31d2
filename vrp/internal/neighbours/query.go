package neighbours

import (
	"math"

	"geotour/internal/kd"
)

//kernel:share
const (
	quadrants  = 4
	everywhere = -1 // in place of a quadrant
)

// query searches the tree round one entry. Ties go by the entries' order in the tree. Kernel twin: Query.
type query struct {
	tree     *kd.Tree
	self     int32
	at       [3]float64
	quadrant int
	// Quadrants are cut along the two axes that lie flattest on the surface, which boxes can be tested against exactly.
	across, along int
	best          shortlist
}

// fill writes the list of an entry to the start of out.
func (q *query) fill(self int32, shape Shape, out []int32) {
	q.self, q.at = self, q.tree.Entries[self].At
	q.across, q.along = 0, 1
	if root := &q.tree.Boxes[1]; root.Lo[2] != root.Hi[2] {
		switch x, y, z := math.Abs(q.at[0]), math.Abs(q.at[1]), math.Abs(q.at[2]); {
		case x > y && x > z:
			q.across = 2
		case y > z:
			q.along = 2
		}
	}
	q.search(everywhere, out[:shape.Nearest])
	for quadrant := range quadrants {
		q.search(quadrant, out[shape.Nearest+quadrant*shape.PerQuadrant:][:shape.PerQuadrant])
	}
}

func (q *query) search(quadrant int, out []int32) {
	if len(out) == 0 {
		return
	}
	q.quadrant = quadrant
	q.best.reset(len(out))
	q.visit(q.tree.Root())
	for k := range out {
		out[k] = None
		if k < q.best.size {
			out[k] = q.tree.Entries[q.self+q.best.ranks[k].offset()].Place
		}
	}
}

func (q *query) visit(node kd.Node) {
	if node.IsLeaf() {
		q.take(node)
		return
	}
	near, far := node.Halves()
	toNear, toFar := q.bound(near), q.bound(far)
	if toFar.before(toNear) {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if q.best.wants(toNear) {
		q.visit(near)
	}
	if q.best.wants(toFar) {
		q.visit(far)
	}
}

func (q *query) take(leaf kd.Node) {
	for other := leaf.First; other < leaf.End; other++ {
		at := &q.tree.Entries[other].At
		r := rank{far: kd.Square(at, &q.at), tie: tieOf(other - q.self)}
		if q.best.wants(r) && other != q.self && q.meets(at, at) {
			q.best.add(r)
		}
	}
}

// bound returns a rank that no entry of the node comes before.
func (q *query) bound(node kd.Node) rank {
	box, offset := &q.tree.Boxes[node.Index], min(max(q.self, node.First), node.End-1)-q.self
	switch {
	case offset == 0 && q.quadrant == everywhere:
		return rank{}
	case !q.meets(&box.Lo, &box.Hi):
		return last
	default:
		return rank{far: box.SquareTo(&q.at), tie: tieOf(offset)}
	}
}

// meets reports whether a box reaches into the quadrant. Each quadrant has one of its two borders, and
// none has the centre.
func (q *query) meets(lo, hi *[3]float64) bool {
	u, v := q.across, q.along
	switch q.quadrant {
	case 0:
		return hi[u] > q.at[u] && hi[v] >= q.at[v]
	case 1:
		return lo[u] <= q.at[u] && hi[v] > q.at[v]
	case 2:
		return lo[u] < q.at[u] && lo[v] <= q.at[v]
	case 3:
		return hi[u] >= q.at[u] && lo[v] < q.at[v]
	default:
		return true
	}
}

// rank orders the places round one. Of those equally far, the one whose number is closest to its own comes
// first, so that a heap of equal places is linked throughout.
type rank struct {
	far float64
	tie uint32
}

// last is behind the rank of any place.
var last = rank{far: math.Inf(1), tie: math.MaxUint32}

// tieOf orders the offsets between two numbers as 0, -1, 1, -2, 2 and so on.
//
//kernel:share
func tieOf(offset int32) uint32 { return uint32(offset<<1 ^ offset>>31) }

//kernel:share
func (r rank) offset() int32 { return int32(r.tie>>1) ^ -int32(r.tie&1) }

//kernel:share
func (r rank) before(other rank) bool {
	return r.far < other.far || r.far == other.far && r.tie < other.tie
}

// shortlist keeps the first ranks of those added, in order. Kernel twin: Shortlist.
type shortlist struct {
	ranks       [Most]rank
	size, limit int
	worst       rank // last until the list is full
}

func (s *shortlist) reset(limit int) {
	s.size, s.limit = 0, limit
	s.worst = last
}

func (s *shortlist) wants(r rank) bool { return r.before(s.worst) }

// add takes a rank that the list wants.
func (s *shortlist) add(r rank) {
	s.size = min(s.size+1, s.limit)
	at := s.size - 1
	for ; at > 0 && r.before(s.ranks[at-1]); at-- {
		s.ranks[at] = s.ranks[at-1]
	}
	s.ranks[at] = r
	if s.size == s.limit {
		s.worst = s.ranks[s.size-1]
	}
}
