// Package vrp states a routing problem and its answer, and checks the one against the other.
package vrp

import "geotour/geo"

// Load is a demand or a capacity in whole steps.
type Load int64

// Problem asks for routes from a depot that visit every other place once. Places are the indices of Costs.
type Problem struct {
	Costs  geo.Costs
	Depot  int
	Demand []Load // by place; nil for none. The depot's is ignored.
	Limits Limits
	// Fleet, if not nil, takes the place of Depot, Demand and Limits. A problem without one is plain.
	Fleet *Fleet
}

// Limits hold for each route; zero means no limit. With no limit at all there is one round trip, and
// otherwise as many as needed.
type Limits struct {
	Capacity  Load
	MaxStops  int
	MaxLength geo.Cost
}

// Any reports whether a limit is set.
func (l Limits) Any() bool { return l != Limits{} }

// Allow reports whether a route keeps the limits.
func (l Limits) Allow(load Load, stops int, length geo.Cost) bool {
	return (l.Capacity == 0 || load <= l.Capacity) && (l.MaxStops == 0 || stops <= l.MaxStops) && (l.MaxLength == 0 || length <= l.MaxLength)
}

// Depots returns the places that are no stops.
func (p *Problem) Depots() []int {
	if p.Fleet != nil {
		return p.Fleet.Depots
	}
	return []int{p.Depot}
}

// DemandOf returns a place's demand.
func (p *Problem) DemandOf(place int) Load {
	if p.Demand == nil {
		return 0
	}
	return p.Demand[place]
}

// Obstacle says why a stop of a plain problem breaks a limit even on a trip of its own, given that trip's length; None if it
// does not.
func (p *Problem) Obstacle(stop int, trip geo.Cost) Reason {
	switch {
	case p.Limits.Capacity > 0 && p.DemandOf(stop) > p.Limits.Capacity:
		return TooHeavy
	case p.Limits.MaxLength > 0 && trip >= geo.Unreachable:
		return NoWay
	case p.Limits.MaxLength > 0 && trip > p.Limits.MaxLength:
		return TooFar
	default:
		return None
	}
}
