// Package matrix works out the distances from origins to targets: all of them with a Filler, or the nearest with an
// Index. It checks no input; solve.NewMatrix does, and also knows units, roads and areas to avoid.
package matrix

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/geodesy"
)

// Places are the origins or the targets. Missing, which may be nil, marks those without a position.
type Places struct {
	Points  []orb.Point
	Missing []bool
}

// Matrix is the distances from origins, down, to targets, across. It holds only the places.
type Matrix struct {
	origins, targets *side
	scale            float64
	costs            geo.Costs // if not nil, the sides have no points
}

type side struct {
	*geodesy.Sites
	n       int
	points  []orb.Point
	missing []int // rising
}

// Options say what a matrix holds.
type Options struct {
	Targets *Places // if nil, the origins are the targets too
	Metric  geo.Metric
	Scale   float64  // multiplies the metric's distances; 1 if 0
	Loop    geo.Loop // prepares the places; it may be nil
}

// New prepares a matrix. The points must pass the metric's Validate.
func New(origins Places, o Options) *Matrix {
	metric := cmp.Or(o.Metric, geo.WGS84)
	m := &Matrix{origins: newSide(origins, metric, o.Loop), scale: cmp.Or(o.Scale, 1)}
	m.targets = m.origins
	if o.Targets != nil {
		m.targets = newSide(*o.Targets, metric, o.Loop)
	}
	return m
}

func newSide(places Places, metric geo.Metric, loop geo.Loop) *side {
	s := &side{n: len(places.Points), points: places.Points, missing: marked(places.Missing)}
	if len(s.missing) > 0 {
		s.points = slices.Clone(s.points)
	}
	for _, k := range s.missing {
		s.points[k] = orb.Point{}
	}
	s.Sites = geodesy.NewSites(s.points, geodesy.Metric(metric), loop)
	return s
}

func marked(marks []bool) (places []int) {
	for k, mark := range marks {
		if mark {
			places = append(places, k)
		}
	}
	return places
}

func (s *side) isMissing(k int) bool {
	_, found := slices.BinarySearch(s.missing, k)
	return found
}

// Size returns the numbers of origins and targets.
func (m *Matrix) Size() (rows, columns int) { return m.origins.n, m.targets.n }

// self returns the target that is the origin itself, or -1.
func (m *Matrix) self(origin int) int {
	if m.origins == m.targets {
		return origin
	}
	return -1
}

// OfCosts returns the matrix of a cost table or of a rounding formula, in the costs' unit times scale.
// Unreachable legs are NaN. It is worked out on the host whatever the back end.
func OfCosts(costs geo.Costs, missing []bool, scale float64) *Matrix {
	places := &side{n: costs.Len(), missing: marked(missing)}
	return &Matrix{origins: places, targets: places, scale: scale, costs: costs}
}

func (m *Matrix) lengthOf(origin, target int) float64 {
	cost := m.costs.Cost(origin, target)
	if cost >= geo.Unreachable {
		return math.NaN()
	}
	return float64(cost) / m.costs.Scale() * m.scale
}

// lookUp fills out with a block's cells, from one on.
func lookUp[T Number](m *Matrix, block Block, cell int, out []T) {
	for k := range out {
		origin, target := (cell+k)/m.targets.n, (cell+k)%m.targets.n
		if block.ColumnMajor {
			origin, target = (cell+k)%block.Rows, (cell+k)/block.Rows
		}
		out[k] = T(m.lengthOf(block.First+origin, target))
	}
}

// lookUpAll measures every target that an origin can reach.
func (q *query) lookUpAll(origin int) {
	for target := range q.matrix.targets.n {
		length := q.matrix.lengthOf(origin, target)
		if target != origin && !math.IsNaN(length) && !q.matrix.targets.isMissing(target) {
			q.places, q.distances = append(q.places, int32(target)), append(q.distances, length)
		}
	}
}
