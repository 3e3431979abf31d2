package solve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/internal/heading"
	"geotour/vrp"
)

var (
	// anywhere is what a start or an end says to leave it open, unless that is an id.
	anywhere = []string{"anywhere", "any", "open", "none", "free", "-"}
	// bystanders are columns that layers have for other ends, so that they draw no warning.
	bystanders = strings.Fields("id fid objectid name")
	// coordinates are bystanders too, if the table's points came from them.
	coordinates = strings.Fields("x y lon lat lng long longitude latitude wkt geom geometry")
)

// fleetTable reads a table of vehicles. Options fill the blanks of a user's, and override a benchmark file's.
type fleetTable struct {
	*ends
	table  *Input
	stated bool
	taken  map[*Column]bool
}

func readFleetTable(e *ends, table *Input, usual vehicle) error {
	f := &fleetTable{ends: e, table: table, stated: e.in.Fleet == nil, taken: map[*Column]bool{}}
	if e.Vehicles > 0 && table.Len() > 1 {
		return fault.Input("option vehicles: the fleet's table says how many there are")
	}
	usual.count, e.counted = max(e.Vehicles, 1), true
	for row := range table.Len() {
		usual.where = table.Describe(row)
		if table.IDs != nil {
			usual.name = table.IDs[row]
		}
		e.vehicles = append(e.vehicles, usual)
	}
	for _, step := range []func() error{f.readFields, f.readCapacities, f.readEnds} {
		if err := step(); err != nil {
			return fmt.Errorf("fleet: %w", err)
		}
	}
	f.warnOfOthers()
	if e.vehicles = slices.DeleteFunc(e.vehicles, func(v vehicle) bool { return v.count == 0 }); len(e.vehicles) == 0 {
		return fault.Input("fleet: every count is 0")
	}
	return nil
}

// each hands over the cells of a column that are not blank, unless an option that is given overrides them.
func (f *fleetTable) each(c *Column, option string, given bool, read func(v *vehicle, text string) error) error {
	if f.taken[c] = true; c == nil || given && f.stated {
		return nil
	}
	blanks := 0
	for row := range f.vehicles {
		if text := c.cell(row); text == "" {
			blanks++
		} else if err := read(&f.vehicles[row], text); err != nil {
			return f.table.badCell(c, row, err)
		}
	}
	if given && blanks == 0 {
		f.warn("option %s gives way to the fleet's column %q, which has no blanks", option, c.Name)
	}
	if option == "cost-per-distance" && !given && blanks > 0 && blanks < len(f.vehicles) {
		f.warn("vehicles with no value in the fleet's column %q cost 1 for each unit of length: %d", c.Name, blanks)
	}
	return nil
}

func (f *fleetTable) readFields() error {
	for _, field := range fleetFields {
		c, unit := f.table.find(field.heading)
		if c == nil || f.taken[c] {
			continue
		}
		scale := cmp.Or(unit, 1)
		if inMetres := field.option != "max-duration" && (unit > 0 || f.stated); inMetres {
			scale /= f.Unit.Metres()
		}
		isCost := field.option == "fixed-cost" || field.option == "cost-per-distance"
		err := f.each(c, field.option, f.isSet(field.option), func(v *vehicle, text string) error {
			f.priced = f.priced || isCost
			return field.read(v, text, scale)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fleetTable) readCapacities() error {
	var columns []*Column
	for k := range f.table.Columns {
		if _, found := heading.CapacityKind(f.table.Columns[k].Name); found {
			columns = append(columns, &f.table.Columns[k])
		}
	}
	usual, seen := f.vehicles[0], map[int]*Column{}
	for _, c := range columns {
		name, _ := heading.CapacityKind(c.Name)
		if len(columns) == 1 && f.demandColumn(name) == nil && f.in.Column(cmp.Or(f.DemandField, "demand")) != nil {
			name = "" // it only names the unit
		}
		kind, err := f.kindNamed("column "+strconv.Quote(c.Name), name)
		if err != nil {
			return err
		}
		if other := seen[kind]; other != nil {
			return fault.Input("the columns %q and %q are capacities for the same demand", other.Name, c.Name)
		}
		seen[kind] = c
		given := usual.capacity[kind] < vrp.Ample && (f.Capacity > 0 || len(f.Capacities) > 0)
		err = f.each(c, "capacity", given, func(v *vehicle, text string) error {
			capacity, err := parseAmount(text)
			v.capacity[kind] = inLoadSteps(capacity)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readEnds starts a vehicle at its own start, depot or position, or else where the options say. One with a
// place of its own returns there, unless it or the options have another end.
func (f *fleetTable) readEnds() error {
	depot, _ := f.table.find(heading.Depot)
	start, _ := f.table.find(heading.Start)
	end, _ := f.table.find(heading.End)
	f.taken[depot], f.taken[start], f.taken[end] = true, true, true
	if f.stated && (f.Depot != "" || f.in.Depots != nil) {
		depot, start, end = nil, nil, nil
	}
	var homeless *vehicle
	shapes, anyHome := f.shapes(), false
	for row := range f.vehicles {
		v := &f.vehicles[row]
		v.start, v.end = shapes[0][0], shapes[0][1]
		hasHome, err := f.readOwnEnds(v, row, depot, start, end)
		if err != nil {
			return err
		}
		if anyHome = anyHome || hasHome; !hasHome && v.count > 0 {
			homeless = cmp.Or(homeless, v)
		}
	}
	switch {
	case homeless != nil && len(shapes) > 1:
		return fault.Input("%s names no depot or start, and there are %d depots", homeless.where, len(shapes))
	case homeless != nil && anyHome && f.given == nil && f.start == vrp.Nowhere:
		return fault.Input("%s has no depot, start or position, though others have; fill it in, or give the option depot", homeless.where)
	}
	return nil
}

func (f *fleetTable) readOwnEnds(v *vehicle, row int, depot, start, end *Column) (hasHome bool, err error) {
	home, hasHome, errHome := f.placeIn(depot, row)
	from, hasStart, errStart := f.placeIn(start, row)
	to, hasEnd, errEnd := f.placeIn(end, row)
	if a := f.in.added; a != nil && a.bases != nil && a.bases[row] != NoRow {
		home, hasHome = f.place(a.bases[row])
	}
	if hasStart && !hasHome {
		home, hasHome = from, true
	}
	if hasHome {
		v.start, v.end = home, f.endFor(home)
	}
	if hasStart {
		v.start = from
	}
	if hasEnd {
		v.end = to
	}
	if f.stated && f.start != vrp.Nowhere {
		v.start = f.start
	}
	return hasHome, cmp.Or(errHome, errStart, errEnd)
}

func (f *fleetTable) placeIn(c *Column, row int) (place int, given bool, err error) {
	id := c.cell(row)
	if id == "" || f.rowsByID[id] == nil && slices.Contains(anywhere, strings.ToLower(id)) {
		return vrp.Nowhere, id != "", nil
	}
	place, err = f.find(fmt.Sprintf("%s, column %q", f.table.Describe(row), c.Name), id)
	f.depots = append(f.depots, place) // even if the row's count is 0
	return place, true, err
}

func (f *fleetTable) warnOfOthers() {
	var others []string
	for k := range f.table.Columns {
		c := &f.table.Columns[k]
		isPosition := f.table.Points != nil && slices.Contains(coordinates, heading.Fold(c.Name))
		if !f.taken[c] && !isPosition && !slices.Contains(bystanders, heading.Fold(c.Name)) {
			others = append(others, strconv.Quote(c.Name))
		}
	}
	if others != nil {
		f.warn("these columns of the fleet are not used: %s", someOf(others))
	}
}
