package vrp

import (
	"cmp"

	"geotour/geo"
)

// RouteEval is a route, worked out stop by stop.
type RouteEval struct {
	// Legs and Lengths have one value for the way to each stop, then one for the way to the end. They differ
	// only if the fleet has Lengths.
	Legs, Lengths []geo.Cost
	Cost, Length  geo.Cost // their sums
	Load          []Load   // by kind

	// A route with a leg that cannot be travelled has no times.
	Leave, Return Time
	Arrive, Begin []Time // at each stop; it waits in between

	// Violations are all the rules that the route breaks, in the order of the reasons.
	Violations []Violation
}

// Violation is a rule that a route breaks.
type Violation struct {
	Rule Reason
	At   int // the kind of load for TooHeavy, and else the stop or the leg to it, if the rule is about one
}

// Holds reports whether the route keeps every rule.
func (e *RouteEval) Holds() bool { return len(e.Violations) == 0 }

// Violation returns the first, whose Rule is None if there is none.
func (e *RouteEval) Violation() Violation {
	if e.Holds() {
		return Violation{}
	}
	return e.Violations[0]
}

func (e *RouteEval) violateIf(broken bool, rule Reason, at int) {
	if broken {
		e.Violations = append(e.Violations, Violation{Rule: rule, At: at})
	}
}

// walk is a vehicle's way through some stops.
type walk struct {
	fleet   *Fleet
	vehicle *Vehicle
	stops   []int32
}

// place returns where a leg begins, or where the last one ends.
func (r *walk) place(leg int) int {
	switch {
	case leg == 0:
		return r.vehicle.Start
	case leg > len(r.stops):
		return r.vehicle.End
	default:
		return int(r.stops[leg-1])
	}
}

// inTable looks a leg up. It returns the usual value if there is no table.
func (r *walk) inTable(table *geo.Table, leg int, usual geo.Cost) geo.Cost {
	if table == nil {
		return usual
	}
	return r.cost(table, leg)
}

// cost is 0 at an open end.
func (r *walk) cost(costs geo.Costs, leg int) geo.Cost {
	from, to := r.place(leg), r.place(leg+1)
	if from == Nowhere || to == Nowhere {
		return 0
	}
	return costs.Cost(from, to)
}

// check takes the Legs between the stops as given, and works out all else. It has a line for each file of rules.
func (e *RouteEval) check(p *Problem, vehicle int, stops []int32) {
	r := walk{fleet: p.Fleet, vehicle: &p.Fleet.Vehicles[vehicle], stops: stops}
	e.Legs[0] = r.cost(p.Costs, 0)
	e.Legs[len(stops)] = r.cost(p.Costs, len(stops))
	e.Cost, e.Length, e.Violations = 0, 0, e.Violations[:0]
	e.checkSkills(r)
	e.checkLoad(r)
	if e.checkLength(r) {
		e.checkTime(r)
	}
}

// Evaluate works out the route of one of the fleet's Vehicles through some stops.
func (p *Problem) Evaluate(vehicle int, stops []int32) *RouteEval {
	e := p.newEval(len(stops))
	if last := len(stops); last > 1 {
		p.Costs.Legs(stops[:last-1], stops[1:], e.Legs[1:last])
	}
	e.check(p, vehicle, stops)
	return e
}

func (p *Problem) newEval(stops int) *RouteEval {
	times := make([]Time, 2*stops)
	return &RouteEval{
		Legs: make([]geo.Cost, stops+1), Load: make([]Load, len(p.Fleet.Demand)),
		Arrive: times[:stops:stops], Begin: times[stops:],
	}
}

// Alone says why no vehicle of the fleet can serve a stop on a route of its own, or None if one can. The
// vehicle is the first that can, or else the first of those that pass the most rules.
func (p *Problem) Alone(stop int) (reason Reason, vehicle int) {
	e, stops := p.newEval(1), []int32{int32(stop)}
	for k := range p.Fleet.Vehicles {
		e.check(p, k, stops)
		if e.Holds() {
			return None, k
		}
		if rule := e.Violations[0].Rule; rule > reason {
			reason, vehicle = rule, k
		}
	}
	return reason, vehicle
}

// UnservedReason returns the reason that a fleet's plan gives for leaving a stop out.
func (p *Problem) UnservedReason(stop int) Reason {
	reason, _ := p.Alone(stop)
	return cmp.Or(reason, NoRoom)
}
