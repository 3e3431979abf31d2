package sheet

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// This file tells the rows that people put round a table from its stops and vehicles.

var (
	// plainUnit matches a unit that changes no number's meaning, or the dash for none.
	plainUnit = regexp.MustCompile(`(?i)^[\[(]?(|-|°[NE]?|deg|degrees|decimal degrees|hh:mm|[$€£])[\])]?$`)
	// sentence matches what is no name: it has no letter or digit, starts with *, or has a colon or five words.
	sentence = regexp.MustCompile(`^[^\pL\pN]*$|^\*|:( |$)|(\S+\s+){4}\S`)
)

// isAside reports whether the next row is to be passed over. Where rows have no ids, each one has to count.
func isAside(b *gather.Stops, row []string, hasIDs bool) (bool, error) {
	isFirst := len(b.Origins)+b.Filtered == 0
	switch {
	case isFirst && hasIDs && isUnitsRow(row), b.IsFleet && isRemark(row):
		return true, nil
	case b.IsFleet && !b.AreShipments:
		return false, checkNoNote(row)
	}
	return false, nil
}

// isUnitsRow reports whether a row under the header has nothing but such units.
func isUnitsRow(row []string) bool {
	return !slices.ContainsFunc(row, func(cell string) bool { return !plainUnit.MatchString(cell) })
}

// checkNoNote refuses a fleet's row that reads like a note, as it would be a vehicle without limits.
func checkNoNote(row []string) error {
	filled := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
	if len(row) == 1 || len(filled) != 1 || !sentence.MatchString(filled[0]) {
		return nil
	}
	return fmt.Errorf("%s looks like a note, and no vehicle; "+
		"delete the row, or if it is a vehicle fill in another of its cells", source.Quote(filled[0]))
}

// sumTolerance is the share by which a spreadsheet's sum may be off once it is rounded for display.
const sumTolerance = 1e-3

// checkNoTotals refuses a last stop that is the sum of the others. Its name is not enough: Total sells fuel.
func checkNoTotals(b *gather.Stops) error {
	last := len(b.In.IDs) - 1
	if b.IsFleet || last < 2 || b.In.Missing[last] || !column.IsTotal(b.In.IDs[last]) {
		return nil
	}
	var sum orb.Point
	for _, p := range b.In.Points[:last] {
		sum[0], sum[1] = sum[0]+p[0], sum[1]+p[1]
	}
	for axis, value := range b.In.Points[last] {
		if math.Abs(value-sum[axis]) > sumTolerance*math.Abs(sum[axis]) {
			return nil
		}
	}
	return source.AtLine(b.Origins[last], "%s is a row of totals, and no stop; delete it", source.Quote(b.In.IDs[last]))
}

// openFleetSheet takes a lone name for the header only if no row is wider, as a title may well be "Vehicles".
func openFleetSheet(s *source.File) (stopSheet, error) {
	isHeader := func(h source.Header) bool {
		lon, lat := findAxes(h, solve.Options{})
		return lon >= 0 && lat >= 0 || h.Usual(column.WKTNames...) >= 0 || slices.ContainsFunc(h, column.IsOfFleet)
	}
	_, _, widest := findHeader(s.Head, func(source.Header) bool { return false })
	table, err := openSheet(s, func(h source.Header) bool { return len(h) >= min(len(widest), 2) && isHeader(h) })
	if err == nil && !isHeader(table.header) {
		err = fmt.Errorf("found no header with a fleet's columns, such as name, count, depot or capacity; "+
			"the columns are %s", table.header)
	}
	return stopSheet{sheet: table}, err
}

// isRemark reports whether a row of a fleet is a comment, and no vehicle named like #1.
func isRemark(row []string) bool {
	rest, found := strings.CutPrefix(row[0], "#")
	return found && (rest == "" || rest[0] < '0' || rest[0] > '9')
}
