package geodesy

import (
	"fmt"
	"math"
	"sync"

	"github.com/paulmach/orb"

	"geotour/internal/geodesy/vector"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

// batchLen is the most pairs that one call of a vector kernel takes.
const batchLen = 8 * vector.MaxOctets

// vectorSets has the processor's kernels, the fastest first. Without any, the plain recipes run.
var vectorSets = vector.Sets()

// VectorCode names the instructions that distances are worked out with: AVX-512, AVX2 or plain.
func VectorCode() string {
	if len(vectorSets) == 0 {
		return "plain"
	}
	return vectorSets[0].Name
}

func (m Metric) kernel() vector.Kernel {
	switch {
	case len(vectorSets) == 0:
		return nil
	case m == Plane:
		return vectorSets[0].Plane
	case m == Sphere:
		return vectorSets[0].Sphere
	default:
		return vectorSets[0].Ellipsoid
	}
}

func (m Metric) between(a, b *Site) float64 {
	switch m {
	case Plane:
		return math.Sqrt(planeSquare(a, b))
	case Sphere:
		return sphereDistance(a, b)
	default:
		return ellipsoidDistance(a, b)
	}
}

func (m Metric) sites(points []orb.Point, loop Loop) []Site {
	sites := hugepage.Make[Site](len(points))
	loop.Each(len(points), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			sites[i] = m.site(points[i])
		}
	})
	return sites
}

func put(octet *vector.Octet, slot int, s *Site) {
	slot &= 7
	octet[0][slot], octet[1][slot], octet[2][slot], octet[3][slot] = s[0], s[1], s[2], s[3]
}

// Sites are points made ready for measuring many distances to them. Each distance has the bits of
// Metric.Distance, times the scale asked for.
type Sites struct {
	metric Metric
	sites  []Site
	octets []vector.Octet
}

// NewSites prepares the points, which must pass the metric's Validate.
func NewSites(points []orb.Point, metric Metric, loop Loop) *Sites {
	s := &Sites{
		metric: metric, sites: metric.sites(points, loop), octets: hugepage.Make[vector.Octet]((len(points) + 7) / 8),
	}
	for i := range s.sites {
		put(&s.octets[i/8], i, &s.sites[i])
	}
	return s
}

// Metric returns how the sites measure.
func (s *Sites) Metric() Metric { return s.metric }

// All returns the sites, to be read only.
func (s *Sites) All() []Site { return s.sites }

// Distance returns the distance from a site of the same metric to site j.
func (s *Sites) Distance(from *Site, j int) float64 { return s.metric.between(from, &s.sites[j]) }

// Row fills out with the distances from a site of the same metric to the sites from first on.
func (s *Sites) Row(from *Site, first int, scale float64, out []float64) {
	kernel, done := s.metric.kernel(), 0
	plainly := func(upTo int) {
		for ; done < upTo; done++ {
			out[done] = s.Distance(from, first+done) * scale
		}
	}
	plainly(min(-first&7, len(out)))
	if kernel != nil && len(out)-done >= 8 {
		b := batches.Get().(*batch)
		defer batches.Put(b)
		for slot := range 8 {
			put(&b.from[0], slot, from)
		}
		for len(out)-done >= 8 {
			part := out[done:][:min(batchLen, (len(out)-done)&^7)]
			if kernel(&b.from[0], &s.octets[(first+done)/8], 0, len(part)/8, scale, &part[0]) {
				for k := range part {
					if part[k] < 0 {
						part[k] = s.Distance(from, first+done+k) * scale
					}
				}
			}
			done += len(part)
		}
	}
	plainly(len(out))
}

// Pick fills out with the distances from a site of the same metric to some of the sites.
func (s *Sites) Pick(from *Site, picked []int32, scale float64, out []float64) {
	s.metric.measure(len(picked), func(k int) (a, b *Site) { return from, &s.sites[picked[k]] },
		func(first int, distances []float64) {
			for k, distance := range distances {
				out[first+k] = distance * scale
			}
		})
}

const rowsInBlock, matrixThreads = 32, 256 //kernel:share

// RowsKernel returns the name and launch shape of the twin of Row, which fills rows by columns of cells. Its
// arguments are the rows' sites and their number, the columns' sites and their number, the scale and the cells.
func RowsKernel[T float32 | float64](metric Metric, rows, columns int) (name string, blocks, threads int) {
	blocks = integers.CeilDiv(rows, rowsInBlock) * integers.CeilDiv(columns, matrixThreads)
	return fmt.Sprintf("matrix_%s_%T", metric, T(0)), blocks, matrixThreads
}

// Loop is a geo.Loop, converted.
type Loop func(n int, body func(lo, hi int))

// Each runs the loop.
func (l Loop) Each(n int, body func(lo, hi int)) {
	if l == nil {
		body(0, n)
		return
	}
	l(n, body)
}

// batch gathers scattered pairs of sites for a vector kernel.
type batch struct {
	from, to  [vector.MaxOctets]vector.Octet
	distances [batchLen]float64
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// measure hands use the distances of n pairs, a batch at a time.
func (m Metric) measure(n int, pair func(k int) (a, b *Site), use func(first int, distances []float64)) {
	b, kernel := batches.Get().(*batch), m.kernel()
	defer batches.Put(b)
	for first := 0; first < n; first += batchLen {
		distances := b.distances[:min(batchLen, n-first)]
		if kernel != nil {
			for k := range distances {
				from, to := pair(first + k)
				put(&b.from[k/8], k, from)
				put(&b.to[k/8], k, to)
			}
		}
		if kernel == nil || kernel(&b.from[0], &b.to[0], 1, (len(distances)+7)/8, 1, &distances[0]) {
			for k := range distances {
				if kernel == nil || distances[k] < 0 {
					distances[k] = m.between(pair(first + k))
				}
			}
		}
		use(first, distances)
	}
}
