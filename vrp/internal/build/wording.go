package build

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"geotour/vrp"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
)

// wording puts a violation into the user's terms.
type wording struct {
	// broken says what a route does. With a heading, all such violations of a route are listed after that.
	heading string
	broken  func(b breach) string
	// obstacle says why a stop cannot be served even on a route of its own. If nil, broken does.
	obstacle func(b breach) string
	// closest, if not nil, picks the group whose figures explain that best, given that all have this obstacle.
	closest func(b breach) int
}

// breach is a rule that a route breaks.
type breach struct {
	*Problem
	group  *Group
	number int // of the group
	stops  []int32
	eval   *vrp.RouteEval
	at     int // as in the vrp.Violation
}

// nameAt names the place where a leg begins, or where the last one ends.
func (b breach) nameAt(leg int) string {
	switch {
	case leg == 0:
		return b.Places.Name(b.group.Start)
	case leg > len(b.stops):
		return b.Places.Name(b.group.End)
	case b.stops[leg-1] == vrp.Reload:
		return b.Places.Name(site.Place(b.vehicle().ReloadsAt()))
	}
	return b.Name(b.stops[leg-1])
}

// Name returns a stop's id in quotes, with the shipment that it is an end of.
func (m *Model) Name(stop int32) string {
	name := m.Places.Name(site.Place(stop))
	switch shipment, isDelivery := m.ShipmentAt(stop); {
	case isDelivery:
		return fmt.Sprintf("%s (delivery of %q)", name, m.ShipmentID(stop))
	case shipment >= 0:
		return fmt.Sprintf("%s (pickup of %q)", name, m.ShipmentID(stop))
	}
	return name
}

func (b breach) vehicle() *vrp.Vehicle { return &b.Full.Fleet.Vehicles[b.number] }

// today returns the day that a violation is on, for the rules that hold on each.
func (b breach) today() (today vrp.Day) {
	for day := range b.eval.Days() {
		if day.First/2 <= b.at {
			today = day
		}
	}
	return today
}

func (b breach) stopsToday() []int32 { return b.stops[b.today().First/2 : b.today().Until/2] }

func (b breach) onDay() string {
	if b.vehicle().LaterShifts == nil {
		return ""
	}
	return fmt.Sprint(" on day ", b.DayAt(b.number, b.today().Start))
}

// way names the route to a single stop.
func (b breach) way() string {
	if b.group.Start == b.group.End {
		return "the trip there and back"
	}
	return "the trip"
}

func (m *Model) wordingOf(reason vrp.Reason) wording {
	for _, rule := range m.rules {
		if w, found := rule.wordings[reason]; found {
			return w
		}
	}
	return wording{}
}

// Broken says what a route does that breaks one rule, in phrases that follow its name.
func (p *Problem) Broken(reason vrp.Reason, route vrp.Route, eval *vrp.RouteEval) (phrases []string) {
	w := p.wordingOf(reason)
	b := breach{Problem: p, group: &p.Groups[route.Vehicle], number: route.Vehicle, stops: route.Stops, eval: eval}
	for _, violation := range eval.Violations {
		if violation.Rule == reason {
			b.at = violation.At
			phrases = append(phrases, w.broken(b))
		}
	}
	if w.heading != "" && phrases != nil {
		return []string{w.heading + say.Some(slices.Compact(phrases))}
	}
	return slices.Compact(phrases)
}

// Breach words one violation as Broken does, and returns the index of the stop that it belongs to: for a rule of a
// whole day or route the last one, and for a load the first that does not fit.
func (p *Problem) Breach(violation vrp.Violation, route vrp.Route, eval *vrp.RouteEval) (at int, phrase string) {
	b := breach{Problem: p, group: &p.Groups[route.Vehicle], number: route.Vehicle, stops: route.Stops, eval: eval}
	b.at, at = violation.At, violation.At
	switch violation.Rule {
	case vrp.TooHeavy:
		at = b.firstTooHeavy()
	case vrp.TooMany, vrp.TooFar, vrp.PastShift, vrp.TooLong, vrp.NoBreak, vrp.TooManyReloads, vrp.OnlyCollects:
		at = b.today().Until/2 - 1
	default:
	}
	w := p.wordingOf(violation.Rule)
	return max(min(at, len(route.Stops)-1), 0), w.heading + w.broken(b)
}

// firstTooHeavy returns the stop that overloads the vehicle, or the first whose delivery has no room at the depot.
func (b breach) firstTooHeavy() int {
	fleet, capacity := b.Full.Fleet, b.vehicle().Capacity[b.at]
	for leg, load := range fleet.Aboard(b.at, b.stops) {
		if load <= capacity {
			continue
		}
		if leg > 0 && b.stops[leg-1] != vrp.Reload {
			return leg - 1
		}
		last := leg + slices.Index(append(slices.Clone(b.stops[leg:]), vrp.Reload), vrp.Reload)
		for last > leg && load > capacity {
			if last--; !fleet.IsShipped(int(b.stops[last])) {
				load -= fleet.Demand[b.at][b.stops[last]]
			}
		}
		return last
	}
	return 0
}

// alone returns the first rule that a group breaks by serving a single stop, or its shipment.
func (p *Problem) alone(group int, stop int32) (wording, breach) {
	b := breach{Problem: p, group: &p.Groups[group], number: group}
	b.stops, b.eval = p.Full.RouteFor(group, int(stop))
	b.at = b.eval.Violation().At
	return p.wordingOf(b.eval.Violation().Rule), b
}

// NoRoomFound is the reason of a stop that a search could not fit in.
const NoRoomFound = "no room found: a vehicle could serve it alone, but not beside the other stops"

// Explain says why a stop is unserved, with the figures of the group of vehicles that comes closest to serving it.
func (p *Problem) Explain(left vrp.Unserved, group int) string {
	switch {
	case left.Reason == vrp.NoRoom:
		return NoRoomFound
	case left.Reason == vrp.NotWorth && p.GoalBeforePrizes() != "":
		return "not worth it: its prize does not pay, or the routes have no room, as " + p.GoalBeforePrizes()
	case left.Reason == vrp.NotWorth:
		return fmt.Sprintf("not worth it: it would cost more than its prize of %s, "+
			"or than the stops that have the room",
			say.Number(p.prizes[p.Full.Fleet.RequestOf(int(left.Stop)).First]))
	case left.Reason == vrp.NoWay && p.Places.In.Refuel != nil && p.Places.OfKinds == nil:
		return "within the leg range only other stops lead to it, and no route found passes them in turn; " +
			"add stops to the refuelling fields"
	case left.Reason == vrp.NoWay && p.IsShort:
		return "it has no leg from or to the depot, and no way through other stops was found"
	}
	w, b := p.alone(group, left.Stop)
	if w.closest != nil {
		w, b = p.alone(w.closest(b), left.Stop)
	}
	if w.obstacle == nil {
		w.obstacle = func(b breach) string { return "its route " + w.heading + w.broken(b) }
	}
	switch reason, v := "impossible even alone, because "+w.obstacle(b), b.group.rows[0]; {
	case len(p.Groups) == 1, !p.Counted && len(p.vehicles) == 1:
		return reason
	case v.name != "":
		return fmt.Sprintf("%s (vehicle %d, %q; no other can serve it either)", reason, v.first, v.name)
	case p.Counted:
		return fmt.Sprintf("%s (vehicle %d; no other can serve it either)", reason, v.first)
	default:
		return fmt.Sprintf("%s (from %s; no other depot can serve it either)", reason, b.nameAt(0))
	}
}

// Beyond names the job's features that a method does not support, with their options.
func (m *Model) Beyond(supported vrp.Features) string {
	missing, options := m.Features&^supported, map[vrp.Features]string{}
	var implied vrp.Features
	for _, rule := range m.rules {
		maps.Copy(options, rule.options)
		for feature := range missing.Each() {
			implied |= rule.implies[feature]
		}
	}
	var names []string
	for feature := range (missing &^ implied).Each() {
		names = append(names, feature.String()+" ("+options[feature]+")")
	}
	return strings.Join(names, ", ")
}

// GoalBeforePrizes names the goal that ranks above the cost and its prizes, if there is one.
func (p *Problem) GoalBeforePrizes() string {
	switch f := p.Full.Fleet; {
	case f.FewestVehicles:
		return "the fewest vehicles come before any prize"
	case f.Balance:
		return "balance comes before any prize"
	default:
		return ""
	}
}
