package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/build"
	"geotour/vrp/result"
)

// countedRoute is a route of a given plan, with the messages on the rules that it breaks.
type countedRoute struct {
	vrp.Route
	number int
	eval   *vrp.RouteEval
	broken []string
}

// AsItStands reports a given plan whatever rules it breaks, without the stops that have left the input.
func AsItStands(ctx context.Context, p *build.Problem, given input.GivenPlan) (*result.Result, error) {
	c := &checker{Problem: p}
	if err := cmp.Or(c.check(ctx, given), c.checkSomeRemain("the plan")); err != nil {
		return nil, err
	}
	c.warnOfGone("plan")
	if direct := directWay(p); direct != nil && direct.Holds() && c.counted == nil {
		c.counted = []countedRoute{{Route: vrp.Route{Length: direct.Cost}, number: 1, eval: direct}}
	}
	var routes []vrp.Route
	var numbers []int
	for _, route := range c.counted {
		routes, numbers = append(routes, route.Route), append(numbers, route.number)
	}
	list, r, isWhole := newRouteList(p, routes, numbers), newResult(p, c.plan.Unserved), true
	for k, route := range c.counted {
		list.fill(k, route.eval)
		list.routes[k].Broken, list.routes[k].BrokenAt = route.broken, c.breachesOn(route)
		if slices.Max(route.eval.Legs) >= geo.Unreachable {
			blankFigures(&list.routes[k], route)
			isWhole = false
		}
	}
	list.addTo(r)
	if r.Cost += r.MissedPrizes; !isWhole {
		r.Cost, r.Length = math.NaN(), math.NaN()
	}
	r.Unserved = c.left
	for k := range r.Unserved {
		if left := &r.Unserved[k]; left.Shipment == "" {
			left.Broken = cmp.Or(left.Broken, c.misfits.byRow[left.Row])
		}
	}
	slices.SortStableFunc(r.Unserved, func(a, b result.Unserved) int { return cmp.Compare(a.Row, b.Row) })
	r.Verdict, r.Changes = c.verdict, c.edits
	r.Verdict.Warnings = append(c.warnings, r.Verdict.Warnings...)
	return r, nil
}

// breachesOn returns the rules that a route breaks, by the order of the stop that each belongs to.
func (c *checker) breachesOn(route countedRoute) map[int][]string {
	at := map[int][]string{}
	add := func(k int, text string) {
		if !slices.Contains(at[k+1], text) {
			at[k+1] = append(at[k+1], text)
		}
	}
	for _, violation := range route.eval.Violations {
		k, phrase := c.Breach(violation, route.Route, route.eval)
		add(k, fmt.Sprint("route ", route.number, " ", phrase))
	}
	for k, stop := range route.Stops {
		if text := c.misfits.byStop[stop]; text != "" {
			add(k, text)
		}
	}
	return at
}

// blankFigures takes from a route what a leg that cannot be travelled leaves unknown.
func blankFigures(route *result.Route, from countedRoute) {
	blank, at := math.NaN(), 0
	route.Length, route.Cost, route.TravelTime = blank, blank, blank
	route.Departure, route.Return, route.Duration = blank, blank, blank
	route.Hops = nil // with their times; the landings are added later
	for k := range route.Times {
		route.Times[k] = result.StopTimes{Arrival: blank, Wait: blank, Departure: blank}
	}
	for leg, cost := range from.eval.Legs {
		if cost >= geo.Unreachable {
			route.Legs[at] = blank
		}
		if leg < len(from.Stops) && from.Stops[leg] != vrp.Reload {
			at++
		}
	}
	var distance float64
	for k := range route.Listed {
		v := &route.Listed[k]
		if v.Order > 0 && from.eval.Legs[v.Order-1] >= geo.Unreachable {
			v.Leg = blank
		}
		distance += v.Leg
		v.Distance, v.Arrival, v.Wait, v.Departure = distance, blank, blank, blank
	}
}
