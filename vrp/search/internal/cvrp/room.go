package cvrp

import (
	"cmp"

	"geotour/geo"
	"geotour/vrp"
)

// room is what a route can still take. The limits are enforced here and nowhere else. Kernel twin: Room.
type room struct {
	load   vrp.Load
	length geo.Cost
	stops  int32
	mark   int32 // how far a draft has come with the route
}

// The marks of a room.
const (
	untouched int32 = iota
	edited
	ruined
)

// roomsOf returns the room of an empty route, and one with 1 for each limit that is set.
func roomsOf(l vrp.Limits) (empty, limited room) {
	const ample, ampleStops = 1 << 62, 1 << 30
	empty = room{load: cmp.Or(l.Capacity, ample), length: cmp.Or(l.MaxLength, ample), stops: int32(min(cmp.Or(l.MaxStops, ampleStops), ampleStops))}
	return empty, room{load: min(l.Capacity, 1), length: min(l.MaxLength, 1), stops: int32(min(l.MaxStops, 1))}
}

// refuses returns 1 if the route has no room for one more stop with that demand, else 0.
func (r *room) refuses(demand vrp.Load) uint32 {
	return uint32(uint64(int64(r.load-demand)|int64(r.stops-1)) >> 63)
}

func (r *room) holds() bool { return r.load >= 0 && r.length >= 0 && r.stops >= 0 }

// add puts more on the route.
func (r *room) add(load vrp.Load, length geo.Cost, stops int32) {
	r.load, r.length, r.stops = r.load-load, r.length-length, r.stops-stops
}

// usedSince returns what has been added to a route.
func (r *room) usedSince(before *room) room {
	return room{load: before.load - r.load, length: before.length - r.length, stops: before.stops - r.stops}
}

// grows reports whether what is added to a route takes it closer to a limit.
func (m *model) grows(used *room) bool {
	return used.load*m.limited.load > 0 || used.length*m.limited.length > 0 || used.stops*m.limited.stops > 0
}

// overfilled reports whether a route would pass its load or its stops even after losing so many average stops.
func (m *model) overfilled(r *room, lost int32) bool {
	return r.stops+lost < 0 || r.load+vrp.Load(lost)*m.meanDemand < 0
}
