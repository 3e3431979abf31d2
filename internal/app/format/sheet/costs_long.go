package sheet

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// The usual names in long tables, folded: first those of QGIS and geotour, of QNEAT3 and of ORS Tools, later those of
// pgRouting and ArcGIS. A Shapefile cuts destination_id to destinatio.
var (
	originNames = strings.Fields(`inputid originid fromid sourceid startid origin from source start startvid infid src
		von`)
	targetNames = strings.Fields(`targetid destinationid toid endid destid target destination to end dest destinatio
		endvid nearfid dst nach`)
	costNames = []string{"distance", "totalcost", "distkm", "aggcost", "cost", "length", "dist", "neardist"}
)

// idColumns returns where a long table has its origins and its targets, or -1.
func (r CostReader) idColumns(h source.Header) (origin, target int, err error) {
	origin, errOrigin := h.Pick("from-field", r.Options.FromField, originNames...)
	target, errTarget := h.Pick("to-field", r.Options.ToField, targetNames...)
	return origin, target, cmp.Or(errOrigin, errTarget)
}

func (r CostReader) isLongHeader(h source.Header) bool {
	origin, target, _ := r.idColumns(h) // an absent column is -1
	return origin >= 0 && target >= 0
}

// longTable is a table with a row for each leg.
type longTable struct {
	costRows
	options solve.Options

	origin, target, cost int
	// other has the times beside costs that are not times, or the lengths beside those that are; or it is -1.
	other int
	// values is the header, with a blank for each id and for what is set aside.
	values source.Header
}

func (r CostReader) newLongTable(table costRows) (t *longTable, err error) {
	h := table.header
	t = &longTable{costRows: table, options: r.Options, other: -1, values: slices.Clone(h)}
	if t.origin, t.target, err = r.idColumns(h); err != nil {
		return nil, err
	}
	if min(t.origin, t.target) < 0 || t.origin == t.target {
		return nil, fmt.Errorf("name the two columns with the ids by the options from-field and to-field; there are %s",
			h)
	}
	for at, name := range h {
		if at == t.origin || at == t.target || r.Options.Ignores("costs", name) {
			t.values[at] = ""
		}
	}
	if t.cost, err = t.values.Pick("cost-field", r.Options.CostField, costNames...); err != nil {
		_, errAbsent := h.Pick("cost-field", r.Options.CostField)
		return nil, cmp.Or(errAbsent, fmt.Errorf("option cost-field: the column %q has ids, or is set aside",
			r.Options.CostField))
	}
	isAny := func(column.Measure) bool { return true }
	for _, fits := range []func(column.Measure) bool{isLegLength, isLegTime, isAny} {
		if t.cost < 0 {
			t.cost = t.only(fits)
		}
	}
	if t.cost < 0 {
		return nil, fmt.Errorf("name the column with the costs by the option cost-field; there are %s", h)
	}
	return t, h.Unique(t.origin, t.target, t.cost)
}

func isLegLength(m column.Measure) bool { return m.OfLeg && m.IsLength && !m.IsTime }

func isLegTime(m column.Measure) bool { return m.OfLeg && m.IsTime && !m.IsLength }

// only returns the one column beside the costs whose measure fits, or -1 if there are none or several.
func (t *longTable) only(fits func(column.Measure) bool) int {
	found := -1
	for at, name := range t.values {
		if name == "" || at == t.cost || column.IsKey(name) || !fits(column.MeasureOf(name)) {
			continue
		}
		if found >= 0 {
			return -1
		}
		found = at
	}
	return found
}

// pair picks the other column, if the times have a unit, and returns what the two hold.
func (t *longTable) pair() (legend input.Legend, err error) {
	_, givenUnit, err := t.options.CostUnits()
	own := column.MeasureOf(t.header[t.cost])
	legend.Unit = own.Unit
	if own.IsTime {
		if lengths := t.only(isLegLength); lengths >= 0 && cmp.Or(givenUnit, own.Unit) != "" {
			t.other = lengths
			legend = input.Legend{Unit: column.MeasureOf(t.header[lengths]).Unit, TimesUnit: own.Unit, ByTime: true}
		}
		return legend, err
	}
	if times := t.only(isLegTime); times >= 0 {
		if unit := column.MeasureOf(t.header[times]).Unit; cmp.Or(givenUnit, unit) != "" {
			t.other, legend.TimesUnit = times, unit
		} else {
			legend.Unread = t.header[times]
		}
	}
	return legend, err
}

// read fills a builder with the costs, and returns one with the other column if there is one.
func (t *longTable) read(ctx context.Context, costs *tableBuilder) (others *tableBuilder, err error) {
	if t.other >= 0 {
		if others, err = newTableBuilder(ctx, costs.in); err != nil {
			return nil, err
		}
		costs.twin = others
	}
	for row, err := range t.rows(1 + max(t.origin, t.target)) {
		if err != nil {
			return nil, err
		}
		from, to := costs.leg(row[t.origin], row[t.target])
		cost, err := parseCost(t.costRows, row[t.cost])
		if err == nil {
			err = costs.set(from, to, cost)
		}
		if err == nil && others != nil && from != to && min(from, to) >= 0 {
			err = t.setOther(others, from, to, cost, row[t.other])
		}
		if err != nil {
			return nil, t.errorf("%w", err)
		}
	}
	return others, nil
}

// setOther gives the second table the same gaps as the first.
func (t *longTable) setOther(others *tableBuilder, from, to int, cost float64, text string) error {
	isGap := func(cost float64) bool { return math.IsNaN(cost) || math.IsInf(cost, 1) }
	if isGap(cost) {
		return others.set(from, to, cost)
	}
	other, err := parseCost(t.costRows, text)
	if err == nil && isGap(other) {
		err = fmt.Errorf("it has no value, though column %s has one", source.Quote(t.header[t.cost]))
	}
	if err == nil {
		err = others.set(from, to, other)
	}
	if err != nil {
		return fmt.Errorf("column %s: %w; correct it, or set the column aside with the option ignore",
			source.Quote(t.header[t.other]), err)
	}
	return nil
}

// uses lists what the columns were taken for.
func (t *longTable) uses(legend input.Legend) []input.ColumnUse {
	use := func(at int, role string) input.ColumnUse {
		return input.ColumnUse{Table: "costs", Column: t.header[at], Role: role}
	}
	uses := []input.ColumnUse{use(t.origin, "origin"), use(t.target, "target"), use(t.cost, "cost")}
	switch {
	case t.other < 0:
		return uses
	case legend.ByTime:
		return append(uses, use(t.other, "length"))
	}
	return append(uses, use(t.other, "travel time"))
}
