package daily

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/vrp"
	"geotour/vrp/internal/say"
	"geotour/vrp/search"
)

// spareDays is how many more days the stops are spread over than a first plan's pace asks for.
const spareDays = 1.25

// Start returns the first plan of a problem that shares its windows with a full one. If one day is too short for the
// stops whose windows recur, it shares them among more days, as the methods cannot move a stop to another day. The
// places' points may be nil.
func (w Windows) Start(run *backend.Run, p, full *vrp.Problem, points []orb.Point, deadline time.Time) (
	oneDay *vrp.Plan, err error,
) {
	if len(w) == 0 {
		return search.StartBy(run, p, deadline)
	}
	windows, served := full.Fleet.Windows, w.mostInADay(full.Fleet)
	if !w.takesAllDays(served) { // otherwise one day is planned last, and only if more have not done better
		if oneDay, err = search.StartBy(run, p, halfwayTo(deadline)); err != nil {
			return nil, err
		}
		lacksRoom := func(left vrp.Unserved) bool { return w.Has(left.Stop) && left.Reason == vrp.NoRoom }
		if served = len(w) - say.Count(oneDay.Unserved, lacksRoom); served == len(w) {
			return oneDay, nil
		}
	}
	ofOneDay := slices.Clone(windows)
	w.spread(full, points, w.daysAtPace(served))
	spread, err := search.StartBy(run, p, deadline)
	if err != nil || oneDay == nil && len(spread.Unserved) < len(w)-served {
		return spread, err
	}
	ofAllDays := slices.Clone(windows)
	copy(windows, ofOneDay)
	if oneDay == nil {
		oneDay, err = search.StartBy(run, p, deadline)
	}
	if err != nil || len(oneDay.Unserved) <= len(spread.Unserved) {
		return oneDay, err
	}
	copy(windows, ofAllDays)
	return spread, nil
}

// halfwayTo leaves time for a second plan.
func halfwayTo(deadline time.Time) time.Time {
	if deadline.IsZero() {
		return deadline
	}
	return deadline.Add(-time.Until(deadline) / 2)
}

// daysAtPace returns over how many days the stops whose windows recur are spread, if one day serves so many.
func (w Windows) daysAtPace(served int) int64 {
	return int64(math.Ceil(spareDays * float64(len(w)) / float64(max(served, 1))))
}

// takesAllDays reports whether the stops would be spread over all days, and more than one, if a day serves so many.
func (w Windows) takesAllDays(served int) bool {
	var days int64
	for _, o := range w {
		days = max(days, o.days)
	}
	return served < len(w) && days > 1 && w.daysAtPace(served) >= days
}

// mostInADay bounds how many of the stops whose windows recur can be served in the windows that they have now, as if
// travel took no time.
func (w Windows) mostInADay(fleet *vrp.Fleet) int {
	opens, closes, service := vrp.Forever, vrp.Time(0), vrp.Forever
	for place := range w {
		opens, closes = min(opens, fleet.Windows[place].Opens), max(closes, fleet.Windows[place].Closes)
		service = min(service, fleet.ServiceOf(place))
	}
	if service == 0 {
		return len(w)
	}
	vehicles := 0.0
	for _, v := range fleet.Vehicles {
		vehicles += float64(v.Count)
	}
	return int(min(vehicles*float64((closes-opens)/service+1), float64(len(w))))
}

// spread gives each day a sector round the first vehicle's depot, or without positions a run of rows.
func (w Windows) spread(p *vrp.Problem, points []orb.Point, days int64) {
	places := slices.Sorted(maps.Keys(w))
	if points != nil {
		depot := p.Fleet.Vehicles[0].Start
		if depot == vrp.Nowhere {
			depot = max(p.Fleet.Vehicles[0].End, 0)
		}
		bearing := func(place int) float64 {
			return pseudoAngle(points[place][0]-points[depot][0], points[place][1]-points[depot][1])
		}
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(bearing(a), bearing(b)) })
	}
	for rank, place := range places {
		p.Fleet.Windows[place] = w[place].on(int64(rank) * min(days, w[place].days) / int64(len(places)))
	}
	w.Pick(p)
}

// pseudoAngle rises with a direction's angle, and unlike that has the same bits on every machine.
func pseudoAngle(x, y float64) float64 {
	if x == 0 && y == 0 {
		return 0
	}
	return math.Copysign(1-x/(math.Abs(x)+math.Abs(y)), y)
}
