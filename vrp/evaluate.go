package vrp

import (
	"cmp"
	"iter"
	"slices"

	"geotour/geo"
)

// RouteEval is a route, worked out stop by stop.
type RouteEval struct {
	// Legs and Lengths have one value for the way to each stop, then one for the way to the end. They differ
	// only if the fleet has Lengths.
	Legs, Lengths []geo.Cost
	Cost, Length  geo.Cost // their sums
	// By kind: what its stops ask for, and the most that is on board.
	Load, Peak []Load

	// A route with a leg that cannot be travelled has no times.
	Leave, Return Time
	Duty          Time   // from the one to the other, without the nights
	Arrive, Begin []Time // at each stop; it waits in between
	// Depart has the beginning of each leg. It is nil if that is always the end of the service before.
	Depart []Time
	Pauses []Pause // the breaks and nights, in their order
	// Landings, if not nil, has by leg those at which the vehicle may pause.
	Landings [][]TimedLanding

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
	fleet     *Fleet
	vehicle   *Vehicle
	number    int // of the vehicle
	stops     []int32
	mayMatter func(cost, leastPrice geo.Cost) bool // or nil
}

// valuesOn yields the position and the value of each stop of a walk. It yields none if no place has a value.
func valuesOn[T any](r walk, byPlace []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for k := 0; byPlace != nil && k < len(r.stops); k++ {
			if r.stops[k] != Reload && !yield(k, byPlace[r.stops[k]]) {
				return
			}
		}
	}
}

func exceeds[T ~int | ~int64](sum, limit T) bool { return limit > 0 && sum > limit }

// PlaceAt returns where a leg of the vehicle's way through some stops begins, or where the last one ends.
func (v *Vehicle) PlaceAt(stops []int32, leg int) int {
	switch {
	case leg == 0:
		return v.Start
	case leg > len(stops):
		return v.End
	case stops[leg-1] == Reload:
		return v.ReloadsAt()
	default:
		return int(stops[leg-1])
	}
}

func (r *walk) place(leg int) int { return r.vehicle.PlaceAt(r.stops, leg) }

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

func (p *Problem) walk(vehicle int, stops []int32) walk {
	return walk{fleet: p.Fleet, vehicle: &p.Fleet.Vehicles[vehicle], number: vehicle, stops: stops}
}

// appendPlaces appends where each leg ends. Place 0 stands in for Nowhere.
func (r *walk) appendPlaces(places []int32) []int32 {
	for leg := range len(r.stops) + 1 {
		places = append(places, int32(max(r.place(leg+1), 0)))
	}
	return places
}

// clearOpenLegs undoes what place 0 has done to the legs from and to Nowhere.
func (r *walk) clearOpenLegs(legs []geo.Cost) {
	for leg := 0; min(r.vehicle.Start, r.vehicle.End) == Nowhere && leg < len(legs); leg++ {
		if r.place(leg) == Nowhere || r.place(leg+1) == Nowhere {
			legs[leg] = 0
		}
	}
}

// check takes the Legs as given, and works out all else. It has a line for each file of rules.
func (e *RouteEval) check(r walk) {
	e.Cost, e.Length = 0, 0
	e.Violations = e.Violations[:0]
	e.takeHops(r)
	e.checkSkills(r)
	e.checkLocks(r)
	e.checkLoad(r)
	e.checkShipments(r)
	if e.checkLength(r) {
		e.checkTime(r)
	}
	if len(e.Violations) > 1 {
		slices.SortStableFunc(e.Violations, func(a, b Violation) int { return cmp.Compare(a.Rule, b.Rule) })
	}
}

// Evaluate works out the route of one of the fleet's Vehicles through some stops.
func (p *Problem) Evaluate(vehicle int, stops []int32) *RouteEval {
	return p.EvaluateIf(vehicle, stops, nil)
}

// EvaluateIf is Evaluate for one of many routes. It makes do with the searches' quick timetable unless the route keeps
// the other rules, and may matter at its cost and the least price that it could have.
func (p *Problem) EvaluateIf(vehicle int, stops []int32, mayMatter func(cost, leastPrice geo.Cost) bool) *RouteEval {
	e, r := p.newEval(len(stops)), p.walk(vehicle, stops)
	r.mayMatter = mayMatter
	places := make([]int32, 1, len(stops)+2)
	places[0] = int32(max(r.vehicle.Start, 0))
	places = r.appendPlaces(places)
	p.Costs.Legs(places[:len(e.Legs)], places[1:], e.Legs)
	r.clearOpenLegs(e.Legs)
	e.check(r)
	return e
}

func (p *Problem) newEval(stops int) *RouteEval {
	kinds := len(p.Fleet.Demand)
	times, loads := make([]Time, 2*stops), make([]Load, 2*kinds)
	return &RouteEval{
		Legs: make([]geo.Cost, stops+1), Load: loads[:kinds:kinds], Peak: loads[kinds:],
		Arrive: times[:stops:stops], Begin: times[stops:],
	}
}

// Alone says why no vehicle of the fleet can serve a stop's request on a route of its own, or None if one can. The
// vehicle is the first that can, or else the first of those that pass the most rules. A backhaul need not have company.
func (p *Problem) Alone(stop int) (reason Reason, vehicle int) {
	stops := p.Fleet.RequestOf(stop).Stops()
	e := p.newEval(len(stops))
	if len(stops) > 1 {
		e.Legs[1] = p.Costs.Cost(int(stops[0]), int(stops[1]))
	}
	for k := range p.Fleet.Vehicles {
		r := p.walk(k, stops)
		e.Legs[0], e.Legs[len(stops)] = r.cost(p.Costs, 0), r.cost(p.Costs, len(stops))
		e.check(r)
		rule := e.Violation().Rule
		if !e.mayBeAlone() && len(stops) > 1 && r.vehicle.MayReload() {
			_, route := p.RouteFor(k, stop)
			rule = route.Violation().Rule
		}
		if rule == None || rule == OnlyCollects {
			return None, k
		}
		if rule > reason {
			reason, vehicle = rule, k
		}
	}
	return reason, vehicle
}

// mayBeAlone is Holds for the route of one request.
func (e *RouteEval) mayBeAlone() bool { return e.Holds() || e.Violation().Rule == OnlyCollects }

// RouteFor returns a vehicle's route for a stop's request alone. It returns to the depot between the ends of a shipment
// if it then keeps more rules or ends sooner, as where it has to spend a night there.
func (p *Problem) RouteFor(vehicle, stop int) ([]int32, *RouteEval) {
	stops := p.Fleet.RequestOf(stop).Stops()
	direct := p.Evaluate(vehicle, stops)
	if direct.mayBeAlone() || len(stops) == 1 || !p.Fleet.Vehicles[vehicle].MayReload() {
		return stops, direct
	}
	apart := []int32{stops[0], Reload, stops[1]}
	e := p.Evaluate(vehicle, apart)
	order := cmp.Or(cmp.Compare(e.Violation().Rule, direct.Violation().Rule), cmp.Compare(direct.Return, e.Return))
	if e.mayBeAlone() || order > 0 {
		return apart, e
	}
	return stops, direct
}

// UnservedReason returns the reason that a fleet's plan gives for leaving a stop out, unless that is NotChosen.
func (p *Problem) UnservedReason(stop int) Reason {
	reason, _ := p.Alone(stop)
	return p.Fleet.reasonFor(stop, reason)
}
