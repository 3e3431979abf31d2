package geodesy

import (
	"sync"

	"geotour/internal/geodesy/vector"
)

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
