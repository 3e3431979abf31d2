package report

import (
	"cmp"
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

// routeList is a plan's routes in the user's terms. Each is filled in by itself, so that threads can share them.
type routeList struct {
	problem *build.Problem
	from    []vrp.Route
	numbers []int // of their vehicles
	routes  []result.Route
	lengths []geo.Cost
}

func newRouteList(p *build.Problem, routes []vrp.Route, numbers []int) *routeList {
	places, kinds, visits := p.Places, len(p.Kinds), 0
	for _, route := range routes {
		visits += len(route.Stops)
	}
	rows, amounts := hugepage.Make[int](visits), hugepage.Make[float64]((visits+len(routes))*(1+kinds))
	l := &routeList{
		problem: p, from: routes, numbers: numbers,
		routes: make([]result.Route, len(routes)), lengths: make([]geo.Cost, len(routes)),
	}
	for k, from := range routes {
		g, stops := &p.Groups[from.Vehicle], len(from.Stops)
		if p.Features.Has(vrp.Reloads) {
			stops = say.Count(from.Stops, isStop)
		}
		l.routes[k] = result.Route{
			Vehicle: l.numbers[k], Depot: places.Row(g.Start), End: places.Row(g.End),
			Stops: hugepage.Cut(&rows, stops), Legs: hugepage.Cut(&amounts, stops+1),
			Loads: hugepage.Cut(&amounts, kinds), Served: hugepage.Cut(&amounts, stops*kinds),
		}
	}
	return l
}

func (l *routeList) fill(k int, eval *vrp.RouteEval) {
	p, from, route := l.problem, l.from[k], &l.routes[k]
	l.lengths[k] = eval.Length
	route.Length, route.Cost = p.InUnit(eval.Length), p.Price(from, eval.Duty)
	addStops(route, p, from, eval)
	route.Load = fillLoads(route.Loads, eval)
	if p.Counted && route.Vehicle <= p.Size {
		_, route.Name = p.Numbered(route.Vehicle)
	}
	if p.Clock != nil {
		addTimes(route, p.Full.Fleet, from, eval)
	}
	if p.Itemised {
		itemise(route, p, from, eval)
	}
}

// addTo puts the routes into a result in the order of their vehicles, with their totals.
func (l *routeList) addTo(r *result.Result) {
	p := l.problem
	r.Routes = l.routes
	var total geo.Cost
	for k, length := range l.lengths {
		r.Longest = max(r.Longest, r.Routes[k].Length)
		total += length
	}
	if !slices.IsSorted(l.numbers) {
		slices.SortFunc(r.Routes, func(a, b result.Route) int { return cmp.Compare(a.Vehicle, b.Vehicle) })
		slices.Sort(l.numbers)
	}
	r.Cost, r.Length = p.Total(l.from...), p.InUnit(total)
	r.Idle = p.Idle(l.numbers)
	if p.Places.Times != nil {
		r.TravelTime = new(0.0)
		for _, route := range r.Routes {
			*r.TravelTime += route.TravelTime
		}
	}
}

func isStop(stop int32) bool { return stop != vrp.Reload }

// addStops counts the way to a reload with the leg that follows it.
func addStops(route *result.Route, p *build.Problem, from vrp.Route, eval *vrp.RouteEval) {
	var served [vrp.MaxKinds]vrp.Load
	at := 0
	for k, stop := range from.Stops {
		if route.Legs[at] += p.InUnit(eval.Lengths[k]); stop == vrp.Reload {
			continue
		}
		route.Stops[at] = p.Places.Row(site.Place(stop))
		for kind, demand := range p.Full.Fleet.Demand {
			served[kind] += demand[stop]
			route.Served[at*len(p.Kinds)+kind] = build.InLoadUnits(served[kind])
		}
		at++
	}
	route.Legs[at] = p.InUnit(eval.Lengths[len(from.Stops)])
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
	minutes := calendar.InMinutes
	route.Departure, route.Return, route.Duration = minutes(eval.Leave), minutes(eval.Return), minutes(eval.Duty)
	route.Times = make([]result.StopTimes, 0, len(route.Stops))
	for k, stop := range from.Stops {
		if stop != vrp.Reload {
			arrive, leave := eval.Arrive[k], eval.Begin[k]+fleet.ServiceOf(int(stop))
			wait := eval.Begin[k] - arrive
			times := result.StopTimes{Arrival: minutes(arrive), Wait: minutes(wait), Departure: minutes(leave)}
			route.Times = append(route.Times, times)
		}
	}
	var moving vrp.Time
	for leg := range eval.Legs {
		moving += fleet.DriveOn(from, eval, leg)
	}
	route.TravelTime = minutes(moving)
	for range eval.Days() {
		route.Days++
	}
}
