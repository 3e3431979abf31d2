package build

import (
	"math"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
)

const prioritySteps = 1000

func priorityRule() rule {
	return rule{options: map[vrp.Features]string{vrp.Priorities: "priority-field"}, steps: steps{onCount: readPriority}}
}

// readPriority fills in the stops' priorities, if the fleet can be too small.
func readPriority(r *reader) error {
	stops := r.columns.Stops
	c, _, err := stops.Pick(column.Priority, "priority-field", r.options.PriorityField)
	if err != nil || c == nil {
		return err
	}
	if !r.Counted || r.HasRoomForAll {
		if r.options.PriorityField != "" {
			r.warnings.Add("option priority-field is ignored, as there is room for every stop; " +
				"it needs a number of vehicles and a limit")
		}
		return nil
	}
	stops.Take(c, "priority")
	r.byPlace.Priority = make([]int64, r.places.Len())
	for place, row := range r.places.Stops(r.Depots) {
		switch priority, err := stops.Amount(c, row, "priority"); {
		case err != nil:
			return err
		case priority*prioritySteps > vrp.MaxPriority:
			return fault.Input("%s: the priority %g in column %q is over %g",
				stops.Describe(row), priority, c.Name, vrp.MaxPriority/prioritySteps)
		case priority > 0:
			r.byPlace.Priority[place] = max(int64(math.Round(priority*prioritySteps)), 1)
		}
	}
	return nil
}
