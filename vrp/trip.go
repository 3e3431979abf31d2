package vrp

import (
	"cmp"
	"slices"
	"sync/atomic"

	"geotour/geo"
	"geotour/vrp/internal/tariff"
)

// RouteEval is a fleet's route, worked out stop by stop. The vehicle leaves as early as it can without making the
// trip last longer than need be.
type RouteEval struct {
	// Legs and Lengths have one value for the way to each stop, then one for the way to the end. They differ
	// only if the fleet has Lengths.
	Legs, Lengths []geo.Cost
	Cost, Length  geo.Cost // their sums
	Load          []Load   // by kind

	Leave, Return Time
	Arrive, Begin []Time // at each stop; it waits in between

	// Violation is the first rule that the trip breaks, in the order of the reasons, or None. At is the kind of
	// load for TooHeavy, and the leg for NoWay and TooLate.
	Violation Reason
	At        int
}

// Evaluate works out the trip of one of the fleet's Vehicles through some stops.
func (p *Problem) Evaluate(vehicle int, stops []int32) *RouteEval {
	f, v := p.Fleet, &p.Fleet.Vehicles[vehicle]
	t := &RouteEval{Legs: legsOf(p.Costs, v, stops), Load: make([]Load, len(f.Demand))}
	ways := t.Legs
	if t.Lengths = t.Legs; f.Lengths != nil {
		t.Lengths = legsOf(f.Lengths, v, stops)
	}
	if f.Times != nil {
		ways = legsOf(f.Times, v, stops)
	}
	for kind, demand := range f.Demand {
		for _, stop := range stops {
			t.Load[kind] += demand[stop]
		}
		t.mustNot(t.Load[kind] > v.Capacity[kind], TooHeavy, kind)
	}
	t.mustNot(v.MaxStops > 0 && len(stops) > v.MaxStops, TooMany, 0)
	for k, leg := range t.Legs {
		if t.mustNot(leg >= geo.Unreachable, NoWay, k); leg < geo.Unreachable {
			t.Cost, t.Length = t.Cost+leg, t.Length+t.Lengths[k]
		}
	}
	t.mustNot(v.MaxLength > 0 && t.Length > v.MaxLength, TooFar, 0)
	t.schedule(f, v, stops, f.travelTimes(v, stops, ways))
	return t
}

func (t *RouteEval) mustNot(broken bool, reason Reason, at int) {
	if broken && t.Violation == None {
		t.Violation, t.At = reason, at
	}
}

func legsOf(costs geo.Costs, v *Vehicle, stops []int32) []geo.Cost {
	walk, legs := slices.Concat([]int32{int32(v.Start)}, stops, []int32{int32(v.End)}), make([]geo.Cost, len(stops)+1)
	first, end := 0, len(legs)
	if v.Start == Nowhere {
		first++
	}
	if v.End == Nowhere {
		end--
	}
	if first < end {
		costs.Legs(walk[first:end], walk[first+1:], legs[first:end])
	}
	return legs
}

func (f *Fleet) travelTimes(v *Vehicle, stops []int32, ways []geo.Cost) []Time {
	times := make([]Time, len(ways))
	for k, way := range ways {
		times[k] = Time(tariff.Drive(way, v.Pace))
	}
	if f.Halts != nil {
		for k, halt := range legsOf(f.Halts, v, stops) {
			times[k] += Time(halt)
		}
	}
	return times
}

func (t *RouteEval) schedule(f *Fleet, v *Vehicle, stops []int32, times []Time) {
	t.Arrive, t.Begin = make([]Time, len(stops)), make([]Time, len(stops))
	if delay := t.leaveAt(v.Shift.Opens, f, stops, times); delay > 0 {
		t.leaveAt(v.Shift.Opens+delay, f, stops, times)
	}
	if !f.IsTimed() {
		return
	}
	for k, stop := range stops {
		t.mustNot(t.Begin[k] > f.WindowOf(int(stop)).Closes, TooLate, k)
	}
	t.mustNot(t.Return > v.Shift.Closes, PastShift, 0)
	t.mustNot(v.MaxDuration > 0 && t.Return-t.Leave > v.MaxDuration, TooLong, 0)
}

// leaveAt fills in the times, and returns how much of the waiting a later start would save.
func (t *RouteEval) leaveAt(now Time, f *Fleet, stops []int32, times []Time) Time {
	const latest = 1 << 61 // keeps sums of endless legs from wrapping
	t.Leave = now
	waited, slack := Time(0), 2*Forever
	for k, stop := range stops {
		window := f.WindowOf(int(stop))
		t.Arrive[k] = min(now+times[k], latest)
		t.Begin[k] = max(t.Arrive[k], window.Opens)
		waited += t.Begin[k] - t.Arrive[k]
		slack = min(slack, waited+window.Closes-t.Begin[k])
		now = t.Begin[k] + f.ServiceOf(int(stop))
	}
	t.Return = now + times[len(stops)]
	return min(waited, slack)
}

// Freeze promises that a problem with a fleet will not change. Alone then tries the vehicles only once for a stop.
func (p *Problem) Freeze() { p.Fleet.alone = make([]atomic.Int64, p.Costs.Len()) }

// Alone says why no vehicle of the fleet can serve a stop on a trip of its own, or None if one can. The
// vehicle is the first that can, or else the first of those that pass the most rules.
func (p *Problem) Alone(stop int) (reason Reason, vehicle int) {
	if p.Fleet.alone == nil {
		return p.tryAlone(stop)
	}
	known := &p.Fleet.alone[stop]
	if known.Load() == 0 {
		reason, vehicle = p.tryAlone(stop)
		known.Store(int64(vehicle+1)<<8 | int64(reason))
	}
	return Reason(known.Load() & 0xff), int(known.Load()>>8) - 1
}

func (p *Problem) tryAlone(stop int) (reason Reason, vehicle int) {
	for k := range p.Fleet.Vehicles {
		breaks := p.Evaluate(k, []int32{int32(stop)}).Violation
		if breaks == None {
			return None, k
		}
		if breaks > reason {
			reason, vehicle = breaks, k
		}
	}
	return reason, vehicle
}

// UnservedReason returns the reason that a fleet's plan gives for leaving a stop out.
func (p *Problem) UnservedReason(stop int) Reason {
	reason, _ := p.Alone(stop)
	return cmp.Or(reason, NoRoom)
}
