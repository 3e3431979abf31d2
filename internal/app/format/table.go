package format

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// TableBuilder makes a cost table from legs that name the stops by id, in any order. A leg that is never
// set cannot be travelled.
type TableBuilder struct {
	in      *solve.Input
	index   idIndex
	lengths []float64 // NaN until set
	legs    int       // set so far, between two stops
	// hasClosedLegs says that some leg was set to +Inf, and not just left blank.
	hasClosedLegs bool

	isMirrored bool
	// twin, if not nil, takes a second cost for the same legs.
	twin *TableBuilder

	folded, loose idIndex     // by id in lower case, and by looseID
	named         [2][]naming // by end, then by row
	strangers     strangers
}

// NewTableBuilder starts a table between the stops. It refuses ids that are blank or repeat, and a table
// that would not fit into memory.
func NewTableBuilder(ctx context.Context, in *solve.Input) (*TableBuilder, error) {
	in = counted(in)
	b := &TableBuilder{in: in, index: newIDIndex(in)}
	if err := b.index.requireKeys(in); err != nil {
		return nil, fault.Input("%w", err)
	}
	b.folded, b.loose = b.index.respelled(strings.ToLower), b.index.respelled(looseID)
	b.named = [2][]naming{make([]naming, in.Len()), make([]naming, in.Len())}
	b.strangers.legs = map[string]*[2]int{}
	var claim memory.Claim
	defer claim.Release()
	var err error
	b.lengths, err = newLengths(&claim, in.Len())
	for at := range b.lengths {
		if at%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		b.lengths[at] = math.NaN()
	}
	return b, err
}

// counted returns stops whose Len is right even if they have ids alone.
func counted(in *solve.Input) *solve.Input {
	if in.Len() > 0 {
		return in
	}
	return &solve.Input{IDs: in.IDs, RowName: in.RowName, Points: make([]orb.Point, len(in.IDs))}
}

// set gives the cost from one row to another; NaN and +Inf mean unreachable. It passes over noRow, as a table may
// cover more places than the stops. A leg may come again only with the same cost.
func (b *TableBuilder) set(from, to int, cost float64) error {
	if from == noRow || to == noRow || from == to {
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
		return fault.Input("%s, %g, is over the limit of %g; leave unreachable legs empty", b.describe(from, to), cost, float64(geo.MaxCost))
	case !math.IsNaN(*cell) && *cell != cost:
		return fault.Input("%s is given twice, as %g and %g", b.describe(from, to), *cell, cost)
	}
	if math.IsNaN(*cell) {
		b.legs++
	}
	*cell = cost
	return nil
}

func (b *TableBuilder) describe(from, to int) string {
	return fmt.Sprintf("the cost from %s to %s", quote(b.in.ID(from)), quote(b.in.ID(to)))
}

// Table returns the finished table. It refuses one that has no leg between the stops.
func (b *TableBuilder) Table(ctx context.Context) (*geo.Table, error) {
	if err := b.checkSpelling(); err != nil {
		return nil, err
	}
	if b.legs == 0 && b.in.Len() > 1 {
		return nil, fault.Input("no cost is between two of the stops, whose ids are like %s and %s; option id-field picks another column",
			quote(b.in.ID(0)), quote(b.in.ID(1)))
	}
	if b.in.Len() > 2 && !b.hasClosedLegs && !slices.ContainsFunc(b.lengths, func(cost float64) bool { return cost <= math.MaxFloat64 }) {
		return nil, fault.Input("every cost is empty; option cost-field picks another column")
	}
	if isHalfFilled(b.in.Len(), b.lengths, b.isUnfilled) {
		return nil, errHalfFilled("give the option both-ways if a cost holds in both directions")
	}
	dropGarbage(b.in.Len())
	return NewTable(ctx, b.in.Len(), b.lengths)
}

// unlisted returns how many legs were never set.
func (b *TableBuilder) unlisted() int { return b.in.Len()*(b.in.Len()-1) - b.legs }

func (b *TableBuilder) firstUnlisted() string {
	n, first := b.in.Len(), 0
	for first/n == first%n || !math.IsNaN(b.lengths[first]) {
		first++
	}
	return fmt.Sprintf("from %s to %s", quote(b.in.ID(first/n)), quote(b.in.ID(first%n)))
}

// Warning tells of legs that were never set; it is empty if there are none.
func (b *TableBuilder) Warning() string {
	if b.unlisted() == 0 {
		return ""
	}
	warning := fmt.Sprintf("legs that the cost table does not list count as unreachable: %d, the first %s", b.unlisted(), b.firstUnlisted())
	if b.strangers.first != "" {
		warning += "; it also has ids that no stop has, such as " + quote(b.strangers.first)
	}
	return warning
}

// newLengths returns room for the lengths between n places, if they and the table made from them fit.
func newLengths(claim *memory.Claim, n int) ([]float64, error) {
	if err := claimTables(claim, n, 2); err != nil {
		return nil, err
	}
	return make([]float64, n*n), nil
}

// NewTable is geo.NewTable, if the table fits into memory and is not half filled.
func NewTable(ctx context.Context, n int, lengths []float64) (*geo.Table, error) {
	var claim memory.Claim
	defer claim.Release()
	if err := claimTables(&claim, n, 1); err != nil {
		return nil, err
	}
	if err := checkHalves(n, lengths); err != nil {
		return nil, err
	}
	return geo.NewTable(ctx, n, lengths)
}

func claimTables(claim *memory.Claim, n int, copies uint64) error {
	return claim.Take(fmt.Sprintf("a cost table of %d by %[1]d places", n), copies*8*uint64(n)*uint64(n))
}

// dropGarbage returns to the system what reading a large table has left over, which is as much as the
// table itself, before the next step asks how much memory is free.
func dropGarbage(places int) {
	if places > 4000 {
		debug.FreeOSMemory()
	}
}
