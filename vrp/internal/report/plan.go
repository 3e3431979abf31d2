// Package report turns a problem's plans into the user's terms: results for the methods', verdicts for given ones.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

const noPosition = "it has no position"

// Plan checks a plan and reports it, but for how it was found. The loop may be nil.
func Plan(p *build.Problem, plan *vrp.Plan, certificate result.Certificate, warnings say.Warnings, loop geo.Loop) (
	*result.Result, error,
) {
	list := newRouteList(p, plan.Routes, p.NumberRoutes(plan.Routes))
	recount := vrp.RecountEach(p.Full, plan, loop, func(k int, eval *vrp.RouteEval) {
		if eval.Holds() { // or the plan fails its check
			list.fill(k, eval)
		}
	})
	if err := recount.Err(); err != nil {
		return nil, fmt.Errorf("internal error: the plan fails its check: %w", err)
	}
	r := newResult(p, plan.Unserved)
	r.Score, r.Certificate = p.ForMethods.Score(plan), certificate
	switch direct := directWay(p); {
	case direct == nil:
		list.addTo(r)
	case direct.Holds():
		list = newRouteList(p, []vrp.Route{{Length: direct.Cost}}, []int{1})
		list.fill(0, direct)
		list.addTo(r)
		if r.Optimal {
			r.LowerBound = new(r.Cost)
		}
	default:
		newRouteList(p, nil, nil).addTo(r)
		r.Certificate = result.Certificate{}
		warnings.Add("there is no route, as the way from the start to the end is missing or breaks a limit")
	}
	r.Cost += r.MissedPrizes
	r.Unserved = listUnserved(p, plan.Unserved, recount.Closest, &warnings)
	warnOfPrizes(p, plan, &warnings)
	r.Changes, warnings = listChanges(p, plan.Routes), append(warnings, p.Remarks...)
	if len(plan.Routes) > 1 && p.IsShort && !p.AsNeeded {
		lack := "the cost table lacks legs"
		if p.Places.In.Refuel != nil {
			lack = "the refuelling fields do not join all stops"
		} else if p.Places.In.Roads != nil {
			lack = "turn restrictions leave no way between some stops"
		}
		warnings.Add("%s, and the round trip found passes the depot on its way", lack)
	}
	r.Warnings = warnings.Clone()
	return r, nil
}

// newResult returns one without routes.
func newResult(p *build.Problem, unserved []vrp.Unserved) *result.Result {
	places := p.Places
	r := &result.Result{
		Input: places.In, Metric: places.Metric, Unit: places.Unit, CostUnit: p.CostUnit(), Priced: p.Priced,
		Detailed: p.Detailed, Itemised: p.Itemised, HasDays: p.Features.Has(vrp.Days), Kinds: p.Kinds,
		Columns: p.Columns, Clock: p.Clock, Depot: places.Row(p.Depot), MissedPrizes: p.MissedPrizes(unserved),
	}
	for _, depot := range p.Depots {
		r.Depots = append(r.Depots, places.Row(depot))
	}
	lock := func(stop int32) {
		r.Lock(places.Row(site.Place(stop)), p.ShipmentID(stop))
	}
	for stop := range p.Held {
		lock(stop)
	}
	for _, left := range unserved {
		if p.IsTakenOut(left.Stop) {
			lock(left.Stop)
		}
	}
	return r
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
		if p.IsTakenOut(stop.Stop) {
			all = append(all, result.Unserved{Row: row, Shipment: p.ShipmentID(stop.Stop), Reason: build.TakenOut})
			continue
		}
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

// warnOfPrizes speaks up where no stop is served for its prize: another goal comes first, or prizes are so small beside
// the lengths that they were hardly meant in their unit.
func warnOfPrizes(p *build.Problem, plan *vrp.Plan, warnings *say.Warnings) {
	isNotWorth := func(left vrp.Unserved) bool { return left.Reason == vrp.NotWorth }
	switch {
	case len(plan.Routes) > 0 || !slices.ContainsFunc(plan.Unserved, isNotWorth):
	case p.GoalBeforePrizes() != "":
		warnings.Add("no stop has to be served, and %s; give the stops priorities in place of prizes",
			p.GoalBeforePrizes())
	default:
		warnings.Add("no prize pays for the way to it; to collect the most within the limits, " +
			"give the option cost-per-distance as 0")
	}
}
