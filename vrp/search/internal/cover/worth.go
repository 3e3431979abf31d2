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

// average returns the worth of one grain of its stops.
func (a worth) average() worth { return worth{priority: a.priority / max(a.stops, 1), stops: 1} }

// judge reads covers as plans.
type judge struct {
	*graph
	limited   bool // more than a missing leg can rule a route out
	timed     bool
	misplaced []int32 // stops of the last cover
	legs      []leg   // by node

	// Covers and routes are numbered as they are weighed. These have the last that a group or a node has been in.
	cover, route       int64
	groupSeen, routeOf []int64
	busyAt             []vrp.Time // by end of a shipment: its tally's, once it is served
}

func newJudge(g *graph) judge {
	timed := g.problem.Features().Has(vrp.TimeLimits)
	unknown := slices.Repeat([]leg{{to: -1}}, len(g.places))
	return judge{
		graph: g, limited: isLimited(g.problem), timed: timed, legs: unknown,
		groupSeen: make([]int64, g.problem.Costs.Len()), routeOf: make([]int64, g.nodes()),
		busyAt: make([]vrp.Time, g.nodes()),
	}
}

// isLimited reports whether a cycle of legs that exist may still break a rule.
func isLimited(p *vrp.Problem) bool {
	endsElsewhere := func(v vrp.Vehicle) bool { return v.End != p.Fleet.Vehicles[0].End }
	return !p.Features().Within(vrp.AnyOrder) || slices.ContainsFunc(p.Fleet.Vehicles, endsElsewhere)
}

// weigh returns the worth of the stops on a cover's routes, and of those that the routes have too many.
func (j *judge) weigh(next []int32) (served, excess worth) {
	var t tally
	j.misplaced = j.misplaced[:0]
	j.cover++
	for vehicle := int32(0); j.isVehicle(vehicle); vehicle = j.afterTrips(vehicle) {
		j.tallyOf(&t, next, vehicle)
		served = served.plus(t.worth, 1)
		excess = excess.plus(j.excess(&t, j.vehicle(vehicle)), 1)
	}
	return served, excess
}

// worthBut returns the worth of the stops that are not given up.
func (j *judge) worthBut(givenUp []bool) (w worth) {
	j.cover++
	for stop := len(j.trips); stop < len(j.places); stop++ {
		if group := j.problem.Fleet.GroupOf(int(j.places[stop])); !givenUp[stop] && j.groupSeen[group] != j.cover {
			w, j.groupSeen[group] = w.plus(j.rules[stop].worth, grain), j.cover
		}
	}
	return w
}

// costOf returns about the sum of the routes' prices.
func (j *judge) costOf(next []int32) (sum geo.Cost) {
	for vehicle := range int32(len(j.trips)) {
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

// scoreOf returns about a cover's score, less that of serving no stop.
func (j *judge) scoreOf(next []int32) vrp.Score {
	score := vrp.Score{Cost: j.costOf(next)}
	for vehicle := range int32(len(j.trips)) {
		for stop := next[vehicle]; !j.isVehicle(stop); stop = next[stop] {
			loss := &j.rules[stop].loss
			score.Locked -= loss.Locked
			score.Priority -= loss.Priority
			score.Unserved -= loss.Unserved
			score.Cost -= loss.Cost
		}
	}
	return score
}

// quickly lets an evaluation make do with the searches' timetable.
func quickly(_, _ geo.Cost) bool { return false }

// breaches is the exact test of a cover. It counts the rules that its routes break.
func (j *judge) breaches(next []int32) (count int64) {
	if !j.limited {
		return 0
	}
	for _, r := range j.routesOf(next) {
		count += int64(len(j.problem.EvaluateIf(r.Vehicle, r.Stops, quickly).Violations))
	}
	return count
}
