package format

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/paulmach/orb"

	"geotour/vrp/column"
)

// This file tells the rows that people put round a table from its stops and vehicles.

var (
	// plainUnit matches a unit that changes no number's meaning, or the dash for none.
	plainUnit = regexp.MustCompile(`(?i)^[\[(]?(|-|°[NE]?|deg|degrees|decimal degrees|hh:mm|[$€£])[\])]?$`)
	// sentence matches what is no name: it has no letter or digit, starts with *, or has a colon or five words.
	sentence = regexp.MustCompile(`^[^\pL\pN]*$|^\*|:( |$)|(\S+\s+){4}\S`)
)

// isAside reports whether the next row is to be passed over. Where rows have no ids, each one has to count.
func (b *stops) isAside(row []string, hasIDs bool) (bool, error) {
	isFirst := len(b.origins)+b.filtered == 0
	switch {
	case isFirst && hasIDs && isUnitsRow(row), b.isFleet && isRemark(row):
		return true, nil
	case b.isFleet:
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
	return fmt.Errorf("%s looks like a note, and no vehicle; delete the row, or if it is a vehicle fill in another of its cells", quote(filled[0]))
}

// sumTolerance is the share by which a spreadsheet's sum may be off once it is rounded for display.
const sumTolerance = 1e-3

// checkNoTotals refuses a last stop that is the sum of the others. Its name is not enough: Total sells fuel.
func (b *stops) checkNoTotals() error {
	last := len(b.in.IDs) - 1
	if b.isFleet || last < 2 || b.in.Missing[last] || !column.IsTotal(b.in.IDs[last]) {
		return nil
	}
	var sum orb.Point
	for _, p := range b.in.Points[:last] {
		sum[0], sum[1] = sum[0]+p[0], sum[1]+p[1]
	}
	for axis, value := range b.in.Points[last] {
		if math.Abs(value-sum[axis]) > sumTolerance*math.Abs(sum[axis]) {
			return nil
		}
	}
	return atLine(b.origins[last], "%s is a row of totals, and no stop; delete it", quote(b.in.IDs[last]))
}
