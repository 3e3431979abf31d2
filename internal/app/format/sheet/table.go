package sheet

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// tableBuilder makes a cost table from legs that name the stops by id, in any order. A leg that is never
// set cannot be travelled.
type tableBuilder struct {
	in      *solve.Input
	index   gather.Index
	lengths []float64 // NaN until set
	legs    int       // set so far, between two stops
	// hasClosedLegs says that some leg was set to +Inf, and not just left blank.
	hasClosedLegs bool

	isMirrored bool
	// twin, if not nil, takes a second cost for the same legs.
	twin *tableBuilder

	folded, loose gather.Index // by id in lower case, and by looseID
	named         [2][]naming  // by end, then by row
	strangers     strangers
}

// newTableBuilder starts a table between the stops. It refuses ids that are blank or repeat, and a table
// that would not fit into memory.
func newTableBuilder(ctx context.Context, in *solve.Input) (*tableBuilder, error) {
	in = gather.Counted(in)
	b := &tableBuilder{in: in, index: gather.NewIndex(in)}
	if err := b.index.RequireKeys(in); err != nil {
		return nil, fault.Input("%w", err)
	}
	b.folded, b.loose = b.index.Respelled(strings.ToLower), b.index.Respelled(looseID)
	b.named = [2][]naming{make([]naming, in.Len()), make([]naming, in.Len())}
	b.strangers.legs = map[string]*[2]int{}
	var claim memory.Claim
	defer claim.Release()
	var err error
	b.lengths, err = gather.NewLengths(&claim, in.Len())
	for at := range b.lengths {
		if at%gather.RowsPerLook == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		b.lengths[at] = math.NaN()
	}
	return b, err
}

// set gives the cost from one row to another; NaN and +Inf mean unreachable. It passes over noRow, as a table may
// cover more places than the stops. A leg may come again only with the same cost.
func (b *tableBuilder) set(from, to int, cost float64) error {
	if from == gather.NoRow || to == gather.NoRow || from == to {
		return nil
	}
	b.hasClosedLegs = b.hasClosedLegs || math.IsInf(cost, 1)
	if math.IsNaN(cost) {
		cost = math.Inf(1)
	}
	cell := &b.lengths[from*b.in.Len()+to]
	switch {
	case cost < 0:
		return fault.Input("%s is negative, %g; leave unreachable legs empty", b.describe(from, to), cost)
	case cost > float64(geo.MaxCost) && !math.IsInf(cost, 1):
		return fault.Input("%s, %g, is over the limit of %g; leave unreachable legs empty",
			b.describe(from, to), cost, float64(geo.MaxCost))
	case !math.IsNaN(*cell) && *cell != cost:
		return fault.Input("%s is given twice, as %g and %g", b.describe(from, to), *cell, cost)
	}
	if math.IsNaN(*cell) {
		b.legs++
	}
	*cell = cost
	return nil
}

func (b *tableBuilder) describe(from, to int) string {
	return fmt.Sprintf("the cost from %s to %s", source.Quote(b.in.ID(from)), source.Quote(b.in.ID(to)))
}

// Table returns the finished table. It refuses one that has no leg between the stops.
func (b *tableBuilder) Table(ctx context.Context) (*geo.Table, error) {
	if err := b.checkSpelling(); err != nil {
		return nil, err
	}
	if b.legs == 0 && b.in.Len() > 1 {
		return nil, fault.Input("no cost is between two of the stops, whose ids are like %s and %s; "+
			"option id-field picks another column",
			source.Quote(b.in.ID(0)), source.Quote(b.in.ID(1)))
	}
	isFinite := func(cost float64) bool { return cost <= math.MaxFloat64 }
	if b.in.Len() > 2 && !b.hasClosedLegs && !slices.ContainsFunc(b.lengths, isFinite) {
		return nil, fault.Input("every cost is empty; option cost-field picks another column")
	}
	if gather.IsHalfFilled(b.in.Len(), b.lengths, b.isUnfilled) {
		return nil, gather.ErrHalfFilled("give the option both-ways if a cost holds in both directions")
	}
	gather.DropGarbage(b.in.Len())
	return gather.NewTable(ctx, b.in.Len(), b.lengths)
}

// unlisted returns how many legs were never set.
func (b *tableBuilder) unlisted() int { return b.in.Len()*(b.in.Len()-1) - b.legs }

func (b *tableBuilder) firstUnlisted() string {
	n, first := b.in.Len(), 0
	for first/n == first%n || !math.IsNaN(b.lengths[first]) {
		first++
	}
	return fmt.Sprintf("from %s to %s", source.Quote(b.in.ID(first/n)), source.Quote(b.in.ID(first%n)))
}

// Warning tells of legs that were never set; it is empty if there are none.
func (b *tableBuilder) Warning() string {
	if b.unlisted() == 0 {
		return ""
	}
	warning := fmt.Sprintf("legs that the cost table does not list count as unreachable: %d, the first %s",
		b.unlisted(), b.firstUnlisted())
	if b.strangers.first != "" {
		warning += "; it also has ids that no stop has, such as " + source.Quote(b.strangers.first)
	}
	return warning
}

// isUnfilled also knows the legs that were set as blank, unless some leg is expressly closed.
func (b *tableBuilder) isUnfilled(cost float64) bool {
	return gather.IsUnfilled(cost) || math.IsInf(cost, 1) && !b.hasClosedLegs
}

// mirror gives each leg that is not filled in the cost of the way back.
func (b *tableBuilder) mirror() {
	n := b.in.Len()
	b.isMirrored = true
	for at, cost := range b.lengths {
		back := b.lengths[at%n*n+at/n]
		if !b.isUnfilled(cost) || math.IsNaN(back) || cost == 0 && math.IsInf(back, 1) {
			continue
		}
		b.lengths[at] = back
		if math.IsNaN(cost) {
			b.legs++
		}
	}
}
