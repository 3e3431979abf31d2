package rule

import (
	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
)

const (
	// endless is beyond every moment of a route that can be travelled.
	endless = 4 * vrp.Forever
	// DriveRounding is that of the three drives that a detour changes.
	DriveRounding = 2
)

// Times has each place's service and window. Where time rules nothing out, all segments and drives are zero.
type Times struct{ Visits []DurationSegment }

func (r *Rules) readTimes(f *vrp.Fleet) {
	timed := r.Has(vrp.TimeLimits)
	r.Visits = make([]DurationSegment, len(r.Places))
	for stop := 0; timed && stop < int(r.Stops); stop++ {
		window, service := f.WindowOf(int(r.Places[stop])), f.ServiceOf(int(r.Places[stop]))
		r.Visits[stop] = DurationSegment{Work: service, Ready: window.Opens + service, Latest: window.Closes}
	}
	for k, from := range f.Vehicles {
		v := &r.Vehicles[k]
		v.Pace, v.MaxDuration = from.Pace, orUnlimited(from.MaxDuration)
		if timed {
			v.Leaving = DurationSegment{Ready: from.Shift.Opens, Latest: endless}
			v.Ending = DurationSegment{Ready: -endless, Latest: from.Shift.Closes}
		}
		if timed && v.Reload != vrp.Nowhere {
			r.Visits[v.Reload] = DurationSegment{Work: from.ReloadTime, Ready: -endless, Latest: endless}
			if from.LaterShifts != nil { // overnight it takes no time
				r.Visits[v.Reload].Work = 0
			}
		}
	}
}

// DurationSegment sums up the times of a run of places (after Vidal, Crainic, Gendreau and Prins, 2013). Begun at t,
// which must not be after Latest, the run ends at max(t + Work, Ready).
type DurationSegment struct{ Work, Ready, Latest vrp.Time }

// Then returns the segment of a, a drive and b.
func (a DurationSegment) Then(drive vrp.Time, b DurationSegment) DurationSegment {
	return DurationSegment{
		Work:   a.Work + drive + b.Work,
		Ready:  max(a.Ready+drive+b.Work, b.Ready),
		Latest: min(a.Latest, b.Latest-drive-a.Work),
	}
}

func (a DurationSegment) reaches(drive vrp.Time, b DurationSegment) bool {
	return a.Ready+drive <= b.Latest
}

// duration is that of a whole route which leaves as late as it may.
func (a DurationSegment) duration() vrp.Time { return max(a.Work, a.Ready-a.Latest) }

// Drive returns the time for a way of so many steps at a pace.
func Drive(steps geo.Cost, pace float64) vrp.Time {
	return vrp.Time(min(float64(float64(steps)*pace)+0.5, float64(geo.Unreachable)))
}

// Drive returns a vehicle's time for a leg with the given cost.
func (r *Rules) Drive(v *Vehicle, from, to int32, cost geo.Cost) vrp.Time {
	return Drive(r.driven(from, to, cost), v.Pace)
}

// MayFit rules out most edges for a visit before any leg is measured.
func (e *Edge) MayFit(visit *DurationSegment) bool {
	return (visit.Latest-e.Before.Ready)|(e.After.Latest-visit.Ready) >= 0
}

// Work returns the time that an edge's route drives and serves.
func (e *Edge) Work() vrp.Time { return e.Before.Work + e.Drive + e.After.Work }

// Whole returns the segment of an edge's route.
func (e *Edge) Whole() DurationSegment { return e.Before.Then(e.Drive, e.After) }

// WholeWith returns that with a stop put into the edge, by legs of these costs, and whether its windows hold.
func (r *Rules) WholeWith(v *Vehicle, e *Edge, stop int32, in, on geo.Cost) (DurationSegment, bool) {
	visit, driveIn, driveOn := r.Visits[stop], r.Drive(v, e.From, stop, in), r.Drive(v, stop, e.To, on)
	visited := e.Before.Then(driveIn, visit)
	return visited.Then(driveOn, e.After), e.Before.reaches(driveIn, visit) && visited.reaches(driveOn, e.After)
}

// Prolong adds a grace to a vehicle's shift and its longest duration.
func (v *Vehicle) Prolong(grace vrp.Time) {
	v.Ending.Latest += grace
	v.MaxDuration += grace
}

// Overtime returns how much of that grace a whole route takes.
func (v *Vehicle) Overtime(whole DurationSegment, grace vrp.Time) vrp.Time {
	closes := v.Ending.Latest - grace
	inShift := DurationSegment{Work: whole.Work, Ready: whole.Ready, Latest: min(whole.Latest, closes-whole.Work)}
	return max(whole.Ready-closes, inShift.duration()+grace-v.MaxDuration, 0)
}

// Forward returns the segment up to the end of an edge that leads to a stop.
func (t *Times) Forward(e *Edge) DurationSegment { return e.Before.Then(e.Drive, t.Visits[e.To]) }

// Backward returns the segment from the beginning of an edge that leaves a stop.
func (t *Times) Backward(e *Edge) DurationSegment { return t.Visits[e.From].Then(e.Drive, e.After) }

// Spread carries the segments on along so many edges: forward from one of them, and backward from another.
func (r *Rules) Spread(edges []Edge, count, forward, backward int32) {
	if lane.Count > 1 {
		r.scan(edges, nil, count)
	} else if r.Has(vrp.TimeLimits) {
		for k := forward; k < count-1; k++ {
			edges[k+1].Before = r.Forward(&edges[k])
		}
		for k := backward; k > 0; k-- {
			edges[k-1].After = r.Backward(&edges[k])
		}
	}
}

// scan is Spread from both ends, in which a lane takes one visit with the drive to it or from it.
//
//kernel:bulky
func (r *Rules) scan(edges []Edge, summaries []Summary, count int32) {
	before, after := edges[0].Before, edges[count-1].After
	for done := int32(1); done < count; done += lane.Count {
		lanes := min(count-done, lane.Count)
		if r.Has(vrp.TimeLimits) {
			k := done + min(lane.Index(), lanes-1)
			in, on := &edges[k-1], &edges[count-k]
			forward, backward := r.Visits[in.To], r.Visits[on.From]
			forward.Work += in.Drive
			forward.Latest -= in.Drive
			if r.Has(vrp.Releases) && r.IsReload(in.To) {
				forward.Ready = summaries[k].release
			}
			backward.Work += on.Drive
			backward.Ready += on.Drive
			for distance := int32(1); distance < lanes; distance *= 2 {
				earlier, later := forward.fromLane(lane.Index()-distance), backward.fromLane(lane.Index()-distance)
				if lane.Index() >= distance {
					forward, backward = earlier.Then(0, forward), backward.Then(0, later)
				}
			}
			before, after = before.Then(0, forward), backward.Then(0, after)
		}
		for k := range lane.Each(lanes) {
			edges[done+k].Before, edges[count-1-done-k].After = before, after
		}
		if done+lanes < count {
			before, after = before.fromLane(lanes-1), after.fromLane(lanes-1)
		}
	}
}

func (a DurationSegment) fromLane(k int32) DurationSegment {
	return DurationSegment{Work: lane.From(a.Work, k), Ready: lane.From(a.Ready, k), Latest: lane.From(a.Latest, k)}
}
