package cover

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

const (
	// grain is the worth of a stop, so that an excess can be a part of one.
	grain = 16
	// What weighing a cover, adding up its cost and testing it take for each stop, in nodes moved.
	weighWork, costWork, testWork = 3, 4, 40
)

// worth ranks covers, field by field; more is better.
type worth struct{ priority, stops int64 }

func (a worth) beats(b worth) bool {
	return a.priority > b.priority || a.priority == b.priority && a.stops > b.stops
}

func (a worth) plus(b worth, times int64) worth {
	return worth{priority: a.priority + times*b.priority, stops: a.stops + times*b.stops}
}

// judge reads covers as plans.
type judge struct {
	*graph
	limited bool // more than a missing leg can rule a route out
	timed   bool
	legs    []leg // by node
}

func newJudge(g *graph) judge {
	timed := g.problem.Features().Has(vrp.TimeLimits)
	unknown := slices.Repeat([]leg{{to: -1}}, len(g.places))
	return judge{graph: g, limited: isLimited(g.problem), timed: timed, legs: unknown}
}

// isLimited reports whether a cycle of legs that exist may still break a rule.
func isLimited(p *vrp.Problem) bool {
	endsElsewhere := func(v vrp.Vehicle) bool { return v.End != p.Fleet.Vehicles[0].End }
	return !p.Features().Within(vrp.AnyOrder) || slices.ContainsFunc(p.Fleet.Vehicles, endsElsewhere)
}

// weigh returns the worth of the stops on a cover's routes, and of those that the routes have too many.
func (j *judge) weigh(next []int32) (served, excess worth) {
	for vehicle := range int32(len(j.vehicles)) {
		t := j.tallyOf(next, vehicle)
		served = served.plus(t.worth, 1)
		excess = excess.plus(j.excess(&t, j.vehicle(vehicle)), 1)
	}
	return served, excess
}

// worthBut returns the worth of the stops that are not given up.
func (j *judge) worthBut(givenUp []bool) (w worth) {
	for stop := len(j.vehicles); stop < len(j.places); stop++ {
		if !givenUp[stop] {
			w = w.plus(worth{priority: j.problem.Fleet.PriorityOf(int(j.places[stop])), stops: 1}, grain)
		}
	}
	return w
}

// costOf returns about the sum of the routes' prices.
func (j *judge) costOf(next []int32) (sum geo.Cost) {
	for vehicle := range int32(len(j.vehicles)) {
		if j.isVehicle(next[vehicle]) {
			continue
		}
		cost := j.cost(vehicle, next[vehicle])
		for stop := next[vehicle]; !j.isVehicle(stop); stop = next[stop] {
			cost += j.cost(stop, next[stop])
		}
		sum += j.vehicle(vehicle).Price(cost, 0)
	}
	return sum
}

// keepsRules is the exact test of a cover.
func (j *judge) keepsRules(next []int32) bool {
	return !j.limited || !slices.ContainsFunc(j.routesOf(next), func(r vrp.Route) bool {
		return !j.problem.Evaluate(r.Vehicle, r.Stops).Holds()
	})
}
