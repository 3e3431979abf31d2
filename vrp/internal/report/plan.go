// Package report turns a problem's plans into the user's terms: results for the methods', verdicts for given ones.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

const noPosition = "it has no position"

// Plan checks a plan and reports it, but for how it was found. The loop may be nil.
func Plan(p *build.Problem, plan *vrp.Plan, certificate result.Certificate, warnings say.Warnings, loop geo.Loop) (
	*result.Result, error,
) {
	recount := vrp.Recount(p.Full, plan, loop)
	if err := recount.Err(); err != nil {
		return nil, fmt.Errorf("internal error: the plan fails its check: %w", err)
	}
	places := p.Places
	r := &result.Result{
		Input: places.In, Metric: places.Metric, Unit: places.Unit, CostUnit: p.CostUnit(), Priced: p.Priced,
		Detailed: p.Detailed, Kinds: p.Kinds, Columns: p.Columns, Clock: p.Clock, Depot: places.Row(p.Depot),
		Score: p.ForMethods.Score(plan), Certificate: certificate,
	}
	for _, depot := range p.Depots {
		r.Depots = append(r.Depots, places.Row(depot))
	}
	switch direct := directWay(p); {
	case direct == nil:
		addRoutes(r, p, plan.Routes, recount.Routes)
	case direct.Holds():
		addRoutes(r, p, []vrp.Route{{Length: direct.Cost}}, []vrp.RouteEval{*direct})
		if r.Optimal {
			r.LowerBound = new(r.Cost)
		}
	default:
		addRoutes(r, p, nil, nil)
		r.Certificate = result.Certificate{}
		warnings.Add("there is no route, as the way from the start to the end is missing or breaks a limit")
	}
	r.Unserved = listUnserved(p, plan.Unserved, recount.Closest, &warnings)
	if len(plan.Routes) > 1 && p.IsShort && !p.AsNeeded {
		lack := "the cost table lacks legs"
		if places.In.Refuel != nil {
			lack = "the refuelling fields do not join all stops"
		}
		warnings.Add("%s, and the round trip found passes the depot on its way", lack)
	}
	r.Warnings = warnings.Clone()
	return r, nil
}

// directWay returns the way from start to end of a single tour that has no stops, or nil for any other job. The
// methods leave a vehicle without stops idle. The way may break a rule.
func directWay(p *build.Problem) *vrp.RouteEval {
	g, hasOnlyEnds := &p.Groups[0], p.Places.Len() == 2 && len(p.Depots) == 2
	if p.Counted || !hasOnlyEnds || len(p.Groups) > 1 || g.Start == g.End || min(g.Start, g.End) == vrp.Nowhere {
		return nil
	}
	return p.Full.Evaluate(0, nil)
}

func addRoutes(r *result.Result, p *build.Problem, routes []vrp.Route, evals []vrp.RouteEval) {
	places, kinds := p.Places, len(p.Kinds)
	rows, amounts := hugepage.Make[int](places.Len()), hugepage.Make[float64]((places.Len()+len(routes))*(1+kinds))
	numbers := p.NumberRoutes(routes)
	r.Routes = make([]result.Route, len(routes))
	var total geo.Cost
	for k, from := range routes {
		g, eval, stops := &p.Groups[from.Vehicle], &evals[k], len(from.Stops)
		route := result.Route{
			Vehicle: numbers[k], Depot: places.Row(g.Start), End: places.Row(g.End),
			Stops: hugepage.Cut(&rows, stops), Legs: hugepage.Cut(&amounts, stops+1),
			Loads: hugepage.Cut(&amounts, kinds), Served: hugepage.Cut(&amounts, stops*kinds),
			Length: p.InUnit(eval.Length), Cost: p.Price(from),
		}
		for at, stop := range from.Stops {
			route.Stops[at] = places.Row(site.Place(stop))
		}
		for at, leg := range eval.Lengths {
			route.Legs[at] = p.InUnit(leg)
		}
		for kind, demand := range p.Full.Fleet.Demand {
			var load vrp.Load
			for at, stop := range from.Stops {
				load += demand[stop]
				route.Served[at*kinds+kind] = build.InLoadUnits(load)
			}
		}
		route.Load = fillLoads(route.Loads, eval)
		if p.Counted {
			_, route.Name = p.Numbered(route.Vehicle)
		}
		if p.Clock != nil {
			addTimes(&route, p.Full.Fleet, from, eval)
		}
		r.Routes[k] = route
		r.Longest = max(r.Longest, route.Length)
		total += eval.Length
	}
	if p.Counted {
		slices.SortFunc(r.Routes, func(a, b result.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
		slices.Sort(numbers)
	}
	r.Cost, r.Length = p.Total(routes...), p.InUnit(total)
	r.Idle = p.Idle(numbers)
	if places.Times != nil {
		r.TravelTime = new(0.0)
		for _, route := range r.Routes {
			*r.TravelTime += route.TravelTime
		}
	}
}

// fillLoads fills in what a route carries of each kind, and returns that of the first.
func fillLoads(loads []float64, eval *vrp.RouteEval) (first float64) {
	for kind, load := range slices.Backward(eval.Load) {
		loads[kind] = build.InLoadUnits(load)
		first = loads[kind]
	}
	return first
}

func addTimes(route *result.Route, fleet *vrp.Fleet, from vrp.Route, eval *vrp.RouteEval) {
	minutes, moving := calendar.InMinutes, eval.Return-eval.Leave
	route.Departure, route.Return, route.Duration = minutes(eval.Leave), minutes(eval.Return), minutes(moving)
	route.Times = make([]result.StopTimes, len(from.Stops))
	for k, stop := range from.Stops {
		arrive, leave := eval.Arrive[k], eval.Begin[k]+fleet.ServiceOf(int(stop))
		wait := eval.Begin[k] - arrive
		route.Times[k] = result.StopTimes{Arrival: minutes(arrive), Wait: minutes(wait), Departure: minutes(leave)}
		moving -= leave - arrive
	}
	if v := &fleet.Vehicles[from.Vehicle]; fleet.Halts != nil {
		walk := slices.Concat([]int32{int32(v.Start)}, from.Stops, []int32{int32(v.End)})
		for k, to := range walk[1:] {
			if walk[k] != vrp.Nowhere && to != vrp.Nowhere {
				moving -= vrp.Time(fleet.Halts.Cost(int(walk[k]), int(to)))
			}
		}
	}
	route.TravelTime = minutes(moving)
}

// listUnserved also lists the rows that are no places.
func listUnserved(p *build.Problem, left []vrp.Unserved, closest []int, warnings *say.Warnings) []result.Unserved {
	var all []result.Unserved
	in := p.Places.In
	for k, stop := range left {
		row := p.Places.Row(site.Place(stop.Stop))
		all = append(all, result.Unserved{Row: row, Reason: p.Explain(stop, closest[k])})
	}
	isImpossible := func(stop vrp.Unserved) bool { return stop.Reason != vrp.NoRoom }
	impossible := say.Count(left, isImpossible)
	if impossible > 0 {
		first := all[slices.IndexFunc(left, isImpossible)]
		warnings.Add("stops that cannot be served: %d, the first in %s: %s",
			impossible, in.Describe(first.Row), first.Reason)
	}
	if n := len(left) - impossible; n > 0 {
		warnings.Add("stops for which no room was found: %d; more vehicles or wider limits would serve them", n)
	}
	for row, missing := range in.Missing {
		if missing && in.Table == nil {
			all = append(all, result.Unserved{Row: row, Reason: noPosition})
		}
	}
	for row, cause := range p.Places.CutOff {
		all = append(all, result.Unserved{Row: row, Reason: cause})
	}
	slices.SortFunc(all, func(a, b result.Unserved) int { return cmp.Compare(a.Row, b.Row) })
	return all
}
