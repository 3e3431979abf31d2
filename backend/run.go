// Package backend runs work on one core, all cores or a GPU, and reports its progress and stage times.
package backend

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"geotour/gpu"
	"geotour/internal/integers"
	"geotour/internal/memory"
)

// Kind names a back end. The zero value is Auto.
type Kind string

// The back ends.
const (
	Auto Kind = "auto" // whichever is fastest for the work
	CPU  Kind = "cpu"  // one core
	MCPU Kind = "mcpu" // all cores
	GPU  Kind = "gpu"  // a card, by CUDA or OpenCL, helped by all cores
)

// Stage is the time that one step of the work took, and where it ran.
type Stage struct {
	Name    string  `json:"name"`
	Backend Kind    `json:"backend"`
	Seconds float64 `json:"seconds"`
	Device  string  `json:"device,omitempty"` // its name, on GPU
}

// Progress tells how far a run has come.
type Progress struct {
	Fraction float64 // from 0 to 1
	Stage    string
	Backend  Kind
	Cost     float64 // of the best plan so far
	CostUnit string  // empty for money, and for costs without a unit
	HasCost  bool    // false without a plan, and where a better plan may cost more
}

// Milestone is the cost of the best plan after some seconds.
type Milestone struct {
	Seconds float64 `json:"seconds"`
	Cost    float64 `json:"cost"`
}

const reportInterval = 50 * time.Millisecond

// Run is one piece of work on one back end. It belongs to the goroutine that started it.
type Run struct {
	ctx    context.Context
	kind   Kind
	team   *team
	device *gpu.Session
	// isAside keeps the device from a stage that it cannot run, and warnings tell of those.
	isAside  bool
	warnings []string

	stages  []Stage
	current int // index into stages; -1 between stages
	since   time.Time

	progress func(Progress)
	fraction float64
	reported time.Time
	began    time.Time
	history  []Milestone

	mappings [][]byte
	claim    memory.Claim
}

// Cores returns the number of threads that mcpu uses by default.
func Cores() int { return runtime.GOMAXPROCS(0) }

// Start begins a run on CPU, MCPU or GPU. Zero threads means all cores, and progress may be nil. The device of GPU is
// the one that gpu.Chosen returns.
func Start(ctx context.Context, kind Kind, threads int, progress func(Progress)) (*Run, error) {
	switch {
	case kind == CPU:
		threads = 1
	case threads == 0 || threads > Cores():
		threads = Cores()
	}
	r := &Run{ctx: ctx, kind: kind, team: newTeam(threads), current: -1, progress: progress, began: time.Now()}
	if kind != GPU {
		return r, nil
	}
	if !gpu.Started() {
		r.startUp()
	}
	var err error
	if r.device, err = gpu.OpenChosen(ctx); err != nil {
		return nil, err
	}
	r.device.OnCompile = r.startUp
	return r, nil
}

// startUp interrupts the current stage.
func (r *Run) startUp() (over func()) {
	interrupted := r.current
	r.Stage("GPU start-up", CPU)
	r.ReportAgain()
	return func() {
		r.lap()
		r.current = interrupted
	}
}

// Close frees the run's memory, on the host and on the card, and returns its stages.
func (r *Run) Close() []Stage {
	if len(r.mappings) > 0 || r.device != nil {
		r.Stage("free memory", CPU)
	}
	for _, mapping := range r.mappings {
		unmap(mapping)
	}
	if r.device != nil {
		r.device.Close()
	}
	r.mappings, r.device = nil, nil
	r.claim.Release()
	r.lap()
	r.current = -1
	r.team.dismiss()
	return r.stages
}

// Threads returns the number of threads that For uses.
func (r *Run) Threads() int { return r.team.size }

// Host returns the back end that For stands for: CPU or MCPU.
func (r *Run) Host() Kind {
	if r.kind == CPU {
		return CPU
	}
	return MCPU
}

// Context returns what cancels the run.
func (r *Run) Context() context.Context { return r.ctx }

// Card returns the run's GPU, or nil on the other back ends.
func (r *Run) Card() *gpu.Session {
	if r.isAside {
		return nil
	}
	return r.device
}

// Require leaves some work to the host if the device cannot run one of its modules of kernels. Card is then nil until
// the work is over, and Warnings say why.
func (r *Run) Require(work string, modules ...string) (over func()) {
	for k := 0; k < len(modules) && r.Card() != nil; k++ {
		device := r.device.Device()
		if why := device.Shortfall(modules[k]); why != "" {
			warning := fmt.Sprintf("%s ran on the host, not on %s: it %s", work, device.Name, why)
			if !slices.Contains(r.warnings, warning) {
				r.warnings = append(r.warnings, warning)
			}
			r.isAside = true
			return func() { r.isAside = false }
		}
	}
	return func() {}
}

// Warnings name the work that the device could not take.
func (r *Run) Warnings() []string { return r.warnings }

// Err returns why the run cannot go on: it was cancelled, or the card failed.
func (r *Run) Err() error {
	if r.device != nil && r.device.Err() != nil {
		return r.device.Err()
	}
	return r.ctx.Err()
}

// Cancelled reports whether the run was cancelled. Any of its threads may ask.
func (r *Run) Cancelled() bool { return r.ctx.Err() != nil }

// Failure returns an error of the run's work, or nil if that is only the cancel. A cancel that has kept the card
// from loading a kernel is a failure, as it leaves the card's results void.
func (r *Run) Failure(err error) error {
	if r.device != nil && r.device.Err() != nil {
		return err
	}
	if cancel := r.ctx.Err(); cancel != nil && errors.Is(err, cancel) {
		return nil
	}
	return err
}

// Finish lets For do all its work from now on, even after a cancel, and reports whether there was one. It is
// for wrapping up the best plan so far.
func (r *Run) Finish() (cancelled bool) {
	cancelled, r.ctx = r.ctx.Err() != nil, context.WithoutCancel(r.ctx)
	return cancelled
}

// For calls body on ranges of grain items that cover 0 to n, on all the run's threads. No two calls at
// once share a worker, which is below Threads. After a cancel it leaves ranges out, so check Err.
func (r *Run) For(n, grain int, body func(worker, lo, hi int)) {
	r.Among(r.Threads(), n, grain, body)
}

// Among is For with the first few workers only.
func (r *Run) Among(workers, n, grain int, body func(worker, lo, hi int)) {
	r.team.run(r.ctx, min(workers, r.Threads()), n, grain, body)
}

// Loop is For as a geo.Loop, for bodies that spend tens of nanoseconds on an item.
func (r *Run) Loop(n int, body func(lo, hi int)) {
	const grain = 4096
	r.For(n, grain, func(_, lo, hi int) { body(lo, hi) })
}

// Stage ends the current stage and begins another. A stage that comes again adds to its time.
func (r *Run) Stage(name string, on Kind) {
	r.lap()
	for at, stage := range r.stages {
		if stage.Name == name && stage.Backend == on {
			r.current = at
			return
		}
	}
	r.current = len(r.stages)
	r.stages = append(r.stages, Stage{Name: name, Backend: on})
	if on == GPU && r.device != nil {
		r.stages[r.current].Device = r.device.Device().Name
	}
}

func (r *Run) lap() {
	now := time.Now()
	if r.current >= 0 {
		r.stages[r.current].Seconds += now.Sub(r.since).Seconds()
	}
	r.since = now
}

// Report passes on the share of the work that is done, 20 times a second at most.
func (r *Run) Report(fraction float64) {
	r.fraction = fraction
	if r.progress == nil || r.current < 0 || time.Since(r.reported) < reportInterval {
		return
	}
	r.reported = time.Now()
	p := Progress{Fraction: fraction, Stage: r.stages[r.current].Name, Backend: r.kind}
	if len(r.history) > 0 {
		p.Cost, p.HasCost = r.history[len(r.history)-1].Cost, true
	}
	r.progress(p)
}

// ReportAgain passes on the last share, for work that has none of its own.
func (r *Run) ReportAgain() { r.Report(r.fraction) }

// Reached records the cost of the best plan so far, in steps. It may be called after every round: the
// history keeps one milestone for each twentieth by which the time grows, and the last.
func (r *Run) Reached(cost integers.Cost) {
	now := Milestone{Seconds: time.Since(r.began).Seconds(), Cost: float64(cost)}
	if n := len(r.history); n >= 2 && r.history[n-1].Seconds < 1.05*r.history[n-2].Seconds {
		r.history = r.history[:n-1]
	}
	r.history = append(r.history, now)
}

// History returns the milestones.
func (r *Run) History() []Milestone { return r.history }
