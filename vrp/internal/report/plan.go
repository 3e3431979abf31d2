// Package report turns a problem's plans into the user's terms: results for the methods', verdicts for given ones.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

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
		Detailed: p.Detailed, Itemised: p.Itemised, HasDays: p.Features.Has(vrp.Days), Kinds: p.Kinds,
		Columns: p.Columns, Clock: p.Clock, Depot: places.Row(p.Depot), MissedPrizes: p.MissedPrizes(plan.Unserved),
		Score: p.ForMethods.Score(plan), Certificate: certificate,
	}
	for _, depot := range p.Depots {
		r.Depots = append(r.Depots, places.Row(depot))
	}
	switch direct := directWay(p); {
	case direct == nil:
		addRoutes(r, p, plan.Routes, recount.EachRoute)
	case direct.Holds():
		addRoutes(r, p, []vrp.Route{{Length: direct.Cost}}, func(visit routeVisitor) { visit(0, direct) })
		if r.Optimal {
			r.LowerBound = new(r.Cost)
		}
	default:
		addRoutes(r, p, nil, func(routeVisitor) {})
		r.Certificate = result.Certificate{}
		warnings.Add("there is no route, as the way from the start to the end is missing or breaks a limit")
	}
	r.Cost += r.MissedPrizes
	r.Unserved = listUnserved(p, plan.Unserved, recount.Closest, &warnings)
	warnOfPrizes(plan, &warnings)
	r.Changes = listChanges(p, plan.Routes, &warnings)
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

type routeVisitor = func(k int, eval *vrp.RouteEval)

func addRoutes(r *result.Result, p *build.Problem, routes []vrp.Route, eachRoute func(routeVisitor)) {
	places, kinds := p.Places, len(p.Kinds)
	rows, amounts := hugepage.Make[int](places.Len()), hugepage.Make[float64]((places.Len()+len(routes))*(1+kinds))
	numbers := p.NumberRoutes(routes)
	r.Routes = make([]result.Route, len(routes))
	for k, from := range routes {
		g, stops := &p.Groups[from.Vehicle], say.Count(from.Stops, isStop)
		r.Routes[k] = result.Route{
			Vehicle: numbers[k], Depot: places.Row(g.Start), End: places.Row(g.End),
			Stops: hugepage.Cut(&rows, stops), Legs: hugepage.Cut(&amounts, stops+1),
			Loads: hugepage.Cut(&amounts, kinds), Served: hugepage.Cut(&amounts, stops*kinds),
		}
	}
	lengths := make([]geo.Cost, len(routes))
	eachRoute(func(k int, eval *vrp.RouteEval) {
		lengths[k] = eval.Length
		fillRoute(&r.Routes[k], p, routes[k], eval)
	})
	var total geo.Cost
	for k, length := range lengths {
		r.Longest = max(r.Longest, r.Routes[k].Length)
		total += length
	}
	if !slices.IsSorted(numbers) {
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

func fillRoute(route *result.Route, p *build.Problem, from vrp.Route, eval *vrp.RouteEval) {
	route.Length, route.Cost = p.InUnit(eval.Length), p.Price(from)
	addStops(route, p, from, eval)
	route.Load = fillLoads(route.Loads, eval)
	if p.Counted {
		_, route.Name = p.Numbered(route.Vehicle)
	}
	if p.Clock != nil {
		addTimes(route, p.Full.Fleet, from, eval)
	}
	if p.Itemised {
		itemise(route, p, from, eval)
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
		moving += driveOn(fleet, from, eval, leg)
	}
	route.TravelTime = minutes(moving)
	for range eval.Days() {
		route.Days++
	}
}

// placeAt returns where a leg of a route begins, or where the last one ends.
func placeAt(fleet *vrp.Fleet, route vrp.Route, leg int) int {
	switch v := &fleet.Vehicles[route.Vehicle]; {
	case leg == 0:
		return v.Start
	case leg > len(route.Stops):
		return v.End
	case route.Stops[leg-1] == vrp.Reload:
		return v.ReloadsAt()
	default:
		return int(route.Stops[leg-1])
	}
}

// driveOn returns the time of a leg, without its landings.
func driveOn(fleet *vrp.Fleet, route vrp.Route, eval *vrp.RouteEval, leg int) vrp.Time {
	way, from, to := eval.Legs[leg], placeAt(fleet, route, leg), placeAt(fleet, route, leg+1)
	if fleet.Times != nil && min(from, to) != vrp.Nowhere {
		way = fleet.Times.Cost(from, to)
	}
	return fleet.Vehicles[route.Vehicle].Drive(way)
}

// listUnserved also lists the rows and the shipments that have no places.
func listUnserved(p *build.Problem, left []vrp.Unserved, closest []int, warnings *say.Warnings) []result.Unserved {
	var all, impossible []result.Unserved
	in, lackingRoom := p.Places.In, 0
	for k, stop := range left {
		_, isDelivery := p.ShipmentAt(stop.Stop)
		if isDelivery || stop.Reason == vrp.NotChosen || p.IsPassedOver(stop.Stop) {
			continue
		}
		row := p.Places.Row(site.Place(stop.Stop))
		all = append(all,
			result.Unserved{Row: row, Shipment: p.ShipmentID(stop.Stop), Reason: p.Explain(stop, closest[k])})
		if stop.Reason == vrp.NoRoom {
			lackingRoom++
		} else if stop.Reason != vrp.NotWorth {
			impossible = append(impossible, all[len(all)-1])
		}
	}
	what := "stops"
	if p.Shipments != nil {
		what = "shipments or stops"
	}
	if impossible != nil {
		first := impossible[0]
		where := "in " + in.Describe(first.Row)
		if first.Shipment != "" {
			where = strconv.Quote(first.Shipment)
		}
		warnings.Add("%s that cannot be served: %d, the first %s: %s", what, len(impossible), where, first.Reason)
	}
	if lackingRoom > 0 {
		warnings.Add("%s for which no room was found: %d; more vehicles or wider limits would serve them",
			what, lackingRoom)
	}
	all = append(all, listPlaceless(p)...)
	slices.SortStableFunc(all, func(a, b result.Unserved) int { return cmp.Compare(a.Row, b.Row) })
	return all
}

func listPlaceless(p *build.Problem) (all []result.Unserved) {
	in := p.Places.In
	cause := func(row int) string {
		if in.IsMissing(row) && in.Table == nil {
			return noPosition
		}
		return p.Places.CutOff[row]
	}
	for row := 0; row < in.Len() && (in.Missing != nil || p.Places.CutOff != nil); row++ {
		if reason := cause(row); reason != "" && p.IsVisited(row) {
			all = append(all, result.Unserved{Row: row, Reason: reason})
		}
	}
	for k, s := range p.Shipments {
		if lost := s.From; s.Pickup == vrp.Nowhere {
			if cause(lost) == "" {
				lost = s.To
			}
			reason := fmt.Sprintf("its stop %q cannot be served: %s", in.ID(lost), cause(lost))
			all = append(all, result.Unserved{Row: s.From, Shipment: in.ShipmentID(k), Reason: reason})
		}
	}
	return all
}

// warnOfPrizes speaks up where prizes are so small beside the lengths that they were hardly meant in their unit.
func warnOfPrizes(plan *vrp.Plan, warnings *say.Warnings) {
	isNotWorth := func(left vrp.Unserved) bool { return left.Reason == vrp.NotWorth }
	if len(plan.Routes) == 0 && slices.ContainsFunc(plan.Unserved, isNotWorth) {
		warnings.Add("no prize pays for the way to it; to collect the most within the limits, " +
			"give the option cost-per-distance as 0")
	}
}
