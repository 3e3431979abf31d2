package solve

import (
	"cmp"
	"strings"

	"geotour/geo"
	"geotour/vrp"
)

// features returns what the job asks of a method, before it has costs.
func (t *task) features() vrp.Features {
	features := t.featuresOf(t.vehicles...)
	if t.counted {
		features |= vrp.FleetSize
	}
	if t.fleetSize > 1 {
		features |= vrp.SeveralVehicles
	}
	return features
}

// featuresOf states the problem for some vehicles, in steps so fine that no limit is lost. It leaves their number out.
func (t *task) featuresOf(vehicles ...vehicle) vrp.Features {
	const finest = 1e100
	groups := make([]group, len(vehicles))
	for k := range vehicles {
		groups[k].traits = vehicles[k].traits
	}
	s := &statement{task: t, perLength: finest, perWay: finest}
	s.perCost = s.stepsPerCost(groups)
	problem := vrp.Problem{Fleet: s.fleet(groups, cmp.Or(t.table, &geo.Table{}))}
	return problem.Features() &^ (vrp.FleetSize | vrp.SeveralVehicles)
}

// takesShortForm reports whether the methods can do without a fleet. One counted vehicle can, if one tour is sure to exist.
func (t *task) takesShortForm() bool {
	features := t.features()
	return features.Within(vrp.ShortForm) || features.Within(vrp.ShortForm&vrp.OneTour|vrp.FleetSize) && !t.mayLackLegs()
}

// servesAnyStops reports whether a vehicle could serve any stops at all.
func (t *task) servesAnyStops(v vehicle) bool {
	return v.count > 0 && t.featuresOf(v).Within(vrp.AnyOrder)
}

// listsVisits reports whether the job says more than a depot and limits on capacity, stops and length.
func (t *task) listsVisits() bool {
	return t.UsesFleetOptions() || t.clock != nil || !t.features().Within(vrp.Capacity|vrp.MaxStops|vrp.MaxLength)
}

// optionsOf are those that ask for a feature.
var optionsOf = map[vrp.Features]string{
	vrp.FleetSize:       "vehicles, fleet",
	vrp.SeveralVehicles: "vehicles, fleet, depot",
	vrp.VehicleTypes:    "fleet",
	vrp.Depots:          "depot",
	vrp.OpenRoutes:      "open, start, end",
	vrp.Capacity:        "capacity, capacities",
	vrp.ZeroCapacity:    "fleet",
	vrp.LoadKinds:       "capacities",
	vrp.MaxStops:        "max-stops",
	vrp.MaxLength:       "max-length",
	vrp.OwnLengths:      "max-length, strategy",
	vrp.Windows:         "window-field, window-start-field, window-end-field",
	vrp.MaxDuration:     "max-duration",
	vrp.Shifts:          "shift",
	vrp.Prices:          "fixed-cost, cost-per-distance",
	vrp.Priorities:      "priority-field",
	vrp.Balance:         "balance",
}

// followFrom are the features that come with another, and need no mention beside it.
var followFrom = map[vrp.Features]vrp.Features{
	vrp.Depots:          vrp.FleetSize | vrp.VehicleTypes,
	vrp.SeveralVehicles: vrp.VehicleTypes,
	vrp.Capacity:        vrp.ZeroCapacity,
	vrp.MaxLength:       vrp.OwnLengths,
	vrp.Windows:         vrp.Shifts, // from a depot's window
}

// beyond names the job's features that a method does not support, with their options.
func (t *task) beyond(supported vrp.Features) string {
	missing := t.features() &^ supported
	for feature := range missing.Each() {
		missing &^= followFrom[feature]
	}
	var names []string
	for feature := range missing.Each() {
		names = append(names, feature.String()+" ("+optionsOf[feature]+")")
	}
	return strings.Join(names, ", ")
}
