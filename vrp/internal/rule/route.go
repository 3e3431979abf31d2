package rule

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
)

// NoLimit is a price that no edit reaches, and that can be added to.
const NoLimit geo.Cost = 1 << 60

// Totals are what some stops and legs take of a vehicle.
type Totals struct {
	Stops        int32
	Reloads      int32
	Cost, Length geo.Cost
	// Only a timetable gives these. End is that of a vehicle with several days.
	Duty, End vrp.Time
	// OnlyCollects marks a route that is yet to get a delivery.
	OnlyCollects bool
	Load         [vrp.MaxKinds]vrp.Load
}

// Edge is a leg of a route, with all that is needed to judge a stop put into it.
type Edge struct {
	From, To      int32 // places
	Leg           geo.Cost
	Drive         vrp.Time
	Before, After DurationSegment // of the route up to From, and from To on
}

// setLeg works out an edge's leg and drive from its places, and returns its length.
func (r *Rules) setLeg(v *Vehicle, e *Edge) geo.Cost {
	if r.Has(vrp.OwnLegs) {
		return r.setOwnLeg(v, e)
	}
	e.Leg, e.Drive = r.Leg(e.From, e.To), 0
	if r.Has(vrp.TimeLimits) {
		e.Drive = r.Drive(v, e.From, e.To, e.Leg)
	}
	return r.Length(e.From, e.To, e.Leg)
}

// AddLeg works out an edge's leg and drive from its places, and adds them to some totals.
func (r *Rules) AddLeg(t *Totals, v *Vehicle, e *Edge) {
	t.Length += r.setLeg(v, e)
	t.Cost += e.Leg
}

// AddStop adds a stop to some totals.
func (r *Rules) AddStop(t *Totals, stop int32) {
	t.Stops++
	for kind := range r.Kinds {
		t.Load[kind] += r.Demand(stop, kind)
	}
}

// AddTotals adds other totals to some.
func (r *Rules) AddTotals(t, other *Totals) {
	t.Stops += other.Stops
	t.Cost += other.Cost
	t.Length += other.Length
	for kind := range r.Kinds {
		t.Load[kind] += other.Load[kind]
	}
}

// AddUp makes so many edges between places, without their segments. It adds what lies between the first and the last
// place to some totals, or with a sign of -1 takes it off.
//
//kernel:bulky
func (r *Rules) AddUp(t *Totals, v *Vehicle, places []int32, edges []Edge, count, sign int32) {
	var cost, length geo.Cost
	for k := range lane.Each(count) {
		e := &edges[k]
		e.From, e.To = places[k], places[k+1]
		length += r.setLeg(v, e)
		cost += e.Leg
	}
	cost = lane.Sum(cost)
	if !r.hasLengths {
		length = cost
	} else {
		length = lane.Sum(length)
	}
	if lane.IsFirst() {
		t.Stops += sign * (count - 1)
		t.Cost += geo.Cost(sign) * cost
		t.Length += geo.Cost(sign) * length
	}
	r.addLoads(t, places[1:], count-1, sign)
}

// Allows reports whether a route keeps the limits on its sums, given any one of its edges.
func (r *Rules) Allows(v *Vehicle, t *Totals, e *Edge) bool {
	return !r.isOverloaded(v, t) && t.Length <= v.MaxLength && e.Whole().duration() <= v.MaxDuration
}

// Passes reports whether an edge can be travelled, and in time.
func (e *Edge) Passes() bool { return e.Leg < geo.Unreachable && e.Before.reaches(e.Drive, e.After) }

// Holds reports whether a route keeps the rules, given its totals and so many of its edges. The others have done so
// before.
func (r *Rules) Holds(v *Vehicle, t *Totals, edges []Edge, count int32) bool {
	holds := r.Allows(v, t, &edges[0])
	for k := range lane.Each(count) {
		holds = holds && edges[k].Passes() && (k == 0 || r.suits(v, edges[k].From))
	}
	return !lane.Any(!holds)
}

// Admits reports whether a route may take a stop somewhere. Nil totals are those of an empty route.
func (r *Rules) Admits(v *Vehicle, t *Totals, stop int32) bool {
	if second := r.PartnerOf(stop); second != vrp.NoStop {
		return (t == nil || t.Stops+1 < v.MaxStops) && r.suits(v, stop) && r.suits(v, second)
	}
	return r.hasRoom(v, t, stop) && r.suits(v, stop)
}

// suits holds the rules between one stop and one vehicle.
func (r *Rules) suits(v *Vehicle, stop int32) bool {
	return !r.Has(vrp.Skills|vrp.Locks) || r.isSkilled(v, stop) && !r.isLockedElsewhere(v, stop)
}

// Fits reports whether a route of some length that admits a stop can take it into an edge, by legs of these costs.
func (r *Rules) Fits(v *Vehicle, length geo.Cost, e *Edge, stop int32, in, on geo.Cost) bool {
	length += r.Length(e.From, stop, in) + r.Length(stop, e.To, on) - r.Length(e.From, e.To, e.Leg)
	if max(in, on) >= geo.Unreachable || length > v.MaxLength {
		return false
	}
	if !r.Has(vrp.TimeLimits) {
		return true
	}
	whole, isOnTime := r.WholeWith(v, e, stop, in, on)
	return isOnTime && whole.duration() <= v.MaxDuration
}

// Alone returns the cost of a route for one request, and its duty if that may have a price. It reports whether the
// route keeps the rules, as far as that can be told without Judge.
func (r *Rules) Alone(v *Vehicle, stop int32) (geo.Cost, vrp.Time, bool) {
	e := Edge{From: v.Start, To: v.End, Before: v.Leaving, After: v.Ending}
	length := r.LengthOf(v, e.From, e.To, 0) // which is taken off again
	if r.Has(Intricate) {
		d := r.Leave(&e, nil, stop)
		r.Extend(v, &d, stop)
		if second := r.PartnerOf(stop); second != vrp.NoStop {
			r.Deliver(v, &d, second)
		}
		duty := r.Rejoin(v, length, &d, &e, nil)
		return d.Cost, duty, d.Holds && r.Admits(v, nil, stop) && r.Carries(v, nil, stop)
	}
	in, on := r.Leg(v.Start, stop), r.Leg(stop, v.End)
	return in + on, 0, r.Admits(v, nil, stop) && r.Fits(v, length, &e, stop, in, on)
}

// Margin lifts a bound above what rounding in floating point may take off it.
const Margin = 1.000001

// DetourBound returns a cost from which on no detour to a visit fits into a route, given any one of its edges.
func (r *Rules) DetourBound(v *Vehicle, t *Totals, e *Edge, visit *DurationSegment) geo.Cost {
	bound := NoLimit
	if !r.hasLengths {
		bound = v.MaxLength - t.Length + 1
	}
	if r.Has(vrp.TimeLimits) && !r.hasTimes && v.Pace > 0 {
		longest := min(v.MaxDuration, v.Ending.Latest-v.Leaving.Ready)
		spare := max(longest-e.Work()-visit.Work, 0) + DriveRounding
		bound = min(bound, geo.Cost(min(float64(spare)/v.Pace*Margin, float64(NoLimit)))+1)
	}
	return bound
}
