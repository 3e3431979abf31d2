package solve

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/result"
	"geotour/vrp/search"
)

// result checks a plan and reports it.
func (s *statement) result(plan *vrp.Plan, loop geo.Loop) (*Result, error) {
	r := &Result{
		Input: s.in, Method: s.Method, Dense: s.isDense(), Metric: s.Metric, Unit: s.Unit,
		Priced: s.priced, Detailed: s.listsVisits(), Kinds: s.kindNames(), Columns: s.columnUses(), Clock: s.clock, Depot: s.row(s.depot),
		Certificate: s.certificate, Warnings: append([]string{}, s.warnings...),
	}
	if s.proofWarning != "" {
		r.Warnings = append(r.Warnings, s.proofWarning)
	}
	for _, depot := range s.depots {
		r.Depots = append(r.Depots, s.row(depot))
	}
	report := vrp.Recount(s.rules, plan, loop)
	if err := report.Err(); err != nil {
		return nil, err
	}
	s.addRoutes(r, plan, report.Routes)
	s.addDirectRoute(r)
	s.addUnserved(r, plan, report.Closest)
	r.Score = s.problem.Score(plan)
	if len(plan.Routes) > 1 && s.problem.Fleet == nil && !s.asNeeded {
		lack := "the cost table lacks legs"
		if s.fields != nil {
			lack = "the refuelling fields do not join all stops"
		}
		r.Warnings = append(r.Warnings, lack+", and the round trip found passes the depot on its way")
	}
	return r, nil
}

func (t *task) kindNames() []string {
	names := []string{}
	for _, kind := range t.kinds {
		names = append(names, kind.name)
	}
	return names
}

func (s *statement) addRoutes(r *Result, plan *vrp.Plan, evals []vrp.RouteEval) {
	r.Routes = make([]Route, len(plan.Routes))
	allStops, allLegs := hugepage.Make[int](s.places()), hugepage.Make[float64](s.places()+len(evals)*(1+len(s.kinds)))
	numbers := s.numberRoutes(plan.Routes)
	var total geo.Cost
	for k, from := range plan.Routes {
		g, route := &s.groups[from.Vehicle], &r.Routes[k]
		route.Vehicle, route.Depot, route.End = numbers[k], s.row(g.start), s.row(g.end)
		route.Stops, route.Legs, route.Loads = hugepage.Cut(&allStops, len(from.Stops)), hugepage.Cut(&allLegs, len(evals[k].Lengths)), hugepage.Cut(&allLegs, len(s.kinds))
		for at, stop := range from.Stops {
			route.Stops[at] = s.row(int(stop))
		}
		var length geo.Cost
		for at, leg := range evals[k].Lengths {
			route.Legs[at], length = s.inUnit(leg), length+leg
		}
		route.Length, route.Cost, route.Load = s.inUnit(length), s.price(from.Vehicle, from.Length), s.sumLoads(from.Stops, route.Loads)
		if s.counted {
			route.Name = s.vehicleNumbered(route.Vehicle).name
		}
		if s.clock != nil {
			trip := &evals[k]
			route.Departure, route.Return, route.Duration = calendar.InMinutes(trip.Leave), calendar.InMinutes(trip.Return), calendar.InMinutes(trip.Return-trip.Leave)
			route.TravelTime = s.travelTime(g, trip, from.Stops)
		}
		s.addVisits(route, from.Stops, &evals[k])
		total, r.Longest = total+length, max(r.Longest, route.Length)
	}
	if s.counted {
		slices.SortFunc(r.Routes, func(a, b Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
		slices.Sort(numbers)
	}
	r.Cost, r.Length, r.Idle = s.total(plan), s.inUnit(total), s.idle(numbers)
}

// sumLoads fills in what some stops ask for of each kind, and returns that of the first.
func (t *task) sumLoads(stops []int32, loads []float64) float64 {
	for kind, demand := range t.demand {
		var load vrp.Load
		for _, stop := range stops {
			load += demand[stop]
		}
		loads[kind] = inLoadUnits(load)
	}
	return firstOf(loads)
}

func firstOf(loads []float64) float64 {
	if len(loads) == 0 {
		return 0
	}
	return loads[0]
}

func (s *statement) addUnserved(r *Result, plan *vrp.Plan, closest []int) {
	var impossible []result.Unserved
	for k, left := range plan.Unserved {
		unserved := result.Unserved{Row: s.row(int(left.Stop)), Reason: s.explain(left, closest[k])}
		if r.Unserved = append(r.Unserved, unserved); left.Reason != vrp.NoRoom {
			impossible = append(impossible, unserved)
		}
	}
	if impossible != nil {
		first := impossible[0]
		r.Warnings = append(r.Warnings, fmt.Sprintf("stops that cannot be served: %d, the first in %s: %s", len(impossible), s.in.Describe(first.Row), first.Reason))
	}
	if n := len(r.Unserved) - len(impossible); n > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("stops for which no room was found: %d; more vehicles or wider limits would serve them", n))
	}
	for row, missing := range s.in.Missing {
		if missing && s.in.Table == nil {
			r.Unserved = append(r.Unserved, result.Unserved{Row: row, Reason: noPosition})
		}
	}
	slices.SortFunc(r.Unserved, func(a, b result.Unserved) int { return cmp.Compare(a.Row, b.Row) })
}

func addSearch(r *Result, t *task, done search.Done, cancelled bool, history []backend.Milestone, steps float64) {
	for _, m := range history {
		r.History = append(r.History, backend.Milestone{Seconds: m.Seconds, Cost: m.Cost / steps})
	}
	r.History[len(r.History)-1].Cost = r.Cost // the solvers round prices
	if r.Cancelled = cancelled; t.Method.Iterates() {
		r.Seed, r.Iterations, r.Batch = t.seed(), done.Iterations, done.Batch
	}
	if cancelled {
		r.Warnings = append(r.Warnings, "the search was cancelled; this is the best plan so far")
	}
}

func (s *statement) addVisits(route *Route, stops []int32, eval *vrp.RouteEval) {
	var loads [vrp.MaxKinds]vrp.Load
	for k, stop := range stops {
		for kind, demand := range s.demand {
			loads[kind] += demand[stop]
			route.Served = append(route.Served, inLoadUnits(loads[kind]))
		}
		if s.clock != nil {
			route.Times = append(route.Times, result.StopTimes{
				Arrival: calendar.InMinutes(eval.Arrive[k]), Wait: calendar.InMinutes(eval.Begin[k] - eval.Arrive[k]),
				Departure: calendar.InMinutes(eval.Begin[k] + s.rules.Fleet.ServiceOf(int(stop))),
			})
		}
	}
}
