package solve

import (
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
)

const prioritySteps = 1000

// readPriority fills in the stops' priorities, if the fleet can be too small.
func (t *task) readPriority() error {
	column, _, err := t.stopColumns().pick(column.Priority, "priority-field", t.PriorityField)
	if err != nil || column == nil {
		return err
	}
	if !t.counted || slices.ContainsFunc(t.vehicles, t.servesAnyStops) {
		if t.PriorityField != "" {
			t.warn("option priority-field is ignored, as there is room for every stop; it needs a number of vehicles and a limit")
		}
		return nil
	}
	t.stopColumns().take(column, "priority")
	t.priority = make([]int64, t.places())
	for place, row := range t.stops() {
		priority, err := amountIn(t.in, column, row, "priority")
		switch {
		case err != nil:
			return err
		case priority*prioritySteps > vrp.MaxPriority:
			return fault.Input("%s: the priority %g in column %q is over %g", t.in.Describe(row), priority, column.Name, vrp.MaxPriority/prioritySteps)
		case priority > 0:
			t.priority[place] = max(int64(math.Round(priority*prioritySteps)), 1)
		}
	}
	return nil
}
