package exact

import (
	"time"

	"geotour/backend"
)

// clock is a run with a deadline, which may be zero for none.
type clock struct {
	*backend.Run
	deadline time.Time
}

// late may be called on any thread.
func (c clock) late() bool { return !c.deadline.IsZero() && time.Until(c.deadline) <= 0 }

// halted reports whether the run is late or cancelled. It may be called on any thread.
func (c clock) halted() bool { return c.late() || c.Cancelled() }

// stopped reports whether the run is late or cannot go on. Once it holds, it always does.
func (c clock) stopped() bool { return c.late() || c.Err() != nil }

// sooner returns the clock with an earlier deadline, if it has one.
func (c clock) sooner(by time.Duration) clock {
	if !c.deadline.IsZero() {
		c.deadline = c.deadline.Add(-by)
	}
	return c
}

// spentSince returns the share that has passed of the time from then to the deadline.
func (c clock) spentSince(then time.Time) float64 {
	if c.deadline.IsZero() {
		return 0
	}
	return min(float64(time.Since(then))/float64(max(c.deadline.Sub(then), 1)), 1)
}

// each calls body on ranges that cover 0 to n, on all threads, and reports whether the run goes on. If not,
// it may have left ranges out.
func (c clock) each(n, grain int, body func(lo, hi int32)) bool {
	c.For(n, grain, func(_, lo, hi int) {
		if !c.late() {
			body(int32(lo), int32(hi))
		}
	})
	return !c.stopped()
}
