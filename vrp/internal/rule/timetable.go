package rule

import (
	"slices"

	"geotour/geo"
	"geotour/internal/lane"
	"geotour/vrp"
	"geotour/vrp/internal/timetable"
)

// calendar has what only a timetable takes into account.
type calendar struct {
	windows   []vrp.Window // of the places and, as their shifts, of the vehicles
	windowsOf []listPart   // by place
	always    listPart
	releases  []vrp.Time // by place, or nil
	breaks    []vrp.Break
	limits    []vrp.DrivingLimit
}

// listPart is so many values of one of those lists.
type listPart struct{ first, count int32 }

// hours is a vehicle's part of the calendar, and its limits for each day.
type hours struct {
	firstShift, shiftCount          int32
	breaks, limits                  listPart
	dailyStops, dailyReloads        int32
	dailyLength                     geo.Cost
	dailyDuration                   vrp.Time
	longestDay, maxWork, reloadTime vrp.Time
	nightsAtDepot, breaksEnRoute    bool
	leavesOnFirstDay                bool
}

func add[T any](list *[]T, more ...T) listPart {
	*list = append(*list, more...)
	return listPart{first: int32(len(*list) - len(more)), count: int32(len(more))}
}

// readCalendar widens the other rules' limits and windows to what all days and windows allow together.
func (r *Rules) readCalendar(f *vrp.Fleet) {
	for k := range f.Vehicles {
		r.readHours(&r.Vehicles[k], &f.Vehicles[k])
	}
	if !r.Has(vrp.Timetabled) {
		return
	}
	r.always = add(&r.windows, vrp.Window{Opens: -vrp.Forever, Closes: vrp.Forever})
	r.windowsOf = slices.Repeat([]listPart{r.always}, len(r.Places))
	type key struct {
		first vrp.Window
		later *vrp.Window
		count int
	}
	known := map[key]listPart{} // stops with the same hours share their lists
	for stop, place := range r.Places[:r.Stops] {
		k, later := key{first: f.WindowOf(int(place))}, f.LaterWindowsOf(int(place))
		if len(later) > 0 {
			k.later, k.count = &later[0], len(later)
			r.Visits[stop].Latest = later[len(later)-1].Closes
		}
		if _, isKnown := known[k]; !isKnown {
			known[k] = add(&r.windows, append([]vrp.Window{k.first}, later...)...)
		}
		r.windowsOf[stop] = known[k]
	}
	if f.Release != nil {
		r.releases = byPlace(r, func(place int) vrp.Time { return f.Release[place] })
		for place := int(r.Stops); place < len(r.Places); place++ {
			r.releases[place] = -vrp.Forever
		}
	}
}

func (r *Rules) readHours(v *Vehicle, from *vrp.Vehicle) {
	shifts := append([]vrp.Window{from.Shift}, from.LaterShifts...)
	days := int32(len(shifts))
	v.hours = hours{
		shiftCount: days, dailyStops: v.MaxStops, dailyReloads: int32(min(from.Reloads, geo.MaxPlaces)),
		dailyLength: v.MaxLength, dailyDuration: v.MaxDuration, maxWork: vrp.Unlimited, reloadTime: from.ReloadTime,
		nightsAtDepot: from.NightsAtDepot, breaksEnRoute: from.BreaksEnRoute, leavesOnFirstDay: from.LeavesOnFirstDay,
	}
	if v.Reload != vrp.Nowhere {
		v.MaxReloads = int32(min(int64(v.dailyReloads+1)*int64(days)-1, geo.MaxPlaces))
	}
	if !r.Has(vrp.Timetabled) {
		v.nightsAtDepot = false // for want of a second day
		return
	}
	v.firstShift = add(&r.windows, shifts...).first
	v.breaks, v.limits = add(&r.breaks, from.Breaks...), add(&r.limits, from.DrivingLimits...)
	v.maxWork = 0
	for _, shift := range shifts {
		day := min(shift.Closes-shift.Opens, v.MaxDuration)
		v.longestDay = max(v.longestDay, day)
		v.maxWork += day
	}
	if days > 1 {
		v.Ending.Latest = shifts[days-1].Closes
		v.MaxDuration = vrp.Unlimited
		v.MaxStops = int32(min(int64(v.MaxStops)*int64(days), geo.MaxPlaces))
		v.MaxLength = min(v.MaxLength, vrp.Unlimited/geo.Cost(days)) * geo.Cost(days)
	}
}

// visitAt returns a place's segment, narrowed to the first window that an arrival does not miss.
func (r *Rules) visitAt(place int32, arrival vrp.Time) DurationSegment {
	visit := r.Visits[place]
	if r.Has(vrp.LaterWindows) {
		of := r.windowsOf[place]
		at := of.first + timetable.FirstOpen(r.windows[of.first:], of.count, arrival)
		visit.Ready = r.windows[at].Opens + visit.Work
	}
	return visit
}

// latestBegin returns the last moment up to some at which a place's service can begin.
func (r *Rules) latestBegin(place int32, latest vrp.Time) vrp.Time {
	of := r.windowsOf[place]
	at := of.first + timetable.FirstOpen(r.windows[of.first:], of.count, latest)
	if at > of.first && r.windows[at].Opens > latest {
		return r.windows[at-1].Closes
	}
	return latest
}

// spreadByWindows is Spread with the trips' releases, and with the times between windows left out.
func (r *Rules) spreadByWindows(w *View, count int32) {
	for k := count - 1; k > 0; k-- {
		e := &w.Edges[k]
		after := r.Backward(e)
		if r.Has(vrp.LaterWindows) {
			after.Latest = r.latestBegin(e.From, after.Latest)
		}
		w.Edges[k-1].After = after
	}
	for k := range count - 1 {
		e := &w.Edges[k]
		before := e.Before.Then(e.Drive, r.visitAt(e.To, e.Before.Ready+e.Drive))
		if r.Has(vrp.Releases) && r.IsReload(e.To) {
			before.Ready = max(before.Ready, w.Summaries[k+1].release)
		}
		w.Edges[k+1].Before = before
	}
}

// needsTimetable reports whether a route can keep its edges' segments and yet break a rule, or has a price for its
// time.
func (r *Rules) needsTimetable() bool {
	return r.Has(vrp.Timetabled&^(vrp.Releases|vrp.LaterWindows)) || r.Has(vrp.LaterWindows) && r.Has(vrp.MaxDuration)
}

func (r *Rules) listCalls(v *Vehicle, w *View, calls []timetable.Call, count int32) {
	for k := range lane.Each(count) {
		e, c := &w.Edges[k], &calls[k]
		c.Drive, c.Length, c.Service = e.Drive, r.LengthOf(v, e.From, e.To, e.Leg), 0
		c.Pickup, c.Release, c.IsReload, c.IsLanding = timetable.None, -vrp.Forever, r.IsReload(e.To), false
		of := r.always
		if k < count-1 {
			c.Service, of = r.Visits[e.To].Work, r.windowsOf[e.To]
		}
		if r.Has(vrp.Releases) {
			c.Release = w.Summaries[k].release
		}
		if c.IsReload {
			c.Service = v.reloadTime
		}
		c.Windows, c.WindowCount = r.windows[of.first:], of.count
		pickup := r.PartnerOf(e.To)
		if pickup != vrp.NoStop && r.Requests[e.To].maxRide > 0 && r.FirstOf(e.To) == pickup {
			c.Pickup, c.MaxRide = k-1, r.Requests[e.To].maxRide
			for w.Edges[c.Pickup].To != pickup {
				c.Pickup--
			}
		}
	}
}

// keepsTimetable also fills in the route's duty and end.
func (r *Rules) keepsTimetable(v *Vehicle, t *Totals, w *View, calls []timetable.Call, count int32) bool {
	if r.MostLandings > 0 {
		count = r.addLandings(v, w, calls, count)
	}
	p := timetable.Planner{Calls: calls, Count: count, Rota: timetable.Rota{
		Shifts: r.windows[v.firstShift:], ShiftCount: v.shiftCount,
		Breaks: r.breaks[v.breaks.first:], BreakCount: v.breaks.count,
		Limits: r.limits[v.limits.first:], LimitCount: v.limits.count,
		MaxStops: v.dailyStops, Reloads: v.dailyReloads, MaxLength: v.dailyLength, MaxDuration: v.dailyDuration,
		NightsAtDepot: v.nightsAtDepot, BreaksEnRoute: v.breaksEnRoute, TimeCounts: v.timeRate > 0,
		LeavesOnFirstDay: v.leavesOnFirstDay,
	}}
	holds := p.Plan()
	t.Duty = p.Duty
	if v.shiftCount > 1 {
		t.End = p.End
	}
	return holds
}
