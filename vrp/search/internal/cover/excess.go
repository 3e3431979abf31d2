package cover

import (
	"cmp"
	"math"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/timetable"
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

// tally is what a route adds up to. It is never stricter than the rules.
type tally struct {
	worth
	visits, misplaced int64
	order
	length geo.Cost
	// By kind: what this trip brings from the depot, what it has taken on since, the most of that, and the route's
	// peak.
	brought, gained, mostGained, peak [vrp.MaxKinds]vrp.Load
	shipped                           [vrp.MaxKinds]vrp.Load // on board
	// A vehicle that is late goes back in time to the end of the window, by warp in all (after Nagata, Bräysy and
	// Dullaert). Busy leaves the waiting out.
	now, warp, busy vrp.Time
	shiftEnd        vrp.Time
	laterShifts     []vrp.Window
	wrongEnd        bool
}

// makeTimeFor rests until a day on which something that takes so long can end, or else until the last.
func (t *tally) makeTimeFor(work vrp.Time) {
	for ; t.now+work > t.shiftEnd && len(t.laterShifts) > 0; t.laterShifts = t.laterShifts[1:] {
		t.now, t.shiftEnd = max(t.now, t.laterShifts[0].Opens), t.laterShifts[0].Closes
	}
}

func (t *tally) drive(time vrp.Time) {
	t.makeTimeFor(time)
	t.now += time
	t.busy += time
}

func (t *tally) serve(window vrp.Window, later []vrp.Window, service vrp.Time) {
	for days := -1; days != len(t.laterShifts); t.makeTimeFor(service) {
		if days = len(t.laterShifts); t.now > window.Closes && len(later) > 0 {
			window = later[timetable.FirstOpen(later, int32(len(later)), t.now)]
		}
		t.now = max(t.now, window.Opens)
	}
	t.warp += max(t.now-window.Closes, 0)
	t.now = min(t.now, window.Closes) + service
	t.busy += service
}

func (t *tally) begin(v *vrp.Vehicle) {
	*t = tally{now: v.Shift.Opens, shiftEnd: v.Shift.Closes, laterShifts: v.LaterShifts}
}

// tallyOf follows a vehicle's route in a cover, from its first node.
func (j *judge) tallyOf(t *tally, next []int32, vehicle int32) {
	t.begin(j.vehicle(vehicle))
	j.route++
	for node, end := vehicle, j.afterTrips(vehicle); node < end; node++ {
		if !j.isVehicle(next[node]) {
			j.addTrip(t, next, node)
		}
	}
}

func (j *judge) addTrip(t *tally, next []int32, node int32) {
	release, v, last := j.problem.Fleet.Release, j.vehicle(node), node
	j.beginTrip(t, v)
	for stop := next[node]; release != nil && !j.isVehicle(stop); stop = next[stop] {
		t.now = max(t.now, release[j.places[stop]])
	}
	for stop := next[node]; !j.isVehicle(stop); last, stop = stop, next[stop] {
		misplaced := t.misplaced
		j.addStop(t, node, last, stop)
		if j.Has(vrp.Groups | vrp.Shipments) {
			j.pair(t, stop)
		}
		if t.misplaced > misplaced {
			j.noteMisplaced(stop)
		}
	}
	j.addLeg(t, v, last, node)
	t.wrongEnd = t.wrongEnd || j.trips[next[last]].end != j.trips[node].end && !j.has(last, node)
}

func (j *judge) beginTrip(t *tally, v *vrp.Vehicle) {
	if t.visits > 0 && v.LaterShifts == nil {
		t.drive(v.ReloadTime)
	}
	t.backhauls, t.outOfTurn = 0, 0
	for kind := range v.Capacity {
		t.brought[kind], t.gained[kind], t.mostGained[kind] = t.shipped[kind], 0, 0
	}
}

// addStop leads a trip on from its last node.
func (j *judge) addStop(t *tally, trip, last, stop int32) {
	f, v, place := j.problem.Fleet, j.vehicle(trip), int(j.places[stop])
	t.worth, t.visits = t.plus(j.rules[stop].worth, grain), t.visits+1
	j.addLoads(t, stop)
	if j.Has(vrp.Skills | vrp.Locks | vrp.DeliveriesFirst) {
		j.follow(t, j.trips[trip].row, stop)
	}
	if j.timed || v.MaxLength > 0 || v.Hops != nil {
		j.addLeg(t, v, last, stop)
		t.serve(f.WindowOf(place), f.LaterWindowsOf(place), f.ServiceOf(place))
	}
}

func (j *judge) addLeg(t *tally, v *vrp.Vehicle, from, to int32) {
	l := j.legOf(from, to)
	t.length += l.length
	t.drive(rule.Drive(l.way, v.Pace))
	if v.Hops != nil {
		origin, target := j.endsOf(from, to)
		t.misplacedIf(min(origin, target) != vrp.Nowhere && v.Hops.Costs.Cost(origin, target) >= geo.Unreachable)
	}
}

func (j *judge) addLoads(t *tally, stop int32) {
	f, place := j.problem.Fleet, int(j.places[stop])
	for kind, demand := range f.Demand {
		change := f.PickupOf(kind, place) - demand[place]
		if j.rules[stop].partner == vrp.NoStop {
			t.brought[kind] += demand[place]
		} else {
			t.shipped[kind] += change
		}
		t.gained[kind] += change
		t.mostGained[kind] = max(t.mostGained[kind], t.gained[kind])
		t.peak[kind] = max(t.peak[kind], t.brought[kind]+t.mostGained[kind])
	}
}

// shareBeyond returns the share of a sum that lies beyond its limit.
func shareBeyond[T ~int64](sum, limit T) float64 {
	if sum <= limit {
		return 0
	}
	return float64(sum-limit) / float64(sum)
}

// forDays returns a limit, which may be 0 for none, for all days of a vehicle together.
func forDays[T ~int64](v *vrp.Vehicle, daily T) T {
	days := T(1 + len(v.LaterShifts))
	return min(cmp.Or(daily, vrp.Unlimited), vrp.Unlimited/days) * days
}

// excess estimates the worth of the stops that a route has to give up. If that is nothing, only its timetable can still
// make the route break a rule.
func (j *judge) excess(t *tally, v *vrp.Vehicle) worth {
	if t.visits == 0 {
		return worth{}
	}
	over := 0.0 // the shares of the sums that lie beyond their limits
	for kind, capacity := range v.Capacity {
		over += shareBeyond(t.peak[kind], capacity)
	}
	over += shareBeyond(t.visits, forDays(v, int64(v.MaxStops)))
	over += shareBeyond(t.length, forDays(v, v.MaxLength))
	if j.timed {
		over += shareBeyond(t.busy, forDays(v, v.MaxDuration))
		over += shareBeyond(t.busy+t.warp+max(t.now-t.shiftEnd, 0), t.busy)
	}
	if t.wrongEnd {
		over += wrongEndShare
	}
	stops := grain * t.misplaced
	if over > 0 {
		stops += grain/2 + int64(math.Ceil(min(over, 1)*float64(grain*t.visits)))
	}
	return worth{}.plus(t.average(), stops)
}
