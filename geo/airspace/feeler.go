package airspace

import (
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/geodesy"
)

const (
	// tangentsToTest are checked in the time of one test against the walls.
	tangentsToTest = 50
	// tangentsToGuess are checked in the time of a test against some blockers.
	tangentsToGuess = 12
	// The nodes of the two places, which have no corner.
	startNode, goalNode = 0, 1
	noCorner            = -1
)

// feeler finds the way between two places by A*, over the corners of only those polygons that it has run into. A way that is
// free, and shortest among some of the polygons, is shortest among all.
type feeler struct {
	*Space
	sight     sight
	cancelled func() bool

	isKnown  map[int32]bool // by polygon
	known    []obstacle
	nodes    []turn
	reached  []int32 // the nodes whose cost is final
	tries    []try
	waiting  queue // of tries, by the least that a way along one can cost
	tangents int64 // checked so far

	goal      int     // the place
	targets   []int32 // nodes
	picked    []int32 // corners
	distances []float64
}

// turn is a place, or one of the fence's corners. Those that another polygon covers count too, as the way to them runs into it.
type turn struct {
	at       vec
	point    orb.Point
	site     *geodesy.Site
	corner   int32
	blockers blockers
	onward   bend // once it is reached

	isReached    bool
	before       int32
	sofar, ahead geo.Cost // from the start, and in a straight line to the goal
}

// obstacle is a ball round the nodes of a polygon.
type obstacle struct {
	ball
	span
}

// blockers are the last few strands that have blocked a leg out of a node or into it. They block most others too.
type blockers struct {
	strands [8]int32
	added   int
}

func (b *blockers) all() []int32 { return b.strands[:min(b.added, len(b.strands))] }

func (b *blockers) add(strand int32) {
	b.strands[b.added%len(b.strands)] = strand
	b.added++
}

// try is a leg between two nodes that is not tested yet.
type try struct{ from, to int32 }

func (s *Space) newFeeler(cancelled func() bool) *feeler {
	return &feeler{Space: s, sight: sight{surface: &s.surface, walls: &s.walls}, cancelled: cancelled, isKnown: map[int32]bool{}}
}

// work returns that of the last pair.
func (f *feeler) work() int64 { return f.sight.tests + f.tangents/tangentsToTest }

// cost returns that of the way between two places. It gives up after a cancel, past a budget, or for too long a way.
func (f *feeler) cost(from, to int, budget int64) (cost geo.Cost, found bool) {
	// Nothing is kept from the last pair, so that the way cannot depend on the thread.
	f.sight.culprits, f.sight.tests, f.tangents = [256]int32{}, 0, 0
	f.reached, f.tries, f.waiting = f.reached[:0], f.tries[:0], f.waiting[:0]
	f.known = f.known[:0]
	clear(f.isKnown)
	p, q, sites := &f.places[from], &f.places[to], f.placeSites.All()
	if p.area >= 0 || q.area >= 0 {
		return geo.Unreachable, true
	}
	f.goal = to
	f.nodes = append(f.nodes[:0],
		turn{at: p.at, point: p.point, site: &sites[from], corner: noCorner},
		turn{at: q.at, point: q.point, site: &sites[to], corner: noCorner})
	f.reach(startNode)
	for taken := 1; len(f.waiting) > 0; taken++ {
		least := f.waiting.pop()
		if f.work() > budget || len(f.tries) > cornerMask || least.cost() > geo.MaxCost || taken%64 == 0 && f.cancelled() {
			return 0, false
		}
		t := f.tries[least.to()]
		a, b := &f.nodes[t.from], &f.nodes[t.to]
		switch {
		case b.isReached:
		case f.sight.isBlockedByAny(a.at, b.at, a.blockers.all(), b.blockers.all()):
			f.tangents += tangentsToGuess
		case !f.sight.isFree(a.at, b.at, a.point, b.point):
			a.blockers.add(f.sight.blocker)
			b.blockers.add(f.sight.blocker)
			f.learn(f.fence.owners[f.walls.rings[f.sight.blocker]])
		case t.to == goalNode:
			b.before = t.from
			return least.cost(), true
		default:
			b.before, b.sofar = t.from, least.cost()-b.ahead
			f.reach(t.to)
		}
	}
	return geo.Unreachable, true
}

// reach makes a node's cost final, and offers the legs out of it.
func (f *feeler) reach(node int32) {
	n := &f.nodes[node]
	n.isReached, f.reached = true, append(f.reached, node)
	if n.corner != noCorner {
		n.onward = f.bendAt(&f.fence.corners[n.corner], f.nodes[n.before].at)
	}
	if f.mayGoOn(n, ball{centre: f.nodes[goalNode].at}) {
		f.offer(node, goalNode, f.placeSites.Distance(n.site, f.goal))
	}
	f.offerFrom(node, f.known)
}

// learn adds a polygon's corners, its holes' too, and the legs to them from all nodes that are reached.
func (f *feeler) learn(polygon int32) {
	if f.isKnown[polygon] {
		return
	}
	f.isKnown[polygon] = true
	first, lo, hi := int32(len(f.nodes)), f.fence.spans[polygon].first, f.fence.spans[polygon].end
	f.distances = slices.Grow(f.distances[:0], int(hi-lo))[:hi-lo]
	f.fenceSites.Row(f.nodes[goalNode].site, int(lo), 1, f.distances)
	for at := lo; at < hi; at++ {
		c := &f.fence.corners[at]
		f.nodes = append(f.nodes, turn{at: c.at, point: c.point, site: &f.fenceSites.All()[at], corner: at, ahead: f.costOf(f.distances[at-lo])})
	}
	if lo == hi {
		return
	}
	bound, _ := enclose(int(hi-lo), func(k int) ball { return ball{centre: f.nodes[int(first)+k].at} })
	f.known = append(f.known, obstacle{ball: bound, span: span{first: first, end: int32(len(f.nodes))}})
	for _, node := range f.reached {
		f.offerFrom(node, f.known[len(f.known)-1:])
	}
}

// offerFrom offers the tangents from a node to the corners of some polygons.
func (f *feeler) offerFrom(node int32, among []obstacle) {
	from := &f.nodes[node]
	f.targets, f.picked = f.targets[:0], f.picked[:0]
	for _, o := range among {
		f.tangents++
		if !f.mayGoOn(from, o.ball) {
			continue
		}
		f.tangents += int64(o.end - o.first)
		for k := o.first; k < o.end; k++ {
			to := &f.nodes[k]
			if !to.isReached && f.touches(&f.fence.corners[to.corner], ball{centre: from.at}) && f.mayGoOn(from, ball{centre: to.at}) {
				f.targets, f.picked = append(f.targets, k), append(f.picked, to.corner)
			}
		}
	}
	if len(f.picked) == 0 {
		return
	}
	f.distances = slices.Grow(f.distances[:0], len(f.picked))[:len(f.picked)]
	f.fenceSites.Pick(from.site, f.picked, 1, f.distances)
	for k, to := range f.targets {
		f.offer(node, to, f.distances[k])
	}
}

// mayGoOn reports whether a taut way may go on from a node that is reached to some position in a ball.
func (f *feeler) mayGoOn(from *turn, target ball) bool {
	return from.corner == noCorner || f.allows(&from.onward, target) && f.touches(&f.fence.corners[from.corner], target)
}

func (f *feeler) offer(from, to int32, distance float64) {
	if len(f.tries) <= cornerMask { // or a link could not number it, and cost gives up
		f.waiting.push(newLink(f.nodes[from].sofar+f.costOf(distance)+f.nodes[to].ahead, int32(len(f.tries))))
		f.tries = append(f.tries, try{from: from, to: to})
	}
}

// turns returns the ends of the way between two places outside the areas and its corners, or nil if there is none.
func (f *feeler) turns(from, to int) (turns []orb.Point) {
	if from == to {
		return []orb.Point{f.places[from].point, f.places[to].point}
	}
	if cost, _ := f.cost(from, to, math.MaxInt64); cost == geo.Unreachable {
		return nil
	}
	for node := int32(goalNode); node != startNode; node = f.nodes[node].before {
		turns = append(turns, f.nodes[node].point)
	}
	turns = append(turns, f.nodes[startNode].point)
	slices.Reverse(turns)
	return turns
}
