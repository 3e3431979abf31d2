package job

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/vrp/solve"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func triangle(t *testing.T) (int64, *Job) {
	t.Helper()
	handle := Create()
	t.Cleanup(func() { _ = Free(handle) })
	j, err := Find(handle)
	must(t, err)
	must(t, j.SetPoints("stops", []orb.Point{{0, 0}, {3, 0}, {3, 4}}, make([]bool, 3)))
	must(t, j.SetOptions(func(o *solve.Options) error { return o.Set("metric", "plane") }))
	return handle, j
}

func addKind(t *testing.T, name string, kind work) {
	kinds[name] = kind
	t.Cleanup(func() { delete(kinds, name) })
}

func TestARunningJobReportsProgressAndEndsWhenCancelled(t *testing.T) {
	halfway := make(chan struct{})
	addKind(t, "endless", func(ctx context.Context, _ *problem, progress func(backend.Progress)) (*outcome, error) {
		progress(backend.Progress{Fraction: 0.5, Stage: "sort"})
		close(halfway)
		<-ctx.Done()
		return nil, ctx.Err()
	})
	_, j := triangle(t)
	must(t, j.Start("endless"))
	<-halfway
	fraction, polled := j.Wait(0)
	if j.Fail(polled); fraction != 0.5 || !errors.Is(polled, ErrRunning) || j.Failure() != nil {
		t.Errorf("a poll gives %v, %v, and leaves the failure %v", fraction, polled, j.Failure())
	}
	progress, err := j.Table("progress")
	must(t, err)
	if stage, _ := progress.Text("stage", 0); stage != "sort" {
		t.Errorf("the stage is %q", stage)
	}
	if _, err := j.Table("routes"); !errors.Is(err, ErrRunning) || !errors.Is(j.Start("solve"), ErrRunning) {
		t.Errorf("a running job lets itself be read (%v) or started", err)
	}
	j.Cancel()
	if _, err := j.Wait(-1); !errors.Is(err, context.Canceled) {
		t.Errorf("it ends with %v", err)
	}
}

func TestAPanicInARunIsAnError(t *testing.T) {
	addKind(t, "broken", func(context.Context, *problem, func(backend.Progress)) (*outcome, error) {
		panic("broken")
	})
	_, j := triangle(t)
	must(t, j.Start("broken"))
	if _, err := j.Wait(-1); err == nil || !strings.Contains(err.Error(), "internal error") {
		t.Errorf("it ends with %v", err)
	}
}

// The race detector does most of this test's looking.
func TestThreadsShareAJob(t *testing.T) {
	handle, j := triangle(t)
	must(t, j.SetPoints("depots", []orb.Point{{0, 4}}, []bool{false}))
	var threads sync.WaitGroup
	for range 8 {
		threads.Go(func() {
			for range 50 {
				_ = j.SetColumn("stops", solve.Column{Name: "id", Numbers: []float64{1, 2, 3}})
				_ = j.Start("solve")
				if _, err := j.Wait(-1); err != nil {
					t.Error(err)
				}
				if routes, err := j.Table("routes"); err == nil {
					if line, _ := routes.Bytes("line", 0); len(line) != 2*9+5*16 {
						t.Errorf("the line has %d bytes", len(line))
					}
				}
			}
		})
	}
	threads.Wait()
	must(t, Free(handle))
	if err := j.Start("solve"); !errors.Is(err, ErrBadHandle) {
		t.Errorf("a freed job starts with %v", err)
	}
}
