package search

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/fleet"
)

// mayServeMore reports whether a plain plan of several routes leaves out a stop that lacks a leg from or to the
// depot, but has legs from and to served stops. Only the search for fleets takes such stops in.
func mayServeMore(p *vrp.Problem, plan *vrp.Plan) bool {
	table, isTable := p.Costs.(*geo.Table)
	if !isTable || !p.Limits.Any() || len(plan.Unserved) == 0 {
		return false
	}
	visited := []int32{int32(p.Depot)}
	for _, route := range plan.Routes {
		visited = append(visited, route.Stops...)
	}
	return slices.ContainsFunc(plan.Unserved, func(left vrp.Unserved) bool {
		return left.Reason == vrp.NoWay &&
			slices.ContainsFunc(visited, func(from int32) bool { return table.Cost(int(from), int(left.Stop)) < geo.Unreachable }) &&
			slices.ContainsFunc(visited, func(to int32) bool { return table.Cost(int(left.Stop), int(to)) < geo.Unreachable })
	})
}

func improveAsFleet(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (*vrp.Plan, work.Done, error) {
	found, done, err := fleet.Improve(run, asFleet(p), start, budget)
	if err != nil {
		return nil, done, err
	}
	plan := &vrp.Plan{Routes: slices.Clone(found.Routes)}
	for _, left := range found.Unserved {
		if stop := int(left.Stop); left.Reason == vrp.NoRoom { // after a cancel
			plan.Routes = append(plan.Routes, vrp.Route{Stops: []int32{left.Stop}, Length: p.Costs.Cost(p.Depot, stop) + p.Costs.Cost(stop, p.Depot)})
		} else {
			plan.Unserved = append(plan.Unserved, left)
		}
	}
	return plan, done, nil
}

// asFleet states a plain problem with limits as a fleet that has a vehicle for each stop.
func asFleet(p *vrp.Problem) *vrp.Problem {
	f := &vrp.Fleet{Depots: []int{p.Depot}, Vehicles: []vrp.Vehicle{{
		Count: p.Costs.Len(), Start: p.Depot, End: p.Depot, MaxStops: p.Limits.MaxStops, MaxLength: p.Limits.MaxLength,
		Shift: vrp.Window{Closes: vrp.Forever}, Rate: 1,
	}}}
	if p.Demand != nil && p.Limits.Capacity > 0 {
		f.Demand, f.Vehicles[0].Capacity = [][]vrp.Load{p.Demand}, []vrp.Load{p.Limits.Capacity}
	}
	return &vrp.Problem{Costs: p.Costs, Fleet: f}
}
