package lk

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/internal/work"
)

// kind is what the proposals of a round are.
type kind int

const (
	descents kind = iota
	kicks
	crossovers
)

// round changes some members of the population. Each of them has the same number of slots, and each slot may propose
// a change to the tour as the round found it. So it does not matter who works on which slot, or when.
type round struct {
	kind           kind
	first, members int
	slots          int
	seed           uint64
	number         int64

	depth int // of a descent's chains

	kicks int // in all, which may leave the last slot of some members idle

	partners []int32 // by member, the other parent of its children
	heat     float64 // the gain, against the spacing, that one entropyUnit is worth
	bounds   childBounds
}

// random returns the numbers of a member's slot.
func (r *round) random(member, slot int) work.Random {
	return work.Stream(r.seed, r.number, int64(member*r.slots+slot))
}

func (r *round) hasKick(member, slot int) bool { return slot*r.members+member-r.first < r.kicks }

// standing is a member's state after a round.
type standing struct {
	length  geo.Cost // without penalties and bonds
	waiting int32    // nodes of its descent
	taken   int32    // proposals of the round
}

// start is a member's first tour.
type start struct {
	order  []int32
	length geo.Cost
}

// rounds holds a population and plays rounds on it, on the host or on the card.
type rounds interface {
	backend() backend.Kind
	// width returns about how many cores it is worth.
	width() int
	// admit adds members, all of whose nodes wait for the descent. They are void if the run fails.
	admit(starts []start)
	// takeAim directs the kicks from now on.
	takeAim(a aim)
	// play updates the standings of the round's members, unless the run fails. It returns the number of kicks made.
	play(r *round, standings []standing) int
	// order returns a member's nodes.
	order(member int) []int32
}
