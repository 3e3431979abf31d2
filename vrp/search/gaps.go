package search

import (
	"cmp"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/cover"
)

// Connect takes a valid plan for a table with gaps, and returns one that also serves the stops that it finds a way to
// through others. Without limits it makes one round trip of several, if it can. Improve begins with this, and other
// methods can. Only the budget's seed and deadline count. It passes the deadline rather than lose stops to gaps, by a
// counted amount of work.
func Connect(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget Budget) (*vrp.Plan, error) {
	return connect(run, p, start, work.Budget{Seed: budget.Seed, Deadline: budget.Deadline})
}

func connect(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget) (*vrp.Plan, error) {
	if features := p.Features(); !features.Has(vrp.CostTable) || !features.Within(cover.Supports) {
		return plan, nil
	}
	const shorteningShare = 4 // one in so much of the time is left for making the routes shorter
	if !budget.Deadline.IsZero() {
		budget.Deadline = budget.Deadline.Add(-time.Until(budget.Deadline) / shorteningShare)
	}
	if p.Fleet == nil && !p.Limits.Any() {
		var err error
		if plan, err = asOneTrip(run, p, plan, budget); err != nil {
			return nil, err
		}
	}
	routes, err := cover.Routes(run, p.Full(), plan, budget)
	if routes == nil {
		return plan, err
	}
	found := planOf(p, routes)
	if p.Fleet != nil && !p.Score(found).Beats(p.Score(plan)) {
		return plan, nil
	}
	return found, nil
}

// asOneTrip extends the route with the most stops, unless the plan is better as it is: it serves more, or has fewer
// routes.
func asOneTrip(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget) (*vrp.Plan, error) {
	lone, first := p.Full(), &vrp.Plan{}
	lone.Fleet.Vehicles[0].Count = 1
	if len(plan.Routes) > 0 {
		byStops := func(a, b vrp.Route) int { return cmp.Compare(len(a.Stops), len(b.Stops)) }
		first.Routes = []vrp.Route{slices.MaxFunc(plan.Routes, byStops)}
	}
	for _, stop := range p.StopsOutside(first.Routes) {
		first.Unserved = append(first.Unserved, vrp.Unserved{Stop: stop, Reason: vrp.NoWay})
	}
	routes, err := cover.Routes(run, lone, first, budget)
	if routes == nil {
		return plan, err
	}
	found := planOf(p, routes)
	if cmp.Or(len(found.Unserved)-len(plan.Unserved), len(found.Routes)-len(plan.Routes)) < 0 {
		return found, nil
	}
	return plan, nil
}

// planOf gives reasons for the stops that some routes leave out. In the short form, one without gets a trip of its own.
func planOf(p *vrp.Problem, routes []vrp.Route) *vrp.Plan {
	plan := &vrp.Plan{Routes: slices.Clone(routes)}
	if p.Fleet != nil {
		plan.Unserved = p.LeftOut(routes)
		return plan
	}
	for _, stop := range p.StopsOutside(routes) {
		trip := p.Costs.Cost(p.Depot, int(stop)) + p.Costs.Cost(int(stop), p.Depot)
		switch reason := p.Obstacle(int(stop), trip); {
		case reason != vrp.None:
			plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: stop, Reason: reason})
		case trip >= geo.Unreachable:
			plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: stop, Reason: vrp.NoWay})
		default:
			plan.Routes = append(plan.Routes, vrp.Route{Stops: []int32{stop}, Length: trip})
		}
	}
	return plan
}

// mayServeMore reports whether a plan of the short form under limits leaves out a stop that has a way through others.
// Only the search for fleets takes such stops in.
func mayServeMore(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget) bool {
	return p.Features().Has(vrp.CostTable) && p.Limits.Any() &&
		len(cover.Missed(run, p.Full(), plan, budget.Deadline)) > 0
}

func improveAsFleet(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (
	*vrp.Plan, work.Done, error,
) {
	found, done, err := improveFleet(run, p.Full(), start, budget)
	if err != nil {
		return nil, done, err
	}
	return planOf(p, found.Routes), done, nil
}
