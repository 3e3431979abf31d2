package solve

import (
	"fmt"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/result"
)

// givenRoute is a route of a GivenPlan. Start and end are rows, or NoRow where the plan names none.
type givenRoute struct {
	vehicle, start, end int
	stops               []int
}

// withoutEnds takes depots off both ends of a route's stops.
func (c *checker) withoutEnds(r givenRoute) givenRoute {
	if len(r.stops) > 0 && c.isDepotRow(r.stops[0]) {
		r.start, r.stops = r.stops[0], r.stops[1:]
	}
	if last := len(r.stops) - 1; last >= 0 && c.isDepotRow(r.stops[last]) {
		r.end, r.stops = r.stops[last], r.stops[:last]
	}
	if last := len(r.stops) - 1; r.start == input.NoRow && last > 1 && r.stops[0] == r.stops[last] {
		c.breaks("route %d starts and ends at %q, which is no depot; give the depots or the fleet that the plan is for", r.vehicle, c.in.ID(r.stops[0]))
	}
	return r
}

func (c *checker) addRoute(given givenRoute) {
	if len(given.stops) == 0 {
		return
	}
	checked, route := result.CheckedRoute{Vehicle: given.vehicle, Loads: make([]float64, len(c.kinds))}, vrp.Route{}
	isCut := false
	for _, row := range given.stops {
		checked.Stops = append(checked.Stops, c.in.ID(row))
		if place, placed := c.place(row); placed {
			route.Stops = append(route.Stops, int32(place))
		}
		isCut = isCut || c.cutOff[row] != ""
	}
	route.Vehicle, checked.Name = c.groupFor(given, route.Stops)
	c.routesOf[route.Vehicle]++
	g, trip := &c.groups[route.Vehicle], c.fit(route.Vehicle, route.Stops)
	route.Length, c.length, checked.Load = trip.Cost, c.length+trip.Length, c.sumLoads(route.Stops, checked.Loads)
	checked.Depot = c.checkEnd(given.vehicle, "start", given.start, g.start)
	checked.End = c.checkEnd(given.vehicle, "end", given.end, g.end)
	if c.checkGaps(given.vehicle, route, trip) && !isCut {
		checked.Length, checked.Cost = new(c.inUnit(trip.Length)), new(c.price(route.Vehicle, trip.Cost))
	}
	if c.isOneWay && c.startsAtFirstRow && trip.Legs[len(route.Stops)] > 0 {
		c.breaks("route %d ends at %q and does not return; give the options start, end or open that the plan was made with",
			given.vehicle, checked.Stops[len(checked.Stops)-1])
	}
	c.wordViolations(given.vehicle, route, trip)
	if checked.Length != nil && c.clock != nil {
		checked.Departure, checked.Return = new(calendar.InMinutes(trip.Leave)), new(calendar.InMinutes(trip.Return))
		checked.Duration = new(calendar.InMinutes(trip.Return - trip.Leave))
	}
	c.plan.Routes, c.verdict.Routes = append(c.plan.Routes, route), append(c.verdict.Routes, checked)
}

// groupFor returns the group and the name of a route's vehicle.
func (c *checker) groupFor(given givenRoute, stops []int32) (group int, name string) {
	if !c.counted {
		return c.bestGroup(given, stops), ""
	}
	if given.vehicle > c.fleetSize {
		c.breaks("route %d has no vehicle, as the fleet has only %d", given.vehicle, c.fleetSize)
		return c.bestGroup(given, stops), ""
	}
	if c.used[given.vehicle]++; c.used[given.vehicle] == 2 {
		c.breaks("vehicle %d has more than one route", given.vehicle)
	}
	v := c.vehicleNumbered(given.vehicle)
	return v.group, v.name
}

// bestGroup prefers vehicles with the ends that a route names, then those that keep the rules, then the cheapest.
func (c *checker) bestGroup(given givenRoute, stops []int32) (best int) {
	if len(c.groups) == 1 {
		return 0
	}
	var fitting []int
	for k := range c.groups {
		if g := &c.groups[k]; (given.start == input.NoRow || given.start == c.row(g.start)) && (given.end == input.NoRow || given.end == c.row(g.end)) {
			fitting = append(fitting, k)
		}
	}
	var least []geo.Cost
	for _, k := range fitting {
		trip := c.fit(k, stops)
		rank := []geo.Cost{geo.Cost(min(len(trip.Violations), 1)), c.rules.Fleet.Vehicles[k].Price(trip.Cost)}
		if least == nil || slices.Compare(rank, least) < 0 {
			best, least = k, rank
		}
	}
	return best
}

// checkEnd compares the row that a plan names as a route's start or end with its vehicle's place, and
// returns the id of that.
func (c *checker) checkEnd(vehicle int, verb string, row, place int) *string {
	if place == vrp.Nowhere {
		if row != input.NoRow {
			c.breaks("route %d %ss at %q, but its %[2]s is open", vehicle, verb, c.in.ID(row))
		}
		return nil
	}
	if row != input.NoRow && row != c.row(place) {
		c.breaks("route %d %ss at %q, but has to %[2]s at %[4]s", vehicle, verb, c.in.ID(row), c.name(place))
	}
	id := c.in.ID(c.row(place))
	return &id
}

// checkGaps reports whether all legs can be travelled.
func (c *checker) checkGaps(vehicle int, route vrp.Route, trip *vrp.RouteEval) bool {
	g := &c.groups[route.Vehicle]
	walk := slices.Concat([]int32{int32(g.start)}, route.Stops, []int32{int32(g.end)})
	var gaps []string
	for _, broken := range trip.Violations {
		if broken.Rule == vrp.NoWay {
			gaps = append(gaps, c.name(int(walk[broken.At]))+" to "+c.name(int(walk[broken.At+1])))
		}
	}
	if gaps != nil {
		c.gap = true
		c.breaks("route %d has legs that cannot be travelled: %s", vehicle, someOf(gaps))
	}
	return gaps == nil
}

// wordViolations says in the user's terms which rules a route breaks, but for the legs that cannot be travelled.
func (c *checker) wordViolations(vehicle int, route vrp.Route, e *vrp.RouteEval) {
	g := &c.groups[route.Vehicle]
	var late []string
	for k, broken := range e.Violations {
		switch at := broken.At; broken.Rule {
		case vrp.NoWay:
		case vrp.TooHeavy:
			c.breaks("route %d carries %s%s, over the capacity of %s",
				vehicle, say.Number(inLoadUnits(e.Load[at])), c.ofKind(at), say.Number(inLoadUnits(g.capacity[at])))
		case vrp.TooMany:
			c.breaks("route %d has %d stops, over the limit of %d", vehicle, len(route.Stops), g.maxStops)
		case vrp.TooFar:
			c.breaks("route %d is %s %s long, over the limit of %s %[3]s",
				vehicle, say.Number(c.inUnit(e.Length)), c.Unit, say.Number(g.maxLength))
		case vrp.TooLate:
			stop := int(route.Stops[at])
			late = append(late, fmt.Sprintf("%s at %s (closes at %s)",
				c.name(stop), phrase(c.clock, e.Arrive[at]), phrase(c.clock, c.windows[stop].Closes)))
			if k+1 == len(e.Violations) || e.Violations[k+1].Rule != vrp.TooLate {
				c.breaks("route %d comes too late to %s", vehicle, someOf(late))
			}
		case vrp.PastShift:
			c.breaks("route %d ends at %s, but its shift ends at %s", vehicle, phrase(c.clock, e.Return), c.shiftEnd(g))
		case vrp.TooLong:
			c.breaks("route %d takes %s minutes, over the limit of %s",
				vehicle, figure(calendar.InMinutes(e.Return-e.Leave)), figure(calendar.InMinutes(g.maxDuration)))
		default:
			c.breaks("route %d %s", vehicle, broken.Rule)
		}
	}
}
