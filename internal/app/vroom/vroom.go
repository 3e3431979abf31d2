// Package vroom answers a request in the JSON format of the solver VROOM.
package vroom

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/search"
	"geotour/vrp/solve"
)

// MaxExplore is the level of the most work.
const MaxExplore = 5

// Settings are VROOM's flags.
type Settings struct {
	// Of the Options, Backend, Device, Threads, Seed, Seconds, Roads and SnapLimit count.
	Options solve.Options
	Explore int
	// PlanMode keeps the vehicles' steps, chooses their times and reports what they violate.
	PlanMode, Geometry bool
	// ServerFlags are those given for a routing server. They are refused where VROOM would ask it.
	ServerFlags []string
	Warn        func(warning string) // may be nil
}

// Solve answers a request. A cancel during the search gives the best plan so far.
func Solve(ctx context.Context, text []byte, s Settings) (_ *Answer, err error) {
	defer fault.Recover(&err)
	began := time.Now()
	r, err := readRequest(text, s.Warn)
	if err != nil {
		return nil, err
	}
	kind := s.Options.Backend
	if kind == "" || kind == backend.Auto {
		kind = backend.MCPU
	}
	run, err := backend.Start(s.Options.WithDevice(ctx), kind, s.Options.Threads, nil)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	if err := r.findLegs(ctx, run, s); err != nil {
		return nil, err
	}
	loaded := time.Now()
	if !s.PlanMode {
		if err := r.plan(run, s, began); err != nil {
			return nil, err
		}
	}
	for _, warning := range run.Warnings() {
		if s.Warn != nil {
			s.Warn(warning)
		}
	}
	a, err := r.answer(run, s.PlanMode)
	if err != nil {
		return nil, err
	}
	solved, times := time.Now(), &a.Summary.Milliseconds
	for k := 0; k < len(a.Routes) && s.Geometry; k++ {
		a.Routes[k].Geometry = a.Routes[k].legs.polyline(a.Routes[k].sites())
	}
	times.Loading, times.Solving = loaded.Sub(began).Milliseconds(), solved.Sub(loaded).Milliseconds()
	times.Routing = time.Since(solved).Milliseconds()
	return a, nil
}

// plan replaces the vehicles' steps by the best that the search finds from them.
func (r *request) plan(run *backend.Run, s Settings, began time.Time) error {
	m, err := newModel(run, r)
	if err != nil || len(m.Fleet.Vehicles) == 0 {
		return err
	}
	budget := search.Budget{Seed: uint64(*cmp.Or(s.Options.Seed, new(int64(1)))), Iterations: m.iterations(s.Explore)}
	budget.Resumes = slices.ContainsFunc(r.vehicles, (*vehicle).hasTasks)
	if seconds := s.Options.Seconds; seconds > 0 {
		budget.Deadline = began.Add(time.Duration(min(seconds, math.MaxUint32) * float64(time.Second)))
	}
	plan, err := m.firstPlan(run, budget.Deadline)
	if err != nil {
		return err
	}
	if plan, _, err = search.Improve(run, &m.Problem, plan, budget); err != nil {
		return err
	}
	if err := vrp.Check(&m.Problem, plan); err != nil {
		return fmt.Errorf("internal error: %w", err)
	}
	m.takeRoutes(plan)
	return nil
}

// iterations double with each level. At the highest they are about twice the default of the search.
func (m *model) iterations(level int) int64 {
	const forTask, forRoot, kicksForTask, leastKicks = 40, 1000, 0.25, 20
	tasks := float64(len(m.tasks))
	least := min(forTask*tasks, forRoot*math.Sqrt(tasks))
	if m.Features().Within(vrp.OneTour) {
		least = leastKicks + kicksForTask*tasks
	}
	return int64(least) << min(level, MaxExplore)
}

func (m *model) firstPlan(run *backend.Run, deadline time.Time) (*vrp.Plan, error) {
	routes, err := m.givenRoutes()
	if err != nil {
		return nil, err
	}
	if routes == nil {
		return search.StartBy(run, &m.Problem, deadline)
	}
	plan, spared := &vrp.Plan{Routes: routes}, m.Fleet.Spared(routes)
	for _, stop := range m.StopsOutside(routes) {
		left := vrp.Unserved{Stop: stop, Reason: vrp.NotChosen}
		if !spared(int(stop)) {
			left.Reason = m.UnservedReason(int(stop))
		}
		plan.Unserved = append(plan.Unserved, left)
	}
	return plan, nil
}

// answer times the vehicles' steps and counts them anew from the request.
func (r *request) answer(run *backend.Run, mayViolate bool) (*Answer, error) {
	a := &Answer{Summary: summary{totals: r.newTotals()}, Unassigned: []unassigned{}, Routes: []*route{}}
	isServed := map[*task]bool{}
	for _, v := range r.vehicles {
		if !v.hasTasks() {
			continue
		}
		steps := v.layOut(v.Steps)
		if err := chooseTimes(run, steps, !mayViolate); err != nil {
			return nil, v.refusal(err)
		}
		route := r.newRoute(v, steps)
		if !mayViolate && len(route.Violations) > 0 {
			return nil, fmt.Errorf("internal error: vehicle %d has the violations %v", *v.ID, route.Violations)
		}
		a.Routes = append(a.Routes, route)
		a.Summary.add(route.totals)
		for _, s := range steps {
			isServed[s.task] = true
		}
	}
	for _, t := range r.tasks {
		if !isServed[t] {
			a.Unassigned = append(a.Unassigned,
				unassigned{ID: *t.ID, Type: t.kind, Description: t.Description, place: t.place})
		}
	}
	a.Summary.Routes, a.Summary.Unassigned = len(a.Routes), len(a.Unassigned)
	return a, nil
}
