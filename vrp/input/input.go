// Package input has the tables that go into a job: stops, fleets, depots and given plans.
package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
)

// NoRow stands for the start of a route that begins at its first stop, or the end of one that has no last leg.
const NoRow = -1

// Input is a table of stops, one to a row. Jobs read it and never change it.
type Input struct {
	// Points are the positions. They may be nil when there is a Table.
	Points []orb.Point
	// CRS names the coordinate reference system of Points as GeoJSON does, such as EPSG:25832, if that is known.
	// No job transforms by it; a plan on the plane passes it on.
	CRS string
	// PlaneUnit is the metres in a unit of Points on the plane, such as 0.3048 for feet. With 0 they count as metres.
	PlaneUnit float64
	// Missing marks rows without a position, which end up unserved unless there is a Table. It may be nil.
	Missing []bool
	// IDs name the rows and may repeat or be blank. If nil, the rows are numbered from 1.
	IDs     []string
	Columns []Column
	// Table, if not nil, gives the costs between the rows in place of a metric.
	Table  *geo.Table
	Legend Legend
	// Taken lists the columns that the input's reader has used, for a result's Columns.
	Taken []ColumnUse
	// Fleet, if not nil, has a row for each vehicle, or for several that are alike. Its Columns are found by
	// their names, and the options fill their blanks. If it has Points, vehicles start there.
	Fleet *Input
	// Shipments, if not nil, has a row for each load that one vehicle carries from one of the stops to another. Its
	// Columns are found by their names, such as from and to.
	Shipments *Input
	// Depots, Start and End, if not nil, are points that are no stops and take the place of the options of
	// those names. Depots may have several, with IDs and the columns of a window.
	Depots, Start, End *Input
	// Avoid and Roads, if not nil, shape the legs. Refuel, if not nil, has the only fields at which a hop beyond the
	// option leg-range may land. All three are in the coordinates of Points.
	Avoid  *Areas
	Refuel *Input
	Roads  *roads.Layer
	// Initial, if not nil, is where the search starts in place of savings. It has to pass Check, but may
	// lack stops.
	Initial *GivenPlan
	// Stated is what a file itself says about the problem.
	Stated Stated
	// RowName, if not nil, names a row in messages, such as "line 12". The default is "row 11" for row 10.
	RowName func(row int) string

	added         *added
	depotFromPlan bool
	calls         []Call
}

// Legend says what an Input's Table holds. The option cost-unit overrides its units.
type Legend struct {
	// Unit is that of the table's values, of length or of time; empty if the table does not say.
	Unit geo.Unit
	// Times, if not nil, has the travel times of the same legs, in TimesUnit.
	Times     *geo.Table
	TimesUnit geo.Unit
	// ByTime asks for the plan of the least Times, and not of the least values of the table.
	ByTime bool

	// Header has the names of the table's columns, and Unread that of a column of times whose unit is unknown.
	Header []string
	Unread string
}

// Areas are polygons that no leg may enter. Their edges run straight in the stops' coordinates.
type Areas struct {
	Shapes []orb.MultiPolygon
	// Names, if not nil, name the shapes in messages.
	Names []string
}

// ColumnUse says what a column was taken for.
type ColumnUse struct {
	Table  string `json:"table"` // stops, depots, fleet, shipments, refuel or costs
	Column string `json:"column"`
	Role   string `json:"role"`
}

// Stated holds what a benchmark file says about its problem, in the file's units. Options override it.
type Stated struct {
	Rounding  geo.Rounding // if set, the points lie on the plane
	Depot     int          // a row
	Capacity  float64
	MaxLength float64

	Depots   []int // rows; if there are any, Depot does not count
	Vehicles int   // at each depot
	// Speed is in units an hour, as times are minutes: 60 makes each travel time equal the rounded distance.
	// It puts the columns service, window_start and window_end to use. A depot's window is the shift.
	Speed       float64
	Service     float64 // of stops that have none in a column
	MaxDuration float64
	// Fleet and Shipments are as an Input's, which replace them.
	Fleet, Shipments *Input
	Backhauls        vrp.Backhauls
	FewestVehicles   bool // before the lowest cost
}

// FixesDepot reports whether the file names its depots, and does not just have a first row.
func (s *Stated) FixesDepot() bool {
	return s.Capacity > 0 || len(s.Depots) > 0 || s.Vehicles > 0 || s.Speed > 0 || s.Fleet != nil || s.Shipments != nil
}

func (s *Stated) check(rows int) error {
	for _, row := range append([]int{s.Depot}, s.Depots...) {
		if row < 0 || row >= rows {
			return fault.Input("the depot's row %d is not among the %d rows", row+1, rows)
		}
	}
	switch {
	case len(s.Depots) > MaxDepots:
		return fault.TooLarge("there are %d depots; the limit is %d", len(s.Depots), MaxDepots)
	case !(min(s.Capacity, s.MaxLength, s.Speed, s.Service, s.MaxDuration, float64(s.Vehicles)) >= 0):
		return fault.Input("the file states a negative limit, speed or service time")
	case max(s.Service, s.MaxDuration) > calendar.MaxMinutes:
		return fault.Input("the file states a service time or a longest duration over %g", calendar.MaxMinutes)
	}
	return nil
}

// Len returns the number of rows. The table may be nil.
func (in *Input) Len() int {
	switch {
	case in == nil:
		return 0
	case in.Points != nil:
		return len(in.Points)
	case in.Table != nil:
		return in.Table.Len()
	case len(in.Columns) > 0:
		return in.Columns[0].Len()
	}
	return len(in.IDs)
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

// ColumnUnder returns the column with a heading, or nil.
func (in *Input) ColumnUnder(h column.Heading) *Column {
	names := make([]string, len(in.Columns))
	for k, c := range in.Columns {
		names[k] = c.Name
	}
	if at, _ := h.Find(names); at >= 0 {
		return &in.Columns[at]
	}
	return nil
}

// IsMissing reports whether a row has no position.
func (in *Input) IsMissing(row int) bool { return in.Missing != nil && in.Missing[row] }

func (in *Input) rowName(row int) string {
	if in.RowName != nil {
		return in.RowName(row)
	}
	return fmt.Sprintf("row %d", row+1)
}

// Describe names a row as messages do, such as: line 12 (id "EDDF").
func (in *Input) Describe(row int) string {
	name := in.rowName(row)
	if in.IDs == nil || in.IDs[row] == "" {
		return name
	}
	return fmt.Sprintf("%s (id %q)", name, in.IDs[row])
}

// CheckShape refuses a table of stops that is empty, too large, or whose parts do not go together.
func (in *Input) CheckShape() error {
	n := in.Len()
	switch {
	case n == 0:
		return fault.Input("there are no stops")
	case n > geo.MaxPlaces:
		return fault.TooLarge("there are %d stops; the limit is %d", n, geo.MaxPlaces)
	case in.Points == nil && in.Table == nil:
		return fault.Input("the stops have neither positions nor a cost table")
	case !(in.PlaneUnit >= 0) || math.IsInf(in.PlaneUnit, 1):
		return fault.Input("a unit of the plane cannot be %g metres", in.PlaneUnit)
	case in.Table != nil && in.Table.Len() != n:
		return fault.Input("the cost table has %d places for %d stops", in.Table.Len(), n)
	}
	return cmp.Or(in.checkSizes("stops"), in.Stated.check(n))
}

// checkSizes makes sure that all parts of a table have as many rows; what says what those are.
func (in *Input) checkSizes(what string) error {
	n := in.Len()
	switch {
	case in.IDs != nil && len(in.IDs) != n:
		return fault.Input("there are %d ids for %d %s", len(in.IDs), n, what)
	case in.Missing != nil && len(in.Missing) != n:
		return fault.Input("there are %d marks of missing positions for %d %s", len(in.Missing), n, what)
	}
	for _, c := range in.Columns {
		if len(c.Text) != n && len(c.Numbers) != n {
			return fault.Input("column %q has %d values for %d %s", c.Name, c.Len(), n, what)
		}
	}
	return nil
}

// CheckFleet checks the shape of a table of vehicles, which may be nil.
func (in *Input) CheckFleet() error {
	switch {
	case in == nil:
		return nil
	case in.Len() == 0:
		return fault.Input("the fleet has no vehicles")
	case in.Len() > maxFleetRows:
		return fault.TooLarge("the fleet has %d rows; the limit is %d, "+
			"so give vehicles that are alike one row with a count", in.Len(), maxFleetRows)
	}
	return in.checkSizes("vehicles")
}

// WithCostsAlone returns the input with no other table than the one that it is planned by.
func (in *Input) WithCostsAlone() *Input {
	if !in.Legend.ByTime || in.Legend.Times == nil {
		return in
	}
	alone := *in
	alone.Table, alone.Legend = in.Legend.Times, Legend{Unit: in.Legend.TimesUnit}
	return &alone
}
