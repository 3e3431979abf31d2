package solve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/option"
)

// sampledCells is how many filled cells show what a column holds.
const sampledCells = 200

var (
	timeCell = regexp.MustCompile(`(?i)(^|[^-+\d:])\d\d?:[0-5]\d(\D|$)|^-\d\d?:[0-5]\d-|(^|[-– ])\d\d? ?([ap]\.?m\b|uhr\b)|^\d\d?h\d\d\b|` +
		`^\d+([.,]\d+)? ?(h|hrs?|hours?|mins?|minutes?)$|^((early|late) )?(morning|afternoon|evening|night|noon|vormittags?|nachmittags?)$`)
	clockSpanCell = regexp.MustCompile(`^\d\d?:[0-5]\d ?[-–] ?\d\d?:[0-5]\d$`)
	halfDayCell   = regexp.MustCompile(`(?i)^[ap]\.?m\.?$`)
	spanCell      = regexp.MustCompile(`^(\d{1,4})(?:\.\d\d)? ?[-–] ?(\d{1,4})(?:\.\d\d)?$`)
	amountCell    = regexp.MustCompile(`^\d[\d.,' ]*\pL{0,7}3?$`)
	loadCell      = regexp.MustCompile(`(?i)^\d[\d.,' ]*(kg|t|lbs?|m3|m³|pallets?)$`)
	yesOrNo       = []string{"yes", "no", "y", "n", "true", "false", "t", "f"}
)

// sample returns the first cells of a column that have a value.
func sample(c *Column) (cells []string) {
	for row := 0; row < c.Len() && len(cells) < sampledCells; row++ {
		if text := c.Value(row); text != "" {
			cells = append(cells, text)
		}
	}
	return cells
}

// varies reports whether a column's cells differ by more than their letter case.
func varies(c *Column) bool {
	for row := range c.Len() {
		if !strings.EqualFold(c.Cell(row), c.Cell(0)) {
			return true
		}
	}
	return false
}

func mostly(cells []string, holds func(string) bool) bool {
	return len(cells) > 0 && 2*countFunc(cells, holds) >= len(cells)
}

func all(cells []string, holds func(string) bool) bool {
	return len(cells) > 0 && countFunc(cells, holds) == len(cells)
}

func hasFigure(text string) bool { return strings.ContainsAny(text, "123456789") }

func isYesOrNo(text string) bool { return slices.Contains(yesOrNo, strings.ToLower(text)) }

// isSpanOfDay reports whether a cell is like 8-12, 480-720 or 0800-1200.
func isSpanOfDay(text string) bool {
	const midnight = 2400
	ends := spanCell.FindStringSubmatch(text)
	if ends == nil {
		return false
	}
	opens, _ := option.ParseAmount(ends[1]) // the pattern has only digits
	closes, _ := option.ParseAmount(ends[2])
	return opens < closes && closes <= midnight
}

// holdsTimes reports whether a column plainly holds times or durations, by its cells or by its name.
func holdsTimes(c *Column) bool {
	cells := sample(c)
	if column.IsRecord(c.Name) {
		return all(cells, clockSpanCell.MatchString)
	}
	if column.IsWindow(c.Name) || column.IsSecondWindow(c.Name) {
		return len(cells) > 0 && !all(cells, isYesOrNo)
	}
	return mostly(cells, timeCell.MatchString) || all(cells, isSpanOfDay) || all(cells, halfDayCell.MatchString) ||
		column.SpeaksOfTime(c.Name) && slices.ContainsFunc(cells, hasFigure)
}

// holdsAmounts reports whether a column has numbers, perhaps with a unit, that are not all 0.
func holdsAmounts(c *Column) bool {
	if !mostly(sample(c), amountCell.MatchString) {
		return false
	}
	for row := range c.Len() {
		if hasFigure(c.Value(row)) {
			return true
		}
	}
	return false
}

func holdsLoads(c *Column) bool {
	return column.SpeaksOfLoad(c.Name) && holdsAmounts(c) || !column.IsRecord(c.Name) && all(sample(c), loadCell.MatchString)
}

// refuseUnused returns the error for columns that hold something which the plan would not keep to, or nil for none.
func (tc *tableColumns) refuseUnused(columns []*Column, what, advice string) error {
	if len(columns) == 0 {
		return nil
	}
	var quoted, names []string
	for _, c := range columns {
		name := c.Name
		if tc.table != ofStops {
			name = tc.table + ":" + name
		}
		quoted, names = append(quoted, fmt.Sprintf("%q", c.Name)), append(names, name)
	}
	subject := "column " + quoted[0] + " holds"
	if len(columns) > 1 {
		subject = "the columns " + someOf(quoted) + " hold"
	}
	if tc.table != ofStops {
		subject = tc.table + ": " + subject
	}
	toIgnore := strings.Join(names[:min(len(names), mostListed)], ",")
	return fault.Input("%s %s; %s, or to plan without, give the option ignore as %q", subject, what, advice, toIgnore)
}

// unusedThat returns the unused columns of which something holds.
func (tc *tableColumns) unusedThat(holds func(*Column) bool) []*Column {
	return slices.DeleteFunc(tc.unused(), func(c *Column) bool { return !holds(c) })
}

// checkUnused refuses to drop what is plainly a rule. A benchmark file has no columns of its own.
func (t *task) checkUnused() error {
	if t.in.Stated.Speed > 0 || t.in.Stated.Capacity > 0 {
		return nil
	}
	if err := t.checkUnusedLoads(); err != nil || t.clock == nil {
		return err
	}
	for _, table := range []struct{ name, advice string }{
		{ofStops, "name what to use with the option window-field, window-start-field, window-end-field or service-field"},
		{ofDepots, "a depot has one window, in the column window or in window_start and window_end"},
		{ofRefuel, "a field is always open, and the time of a landing is in the column refuel_time"},
	} {
		tc := t.columns[table.name]
		if tc == nil {
			continue
		}
		times := tc.unusedThat(holdsTimes)
		second := slices.DeleteFunc(slices.Clone(times), func(c *Column) bool { return !column.IsSecondWindow(c.Name) })
		if err := tc.refuseUnused(second, "a second window, which geotour cannot plan with", "keep one window in each row"); err != nil {
			return err
		}
		if err := tc.refuseUnused(times, "times that the plan would not keep to", table.advice); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) checkUnusedLoads() error {
	stops, largest := t.stopColumns(), vrp.Load(-1)
	for _, v := range t.vehicles {
		for _, capacity := range v.capacity {
			if capacity < vrp.Ample {
				largest = max(largest, capacity)
			}
		}
	}
	if largest < 0 {
		return nil
	}
	pickups := stops.unusedThat(func(c *Column) bool { return column.IsPickup(c.Name) && holdsLoads(c) })
	err := stops.refuseUnused(pickups, "loads to pick up, which geotour cannot plan with beside deliveries",
		"name them with the option demand-field if there are no others")
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(t.kinds, func(kind loadKind) bool { return kind.column == nil }) {
		if t.DemandField != "" { // the user has chosen among the loads
			return nil
		}
		return stops.refuseUnused(stops.unusedThat(holdsLoads), "loads that no capacity limits",
			"give each kind a capacity with the option capacities, or name the one that counts with the option demand-field")
	}
	// A capacity that takes all stops was hardly meant to count them.
	isAmple := inLoadUnits(largest) >= float64(t.places()-len(t.depots))
	candidates := stops.unusedThat(func(c *Column) bool { return holdsLoads(c) || column.MayBeLoad(c.Name) && holdsAmounts(c) })
	if len(candidates) == 0 && isAmple {
		candidates = stops.unusedThat(func(c *Column) bool {
			return !column.IsRecord(c.Name) && !isCoordinate(c.Name) && !holdsTimes(c) && holdsAmounts(c)
		})
	}
	return stops.refuseUnused(candidates, "what may be the loads, but each stop would count as 1 against the capacity",
		"name the loads with the option demand-field")
}

var coordinates = strings.Fields("x y lon lat lng long longitude latitude wkt geom geometry")

func isCoordinate(name string) bool { return slices.Contains(coordinates, column.Fold(name)) }
