// Package richvrp plans routes under all the rules of a vrp.Fleet: savings and insertion for a start, then package
// sisr.
package richvrp

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/sisr"
)

// model is a sisr.Model with what a first plan has to know of the time.
type model struct {
	*sisr.Model
	problem    *vrp.Problem
	weights    timeWeights
	deadline   time.Time // or zero
	isHurried  bool      // and so its lists of nearest stops are short
	hasPlan    bool      // so another may be given up
	mostPaired int       // for mustHurry
}

// newModel numbers the given stops from 0. It returns nil if the run is cancelled or late comes to hold.
func newModel(run *backend.Run, p *vrp.Problem, stops []int32, late func() bool) (m *model, err error) {
	m = &model{Model: sisr.NewModel(run, p, stops), problem: p, weights: forSearch}
	m.Nearest, err = m.listNearest(run, m.AllStops(), false, late)
	if m.Nearest == nil {
		return nil, err
	}
	return m, nil
}

func numbersUpTo(n int32) []int32 {
	numbers := make([]int32, n)
	for k := range n {
		numbers[k] = k
	}
	return numbers
}

// Supports are the features that this search knows. Halts have to be a part of the Times.
const Supports = joinable&^vrp.Halts | vrp.Pickups | vrp.DeliveriesFirst | vrp.Shipments | vrp.Rides | vrp.Reloads |
	vrp.Releases | vrp.LaterWindows | vrp.Days | vrp.Breaks | vrp.TimePrices | vrp.Prizes | vrp.Groups | vrp.Locks |
	vrp.Positions | vrp.OwnLegs

// Start returns a plan by savings or by growth. Stops that it leaves over are put into any edge that they fit. It
// makes a rougher one rather than pass the deadline, which may be zero.
func Start(run *backend.Run, p *vrp.Problem, deadline time.Time) (*vrp.Plan, error) {
	run.Stage("savings", run.Host())
	all := withReasons(run, p, p.StopsOutside(nil), nil)
	if err := run.Err(); err != nil {
		return nil, err
	}
	stops := hopeful(p, all)
	if len(stops) == 0 {
		return &vrp.Plan{Unserved: all}, nil
	}
	formula, isFormula := p.Costs.(*geodesy.Formula)
	hurried := mustHurry(run, deadline, len(stops), len(stops), mostPaired(p))
	if hurried && isFormula {
		sortByPosition(run, stops, formula.InSpace) // which spares the cache
	}
	m := &model{
		Model: sisr.NewModel(run, p, stops), problem: p, weights: forFirstPlan,
		deadline: deadline, isHurried: hurried, mostPaired: mostPaired(p),
	}
	if err := m.listForStart(run, hurried); err != nil {
		return nil, err
	}
	run.Stage("savings", run.Host())
	first, err := firstPlan(run, m)
	if err != nil {
		return nil, err
	}
	return planFrom(run, p, m.Places, first.List(), all), nil
}

// Improve returns the best plan that it finds from a valid start, which never beats it. After a cancel that
// is the best so far.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (*vrp.Plan, work.Done, error) {
	m, routes, err := modelOf(run, p, start, budget.Deadline)
	if m == nil {
		return start, work.Done{}, run.Failure(err)
	}
	cost := p.Score(start).Cost
	if m.Has(vrp.Prizes) { // annealing soon drops what does not pay, but seldom opens a route that would
		m.deadline, m.mostPaired = budget.Deadline, mostPaired(p)
		greedy, err := planBeyondSavings(run, m)
		if err != nil {
			return start, work.Done{}, run.Failure(err)
		}
		score := p.Score(planFrom(run, p, m.Places, greedy.List(), start.Unserved))
		if m.Table == nil || score.Unserved <= p.Score(start).Unserved { // the start may have bridged gaps
			routes, cost = greedy.List(), score.Cost
		}
		m.deadline = time.Time{}
		m.FitTo(routes)
	}
	best, done, err := sisr.Anneal(run, m.Model, routes, budget, cost)
	if err != nil {
		return start, done, run.Failure(err)
	}
	run.Stage("routes", run.Host())
	return better(run, p, start, toppedUp(run, m, best)), done, nil
}

// after returns the test of whether a deadline, which may be zero, has passed.
func after(deadline time.Time) func() bool {
	return func() bool { return !deadline.IsZero() && time.Now().After(deadline) }
}

// TopUp adds unserved stops to a valid plan whose routes have become shorter, unless the deadline passes first.
func TopUp(run *backend.Run, p *vrp.Problem, start *vrp.Plan, deadline time.Time) (*vrp.Plan, error) {
	m, routes, err := modelOf(run, p, start, deadline)
	if m == nil {
		return start, run.Failure(err)
	}
	run.Stage("routes", run.Host())
	return better(run, p, start, toppedUp(run, m, routes)), nil
}

// modelOf returns the model for going on from a plan, and the plan's routes through its stops. It is nil if there is
// nothing to plan, or no time.
func modelOf(run *backend.Run, p *vrp.Problem, start *vrp.Plan, deadline time.Time) (*model, []vrp.Route, error) {
	run.Stage("prepare search", run.Host())
	stops, routes := renumbered(run, p, start)
	if len(stops) == 0 {
		return nil, nil, nil
	}
	m, err := newModel(run, p, stops, after(deadline))
	if m != nil {
		run.Stage("prepare search", run.Host())
		m.FitTo(routes)
	}
	return m, routes, err
}

// better returns what was found if it beats the start. The model may hold estimates, so the true costs have the last
// word.
func better(run *backend.Run, p *vrp.Problem, start *vrp.Plan, found *sisr.Plan) *vrp.Plan {
	measured := planFrom(run, p, found.Places, found.List(), start.Unserved)
	if p.Score(measured).Beats(p.Score(start)) {
		return measured
	}
	return start
}

// hopeful keeps the stops that a plan might serve. In a table, a way through others may be the shorter one, and they
// may also be where a night or a break is spent.
func hopeful(p *vrp.Problem, unserved []vrp.Unserved) (kept []int32) {
	othersHelp := p.Features().Has(vrp.CostTable | vrp.Days | vrp.Breaks)
	for _, left := range unserved {
		if left.Reason >= vrp.NoRoom || othersHelp && left.Reason != vrp.TooHeavy {
			kept = append(kept, left.Stop)
		}
	}
	return kept
}

// withReasons returns stops with their reasons for being unserved, of which some are known. After a cancel some reasons
// are vrp.None.
func withReasons(run *backend.Run, p *vrp.Problem, stops []int32, known []vrp.Unserved) []vrp.Unserved {
	reasons := make([]vrp.Reason, p.Costs.Len())
	for _, left := range known {
		if left.Reason != vrp.NotChosen {
			reasons[left.Stop] = left.Reason
		}
	}
	left := make([]vrp.Unserved, len(stops))
	for k, stop := range stops {
		left[k] = vrp.Unserved{Stop: stop, Reason: reasons[stop]}
	}
	const triesInTask = 256
	run.For(len(left), max(triesInTask/len(p.Fleet.Vehicles), 1), func(_, lo, hi int) { addReasons(p, left[lo:hi]) })
	return left
}

// addReasons fills in the reasons that are missing.
func addReasons(p *vrp.Problem, left []vrp.Unserved) {
	for k := range left {
		if left[k].Reason == vrp.None {
			left[k].Reason = p.UnservedReason(int(left[k].Stop))
		}
	}
}

// renumbered lists a plan's stops so that neighbours are close in memory, and returns its routes by these numbers. That
// is the visiting order if savings has made the plan, and else by position.
func renumbered(run *backend.Run, p *vrp.Problem, plan *vrp.Plan) (stops []int32, routes []vrp.Route) {
	for _, r := range plan.Routes {
		stops = append(stops, r.Stops...)
	}
	stops = slices.DeleteFunc(stops, func(stop int32) bool { return stop == vrp.Reload })
	stops = append(stops, hopeful(p, plan.Unserved)...)
	if formula, isFormula := p.Costs.(*geodesy.Formula); isFormula && !p.Features().Within(joinable) {
		sortByPosition(run, stops, formula.InSpace)
	}
	numbers := make([]int32, p.Costs.Len())
	for number, stop := range stops {
		numbers[stop] = int32(number)
	}
	for _, r := range plan.Routes {
		routes = append(routes, vrp.Route{Stops: mapped(r.Stops, numbers), Vehicle: r.Vehicle})
	}
	return stops, routes
}

// mapped looks each of a route's stops up in a list.
func mapped(stops, list []int32) []int32 {
	stops = slices.Clone(stops)
	for k, stop := range stops {
		if stop != vrp.Reload {
			stops[k] = list[stop]
		}
	}
	return stops
}

// planFrom measures routes through indices into places, and gives reasons for the stops that they leave out.
func planFrom(run *backend.Run, p *vrp.Problem, places []int32, routes []vrp.Route, known []vrp.Unserved) *vrp.Plan {
	for k := range routes {
		r := &routes[k]
		r.Stops = mapped(r.Stops, places)
		e := p.Evaluate(r.Vehicle, r.Stops)
		if p.Fleet.Vehicles[r.Vehicle].LaterShifts != nil {
			e = turnIfSooner(p, r, e)
		}
		r.Length = e.Cost
	}
	left := withReasons(run, p, p.StopsOutside(routes), known)
	addReasons(p, left) // even after a cancel
	spared := p.Fleet.Spared(routes)
	for k := range left {
		if spared(int(left[k].Stop)) {
			left[k].Reason = vrp.NotChosen
		}
	}
	return &vrp.Plan{Routes: routes, Unserved: left}
}

// turnIfSooner turns a route round if it then ends sooner at no more cost, and returns its evaluation.
func turnIfSooner(p *vrp.Problem, r *vrp.Route, e *vrp.RouteEval) *vrp.RouteEval {
	turned := slices.Clone(r.Stops)
	slices.Reverse(turned)
	other := p.Evaluate(r.Vehicle, turned)
	if !other.Holds() || !p.Fleet.ScoreOf(r.Vehicle, other).Beats(p.Fleet.ScoreOf(r.Vehicle, e)) {
		return e
	}
	r.Stops = turned
	return other
}
