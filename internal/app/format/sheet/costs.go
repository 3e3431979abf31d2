package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// CostReader reads long and square tables of costs, and matches them to the stops by id.
type CostReader struct {
	Options solve.Options
	// Warn, if not nil, is told of legs that a table leaves out.
	Warn func(warning string)
}

// ReadFile reads a table in delimited text or a workbook.
func (r CostReader) ReadFile(s *source.File, in *solve.Input) (*geo.Table, error) {
	b, err := newTableBuilder(s.Context, in)
	if err != nil {
		return nil, err
	}
	table, err := openSheet(s, func(h source.Header) bool {
		return r.isLongHeader(h) || !r.namesIDs() && b.isSquareHeader(h)
	})
	if err != nil {
		return nil, err
	}
	rows := costRows{header: table.header, rows: table.rows, errorf: table.errorf, numbers: &table.Numbers}
	return r.costsOf(s.Context, rows, b, in)
}

// costRows is a table of costs, from a file or from memory.
type costRows struct {
	header  source.Header
	rows    func(needed int) iter.Seq2[[]string, error]
	errorf  func(format string, args ...any) error // names the current row
	numbers *source.Numbers
}

func (r CostReader) namesIDs() bool { return r.Options.FromField+r.Options.ToField != "" }

func (r CostReader) costsOf(
	ctx context.Context, table costRows, b *tableBuilder, in *solve.Input,
) (_ *geo.Table, err error) {
	table.numbers.Locate = func(err error) error { return table.errorf("%w", err) }
	h := table.header
	_, target, _ := r.idColumns(h) // newLongTable reports an absent column
	var others *tableBuilder
	switch square := b.isSquareHeader(h); {
	// Stops may have ids such as start and end.
	case r.namesIDs() || r.isLongHeader(h) && (!square || b.index.Row(h[target]) == gather.NoRow):
		others, err = r.readLongTable(ctx, table, b, in)
	case !square:
		err = fmt.Errorf("found no header of a cost table: neither columns like InputID, TargetID and Distance, "+
			"nor a corner cell and then the stops' ids, such as %s; the columns are %s, "+
			"and the options from-field, "+
			"to-field and cost-field name those of a long table", source.Quote(b.in.ID(0)), h)
	case r.Options.CostField != "":
		err = errors.New("option cost-field: this table is square, and has no column of costs")
	default:
		in.Legend = input.Legend{}
		if b.index.Row(h[0]) == gather.NoRow {
			in.Legend.Unit = column.MeasureOf(h[0]).Unit
		}
		err = readSquareTable(table, b)
	}
	if err = cmp.Or(err, table.numbers.Settle()); err != nil {
		return nil, err
	}
	costs, err := r.finishTable(ctx, b)
	if warning := b.Warning(); err == nil && warning != "" && r.Warn != nil {
		r.Warn(warning)
	}
	if err != nil || others == nil {
		return costs, err
	}
	in.Legend.Times, err = r.finishTable(ctx, others)
	if in.Legend.ByTime {
		costs, in.Legend.Times = in.Legend.Times, costs
	}
	return costs, err
}

func (r CostReader) finishTable(ctx context.Context, b *tableBuilder) (*geo.Table, error) {
	if r.Options.BothWays {
		b.mirror()
	}
	return b.Table(ctx)
}

// readLongTable also returns the builder of a second column, if the table has both lengths and times.
func (r CostReader) readLongTable(
	ctx context.Context, table costRows, b *tableBuilder, in *solve.Input,
) (*tableBuilder, error) {
	long, err := r.newLongTable(table)
	if err != nil {
		return nil, err
	}
	if in.Legend, err = long.pair(); err != nil {
		return nil, err
	}
	in.Legend.Header, in.Taken = table.header, slices.Concat(in.Taken, long.uses(in.Legend))
	return long.read(ctx, b)
}

func (b *tableBuilder) isID(cell string) bool {
	return b.index.Row(cell) != gather.NoRow || b.folded.Row(strings.ToLower(cell)) != gather.NoRow
}

func (b *tableBuilder) isSquareHeader(h source.Header) bool {
	if len(h) < 2 {
		return false
	}
	hasCorner := !source.IsNumber(h[0]) && (b.index.Row(h[0]) == gather.NoRow || slices.Contains(h[1:], h[0]))
	// A row of a long table, such as A,B,12, has two ids and then a number.
	last := h[len(h)-1]
	isLeg := (len(h) == 3 || len(h) > 3 && b.isID(h[0])) && !source.IsNumber(h[1]) && source.IsNumber(last) &&
		!b.isID(last)
	return b.originColumn(h) > 0 && b.isID(h[0]) || hasCorner && !isLeg && slices.ContainsFunc(h[1:], b.isID)
}

// originColumn finds a square table's ids. They are in the first column, unless that has the costs to a stop, or the
// row numbers of a GIS format or a data frame.
func (b *tableBuilder) originColumn(h source.Header) int {
	isCorner := func(cell string) bool {
		return !b.isID(cell) && (column.Bare(cell) == "id" || slices.Contains(originNames, column.Bare(cell)))
	}
	switch {
	case b.isID(h[0]) && !slices.Contains(h[1:], h[0]):
		return max(slices.IndexFunc(h, isCorner), 0)
	case (h[0] == "" || column.IsKey(h[0])) && isCorner(h[1]):
		return 1
	}
	return 0
}

// targetRows returns the stop of each column of a square table, or noRow, and the ids of the other places.
func (b *tableBuilder) targetRows(h source.Header, origins int) (targets []int, others []string) {
	targets = slices.Repeat([]int{gather.NoRow}, len(h))
	for k, id := range h { // first, so that no other letter case stands for these
		if k != origins && b.index.Row(id) != gather.NoRow {
			targets[k] = b.row(asTarget, id)
		}
	}
	for k, id := range h {
		if k == origins || targets[k] != gather.NoRow || k == 0 && !b.isID(id) {
			continue
		}
		targets[k] = b.row(asTarget, id)
		if targets[k] == gather.NoRow && id != "" {
			others = append(others, id)
		}
	}
	return targets, others
}

func readSquareTable(table costRows, b *tableBuilder) error {
	origins := b.originColumn(table.header)
	targets, others := b.targetRows(table.header, origins)
	var top []string // the first row that names no stop
	anyOrigin := false
	for row, err := range table.rows(len(table.header)) {
		if err != nil {
			return err
		}
		from := b.row(asOrigin, row[origins])
		if from == gather.NoRow {
			if top == nil {
				top = slices.Clone(row)
			}
			continue
		}
		anyOrigin = true
		for k, to := range targets {
			if to == gather.NoRow || to == from {
				continue
			}
			cost, err := parseCost(table, row[k])
			if err == nil {
				err = b.set(from, to, cost)
			}
			if err != nil {
				return table.errorf("column %s: %w", source.Quote(table.header[k]), err)
			}
		}
	}
	for _, to := range targets {
		if to != gather.NoRow && b.named[asOrigin][to] == (naming{}) {
			if !anyOrigin && top != nil {
				return b.errNoOrigins(table.header, top, origins)
			}
			return table.errorf("the table ends here, and has a column but no row for %s", source.Quote(b.in.ID(to)))
		}
	}
	return b.checkColumns(others)
}

// errNoOrigins explains a square table in which no row names a stop, given one of the rows.
func (b *tableBuilder) errNoOrigins(h source.Header, row []string, column int) error {
	advice := fmt.Sprintf("the stops' ids are like %s", source.Quote(b.in.ID(0)))
	for k, name := range h {
		if b.index.Row(name) == gather.NoRow && !source.IsNumber(name) && b.index.Row(row[k]) != gather.NoRow {
			advice = fmt.Sprintf("move the column %s to the front", source.Quote(name))
			break
		}
	}
	return fmt.Errorf("each row of a square table has to begin with its origin's id, "+
		"but the column %s has no stop's id, only such as %s; %s",
		source.Quote(h[column]), source.Quote(row[column]), advice)
}

// parseCost returns NaN for a cell without a value, and +Inf for one that says that there is no way.
func parseCost(table costRows, text string) (float64, error) {
	if text = strings.TrimSpace(text); source.IsNull(text) {
		return math.NaN(), nil
	}
	cost, err := table.numbers.Parse(text, false)
	if err != nil && slices.Contains([]string{"inf", "+inf", "infinity", "∞"}, strings.ToLower(text)) {
		return math.Inf(1), nil
	}
	return cost, err
}
