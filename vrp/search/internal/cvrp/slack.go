package cvrp

import (
	"cmp"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// slack is what a route can still take. The limits are enforced here and nowhere else. Hot methods take a pointer, as
// Go keeps no struct of five fields in registers.
//
//kernel:private
type slack struct {
	load   vrp.Load // counts the plan's give in
	length geo.Cost
	stops  int32
	mark   int32   // how far a draft has come with the route
	rate   float64 // the fine for each step of overload
}

// The marks of a slack.
//
//kernel:share
const (
	untouched int32 = iota
	edited
	ruined
)

// slacksOf returns the slack of an empty route, and one with 1 for each limit that is set.
func slacksOf(l vrp.Limits) (empty, limited slack) {
	const ample, ampleStops = 1 << 62, 1 << 30
	empty = slack{
		load: cmp.Or(l.Capacity, ample), length: cmp.Or(l.MaxLength, ample),
		stops: int32(min(cmp.Or(l.MaxStops, ampleStops), ampleStops)),
	}
	return empty, slack{load: min(l.Capacity, 1), length: min(l.MaxLength, 1), stops: int32(min(l.MaxStops, 1))}
}

// refuses returns 1 if the route has no room for one more stop with that demand, else 0.
//
//kernel:share
func (r *slack) refuses(demand vrp.Load) uint32 {
	return uint32(uint64(int64(r.load-demand)|int64(r.stops-1)) >> 63)
}

//kernel:share
func (r slack) holds() bool { return r.load >= 0 && r.length >= 0 && r.stops >= 0 }

// highestFine keeps the sums of fines from wrapping.
const highestFine = 1 << 50

// fine returns what it costs that the route has taken some of a plan's give.
//
//kernel:share
func (r *slack) fine(give vrp.Load) geo.Cost { return r.fineFor(give-r.load, give) }

// fineWith returns what one more stop with that demand adds to the fine.
//
//kernel:share
func (r *slack) fineWith(demand, give vrp.Load) geo.Cost {
	return r.fineFor(give+demand-r.load, give) - r.fine(give)
}

func (r *slack) fineFor(overload, give vrp.Load) geo.Cost {
	counted := (overload + give/anneal.TollShare) & (-overload >> 63)
	fine := float64(counted) * r.rate
	if fine > highestFine {
		return highestFine
	}
	return geo.Cost(fine)
}

// overloadsMore returns 1 if what is added overloads a route that had so much room, -1 if it ends an overload, else 0.
//
//kernel:share
func overloadsMore(room, added, give vrp.Load) int64 {
	return int64((room-give)>>63 - (room-added-give)>>63)
}

// add puts more on the route.
//
//kernel:share
func (r *slack) add(load vrp.Load, length geo.Cost, stops int32) {
	r.load -= load
	r.length -= length
	r.stops -= stops
}

// usedSince returns what has been added to a route.
//
//kernel:share
func (r slack) usedSince(before slack) slack {
	return slack{load: before.load - r.load, length: before.length - r.length, stops: before.stops - r.stops}
}

// grows reports whether what is added to a route takes it closer to a limit.
//
//kernel:share
func (r slack) grows(limited slack) bool {
	return limited.load != 0 && r.load > 0 || limited.length != 0 && r.length > 0 || limited.stops != 0 && r.stops > 0
}

// overfilled reports whether a route would pass its load or its stops even after losing so many average stops.
func (m *model) overfilled(r *slack, lost int32) bool {
	return r.stops+lost < 0 || r.load+vrp.Load(lost)*m.meanDemand < 0
}
