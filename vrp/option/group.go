package option

import "cmp"

// Group says what an option is about, so that a dialog can put it beside its like.
type Group string

const (
	onStops    Group = "stops"
	onEnds     Group = "ends"
	onVehicles Group = "vehicles"
	onTimes    Group = "times"
	onTravel   Group = "travel"
	onRoads    Group = "roads" // these count only on roads
	onCosts    Group = "costs" // only with a cost table
	onMatrix   Group = "matrix"
	onSolver   Group = "solver"
	onGenetic  Group = "genetic" // only for that method
	onExact    Group = "exact"   // likewise
	onPlan     Group = "plan"    // only with a plan to start from
)

// of puts the rows that name no group into this one.
func (g Group) of(rows []Option) []Option {
	for k := range rows {
		rows[k].Group = cmp.Or(rows[k].Group, g)
	}
	return rows
}
