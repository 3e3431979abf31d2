package solve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/option"
)

var (
	// anywhere is what a start or an end says to leave it open, unless that is an id.
	anywhere = []string{"anywhere", "any", "open", "none", "free", "-"}
	// bystanders are columns that layers have for other ends, so that they draw no warning.
	bystanders = strings.Fields("id fid objectid name")
)

// fleetTable reads a table of vehicles. Options fill the blanks of a user's, and override a benchmark file's.
type fleetTable struct {
	*ends
	table  *tableColumns
	stated bool
}

func readFleetTable(e *ends, table *Input, usual vehicle) error {
	f := &fleetTable{ends: e, table: e.columnsOf(ofFleet, table), stated: e.in.Fleet == nil}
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
	for _, step := range []func() error{f.checkTotals, f.readFields, f.readCapacities, f.readEnds} {
		if err := step(); err != nil {
			return fmt.Errorf("fleet: %w", err)
		}
	}
	if err := f.checkOthers(); err != nil {
		return err
	}
	if e.vehicles = slices.DeleteFunc(e.vehicles, func(v vehicle) bool { return v.count == 0 }); len(e.vehicles) == 0 {
		return fault.Input("fleet: every count is 0")
	}
	return nil
}

// each hands over the cells of a column that are not blank, unless an option that is given overrides them.
func (f *fleetTable) each(c *Column, option string, given bool, read func(v *vehicle, text string) error) error {
	if given && f.stated {
		return nil
	}
	blanks := 0
	for row := range f.vehicles {
		text := c.Value(row)
		if option == "" { // a name
			text = c.Cell(row)
		}
		if text == "" {
			blanks++
		} else if err := read(&f.vehicles[row], text); err != nil {
			return badCell(f.table.Input, c, row, err)
		}
	}
	if given && blanks == 0 {
		f.warn("option %s gives way to the fleet's column %q, which has no blanks", option, c.Name)
	}
	if option == "cost-per-distance" && !given && blanks > 0 && blanks < len(f.vehicles) {
		return fault.Input("column %q has a price for some vehicles, and none for %d; fill it in, or give the option cost-per-distance", c.Name, blanks)
	}
	return nil
}

func (f *fleetTable) readFields() error {
	for _, field := range fleetFields {
		c, unit := f.table.find(field.heading)
		if c == nil || f.table.taken[c] {
			continue
		}
		f.table.take(c, field.role)
		meant := columnUnit{scale: 1, minutes: f.durationUnit(unit), times: f.reading(unit)}
		if isLength := field.option != "max-duration" && field.option != "shift"; isLength && (unit > 0 || f.stated) {
			if unit > 0 && !f.hasLengths() && len(sample(c)) > 0 {
				return f.errNoLengths(fmt.Sprintf("column %q has a unit", c.Name), "set the column aside with the option ignore")
			}
			meant.scale = cmp.Or(unit, 1) / f.metresPerUnit()
		}
		isCost := field.option == "fixed-cost" || field.option == "cost-per-distance"
		err := f.each(c, field.option, f.FirstGiven(field.option) != "", func(v *vehicle, text string) error {
			f.priced = f.priced || isCost
			return field.read(v, text, meant)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fleetTable) readCapacities() error {
	columns := slices.DeleteFunc(slices.Clone(f.table.all), func(c *Column) bool {
		_, isCapacity := f.capacityKind(c)
		return !isCapacity
	})
	usual, seen := f.vehicles[0], map[int]*Column{}
	for _, c := range columns {
		name, _ := f.capacityKind(c)
		demand, err := f.usualDemand()
		if err != nil {
			return err
		}
		if len(columns) == 1 && f.demandColumn(name) == nil && demand != nil {
			if column.LoadsDiffer(name, demand.Name) {
				return fault.Input("column %q and the stops' column %q are not in one unit; convert one of them", c.Name, demand.Name)
			}
			name = "" // it only names the unit
		}
		kind, err := f.kindNamed("column "+strconv.Quote(c.Name), name)
		if err != nil {
			return fmt.Errorf("%w; add it, or set the capacity aside with the option ignore", err)
		}
		f.table.take(c, "capacity")
		if other := seen[kind]; other != nil {
			return fault.Input("the columns %q and %q are capacities for the same demand", other.Name, c.Name)
		}
		seen[kind] = c
		given := usual.capacity[kind] < vrp.Ample && (f.Capacity > 0 || len(f.Capacities) > 0)
		err = f.each(c, "capacity", given, func(v *vehicle, text string) error {
			capacity, err := option.ParseAmount(text)
			v.capacity[kind] = inLoadSteps(capacity)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// capacityKind is column.CapacityKind, but also knows a column that is named as a load of the stops is, and a kind
// that a Shapefile has cut.
func (f *fleetTable) capacityKind(c *Column) (kind string, found bool) {
	if f.table.taken[c] {
		return "", false
	}
	kind, found = column.CapacityKind(c.Name)
	if !found {
		return c.Name, column.MayBeLoad(c.Name) && !column.IsDemand(c.Name) && holdsAmounts(c) && f.demandColumn(c.Name) != nil
	}
	if kind != "" && column.MayBeCut(c.Name) && f.demandColumn(kind) == nil {
		whole := f.stopColumns().only(func(name string) bool { return column.MayBeLoad(name) && strings.HasPrefix(column.Fold(name), kind) })
		if whole != nil {
			return whole.Name, true
		}
	}
	return kind, true
}

// readEnds starts a vehicle at its own start, depot or position, or else where the options say. One with a
// place of its own returns there, unless it or the options have another end.
func (f *fleetTable) readEnds() error {
	depot, _ := f.table.find(column.Depot)
	start, _ := f.table.find(column.Start)
	end, _ := f.table.find(column.End)
	f.table.take(depot, "depot")
	f.table.take(start, "start")
	f.table.take(end, "end")
	for _, h := range []column.Heading{column.Depot, column.Start} {
		// Input.Joined knows no options, and has left out the positions of vehicles that have such a column.
		if c := f.table.ColumnUnder(h); c != nil && f.table.Points != nil && f.Ignores(ofFleet, c.Name) {
			return fault.Input("column %q cannot be ignored where vehicles have positions; remove or rename it", c.Name)
		}
	}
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
	switch f.startsAtFirstRow = homeless != nil && f.namesNone(); {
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
	if base := f.in.BaseOf(row); base != input.NoRow {
		home, hasHome = f.place(base)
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
	id := c.Cell(row)
	if id == "" || f.rowsByID[id] == nil && slices.Contains(anywhere, strings.ToLower(id)) {
		return vrp.Nowhere, id != "", nil
	}
	place, err = f.find(fmt.Sprintf("%s, column %q", f.table.Describe(row), c.Name), id)
	f.depots = append(f.depots, place) // even if the row's count is 0
	return place, true, err
}

// checkOthers refuses unused columns that hold a rule, and warns of the rest.
func (f *fleetTable) checkOthers() error {
	rules := f.table.unusedThat(func(c *Column) bool {
		cells := sample(c)
		isAmount := holdsAmounts(c) && !column.DescribesVehicle(c.Name) && !isCoordinate(c.Name)
		isNeed := column.SpeaksOfNeeds(c.Name) && len(cells) > 0
		return isAmount || isNeed || holdsTimes(c) || column.SpeaksOfRule(c.Name) && slices.ContainsFunc(cells, hasFigure)
	})
	if err := f.table.refuseUnused(rules, "what may be a rule, which the plan would not keep to", "use a name that the manual lists"); err != nil {
		return err
	}
	states := f.table.unusedThat(func(c *Column) bool { return column.SpeaksOfState(c.Name) && varies(c) })
	if err := f.table.refuseUnused(states, "states that differ, though every vehicle would be used", "give those that are out of use a count of 0"); err != nil {
		return err
	}
	var others []string
	for _, c := range f.table.unused() {
		isPosition := f.table.Points != nil && isCoordinate(c.Name)
		if !isPosition && !slices.Contains(bystanders, column.Fold(c.Name)) {
			others = append(others, strconv.Quote(c.Name))
		}
	}
	if others != nil {
		f.warn("these columns of the fleet are not used: %s", someOf(others))
	}
	return nil
}
