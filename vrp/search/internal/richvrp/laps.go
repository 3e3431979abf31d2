package richvrp

import (
	"cmp"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

const (
	// A lap through so many stops or more is made by savings, and a shorter one by going to the nearest.
	joinedFrom = 64
	// usualFill is the share of its capacity that a load is cut for, as sizes differ.
	usualFill = 0.85
	// Where no near stop begins a load, the next is the nearest of so many.
	sampledLoads = 256
)

// laps returns routes for shipments that nothing hurries. They are parted into loads that lie close together at both
// ends. Each load gets a lap through its pickups and one through its deliveries, and the nearest load comes next.
func laps(run *backend.Run, m *model) (routes []vrp.Route, err error) {
	trial := sisr.NewFilling(m.Model, nil)
	for k := range min(len(m.Vehicles), mostPasses) {
		v := &m.Vehicles[k]
		pickups := slices.DeleteFunc(m.AllStops(), func(stop int32) bool {
			second := m.PartnerOf(stop)
			return second == vrp.NoStop || m.LeaderOf(stop) != stop || !trial.IsWaiting(stop) ||
				!m.Admits(v, nil, stop) || m.PositionOf(stop) != 0 || m.PositionOf(second) != 0
		})
		ways, err := m.waysThrough(run, v, m.loadsFor(run, v, pickups))
		if err != nil {
			return nil, err
		}
		routes = appendChains(run, trial, routes, k, ways)
	}
	return routes, run.Err()
}

// appendChains gives each vehicle of a row as many of some ways in turn as hold. The trial has the routes so far.
func appendChains(run *backend.Run, trial *sisr.Draft, routes []vrp.Route, row int, ways [][]int32) []vrp.Route {
	for trial.Idle[row] > 0 && len(ways) > 0 && run.Err() == nil {
		slot := int32(len(routes))
		first := func(count int) vrp.Route { return vrp.Route{Stops: slices.Concat(ways[:count]...), Vehicle: row} }
		count := mostThatHold(len(ways), func(count int) bool { return trial.Lay(slot, first(count)) })
		if count > 0 && trial.Lay(slot, first(count)) {
			trial.CommitLaid()
			routes = append(routes, first(count))
		}
		ways = ways[max(count, 1):]
	}
	return routes
}

// loadsFor parts shipments until a vehicle can carry each part at once. Each cut runs between two that lie far apart.
func (m *model) loadsFor(run *backend.Run, v *rule.Vehicle, pickups []int32) [][]int32 {
	fill := m.fillOf(v, pickups)
	switch {
	case len(pickups) == 0 || len(pickups) == 1 && fill > 1 || run.Err() != nil:
		return nil
	case fill <= 1:
		return [][]int32{pickups}
	}
	type ranked struct {
		stop int32
		key  float64
	}
	all := make([]ranked, len(pickups))
	byKey := func(a, b ranked) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.stop, b.stop)) }
	farthestFrom := func(one int32) int32 {
		for k, stop := range pickups {
			all[k] = ranked{stop: stop, key: m.squareApart(one, stop)}
		}
		return slices.MaxFunc(all, byKey).stop
	}
	other := farthestFrom(farthestFrom(pickups[0]))
	for k := range all {
		all[k].key -= m.squareApart(other, all[k].stop)
	}
	slices.SortFunc(all, byKey)
	for k := range all {
		pickups[k] = all[k].stop
	}
	parts := int(min(math.Ceil(fill/usualFill), float64(len(pickups))))
	cut := len(pickups) * (parts / 2) / parts
	return append(m.loadsFor(run, v, pickups[:cut]), m.loadsFor(run, v, pickups[cut:])...)
}

// squareApart returns the sum of the squares of the legs between two pickups, and between their deliveries.
func (m *model) squareApart(a, b int32) float64 {
	first, second := float64(m.Leg(a, b)), float64(m.Leg(m.PartnerOf(a), m.PartnerOf(b)))
	return math.FMA(first, first, float64(second*second))
}

// fillOf returns how many times some shipments fill a vehicle, in what is scarcest.
func (m *model) fillOf(v *rule.Vehicle, pickups []int32) float64 {
	fill := float64(2*len(pickups)) / float64(v.MaxStops)
	for kind := range m.Kinds {
		var load vrp.Load
		for _, stop := range pickups {
			load += m.Bulk(stop, kind)
		}
		if load > 0 {
			fill = max(fill, float64(load)/float64(v.Capacity[kind]))
		}
	}
	return fill
}

// waysThrough returns the stops of each load, with the loads in the order in which a vehicle comes to them.
func (m *model) waysThrough(run *backend.Run, v *rule.Vehicle, loads [][]int32) (ways [][]int32, err error) {
	loadOf := make([]int32, m.Stops) // by waiting pickup, from 1
	var waiting []int32              // a pickup of each load, and some of those that are done
	for k, load := range loads {
		for _, stop := range load {
			loadOf[stop] = int32(k + 1)
		}
		waiting = append(waiting, load[0])
	}
	isDone := func(stop int32) bool { return loadOf[stop] == 0 }
	j, at := m.lapJoiner(v.Capacity), v.Start
	for range loads {
		var choices []int32
		if m.IsStop(at) {
			choices = slices.DeleteFunc(slices.Clone(m.Nearest[at][:]), isDone)
		}
		for len(choices) == 0 {
			older := max(len(waiting)-sampledLoads, 0)
			choices = slices.DeleteFunc(waiting[older:], isDone)
			waiting = waiting[:older+len(choices)]
		}
		load := loads[loadOf[choices[m.nearestTo(at, choices)]]-1]
		way := slices.Concat(load, load)
		for k, stop := range load {
			loadOf[stop], way[len(load)+k] = 0, m.PartnerOf(stop)
		}
		for lap := range slices.Chunk(way, len(load)) {
			if err := j.orderLap(run, at, lap); err != nil {
				return nil, err
			}
			at = lap[len(lap)-1]
		}
		ways = append(ways, way)
	}
	return ways, nil
}

// nearestTo returns the index of one of some stops.
func (m *model) nearestTo(place int32, stops []int32) (nearest int) {
	least := m.Leg(place, stops[0])
	for k := 1; k < len(stops); k++ {
		if leg := m.Leg(place, stops[k]); leg < least {
			nearest, least = k, leg
		}
	}
	return nearest
}

// lapJoiner joins stops into one route, whatever their times.
func (m *model) lapJoiner(capacity [vrp.MaxKinds]vrp.Load) *joiner {
	free := rule.Vehicle{
		Count: 1, Rate: 1, Ending: rule.DurationSegment{Latest: vrp.Forever},
		MaxStops: geo.MaxPlaces, MaxLength: vrp.Unlimited, MaxDuration: vrp.Unlimited, Capacity: capacity,
	}
	return newJoiner(m.with(m.Features&vrp.CostTable, []rule.Vehicle{free}), vrp.Unlimited)
}

// orderLap reorders some stops for a way that begins at a place.
func (j *joiner) orderLap(run *backend.Run, from int32, stops []int32) error {
	if len(stops) >= joinedFrom {
		j.Vehicles[0].Start, j.Vehicles[0].End = from, from
		routes, err := j.routes(run, stops, []int32{1})
		if len(routes) == 1 && len(routes[0].Stops) == len(stops) { // unless a table lacks legs
			copy(stops, routes[0].Stops)
		}
		return err
	}
	for ; len(stops) > 0; from, stops = stops[0], stops[1:] {
		nearest := j.nearestTo(from, stops)
		stops[0], stops[nearest] = stops[nearest], stops[0]
	}
	return run.Err()
}
