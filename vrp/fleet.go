package vrp

import "geotour/geo"

const (
	// Nowhere as a vehicle's start or end lets its route begin at the first stop, or end at the last.
	Nowhere = -1
	// Unlimited is a limit that no sum of loads, lengths or times reaches.
	Unlimited = 1 << 62
	// MaxPriority bounds a stop's priority.
	MaxPriority = 1e12
)

// Fleet is the vehicles and the rules. What goes by place may be nil.
type Fleet struct {
	Vehicles []Vehicle
	Depots   []int // the places that are no stops, among them every start and end

	Demand   [][]Load // by kind, then by place
	Service  []Time
	Windows  []Window
	Skills   []SkillSet // that a stop needs
	Priority []int64    // from 0; the higher, the sooner served

	// Times is what a vehicle's Pace applies to, and Lengths what its MaxLength holds on. Where nil, that is
	// the problem's Costs.
	Times, Lengths *geo.Table
	// Halts, if not nil, is the time that each leg takes on top, whatever the Pace.
	Halts *geo.Table
	// Balance asks for the shortest longest route before the lowest cost.
	Balance bool
}

// Vehicle is one or more vehicles that are alike. Each has one route at most. A zero Max means no limit.
type Vehicle struct {
	Count       int
	Start, End  int    // a depot, or Nowhere
	Capacity    []Load // by kind
	Skills      SkillSet
	MaxStops    int
	MaxLength   geo.Cost
	MaxDuration Time
	Shift       Window  // closes at Forever if it has no end
	Pace        float64 // steps of time to a step of the way
	FixedCost   geo.Cost
	Rate        float64 // the price of a step of cost, from 0 to 1
}

// Price returns what the vehicle's route counts in a Score, given the cost of its legs.
func (v *Vehicle) Price(cost geo.Cost) geo.Cost { return v.FixedCost + geo.Cost(float64(cost)*v.Rate) }

// PriorityOf returns a place's priority.
func (f *Fleet) PriorityOf(place int) int64 { return valueAt(f.Priority, place, 0) }

// valueAt returns a place's value, or the usual one if no place has its own.
func valueAt[T any](byPlace []T, place int, usual T) T {
	if byPlace == nil {
		return usual
	}
	return byPlace[place]
}
