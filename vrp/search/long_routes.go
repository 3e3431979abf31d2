package search

import (
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/work"
)

// Under rule.Intricate features, a proposal looks at each stop of its routes. From thoroughFrom stops on, a route owes
// more to polishing than to annealing. By default, the proposals then look at so many stops in all.
const thoroughFrom, looksAfterPolish = 1000, 4_000_000

// quickKicks and thoroughKicks return those for polishing a route of so many stops.
func quickKicks(stops int) int64 { return int64(stops / stopsPerKick) }

func thoroughKicks(stops int) int64 {
	if stops < thoroughFrom {
		return quickKicks(stops)
	}
	return work.KicksFor(stops)
}

// forLongRoutes returns the budget for annealing a plan, whose long routes may have been polished.
func forLongRoutes(p *vrp.Problem, plan *vrp.Plan, budget work.Budget, isPolished bool) work.Budget {
	isDefault := budget.Deadline.IsZero() && budget.Iterations == 0
	if !isDefault || !isPolished || !p.Features().Has(rule.Intricate) {
		return budget
	}
	var served, squares int64
	for _, r := range plan.Routes {
		served += int64(len(r.Stops))
		squares += int64(len(r.Stops)) * int64(len(r.Stops))
	}
	looks := squares / max(served, 1) // the stops of the average stop's route
	reloads := func(r vrp.Route) bool { return slices.Contains(r.Stops, vrp.Reload) }
	if looks >= thoroughFrom && !lacksRoom(plan) && !slices.ContainsFunc(plan.Routes, reloads) {
		budget.Iterations = max(looksAfterPolish/looks, 1)
	}
	return budget
}
