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
	release                       vrp.Time // before which the edge does not begin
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
	holds := r.keepsCapacity(v, &w, count)
	if r.Has(vrp.Releases) {
		r.findReleases(&w, count)
	}
	if r.Has(vrp.LaterWindows) || lane.Count == 1 && r.Has(vrp.Releases) {
		if lane.IsFirst() {
			r.spreadByWindows(&w, count)
		}
	} else if lane.Count > 1 {
		r.scan(w.Edges, w.Summaries, count)
	} else {
		r.Spread(w.Edges, count, 0, count-1)
	}
	if r.Has(vrp.Reloads | vrp.Releases) {
		reloads := r.sumUpTrips(&w, count)
		t.Reloads, t.Stops = reloads, t.Stops-reloads
	}
	if r.Has(vrp.Positions | vrp.DeliveriesFirst) {
		holds = r.sumUpOrder(t, &w, count) && holds
	}
	holds = holds && t.Reloads <= v.MaxReloads && r.Holds(v, t, w.Edges, count)
	if holds && r.needsTimetable() {
		r.listCalls(v, &w, calls, count)
		if lane.IsFirst() {
			holds = r.keepsTimetable(v, t, calls, count)
		}
		holds = !lane.Any(!holds)
	}
	return holds
}

// tripEnd returns the last edge of the trip that begins with one.
func (r *Rules) tripEnd(w *View, first, count int32) int32 {
	last := count - 1
	if !r.Has(vrp.Reloads) {
		return last
	}
	for k := range lane.Each(last - first) {
		if r.IsReload(w.Edges[first+k].To) {
			last = first + k
			break
		}
	}
	return lane.Min(last)
}

func (r *Rules) keepsCapacity(v *Vehicle, w *View, count int32) bool {
	holds := true
	for kind := range r.Segments() {
		var shipped, peak vrp.Load
		for first := int32(0); first < count; {
			last := r.tripEnd(w, first, count)
			shipped, peak = r.sumUpLoads(w, kind, first, last, shipped)
			holds = holds && peak <= v.Capacity[kind]
			first = last + 1
		}
	}
	return holds
}

// findReleases gives the first edge of each trip the latest release of its stops, and the other edges none.
func (r *Rules) findReleases(w *View, count int32) {
	for first := int32(0); first < count; {
		last, release := r.tripEnd(w, first, count), -vrp.Forever
		for k := range lane.Each(last - first) {
			release = max(release, r.releases[w.Edges[first+k].To])
			w.Summaries[first+k+1].release = -vrp.Forever
		}
		w.Summaries[first].release = -lane.Min(-release)
		first = last + 1
	}
	w.Edges[0].Before.Ready = max(w.Edges[0].Before.Ready, w.Summaries[0].release)
}

// sumUpTrips returns the number of reloads.
func (r *Rules) sumUpTrips(w *View, count int32) (reloads int32) {
	for first := int32(0); first < count; reloads++ {
		last := r.tripEnd(w, first, count)
		start, end := &w.Edges[first], &w.Edges[last]
		for k := range lane.Each(last - first + 1) {
			s := &w.Summaries[first+k]
			s.Trip, s.latestStart = reloads, start.After.Latest-start.Drive
			s.work = end.Before.Work + end.Drive - start.Before.Work
			s.sinceStart = w.Edges[first+k].Before.Work - start.Before.Work
		}
		first = last + 1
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
//
//kernel:bulky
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
