package rule

import (
	"geotour/geo"
	"geotour/vrp"
)

// Detour is a way that leaves a route at one of its edges, and is to join it again.
// Keep it out of functions that are not inlined: nvcc 12.4 drops a field when it copies one in memory.
//
//kernel:private
type Detour struct {
	last         int32
	Holds        bool
	segment      DurationSegment // of the route up to last
	Cost, length geo.Cost        // what it adds
	earlier      vrp.Time        // the work that it adds to the trips before its last
}

// Leave begins a detour at an edge. With a summary, the trip waits for the release of a stop.
func (r *Rules) Leave(e *Edge, s *Summary, stop int32) Detour {
	d := Detour{last: e.From, Holds: true, segment: e.Before}
	if r.Has(vrp.Releases) && s != nil {
		d.segment.Ready = max(d.segment.Ready, r.releases[stop]+s.sinceStart)
		d.Holds = r.releases[stop] <= s.latestStart
	}
	return d
}

// Extend leads a detour on to a place.
func (r *Rules) Extend(v *Vehicle, d *Detour, place int32) {
	leg := r.LegOf(v, d.last, place)
	d.Cost += leg
	d.length += r.LengthOf(v, d.last, place, leg)
	d.Holds = d.Holds && leg < geo.Unreachable
	if r.Has(vrp.TimeLimits) {
		if r.Has(vrp.Releases) && !r.IsStop(d.last) {
			d.segment.Ready = max(d.segment.Ready, r.releases[place])
		}
		drive := r.Drive(v, d.last, place, leg)
		if r.Has(vrp.OwnLegs) {
			drive = r.ownDrive(v, d.last, place, leg)
		}
		r.arrive(d, drive, place)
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
		d.length -= r.LengthOf(v, e.From, e.To, e.Leg)
		return
	}
	d.last = e.To
	if r.Has(vrp.TimeLimits) {
		r.arrive(d, e.Drive, e.To)
	}
}

// Deliver leads a detour from a pickup straight to its delivery, or by way of the depot if the vehicle needs that.
func (r *Rules) Deliver(v *Vehicle, d *Detour, delivery int32) {
	if r.NeedsReturn(v, d.last) {
		r.Extend(v, d, v.Reload)
	}
	r.Extend(v, d, delivery)
}

// EndTrip judges the trip that ends with an edge which a detour has passed.
func (r *Rules) EndTrip(v *Vehicle, d *Detour, e *Edge, s *Summary) {
	more := d.segment.Work - e.Before.Work - e.Drive - r.Visits[e.To].Work
	d.Holds = d.Holds && (!v.nightsAtDepot || s.work+more-d.earlier <= v.longestDay)
	d.earlier = more
}

// Rejoin ends a detour at the end of an edge, in place of that edge, and judges the route as far as the edge tells.
// With a summary, the detour has no return to the depot of its own. It returns how much longer the vehicle is on duty,
// about.
func (r *Rules) Rejoin(v *Vehicle, length geo.Cost, d *Detour, e *Edge, s *Summary) vrp.Time {
	leg := r.LegOf(v, d.last, e.To)
	d.Cost += leg - e.Leg
	length += d.length + r.LengthOf(v, d.last, e.To, leg) - r.LengthOf(v, e.From, e.To, e.Leg)
	d.Holds = d.Holds && leg < geo.Unreachable && length <= v.MaxLength
	if !d.Holds || !r.Has(vrp.TimeLimits) {
		return 0
	}
	drive := r.Drive(v, d.last, e.To, leg)
	if r.Has(vrp.OwnLegs) {
		drive = r.ownDrive(v, d.last, e.To, leg)
	}
	whole := d.segment.Then(drive, e.After)
	more := whole.Work - e.Work()
	d.Holds = d.segment.reaches(drive, e.After) && whole.duration() <= v.MaxDuration && whole.Work <= v.maxWork &&
		(s == nil || !v.nightsAtDepot || s.work+more-d.earlier <= v.longestDay)
	if v.shiftCount > 1 {
		return more
	}
	return whole.duration() - e.Whole().duration()
}

// RidesTooLong reports whether a detour has carried a shipment for too long, given its state at the pickup.
func (r *Rules) RidesTooLong(d, atPickup *Detour) bool {
	longest := r.Requests[atPickup.last].maxRide
	return longest > 0 && d.segment.Work-r.Visits[d.last].Work-atPickup.segment.Work > longest
}

// Misses reports whether a detour is past the last moment of a visit.
func (d *Detour) Misses(visit *DurationSegment) bool { return d.segment.Ready > visit.Latest }
