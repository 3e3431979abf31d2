package search

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/work"
	"geotour/vrp/savings"
	"geotour/vrp/search/internal/cvrp"
	"geotour/vrp/search/internal/lk"
	"geotour/vrp/search/internal/richvrp"
)

// Routes of polishedFrom stops or more are polished: they get the search for one tour.
const (
	polishedFrom = 80
	mostPolishes = 4
	stopsPerKick = 4
	// That takes one in so much of the time that is left, before the annealing and after it.
	firstPolishShare, lastPolishShare = 3, 10
)

// ifAllFit are the features that mean nothing to a plan which has room for every stop.
const ifAllFit = vrp.FleetSize | vrp.Priorities

// Start returns the savings plan for a problem with a fleet.
func Start(run *backend.Run, p *vrp.Problem) (*vrp.Plan, error) { return StartBy(run, p, time.Time{}) }

// StartBy is Start, but makes a rougher plan rather than pass a deadline.
func StartBy(run *backend.Run, p *vrp.Problem, deadline time.Time) (*vrp.Plan, error) {
	if err := p.Features().Refuse("savings", Supports); err != nil {
		return nil, err
	}
	if err := checkMemory(run, p, 0); err != nil {
		return nil, err
	}
	switch features := p.Features(); {
	case features.Within(lk.Supports &^ vrp.CostTable):
		return pathBySavings(run, p, p.Costs.(*geodesy.Formula))
	case features.Within(savings.Supports&^vrp.CostTable | ifAllFit):
		plan, err := savings.Sweep(run, p.Short())
		if err != nil || len(plan.Routes) <= p.Fleet.Vehicles[0].Count {
			return plan, err
		}
	}
	return richvrp.Start(run, p, deadline)
}

// pathBySavings follows the savings round trip from the path's start, or else from its end or any stop.
func pathBySavings(run *backend.Run, p *vrp.Problem, formula *geodesy.Formula) (*vrp.Plan, error) {
	v, stops := &p.Fleet.Vehicles[0], p.StopsOutside(nil)
	if len(stops) == 0 {
		return &vrp.Plan{}, run.Err()
	}
	isOpen := func(end int32) bool { return end == vrp.Nowhere }
	ends := slices.DeleteFunc([]int32{int32(v.Start), int32(v.End), stops[0]}, isOpen)
	places := slices.Concat(ends[:1], stops)
	plan, err := savings.Sweep(run, &vrp.Problem{Costs: formula.Select(places, run.Loop)})
	if err != nil {
		return nil, err
	}
	route := &plan.Routes[0]
	for k, stop := range route.Stops {
		route.Stops[k] = places[stop]
	}
	route.Length = p.Evaluate(0, route.Stops).Cost
	return plan, nil
}

// improveFleet hands a problem to the cheapest search that knows its rules.
func improveFleet(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (*vrp.Plan, work.Done, error) {
	v := &p.Fleet.Vehicles[0]
	switch features := p.Features(); {
	case richvrp.IsSmall(p):
		if best := richvrp.Best(run, p); best != nil {
			return best, work.Done{Batch: 1}, nil
		}
		return start, work.Done{}, nil
	case features.Within(lk.Supports) && len(start.Unserved) == 0:
		budget.Price = func(cost geo.Cost) geo.Cost { return v.Price(cost, 0) }
		route, done, err := lk.ImprovePath(run, p.Costs, v.Start, v.End, start.Routes[0], budget)
		return &vrp.Plan{Routes: []vrp.Route{route}}, done, err
	case features.Within(cvrp.Supports&^vrp.CostTable|ifAllFit) && !lacksRoom(start):
		return improveShort(run, p.Short(), start, budget, v.Count)
	}
	polishes := mayPolish(p.Features()) && slices.ContainsFunc(start.Routes, isLong)
	if polishes && p.Features().Has(rule.Intricate) { // where long routes get few proposals
		var err error
		if start, err = polishedAndToppedUp(run, p, start, firstPart(budget), thoroughKicks); err != nil {
			return nil, work.Done{}, err
		}
	}
	annealing := budget
	if polishes && !budget.Deadline.IsZero() {
		annealing.Deadline = budget.Deadline.Add(-time.Until(budget.Deadline) / lastPolishShare)
	}
	plan, done, err := richvrp.Improve(run, p, start, forLongRoutes(p, start, annealing, polishes))
	if err == nil && polishes {
		plan, err = polishedAndToppedUp(run, p, plan, budget, quickKicks)
	}
	return plan, done, err
}

// firstPart returns the budget for polishing before the annealing.
func firstPart(budget work.Budget) work.Budget {
	if !budget.Deadline.IsZero() {
		budget.Deadline = time.Now().Add(time.Until(budget.Deadline) / firstPolishShare)
	}
	return budget
}

// mayPolish reports whether a route is likely to hold in any short order. Windows that recur seldom bind the order.
func mayPolish(features vrp.Features) bool {
	const bindOrder = vrp.Shipments | vrp.DeliveriesFirst | vrp.Positions
	return !features.Has(bindOrder) && (!features.Has(vrp.Windows) || features.Has(vrp.Days))
}

func isLong(r vrp.Route) bool {
	return len(r.Stops) >= polishedFrom && !slices.Contains(r.Stops, vrp.Reload)
}

// Fill puts unserved stops into a valid plan for a problem with a fleet, each at its cheapest place. It leaves the
// other stops in their routes and their order. The deadline may be zero.
func Fill(run *backend.Run, p *vrp.Problem, plan *vrp.Plan, deadline time.Time) (*vrp.Plan, error) {
	if err := p.Features().Refuse("the search", Supports); err != nil {
		return nil, err
	}
	return richvrp.TopUp(run, p, plan, deadline)
}

// polishedAndToppedUp gives the room that polishing frees to unserved stops, for as long as that serves more.
func polishedAndToppedUp(
	run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget, kicks func(stops int) int64,
) (*vrp.Plan, error) {
	for range mostPolishes {
		shorter, err := polished(run, p, plan, budget, kicks)
		kicks = quickKicks
		if err != nil || !lacksRoom(shorter) || p.Score(shorter) == p.Score(plan) || run.Err() != nil {
			return shorter, err
		}
		if plan, err = richvrp.TopUp(run, p, shorter, budget.Deadline); err != nil || plan == shorter {
			return plan, err
		}
	}
	return plan, nil
}

func lacksRoom(plan *vrp.Plan) bool {
	return slices.ContainsFunc(plan.Unserved, func(left vrp.Unserved) bool {
		return left.Reason == vrp.NoRoom || left.Reason == vrp.NotWorth
	})
}

// polished reorders each long route on its own, where that keeps the rules.
func polished(
	run *backend.Run, p *vrp.Problem, plan *vrp.Plan, budget work.Budget, kicks func(stops int) int64,
) (*vrp.Plan, error) {
	routes := slices.Clone(plan.Routes)
	for k, route := range routes {
		if !isLong(route) || run.Err() != nil {
			continue
		}
		v := &p.Fleet.Vehicles[route.Vehicle]
		share := work.Budget{Seed: budget.Seed, Iterations: kicks(len(route.Stops)), Quiet: true}
		if !budget.Deadline.IsZero() {
			share.Deadline = time.Now().Add(time.Until(budget.Deadline) / time.Duration(len(routes)-k))
		}
		shorter, _, err := lk.ImprovePath(run, p.Costs, v.Start, v.End, route, share)
		if err != nil {
			return nil, err
		}
		was, now := p.Evaluate(route.Vehicle, route.Stops), p.Evaluate(route.Vehicle, shorter.Stops)
		if now.Holds() && !p.Fleet.ScoreOf(route.Vehicle, was).Beats(p.Fleet.ScoreOf(route.Vehicle, now)) {
			routes[k].Stops, routes[k].Length = shorter.Stops, now.Cost
		}
	}
	return &vrp.Plan{Routes: routes, Unserved: plan.Unserved}, nil
}
