package solve

import (
	"math"
	"strconv"
	"strings"

	"geotour/internal/fault"
)

// amountIn returns a row's demand, priority or the like, or NaN if it is blank.
func amountIn(in *Input, c *Column, row int, what string) (amount float64, err error) {
	if len(c.Numbers) > row {
		amount = c.Numbers[row]
	} else if text := c.Value(row); text == "" {
		return math.NaN(), nil
	} else if amount, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(amount) {
		return 0, fault.Input("%s: the %s %q in column %q is not a number", in.Describe(row), what, c.Text[row], c.Name)
	}
	if amount < 0 {
		return 0, fault.Input("%s: the %s %g in column %q is negative", in.Describe(row), what, amount, c.Name)
	}
	return amount, nil
}

func badCell(in *Input, c *Column, row int, complaint error) error {
	return fault.Input("%s: %q in column %q %w", in.Describe(row), c.Cell(row), c.Name, complaint)
}

// hasOnlyWords reports whether a column has text, and no digit in any of it.
func hasOnlyWords(c *Column) (found bool) {
	for row := range c.Text {
		text := c.Value(row)
		if strings.ContainsAny(text, "0123456789") {
			return false
		}
		found = found || text != ""
	}
	return found
}
