package vrp

import (
	"slices"

	"geotour/geo"
)

// Hops are the legs of vehicles that land to refuel in their own way, or have their own roads. The tables take the
// place of the problem's Costs and of the fleet's tables, which have to be no dearer on any of its legs.
type Hops struct {
	Costs, Times, Lengths, Halts *geo.Table
	// LastLandings, if not nil, has for each leg the index of its last among the Landings, or 0. A vehicle may spend
	// breaks and nights at those, and only its time in the air counts as driving.
	LastLandings *geo.Table
	Landings     []Landing
}

// Landing is a halt on a leg. Legs from one place share those that they have in common.
type Landing struct {
	Before int32 // the index of the one before, or 0
	// Length and Way are from the leg's beginning. The Way is what a Pace applies to.
	Length, Way geo.Cost
	Halt        Time
}

// TimedLanding is one of a route. Its halt follows at Begin.
type TimedLanding struct {
	Landing
	Arrive, Begin Time
}

// legs returns the tables that a vehicle goes by. Without Costs, those are the problem's.
func (f *Fleet) legs(v *Vehicle) Hops {
	if v.Hops != nil {
		return *v.Hops
	}
	return Hops{Times: f.Times, Lengths: f.Lengths, Halts: f.Halts}
}

// takeHops puts a vehicle's own legs in place of the problem's.
func (e *RouteEval) takeHops(r walk) {
	e.Landings = nil
	hops := r.vehicle.Hops
	if hops == nil {
		return
	}
	for leg := range e.Legs {
		e.Legs[leg] = r.cost(hops.Costs, leg)
	}
	if hops.LastLandings == nil {
		return
	}
	e.Landings = make([][]TimedLanding, len(e.Legs))
	for leg := range e.Legs {
		for at := int32(r.cost(hops.LastLandings, leg)); at > 0; at = hops.Landings[at].Before {
			e.Landings[leg] = append(e.Landings[leg], TimedLanding{Landing: hops.Landings[at]})
		}
		slices.Reverse(e.Landings[leg])
	}
}

// LandingsOn returns those of a leg at which the vehicle may pause.
func (e *RouteEval) LandingsOn(leg int) []TimedLanding { return valueAt(e.Landings, leg, nil) }

// DriveOn returns the time of a leg of a route that has been evaluated, without its landings.
func (f *Fleet) DriveOn(route Route, e *RouteEval, leg int) Time {
	r := walk{fleet: f, vehicle: &f.Vehicles[route.Vehicle], stops: route.Stops}
	return r.vehicle.Drive(r.inTable(f.legs(r.vehicle).Times, leg, e.Legs[leg]))
}
