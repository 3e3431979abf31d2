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

// Route is a round trip from the depot.
type Route struct {
	Stops  []int32  // in visiting order, without the depot
	Length geo.Cost // with the legs from and to the depot
}

// Unserved is a stop that no route visits.
type Unserved struct {
	Stop   int32
	Reason Reason
}

// Reason says why a stop is unserved.
type Reason uint8

// The reasons.
const (
	None     Reason = iota
	TooHeavy        // its demand passes the capacity
	TooFar          // the trip to it and back passes the length limit
	NoWay           // it lacks a leg from or to the depot, and no way through other stops was found
)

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
		return a.Length == b.Length && slices.Equal(a.Stops, b.Stops)
	})
}
