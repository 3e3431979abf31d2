package lk

import (
	"slices"

	"geotour/vrp"
)

// terminals are the places before and after the stops. Either may be vrp.Nowhere.
type terminals struct{ from, to int }

func (t terminals) roundTrip() bool { return t.from == t.to && t.from != vrp.Nowhere }

// fixed tells for the start and then the finish whether it is a place.
func (t terminals) fixed() [2]bool { return [2]bool{t.from != vrp.Nowhere, t.to != vrp.Nowhere} }

// lead returns the start, if it is a place, and then the stops.
func (t terminals) lead(stops []int32) []int32 {
	if t.from == vrp.Nowhere {
		return slices.Clone(stops)
	}
	return append([]int32{int32(t.from)}, stops...)
}

// finish appends the finish, if it is a place.
func (t terminals) finish(places []int32) []int32 {
	if t.to == vrp.Nowhere {
		return places
	}
	return append(places, int32(t.to))
}
