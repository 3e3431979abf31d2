package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// columnTable is a table that a program has in memory, read like a file's.
type columnTable struct {
	ctx     context.Context
	columns []solve.Column
	header  source.Header
	length  int
	row     int // the current one
}

func newColumnTable(ctx context.Context, columns []solve.Column) (*columnTable, error) {
	t := &columnTable{ctx: ctx, columns: columns}
	for k, c := range columns {
		values := max(len(c.Text), len(c.Numbers))
		if k > 0 && values != t.length {
			return nil, fmt.Errorf("column %q has %d values, and column %q has %d",
				c.Name, values, t.header[0], t.length)
		}
		t.header = append(t.header, c.Name)
		t.length = values
	}
	return t, nil
}

func (t *columnTable) rows(int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		cells := make([]string, len(t.columns))
		for t.row = range t.length {
			for k := range cells {
				cells[k] = source.CellText(&t.columns[k], t.row)
			}
			if !yield(cells, t.ctx.Err()) {
				return
			}
		}
	}
}

func (t *columnTable) errorf(format string, args ...any) error {
	if at := t.header.Named("$feature"); at >= 0 {
		return fmt.Errorf("feature %s: %w", source.CellText(&t.columns[at], t.row), fmt.Errorf(format, args...))
	}
	return fmt.Errorf("row %d: %w", t.row+1, fmt.Errorf(format, args...))
}

// ReadColumns reads a long or square table in memory.
func (r CostReader) ReadColumns(
	ctx context.Context, columns []solve.Column, in *solve.Input,
) (_ *geo.Table, err error) {
	defer func() { err = gather.InTable("the cost table", err) }()
	if len(columns) > 0 && column.IsKey(columns[0].Name) {
		columns = columns[1:]
	}
	table, err := newColumnTable(ctx, columns)
	if err != nil {
		return nil, err
	}
	b, err := newTableBuilder(ctx, in)
	if err != nil {
		return nil, err
	}
	return r.costsOf(ctx, costRows{table.header, table.rows, table.errorf, new(source.Numbers)}, b, in)
}

// PlanOfColumns reads a plan in memory: a row for each visit, in order, with each route from its start on.
// The column row, from 0, or else id names the stop. A new value in the column vehicle begins a new route,
// which a number gives to that vehicle. One that begins above 0 in the column order leaves out its start.
// With a column is_depot, as a result has it, a route that does not end with its start is one way.
// The columns shipment and role are as in a result too. With a column route, it is a layer open to edits.
func PlanOfColumns(ctx context.Context, columns []solve.Column, in *solve.Input, isInitial bool) (
	_ solve.GivenPlan, err error,
) {
	defer func() { err = gather.InTable("the plan", err) }()
	b, err := gather.NewPlan(in)
	if err != nil {
		return solve.GivenPlan{}, err
	}
	table, err := newColumnTable(ctx, columns)
	if err != nil {
		return b.Plan, err
	}
	b.IsInitial = isInitial
	h := table.header
	number, id, vehicle := h.Usual("row"), h.Usual("id"), h.Usual("vehicle")
	if max(number, id) < 0 || table.length == 0 {
		return b.Plan, errors.New("it needs a column row or id, with the depot at least")
	}
	if gather.HasEdits(h) {
		err := readLayer(b.LayerInMemory(h), table.rows(0), table.errorf)
		return b.Plan, err
	}
	order, role, shipment := h.Usual("order"), h.Usual("role"), h.Usual("shipment")
	find := func(cells []string) (int, error) {
		if cellAt(cells, number) == "" && id >= 0 {
			return b.NodeOf(cells[id], cellAt(cells, shipment))
		}
		row, err := b.RowNumbered(cells[number])
		if err != nil {
			return 0, err
		}
		return b.EndAt(row, cellAt(cells, shipment))
	}
	b.ListsReturns = table.header.Usual("isdepot") >= 0
	var (
		walks    [][]int
		vehicles []string
		started  []bool
	)
	for cells, err := range table.rows(0) {
		if err == nil && result.Role(cellAt(cells, role)).IsBetween() {
			continue
		}
		row, errRow := find(cells)
		if err := cmp.Or(err, errRow); err != nil {
			return b.Plan, table.errorf("%w", err)
		}
		current := cellAt(cells, vehicle)
		if walks == nil || current != vehicles[len(vehicles)-1] {
			walks = append(walks, nil)
			vehicles = append(vehicles, current)
			started = append(started, order < 0 || cells[order] == "0")
		}
		walks[len(walks)-1] = append(walks[len(walks)-1], row)
	}
	for k, walk := range walks {
		b.AddRoute(gather.VehicleOf(vehicles[k]), walk, started[k])
	}
	return b.Finish(), nil
}
