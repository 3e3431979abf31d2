package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
)

const minSpeed = 1e-6

var (
	depotHeading = named("depot depotid depotname base home", nil)
	startHeading = named("start startid startdepot startdepotname startlocation from origin", nil)
	endHeading   = named("end endid enddepot enddepotname endlocation to destination", nil)
	// anywhere is what a start or an end says to leave it open, unless that is an id.
	anywhere = []string{"anywhere", "any", "open", "none", "free", "-"}
	// bystanders are columns that layers have for other ends, so that they draw no warning.
	bystanders = strings.Fields("id fid objectid name")
	// coordinates are bystanders too, if the table's points came from them.
	coordinates = strings.Fields("x y lon lat lng long longitude latitude wkt geom geometry")
)

// fleetField is a column that a fleet may have.
type fleetField struct {
	heading
	option string // which gives the value for blanks
	// read takes a cell that is not blank. Scale turns the column's unit into the task's.
	read func(v *vehicle, text string, scale float64) error
}

// Odd names such as maxdurati are what a Shapefile leaves of max_duration.
var fleetFields = []fleetField{
	{named("name vehiclename vehicle vehicleid label id type", nil), "", func(v *vehicle, text string, _ float64) error {
		v.name = text
		return nil
	}},
	{named("count vehicles numavailable available quantity qty", nil), "vehicles", func(v *vehicle, text string, _ float64) (err error) {
		v.count, err = parseCount(text, 0)
		return err
	}},
	{named("maxstops stops maxorders maxordercount maxtasks", nil), "max-stops", func(v *vehicle, text string, _ float64) (err error) {
		v.maxStops, err = parseCount(text, 1)
		return err
	}},
	{named("maxlength maxdistance maxdist maxtotaldistance maxdistan max", lengthUnits), "max-length", func(v *vehicle, text string, scale float64) (err error) {
		v.maxLength, err = parseAbove(text, scale, 0)
		return err
	}},
	{named("maxduration maxtime maxtotaltime maxdurati max", timeUnits), "max-duration", func(v *vehicle, text string, scale float64) (err error) {
		v.maxDuration, err = parseMaxDuration(text, scale)
		return err
	}},
	{named("speed averagespeed avgspeed", speedUnits), "speed", func(v *vehicle, text string, scale float64) (err error) {
		v.speed, err = parseAbove(text, scale, minSpeed)
		return err
	}},
	{named("shift workinghours timewindow window", nil), "shift", func(v *vehicle, text string, _ float64) (err error) {
		v.shift, err = parseShift(text)
		return err
	}},
	{named("shiftstart shiftstar starttime earlieststarttime earliest twearly twstart windowstart opens", nil), "shift", func(v *vehicle, text string, _ float64) (err error) {
		v.shift.opens, err = parseMoment(text)
		return err
	}},
	{named("shiftend endtime latestendtime latest twlate twend windowend closes", nil), "shift", func(v *vehicle, text string, _ float64) (err error) {
		v.shift.closes, err = parseMoment(text)
		return err
	}},
	{named("fixedcost fixedcosts fixcost fixed", nil), "fixed-cost", func(v *vehicle, text string, _ float64) (err error) {
		v.fixedCost, err = parseAmount(text)
		return err
	}},
	{named("costperdistance costperunitdistance unitdistancecost distancecost costperd costper variablecost unitcost", lengthUnits), "cost-per-distance",
		func(v *vehicle, text string, scale float64) (err error) {
			v.rate, err = parseAmount(text)
			v.rate /= scale
			return err
		}},
}

func parseCount(text string, least float64) (int, error) {
	value, err := parseAmount(text)
	if err != nil || value < least || value != math.Trunc(value) {
		return 0, fmt.Errorf("is not a whole number from %g on", least)
	}
	return int(min(value, math.MaxInt32)), nil
}

func parseAbove(text string, scale, floor float64) (float64, error) {
	value, err := parseAmount(text)
	if err == nil && value*scale <= floor {
		err = fmt.Errorf("is not above %s; leave it blank for the default", formatNumber(floor))
	}
	return value * scale, err
}

func parseMaxDuration(text string, unit float64) (vrp.Time, error) {
	minutes, err := parseDuration(text, unit)
	if err == nil && inTimeSteps(minutes) == 0 {
		err = errors.New("is not above 0")
	}
	return inTimeSteps(minutes), err
}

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
		usual.where = table.describe(row)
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
		c, unit := field.find(f.table)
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

// capacityKind returns the kind of load that a column's name gives a capacity for, which may be nameless.
func capacityKind(column string) (kind string, found bool) {
	name := fold(column)
	if kind, found = strings.CutPrefix(name, "capacity"); found {
		return kind, true
	}
	if kind, found = strings.CutSuffix(name, "capacity"); found {
		return kind, true
	}
	lower := strings.ToLower(column)
	return strings.TrimPrefix(name, "cap"), name == "cap" || strings.HasPrefix(lower, "cap_") || strings.HasPrefix(lower, "cap ")
}

func (f *fleetTable) readCapacities() error {
	var columns []*Column
	for k := range f.table.Columns {
		if _, found := capacityKind(f.table.Columns[k].Name); found {
			columns = append(columns, &f.table.Columns[k])
		}
	}
	usual, seen := f.vehicles[0], map[int]*Column{}
	for _, c := range columns {
		name, _ := capacityKind(c.Name)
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
	depot, _ := depotHeading.find(f.table)
	start, _ := startHeading.find(f.table)
	end, _ := endHeading.find(f.table)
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
	place, err = f.find(fmt.Sprintf("%s, column %q", f.table.describe(row), c.Name), id)
	f.depots = append(f.depots, place) // even if the row's count is 0
	return place, true, err
}

func (f *fleetTable) warnOfOthers() {
	var others []string
	for k := range f.table.Columns {
		c := &f.table.Columns[k]
		isPosition := f.table.Points != nil && slices.Contains(coordinates, fold(c.Name))
		if !f.taken[c] && !isPosition && !slices.Contains(bystanders, fold(c.Name)) {
			others = append(others, strconv.Quote(c.Name))
		}
	}
	if others != nil {
		f.warn("these columns of the fleet are not used: %s", someOf(others))
	}
}
