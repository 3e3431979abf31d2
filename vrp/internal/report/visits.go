package report

import (
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// itinerary lists the visits and pauses of a route, leg by leg.
type itinerary struct {
	*build.Problem
	route  *result.Route
	from   vrp.Route
	eval   *vrp.RouteEval
	days   []int       // by step
	aboard [][]float64 // by leg
	pauses []vrp.Pause // that are still ahead
	last   result.Visit
	served int // stops so far
}

func itemise(route *result.Route, p *build.Problem, from vrp.Route, eval *vrp.RouteEval) {
	legs := len(eval.Legs)
	it := &itinerary{Problem: p, route: route, from: from, eval: eval, pauses: eval.Pauses}
	for day := range eval.Days() {
		it.days = append(it.days, slices.Repeat([]int{p.DayAt(from.Vehicle, day.Start)}, day.Until-day.First)...)
	}
	for range legs + 1 {
		it.aboard = append(it.aboard, make([]float64, len(p.Kinds)))
	}
	for kind := range p.Kinds {
		for leg, load := range p.Full.Fleet.Aboard(kind, from.Stops) {
			it.aboard[leg][kind] = build.InLoadUnits(load)
		}
	}
	it.last = result.Visit{
		Row: route.Depot, Role: result.Depot, IsDepot: true, Day: it.dayAt(eval.Leave), Arrival: route.Departure,
		Departure: route.Departure, Loads: make([]float64, len(p.Kinds)), Aboard: it.aboard[0],
	}
	if route.Listed = []result.Visit{}; route.Depot != vrp.Nowhere {
		route.Listed = append(route.Listed, it.last)
	}
	var distance geo.Cost
	for leg := range legs {
		distance += eval.Lengths[leg]
		it.addLeg(leg, p.InUnit(distance))
	}
}

func (it *itinerary) rowAt(leg int) int {
	return it.Places.Row(site.Place(it.Full.Fleet.Vehicles[it.from.Vehicle].PlaceAt(it.from.Stops, leg)))
}

// addLeg adds the visit at its end, and the pauses before that.
func (it *itinerary) addLeg(leg int, distance float64) {
	minutes, before := calendar.InMinutes, it.last
	v := result.Visit{
		Row: it.rowAt(leg + 1), Role: result.Depot, IsDepot: true, Order: leg + 1, Day: it.days[2*leg],
		Leg: it.InUnit(it.eval.Lengths[leg]), Distance: distance, Arrival: it.route.Return, Departure: it.route.Return,
		Loads: before.Loads, Load: before.Load, Aboard: it.aboard[leg+1],
	}
	it.addPauses(2*leg, before, false)
	it.addLandings(leg)
	if leg == len(it.from.Stops) {
		if v.Row != vrp.Nowhere {
			it.route.Listed = append(it.route.Listed, v)
		}
		return
	}
	stop, arrive, begin := it.from.Stops[leg], it.eval.Arrive[leg], it.eval.Begin[leg]
	v.IsDepot, v.Arrival = false, minutes(arrive)
	isOvernight := stop == vrp.Reload && slices.ContainsFunc(it.pauses, func(p vrp.Pause) bool {
		return p.IsNight && int(p.Step) == 2*leg+1
	})
	if isOvernight { // it takes no time, and the rest follows it
		v.Role, v.Node, v.Departure = result.Reload, v.Row, v.Arrival
	} else {
		arrived := v
		arrived.Order, arrived.Departure, arrived.Aboard = before.Order, v.Arrival, before.Aboard
		it.addPauses(2*leg+1, arrived, true)
		v.Day, v.Wait = it.days[2*leg+1], minutes(begin-arrive)
		it.serve(&v, leg)
	}
	it.route.Listed, it.last = append(it.route.Listed, v), v
}

// serve says what is done at the end of a leg.
func (it *itinerary) serve(v *result.Visit, leg int) {
	fleet, stop, begin := it.Full.Fleet, it.from.Stops[leg], it.eval.Begin[leg]
	if stop == vrp.Reload {
		loading := fleet.Vehicles[it.from.Vehicle].ReloadTime
		if len(it.pauses) == 0 || int(it.pauses[0].Step) > 2*leg+2 || it.pauses[0].Landing > 0 {
			begin = it.eval.Depart[leg+1] - loading // it may wait for a release
		}
		v.Role, v.Node = result.Reload, v.Row
		v.Wait, v.Departure = calendar.InMinutes(begin-it.eval.Arrive[leg]), calendar.InMinutes(begin+loading)
		return
	}
	switch shipment, isDelivery := it.ShipmentAt(stop); {
	case isDelivery:
		v.Role = result.Delivery
	case shipment >= 0:
		v.Role = result.Pickup
	default:
		v.Role = result.Stop
	}
	v.Node, v.Shipment = it.Node(stop), it.ShipmentID(stop)
	v.Departure = calendar.InMinutes(begin + fleet.ServiceOf(int(stop)))
	if v.Loads = it.route.Served[it.served*len(it.Kinds):][:len(it.Kinds)]; len(v.Loads) > 0 {
		v.Load = v.Loads[0]
	}
	it.served++
}

// addPauses adds those up to a step. They are spent where a visit has left the vehicle, or on the road from there.
func (it *itinerary) addPauses(step int, at result.Visit, hasArrived bool) {
	for ; len(it.pauses) > 0 && int(it.pauses[0].Step) <= step && it.pauses[0].Landing == 0; it.pauses = it.pauses[1:] {
		p, begin := it.pauses[0], calendar.InMinutes(it.pauses[0].Begin)
		v := result.Visit{
			Row: at.Row, Role: result.Break, Order: at.Order, Day: it.dayAt(p.Begin), Distance: at.Distance,
			Arrival: at.Departure, Departure: calendar.InMinutes(p.End),
			Loads: at.Loads, Load: at.Load, Aboard: at.Aboard,
		}
		if p.IsNight {
			v.Role = result.Rest
		}
		if leg := step / 2; p.Driven > 0 {
			share := float64(p.Driven) / float64(it.Full.Fleet.DriveOn(it.from, it.eval, leg))
			v.Row, v.Arrival = vrp.Nowhere, begin
			v.OnRoad = &result.OnRoad{From: at.Row, To: it.rowAt(leg + 1), Share: share}
		}
		v.Wait, at.Departure = max(begin-v.Arrival, 0), v.Departure
		if v.OnRoad != nil || v.Row != vrp.Nowhere { // and not before a route that begins anywhere
			pause := result.Pause{Visit: v, Before: len(it.route.Listed), HasArrived: hasArrived}
			it.route.Pauses = append(it.route.Pauses, pause)
		}
	}
}

func (it *itinerary) dayAt(moment vrp.Time) int { return it.DayAt(it.from.Vehicle, moment) }

// addLandings says what is done at each landing of a leg, if its timetable knows them.
func (it *itinerary) addLandings(leg int) {
	var hop result.Hop
	for k, landing := range it.eval.LandingsOn(leg) {
		var visits []result.Visit
		now := landing.Arrive
		add := func(role result.Role, begin, end vrp.Time) {
			minutes := calendar.InMinutes
			visits = append(visits, result.Visit{
				Role: role, Day: it.dayAt(begin),
				Arrival: minutes(now), Wait: minutes(begin - now), Departure: minutes(end),
			})
			now = end
		}
		addPauses := func(until vrp.Time) {
			for ; len(it.pauses) > 0; it.pauses = it.pauses[1:] {
				switch p := it.pauses[0]; {
				case int(p.Step) != 2*leg || int(p.Landing) != k+1 || p.End > until:
					return
				case p.IsNight:
					add(result.Rest, p.Begin, p.End)
				default:
					add(result.Break, p.Begin, p.End)
				}
			}
		}
		addPauses(landing.Begin)
		add(result.Refuel, landing.Begin, landing.Begin+landing.Halt)
		addPauses(vrp.Unlimited)
		hop.Landings = append(hop.Landings, result.Landing{Visits: visits})
	}
	if hops := it.route.Hops; hop.Landings != nil {
		it.route.Hops = append(append(hops, make([]result.Hop, len(it.route.Listed)-len(hops))...), hop)
	}
}
