package build

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
)

var (
	// anywhere is what a start or an end says to leave it open, unless that is an id.
	anywhere = []string{"anywhere", "any", "open", "none", "free", "-"}
	// bystanders are columns that layers have for other ends, so that they draw no warning.
	bystanders = strings.Fields("id fid objectid name")
	// wholeFleet are the names of a row that may stand for all vehicles.
	wholeFleet = []string{"", "all", "alle", "allvehicles", "fleet", "overall", "combined"}
)

// fleetColumn is one that a fleet may have.
type fleetColumn struct {
	heading column.Heading
	role    string // for the result's report
	// option fills the blanks of a user's table, and overrides a benchmark file's. A column without one holds names,
	// among which "none" is no blank.
	option string
	// isLength says that a unit in its name is one of length.
	isLength bool
	// read takes a cell that is not blank.
	read func(v *vehicle, c cell) error
	// after, if not nil, is told how many cells were blank.
	after func(r *reader, c *input.Column, blanks int) error
}

// cell is a text in a fleet's table, and how its plain numbers are meant.
type cell struct {
	text    string
	scale   float64 // from its unit of length to that of the results
	minutes float64 // in a duration of 1, or 0 if nothing says
	times   calendar.Reading
}

func (c cell) count(least float64) (int, error) {
	value, err := option.ParseAmount(c.text)
	if err != nil || value < least || value != math.Trunc(value) {
		return 0, fmt.Errorf("is not a whole number from %g on", least)
	}
	return int(min(value, math.MaxInt32)), nil
}

func (c cell) lengthAbove(floor float64) (float64, error) {
	value, err := option.ParseAmount(c.text)
	if err == nil && value*c.scale <= floor {
		err = fmt.Errorf("is not above %s; leave it blank for the default", say.Number(floor))
	}
	return value * c.scale, err
}

// hasStatedFleet reports whether the fleet's table is a benchmark file's.
func (r *reader) hasStatedFleet() bool { return r.places.In.Fleet == nil }

func (r *reader) readFleetTable(e *ends) error {
	table := r.columns.Fleet
	if r.options.Vehicles > 0 && table.Len() > 1 {
		return fault.Input("option vehicles: the fleet's table says how many there are")
	}
	for row := range table.Len() {
		v := r.usual
		v.count = max(r.options.Vehicles, 1)
		v.where = table.Describe(row)
		if table.IDs != nil {
			v.name = table.IDs[row]
		}
		r.vehicles = append(r.vehicles, v)
	}
	err := inTurn(r.checkTotals, r.readFleetColumns, r.run(onFleet), func() error { return r.readEnds(e) })
	if err != nil {
		return table.Blame(err)
	}
	if err := checkOtherColumns(table, r.warnings); err != nil {
		return err
	}
	if r.vehicles = slices.DeleteFunc(r.vehicles, func(v vehicle) bool { return v.count == 0 }); len(r.vehicles) == 0 {
		return fault.Input("fleet: every count is 0")
	}
	return nil
}

func (r *reader) readFleetColumns() error {
	for _, rule := range r.rules {
		for _, wanted := range rule.fleetColumns {
			c, unit := r.columns.Fleet.Find(wanted.heading)
			if c == nil || r.columns.Fleet.IsTaken(c) {
				continue
			}
			if err := r.readFleetColumn(wanted, c, unit, r.options.FirstGiven(wanted.option) != ""); err != nil {
				return err
			}
		}
	}
	return nil
}

// readFleetColumn takes a column whose name ends in a unit, or in none for 0.
func (r *reader) readFleetColumn(as fleetColumn, c *input.Column, unit float64, isOptionGiven bool) error {
	table, meant := r.columns.Fleet, cell{scale: 1, minutes: r.durationUnit(unit), times: r.reading(unit)}
	table.Take(c, as.role)
	if as.isLength && (unit > 0 || r.hasStatedFleet()) {
		if unit > 0 && !r.places.HasLengths && ledger.Sample(c) != nil {
			const otherwise = "set the column aside with the option ignore"
			return r.places.NoLengths(fmt.Sprintf("column %q has a unit", c.Name), otherwise)
		}
		meant.scale = cmp.Or(unit, 1) / r.places.MetresPerUnit()
	}
	if isOptionGiven && r.hasStatedFleet() {
		return nil
	}
	textOf, blanks := c.Value, 0
	if as.option == "" {
		textOf = c.Cell
	}
	for row := range r.vehicles {
		if meant.text = textOf(row); meant.text == "" {
			blanks++
		} else if err := as.read(&r.vehicles[row], meant); err != nil {
			return table.BadCell(c, row, err)
		}
	}
	if isOptionGiven && blanks == 0 {
		r.warnings.Add("option %s gives way to the fleet's column %q, which has no blanks", as.option, c.Name)
	}
	if as.after != nil {
		return as.after(r, c, blanks)
	}
	return nil
}

// endColumns name places in a fleet's table. Each may be nil.
type endColumns struct {
	table             *ledger.Table
	depot, start, end *input.Column
}

// readEnds starts a vehicle at its own start, depot or position, or else where the options say. One with a
// place of its own returns there, unless it or the options have another end.
func (r *reader) readEnds(e *ends) error {
	table := r.columns.Fleet
	take := func(h column.Heading, role string) *input.Column {
		c, _ := table.Find(h)
		table.Take(c, role)
		return c
	}
	own := endColumns{table: table}
	own.depot, own.start, own.end = take(column.Depot, "depot"), take(column.Start, "start"), take(column.End, "end")
	for _, h := range []column.Heading{column.Depot, column.Start} {
		// Input.Joined knows no options, and has left out the positions of vehicles that have such a column.
		if c := table.ColumnUnder(h); table.Points != nil && table.Ignores(c) {
			return fault.Input("column %q cannot be ignored where vehicles have positions; remove or rename it", c.Name)
		}
	}
	if r.hasStatedFleet() && (r.options.Depot != "" || r.places.In.Depots != nil) {
		own = endColumns{}
	}
	var homeless *vehicle
	shapes, anyHome := e.shapes(), false
	for row := range r.vehicles {
		v := &r.vehicles[row]
		v.Ends = shapes[0]
		hasHome, err := e.readOwn(&v.Ends, own, row)
		if err != nil {
			return err
		}
		if r.hasStatedFleet() && e.Start != vrp.Nowhere {
			v.Start = e.Start
		}
		anyHome = anyHome || hasHome
		if !hasHome && v.count > 0 {
			homeless = cmp.Or(homeless, v)
		}
	}
	r.StartsAtFirstRow = homeless != nil && e.namesNone()
	switch {
	case homeless != nil && len(shapes) > 1:
		return fault.Input("%s names no depot or start, and there are %d depots", homeless.where, len(shapes))
	case homeless != nil && anyHome && e.given == nil && e.Start == vrp.Nowhere:
		return fault.Input("%s has no depot, start or position, though others have; "+
			"fill it in, or give the option depot", homeless.where)
	}
	return nil
}

// readOwn changes a vehicle's ends by what its row says.
func (e *ends) readOwn(its *site.Ends, own endColumns, row int) (hasHome bool, err error) {
	placeIn := func(c *input.Column) (place site.Place, isGiven bool) {
		id := c.Cell(row)
		if id == "" || !e.ids.Has(id) && slices.Contains(anywhere, strings.ToLower(id)) {
			return vrp.Nowhere, id != ""
		}
		place, errFind := e.ids.Find(fmt.Sprintf("%s, column %q", own.table.Describe(row), c.Name), id)
		err = cmp.Or(err, errFind)
		e.named = append(e.named, place)
		return place, true
	}
	home, hasHome := placeIn(own.depot)
	if base := e.places.In.BaseOf(row); base != input.NoRow {
		home, hasHome = e.places.PlaceOf(base)
	}
	start, hasStart := placeIn(own.start)
	if hasHome {
		*its = e.from(home)
	} else if hasStart {
		*its = e.from(start)
	}
	if hasStart {
		its.Start = start
	}
	if end, hasEnd := placeIn(own.end); hasEnd {
		its.End = end
	}
	return hasHome || hasStart, err
}

// checkOtherColumns refuses a fleet's unused columns that hold a rule, and warns of the rest.
func checkOtherColumns(table *ledger.Table, warnings *say.Warnings) error {
	isRule := func(c *input.Column) bool {
		isAmount := ledger.HoldsAmounts(c) && !column.DescribesVehicle(c.Name) && !ledger.IsCoordinate(c.Name)
		isNeed := column.SpeaksOfNeeds(c.Name) && ledger.Sample(c) != nil
		return isAmount || isNeed || ledger.HoldsTimes(c) || column.SpeaksOfRule(c.Name) && ledger.HasFigures(c)
	}
	isState := func(c *input.Column) bool { return column.SpeaksOfState(c.Name) && ledger.Varies(c) }
	isNoPosition := func(c *input.Column) bool { return table.Points == nil || !ledger.IsCoordinate(c.Name) }
	var others []string
	for _, c := range table.Unused(isNoPosition) {
		if !slices.Contains(bystanders, column.Fold(c.Name)) && ledger.Sample(c) != nil {
			others = append(others, strconv.Quote(c.Name))
		}
	}
	if others != nil {
		warnings.Add("these columns of the fleet are not used: %s", say.Some(others))
	}
	return cmp.Or(
		table.Refuse(isRule, "what may be a rule, which the plan would not keep to",
			"use a name that the manual lists"),
		table.Refuse(isState, "states that differ, though every vehicle would be used",
			"give those that are out of use a count of 0"))
}

// checkTotals refuses a spreadsheet's row of sums, which would be a vehicle that can do the work of all.
func (r *reader) checkTotals() error {
	table, rows := r.columns.Fleet, r.columns.Fleet.Len()
	if r.hasStatedFleet() || rows < 2 {
		return nil
	}
	name, _ := table.Find(column.Name)
	for row := range rows {
		isLabelled := slices.ContainsFunc(table.All, func(c *input.Column) bool {
			return (c == name || c == table.All[0]) && column.IsTotal(c.Cell(row))
		})
		if isLabelled || row == rows-1 && sumsTheOthers(table, name, row) {
			return fault.Input("%s is a row of totals, and no vehicle; "+
				"delete it, or if it is a vehicle give it another name", table.Describe(row))
		}
	}
	return nil
}

// sumsTheOthers reports whether the last row has the sum of a count or a capacity, and unlike the first row no
// name of its own.
func sumsTheOthers(table *ledger.Table, name *input.Column, last int) bool {
	const leastRows, roundingShare = 2, 1e-9
	if last < leastRows || !slices.Contains(wholeFleet, column.Fold(name.Cell(last))) || name.Cell(0) == "" {
		return false
	}
	count, _ := table.Find(column.Count)
	amount := func(c *input.Column, row int) float64 {
		value, _ := option.ParseAmount(c.Value(row)) // a blank adds nothing, and other text is refused later
		return value
	}
	isSum := func(c *input.Column) bool {
		var plain, weighted float64
		for row := range last {
			plain += amount(c, row)
			weighted += amount(c, row) * max(amount(count, row), 1)
		}
		own := amount(c, last)
		return own > 0 && min(math.Abs(own-plain), math.Abs(own-weighted)) <= roundingShare*own
	}
	sumsCapacity := slices.ContainsFunc(table.All, func(c *input.Column) bool {
		_, isCapacity := column.CapacityKind(c.Name)
		return isCapacity && isSum(c)
	})
	return sumsCapacity || isSum(count)
}
