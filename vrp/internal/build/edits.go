package build

import (
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/site"
)

// TakenOut is why such a stop is unserved.
const TakenOut = "it was taken out of the plan"

// PlacesOf returns the row of a plan's node, and the places that it may stand for.
func (m *Model) PlacesOf(node int) (row int, places []site.Place) {
	if node < m.Places.In.Len() {
		return node, m.PlacesAt(node)
	}
	end := node - m.Places.In.Len()
	s := m.Shipments[end/2]
	if row = []int{s.From, s.To}[end%2]; s.Pickup == vrp.Nowhere {
		return row, nil
	}
	return row, []site.Place{s.Pickup + site.Place(end%2)}
}

// StopOf returns the stop that a node first stands for, unless it is a depot or has no place.
func (m *Model) StopOf(node int) (stop int32, isStop bool) {
	if node < 0 || node >= m.Places.In.Nodes() {
		return 0, false
	}
	_, places := m.PlacesOf(node)
	if places == nil || m.Depots.Has(places[0]) {
		return 0, false
	}
	return int32(places[0]), true
}

// readEdits notes the stops that a planner has locked, and gives those that are taken out a skill that no vehicle has.
func readEdits(r *reader) (err error) {
	r.Held, r.takenOut = map[int32]bool{}, map[int32]bool{}
	for _, call := range r.places.In.Calls() {
		switch stop, isStop := r.StopOf(call.Node); {
		case isStop && call.IsTakenOut():
			for _, end := range r.byPlace.RequestOf(int(stop)).Stops() {
				r.takenOut[end] = true
			}
		case isStop && call.IsLocked:
			r.Held[stop] = true
		}
	}
	if len(r.takenOut) == 0 {
		return nil
	}
	skill, err := r.skills.add(func(site.Place) string { return TakenOut })
	for stop := range r.takenOut {
		need(&r.byPlace, r.places, site.Place(stop), skill)
		delete(r.Held, stop)
	}
	return err
}

// IsTakenOut reports whether a planner wants a stop unserved.
func (m *Model) IsTakenOut(stop int32) bool { return m.takenOut[stop] }

// Hold locks the Held stops of the Given routes to their vehicle and their order. A first or last one stays so.
func (p *Problem) Hold() {
	if len(p.Held) == 0 {
		return
	}
	locks := p.Full.Fleet.Locks
	for k := range p.Given {
		route := &p.Given[k]
		if !slices.ContainsFunc(route.Stops, func(stop int32) bool { return p.Held[stop] }) {
			continue
		}
		route.Vehicle = p.single(route.Number, route.Vehicle)
		stops := WithoutReloads(route.Stops)
		for at, stop := range stops {
			lock := vrp.Lock{Vehicle: int32(route.Vehicle) + 1, Position: int32(at) + 1}
			// The option lock's orders on this vehicle are numbered anew, to go with ours.
			hasOrder := isOrder(locks[stop]) && (locks[stop].Vehicle == 0 || locks[stop].Vehicle == lock.Vehicle)
			switch {
			case !p.Held[stop] && !hasOrder:
				continue
			case !p.Held[stop], len(stops) == 1:
			case at == 0:
				lock.Position = vrp.First
			case at == len(stops)-1:
				lock.Position = vrp.Last
			}
			locks[stop] = lock
		}
	}
	p.chooseLocked()
	p.stateForMethods()
}

// Mended returns a route with its locked stops, and with as many others as keep the rules; nil if there is none.
func (p *Problem) Mended(route vrp.Route) []int32 {
	const mostStops = 2000 // as each is tried on the whole route
	fleet, keeps := p.Full.Fleet, map[int32]bool{vrp.Reload: true}
	kept := func() []int32 {
		isDropped := func(stop int32) bool { return !keeps[stop] }
		return WithoutEmptyTrips(slices.DeleteFunc(slices.Clone(route.Stops), isDropped))
	}
	stops := WithoutReloads(route.Stops)
	if len(stops) > mostStops {
		return nil
	}
	for _, isLocked := range []bool{true, false} {
		for _, stop := range stops {
			if keeps[stop] || (fleet.LockOf(int(stop)) != vrp.Lock{}) != isLocked {
				continue
			}
			ends := fleet.RequestOf(int(stop)).Stops()
			for _, end := range ends {
				keeps[end] = true
			}
			if !p.Full.Evaluate(route.Vehicle, kept()).Holds() {
				for _, end := range ends {
					delete(keeps, end)
				}
			}
		}
	}
	return kept()
}

// WithoutEmptyTrips returns a route's stops without the reloads that are for nothing.
func WithoutEmptyTrips(stops []int32) (rest []int32) {
	for k, stop := range stops {
		if stop != vrp.Reload || rest != nil && k+1 < len(stops) && stops[k+1] != vrp.Reload {
			rest = append(rest, stop)
		}
	}
	return rest
}
