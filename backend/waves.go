package backend

import (
	"sync/atomic"

	"geotour/internal/memory"
)

const (
	waveParts = 500
	// perThread is the least items that a part has for each thread, so that few threads wait at its end.
	perThread = 16
)

// Each calls body for the items from 0 to n, which take a microsecond or more, on all the run's threads.
func (r *Run) Each(n int, body func(worker, item int)) error {
	return r.EachGrowing(n, "", func(worker, item int) int {
		body(worker, item)
		return 0
	})
}

// EachGrowing is Each for a body that keeps memory and returns its bytes. It gives up, with a message that begins
// with what, once the remaining items would not fit at the rate so far. Each part is an even sample.
func (r *Run) EachGrowing(n int, what string, body func(worker, item int) (bytes int)) error {
	var kept atomic.Int64
	stride := min(waveParts, max(1, n/(perThread*r.Threads())))
	for part := range stride {
		r.For((n-part+stride-1)/stride, 1, func(worker, k, _ int) {
			if bytes := body(worker, part+k*stride); bytes > 0 {
				kept.Add(int64(bytes))
			}
		})
		if err := r.Err(); err != nil {
			return err
		}
		if err := memory.Check(what, uint64(kept.Load())/uint64(part+1)*uint64(stride-part-1)); err != nil {
			return err
		}
		r.Report(float64(part+1) / float64(stride))
	}
	return nil
}
