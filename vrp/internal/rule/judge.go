package rule

import (
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/timetable"
)

// Intricate are the features under which only a whole route tells whether it holds. An edge's Summary and loads then
// rule most insertions out, and Judge has the last word on the rest.
const Intricate = vrp.Pickups | vrp.DeliveriesFirst | vrp.Shipments | vrp.Reloads | vrp.Positions |
	vrp.Timetabled | vrp.OwnLegs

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

// Judge completes the totals and the view of a whole route, of which AddUp has made so many edges. It reports whether
// the route holds. The calls are room for its timetable.
//
//go:noinline
func (r *Rules) Judge(v *Vehicle, t *Totals, w View, calls []timetable.Call, count int32) bool {
	holds := r.keepsCapacity(v, &w, count)
	if r.Has(vrp.Releases) {
		r.findReleases(&w, count)
	}
	//nolint:gocritic // The generator leaves out the branches that lane.Count rules out only in an if.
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
			holds = r.keepsTimetable(v, t, &w, calls, count)
		}
		holds = !lane.Any(!holds)
	}
	return holds
}
