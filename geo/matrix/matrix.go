// Package matrix works out the distances from origins to targets: all of them with a Filler, or the nearest with an
// Index. It checks no input; solve.NewMatrix does, and also knows units, roads and areas to avoid.
package matrix

import (
	"cmp"
	"iter"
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
	if m.targets = m.origins; o.Targets != nil {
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

// Row is the distances from one origin. NaN stands where a place has no position or cannot be reached.
type Row struct {
	Origin int
	// Targets is nil if Distances has all targets in order. Otherwise it lists the chosen ones, the
	// nearest first and equals by their order.
	Targets   []int32
	Distances []float64
	// Minutes, if not nil, has the travel time for each of the Distances.
	Minutes []float64

	hasSelf bool // Distances has the origin's to itself
}

// Pairs yields the row's targets with their distances, leaving out the origin's pair with itself.
func (r Row) Pairs() iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for k, distance := range r.Distances {
			if r.Targets != nil {
				k = int(r.Targets[k])
			}
			if isSelf := r.hasSelf && k == r.Origin; !isSelf && !yield(k, distance) {
				return
			}
		}
	}
}

// Summary describes a row's Pairs that have a distance. All its fields are NaN if there is none.
type Summary struct {
	Mean, Deviation, Min, Max float64 // the deviation is that of a population
}

// Summary sums in the row's order, so it is the same on every back end.
func (r Row) Summary() Summary {
	s, count, sum, squares := Summary{Min: math.Inf(1)}, 0.0, 0.0, 0.0
	for _, distance := range r.Pairs() {
		if distance < s.Min {
			s.Min = distance
		}
		if distance > s.Max {
			s.Max = distance
		}
		if !math.IsNaN(distance) {
			count, sum = count+1, sum+distance
		}
	}
	if count == 0 {
		return Summary{math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	}
	s.Mean = sum / count
	for _, distance := range r.Pairs() {
		if !math.IsNaN(distance) {
			squares += float64((distance - s.Mean) * (distance - s.Mean))
		}
	}
	s.Deviation = math.Sqrt(squares / count)
	return s
}

// FullRows returns the rows of a block that Filler.Fill has written in row order.
func (m *Matrix) FullRows(first int, cells []float64) []Row {
	_, columns := m.Size()
	rows := make([]Row, len(cells)/columns)
	for k := range rows {
		rows[k] = Row{Origin: first + k, Distances: cells[k*columns : (k+1)*columns : (k+1)*columns], hasSelf: m.origins == m.targets}
	}
	return rows
}
