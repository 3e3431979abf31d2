package airspace

import (
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
)

const (
	cornerBits = 20
	cornerMask = 1<<cornerBits - 1
)

// link holds a cost above the corner that it leads to, so that links sort by cost.
type link uint64

func newLink(cost geo.Cost, to int32) link { return link(cost)<<cornerBits | link(to) }

func (l link) to() int32      { return int32(l & cornerMask) }
func (l link) cost() geo.Cost { return geo.Cost(l >> cornerBits) }

func (s *Space) costOf(distance float64) geo.Cost { return geo.Cost(math.FMA(distance, s.scale, 0.5)) }

// linker finds the links from one position after another.
type linker struct {
	*Space
	sight     sight
	seen      []int32
	distances []float64
}

// connect links each corner and each place to the corners that it sees along a tangent.
func (s *Space) connect(run *backend.Run) error {
	run.Stage("lines of sight", run.Host())
	s.cornerTree = newTree(s.corners, 16, func(c *corner) ball { return ball{centre: c.at} })
	points := make([]orb.Point, len(s.corners))
	for k := range points {
		points[k] = s.corners[k].point
	}
	s.cornerSites, s.links = geodesy.NewSites(points, s.metric, nil), make([][]link, len(points))
	linkers := make([]linker, run.Threads())
	for worker := range linkers {
		linkers[worker] = linker{Space: s, sight: sight{surface: &s.surface, walls: &s.walls, shadows: new(shadows)}}
	}
	const what = "listing the lines of sight round the areas to avoid"
	err := run.EachGrowing(len(s.corners)+len(s.places), what, func(worker, k int) int {
		if k < len(s.corners) {
			s.links[k] = linkers[worker].fromCorner(int32(k))
			return 3 * 8 * len(s.links[k]) // mirror needs two more
		}
		k -= len(s.corners)
		s.places[k].links = linkers[worker].fromPlace(k)
		return 8 * len(s.places[k].links)
	})
	if err != nil {
		return err
	}
	return s.mirror(run, what)
}

// fromCorner returns the links to later corners.
func (l *linker) fromCorner(from int32) []link {
	c := &l.corners[from]
	l.look(c.at, c.point, from+1, c)
	return l.measure(&l.cornerSites.All()[from])
}

func (l *linker) fromPlace(from int) []link {
	p := &l.places[from]
	if p.area >= 0 {
		return nil
	}
	l.look(p.at, p.point, 0, nil)
	return l.measure(&l.placeSites.All()[from])
}

// look finds the corners, from the first on, that a position sees along a tangent. If it is a corner itself,
// the line has to be a tangent at both ends.
func (l *linker) look(at vec, point orb.Point, first int32, own *corner) {
	// Nothing is kept from the last position, so that the links cannot depend on the thread.
	*l.sight.shadows = shadows{origin: at}
	l.sight.culprits, l.seen = [256]int32{}, l.seen[:0]
	t := l.cornerTree
	for k := int32(0); int(k) < len(t); k++ {
		n := &t[k]
		if n.hi <= first || own != nil && !l.touches(own, n.ball) || l.sight.hides(n.ball) {
			k = n.after - 1
			continue
		}
		if !t.isLeaf(k) {
			continue
		}
		for to := max(n.lo, first); to < n.hi; to++ {
			c := &l.corners[to]
			if l.touches(c, ball{centre: at}) && (own == nil || l.touches(own, ball{centre: c.at})) &&
				!l.sight.hides(ball{centre: c.at}) && l.sight.isFree(at, c.at, point, c.point) {
				l.seen = append(l.seen, to)
			}
		}
	}
}

func (l *linker) measure(from *geodesy.Site) []link {
	l.distances = slices.Grow(l.distances[:0], len(l.seen))[:len(l.seen)]
	l.cornerSites.Pick(from, l.seen, 1, l.distances)
	links := make([]link, len(l.seen))
	for k, to := range l.seen {
		links[k] = newLink(l.costOf(l.distances[k]), to)
	}
	return links
}

// mirror adds the links to earlier corners.
func (s *Space) mirror(run *backend.Run, what string) error {
	counts, total := make([]int, len(s.links)), 0
	for from, links := range s.links {
		counts[from], total = counts[from]+len(links), total+2*len(links)
		for _, l := range links {
			counts[l.to()]++
		}
	}
	if err := run.ClaimMemory(what, 8*uint64(total)); err != nil {
		return err
	}
	all, later := make([]link, total), slices.Clone(s.links)
	for from, count := range counts {
		s.links[from], all = all[:0:count], all[count:]
	}
	for from, links := range later {
		if err := run.Err(); err != nil {
			return err
		}
		s.links[from] = append(s.links[from], links...)
		for _, l := range links {
			s.links[l.to()] = append(s.links[l.to()], newLink(l.cost(), int32(from)))
		}
	}
	return nil
}
