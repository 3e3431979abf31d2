package richvrp

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

// tours returns routes under days, reloads, several windows or locks: savings joins stops into trips that are likely to
// hold, and these are cut to what does.
func tours(run *backend.Run, m *model) ([]vrp.Route, error) {
	vehicles := slices.Clone(m.Vehicles)
	for k := range vehicles {
		limitToTrip(&vehicles[k], &m.problem.Fleet.Vehicles[k])
	}
	trips, err := joined(run, m.with(m.Features, vehicles), m.plainStops(), vrp.Unlimited)
	if err != nil {
		return nil, err
	}
	var routes []vrp.Route
	inTurn := make([][]int32, len(vehicles)) // the trips of the vehicles that may reload
	for _, trip := range trips {
		if m.Vehicles[trip.Vehicle].MaxReloads == 0 {
			routes = append(routes, trip)
		} else {
			inTurn[trip.Vehicle] = append(append(inTurn[trip.Vehicle], trip.Stops...), vrp.Reload)
		}
	}
	trial := sisr.NewFilling(m.Model, nil)
	routes = cutBack(run, trial, routes)
	for vehicle, rest := range inTurn {
		for idle := m.Vehicles[vehicle].Count; idle > 0 && len(rest) > 0 && run.Err() == nil; {
			held := heldPart(trial, vrp.Route{Stops: rest, Vehicle: vehicle})
			if len(held.Stops) > 0 {
				routes, idle = append(routes, held), idle-1
			}
			if rest = rest[max(len(held.Stops), 1):]; rest[0] == vrp.Reload {
				rest = rest[1:]
			}
		}
	}
	return routes, run.Err()
}

// with returns the model under other rules.
func (m *model) with(features vrp.Features, vehicles []rule.Vehicle) *model {
	other := *m
	other.Model = new(*m.Model)
	other.Features, other.Vehicles, other.VehicleCount = features, vehicles, int32(len(vehicles))
	return &other
}

// limitToTrip turns a vehicle into one for each trip that it may make, with the hours that a trip may work.
func limitToTrip(v *rule.Vehicle, from *vrp.Vehicle) {
	v.Count = int32(min(int64(v.Count)*int64(v.MaxReloads+1), geo.MaxPlaces))
	v.MaxReloads = 0
	if from.LaterShifts == nil {
		return
	}
	var all, longest, breaks vrp.Time
	for _, b := range from.Breaks {
		breaks += b.Duration
	}
	shifts := append([]vrp.Window{from.Shift}, from.LaterShifts...)
	for _, shift := range shifts {
		day := min(shift.Closes-shift.Opens, cmp.Or(from.MaxDuration, vrp.Forever)) - breaks/vrp.Time(len(shifts))
		all, longest = all+day, max(longest, day)
	}
	v.MaxDuration = all
	if from.NightsAtDepot {
		v.MaxDuration, v.MaxLength = longest, cmp.Or(from.MaxLength, vrp.Unlimited)
		v.MaxStops = int32(min(cmp.Or(from.MaxStops, geo.MaxPlaces), geo.MaxPlaces))
	}
}

// cutBack keeps of each route the first part that holds.
func cutBack(run *backend.Run, trial *sisr.Draft, routes []vrp.Route) (held []vrp.Route) {
	for _, r := range routes {
		if run.Err() == nil && !trial.Lay(0, r) {
			r = heldPart(trial, r)
		}
		if run.Err() == nil && len(r.Stops) > 0 {
			held = append(held, r)
		}
	}
	return held
}

// heldPart returns a first part of a route that holds, and would not with one more stop. It may be empty.
func heldPart(trial *sisr.Draft, r vrp.Route) vrp.Route {
	part := func(count int) vrp.Route {
		if count > 0 && r.Stops[count-1] == vrp.Reload {
			count--
		}
		return vrp.Route{Stops: r.Stops[:count], Vehicle: r.Vehicle}
	}
	return part(mostThatHold(len(r.Stops), func(count int) bool { return trial.Lay(0, part(count)) }))
}

// mostThatHold returns a count up to some that holds while the next does not, or 0. It doubles and then halves, and so
// tries none over twice as large.
func mostThatHold(most int, holds func(count int) bool) int {
	lo, hi := 0, 1
	for hi <= most && holds(hi) {
		lo, hi = hi, max(min(2*hi, most), hi+1)
	}
	for hi-lo > 1 {
		if middle := (lo + hi) / 2; holds(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo
}
