package backend

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"geotour/internal/memory"
)

// linger is how long a helper waits, spinning, for the next loop. Waking a thread takes longer than many
// of the loops that solvers run.
const linger = time.Millisecond

// team runs parallel loops. The caller always works too and never waits for a helper that has taken
// nothing, so a busy machine makes a loop no slower than a serial one.
type team struct {
	size      int
	loop      atomic.Pointer[loop]
	helping   []atomic.Bool // by worker
	dismissed atomic.Bool
	crews     []*team
}

type loop struct {
	ctx               context.Context
	workers, n, grain int
	body              func(worker, lo, hi int)
	failure           atomic.Pointer[any]
	_                 [64]byte // keeps the counters off the cache line of the fields above
	taken             atomic.Int64
	finished          atomic.Int64
}

func newTeam(size int) *team { return &team{size: size, helping: make([]atomic.Bool, size)} }

func (t *team) run(ctx context.Context, workers, n, grain int, body func(worker, lo, hi int)) {
	helpers := min(workers, (n+grain-1)/grain) - 1
	if helpers <= 0 {
		for lo := 0; lo < n && ctx.Err() == nil; lo += grain {
			body(0, lo, min(lo+grain, n))
		}
		return
	}
	l := &loop{ctx: ctx, workers: workers, n: n, grain: grain, body: body}
	t.loop.Store(l)
	for worker := 1; worker <= helpers; worker++ {
		if t.helping[worker].CompareAndSwap(false, true) {
			go t.help(worker)
		}
	}
	l.work(0)
	for spins := 1; l.finished.Load() < int64(n); spins++ {
		if spins%(1<<16) == 0 {
			runtime.Gosched()
		}
	}
	if cause := l.failure.Load(); cause != nil {
		panic(*cause)
	}
}

func (t *team) help(worker int) {
	var done *loop
	idleSince := time.Now()
	for !t.dismissed.Load() {
		if l := t.loop.Load(); l != done {
			if worker < l.workers {
				l.work(worker)
			}
			done, idleSince = l, time.Now()
		} else if time.Since(idleSince) > linger {
			t.helping[worker].Store(false)
			// The caller of a loop that began just now may have counted on this helper.
			if t.loop.Load() == done || !t.helping[worker].CompareAndSwap(false, true) {
				return
			}
		}
	}
}

func (t *team) dismiss() {
	t.dismissed.Store(true)
	for _, crew := range t.crews {
		crew.dismiss()
	}
}

func (l *loop) work(worker int) {
	finished := 0
	for {
		lo := int(l.taken.Add(int64(l.grain))) - l.grain
		if lo >= l.n {
			break
		}
		hi := min(lo+l.grain, l.n)
		if l.ctx.Err() == nil && l.failure.Load() == nil {
			l.guarded(worker, lo, hi)
		}
		finished += hi - lo
	}
	l.finished.Add(int64(finished))
}

// guarded keeps a panic for the caller's goroutine; in a helper it would end the host program.
func (l *loop) guarded(worker, lo, hi int) {
	defer func() {
		if cause := recover(); cause != nil {
			kept := cause
			l.failure.Store(&kept)
		}
	}()
	l.body(worker, lo, hi)
}

// Crews shares the run's threads out among so many jobs that For runs side by side. Each gets a run that is good for
// its loops alone, until this one is closed.
func (r *Run) Crews(jobs int) []*Run {
	if jobs == 1 {
		return []*Run{r}
	}
	crews := make([]*Run, jobs)
	for k := range crews {
		crews[k] = &Run{ctx: r.ctx, kind: r.Host(), team: newTeam(max(r.Threads()/jobs, 1)), current: -1}
		r.team.crews = append(r.team.crews, crews[k].team)
	}
	return crews
}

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
