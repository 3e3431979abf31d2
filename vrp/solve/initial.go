package solve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"geotour/vrp"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/report"
	"geotour/vrp/search"
)

// takeInitial starts from the user's plan, and puts the stops in that it lacks.
func (p *planner) takeInitial(ctx context.Context, given GivenPlan) error {
	if err := report.Adopt(ctx, p.Problem, given, p.options.Keep); err != nil {
		return err
	}
	p.Hold()
	if p.options.Keep {
		var draft []vrp.Route
		if p.HasNewInOrder() {
			if err := p.fillGiven(); err != nil {
				return err
			}
			draft = p.plan.Routes
		}
		p.Keep(draft)
	}
	if err := p.fillGiven(); err != nil {
		return err
	}
	for _, route := range p.plan.Routes {
		route.Stops = slices.Clone(route.Stops)
		p.filled = append(p.filled, route)
	}
	return p.run.Err()
}

// fillGiven makes a plan of the given routes and the stops that they lack.
func (p *planner) fillGiven() (err error) {
	problem, deadline := p.ForMethods, p.deadline()
	if p.IsShort { // whose methods take no more stops in
		problem, deadline = withoutHalts(p.Full), time.Time{}
	}
	var routes []vrp.Route
	for _, route := range p.Given {
		if p.Places.In.Calls() != nil && route.Stops != nil && !p.Full.Evaluate(route.Vehicle, route.Stops).Holds() {
			route.Stops = p.Mended(route.Route)
			route.Length = p.Full.Evaluate(route.Vehicle, route.Stops).Cost
		}
		// The methods draw some landings out, and may take a route for too slow.
		if route.Stops != nil && (p.Places.Halts == nil || problem.Evaluate(route.Vehicle, route.Stops).Holds()) {
			routes = append(routes, route.Route)
		}
	}
	p.plan = planOf(problem, routes)
	mayFit := func(left vrp.Unserved) bool { return left.Reason == vrp.NoRoom || left.Reason == vrp.NotWorth }
	if slices.ContainsFunc(p.plan.Unserved, mayFit) {
		p.plan, err = search.Fill(p.run, problem, p.plan, deadline)
	}
	return err
}

// withoutHalts is for a problem in which time rules nothing out.
func withoutHalts(p *vrp.Problem) *vrp.Problem {
	fleet := *p.Fleet
	fleet.Halts = nil
	return &vrp.Problem{Costs: p.Costs, Fleet: &fleet}
}

// planOf puts some routes in the order of their vehicles, and lists the stops that they lack.
func planOf(p *vrp.Problem, routes []vrp.Route) *vrp.Plan {
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	return &vrp.Plan{Routes: routes, Unserved: p.LeftOut(routes)}
}

// undoIdleChanges puts routes back as they were wherever changing them gains nothing.
func (p *planner) undoIdleChanges() {
	if p.filled == nil {
		return
	}
	isGiven := p.GivenStops()
	isKept := func(left vrp.Unserved) bool { return isGiven[left.Stop] }
	if p.options.Keep && slices.ContainsFunc(p.plan.Unserved, isKept) { // new locked stops have taken its room
		p.plan = planOf(p.Full, p.filled)
		return
	}
	parts := partsOf(p.filled, p.plan.Routes, p.Places.Len())
	restored := func(mayChangeVehicles bool) (routes []vrp.Route) {
		for _, part := range parts {
			if p.isNoWorse(part.before, part.after) && part.keepsStops() &&
				(mayChangeVehicles || part.keepsVehicles()) {
				routes = append(routes, part.before...)
			} else {
				routes = append(routes, part.after...)
			}
		}
		return routes
	}
	routes, used := restored(true), make([]int, len(p.Groups))
	for _, route := range routes {
		if used[route.Vehicle]++; used[route.Vehicle] > p.Full.Fleet.Vehicles[route.Vehicle].Count {
			routes = restored(false)
			break
		}
	}
	p.turnBack(routes)
	slices.SortStableFunc(routes, func(a, b vrp.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
	p.plan = &vrp.Plan{Routes: routes, Unserved: p.plan.Unserved}
}

// isNoWorse reports whether some routes hold, and are as good as others by each goal.
func (p *planner) isNoWorse(some, others []vrp.Route) bool {
	holds := true
	scoreOf := func(routes []vrp.Route) (s vrp.Score) {
		for _, route := range routes {
			eval := p.Full.Evaluate(route.Vehicle, route.Stops)
			s, holds = s.Plus(p.Full.Fleet.ScoreOf(route.Vehicle, eval)), holds && eval.Holds()
		}
		return s
	}
	a, b := scoreOf(some), scoreOf(others)
	isOneTour := p.IsShort && !p.AsNeeded // which is worth more than the gaps that it bridges
	return holds && a.Routes <= b.Routes && a.Longest <= b.Longest && a.Cost <= b.Cost &&
		(a.Cost < b.Cost || a.End <= b.End) && (!isOneTour || len(some) <= len(others))
}

// turnBack turns a route round if most of the legs that it has kept run against the given plan, and that costs nothing.
func (p *planner) turnBack(routes []vrp.Route) {
	next := map[int32]int32{}
	for _, route := range p.filled {
		for k, stop := range route.Stops[1:] {
			next[route.Stops[k]] = stop
		}
	}
	delete(next, vrp.Reload)
	follows := func(a, b int32) bool {
		after, isKnown := next[a]
		return isKnown && after == b
	}
	for r, route := range routes {
		along := 0
		for k, stop := range route.Stops[1:] {
			if follows(route.Stops[k], stop) {
				along++
			} else if follows(stop, route.Stops[k]) {
				along--
			}
		}
		if along >= 0 {
			continue
		}
		route.Stops = slices.Clone(route.Stops)
		slices.Reverse(route.Stops)
		route.Length = p.Full.Evaluate(route.Vehicle, route.Stops).Cost
		if p.isNoWorse([]vrp.Route{route}, routes[r:r+1]) {
			routes[r] = route
		}
	}
}

// part is routes of two plans that share stops among themselves alone.
type part struct{ before, after []vrp.Route }

func partsOf(before, after []vrp.Route, places int) (parts []part) {
	all := slices.Concat(before, after)
	leaders, routeOf := make([]int, len(all)), slices.Repeat([]int{-1}, places)
	find := func(k int) int {
		for ; leaders[k] != k; k = leaders[k] {
			leaders[k] = leaders[leaders[k]]
		}
		return k
	}
	for k, route := range all {
		leaders[k] = k
		for _, stop := range build.WithoutReloads(route.Stops) {
			if other := routeOf[stop]; other >= 0 {
				leaders[find(k)] = find(other)
			}
			routeOf[stop] = k
		}
	}
	parts = make([]part, len(all))
	for k, route := range all {
		if its := &parts[find(k)]; k < len(before) {
			its.before = append(its.before, route)
		} else {
			its.after = append(its.after, route)
		}
	}
	return parts
}

func (p part) keepsStops() bool {
	return p.keeps(func(route vrp.Route) []int32 { return build.WithoutReloads(route.Stops) })
}

func (p part) keepsVehicles() bool {
	return p.keeps(func(route vrp.Route) []int32 { return []int32{int32(route.Vehicle)} })
}

// keeps reports whether both sides have the same numbers, in any order.
func (p part) keeps(numbersOf func(vrp.Route) []int32) bool {
	sorted := func(routes []vrp.Route) (all []int32) {
		for _, route := range routes {
			all = append(all, numbersOf(route)...)
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(sorted(p.before), sorted(p.after))
}
