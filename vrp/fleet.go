package vrp

import "geotour/geo"

const (
	// Nowhere as a vehicle's start or end lets its route begin at the first stop, or end at the last.
	Nowhere = -1
	// Reload among a route's stops is a return to the depot, which ends one trip and begins the next.
	Reload = -2
	// Unlimited is a limit that no sum of loads, lengths or times reaches.
	Unlimited = 1 << 62
	// MaxPriority bounds a stop's priority.
	MaxPriority = 1e12
)

// Fleet is the vehicles and the rules. What goes by place may be nil.
type Fleet struct {
	Vehicles []Vehicle
	Depots   []int // the places that are no stops, among them every start and end

	// Demand is brought from the depot and Pickup taken there, unless the stop is an end of a shipment.
	Demand, Pickup [][]Load // by kind, then by place
	Backhauls      Backhauls
	Requests       []Request // by place, if there are shipments

	Service      []Time
	Windows      []Window   // the first of each place
	LaterWindows [][]Window // rising and apart
	Release      []Time     // a trip leaves the depot no earlier than any of its stops says

	Skills []SkillSet // that a stop needs
	Locks  []Lock

	Priority []int64    // from 0; the higher, the sooner served
	Prizes   []geo.Cost // what it costs to leave a stop out, or Required
	// Groups names for each place the stop that stands for its group, or else the place itself. One stop of a group is
	// served. The priority, prize and lock of the one that stands for it say what it costs to serve none.
	Groups []int32

	// Times is what a vehicle's Pace applies to, and Lengths what its MaxLength holds on. Where nil, that is
	// the problem's Costs.
	Times, Lengths *geo.Table
	// Halts, if not nil, is the time that each leg takes on top, whatever the Pace.
	Halts *geo.Table
	// FewestVehicles and Balance ask for the fewest routes, and then the shortest longest one, before the lowest cost.
	FewestVehicles, Balance bool
}

// Vehicle is one or more vehicles that are alike. Each has one route at most. A zero Max means no limit.
type Vehicle struct {
	Count      int
	Start, End int    // a depot, or Nowhere
	Capacity   []Load // by kind
	Skills     SkillSet

	// These hold for each day.
	MaxStops    int
	MaxLength   geo.Cost
	MaxDuration Time
	Reloads     int // at its start, or else at its end

	Shift       Window   // closes at Forever if it has no end
	LaterShifts []Window // one for each further day, rising and apart
	// LeavesOnFirstDay says that the LaterShifts are only for a vehicle that is under way.
	LeavesOnFirstDay bool
	// NightsAtDepot lets it rest only where its route has a Reload, which then does not count as one.
	NightsAtDepot bool
	ReloadTime    Time
	Breaks        []Break        // rising, each within a shift
	DrivingLimits []DrivingLimit // up to MaxDrivingLimits, by falling break
	BreaksEnRoute bool           // and not only at stops
	Pace          float64        // steps of time to a step of the way
	Hops          *Hops          // of all vehicles, or of none

	FixedCost geo.Cost
	Rate      float64 // the price of a step of cost, from 0 to 1
	TimeRate  float64 // the price of a step of time on duty
}

// MayReload reports whether a route of the vehicle may have a Reload.
func (v *Vehicle) MayReload() bool {
	return v.ReloadsAt() != Nowhere && (v.Reloads > 0 || v.NightsAtDepot)
}

// ReloadsAt returns the depot where the vehicle reloads, or Nowhere.
func (v *Vehicle) ReloadsAt() int {
	if v.Start == Nowhere {
		return v.End
	}
	return v.Start
}

// Price returns what the vehicle's route counts in a Score, given the cost of its legs and its time on duty.
func (v *Vehicle) Price(cost geo.Cost, duty Time) geo.Cost {
	wage := min(float64(duty)*v.TimeRate, float64(geo.Unreachable))
	return v.FixedCost + geo.Cost(float64(cost)*v.Rate) + geo.Cost(wage)
}

// PriorityOf returns a place's priority.
func (f *Fleet) PriorityOf(place int) int64 { return valueAt(f.Priority, place, 0) }

// valueAt returns a place's value, or the usual one if no place has its own.
func valueAt[T any](byPlace []T, place int, usual T) T {
	if byPlace == nil {
		return usual
	}
	return byPlace[place]
}
