package vrp

import (
	"slices"
	"sync/atomic"

	"geotour/geo"
	"geotour/vrp/internal/tariff"
)

// Time is a moment or a duration in whole steps.
type Time int64

const (
	// Nowhere as a vehicle's start or end lets its route begin at the first stop, or end at the last.
	Nowhere = -1
	// MaxKinds bounds the kinds of load.
	MaxKinds = 8
	// Unlimited is a limit that no sum of loads, lengths or times reaches.
	Unlimited = 1 << 62
	// Ample is the capacity for a kind of load that a vehicle does not limit. All demands together stay below it.
	Ample Load = Unlimited
	// Forever bounds moments on both sides, and all service times together.
	Forever Time = 1 << 48
	// MaxPriority bounds a stop's priority.
	MaxPriority = 1e12
)

// Window is when a service may begin, or a vehicle may be out. Both ends belong to it.
type Window struct{ Opens, Closes Time }

// Fleet is the vehicles and all rules beyond those of a plain Problem. What goes by place may be nil.
type Fleet struct {
	Vehicles []Vehicle
	Depots   []int // the places that are no stops, among them every start and end

	Demand   [][]Load // by kind, then by place
	Service  []Time
	Windows  []Window
	Priority []int64 // from 0; the higher, the sooner served

	// Times is what a vehicle's Pace applies to, and Lengths what its MaxLength holds on. Where nil, that is
	// the problem's Costs.
	Times, Lengths *geo.Table
	// Halts, if not nil, is the time that each leg takes on top, whatever the Pace. Trips and checks count it, and
	// the methods of planning do not: give those Times that hold it.
	Halts *geo.Table
	// Balance asks for the shortest longest route before the lowest cost.
	Balance bool

	alone []atomic.Int64 // by place: what Problem.Alone has answered, or 0
}

// Vehicle is one or more vehicles that are alike. Each makes one trip at most. A zero Max means no limit.
type Vehicle struct {
	Count       int
	Start, End  int    // a depot, or Nowhere
	Capacity    []Load // by kind
	MaxStops    int
	MaxLength   geo.Cost
	MaxDuration Time
	Shift       Window  // closes at Forever if it has no end
	Pace        float64 // steps of time to a step of the way
	FixedCost   geo.Cost
	Rate        float64 // the price of a step of cost, from 0 to 1
}

// Price returns what the vehicle's route counts in a Score, given the cost of its legs.
func (v *Vehicle) Price(cost geo.Cost) geo.Cost { return tariff.Price(cost, v.FixedCost, v.Rate) }

// IsTimed reports whether time can rule a route out.
func (f *Fleet) IsTimed() bool {
	return f.Windows != nil || slices.ContainsFunc(f.Vehicles, func(v Vehicle) bool { return v.MaxDuration > 0 || v.Shift.Closes < Forever })
}

// PriorityOf returns a place's priority.
func (f *Fleet) PriorityOf(place int) int64 {
	if f.Priority == nil {
		return 0
	}
	return f.Priority[place]
}

// ServiceOf returns how long a place takes to serve.
func (f *Fleet) ServiceOf(place int) Time {
	if f.Service == nil {
		return 0
	}
	return f.Service[place]
}

// WindowOf returns when a place's service may begin.
func (f *Fleet) WindowOf(place int) Window {
	if f.Windows == nil {
		return Window{-Forever, Forever}
	}
	return f.Windows[place]
}
