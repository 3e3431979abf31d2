package cover

import (
	"cmp"
	"math"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// wrongEndShare of a route's stops count as too many if it leads to the end of another vehicle and not to its own.
const wrongEndShare = 0.25

// leg is the last one that was looked up out of a node. Most stay the same from one cover to the next.
type leg struct {
	to          int32
	length, way geo.Cost // the way is what a vehicle's pace applies to
}

// legOf counts a missing leg as nothing.
func (j *judge) legOf(from, to int32) *leg {
	l := &j.legs[from]
	if l.to == to {
		return l
	}
	*l = leg{to: to}
	origin, target := j.endsOf(from, to)
	if origin == vrp.Nowhere || target == vrp.Nowhere || j.problem.Costs.Cost(origin, target) >= geo.Unreachable {
		return l
	}
	l.length = j.problem.Costs.Cost(origin, target)
	l.way = l.length
	if lengths := j.problem.Fleet.Lengths; lengths != nil {
		l.length = lengths.Cost(origin, target)
	}
	if times := j.problem.Fleet.Times; times != nil {
		l.way = times.Cost(origin, target)
	}
	return l
}

// tally is what a route adds up to.
type tally struct {
	worth
	load   [vrp.MaxKinds]vrp.Load
	length geo.Cost
	// A vehicle that is late goes back in time to the end of the window, by warp in all (after Nagata, Bräysy and
	// Dullaert). Busy leaves the waiting out.
	now, warp, busy vrp.Time
	wrongEnd        bool
}

func (t *tally) arrive(drive vrp.Time, window vrp.Window, service vrp.Time) {
	t.now = max(t.now+drive, window.Opens)
	t.warp += max(t.now-window.Closes, 0)
	t.now = min(t.now, window.Closes) + service
	t.busy += drive + service
}

// tallyOf follows a vehicle's route in a cover.
func (j *judge) tallyOf(next []int32, vehicle int32) tally {
	f, v := j.problem.Fleet, j.vehicle(vehicle)
	t, last := tally{now: v.Shift.Opens}, vehicle
	for stop := next[vehicle]; !j.isVehicle(stop); last, stop = stop, next[stop] {
		place := int(j.places[stop])
		t.stops += grain
		t.priority += grain * f.PriorityOf(place)
		for kind, demand := range f.Demand {
			t.load[kind] += demand[place]
		}
		if j.timed || v.MaxLength > 0 {
			l := j.legOf(last, stop)
			t.length += l.length
			t.arrive(rule.Drive(l.way, v.Pace), f.WindowOf(place), f.ServiceOf(place))
		}
	}
	if last != vehicle {
		l := j.legOf(last, vehicle)
		t.length += l.length
		t.arrive(rule.Drive(l.way, v.Pace), v.Shift, 0)
		t.wrongEnd = j.vehicle(next[last]).End != v.End && !j.has(last, vehicle)
	}
	return t
}

// shareBeyond returns the share of a sum that lies beyond its limit.
func shareBeyond[T ~int64](sum, limit T) float64 {
	if sum <= limit {
		return 0
	}
	return float64(sum-limit) / float64(sum)
}

// excess estimates the worth of the stops that a route has to give up. If that is nothing, only waiting can still make
// the route break a rule.
func (j *judge) excess(t *tally, v *vrp.Vehicle) worth {
	over := 0.0 // the shares of the sums that lie beyond their limits
	for kind, capacity := range v.Capacity {
		over += shareBeyond(t.load[kind], capacity)
	}
	over += shareBeyond(t.stops/grain, cmp.Or(int64(v.MaxStops), vrp.Unlimited))
	over += shareBeyond(t.length, cmp.Or(v.MaxLength, vrp.Unlimited))
	if j.timed {
		over += shareBeyond(t.busy, cmp.Or(v.MaxDuration, vrp.Unlimited))
		over += shareBeyond(t.busy+t.warp, t.busy)
	}
	if t.wrongEnd {
		over += wrongEndShare
	}
	if over == 0 {
		return worth{}
	}
	stops := grain/2 + int64(math.Ceil(min(over, 1)*float64(t.stops)))
	return worth{stops: stops, priority: stops * (t.priority / t.stops)}
}
