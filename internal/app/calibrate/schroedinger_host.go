package calibrate

import (
	"sync/atomic"

	"geotour/backend"
)

// leastBand is the fewest cells that are worth a thread in every step.
const leastBand = 4096

type hostGrid[T Real] struct {
	run               *backend.Run
	n                 int
	weights           weights[T]
	now, next, energy []T
	round             int64
	claimed           []claim // by band of rows
}

// claim is the last round in which a thread took a band, alone on its cache line.
type claim struct {
	atomic.Int64
	_ [56]byte
}

func newHostGrid[T Real](run *backend.Run, s Scheme, energy []T) (*hostGrid[T], error) {
	// The skew puts each row's second cell, where vectors begin, on a cache line. The gap keeps a cell's two
	// addresses from sharing their low bits, which makes loads wait for stores.
	size, skew, gap := 2*s.N*s.N, 64/sizeOf[T]()-2, 1024/sizeOf[T]()
	both, err := makeNumbers[T](run, s, skew+size+gap+size)
	if err != nil {
		return nil, err
	}
	bands := min(run.Threads(), ceilDiv(s.N*s.N, leastBand))
	return &hostGrid[T]{
		run: run, n: s.N, weights: weightsOf[T](s),
		now: both[skew:][:size], next: both[skew+size+gap:], energy: energy, claimed: make([]claim, bands),
	}, nil
}

func (g *hostGrid[T]) values() []T { return g.now }

func (g *hostGrid[T]) advance(steps int64) {
	for range steps {
		g.eachBand(func(lo, hi int) {
			for y := lo; y < hi && (y%64 > 0 || !g.run.Cancelled()); y++ {
				g.stepRow(y)
			}
		})
		g.now, g.next = g.next, g.now
	}
}

// eachBand shares the rows out. A thread takes its own band if that is still free, as it has it in its cache.
func (g *hostGrid[T]) eachBand(body func(lo, hi int)) {
	bands := len(g.claimed)
	g.round++
	g.run.Among(bands, bands, 1, func(band, _, _ int) {
		for g.claimed[band].Swap(g.round) == g.round {
			band = (band + 1) % bands
		}
		body(band*g.n/bands, (band+1)*g.n/bands)
	})
}

func (g *hostGrid[T]) stepRow(y int) {
	n := g.n
	row := func(values []T, y int) []T { return values[2*n*y:][:2*n] }
	r := rows[T]{
		out: row(g.next, y), energy: g.energy[n*y:][:n],
		above: row(g.now, (y+n-1)%n), here: row(g.now, y), below: row(g.now, (y+1)%n),
	}
	r.stepCells(0, 1, g.weights)
	r.stepCells(1+r.stepVectors(&g.weights), n, g.weights)
}

// rows are what the step of one row writes and reads.
type rows[T Real] struct{ out, above, here, below, energy []T }

// stepCells has the twins step_cells in calibrate.cu and STEP in schroedinger_amd64.s.
//
//nolint:unconvert // see Real
func (r *rows[T]) stepCells(lo, hi int, w weights[T]) {
	last := len(r.here) - 2
	for x := lo; x < hi; x++ {
		at, left, right := 2*x, 2*x-2, 2*x+2
		if at == 0 {
			left = last
		}
		if at == last {
			right = 0
		}
		diagonal := r.energy[x] + T(4*w.curvature)
		re, im := r.here[at], r.here[at+1]
		hRe := T(diagonal*re) - T(w.curvature*((r.here[left]+r.here[right])+(r.above[at]+r.below[at])))
		hIm := T(diagonal*im) - T(w.curvature*((r.here[left+1]+r.here[right+1])+(r.above[at+1]+r.below[at+1])))
		r.out[at] = re + T(w.step*hIm) + w.floor - w.floor
		r.out[at+1] = im - T(w.step*hRe) + w.floor - w.floor
	}
}
