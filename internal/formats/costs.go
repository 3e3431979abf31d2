package formats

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
	"geotour/vrp/solve"
)

// The usual names in long tables, folded: first those of QGIS and geotour, of QNEAT3 and of ORS Tools.
// A Shapefile cuts destination_id to destinatio.
var (
	originNames = []string{"inputid", "originid", "fromid", "sourceid", "startid", "origin", "from", "source", "start"}
	targetNames = []string{"targetid", "destinationid", "toid", "endid", "destid", "target", "destination", "to", "end", "dest", "destinatio"}
	costNames   = []string{"distance", "totalcost", "distkm", "cost", "length", "dist"}
)

// ReadCosts reads a table of the costs between the stops: CSV, square or long, matched by id, or a .npy
// matrix in the stops' order. Of the options it uses CostField and Unit.
func (r Reader) ReadCosts(ctx context.Context, path string, in *solve.Input) (*geo.Table, error) {
	return withSource(ctx, path, func(s *source) (*geo.Table, error) {
		n := counted(in).Len()
		s.earned = func() int { return earnedByNumber * n * n }
		if s.startsWith(npyMagic) {
			return readNPY(s, n)
		}
		head, err := s.asText()
		if err != nil {
			return nil, err
		}
		if s.syntax(head) != delimited {
			return nil, errors.New("a cost table is CSV or .npy; export it from QGIS as CSV")
		}
		b, err := NewTableBuilder(ctx, in)
		if err != nil {
			return nil, err
		}
		table, err := openSheet(s, head, func(h header) bool { return isLongHeader(h) || b.isSquareHeader(h) })
		if err != nil {
			return nil, err
		}
		return r.costsOf(ctx, costRows{table.header, table.rows, table.errorf, &table.numbers}, b)
	})
}

// costRows is a table of costs, from a file or from memory.
type costRows struct {
	header  header
	rows    func(needed int) iter.Seq2[[]string, error]
	errorf  func(format string, args ...any) error // names the current row
	numbers *numbers
}

func (r Reader) costsOf(ctx context.Context, table costRows, b *TableBuilder) (_ *geo.Table, err error) {
	h := table.header
	switch square := b.isSquareHeader(h); {
	// Stops may have ids such as start and end.
	case isLongHeader(h) && (!square || b.index.row(h[h.usual(targetNames...)]) == noRow):
		err = readLongTable(table, b, r.Options)
	case !square:
		err = fmt.Errorf("found no header of a cost table: neither columns like InputID, TargetID and Distance, "+
			"nor a corner cell and then the stops' ids, such as %s; the columns are %s", quote(b.in.ID(0)), h)
	case r.Options.CostField != "":
		err = errors.New("option cost-field: this table is square, and has no column of costs")
	default:
		err = readSquareTable(table, b)
	}
	if err != nil {
		return nil, err
	}
	costs, err := b.Table(ctx)
	if warning := b.Warning(); err == nil && warning != "" && r.Warn != nil {
		r.Warn(warning)
	}
	return costs, err
}

func isLongHeader(h header) bool { return h.usual(originNames...) >= 0 && h.usual(targetNames...) >= 0 }

func (b *TableBuilder) isSquareHeader(h header) bool {
	isID := func(cell string) bool {
		return b.index.row(cell) != noRow || b.folded.row(strings.ToLower(cell)) != noRow
	}
	hasCorner := len(h) > 1 && !isNumber(h[0]) && (b.index.row(h[0]) == noRow || slices.Contains(h[1:], h[0]))
	return hasCorner && slices.ContainsFunc(h[1:], isID)
}

func readLongTable(table costRows, b *TableBuilder, options solve.Options) error {
	h := table.header
	origin, target := h.usual(originNames...), h.usual(targetNames...)
	column, err := h.pick("cost-field", options.CostField, costNames...)
	if column < 0 && len(h) == 3 {
		column = 3 - origin - target // the one that is left
	}
	if err != nil || column < 0 {
		return cmp.Or(err, fmt.Errorf("name the column with the costs by the option cost-field; there are %s", h))
	}
	if err := h.unique(origin, target, column); err != nil {
		return err
	}
	factor := 1.0
	if fold(h[column]) == "distkm" && options.Unit != "" { // with a unit, a table counts as metres
		factor = geo.Kilometres.Metres()
	}
	for row, err := range table.rows(1 + max(origin, target)) {
		if err != nil {
			return err
		}
		cost, err := parseCost(table, row[column])
		if err == nil {
			err = b.Set(row[origin], row[target], cost*factor)
		}
		if err != nil {
			return table.errorf("%w", err)
		}
	}
	return nil
}

func readSquareTable(table costRows, b *TableBuilder) error {
	first := b.originColumn(table.header) + 1 // of the costs
	targets := make([]int, len(table.header)-first)
	for k, id := range table.header[first:] {
		targets[k] = b.row(asTarget, id)
	}
	var top []string // the first row that names no stop
	anyOrigin := false
	for row, err := range table.rows(len(table.header)) {
		if err != nil {
			return err
		}
		from := b.row(asOrigin, row[first-1])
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
			cost, err := parseCost(table, row[first+k])
			if err == nil {
				err = b.set(from, to, cost)
			}
			if err != nil {
				return table.errorf("column %s: %w", quote(table.header[first+k]), err)
			}
		}
	}
	for _, to := range targets {
		if to != noRow && b.named[asOrigin][to] == (naming{}) {
			if !anyOrigin && top != nil {
				return b.errNoOrigins(table.header, top, first-1)
			}
			return table.errorf("the table ends here, and has a column but no row for %s", quote(b.in.ID(to)))
		}
	}
	return nil
}

// originColumn passes over the row numbers that GIS formats and data frames put before a square table's ids.
func (b *TableBuilder) originColumn(h header) int {
	numbered := h[0] == "" || slices.Contains(keyNames, fold(h[0]))
	if numbered && b.index.row(h[1]) == noRow && (fold(h[1]) == "id" || slices.Contains(originNames, fold(h[1]))) {
		return 1
	}
	return 0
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

// parseCost returns +Inf for a cell that says that there is no way.
func parseCost(table costRows, text string) (float64, error) {
	if text = strings.TrimSpace(text); isNull(text) {
		return math.Inf(1), nil
	}
	cost, err := table.numbers.parse(text, false)
	if err != nil && slices.Contains([]string{"nan", "inf", "+inf", "infinity", "∞"}, strings.ToLower(text)) {
		return math.Inf(1), nil
	}
	return cost, err
}
