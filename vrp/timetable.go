package vrp

import (
	"cmp"
	"math"
	"slices"

	"geotour/geo"
	"geotour/vrp/internal/timetable"
)

// needsTimetable reports whether leaveAt would break a rule that other times might keep.
func (r *walk) needsTimetable() bool {
	f, v := r.fleet, r.vehicle
	for _, request := range valuesOn(*r, f.Requests) {
		if request.MaxRide > 0 {
			return true
		}
	}
	return f.LaterWindows != nil || f.Release != nil || v.LaterShifts != nil || v.Breaks != nil ||
		v.DrivingLimits != nil || slices.Contains(r.stops, Reload)
}

// NeedsThoroughTimetable reports whether a route may hold though the searches' quick timetable breaks a rule.
func (f *Fleet) NeedsThoroughTimetable() bool {
	hasRivals := slices.ContainsFunc(f.Vehicles, func(v Vehicle) bool { return new(v.rota()).HasRivalBreaks() })
	return hasRivals || f.features().Has(Rides)
}

// rota returns the vehicle's hours and daily limits, as package timetable takes them.
func (v *Vehicle) rota() timetable.Rota {
	return timetable.Rota{
		Shifts: append([]Window{v.Shift}, v.LaterShifts...), ShiftCount: int32(1 + len(v.LaterShifts)),
		Breaks: v.Breaks, BreakCount: int32(len(v.Breaks)),
		Limits: v.DrivingLimits, LimitCount: int32(len(v.DrivingLimits)),
		MaxStops:  int32(min(cmp.Or(v.MaxStops, math.MaxInt32), math.MaxInt32)),
		Reloads:   int32(min(v.Reloads, math.MaxInt32)),
		MaxLength: cmp.Or(v.MaxLength, Unlimited), MaxDuration: cmp.Or(v.MaxDuration, Unlimited),
		NightsAtDepot: v.NightsAtDepot, BreaksEnRoute: v.BreaksEnRoute, TimeCounts: v.TimeRate > 0,
		LeavesOnFirstDay: v.LeavesOnFirstDay,
	}
}

// takeTimetable fills in the times that package timetable proposes.
func (e *RouteEval) takeTimetable(r walk) {
	f, last := r.fleet, len(r.stops)
	calls := make([]timetable.Call, last+1)
	always := []Window{{Opens: -Forever, Closes: Forever}}
	for k := range calls {
		calls[k] = timetable.Call{
			Drive: e.travelTime(&r, k), Length: e.Lengths[k], Windows: always,
			Pickup: timetable.None, Release: -Forever,
		}
	}
	first := 0 // the trip's first leg
	for k, stop := range r.stops {
		c, place := &calls[k], int(stop)
		if stop == Reload {
			c.IsReload, c.Service = true, r.vehicle.ReloadTime
			first = k + 1
			continue
		}
		c.Service = f.ServiceOf(place)
		c.Windows = append([]Window{f.WindowOf(place)}, f.LaterWindowsOf(place)...)
		calls[first].Release = max(calls[first].Release, valueAt(f.Release, place, -Forever))
	}
	for k := range calls {
		calls[k].WindowCount = int32(len(calls[k].Windows))
	}
	for delivery, pickup := range pickupsOn(r) {
		if delivery >= 0 && pickup >= 0 && f.Requests[r.stops[pickup]].MaxRide > 0 {
			calls[delivery].Pickup, calls[delivery].MaxRide = int32(pickup), f.Requests[r.stops[pickup]].MaxRide
		}
	}
	calls, ends := e.withLandings(r.vehicle, calls)
	planner := timetable.Planner{Rota: r.vehicle.rota(), Calls: calls, Count: int32(len(calls))}
	e.takeTimes(planner.Times(r.mayMatter == nil || e.Holds() && r.mayMatter(e.Cost, e.leastPrice(r, calls))), ends)
}

// leastPrice is that of a route without waits and breaks.
func (e *RouteEval) leastPrice(r walk, calls []timetable.Call) geo.Cost {
	var work Time
	for _, c := range calls {
		if work = min(work+c.Drive, endOfTime); !c.IsReload {
			work += c.Service
		}
	}
	return r.vehicle.Price(e.Cost, work)
}

// withLandings gives each landing a call, and returns the call at which each leg ends.
func (e *RouteEval) withLandings(v *Vehicle, calls []timetable.Call) (all []timetable.Call, ends []int32) {
	all, ends = make([]timetable.Call, 0, len(calls)), make([]int32, len(calls))
	for leg, c := range calls {
		var before Landing
		for _, landing := range e.LandingsOn(leg) {
			part := timetable.Call{
				Drive: v.Drive(landing.Way) - v.Drive(before.Way), Length: landing.Length - before.Length,
				Service: landing.Halt, Windows: calls[len(calls)-1].Windows, WindowCount: 1,
				Pickup: timetable.None, Release: c.Release, IsLanding: true,
			}
			c.Drive, c.Length, c.Release = c.Drive-part.Drive-part.Service, c.Length-part.Length, -Forever
			all, before = append(all, part), landing.Landing
		}
		if c.Pickup != timetable.None {
			c.Pickup = ends[c.Pickup]
		}
		ends[leg] = int32(len(all))
		all = append(all, c)
	}
	return all, ends
}

// takeTimes goes from calls back to legs.
func (e *RouteEval) takeTimes(times *timetable.Table, ends []int32) {
	e.Depart, e.Pauses = make([]Time, len(ends)), times.Pauses
	pauses := e.Pauses
	for leg, end := range ends {
		landings := e.LandingsOn(leg)
		first := end - int32(len(landings))
		e.Depart[leg], e.Return = times.Depart[first], times.Arrive[end]
		for k := range landings {
			landings[k].Arrive, landings[k].Begin = times.Arrive[int(first)+k], times.Begin[int(first)+k]
		}
		if leg < len(e.Arrive) {
			e.Arrive[leg], e.Begin[leg] = times.Arrive[end], times.Begin[end]
		}
		for ; len(pauses) > 0 && pauses[0].Step/2 <= end; pauses = pauses[1:] {
			if p := &pauses[0]; p.Step == 2*end+1 {
				p.Step = 2*int32(leg) + 1
			} else {
				p.Step, p.Landing = 2*int32(leg), (p.Step+1)/2-first
			}
		}
	}
	e.Leave = e.Depart[0]
}

func (r *walk) serviceAt(k int) Time {
	if r.stops[k] == Reload {
		return r.vehicle.ReloadTime
	}
	return r.fleet.ServiceOf(int(r.stops[k]))
}
