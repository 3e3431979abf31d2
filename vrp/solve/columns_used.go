package solve

import (
	"slices"

	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/option"
)

// The tables whose columns a job reads.
const (
	ofStops  = "stops"
	ofDepots = "depots"
	ofFleet  = "fleet"
	ofRefuel = "refuel"
	ofCosts  = "costs"
)

// tableColumns are the columns of a table that are not set aside, and what has become of them.
type tableColumns struct {
	*Input
	task  *task
	table string
	all   []*Column
	names []string
	taken map[*Column]bool
}

// columnsOf returns the same for each call that names one table.
func (t *task) columnsOf(table string, in *Input) *tableColumns {
	if known := t.columns[table]; known != nil {
		return known
	}
	columns := &tableColumns{Input: in, task: t, table: table, taken: map[*Column]bool{}}
	for k := range in.Columns {
		if c := &in.Columns[k]; !t.Ignores(table, c.Name) {
			columns.all, columns.names = append(columns.all, c), append(columns.names, c.Name)
		}
	}
	if t.columns == nil {
		t.columns = map[string]*tableColumns{}
	}
	t.columns[table] = columns
	return columns
}

func (t *task) stopColumns() *tableColumns { return t.columnsOf(ofStops, t.in) }

// find returns the column with a heading or nil, and the unit that its name ends in or 0.
func (tc *tableColumns) find(h column.Heading) (*Column, float64) {
	at, unit := h.Find(tc.names)
	if at < 0 {
		return nil, 0
	}
	return tc.all[at], unit
}

// named returns the column of that name, or nil.
func (tc *tableColumns) named(name string) *Column {
	if c := tc.Column(name); c != nil && !tc.task.Ignores(tc.table, c.Name) {
		return c
	}
	return nil
}

// only returns the one column of amounts whose name fits, or nil if there are none or several.
func (tc *tableColumns) only(fits func(name string) bool) *Column {
	fitting := slices.DeleteFunc(slices.Clone(tc.all), func(c *Column) bool { return !fits(c.Name) || !holdsAmounts(c) })
	if len(fitting) != 1 {
		return nil
	}
	return fitting[0]
}

// pick is find, unless an option names the column.
func (tc *tableColumns) pick(h column.Heading, option, name string) (*Column, float64, error) {
	if name == "" {
		c, unit := tc.find(h)
		return c, unit, nil
	}
	c, err := tc.require(option, name)
	return c, h.UnitOf(name), err
}

func (tc *tableColumns) require(option, name string) (*Column, error) {
	switch c := tc.named(name); {
	case c != nil:
		return c, nil
	case tc.Column(name) != nil:
		return nil, fault.Input("option %s: the option ignore sets the column %q aside", option, name)
	}
	return nil, fault.Input("option %s: there is no column %q", option, name)
}

// take books a column, which may be nil, for the result's report.
func (tc *tableColumns) take(c *Column, role string) {
	if c == nil {
		return
	}
	tc.taken[c] = true
	if use := (input.ColumnUse{Table: tc.table, Column: c.Name, Role: role}); !slices.Contains(tc.task.uses, use) {
		tc.task.uses = append(tc.task.uses, use)
	}
}

// unused returns the columns that neither the job nor the table's reader has taken.
func (tc *tableColumns) unused() []*Column {
	return slices.DeleteFunc(slices.Clone(tc.all), func(c *Column) bool {
		return tc.taken[c] || slices.ContainsFunc(tc.Taken, func(use input.ColumnUse) bool { return use.Table != ofCosts && use.Column == c.Name })
	})
}

// columnUses lists the columns that the stops' reader and the job have taken.
func (t *task) columnUses() []input.ColumnUse {
	return append(append([]input.ColumnUse{}, t.in.Taken...), t.uses...)
}

// checkIgnored refuses to set aside a column that no table has.
func (t *task) checkIgnored() error {
	for _, name := range t.Ignore {
		found := slices.ContainsFunc(t.in.Legend.Header, func(column string) bool { return option.NamesColumn(name, ofCosts, column) })
		for table, in := range map[string]*Input{ofStops: t.in, ofDepots: t.in.Depots, ofFleet: t.in.Fleet, ofRefuel: t.in.Refuel} {
			found = found || in != nil && slices.ContainsFunc(in.Columns, func(c Column) bool { return option.NamesColumn(name, table, c.Name) })
		}
		if !found {
			return fault.Input("option ignore: there is no column %q", name)
		}
	}
	return nil
}
