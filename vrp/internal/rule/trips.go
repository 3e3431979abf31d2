package rule

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/timetable"
)

// Intricate are the features under which only a whole route tells whether it holds. An edge's Summary and loads then rule
// most insertions out, and Judge has the last word on the rest.
const Intricate = vrp.Pickups | vrp.DeliveriesFirst | vrp.Shipments | vrp.Reloads | vrp.Positions | vrp.Timetabled

// BasicFeatures have kernels of their own, which are quicker to run and to compile for lack of the others.
//
//kernel:share
const BasicFeatures = ^(Intricate | vrp.Groups | vrp.Prizes | vrp.FewestVehicles)

// View is a route's edges, and what goes with each under Intricate features.
//
//kernel:private
type View struct {
	Edges     []Edge
	Summaries []Summary
	Loads     []LoadSegment // by edge, then by kind
}

// Summary is what an edge knows of its trip and of the order of its route.
type Summary struct {
	Trip int32 // counts the reloads before it
	// The trip's work, how much of that lies before the edge, and when it has to begin.
	work, sinceStart, latestStart vrp.Time
	ordering
}

// IsReload reports whether a place stands for a return to the depot.
func (c *Costs) IsReload(place int32) bool { return place >= c.firstReload }

// IsEnd reports whether a place is the start or the end of a route.
func (c *Costs) IsEnd(place int32) bool { return !c.IsStop(place) && !c.IsReload(place) }

// Judge completes the totals and the view of a whole route, of which AddUp has made so many edges. It reports whether the
// route holds. The calls are room for its timetable.
//
//go:noinline
func (r *Rules) Judge(v *Vehicle, t *Totals, w View, calls []timetable.Call, count int32) bool {
	holds := r.sumUpLoads(v, &w, count)
	if r.Has(vrp.Timetabled) {
		r.listCalls(v, &w, calls, count)
	}
	if r.Has(vrp.Releases | vrp.LaterWindows) {
		if lane.IsFirst() {
			r.spreadByWindows(&w, calls, count)
		}
	} else {
		r.Spread(w.Edges, count, 0, count-1)
	}
	if lane.IsFirst() {
		if r.Has(vrp.Reloads | vrp.Releases) {
			t.Reloads = r.sumUpTrips(&w, count)
			t.Stops -= t.Reloads
		}
		if r.Has(vrp.Positions | vrp.DeliveriesFirst) {
			holds = r.sumUpOrder(t, &w, count) && holds
		}
	}
	holds = !lane.Any(!holds) && t.Reloads <= v.MaxReloads && r.Holds(v, t, w.Edges, count)
	if holds && r.Has(vrp.Timetabled) {
		if lane.IsFirst() {
			holds = r.keepsTimetable(v, t, calls, count)
		}
		holds = !lane.Any(!holds)
	}
	return holds
}

// sumUpTrips returns the number of reloads.
func (r *Rules) sumUpTrips(w *View, count int32) (reloads int32) {
	first := int32(0)
	for last := range count {
		if r.IsStop(w.Edges[last].To) {
			continue
		}
		start, end := &w.Edges[first], &w.Edges[last]
		for k := first; k <= last; k++ {
			s := &w.Summaries[k]
			s.Trip, s.latestStart = reloads, start.After.Latest-start.Drive
			s.work, s.sinceStart = end.Before.Work+end.Drive-start.Before.Work, w.Edges[k].Before.Work-start.Before.Work
		}
		first = last + 1
		reloads++
	}
	return reloads - 1
}

// Detour is a way that leaves a route at one of its edges, and is to join it again.
//
//kernel:private
type Detour struct {
	last         int32
	Holds        bool
	segment      DurationSegment // of the route up to last
	Cost, length geo.Cost        // what it adds
}

// Leave begins a detour at an edge. With a summary, the trip waits for the release of a stop.
func (r *Rules) Leave(e *Edge, s *Summary, stop int32) Detour {
	d := Detour{last: e.From, Holds: true, segment: e.Before}
	if r.releases != nil && s != nil {
		d.segment.Ready = max(d.segment.Ready, r.releases[stop]+s.sinceStart)
		d.Holds = r.releases[stop] <= s.latestStart
	}
	return d
}

// Extend leads a detour on to a place.
func (r *Rules) Extend(v *Vehicle, d *Detour, place int32) {
	leg := r.Leg(d.last, place)
	d.Cost += leg
	d.length += r.Length(d.last, place, leg)
	d.Holds = d.Holds && leg < geo.Unreachable
	if r.Has(vrp.TimeLimits) {
		if r.releases != nil && !r.IsStop(d.last) {
			d.segment.Ready = max(d.segment.Ready, r.releases[place])
		}
		r.arrive(d, r.Drive(v, d.last, place, leg), place)
	}
	d.last = place
}

func (r *Rules) arrive(d *Detour, drive vrp.Time, place int32) {
	visit := r.visitAt(place, d.segment.Ready+drive)
	d.Holds = d.Holds && d.segment.reaches(drive, visit)
	d.segment = d.segment.Then(drive, visit)
}

// Pass leads a detour to the end of one of the route's edges, in place of that edge.
func (r *Rules) Pass(v *Vehicle, d *Detour, e *Edge) {
	if d.last != e.From {
		r.Extend(v, d, e.To)
		d.Cost -= e.Leg
		d.length -= r.Length(e.From, e.To, e.Leg)
		return
	}
	d.last = e.To
	if r.Has(vrp.TimeLimits) {
		r.arrive(d, e.Drive, e.To)
	}
}

// Rejoin ends a detour at the end of an edge, in place of that edge, and judges the route as far as the edge tells. With
// a summary, the detour stays within that edge's trip. It returns how much longer the vehicle is on duty, about.
func (r *Rules) Rejoin(v *Vehicle, length geo.Cost, d *Detour, e *Edge, s *Summary) vrp.Time {
	leg := r.Leg(d.last, e.To)
	d.Cost += leg - e.Leg
	length += d.length + r.Length(d.last, e.To, leg) - r.Length(e.From, e.To, e.Leg)
	d.Holds = d.Holds && leg < geo.Unreachable && length <= v.MaxLength
	if !d.Holds || !r.Has(vrp.TimeLimits) {
		return 0
	}
	drive := r.Drive(v, d.last, e.To, leg)
	whole := d.segment.Then(drive, e.After)
	more := whole.Work - e.Work()
	d.Holds = d.segment.reaches(drive, e.After) && whole.duration() <= v.MaxDuration && whole.Work <= v.maxWork &&
		(s == nil || !v.nightsAtDepot || s.work+more <= v.longestDay)
	if v.shiftCount > 1 {
		return more
	}
	return whole.duration() - e.Before.Then(e.Drive, e.After).duration()
}

// RidesTooLong reports whether a detour has carried a shipment for too long, given its state at the pickup.
func (r *Rules) RidesTooLong(d, atPickup *Detour) bool {
	longest := r.Requests[atPickup.last].maxRide
	return longest > 0 && d.segment.Work-r.Visits[d.last].Work-atPickup.segment.Work > longest
}

// Misses reports whether a detour is past the last moment of a visit.
func (d *Detour) Misses(visit *DurationSegment) bool { return d.segment.Ready > visit.Latest }
