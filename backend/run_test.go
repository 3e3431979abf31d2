package backend

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"geotour/internal/fault"
)

func start(ctx context.Context, t *testing.T, kind Kind) *Run {
	t.Helper()
	run, err := Start(ctx, kind, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	run.team = newTeam(map[Kind]int{CPU: 1, MCPU: 5}[kind]) // whatever the machine has
	t.Cleanup(func() { run.Close() })
	return run
}

func TestForVisitsEachItemOnceAndSharesNoWorker(t *testing.T) {
	for _, kind := range []Kind{CPU, MCPU} {
		run := start(t.Context(), t, kind)
		busy := make([]atomic.Bool, run.Threads())
		for round, n := range []int{0, 1, 7, 33, 1025, 1025, 40, 1025} {
			if round%3 == 2 {
				time.Sleep(2 * linger) // the helpers leave
			}
			visits := make([]int, n)
			run.For(n, 7, func(worker, lo, hi int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d runs twice at once", worker)
				}
				for k := lo; k < hi; k++ {
					visits[k]++
				}
				busy[worker].Store(false)
			})
			for k, count := range visits {
				if count != 1 {
					t.Fatalf("%s: item %d of %d was visited %d times", kind, k, n, count)
				}
			}
		}
	}
}

func TestPanicInALoopReachesTheCaller(t *testing.T) {
	run := start(t.Context(), t, MCPU)
	err := func() (err error) {
		defer fault.Recover(&err)
		run.For(1000, 1, func(_, _, _ int) { panic("broken") })
		return nil
	}()
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}

func TestCancelEndsALoop(t *testing.T) {
	for _, kind := range []Kind{CPU, MCPU} {
		ctx, cancel := context.WithCancel(t.Context())
		run := start(ctx, t, kind)
		var calls atomic.Int64
		run.For(1000, 1, func(_, _, _ int) {
			cancel()
			calls.Add(1)
		})
		if calls.Load() > int64(run.Threads()) || !errors.Is(run.Err(), context.Canceled) {
			t.Errorf("%s: %d calls, error %v", kind, calls.Load(), run.Err())
		}
	}
}

func TestStagesAddUpByNameAndBackend(t *testing.T) {
	run := start(t.Context(), t, MCPU)
	for range 3 {
		run.Stage("find", MCPU)
		run.Stage("merge", CPU)
	}
	stages := run.Close()
	if len(stages) != 2 || stages[0].Name != "find" || stages[0].Backend != MCPU || stages[1].Backend != CPU {
		t.Errorf("got %+v", stages)
	}
}

func TestMemoryThatIsNotThereIsRefused(t *testing.T) {
	run := start(t.Context(), t, CPU)
	if _, err := Make[byte](run, math.MaxInt/2); !errors.Is(err, fault.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if values, err := Make[int64](run, mapFrom); err != nil || len(values) != mapFrom || values[mapFrom-1] != 0 {
		t.Errorf("got %d values, %v", len(values), err)
	}
}
