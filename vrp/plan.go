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
	Stops   []int32  // in visiting order, without depots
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

// The reasons. All but the last name the rule that a stop breaks even on a route of its own.
const (
	None      Reason = iota
	Unskilled        // the vehicle lacks a skill
	TooHeavy         // a load passes the capacity
	TooMany          // the stops pass their limit
	NoWay            // a leg cannot be travelled
	TooFar           // the length passes its limit
	TooLate          // a stop is reached after its window
	PastShift        // the end is reached after the shift
	TooLong          // the duration passes its limit
	NoRoom           // a vehicle could serve the stop alone, but no room was found for it
)

var breaches = map[Reason]string{
	None:      "keeps the rules",
	Unskilled: "needs a skill that its vehicle lacks",
	TooHeavy:  "carries too much",
	TooMany:   "has too many stops",
	NoWay:     "has a leg that cannot be travelled",
	TooFar:    "is too long",
	TooLate:   "misses a window",
	PastShift: "ends after its shift",
	TooLong:   "lasts too long",
	NoRoom:    "has no room",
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
