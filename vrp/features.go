package vrp

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
)

// Features is a set of the things that a problem can ask of a method. Each method and each fast path states those
// that it supports and runs for no others, so a new feature is refused until it has been taught.
type Features uint64

// The features.
const (
	FleetSize       Features = 1 << iota // the vehicles are counted, as those of any Fleet are
	SeveralVehicles                      // more than one may be used
	VehicleTypes                         // they are not all alike
	Depots                               // routes start at several, or one has no use
	OpenRoutes                           // a route does not end where it starts
	Capacity
	ZeroCapacity // a vehicle can carry nothing of some kind
	LoadKinds    // more than one
	MaxStops
	MaxLength
	OwnLengths // a MaxLength holds on Lengths, and not on the costs
	Windows
	MaxDuration
	Shifts   // that end
	Schedule // paces, service times and starts of shifts, which alone rule no route out
	Halts
	Prices
	Priorities
	Balance
	Skills
	Pickups
	DeliveriesFirst
	Shipments
	Rides // a shipment has a longest one
	Reloads
	Releases
	LaterWindows
	Days
	Breaks
	TimePrices
	Prizes
	Groups
	Locks
	Positions // a lock fixes one in a route
	FewestVehicles
	OwnLegs   // vehicles have Hops
	CostTable // the costs are a table, which may have gaps and shortcuts
	endOfFeatures

	// Timetabled are the features under which only a route's timetable tells whether it holds, and at what price.
	Timetabled = Rides | Releases | LaterWindows | Days | Breaks | TimePrices
	// TimeLimits are those by which time can rule a route out, or make it dearer.
	TimeLimits = Windows | MaxDuration | Shifts | Timetabled
	// AnyOrder are the features under which a vehicle can serve any stops, in any order that the costs allow.
	AnyOrder = FleetSize | SeveralVehicles | VehicleTypes | Depots | OpenRoutes | LoadKinds | Schedule | Halts |
		Prices | Priorities | Balance | CostTable
	// OneTour are those that leave only the order of all stops to choose.
	OneTour = AnyOrder &^ (SeveralVehicles | VehicleTypes)
	// ShortForm are those that Problem.Short keeps, or can do without.
	ShortForm = SeveralVehicles | Capacity | MaxStops | MaxLength | Schedule | Halts | CostTable
)

var featureNames = map[Features]string{
	FleetSize:       "a number of vehicles",
	SeveralVehicles: "several vehicles",
	VehicleTypes:    "vehicles that differ",
	Depots:          "several depots",
	OpenRoutes:      "open routes",
	Capacity:        "a capacity",
	ZeroCapacity:    "a capacity of 0",
	LoadKinds:       "several kinds of load",
	MaxStops:        "a limit on stops",
	MaxLength:       "a limit on length",
	OwnLengths:      "a longest route on the fastest ways",
	Windows:         "time windows",
	MaxDuration:     "a longest duration",
	Shifts:          "shifts",
	Schedule:        "travel times",
	Halts:           "halts on the way",
	Prices:          "prices",
	Priorities:      "priorities",
	Balance:         "balancing",
	Skills:          "skills",
	Pickups:         "pickups",
	DeliveriesFirst: "backhauls after all deliveries",
	Shipments:       "shipments",
	Rides:           "a longest ride",
	Reloads:         "reloads",
	Releases:        "release times",
	LaterWindows:    "several windows at a stop",
	Days:            "several days",
	Breaks:          "breaks",
	TimePrices:      "a cost of time",
	Prizes:          "prizes",
	Groups:          "groups",
	Locks:           "locks",
	Positions:       "locked positions",
	FewestVehicles:  "the fewest vehicles",
	OwnLegs:         "legs that depend on the vehicle",
	CostTable:       "a cost table",
}

// Has reports whether the set has any of some features.
func (f Features) Has(some Features) bool { return f&some != 0 }

// Within reports whether the set has no features but the supported ones.
func (f Features) Within(supported Features) bool { return f&^supported == 0 }

// Each yields the features one by one.
func (f Features) Each() iter.Seq[Features] {
	return func(yield func(Features) bool) {
		for rest := f; rest != 0 && yield(1<<bits.TrailingZeros64(uint64(rest))); {
			rest &= rest - 1
		}
	}
}

func (f Features) String() string {
	var names []string
	for feature := range f.Each() {
		names = append(names, featureNames[feature])
	}
	return strings.Join(names, ", ")
}

// Refuse returns an error that names the features which a method does not support, or nil if there are none.
func (f Features) Refuse(method string, supported Features) error {
	if f.Within(supported) {
		return nil
	}
	return fault.Input("%s does not know %s", method, f&^supported)
}

// when returns the features if something holds, and else none.
func (f Features) when(holds bool) Features {
	if holds {
		return f
	}
	return 0
}

// Features returns what the problem asks for. It needs no Costs, so that a caller can ask before it has any.
func (p *Problem) Features() Features {
	_, isTable := p.Costs.(*geo.Table)
	if p.Fleet != nil {
		return CostTable.when(isTable) | p.Fleet.features()
	}
	return CostTable.when(isTable) |
		SeveralVehicles.when(p.Limits.Any()) |
		Capacity.when(p.Limits.Capacity > 0) |
		MaxStops.when(p.Limits.MaxStops > 0) |
		MaxLength.when(p.Limits.MaxLength > 0)
}

func (f *Fleet) features() Features {
	all := FleetSize |
		(SeveralVehicles | VehicleTypes).when(len(f.Vehicles) > 1) |
		LoadKinds.when(len(f.Demand) > 1) |
		Windows.when(f.Windows != nil) |
		Schedule.when(f.Service != nil || f.Times != nil) |
		Halts.when(f.Halts != nil) |
		Skills.when(f.Skills != nil) |
		Pickups.when(f.Pickup != nil) |
		DeliveriesFirst.when(f.Backhauls != Mixed) |
		Shipments.when(f.Requests != nil) |
		Rides.when(slices.ContainsFunc(f.Requests, func(r Request) bool { return r.MaxRide > 0 })) |
		Releases.when(f.Release != nil) |
		LaterWindows.when(f.LaterWindows != nil) |
		Prizes.when(f.Prizes != nil) |
		Groups.when(f.Groups != nil) |
		Locks.when(f.Locks != nil) |
		Positions.when(slices.ContainsFunc(f.Locks, func(l Lock) bool { return l.Position != 0 })) |
		FewestVehicles.when(f.FewestVehicles) |
		Priorities.when(f.Priority != nil) |
		Balance.when(f.Balance)
	for k := range f.Vehicles {
		all |= f.Vehicles[k].features() | Depots.when(f.Vehicles[k].Start != f.Vehicles[0].Start)
	}
	return all |
		Depots.when(len(f.Depots) != 1 && !all.Has(OpenRoutes)) |
		OwnLengths.when(all.Has(MaxLength) && f.Lengths != nil)
}

func (v *Vehicle) features() Features {
	all := SeveralVehicles.when(v.Count != 1) |
		OpenRoutes.when(v.Start != v.End || v.Start == Nowhere) |
		MaxStops.when(v.MaxStops > 0) |
		MaxLength.when(v.MaxLength > 0) |
		MaxDuration.when(v.MaxDuration > 0) |
		Shifts.when(v.Shift.Closes < Forever) |
		Schedule.when(v.Pace != 0 || v.Shift.Opens != 0 || v.ReloadTime != 0) |
		Reloads.when(v.Reloads > 0 || v.NightsAtDepot) |
		Days.when(v.LaterShifts != nil) |
		Breaks.when(v.Breaks != nil || v.DrivingLimits != nil) |
		OwnLegs.when(v.Hops != nil) |
		TimePrices.when(v.TimeRate != 0) |
		Prices.when(v.FixedCost != 0 || v.Rate != 1)
	for _, capacity := range v.Capacity {
		all |= Capacity.when(capacity < Ample) | ZeroCapacity.when(capacity == 0)
	}
	return all
}
