// Package solve is the one way into geotour: a table of stops and options go in, and a checked plan comes
// out. It picks the method and the back end, and compares back ends.
//
// Solve plans, Check and Recount take a plan from anywhere, Compare solves on each back end, and NewMatrix gives
// distances. All take an Input and Options. Write their structs with the names of the fields, as releases add more.
package solve

import (
	"cmp"
	"context"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/report"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
	"geotour/vrp/internal/work"
)

// Version is that of the library, the command and the plugin.
const Version = "0.1.0"

// The kinds of error that callers can tell apart with errors.Is.
var (
	ErrInput    = fault.ErrInput    // the stops or an option need correcting
	ErrTooLarge = fault.ErrTooLarge // the job passes a limit, or would not fit into memory
	ErrGPU      = fault.ErrGPU      // the GPU was asked for, and is absent or failed
)

// bytesToPlan is what a place takes for savings and the result.
const bytesToPlan = 400

// Solve plans routes through the stops. Progress may be nil; it is called on the caller's goroutine.
//
// A cancel during the search gives the best plan so far, with Cancelled set. Before there is a plan it
// gives the context's error.
func Solve(ctx context.Context, in *Input, options Options, progress func(backend.Progress)) (r *Result, err error) {
	defer fault.Recover(&err)
	began := time.Now()
	j, err := readJob(in, options, in.Initial)
	if err != nil {
		return nil, err
	}
	o := j.options
	ctx = o.WithDevice(ctx)
	err = onBackend(ctx, o.Backend, o.Threads, planningEffort(j), &j.warnings, func(kind backend.Kind) error {
		r, err = solveOn(ctx, j, kind, began, progress)
		return err
	})
	return r, err
}

// solveOn is one run of a job that began at some time.
func solveOn(ctx context.Context, j job, kind backend.Kind, began time.Time, progress func(backend.Progress)) (
	r *Result, err error,
) {
	meter := newMeter(j, began, progress)
	run, err := backend.Start(ctx, kind, j.options.Threads, meter.pass)
	if err != nil {
		return nil, err
	}
	defer func() { closeRun(run, kind, began, r) }()

	j, legs, err := j.withLegs(run)
	if err != nil {
		return nil, err
	}
	meter.endLegs()
	p, err := newPlanner(run, j, began.Add(legs.Reading()))
	if err != nil {
		return nil, err
	}
	if err := p.start(ctx); err != nil {
		return nil, err
	}
	meter.beginSearch(p)
	if err := p.improve(); err != nil {
		return nil, err
	}
	meter.beginProof()
	if err := p.prove(); err != nil {
		return nil, err
	}
	p.placeLeftovers()
	p.undoIdleChanges()
	return p.report(j, legs)
}

// closeRun adds where and how long the run worked to its result, which may be nil.
func closeRun(run *backend.Run, kind backend.Kind, began time.Time, r *Result) {
	if stages := run.Close(); r != nil {
		r.Backend, r.Threads, r.Stages = kind, run.Threads(), stages
		r.Warnings = append(r.Warnings, run.Warnings()...)
		r.Seconds.Solve = time.Since(began).Seconds()
	}
}

// Check recounts a plan for the problem that the input and the options state. A plan that breaks rules is
// no error: the verdict lists them.
func Check(ctx context.Context, in *Input, options Options, given GivenPlan) (verdict *Verdict, err error) {
	err = onGiven(ctx, in, options, given, func(_ *backend.Run, p *build.Problem, _ *travel.Legs) (*Verdict, error) {
		verdict, err = report.Check(ctx, p, given)
		return verdict, err
	})
	return verdict, err
}

// Recount is Check for a plan that is to be drawn or handed out as it stands. The result has the verdict, and the
// broken rules on their routes and stops. Stops that have left the input are taken out.
func Recount(ctx context.Context, in *Input, options Options, given GivenPlan) (r *Result, err error) {
	began := time.Now()
	judge := func(run *backend.Run, p *build.Problem, legs *travel.Legs) (*Verdict, error) {
		if r, err = report.AsItStands(ctx, p, given); err != nil {
			return nil, err
		}
		legs.AddTo(run, r, p.KindOf)
		r.Backend, r.Threads = backend.MCPU, run.Threads()
		return r.Verdict, run.Err()
	}
	if err := onGiven(ctx, in, options, given, judge); err != nil {
		return nil, err
	}
	r.Travel, r.Warnings, r.Seconds.Solve = r.Verdict.Travel, r.Verdict.Warnings, time.Since(began).Seconds()
	return r, nil
}

// onGiven states the problem for a given plan, has that judged, and adds to the verdict what the job knows.
func onGiven(
	ctx context.Context, in *Input, options Options, given GivenPlan,
	judge func(*backend.Run, *build.Problem, *travel.Legs) (*Verdict, error),
) (err error) {
	defer fault.Recover(&err)
	j, err := readJob(in, options, &given)
	if err != nil {
		return err
	}
	run, err := backend.Start(ctx, backend.MCPU, j.options.Threads, nil)
	if err != nil {
		return err
	}
	defer run.Close()
	j, legs, err := j.withLegs(run)
	if err != nil {
		return err
	}
	problem, err := j.model.State(j.places, nil)
	if err != nil {
		return err
	}
	verdict, err := judge(run, problem, legs)
	if err != nil {
		return err
	}
	verdict.Travel = j.means.Names
	verdict.Warnings = append(j.warnings.Clone(), verdict.Warnings...)
	return nil
}

// job is what has been read and checked, before any run. Runs work on copies.
type job struct {
	options  *Options
	places   *site.Places
	means    *travel.Means
	model    *build.Model
	warnings say.Warnings
	// onLegs, if not nil, sees the places as soon as the legs between all of them are known.
	onLegs func(*site.Places) error
}

// readJob takes a plan, which may be nil, as it can say where the depot is.
func readJob(in *Input, options Options, plan *GivenPlan) (j job, err error) {
	if in, err = in.Joined(); err != nil {
		return j, err
	}
	if j, err = readPlaces(in.WithDepotOf(plan).WithCallsOf(plan), options); err != nil {
		return j, err
	}
	j.options.Method = cmp.Or(j.options.Method, Search)
	if j.options.Keep && plan == nil {
		return j, fault.Input("option keep needs a plan to start from, given by the option initial")
	}
	if j.model, err = build.Read(j.places, j.means.Fields, j.options, &j.warnings); err != nil {
		return j, err
	}
	err = cmp.Or(checkMethod(&j), checkGenetic(&j), checkProof(&j))
	return j, err
}

// readPlaces returns a job without a model.
func readPlaces(in *Input, options Options) (j job, err error) {
	if j.options, err = options.Checked(); err != nil {
		return j, err
	}
	if o := j.options; o.Device != nil && (o.Backend == backend.CPU || o.Backend == backend.MCPU) {
		j.warnings.Add("option device is ignored; it is for the back end gpu")
	}
	if j.places, err = site.New(in, j.options, &j.warnings); err != nil {
		return j, err
	}
	j.means, err = travel.NewMeans(j.places, j.options, &j.warnings)
	return j, err
}

// withLegs returns the job with the tables of its places filled in, and without the stops that no vehicle can reach.
func (j job) withLegs(run *backend.Run) (job, *travel.Legs, error) {
	j.warnings = j.warnings.Clone()
	legs, err := j.means.Fill(run, j.model.Travel, &j.warnings)
	if err == nil && j.onLegs != nil {
		err = j.onLegs(legs.Places)
	}
	if err == nil {
		j.places, err = legs.Reachable(run, &j.warnings)
	}
	if err == nil && j.places.CutOff != nil { // the places have other numbers now
		j.model, err = build.Read(j.places, j.means.Fields, j.options, new(say.Warnings))
	}
	return j, legs, err
}

// isDense reports whether savings has to look at all pairs.
func (j job) isDense() bool {
	hasTable := j.places.Table != nil || j.means.ShapesLegs()
	return (j.options.Dense || hasTable) && j.places.In.Initial == nil && j.model.IsShort
}

// checkMethod refuses options that the method would ignore, or cannot take.
func checkMethod(j *job) error {
	o := j.options
	switch {
	case o.Batch > work.MaxBatch:
		return fault.Input("option batch: %d is over the limit of %d", o.Batch, work.MaxBatch)
	case o.Method != Savings:
	case j.places.In.Initial != nil:
		return fault.Input("option initial: savings builds its own plan; use the method search")
	case j.model.Features.Has(vrp.Balance):
		return fault.Input("option balance needs the method search; savings does not balance")
	case o.Seconds > 0 && !o.Bound || o.Iterations > 0 || o.Batch > 0:
		j.warnings.Add("savings takes no seconds, iterations or batch; they are for the search")
	}
	if o.Dense && !j.model.IsShort {
		j.warnings.Add("option dense is ignored; " +
			"it is for round trips from one depot, limited only by capacity, stops and length")
	}
	return nil
}
