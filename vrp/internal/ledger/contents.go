package ledger

import (
	"regexp"
	"slices"
	"strings"

	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/say"
	"geotour/vrp/option"
)

// sampledCells is how many filled cells show what a column holds.
const sampledCells = 200

var (
	timeCell = regexp.MustCompile(`(?i)(^|[^-+\d:])\d\d?:[0-5]\d(\D|$)|^-\d\d?:[0-5]\d-|` +
		`(^|[-– ])\d\d? ?([ap]\.?m\b|uhr\b)|^\d\d?h\d\d\b|^\d+([.,]\d+)? ?(h|hrs?|hours?|mins?|minutes?)$|` +
		`^((early|late) )?(morning|afternoon|evening|night|noon|vormittags?|nachmittags?)$`)
	clockSpanCell = regexp.MustCompile(`^\d\d?:[0-5]\d ?[-–] ?\d\d?:[0-5]\d$`)
	halfDayCell   = regexp.MustCompile(`(?i)^[ap]\.?m\.?$`)
	spanCell      = regexp.MustCompile(`^(\d{1,4})(?:\.\d\d)? ?[-–] ?(\d{1,4})(?:\.\d\d)?$`)
	amountCell    = regexp.MustCompile(`^\d[\d.,' ]*\pL{0,7}3?$`)
	loadCell      = regexp.MustCompile(`(?i)^\d[\d.,' ]*(kg|t|lbs?|m3|m³|pallets?)$`)
	yesOrNo       = []string{"yes", "no", "y", "n", "true", "false", "t", "f"}
)

// Sample returns the first cells of a column that have a value.
func Sample(c *input.Column) (cells []string) {
	for row := 0; row < c.Len() && len(cells) < sampledCells; row++ {
		if text := c.Value(row); text != "" {
			cells = append(cells, text)
		}
	}
	return cells
}

// Varies reports whether a column's cells differ by more than their letter case.
func Varies(c *input.Column) bool {
	for row := range c.Len() {
		if !strings.EqualFold(c.Cell(row), c.Cell(0)) {
			return true
		}
	}
	return false
}

func mostly(cells []string, holds func(string) bool) bool {
	return len(cells) > 0 && 2*say.Count(cells, holds) >= len(cells)
}

// All reports whether there are cells, and something holds of each.
func All(cells []string, holds func(string) bool) bool {
	return len(cells) > 0 && say.Count(cells, holds) == len(cells)
}

// HasFigure reports whether a cell has a digit other than 0.
func HasFigure(text string) bool { return strings.ContainsAny(text, "123456789") }

// HasFigures reports whether one of a column's first cells has.
func HasFigures(c *input.Column) bool { return slices.ContainsFunc(Sample(c), HasFigure) }

// IsYesOrNo reports whether a cell is such a word.
func IsYesOrNo(text string) bool { return slices.Contains(yesOrNo, strings.ToLower(text)) }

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

// HoldsTimes reports whether a column plainly holds times or durations, by its cells or by its name.
func HoldsTimes(c *input.Column) bool {
	cells := Sample(c)
	if column.IsRecord(c.Name) {
		return All(cells, clockSpanCell.MatchString)
	}
	if column.IsWindow(c.Name) || column.IsLaterWindow(c.Name) {
		return len(cells) > 0 && !All(cells, IsYesOrNo)
	}
	return mostly(cells, timeCell.MatchString) || All(cells, isSpanOfDay) || All(cells, halfDayCell.MatchString) ||
		column.SpeaksOfTime(c.Name) && HasFigures(c)
}

// HoldsAmounts reports whether a column has numbers, perhaps with a unit, that are not all 0.
func HoldsAmounts(c *input.Column) bool {
	if !mostly(Sample(c), amountCell.MatchString) {
		return false
	}
	for row := range c.Len() {
		if HasFigure(c.Value(row)) {
			return true
		}
	}
	return false
}

// HoldsLoads reports whether a column plainly holds loads, by its cells or by its name.
func HoldsLoads(c *input.Column) bool {
	return column.SpeaksOfLoad(c.Name) && HoldsAmounts(c) ||
		!column.IsRecord(c.Name) && All(Sample(c), loadCell.MatchString)
}

var coordinates = strings.Fields("x y lon lat lng long longitude latitude wkt geom geometry")

// IsCoordinate reports whether a name is that of a position.
func IsCoordinate(name string) bool { return slices.Contains(coordinates, column.Fold(name)) }

// HasOnlyWords reports whether a column has text, and no digit in any of it.
func HasOnlyWords(c *input.Column) (found bool) {
	for row := range c.Text {
		text := c.Value(row)
		if strings.ContainsAny(text, "0123456789") {
			return false
		}
		found = found || text != ""
	}
	return found
}
