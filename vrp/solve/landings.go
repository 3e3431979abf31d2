package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
)

// readLandings fills in how long a landing to refuel takes: at each field, or without fields at any stop.
func (t *task) readLandings() error {
	if t.LegRange == 0 {
		if t.RefuelTime != "" {
			return fault.Input("option refuel-time needs the option leg-range")
		}
		return nil
	}
	usual, _ := calendar.ParseDuration(cmp.Or(t.RefuelTime, "0"), 0) // the option has been checked
	t.landing = calendar.InSteps(usual)
	if t.fields == nil {
		return nil
	}
	fields := t.columnsOf(ofRefuel, t.in.Refuel)
	column, unit := fields.find(column.Landing)
	if column == nil || isKindOfService(column) {
		return nil
	}
	fields.take(column, "refuel time")
	if err := checkServiceLooks(column, t.durationUnit(unit)); err != nil {
		return fmt.Errorf("refuel: %w", err)
	}
	t.landingAt = slices.Repeat([]vrp.Time{t.landing}, t.fields.places())
	blanks := 0
	for place := range t.landingAt {
		row := t.fields.row(place)
		if column.Value(row) == "" {
			blanks++
			continue
		}
		minutes, err := calendar.ParseDuration(column.Value(row), t.durationUnit(unit))
		if err != nil {
			return fmt.Errorf("refuel: %w", badCell(fields.Input, column, row, err))
		}
		t.landingAt[place] = calendar.InSteps(minutes)
	}
	if blanks == 0 && t.RefuelTime != "" {
		t.warn("option refuel-time gives way to the fields' column %q, which has no blanks", column.Name)
	}
	return nil
}

// haltAt returns how long a landing at a node takes.
func (w *ways) haltAt(node int) vrp.Time {
	if t := w.origins; t.landingAt != nil {
		return t.landingAt[node-w.places]
	}
	return w.origins.landing
}

// timeHops works out what hops take beside their length: the travel times of the cost table, and the landings.
func (t *task) timeHops(run *backend.Run) (err error) {
	w := t.ways
	if w.network == nil || t.clock == nil {
		return nil
	}
	if legs := w.origins.times; legs != nil {
		sums, err := w.network.Sums(run, func(from, to int, _ bool) geo.Cost { return legs.Cost(from, to) })
		if err != nil {
			return err
		}
		t.times = geo.FilledTable(t.places(), sums, legs.Scale(), false)
	}
	if t.landing == 0 && !slices.ContainsFunc(t.landingAt, func(halt vrp.Time) bool { return halt > 0 }) {
		return nil
	}
	sums, err := w.network.Sums(run, func(from, _ int, hasLanded bool) geo.Cost {
		if !hasLanded {
			return 0
		}
		return geo.Cost(w.haltAt(from))
	})
	if err == nil {
		t.halts = geo.FilledTable(t.places(), sums, calendar.Steps, false)
	}
	return err
}

// withHaltsInTimes returns the rules for the solvers, which know a leg's time only as a pace times a way. That is exact
// for the fastest vehicles. For slower ones it draws the landings out, so that a plan keeps the true rules too.
func withHaltsInTimes(rules *vrp.Problem) *vrp.Problem {
	fleet := *rules.Fleet
	fleet.Halts, fleet.Vehicles = nil, slices.Clone(fleet.Vehicles)
	fastest, slowest := math.Inf(1), 0.0
	for _, v := range fleet.Vehicles {
		fastest, slowest = min(fastest, v.Pace), max(slowest, v.Pace)
	}
	var rounding geo.Cost
	if slowest > fastest {
		rounding = 2
	}
	n, ways := rules.Costs.Len(), rules.Costs
	if fleet.Times != nil {
		ways = fleet.Times
	}
	quickest := vrp.Vehicle{Pace: fastest}
	cells := slices.Clone(rules.Fleet.Halts.Cells())
	for at, halt := range cells {
		if halt < geo.Unreachable && at/n != at%n {
			cells[at] = halt + geo.Cost(quickest.Drive(ways.Cost(at/n, at%n))) + rounding
		}
	}
	fleet.Times = geo.FilledTable(n, cells, calendar.Steps, false)
	for k := range fleet.Vehicles {
		fleet.Vehicles[k].Pace /= fastest
	}
	return &vrp.Problem{Costs: rules.Costs, Fleet: &fleet}
}

// asStart leaves out the routes of a valid plan that the solvers would take for too slow, by withHaltsInTimes.
func (s *statement) asStart(plan *vrp.Plan) *vrp.Plan {
	if s.halts == nil || s.problem.Fleet == nil {
		return plan
	}
	plan.Routes = slices.DeleteFunc(plan.Routes, func(route vrp.Route) bool {
		if s.problem.Evaluate(route.Vehicle, route.Stops).Holds() {
			return false
		}
		for _, stop := range route.Stops {
			plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: stop})
		}
		return true
	})
	excuseAll(s.problem, plan)
	return plan
}
