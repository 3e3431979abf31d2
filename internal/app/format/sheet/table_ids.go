package sheet

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
)

// The ends of a leg.
const (
	asOrigin = iota
	asTarget
)

// naming is how a table names a stop at one end of its legs.
type naming struct {
	exactly bool
	// inOtherCase stands for the stop, unless the table also names it exactly.
	inOtherCase string
	// almost is taken for another place, though it may be meant for the stop.
	almost string
}

// strangers are the ids in a table that no stop has: other places, or stops that are misspelt.
type strangers struct {
	first string
	legs  map[string]*[2]int // by id and then by its end, those with a stop at the other end
	among int                // the legs between two of them
}

// looseID drops what typing and spreadsheets add to an id or take from it.
func looseID(id string) string {
	return strings.TrimLeft(strings.TrimRightFunc(strings.ToLower(id), unicode.IsPunct), "0")
}

// row returns the row of the stop that the table names at one end of a leg, or noRow.
func (b *tableBuilder) row(end int, id string) int {
	if row := b.index.Row(id); row != gather.NoRow {
		name := &b.named[end][row]
		if name.inOtherCase != "" {
			name.almost, name.inOtherCase = name.inOtherCase, ""
			b.forget(end, row)
		}
		name.exactly = true
		return row
	}
	if row := b.folded.Row(strings.ToLower(id)); row >= 0 {
		name := &b.named[end][row]
		if *name == (naming{}) {
			name.inOtherCase = strings.Clone(id)
		}
		if name.inOtherCase == id {
			return row
		}
	}
	if row, found := b.loose[looseID(id)]; found && row >= 0 && b.named[end][row].almost == "" {
		b.named[end][row].almost = strings.Clone(id)
	}
	if b.strangers.first == "" {
		b.strangers.first = strings.Clone(id)
	}
	return gather.NoRow
}

// leg returns the rows at the ends of a leg in a long table.
func (b *tableBuilder) leg(origin, target string) (from, to int) {
	from, to = b.row(asOrigin, origin), b.row(asTarget, target)
	switch {
	case from != gather.NoRow && to != gather.NoRow, origin == target:
	case from != gather.NoRow:
		b.strangers.count(asTarget, target)
	case to != gather.NoRow:
		b.strangers.count(asOrigin, origin)
	default:
		b.strangers.among++
	}
	return from, to
}

func (s *strangers) count(end int, id string) {
	if s.legs[id] == nil {
		s.legs[strings.Clone(id)] = new([2]int)
	}
	s.legs[id][end]++
}

// strays returns how many legs have a stranger that is not plainly another place, by a leg to or from each of so many
// stops. The id is one of those.
func (s *strangers) strays(stops int) (legs int, id string) {
	hasPlaces := false
	for stranger, its := range s.legs {
		if max(its[asOrigin], its[asTarget]) >= stops {
			hasPlaces = true
			continue
		}
		if legs == 0 || stranger < id {
			id = stranger
		}
		legs += its[asOrigin] + its[asTarget]
	}
	if !hasPlaces {
		legs, id = legs+s.among, cmp.Or(id, s.first)
	}
	return legs, id
}

// legAt returns where the leg is kept that has a row at one end, and another at the other.
func (b *tableBuilder) legAt(end, row, other int) *float64 {
	if end == asTarget {
		row, other = other, row
	}
	return &b.lengths[row*b.in.Len()+other]
}

// forget takes back the legs that have a row at one end.
func (b *tableBuilder) forget(end, row int) {
	for other := range b.in.Len() {
		if cost := b.legAt(end, row, other); !math.IsNaN(*cost) {
			*cost = math.NaN()
			b.legs--
		}
	}
	if b.twin != nil {
		b.twin.forget(end, row)
	}
}

// lacksLeg reports whether some leg with a row at that end has not been set.
func (b *tableBuilder) lacksLeg(end, row int) bool {
	for other := range b.in.Len() {
		if other != row && math.IsNaN(*b.legAt(end, row, other)) {
			return true
		}
	}
	return false
}

// checkSpelling refuses a table whose gaps may come from an id that is misspelt.
func (b *tableBuilder) checkSpelling() error {
	errUnlike := func(id string, row int) error {
		return fault.Input("the table has the id %s where the stops have %s; "+
			"spell them alike, or if it is another place delete its costs",
			source.Quote(id), source.Quote(b.in.ID(row)))
	}
	for end, names := range b.named {
		for row, name := range names {
			atOtherEnd := b.named[asOrigin+asTarget-end][row]
			switch {
			case name.almost != "" && (!name.exactly || b.lacksLeg(end, row)):
				return errUnlike(name.almost, row)
			case name.inOtherCase != "" && atOtherEnd.almost != "":
				return errUnlike(name.inOtherCase, row)
			}
		}
	}
	legs, id := b.strangers.strays(b.in.Len())
	unlisted := b.unlisted()
	isSparse := unlisted > 2*b.legs // its counts would agree by chance alone
	if legs > 0 && !isSparse && (unlisted == legs || b.isMirrored && unlisted == 2*legs) {
		return fault.Input("no stop has the id %s, and the table lacks just as many legs as have such ids, "+
			"the first %s; "+
			"correct the id, or if it is another place delete its rows", source.Quote(id), b.firstUnlisted())
	}
	return nil
}

// checkColumns refuses a square table with as many columns for other places as there are stops without one.
func (b *tableBuilder) checkColumns(others []string) error {
	var absent []string
	for row, name := range b.named[asTarget] {
		if name == (naming{}) {
			absent = append(absent, b.in.ID(row))
		}
	}
	if len(absent) == 0 || len(absent) != len(others) {
		return nil
	}
	return fault.Input("the table has no column for the stop %s, and one for %s, which no stop has as its id; "+
		"correct the id, or if it is another place delete its column", source.Quote(absent[0]), source.Quote(others[0]))
}
