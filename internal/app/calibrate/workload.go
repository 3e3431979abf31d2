// Package calibrate measures what a machine can do: three classic workloads on every back end, and the sizes
// from which more cores or a card pay. A workload's value has the same bits on every back end.
package calibrate

import (
	"fmt"
	"time"
	"unsafe"

	"geotour/backend"
	"geotour/internal/fault"
)

// Real is a precision to compute in. Every product of Reals here is converted before it is added, which
// keeps the compiler from fusing the two.
type Real interface{ float32 | float64 }

func sizeOf[T Real]() int { return int(unsafe.Sizeof(T(0))) }

func precisionOf[T Real]() string { return fmt.Sprintf("%T", T(0)) }

// Result is a workload's value, and the time of its work without setting memory up or moving a grid to the card.
type Result struct {
	Value, Seconds float64
}

// largestCount limits the sieve's n and the trapezoid's intervals.
const largestCount = 100_000_000_000_000

func checkCount(name string, count, least, most int64) error {
	switch {
	case count < least:
		return fault.Input("%s is %d, and has to be at least %d", name, count, least)
	case count > most:
		return fault.TooLarge("%s is %d, and can be at most %d", name, count, most)
	}
	return nil
}

// begin starts a stage of the run, on the card if it has one.
func begin(run *backend.Run, name string) time.Time {
	on := run.Host()
	if run.Card() != nil {
		on = backend.GPU
		run.Card().Compile("calibrate")
	}
	run.Stage(name, on)
	return time.Now()
}

// inBatches calls body on ranges that cover lo to hi, and reports progress, until the run fails or is cancelled.
func inBatches(run *backend.Run, lo, hi, size int64, body func(lo, hi int64)) {
	for at := lo; at < hi && run.Err() == nil; at += size {
		run.Report(float64(at-lo) / float64(hi-lo))
		body(at, min(at+size, hi))
	}
}

func ceilDiv[T int | int64](a, b T) T { return (a + b - 1) / b }
