// Package vrp states a routing problem and its answer, and checks the one against the other.
package vrp

import (
	"slices"

	"geotour/geo"
)

// Problem asks for routes that visit each place once, but for the depots. Places are the indices of Costs.
type Problem struct {
	Costs geo.Costs
	// Fleet has the vehicles and all rules. If it is nil, Depot, Demand and Limits are its short form.
	Fleet *Fleet

	Depot  int
	Demand []Load // by place; nil for none. The depot's is ignored.
	Limits Limits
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
	return (l.Capacity == 0 || load <= l.Capacity) &&
		(l.MaxStops == 0 || stops <= l.MaxStops) &&
		(l.MaxLength == 0 || length <= l.MaxLength)
}

// Depots returns the places that are no stops.
func (p *Problem) Depots() []int {
	if p.Fleet != nil {
		return p.Fleet.Depots
	}
	return []int{p.Depot}
}

// StopsOutside returns, rising, the stops that some routes lack.
func (p *Problem) StopsOutside(routes []Route) []int32 {
	visited := make([]bool, p.Costs.Len())
	for _, depot := range p.Depots() {
		visited[depot] = true
	}
	for _, route := range routes {
		for _, stop := range route.Stops {
			if stop != Reload {
				visited[stop] = true
			}
		}
	}
	var stops []int32
	for place, isVisited := range visited {
		if !isVisited {
			stops = append(stops, int32(place))
		}
	}
	return stops
}

// DemandOf returns a place's demand in the short form.
func (p *Problem) DemandOf(place int) Load { return valueAt(p.Demand, place, 0) }

// Obstacle says why a stop of the short form breaks a limit even on a trip of its own, given that trip's length; None
// if it does not.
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

// Full returns the problem with a Fleet. Where legs are missing, even a round trip without limits may need several
// routes.
func (p *Problem) Full() *Problem {
	if p.Fleet != nil {
		return p
	}
	v := Vehicle{
		Count: 1, Start: p.Depot, End: p.Depot, MaxStops: p.Limits.MaxStops, MaxLength: p.Limits.MaxLength,
		Shift: Window{Closes: Forever}, Rate: 1,
	}
	if p.Limits.Any() || p.HasGaps() {
		v.Count = p.Costs.Len()
	}
	f := &Fleet{Depots: []int{p.Depot}}
	if p.Demand != nil && p.Limits.Capacity > 0 {
		f.Demand = [][]Load{p.Demand}
		v.Capacity = []Load{p.Limits.Capacity}
	}
	f.Vehicles = []Vehicle{v}
	return &Problem{Costs: p.Costs, Fleet: f}
}

// Short returns the short form of a problem with a Fleet. It loses the features beyond ShortForm.
func (p *Problem) Short() *Problem {
	v := &p.Fleet.Vehicles[0]
	short := &Problem{Costs: p.Costs, Depot: v.Start, Limits: Limits{MaxStops: v.MaxStops, MaxLength: v.MaxLength}}
	if len(v.Capacity) > 0 && v.Capacity[0] < Ample {
		short.Demand = p.Fleet.Demand[0]
		short.Limits.Capacity = v.Capacity[0]
	}
	return short
}

// HasGaps reports whether some leg cannot be travelled.
func (p *Problem) HasGaps() bool {
	table, isTable := p.Costs.(*geo.Table)
	return isTable && slices.Contains(table.Cells(), geo.Unreachable)
}
