// Package ledger finds the columns that a job reads, books what each was taken for, and tells what the others hold.
package ledger

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/say"
	"geotour/vrp/option"
)

// The names of the tables.
const (
	ofStops     = "stops"
	ofDepots    = "depots"
	ofFleet     = "fleet"
	ofRefuel    = "refuel"
	ofShipments = "shipments"
	ofCosts     = "costs"
)

// Book has the tables of an input. Those that it lacks are nil.
type Book struct {
	Stops, Depots, Fleet, Shipments, Refuel *Table
	// Uses lists the columns that the stops' reader and the job have taken.
	Uses []input.ColumnUse

	reading *option.Reading
}

// Table is an input's table, and what has become of its columns.
type Table struct {
	*input.Input
	All []*input.Column // that are not set aside

	book  *Book
	name  string
	names []string // of All
	taken map[*input.Column]bool
}

// Open refuses to set aside a column that no table has.
func Open(in *input.Input, reading *option.Reading) (*Book, error) {
	for _, name := range reading.Ignore {
		isIn := func(table string, in *input.Input) bool {
			isNamed := func(c input.Column) bool { return option.NamesColumn(name, table, c.Name) }
			return in != nil && slices.ContainsFunc(in.Columns, isNamed)
		}
		isOfCosts := func(column string) bool { return option.NamesColumn(name, ofCosts, column) }
		if !isIn(ofStops, in) && !isIn(ofDepots, in.Depots) && !isIn(ofFleet, in.Fleet) && !isIn(ofRefuel, in.Refuel) &&
			!isIn(ofShipments, in.Shipments) && !slices.ContainsFunc(in.Legend.Header, isOfCosts) {
			return nil, fault.Input("option ignore: there is no column %q", name)
		}
	}
	b := &Book{Uses: append([]input.ColumnUse{}, in.Taken...), reading: reading}
	b.Stops, b.Depots, b.Refuel = b.table(ofStops, in), b.table(ofDepots, in.Depots), b.table(ofRefuel, in.Refuel)
	b.Fleet = b.table(ofFleet, cmp.Or(in.Fleet, in.Stated.Fleet))
	b.Shipments = b.table(ofShipments, in.ShipmentTable())
	return b, nil
}

func (b *Book) table(name string, in *input.Input) *Table {
	if in == nil {
		return nil
	}
	t := &Table{Input: in, book: b, name: name, taken: map[*input.Column]bool{}}
	for k := range in.Columns {
		if c := &in.Columns[k]; !t.Ignores(c) {
			t.All = append(t.All, c)
			t.names = append(t.names, c.Name)
		}
	}
	return t
}

// Ignores reports whether a column, which may be nil, is set aside.
func (t *Table) Ignores(c *input.Column) bool {
	return c != nil && t.book.reading.Ignores(t.name, c.Name)
}

// Find returns the column with a heading or nil, and the unit that its name ends in or 0. The table may be nil.
func (t *Table) Find(h column.Heading) (*input.Column, float64) {
	if t == nil {
		return nil, 0
	}
	at, unit := h.Find(t.names)
	if at < 0 {
		return nil, 0
	}
	return t.All[at], unit
}

// Named returns the column of that name, or nil.
func (t *Table) Named(name string) *input.Column {
	if c := t.Column(name); !t.Ignores(c) {
		return c
	}
	return nil
}

// Those returns the columns of which something holds.
func (t *Table) Those(holds func(*input.Column) bool) []*input.Column {
	return slices.DeleteFunc(slices.Clone(t.All), func(c *input.Column) bool { return !holds(c) })
}

// Only returns the one column of amounts whose name fits, or nil if there are none or several.
func (t *Table) Only(fits func(name string) bool) *input.Column {
	if fitting := t.Those(func(c *input.Column) bool { return fits(c.Name) && HoldsAmounts(c) }); len(fitting) == 1 {
		return fitting[0]
	}
	return nil
}

// Pick is Find, unless an option names the column.
func (t *Table) Pick(h column.Heading, option, name string) (c *input.Column, unit float64, err error) {
	switch {
	case name == "":
		c, unit = t.Find(h)
		return c, unit, nil
	case t.Column(name) == nil:
		return nil, 0, fault.Input("option %s: there is no column %q", option, name)
	case t.Named(name) == nil:
		return nil, 0, fault.Input("option %s: the option ignore sets the column %q aside", option, name)
	}
	return t.Named(name), h.UnitOf(name), nil
}

// Take books a column, which may be nil, for the result's report. It then no longer counts as unused.
func (t *Table) Take(c *input.Column, role string) {
	if c == nil {
		return
	}
	t.taken[c] = true
	use := input.ColumnUse{Table: t.name, Column: c.Name, Role: role}
	if own := t.book.Uses[len(t.book.Stops.Taken):]; !slices.Contains(own, use) {
		t.book.Uses = append(t.book.Uses, use)
	}
}

// IsTaken reports whether the job has taken a column.
func (t *Table) IsTaken(c *input.Column) bool { return t.taken[c] }

// Unused returns the columns that neither the job nor the table's reader has taken, and of which something holds.
func (t *Table) Unused(holds func(*input.Column) bool) []*input.Column {
	return t.Those(func(c *input.Column) bool {
		isUse := func(use input.ColumnUse) bool { return use.Table != ofCosts && use.Column == c.Name }
		return !t.taken[c] && !slices.ContainsFunc(t.Taken, isUse) && holds(c)
	})
}

// Refuse returns the error for unused columns that hold something which the plan would not keep to, or nil for none.
// The table may be nil.
func (t *Table) Refuse(holds func(*input.Column) bool, what, advice string) error {
	if t == nil {
		return nil
	}
	var quoted, names []string
	for _, c := range t.Unused(holds) {
		quoted = append(quoted, strconv.Quote(c.Name))
		names = append(names, strings.TrimPrefix(t.name+":", ofStops+":")+c.Name)
	}
	if quoted == nil {
		return nil
	}
	subject := "column " + quoted[0] + " holds"
	if len(quoted) > 1 {
		subject = "the columns " + say.Some(quoted) + " hold"
	}
	toIgnore := strings.Join(names[:min(len(names), say.MostListed)], ",")
	const message = "%s %s; %s, or to plan without, give the option ignore as %q"
	return t.Blame(fault.Input(message, subject, what, advice, toIgnore))
}

// Blame names the table before an error, unless that is nil or the table is the stops'.
func (t *Table) Blame(err error) error {
	if err == nil || t.name == ofStops {
		return err
	}
	return fmt.Errorf("%s: %w", t.name, err)
}

// BadCell names a cell before a complaint about it.
func (t *Table) BadCell(c *input.Column, row int, complaint error) error {
	return fault.Input("%s: %q in column %q %w", t.Describe(row), c.Cell(row), c.Name, complaint)
}

// Amount returns a row's demand, priority or the like, or NaN if it is blank.
func (t *Table) Amount(c *input.Column, row int, what string) (amount float64, err error) {
	if len(c.Numbers) > row {
		amount = c.Numbers[row]
	} else if text := c.Value(row); text == "" {
		return math.NaN(), nil
	} else if amount, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(amount) {
		return 0, fault.Input("%s: the %s %q in column %q is not a number", t.Describe(row), what, c.Text[row], c.Name)
	}
	if amount < 0 {
		return 0, fault.Input("%s: the %s %g in column %q is negative", t.Describe(row), what, amount, c.Name)
	}
	return amount, nil
}
