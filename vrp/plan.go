package vrp

import (
	"slices"

	"geotour/geo"
)

// Plan answers a Problem.
type Plan struct {
	Routes   []Route
	Unserved []Unserved // by rising stop
}

// Route is a round trip from the depot, or a vehicle's way from its start to its end.
type Route struct {
	Stops   []int32  // in visiting order, without start and end; some may be Reload
	Length  geo.Cost // by the problem's Costs, with the legs from and to depots
	Vehicle int      // among a fleet's Vehicles; a plan has its routes in that order
}

// Unserved is a stop that no route visits.
type Unserved struct {
	Stop   int32
	Reason Reason
}

// Reason says why a stop is unserved, or which rule a route breaks.
type Reason uint8

// The reasons. Those before NoRoom name a rule that a route breaks. For a stop, that is even a route of its own.
const (
	None Reason = iota
	Unskilled
	WrongVehicle // by a lock
	TooHeavy     // a load passes the capacity
	TooMany      // the stops pass their limit
	NoWay        // a leg cannot be travelled
	TooFar       // the length passes its limit
	TooLate      // a stop is served outside its windows
	PastShift    // a day's work does not lie in a shift
	TooLong      // a day's duration passes its limit
	LongRide
	NoBreak
	TooEarly // a trip leaves before its release, or the times leave no room for something
	TooManyReloads
	OutOfPosition // by a lock
	LateDelivery  // after a backhaul
	OnlyCollects
	Unpaired // the other end of a shipment is not on its side of the stop

	NoRoom    // a vehicle could serve the stop alone, but no room was found for it
	NotWorth  // the same, for a stop with a prize
	NotChosen // another stop of its group is served
)

var breaches = map[Reason]string{
	Unskilled:      "needs a skill that its vehicle lacks",
	WrongVehicle:   "has a stop that is locked to another vehicle",
	TooHeavy:       "carries too much",
	TooMany:        "has too many stops",
	NoWay:          "has a leg that cannot be travelled",
	TooFar:         "is too long",
	TooLate:        "misses a window",
	PastShift:      "ends after its shift",
	TooLong:        "lasts too long",
	LongRide:       "carries a shipment for too long",
	NoBreak:        "lacks a break",
	TooEarly:       "does something too early",
	TooManyReloads: "reloads too often, or for nothing",
	OutOfPosition:  "has a stop out of its locked position",
	LateDelivery:   "delivers after a backhaul",
	OnlyCollects:   "collects without delivering",
	Unpaired:       "does not pick a shipment up and then deliver it",
}

// String says what a route does that breaks the rule.
func (r Reason) String() string { return breaches[r] }

// Cost returns the length of all routes.
func (p *Plan) Cost() geo.Cost {
	var total geo.Cost
	for _, route := range p.Routes {
		total += route.Length
	}
	return total
}

// Equal reports whether two plans have the same routes in the same order.
func (p *Plan) Equal(other *Plan) bool {
	return slices.Equal(p.Unserved, other.Unserved) && slices.EqualFunc(p.Routes, other.Routes, func(a, b Route) bool {
		return a.Length == b.Length && a.Vehicle == b.Vehicle && slices.Equal(a.Stops, b.Stops)
	})
}
