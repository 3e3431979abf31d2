package solve

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/search"
)

// spareDays is how many more days the stops are spread over than a first plan's pace asks for.
const spareDays = 1.25

// fleetStart returns a fleet's first plan. If one day is too short for the stops whose windows recur, it shares
// them among more days, as the solvers cannot move a stop to another day.
func (s *statement) fleetStart(run *backend.Run, deadline time.Time) (*vrp.Plan, error) {
	first := deadline
	if len(s.recurring) > 0 && !deadline.IsZero() { // leave time for the second plan
		first = deadline.Add(-time.Until(deadline) / 2)
	}
	plan, err := search.StartBy(run, s.problem, first)
	if err != nil {
		return nil, err
	}
	left := countFunc(plan.Unserved, func(left vrp.Unserved) bool { return s.recurs(left.Stop) && left.Reason == vrp.NoRoom })
	if left == 0 {
		return plan, nil
	}
	before, score := slices.Clone(s.windows), s.problem.Score(plan)
	served := max(len(s.recurring)-left, 1)
	s.spreadOverDays(int64(math.Ceil(spareDays * float64(len(s.recurring)) / float64(served))))
	spread, err := search.StartBy(run, s.problem, deadline)
	if err != nil || s.problem.Score(spread).Unserved < score.Unserved {
		return spread, err
	}
	copy(s.windows, before)
	s.freeze()
	return plan, nil
}

// spreadOverDays gives each day a sector round the depot, or without positions a run of rows.
func (s *statement) spreadOverDays(days int64) {
	places := slices.Sorted(maps.Keys(s.recurring))
	if s.points != nil {
		middle := s.points[max(s.depot, 0)]
		bearing := func(place int) float64 {
			return pseudoAngle(s.points[place][0]-middle[0], s.points[place][1]-middle[1])
		}
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(bearing(a), bearing(b)) })
	}
	for rank, place := range places {
		o := s.recurring[place]
		s.windows[place] = o.on(int64(rank) * min(days, o.days) / int64(len(places)))
	}
	s.pickWindows()
	s.freeze()
}

// pseudoAngle rises with a direction's angle, and unlike that has the same bits on every machine.
func pseudoAngle(x, y float64) float64 {
	if x == 0 && y == 0 {
		return 0
	}
	return math.Copysign(1-x/(math.Abs(x)+math.Abs(y)), y)
}

// freeze lets the problems remember, from now on, which vehicle can serve a stop.
func (s *statement) freeze() {
	if len(s.groups) > 1 {
		s.rules.Freeze()
		s.problem.Freeze()
	}
}
