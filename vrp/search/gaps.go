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

// Connect takes a valid plan for a table with gaps, and returns one that also serves the stops that it finds a way to through
// others. Without limits it makes one round trip of several, if it can. Improve begins with this, and other methods can.
// Only the budget's seed and deadline count. It passes the deadline rather than lose stops to gaps, by a counted amount of work.
func Connect(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget Budget) (*vrp.Plan, error) {
	return connect(run, p, start, work.Budget{Seed: budget.Seed, Deadline: budget.Deadline})
}

func connect(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget) (*vrp.Plan, error) {
	if _, isTable := p.Costs.(*geo.Table); !isTable {
		return plan, nil
	}
	if !budget.Deadline.IsZero() { // the rest is for making the routes shorter
		budget.Deadline = budget.Deadline.Add(-time.Until(budget.Deadline) / 4)
	}
	if p.Fleet == nil && !p.Limits.Any() {
		var err error
		if plan, err = asOneTrip(run, p, plan, budget); err != nil {
			return nil, err
		}
	}
	routes, err := cover.Routes(run, asFleet(p), plan, budget)
	if routes == nil {
		return plan, err
	}
	return planOf(p, routes), nil
}

// asOneTrip extends the route with the most stops, unless the plan is better as it is: it serves more, or has fewer routes.
func asOneTrip(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget) (*vrp.Plan, error) {
	lone, first := asFleet(p), &vrp.Plan{}
	lone.Fleet.Vehicles[0].Count = 1
	if len(plan.Routes) > 0 {
		first.Routes = []vrp.Route{slices.MaxFunc(plan.Routes, func(a, b vrp.Route) int { return cmp.Compare(len(a.Stops), len(b.Stops)) })}
	}
	for _, stop := range leftOut(p, first.Routes) {
		first.Unserved = append(first.Unserved, vrp.Unserved{Stop: stop, Reason: vrp.NoWay})
	}
	routes, err := cover.Routes(run, lone, first, budget)
	if routes == nil {
		return plan, err
	}
	found := planOf(p, routes)
	if cmp.Or(cmp.Compare(len(found.Unserved), len(plan.Unserved)), cmp.Compare(len(found.Routes), len(plan.Routes))) < 0 {
		return found, nil
	}
	return plan, nil
}

// leftOut returns the stops that some routes lack, rising.
func leftOut(p *vrp.Problem, routes []vrp.Route) (stops []int32) {
	visited := make([]bool, p.Costs.Len())
	for _, depot := range p.Depots() {
		visited[depot] = true
	}
	for _, route := range routes {
		for _, stop := range route.Stops {
			visited[stop] = true
		}
	}
	for place, isVisited := range visited {
		if !isVisited {
			stops = append(stops, int32(place))
		}
	}
	return stops
}

// planOf excuses the stops that some routes leave out. In a plain problem, one that has no excuse gets a trip of its own.
func planOf(p *vrp.Problem, routes []vrp.Route) *vrp.Plan {
	plan := &vrp.Plan{Routes: slices.Clone(routes)}
	for _, stop := range leftOut(p, routes) {
		if p.Fleet != nil {
			plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: stop, Reason: p.UnservedReason(int(stop))})
			continue
		}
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

// mayServeMore reports whether a plain plan under limits leaves out a stop that has a way through others. Only the search
// for fleets takes such stops in.
func mayServeMore(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget) bool {
	_, isTable := p.Costs.(*geo.Table)
	return isTable && p.Limits.Any() && len(cover.Missed(run, asFleet(p), plan, budget.Deadline)) > 0
}

func improveAsFleet(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (*vrp.Plan, work.Done, error) {
	found, done, err := improveFleet(run, asFleet(p), start, budget)
	if err != nil {
		return nil, done, err
	}
	return planOf(p, found.Routes), done, nil
}

// asFleet states a plain problem as a fleet that has a vehicle for each stop.
func asFleet(p *vrp.Problem) *vrp.Problem {
	if p.Fleet != nil {
		return p
	}
	f := &vrp.Fleet{Depots: []int{p.Depot}, Vehicles: []vrp.Vehicle{{
		Count: p.Costs.Len(), Start: p.Depot, End: p.Depot, MaxStops: p.Limits.MaxStops, MaxLength: p.Limits.MaxLength,
		Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1,
	}}}
	if p.Demand != nil && p.Limits.Capacity > 0 {
		f.Demand, f.Vehicles[0].Capacity = [][]vrp.Load{p.Demand}, []vrp.Load{p.Limits.Capacity}
	}
	return &vrp.Problem{Costs: p.Costs, Fleet: f}
}
