// Package job is the C library without the C: it gathers named input, runs solve in the background and
// serves the result as named tables. All of it is safe for concurrent use.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// Job is what a handle stands for.
type Job struct {
	mu      sync.Mutex
	input   jobInput
	options solve.Options
	run     *run // the latest
	failure error
	closed  bool
}

// run is one start of a job. Its outcome and err may be read once done is closed.
type run struct {
	cancel   context.CancelFunc
	progress atomic.Pointer[backend.Progress]
	done     chan struct{}
	outcome  *outcome
	err      error
	// earlier is the result that this run goes on from, if any. It outlasts a failure.
	earlier *outcome
}

type work func(context.Context, *problem, func(backend.Progress)) (*outcome, error)

// step is what a run does.
type step func(context.Context, func(backend.Progress)) (*outcome, error)

var kinds = map[string]work{
	"solve": runSolve, "compare": runCompare, "check": runCheck, "matrix": runMatrix, "calibrate": runCalibrate,
	"recount": runRecount, "evolve": runEvolve,
}

var errNotStarted = BadCall("the job has not been started")

// errPolled is the ErrRunning of a wait whose time is up.
var errPolled = fmt.Errorf("%w", ErrRunning)

// Fail records the error of a call. A poll that finds the job running hides no earlier error.
func (j *Job) Fail(err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !errors.Is(err, errPolled) {
		j.failure = err
	}
}

// Failure returns the latest error given to Fail.
func (j *Job) Failure() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.failure
}

// SetOptions keeps what change does to the options, unless it fails.
func (j *Job) SetOptions(change func(*solve.Options) error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	options := j.options
	if err := change(&options); err != nil {
		return err
	}
	j.options = options
	return nil
}

// Start begins a run on the input and options as they are now.
func (j *Job) Start(kind string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	do, given, options := kinds[kind], j.input, j.options
	if do == nil {
		return BadCall("there is no kind of job %q; there are %s", kind, names(kinds))
	}
	return j.launch(nil, func(ctx context.Context, progress func(backend.Progress)) (*outcome, error) {
		p, err := given.assemble(ctx, options)
		if err != nil {
			return nil, err
		}
		return do(ctx, p, progress)
	})
}

// goOn begins a run that goes on from the last result.
func (j *Job) goOn(from func(*outcome) (step, error)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.run == nil {
		return errNotStarted
	}
	earlier, err := j.run.result()
	if err != nil {
		return err
	}
	next, err := from(earlier)
	if err != nil {
		return err
	}
	return j.launch(earlier, next)
}

// StartWrite begins to write the last result, or a part of it, to a file.
func (j *Job) StartWrite(path, part string) error {
	return j.goOn(func(o *outcome) (step, error) {
		write := o.files[part]
		if write == nil || path == "" {
			return nil, BadCall("writing needs a path, and a result with the part %q", part)
		}
		return write(path), nil
	})
}

// launch needs the lock.
func (j *Job) launch(earlier *outcome, do step) error {
	switch {
	case j.closed:
		return ErrBadHandle
	case j.run != nil && !j.run.ended():
		return ErrRunning
	}
	ctx, cancel := context.WithCancel(context.Background())
	j.run = &run{cancel: cancel, done: make(chan struct{}), earlier: earlier}
	j.run.progress.Store(&backend.Progress{})
	go j.run.do(ctx, do)
	return nil
}

func (r *run) do(ctx context.Context, work step) {
	defer close(r.done)
	defer r.cancel()
	defer fault.Recover(&r.err)
	r.outcome, r.err = work(ctx, func(p backend.Progress) { r.progress.Store(&p) })
	if r.err == nil {
		end := backend.Progress{Fraction: 1}
		if result := cmp.Or(r.outcome, r.earlier); result != nil && result.cost != nil {
			end.Cost, end.CostUnit, end.HasCost = *result.cost, result.costUnit, true
		}
		r.progress.Store(&end)
	}
}

func (r *run) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (j *Job) latest() (*run, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.run == nil {
		return nil, errNotStarted
	}
	return j.run, nil
}

// Wait returns the share done and the run's error, or ErrRunning after the seconds, if they are not negative.
func (j *Job) Wait(seconds float64) (fraction float64, err error) {
	r, err := j.latest()
	if err != nil {
		return 0, err
	}
	if math.IsNaN(seconds) {
		return 0, BadCall("the seconds to wait are not a number")
	}
	const forever = 1e9 // seconds, and within a Duration
	if seconds < 0 || seconds > forever {
		seconds = forever
	}
	select {
	case <-r.done:
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	}
	err = errPolled
	if r.ended() {
		err = r.err
	}
	return r.progress.Load().Fraction, err
}

// Cancel asks the run, if there is one, to end.
func (j *Job) Cancel() {
	if r, err := j.latest(); err == nil {
		r.cancel()
	}
}

func (j *Job) close() {
	j.mu.Lock()
	r := j.run
	j.closed = true
	j.mu.Unlock()
	if r != nil {
		r.cancel()
		<-r.done
	}
}

// Table returns a table of the result, or "progress".
func (j *Job) Table(name string) (*Table, error) {
	r, err := j.latest()
	if err != nil {
		return nil, err
	}
	if name == "progress" {
		return progressTable(*r.progress.Load()), nil
	}
	o, err := r.result()
	if err != nil {
		return nil, err
	}
	if o.tables[name] == nil {
		return nil, BadCall("this result has no table %q; it has %s", name, names(o.tables))
	}
	return o.tables[name], nil
}

// Document returns the whole result in a format.
func (j *Job) Document(format string) (string, error) {
	r, err := j.latest()
	if err != nil {
		return "", err
	}
	o, err := r.result()
	if err != nil {
		return "", err
	}
	if o.documents[format] == nil {
		return "", BadCall("this result has no format %q; it has %s", format, names(o.documents))
	}
	return o.documents[format]()
}

func (r *run) result() (*outcome, error) {
	if !r.ended() {
		return nil, ErrRunning
	}
	if r.outcome == nil && r.earlier != nil {
		return r.earlier, nil
	}
	return r.outcome, r.err
}
