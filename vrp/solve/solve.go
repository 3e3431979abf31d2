// Package solve is the one way into geotour: a table of stops and options go in, and a checked plan comes
// out. It picks the method and the back end, and compares back ends.
package solve

import (
	"context"
	"fmt"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/savings"
)

// Version is that of the library, the command and the plugin.
const Version = "0.1.0"

// The kinds of error that callers can tell apart with errors.Is. A cancelled job returns its context's error.
var (
	ErrInput    = fault.ErrInput    // the stops or an option need correcting
	ErrTooLarge = fault.ErrTooLarge // the job passes a limit, or would not fit into memory
	ErrGPU      = fault.ErrGPU      // the GPU was asked for, and is absent or failed
)

// Solve plans routes through the stops. Progress may be nil; it is called on the caller's goroutine.
func Solve(ctx context.Context, in *Input, options Options, progress func(backend.Progress)) (_ *Result, err error) {
	defer fault.Recover(&err)
	t, err := newTask(in, options)
	if err != nil {
		return nil, err
	}
	var result *Result
	err = t.onBackend(t.savingsEffort(), func(kind backend.Kind) (err error) {
		result, err = t.solveOn(ctx, kind, progress)
		return err
	})
	return result, err
}

func (t *task) solveOn(ctx context.Context, kind backend.Kind, progress func(backend.Progress)) (result *Result, err error) {
	began := time.Now()
	run, err := backend.Start(ctx, kind, t.Threads, progress)
	if err != nil {
		return nil, err
	}
	defer func() {
		if stages := run.Close(); result != nil {
			result.Backend, result.Threads, result.Stages = kind, run.Threads(), stages
			result.Seconds.Solve = time.Since(began).Seconds()
		}
	}()
	run.Stage("prepare", run.Host())
	problem, err := t.problem(run.Loop)
	if err != nil {
		return nil, err
	}
	method := savings.Sweep
	if t.isDense() {
		method = savings.Dense
	}
	plan, err := method(run, problem)
	if err != nil {
		return nil, err
	}
	run.Stage("check", run.Host())
	legs, err := vrp.Recount(problem, plan, run.Loop)
	if run.Err() != nil {
		return nil, run.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("internal error: the plan fails its check: %w", err)
	}
	return t.result(problem, plan, legs), nil
}

// isDense reports whether savings has to look at all pairs.
func (t *task) isDense() bool { return t.Dense || t.table != nil }
