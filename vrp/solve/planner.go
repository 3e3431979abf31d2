package solve

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/genetic"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/report"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
	"geotour/vrp/result"
	"geotour/vrp/savings"
	"geotour/vrp/search"
)

// wrapUp is the time that each stop takes after the search: to write its route out, check and report it.
const wrapUp = 400 * time.Nanosecond

// planner takes a problem's plan through the methods.
type planner struct {
	*build.Problem
	run     *backend.Run
	options *Options
	began   time.Time
	isDense bool

	plan        *vrp.Plan
	filled      []vrp.Route // the user's routes, with the stops that they lacked
	budget      search.Budget
	done        search.Done
	isOutOfTime bool // when the search ended
	certificate result.Certificate
	shortfall   string // why the certificate is less than was asked for
}

func newPlanner(run *backend.Run, j job, began time.Time) (*planner, error) {
	places := j.model.Places.Len()
	if err := run.ClaimMemory(fmt.Sprintf("a plan for %d places", places), bytesToPlan*uint64(places)); err != nil {
		return nil, err
	}
	run.Stage("prepare", run.Host())
	problem, err := j.model.State(j.places, run.Loop)
	return &planner{Problem: problem, run: run, options: j.options, began: began, isDense: j.isDense()}, err
}

// start takes the user's plan or that of savings, and sets the budget for improving it.
func (p *planner) start(ctx context.Context) (err error) {
	switch initial := p.Places.In.Initial; {
	case initial != nil:
		err = p.takeInitial(ctx, *initial)
	case !p.IsShort:
		p.plan, err = search.StartBy(p.run, p.ForMethods, p.deadline())
	case p.isDense:
		p.plan, err = savings.Dense(p.run, p.ForMethods)
	default:
		p.plan, err = savings.Sweep(p.run, p.ForMethods)
	}
	if err != nil {
		return err
	}
	o := p.options
	p.budget = search.Budget{
		Seed: seedOf(o), Iterations: int64(o.Iterations), Batch: o.Batch, Deadline: p.deadline(),
		Resumes: p.Places.In.Initial != nil,
	}
	p.leaveTimeForProof()
	if o.Method == Savings || o.Method == Genetic { // the search begins with this itself
		p.plan, err = search.Connect(p.run, p.ForMethods, p.plan, p.budget)
	}
	return err
}

func (p *planner) improve() (err error) {
	switch p.options.Method {
	case Search, Exact:
		p.plan, p.done, err = search.Improve(p.run, p.ForMethods, p.plan, p.budget)
	case Genetic:
		settings := geneticSettings(p.options, p.budget.Deadline)
		if target := p.options.TargetCost; target != nil {
			settings.Target = new(float64(site.LimitInSteps[geo.Cost](*target * p.PerCost)))
		}
		p.plan, p.done.Iterations, err = genetic.Improve(p.run, p.ForMethods, p.plan, settings)
	}
	p.isOutOfTime = p.options.Method.Iterates() && isNear(p.budget.Deadline, p.options.Seconds)
	return err
}

// report checks the plan, and says how it was found.
func (p *planner) report(j job, legs *travel.Legs) (*Result, error) {
	o, cancelled := p.options, p.run.Finish() && searches(p.options)
	p.run.Stage("check", p.run.Host())
	if p.shortfall != "" {
		j.warnings = append(j.warnings, p.shortfall)
	}
	r, err := report.Plan(p.Problem, p.plan, p.certificate, j.warnings, p.run.Loop)
	if err != nil {
		return nil, err
	}
	r.Method, r.Dense, r.Cancelled = o.Method, p.isDense, cancelled
	r.Travel = j.means.Names
	legs.AddTo(p.run, r, p.KindOf)
	p.run.Reached(r.Score.Cost)
	for _, m := range p.run.History() {
		r.History = append(r.History, backend.Milestone{Seconds: m.Seconds, Cost: m.Cost / p.PerCost})
	}
	r.History[len(r.History)-1].Cost = r.Cost // the methods round prices
	if o.Method.Iterates() {
		r.Seed, r.Iterations, r.Batch = int64(seedOf(o)), p.done.Iterations, p.done.Batch
	}
	if cancelled {
		r.Warnings = append(r.Warnings, "the search was cancelled; this is the best plan so far")
	} else if p.isOutOfTime && p.done.Iterations == 0 {
		r.Warnings = append(r.Warnings,
			"the time limit passed before the first iteration of the search; more seconds would give a better plan")
	}
	return r, nil
}

// searches reports whether a job goes on after its first plan.
func searches(o *Options) bool { return o.Method.Iterates() || o.Bound }

func seedOf(o *Options) uint64 { return uint64(*cmp.Or(o.Seed, new(int64(1)))) }

func duration(seconds float64) time.Duration {
	const years = 1e9 // of seconds; a Duration holds no more than nine times that
	return time.Duration(min(seconds, years) * float64(time.Second))
}

// timeLimit returns when the time of a job that began is up, moved by some more. It is zero without a limit.
func timeLimit(o *Options, began time.Time, more time.Duration) time.Time {
	if o.Seconds == 0 {
		return time.Time{}
	}
	return began.Add(duration(o.Seconds) + more)
}

// deadline leaves time to wrap up.
func (p *planner) deadline() time.Time {
	return timeLimit(p.options, p.began, -time.Duration(p.Places.Len())*wrapUp)
}

// isNear reports whether a deadline has passed, or nearly: a search stops early, to have time to finish.
func isNear(deadline time.Time, seconds float64) bool {
	const share, longest = 0.25, 3600
	return !deadline.IsZero() && time.Until(deadline).Seconds() < share*min(seconds, longest)
}
