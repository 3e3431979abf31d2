package format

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
	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// CheckCostOptions refuses the options for a cost table with ids where there is none.
func CheckCostOptions(o solve.Options, hasTable bool) error {
	if !hasTable && (o.CostField+o.FromField+o.ToField != "" || o.BothWays) {
		return fault.Input("each of the options cost-field, from-field, to-field and both-ways needs a cost table with ids, such as the option costs names")
	}
	return nil
}

// ReadCosts reads a table of the costs between the stops: CSV, square or long, matched by id, or a .npy
// matrix in the stops' order. What the table says of its units and times goes into the stops' Legend.
func (r Reader) ReadCosts(ctx context.Context, path string, in *solve.Input) (*geo.Table, error) {
	return withSource(ctx, r.file("costs", path), func(s *source) (*geo.Table, error) {
		n := counted(in).Len()
		s.earned = func() int { return earnedByNumber * n * n }
		if s.startsWith(npyMagic) {
			if err := CheckCostOptions(r.Options, false); err != nil {
				return nil, err
			}
			return readNPY(s, n)
		}
		head, err := s.asText()
		if err != nil {
			return nil, err
		}
		if s.syntax(head) != delimited {
			return nil, errors.New("a cost table is CSV, Excel or .npy; export it from QGIS as CSV")
		}
		b, err := NewTableBuilder(ctx, in)
		if err != nil {
			return nil, err
		}
		table, err := openSheet(s, head, func(h header) bool { return r.isLongHeader(h) || !r.namesIDs() && b.isSquareHeader(h) })
		if err != nil {
			return nil, err
		}
		return r.costsOf(ctx, costRows{table.header, table.rows, table.errorf, &table.numbers}, b, in)
	})
}

// costRows is a table of costs, from a file or from memory.
type costRows struct {
	header  header
	rows    func(needed int) iter.Seq2[[]string, error]
	errorf  func(format string, args ...any) error // names the current row
	numbers *numbers
}

func (r Reader) namesIDs() bool { return r.Options.FromField+r.Options.ToField != "" }

func (r Reader) costsOf(ctx context.Context, table costRows, b *TableBuilder, in *solve.Input) (_ *geo.Table, err error) {
	table.numbers.locate = func(err error) error { return table.errorf("%w", err) }
	h := table.header
	_, target, _ := r.idColumns(h) // newLongTable reports an absent column
	var others *TableBuilder
	switch square := b.isSquareHeader(h); {
	// Stops may have ids such as start and end.
	case r.namesIDs() || r.isLongHeader(h) && (!square || b.index.row(h[target]) == noRow):
		others, err = r.readLongTable(ctx, table, b, in)
	case !square:
		err = fmt.Errorf("found no header of a cost table: neither columns like InputID, TargetID and Distance, nor a corner cell and then "+
			"the stops' ids, such as %s; the columns are %s, and the options from-field, to-field and cost-field name those of a long table", quote(b.in.ID(0)), h)
	case r.Options.CostField != "":
		err = errors.New("option cost-field: this table is square, and has no column of costs")
	default:
		in.Legend = solve.Legend{}
		if b.index.row(h[0]) == noRow {
			in.Legend.Unit = column.MeasureOf(h[0]).Unit
		}
		err = readSquareTable(table, b)
	}
	if err = cmp.Or(err, table.numbers.settle()); err != nil {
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

func (r Reader) finishTable(ctx context.Context, b *TableBuilder) (*geo.Table, error) {
	if r.Options.BothWays {
		b.mirror()
	}
	return b.Table(ctx)
}

// readLongTable also returns the builder of a second column, if the table has both lengths and times.
func (r Reader) readLongTable(ctx context.Context, table costRows, b *TableBuilder, in *solve.Input) (*TableBuilder, error) {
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

func (b *TableBuilder) isID(cell string) bool {
	return b.index.row(cell) != noRow || b.folded.row(strings.ToLower(cell)) != noRow
}

func (b *TableBuilder) isSquareHeader(h header) bool {
	if len(h) < 2 {
		return false
	}
	hasCorner := !isNumber(h[0]) && (b.index.row(h[0]) == noRow || slices.Contains(h[1:], h[0]))
	// A row of a long table, such as A,B,12, has two ids and then a number.
	isLeg := len(h) > 2 && !isNumber(h[1]) && b.isID(h[0]) && isNumber(h[len(h)-1]) && !b.isID(h[len(h)-1]) ||
		len(h) == 3 && !isNumber(h[1]) && isNumber(h[2]) && !b.isID(h[2])
	return b.originColumn(h) > 0 && b.isID(h[0]) || hasCorner && !isLeg && slices.ContainsFunc(h[1:], b.isID)
}

// originColumn finds a square table's ids. They are in the first column, unless that has the costs to a stop, or the
// row numbers of a GIS format or a data frame.
func (b *TableBuilder) originColumn(h header) int {
	isCorner := func(cell string) bool {
		return !b.isID(cell) && (fold(cell) == "id" || slices.Contains(originNames, fold(cell)))
	}
	switch {
	case b.isID(h[0]) && !slices.Contains(h[1:], h[0]):
		return max(slices.IndexFunc(h, isCorner), 0)
	case (h[0] == "" || slices.Contains(keyNames, fold(h[0]))) && isCorner(h[1]):
		return 1
	}
	return 0
}

// targetRows returns the stop of each column of a square table, or noRow, and the ids of the other places.
func (b *TableBuilder) targetRows(h header, origins int) (targets []int, others []string) {
	targets = slices.Repeat([]int{noRow}, len(h))
	for k, id := range h { // first, so that no other letter case stands for these
		if k != origins && b.index.row(id) != noRow {
			targets[k] = b.row(asTarget, id)
		}
	}
	for k, id := range h {
		if k == origins || targets[k] != noRow || k == 0 && !b.isID(id) {
			continue
		}
		targets[k] = b.row(asTarget, id)
		if targets[k] == noRow && id != "" {
			others = append(others, id)
		}
	}
	return targets, others
}

func readSquareTable(table costRows, b *TableBuilder) error {
	origins := b.originColumn(table.header)
	targets, others := b.targetRows(table.header, origins)
	var top []string // the first row that names no stop
	anyOrigin := false
	for row, err := range table.rows(len(table.header)) {
		if err != nil {
			return err
		}
		from := b.row(asOrigin, row[origins])
		if from == noRow {
			if top == nil {
				top = slices.Clone(row)
			}
			continue
		}
		anyOrigin = true
		for k, to := range targets {
			if to == noRow || to == from {
				continue
			}
			cost, err := parseCost(table, row[k])
			if err == nil {
				err = b.set(from, to, cost)
			}
			if err != nil {
				return table.errorf("column %s: %w", quote(table.header[k]), err)
			}
		}
	}
	for _, to := range targets {
		if to != noRow && b.named[asOrigin][to] == (naming{}) {
			if !anyOrigin && top != nil {
				return b.errNoOrigins(table.header, top, origins)
			}
			return table.errorf("the table ends here, and has a column but no row for %s", quote(b.in.ID(to)))
		}
	}
	return b.checkColumns(others)
}

// errNoOrigins explains a square table in which no row names a stop, given one of the rows.
func (b *TableBuilder) errNoOrigins(h header, row []string, column int) error {
	advice := fmt.Sprintf("the stops' ids are like %s", quote(b.in.ID(0)))
	for k, name := range h {
		if b.index.row(name) == noRow && !isNumber(name) && b.index.row(row[k]) != noRow {
			advice = fmt.Sprintf("move the column %s to the front", quote(name))
			break
		}
	}
	return fmt.Errorf("each row of a square table has to begin with its origin's id, but the column %s has no stop's id, only such as %s; %s",
		quote(h[column]), quote(row[column]), advice)
}

// parseCost returns NaN for a cell without a value, and +Inf for one that says that there is no way.
func parseCost(table costRows, text string) (float64, error) {
	if text = strings.TrimSpace(text); isNull(text) {
		return math.NaN(), nil
	}
	cost, err := table.numbers.parse(text, false)
	if err != nil && slices.Contains([]string{"inf", "+inf", "infinity", "∞"}, strings.ToLower(text)) {
		return math.Inf(1), nil
	}
	return cost, err
}
