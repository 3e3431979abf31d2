package mst

import (
	"time"

	"geotour/backend"
)

// Clock is a run with a deadline, which may be zero for none.
type Clock struct {
	*backend.Run
	Deadline time.Time
}

// Late may be called on any thread.
func (c Clock) Late() bool { return !c.Deadline.IsZero() && time.Until(c.Deadline) <= 0 }

// Halted reports whether the run is late or cancelled. It may be called on any thread.
func (c Clock) Halted() bool { return c.Late() || c.Cancelled() }

// Stopped reports whether the run is late or cannot go on. Once it holds, it always does.
func (c Clock) Stopped() bool { return c.Late() || c.Err() != nil }

// Sooner returns the clock with an earlier deadline, if it has one.
func (c Clock) Sooner(by time.Duration) Clock {
	if !c.Deadline.IsZero() {
		c.Deadline = c.Deadline.Add(-by)
	}
	return c
}

// SpentSince returns the share that has passed of the time from then to the deadline.
func (c Clock) SpentSince(then time.Time) float64 {
	if c.Deadline.IsZero() {
		return 0
	}
	return min(float64(time.Since(then))/float64(max(c.Deadline.Sub(then), 1)), 1)
}

// Each calls body on ranges that cover 0 to n, on all threads, and reports whether the run goes on. If not,
// it may have left ranges out.
func (c Clock) Each(n, grain int, body func(lo, hi int32)) bool {
	c.For(n, grain, func(_, lo, hi int) {
		if !c.Late() {
			body(int32(lo), int32(hi))
		}
	})
	return !c.Stopped()
}
