package solve

import (
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/option"
)

// wholeFleet are the names of a row that may stand for all vehicles.
var wholeFleet = []string{"", "all", "alle", "allvehicles", "fleet", "overall", "combined"}

// checkTotals refuses a spreadsheet's row of sums, which would be a vehicle that can do the work of all.
func (f *fleetTable) checkTotals() error {
	rows := f.table.Len()
	if f.stated || rows < 2 {
		return nil
	}
	name, _ := f.table.find(column.Name)
	for row := range rows {
		isLabelled := slices.ContainsFunc(f.table.all, func(c *Column) bool {
			return (c == name || c == f.table.all[0]) && column.IsTotal(c.Cell(row))
		})
		if isLabelled || row == rows-1 && f.sumsTheOthers(name, row) {
			return fault.Input("%s is a row of totals, and no vehicle; delete it, or if it is a vehicle give it another name", f.table.Describe(row))
		}
	}
	return nil
}

// sumsTheOthers reports whether the last row has the sum of a count or a capacity, and unlike the first row no name of its own.
func (f *fleetTable) sumsTheOthers(name *Column, last int) bool {
	const leastRows = 2
	if last < leastRows || !slices.Contains(wholeFleet, column.Fold(name.Cell(last))) || name.Cell(0) == "" {
		return false
	}
	count, _ := f.table.find(column.Count)
	amount := func(c *Column, row int) float64 {
		value, _ := option.ParseAmount(c.Value(row)) // a blank adds nothing, and other text is refused later
		return value
	}
	isSum := func(c *Column) bool {
		var plain, weighted float64
		for row := range last {
			plain += amount(c, row)
			weighted += amount(c, row) * max(amount(count, row), 1)
		}
		own := amount(c, last)
		return own > 0 && min(math.Abs(own-plain), math.Abs(own-weighted)) <= 1e-9*own
	}
	sumsCapacity := slices.ContainsFunc(f.table.all, func(c *Column) bool {
		_, isCapacity := column.CapacityKind(c.Name)
		return isCapacity && isSum(c)
	})
	return sumsCapacity || isSum(count)
}
