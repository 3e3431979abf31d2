package backend

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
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

func (t *team) dismiss() { t.dismissed.Store(true) }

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
