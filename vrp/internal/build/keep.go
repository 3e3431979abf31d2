package build

import (
	"slices"

	"geotour/vrp"
)

// Keep locks the stops of the Given routes to their vehicle and order, and moves those routes to their new groups. New
// stops that are locked to an order join that order, if possible as in some draft routes that have them.
func (p *Problem) Keep(draft []vrp.Route) {
	locks, ordered, drafted := p.Full.Fleet.Locks, p.newInOrder(), map[int32][]int32{}
	for _, route := range draft {
		for _, stop := range WithoutReloads(route.Stops) {
			drafted[stop] = route.Stops
		}
	}
	isGiven := p.GivenStops()
	isNew := func(stop int32) bool { return !isGiven[stop] }
	isFree := func(stop int32) bool { return isNew(stop) && !isOrder(locks[stop]) }
	for k := range p.Given {
		route := &p.Given[k]
		if route.Stops == nil {
			continue
		}
		route.Vehicle = p.single(route.Number, route.Vehicle)
		vehicle, stops := int32(route.Vehicle)+1, WithoutReloads(route.Stops)
		its := slices.DeleteFunc(WithoutReloads(drafted[stops[0]]), isFree)
		if slices.Equal(slices.DeleteFunc(slices.Clone(its), isNew), stops) {
			stops = its
		}
		for _, stop := range slices.Concat(ordered[vehicle], ordered[0]) { // a lone vehicle need not be named
			if !slices.Contains(stops, stop) {
				stops = withInOrder(stops, stop, locks)
			}
		}
		for at, stop := range stops {
			lock := &locks[stop]
			if lock.Vehicle = vehicle; lock.Position != vrp.First && lock.Position != vrp.Last {
				lock.Position = int32(at) + 1
			}
		}
	}
	p.chooseLocked()
	p.stateForMethods()
}

// HasNewInOrder reports whether a stop that the Given routes lack is locked to an order.
func (p *Problem) HasNewInOrder() bool { return len(p.newInOrder()) > 0 }

// newInOrder lists such stops by the vehicle of their lock.
func (p *Problem) newInOrder() map[int32][]int32 {
	ordered, isGiven := map[int32][]int32{}, p.GivenStops()
	for stop, lock := range p.Full.Fleet.Locks {
		if isOrder(lock) && !isGiven[stop] {
			ordered[lock.Vehicle] = append(ordered[lock.Vehicle], int32(stop))
		}
	}
	return ordered
}

// GivenStops says by place which the Given routes have.
func (p *Problem) GivenStops() []bool {
	isGiven := make([]bool, p.Places.Len())
	for _, route := range p.Given {
		for _, stop := range WithoutReloads(route.Stops) {
			isGiven[stop] = true
		}
	}
	return isGiven
}

func isOrder(lock vrp.Lock) bool { return lock.Position > 0 && lock.Position != vrp.Last }

// withInOrder returns a copy of some stops with one more, before the first that is locked to a later position.
func withInOrder(stops []int32, stop int32, locks []vrp.Lock) []int32 {
	at := slices.IndexFunc(stops, func(other int32) bool { return locks[other].Position > locks[stop].Position })
	if at < 0 {
		at = len(stops)
	}
	return slices.Insert(slices.Clone(stops), at, stop)
}
