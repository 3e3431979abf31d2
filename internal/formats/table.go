package formats

import (
	"fmt"
	"math"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// TableBuilder makes a cost table from legs that name the stops by id, in any order. A leg that is never
// set cannot be travelled.
type TableBuilder struct {
	in      *solve.Input
	index   idIndex
	lengths []float64 // NaN until set
	legs    int       // set so far, between two stops
}

// NewTableBuilder starts a table between the stops. It refuses ids that are blank or repeat, and a table
// that would not fit into memory.
func NewTableBuilder(in *solve.Input) (*TableBuilder, error) {
	b := &TableBuilder{in: in, index: newIDIndex(in)}
	if err := b.index.requireKeys(in); err != nil {
		return nil, fault.Input("%w", err)
	}
	var err error
	b.lengths, err = newLengths(in.Len())
	for at := range b.lengths {
		b.lengths[at] = math.NaN()
	}
	return b, err
}

// Set gives the cost from one stop to another; NaN and +Inf mean unreachable. It passes over ids that no
// stop has, as a table may cover more places. A leg may come again only with the same cost.
func (b *TableBuilder) Set(origin, target string, cost float64) error {
	return b.set(b.index.row(origin), b.index.row(target), cost)
}

func (b *TableBuilder) set(from, to int, cost float64) error {
	if from == noRow || to == noRow || from == to {
		return nil
	}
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
	*cell = cost
	b.legs++
	return nil
}

func (b *TableBuilder) describe(from, to int) string {
	return fmt.Sprintf("the cost from %s to %s", quote(b.in.ID(from)), quote(b.in.ID(to)))
}

// Table returns the finished table. It refuses one that has no leg between the stops.
func (b *TableBuilder) Table() (*geo.Table, error) {
	if b.legs == 0 && b.in.Len() > 1 {
		return nil, fault.Input("no cost is between two of the stops, whose ids are like %s and %s; option id-field picks another column",
			quote(b.in.ID(0)), quote(b.in.ID(1)))
	}
	return geo.NewTable(b.in.Len(), b.lengths)
}

// newLengths returns room for the lengths between n places, if they and the table made from them fit.
func newLengths(n int) ([]float64, error) {
	if err := checkTableMemory(n, 2); err != nil {
		return nil, err
	}
	return make([]float64, n*n), nil
}

func checkTableMemory(n int, copies uint64) error {
	return backend.CheckMemory(fmt.Sprintf("a cost table of %d by %[1]d places", n), copies*8*uint64(n)*uint64(n))
}
