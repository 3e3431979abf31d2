package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// keyNames are the columns that GIS formats put before a table's own, folded.
var keyNames = []string{"fid", "ogcfid", "objectid"}

// columnTable is a table that a program has in memory, read like a file's.
type columnTable struct {
	ctx     context.Context
	columns []solve.Column
	header  header
	length  int
	row     int // the current one
}

func newColumnTable(ctx context.Context, columns []solve.Column) (*columnTable, error) {
	t := &columnTable{ctx: ctx, columns: columns}
	for k, c := range columns {
		values := max(len(c.Text), len(c.Numbers))
		if k > 0 && values != t.length {
			return nil, fmt.Errorf("column %q has %d values, and column %q has %d", c.Name, values, t.header[0], t.length)
		}
		t.header, t.length = append(t.header, c.Name), values
	}
	return t, nil
}

func (t *columnTable) rows(int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		cells := make([]string, len(t.columns))
		for t.row = range t.length {
			for k, c := range t.columns {
				switch {
				case len(c.Text) > 0:
					cells[k] = c.Text[t.row]
				case math.IsNaN(c.Numbers[t.row]):
					cells[k] = ""
				default:
					cells[k] = formatNumber(c.Numbers[t.row])
				}
			}
			if !yield(cells, t.ctx.Err()) {
				return
			}
		}
	}
}

func (t *columnTable) errorf(format string, args ...any) error {
	return fmt.Errorf("row %d: %w", t.row+1, fmt.Errorf(format, args...))
}

// inTable names the table in an error, which is bad input unless it has a kind already.
func inTable(name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, fault.ErrTooLarge) {
		return err
	}
	return fault.Input("%s: %w", name, err)
}

// CostsOfColumns is ReadCosts for a long or square table in memory.
func (r Reader) CostsOfColumns(ctx context.Context, columns []solve.Column, in *solve.Input) (_ *geo.Table, err error) {
	defer func() { err = inTable("the cost table", err) }()
	if len(columns) > 0 && slices.Contains(keyNames, fold(columns[0].Name)) {
		columns = columns[1:]
	}
	table, err := newColumnTable(ctx, columns)
	if err != nil {
		return nil, err
	}
	b, err := NewTableBuilder(ctx, in)
	if err != nil {
		return nil, err
	}
	return r.costsOf(ctx, costRows{table.header, table.rows, table.errorf, new(numbers)}, b, in)
}

// PlanOfColumns reads a plan in memory: a row for each visit, in order, with each route from its start on.
// The column row, from 0, or else id names the stop. A new value in the column vehicle begins a new route,
// which a number gives to that vehicle. One that begins above 0 in the column order leaves out its start.
// With a column is_depot, as a result has it, a route that does not end with its start is one way.
func PlanOfColumns(ctx context.Context, columns []solve.Column, in *solve.Input) (_ solve.GivenPlan, err error) {
	defer func() { err = inTable("the plan", err) }()
	b, err := newPlanBuilder(in)
	if err != nil {
		return solve.GivenPlan{}, err
	}
	table, err := newColumnTable(ctx, columns)
	if err != nil {
		return b.plan, err
	}
	stop, vehicle, find := table.header.usual("row", "id"), table.header.usual("vehicle"), b.rowOf
	if stop < 0 || table.length == 0 {
		return b.plan, errors.New("it needs a column row or id, with the depot at least")
	}
	if fold(table.header[stop]) == "row" {
		find = b.rowNumbered
	}
	order := table.header.usual("order")
	b.listsReturns = table.header.usual("isdepot") >= 0
	var (
		walks    [][]int
		vehicles []string
		started  []bool
	)
	for cells, err := range table.rows(0) {
		row, errRow := find(cells[stop])
		if err := cmp.Or(err, errRow); err != nil {
			return b.plan, table.errorf("%w", err)
		}
		current := ""
		if vehicle >= 0 {
			current = cells[vehicle]
		}
		if walks == nil || current != vehicles[len(vehicles)-1] {
			walks, vehicles = append(walks, nil), append(vehicles, current)
			started = append(started, order < 0 || cells[order] == "0")
		}
		walks[len(walks)-1] = append(walks[len(walks)-1], row)
	}
	for k, walk := range walks {
		b.addRoute(vehicleOf(vehicles[k]), walk, started[k])
	}
	return b.finish(), nil
}

func (b *planBuilder) rowNumbered(text string) (int, error) {
	row, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || row < 0 || row >= b.in.Len() {
		return 0, fmt.Errorf("it names none of the %d stops' rows", b.in.Len())
	}
	return row, b.count()
}
