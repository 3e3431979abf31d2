package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// Report is what a calibration found.
type Report struct {
	Machine   solve.Machine  `json:"machine"`
	Threads   int            `json:"threads"`
	Backends  []backend.Kind `json:"backends"`         // those that ran
	Device    *gpu.Device    `json:"device,omitempty"` // that of gpu, if it ran
	Workloads []Row          `json:"workloads"`
	// OtherCards has the workloads on each further card, unless a device was named. OK does not cover them.
	OtherCards []CardRows `json:"other_cards"`
	// OK is whether every row is.
	OK         bool        `json:"ok"`
	Scaling    []Scaling   `json:"scaling"`
	Bandwidth  []Bandwidth `json:"bandwidth"`
	Crossovers []Crossover `json:"crossovers"`
	// GPUStartSeconds is what the process paid, once, to start the card. No other time includes it.
	GPUStartSeconds float64  `json:"gpu_start_seconds,omitempty"`
	Warnings        []string `json:"warnings"`
	Seconds         float64  `json:"seconds"`
}

// Row is one workload on one back end.
type Row struct {
	Name      string       `json:"name"`
	Backend   backend.Kind `json:"backend"`
	Precision string       `json:"precision"`
	Value     float64      `json:"value"`
	Seconds   float64      `json:"seconds"`
	Rate      float64      `json:"rate"`
	RateUnit  string       `json:"rate_unit"`
	SpeedUp   float64      `json:"speed_up"` // over the first back end
	Expected  *float64     `json:"expected"` // the known value, if there is one for these parameters
	// Loss is, for float32, the value less that in float64.
	Loss *float64 `json:"loss,omitempty"`
	// OK is whether the value is the first back end's, bit for bit, and near enough to Expected.
	OK bool `json:"ok"`
}

// calibration is a report in the making.
type calibration struct {
	Report
	ctx      context.Context
	began    time.Time
	progress func(backend.Progress)
	// step of steps is under way, and shown is the highest progress so far.
	step, steps int
	shown       float64
	isNamed     bool // the device
}

// Run calibrates the machine, with the options backends, device and threads. If workloads are named, it runs
// only those. Progress may be nil.
func Run(
	ctx context.Context, options solve.Options, workloads []string, p Parameters, progress func(backend.Progress),
) (_ *Report, err error) {
	defer fault.Recover(&err)
	tasks, err := p.tasks(workloads)
	if err != nil {
		return nil, err
	}
	c := &calibration{ctx: options.WithDevice(ctx), began: time.Now(), progress: progress, Report: Report{
		Machine: solve.Devices(), Threads: backend.Cores(), OK: true,
		Scaling: []Scaling{}, Bandwidth: []Bandwidth{}, Crossovers: []Crossover{}, Warnings: []string{},
		OtherCards: []CardRows{},
	}}
	if options.Threads > 0 {
		c.Threads = min(c.Threads, options.Threads)
	}
	if err := c.pickBackends(options.Backends); err != nil {
		return nil, err
	}
	var steps []func() error
	for _, t := range tasks {
		for _, kind := range c.Backends {
			steps = append(steps, func() error { return c.measureTask(t, kind) })
		}
	}
	if len(workloads) == 0 {
		steps = slices.Concat(steps, c.scalingSteps(), c.bandwidthSteps(), c.crossoverSteps(p.PlannedSeconds))
	}
	steps = append(steps, c.otherCardSteps(tasks)...)
	for k, step := range steps {
		c.step, c.steps = k, len(steps)
		if err := step(); err != nil {
			return nil, err
		}
	}
	c.remember()
	c.Seconds = time.Since(c.began).Seconds()
	return &c.Report, nil
}

// pickBackends leaves out a card that does not start, unless nothing else was asked for.
func (c *calibration) pickBackends(asked []backend.Kind) error {
	for _, kind := range []backend.Kind{backend.CPU, backend.MCPU, backend.GPU} {
		if len(asked) > 0 && !slices.Contains(asked, kind) {
			continue
		}
		switch err := c.on(kind, c.Threads, c.loadKernels); {
		case err == nil:
			c.Backends = append(c.Backends, kind)
		case len(c.Backends) > 0 && errors.Is(err, fault.ErrGPU):
			c.warn("gpu was skipped: %v", err)
		default:
			return err
		}
	}
	if slices.Contains(c.Backends, backend.GPU) {
		c.GPUStartSeconds = gpu.StartSeconds()
	}
	return nil
}

func (c *calibration) loadKernels(run *backend.Run) error {
	card := run.Card()
	if err := CheckDevice(run); err != nil || card == nil {
		return cmp.Or(err, run.Err())
	}
	if card.Compile(); run.Err() == nil {
		c.Device, c.isNamed = new(card.Device()), card.IsNamed()
	}
	return run.Err()
}

func (c *calibration) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// on does work in a run of its own.
func (c *calibration) on(kind backend.Kind, threads int, work func(*backend.Run) error) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	run, err := backend.Start(c.ctx, kind, threads, c.pass)
	if err != nil {
		return err
	}
	defer run.Close()
	return work(run)
}

// pass reports the progress of one step as progress of the whole.
func (c *calibration) pass(p backend.Progress) {
	if c.progress != nil {
		c.shown = max(c.shown, (float64(c.step)+p.Fraction)/float64(max(c.steps, 1)))
		c.progress(backend.Progress{Fraction: c.shown, Stage: p.Stage, Backend: p.Backend})
	}
}

// quickest repeats short work, whose first run finds caches and kernels cold, and returns its least time.
func quickest(work func() (seconds float64, err error)) (float64, error) {
	const mostRuns, enough = 5, 60 * time.Millisecond
	least, began := math.Inf(1), time.Now()
	for runs := 0; runs < mostRuns && time.Since(began) < enough; runs++ {
		seconds, err := work()
		if err != nil {
			return 0, err
		}
		least = min(least, seconds)
	}
	return max(least, 1e-9), nil
}

func (c *calibration) time(t task, kind backend.Kind, threads int) (result Result, err error) {
	seconds, err := quickest(func() (float64, error) {
		err := c.on(kind, threads, func(run *backend.Run) (err error) {
			result, err = t.do(run)
			return err
		})
		return result.Seconds, err
	})
	return Result{Value: result.Value, Seconds: seconds}, err
}

func (c *calibration) measureTask(t task, kind backend.Kind) error {
	result, err := c.time(t, kind, c.Threads)
	if err != nil {
		return err
	}
	row := Row{
		Name: t.name, Backend: kind, Precision: t.precision, Value: result.Value, Seconds: result.Seconds,
		Rate: t.work / result.Seconds, RateUnit: t.unit + "/s", SpeedUp: 1, OK: true,
	}
	if t.known != 0 {
		row.Expected, row.OK = &t.known, math.Abs(row.Value-t.known) <= t.tolerance
	}
	for _, earlier := range c.Workloads {
		switch {
		case earlier.Name != t.name:
		case earlier.Backend == kind: // in float64
			row.Loss = new(row.Value - earlier.Value)
		case earlier.Precision == t.precision && earlier.Backend == c.Backends[0]:
			row.SpeedUp, row.OK = earlier.Seconds/row.Seconds, row.OK && row.Value == earlier.Value
		}
	}
	c.Workloads = append(c.Workloads, row)
	c.OK = c.OK && row.OK
	return nil
}
