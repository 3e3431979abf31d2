// Package solve is the one way into geotour: a table of stops and options go in, and a checked plan comes
// out. It picks the method and the back end, and compares back ends.
//
// Solve plans, Check recounts a plan from anywhere, Compare solves on each back end, and NewMatrix gives distances.
// All take an Input and Options. Write their structs with the names of the fields, as releases add more.
package solve

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/savings"
	"geotour/vrp/search"
)

// Version is that of the library, the command and the plugin.
const Version = "0.1.0"

// The kinds of error that callers can tell apart with errors.Is.
var (
	ErrInput    = fault.ErrInput    // the stops or an option need correcting
	ErrTooLarge = fault.ErrTooLarge // the job passes a limit, or would not fit into memory
	ErrGPU      = fault.ErrGPU      // the GPU was asked for, and is absent or failed
)

// wrapUp is the time that each stop takes after the search: to write its route out, check and report it.
const wrapUp = 400 * time.Nanosecond

// Solve plans routes through the stops. Progress may be nil; it is called on the caller's goroutine.
//
// A cancel during the search gives the best plan so far, with Cancelled set. Before there is a plan it
// gives the context's error.
func Solve(ctx context.Context, in *Input, options Options, progress func(backend.Progress)) (_ *Result, err error) {
	defer fault.Recover(&err)
	began := time.Now()
	t, err := newTask(in, options, in.Initial)
	if err != nil {
		return nil, err
	}
	var result *Result
	err = t.onBackend(t.withTravel(t.proofEffort(t.planningEffort())), func(kind backend.Kind) (err error) {
		result, err = t.solveOn(ctx, kind, began, progress)
		return err
	})
	return result, err
}

func (t *task) solveOn(ctx context.Context, kind backend.Kind, began time.Time, progress func(backend.Progress)) (result *Result, err error) {
	prelude, progress := t.newPrelude(progress)
	meter := &meter{report: progress, searches: t.Method.Iterates() || t.Bound, from: firstPlanShare, to: t.planningShare()}
	run, err := backend.Start(ctx, kind, t.Threads, prelude.before(meter.pass))
	if err != nil {
		return nil, err
	}
	defer func() {
		if stages := run.Close(); result != nil {
			result.Backend, result.Threads, result.Stages = kind, run.Threads(), stages
			result.Seconds.Solve = time.Since(began).Seconds()
		}
	}()
	if t, err = t.withLegs(run); err != nil {
		return nil, err
	}
	if err := run.ClaimMemory(fmt.Sprintf("a plan for %d places", t.places()), bytesToPlan*uint64(t.places())); err != nil {
		return nil, err
	}
	prelude.over = true
	run.Stage("prepare", run.Host())
	s, err := t.state(run.Loop)
	if err != nil {
		return nil, err
	}
	plan, err := s.firstPlan(ctx, run, s.budget(began).Deadline)
	if err != nil {
		return nil, err
	}
	if s.halts == nil { // so that the search improves on the days that this picks
		plan = s.placeLeftovers(run, plan, s.leftoversBy(began))
	}
	var done search.Done
	budget := s.searchBudget(run, plan, began)
	if t.Method == Savings || t.Method == Genetic { // the search begins with this itself
		if plan, err = search.Connect(run, s.problem, plan, budget); err != nil {
			return nil, err
		}
	}
	switch meter.steps = s.perCost; t.Method {
	case Search, Exact:
		plan, done, err = search.Improve(run, s.problem, plan, budget)
	case Genetic:
		plan, done, err = s.evolve(run, plan, began, budget.Deadline)
	}
	outOfTime := t.Method.Iterates() && t.isNear(budget.Deadline)
	if meter.from, meter.to = meter.to, 1; err == nil && t.proves() {
		plan, err = s.prove(run, plan, began)
	}
	if err != nil {
		return nil, err
	}
	plan = s.placeLeftovers(run, plan, s.lastLeftoversBy(began))
	cancelled := run.Finish() && meter.searches
	run.Stage("check", run.Host())
	if result, err = s.result(plan, run.Loop); err != nil {
		return nil, fmt.Errorf("internal error: the plan fails its check: %w", err)
	}
	s.addTravel(result, run)
	run.Reached(s.problem.Score(plan).Cost)
	addSearch(result, t, done, cancelled, run.History(), meter.steps)
	if outOfTime && done.Iterations == 0 && !cancelled {
		result.Warnings = append(result.Warnings, "the time limit passed before the first iteration of the search; more seconds would give a better plan")
	}
	return result, nil
}

// firstPlan returns the user's plan or that of savings.
func (s *statement) firstPlan(ctx context.Context, run *backend.Run, deadline time.Time) (*vrp.Plan, error) {
	switch p := s.problem; {
	case s.in.Initial != nil:
		c, err := s.check(ctx, *s.in.Initial)
		if err != nil {
			return nil, err
		}
		if !c.verdict.Valid {
			return nil, fault.Input("option initial: the plan does not fit the problem: %s", strings.Join(c.verdict.Broken[:min(len(c.verdict.Broken), 3)], "; "))
		}
		return s.asStart(&c.plan), run.Err()
	case p.Fleet != nil:
		return s.fleetStart(run, deadline)
	case s.isDense():
		return savings.Dense(run, p)
	default:
		return savings.Sweep(run, p)
	}
}

// isDense reports whether savings has to look at all pairs.
func (t *task) isDense() bool {
	return (t.Dense || t.table != nil || t.travels()) && t.in.Initial == nil && t.takesShortForm()
}

// checkMethod refuses options that the method would ignore, or cannot take.
func (t *task) checkMethod() error {
	switch {
	case t.Batch > work.MaxBatch:
		return fault.Input("option batch: %d is over the limit of %d", t.Batch, work.MaxBatch)
	case t.Method == Savings && t.in.Initial != nil:
		return fault.Input("option initial: savings builds its own plan; use the method search")
	case t.Method == Savings && (t.Seconds > 0 && !t.Bound || t.Iterations > 0 || t.Batch > 0):
		t.warn("savings takes no seconds, iterations or batch; they are for the search")
	}
	if t.Dense && !t.takesShortForm() {
		t.warn("option dense is ignored; it is for round trips from one depot, limited only by capacity, stops and length")
	}
	if t.Balance && t.Method == Savings {
		return fault.Input("option balance needs the method search; savings does not balance")
	}
	return cmp.Or(t.checkGenetic(), t.checkProof())
}

func (o *task) seed() int64 {
	if o.Seed == nil {
		return 1
	}
	return *o.Seed
}

// deadline leaves some time to spare. It is zero without a time limit.
func (o *task) deadline(began time.Time, spare time.Duration) time.Time {
	if o.Seconds == 0 {
		return time.Time{}
	}
	const years = 1e9 // of seconds; a Duration holds no more than nine times that
	return began.Add(time.Duration(min(o.Seconds, years)*float64(time.Second)) - spare)
}

// isNear reports whether a deadline has passed, or nearly: a search stops early, to have time to finish.
func (o *task) isNear(deadline time.Time) bool {
	return !deadline.IsZero() && time.Until(deadline).Seconds() < min(o.Seconds, 3600)/4
}

func (t *task) budget(began time.Time) search.Budget {
	deadline := t.deadline(began, time.Duration(t.places())*wrapUp)
	return search.Budget{Seed: uint64(t.seed()), Iterations: int64(t.Iterations), Batch: t.Batch, Deadline: deadline}
}

// meter turns a run's progress into the job's: costs in its unit, and one fraction over both methods.
type meter struct {
	report   func(backend.Progress)
	searches bool
	steps    float64 // to the unit; 0 until there is a plan
	from, to float64 // the fractions that the step at work spans, once there is one
}

const firstPlanShare = 0.05

func (m *meter) pass(p backend.Progress) {
	switch {
	case m.report == nil:
		return
	case m.steps > 0:
		p.Fraction, p.Cost = m.from+(m.to-m.from)*p.Fraction, p.Cost/m.steps
	case m.searches:
		p.Fraction *= firstPlanShare
	}
	m.report(p)
}
