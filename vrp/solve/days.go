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
	if len(s.recurring) == 0 {
		return search.StartBy(run, s.problem, deadline)
	}
	if most := s.mostInADay(); s.takesAllDays(most) {
		return s.startOnAllDays(run, deadline, most)
	}
	first := deadline
	if !deadline.IsZero() { // leave time for the second plan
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
	oneDay := slices.Clone(s.windows)
	s.spreadOverDays(s.daysAtPace(len(s.recurring) - left))
	spread, err := search.StartBy(run, s.problem, deadline)
	if err != nil || len(spread.Unserved) < len(plan.Unserved) {
		return spread, err
	}
	copy(s.windows, oneDay)
	return plan, nil
}

// startOnAllDays is fleetStart for stops of which one day serves so many at most. It plans that day only if more days
// have not done better.
func (s *statement) startOnAllDays(run *backend.Run, deadline time.Time, most int) (*vrp.Plan, error) {
	oneDay := slices.Clone(s.windows)
	s.spreadOverDays(s.daysAtPace(most))
	spread, err := search.StartBy(run, s.problem, deadline)
	if err != nil || len(spread.Unserved) < len(s.recurring)-most {
		return spread, err
	}
	allDays := slices.Clone(s.windows)
	copy(s.windows, oneDay)
	plan, err := search.StartBy(run, s.problem, deadline)
	if err != nil || len(plan.Unserved) <= len(spread.Unserved) {
		return plan, err
	}
	copy(s.windows, allDays)
	return spread, nil
}

// daysAtPace returns over how many days the stops whose windows recur are spread, if one day serves so many.
func (s *statement) daysAtPace(served int) int64 {
	return int64(math.Ceil(spareDays * float64(len(s.recurring)) / float64(max(served, 1))))
}

// takesAllDays reports whether the stops are too many for one day, and would be spread over all, if one day serves so many.
func (s *statement) takesAllDays(served int) bool {
	var days int64
	for _, o := range s.recurring {
		days = max(days, o.days)
	}
	return served < len(s.recurring) && days > 1 && s.daysAtPace(served) >= days
}

// mostInADay bounds how many of the stops whose windows recur can be served in the windows that they have now, as if
// travel took no time.
func (s *statement) mostInADay() int {
	opens, closes, service := vrp.Forever, vrp.Time(0), vrp.Forever
	for place := range s.recurring {
		opens, closes = min(opens, s.windows[place].Opens), max(closes, s.windows[place].Closes)
		service = min(service, s.rules.Fleet.ServiceOf(place))
	}
	if service == 0 {
		return len(s.recurring)
	}
	vehicles := 0.0
	for _, v := range s.rules.Fleet.Vehicles {
		vehicles += float64(v.Count)
	}
	return int(min(vehicles*float64((closes-opens)/service+1), float64(len(s.recurring))))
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
}

// pseudoAngle rises with a direction's angle, and unlike that has the same bits on every machine.
func pseudoAngle(x, y float64) float64 {
	if x == 0 && y == 0 {
		return 0
	}
	return math.Copysign(1-x/(math.Abs(x)+math.Abs(y)), y)
}
