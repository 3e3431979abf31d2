package solve

import (
	"fmt"

	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
)

const noPosition = "it has no position"

// explain says why a stop is unserved, with the figures of the group of vehicles that comes closest to serving it.
func (s *statement) explain(left vrp.Unserved, group int) string {
	switch {
	case left.Reason == vrp.NoRoom:
		return "no room found: a vehicle could serve it alone, but not beside the other stops"
	case left.Reason == vrp.NoWay && s.fields != nil:
		return "within the leg range only other stops lead to it, and no route found passes them in turn; add stops to the refuelling fields"
	case left.Reason == vrp.NoWay && s.problem.Fleet == nil:
		return "it has no leg from or to the depot, and no way through other stops was found"
	}
	if left.Reason == vrp.TooHeavy { // for all vehicles, so name the largest
		kind := s.rules.Evaluate(group, []int32{left.Stop}).Violation().At
		for k := range s.groups {
			if s.groups[k].capacity[kind] > s.groups[group].capacity[kind] {
				group = k
			}
		}
	}
	reason := "impossible even alone, because " + s.obstacle(group, left.Stop)
	if len(s.groups) == 1 {
		return reason
	}
	v := &s.vehicles[s.groups[group].rows[0]]
	switch {
	case v.name != "":
		return fmt.Sprintf("%s (vehicle %d, %q; no other can serve it either)", reason, v.first, v.name)
	case s.counted:
		return fmt.Sprintf("%s (vehicle %d; no other can serve it either)", reason, v.first)
	default:
		return fmt.Sprintf("%s (from %s; no other depot can serve it either)", reason, s.name(v.start))
	}
}

// shiftEnd says when a shift ends, and why if the cause is a depot's window.
func (s *statement) shiftEnd(g *group) string {
	if s.vehicles[g.rows[0]].cutShort {
		return phrase(s.clock, g.hours.Closes) + ", when the window of " + s.name(g.end) + " closes"
	}
	return phrase(s.clock, g.hours.Closes)
}

func (s *statement) obstacle(group int, stop int32) string {
	g, trip := &s.groups[group], s.rules.Evaluate(group, []int32{stop})
	way := "the trip there and back"
	if g.start != g.end {
		way = "the trip"
	}
	broken := trip.Violation()
	switch broken.Rule {
	case vrp.TooHeavy:
		return fmt.Sprintf("its demand of %s%s is over the capacity of %s", say.Number(inLoadUnits(trip.Load[broken.At])), s.ofKind(broken.At),
			say.Number(inLoadUnits(g.capacity[broken.At])))
	case vrp.TooFar:
		return fmt.Sprintf("%s, %.3f %s, is over the limit of %s %[3]s", way, s.inUnit(trip.Length), s.Unit, say.Number(g.maxLength))
	case vrp.TooLate:
		return fmt.Sprintf("its window closes at %s, and a vehicle that leaves at %s arrives at %s",
			phrase(s.clock, s.windows[stop].Closes), phrase(s.clock, trip.Leave), phrase(s.clock, trip.Arrive[0]))
	case vrp.PastShift:
		return fmt.Sprintf("the route would end at %s, and the shift ends at %s", phrase(s.clock, trip.Return), s.shiftEnd(g))
	case vrp.TooLong:
		return fmt.Sprintf("%s takes %s minutes with the service, over the limit of %s", way,
			figure(calendar.InMinutes(trip.Return-trip.Leave)), figure(calendar.InMinutes(g.maxDuration)))
	default:
		if broken.At == 0 {
			return "there is no way to it from " + s.name(g.start)
		}
		return "there is no way from it to " + s.name(g.end)
	}
}
