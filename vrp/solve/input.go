package solve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
)

// Input is a table of stops, one to a row. Jobs read it and never change it.
type Input struct {
	// Points are the positions. They may be nil when there is a Table.
	Points []orb.Point
	// Missing marks rows without a position, which end up unserved. It may be nil.
	Missing []bool
	// IDs name the rows and may repeat or be blank. If nil, the rows are numbered from 1.
	IDs     []string
	Columns []Column
	// Table, if not nil, gives the costs between the rows in place of a metric.
	Table *geo.Table
	// Initial, if not nil, is where the search starts in place of savings. It has to pass Check.
	Initial *GivenPlan
	// Stated is what a file itself says about the problem.
	Stated Stated
	// RowName, if not nil, names a row in messages, such as "line 12". The default is "row 11" for row 10.
	RowName func(row int) string
}

// Stated holds what a benchmark file says about its problem. Options override it.
type Stated struct {
	Rounding  geo.Rounding // if set, the points lie on the plane
	Depot     int          // a row
	Capacity  float64
	MaxLength float64
}

// Column is a named attribute of the stops. It has either Text or Numbers; "" and NaN mean no value.
type Column struct {
	Name    string
	Text    []string
	Numbers []float64
}

// Len returns the number of rows.
func (in *Input) Len() int {
	if in.Points == nil && in.Table != nil {
		return in.Table.Len()
	}
	return len(in.Points)
}

// ID returns a row's id.
func (in *Input) ID(row int) string {
	if in.IDs == nil {
		return strconv.Itoa(row + 1)
	}
	return in.IDs[row]
}

// Column returns the column of that name, in any letter case if there is no exact match; or nil.
func (in *Input) Column(name string) *Column {
	at := slices.IndexFunc(in.Columns, func(c Column) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(in.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
	}
	if at < 0 {
		return nil
	}
	return &in.Columns[at]
}

func (in *Input) isMissing(row int) bool { return in.Missing != nil && in.Missing[row] }

// describe names a row in a message.
func (in *Input) describe(row int) string {
	name := fmt.Sprintf("row %d", row+1)
	if in.RowName != nil {
		name = in.RowName(row)
	}
	if in.IDs == nil || in.IDs[row] == "" {
		return name
	}
	return fmt.Sprintf("%s (id %q)", name, in.IDs[row])
}

// rowOf returns the one row with the id that an option names.
func (in *Input) rowOf(option, id string) (int, error) {
	found := -1
	for row := range in.Len() {
		if in.ID(row) != id {
			continue
		}
		if found >= 0 {
			return 0, fault.Input("option %s: %s and %s share that id", option, in.describe(found), in.describe(row))
		}
		found = row
	}
	if found < 0 {
		return 0, fault.Input("option %s: no stop has the id %q", option, id)
	}
	return found, nil
}

func (in *Input) checkShape() error {
	n := in.Len()
	switch {
	case n == 0:
		return fault.Input("there are no stops")
	case n > geo.MaxPlaces:
		return fault.TooLarge("there are %d stops; the limit is %d", n, geo.MaxPlaces)
	case in.IDs != nil && len(in.IDs) != n:
		return fault.Input("there are %d ids for %d stops", len(in.IDs), n)
	case in.Missing != nil && len(in.Missing) != n:
		return fault.Input("there are %d marks of missing positions for %d stops", len(in.Missing), n)
	case in.Table != nil && in.Table.Len() != n:
		return fault.Input("the cost table has %d places for %d stops", in.Table.Len(), n)
	case in.Stated.Depot < 0 || in.Stated.Depot >= n:
		return fault.Input("the depot's row %d is not among the %d rows", in.Stated.Depot+1, n)
	}
	for _, c := range in.Columns {
		if len(c.Text) != n && len(c.Numbers) != n {
			return fault.Input("column %q has %d values for %d stops", c.Name, max(len(c.Text), len(c.Numbers)), n)
		}
	}
	return nil
}
