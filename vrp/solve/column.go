package solve

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp/column"
)

// Column is a named attribute of a table's rows. It has either Text or Numbers; "", "NULL" and NaN mean no
// value. Times that are no plain numbers go in as Text.
type Column struct {
	Name    string
	Text    []string
	Numbers []float64
}

func (c *Column) size() int { return max(len(c.Text), len(c.Numbers)) }

// cell returns a row's value as trimmed text, which is empty if it has none. The column may be nil.
func (c *Column) cell(row int) string {
	switch {
	case c == nil:
		return ""
	case len(c.Numbers) <= row:
		if text := strings.TrimSpace(c.Text[row]); !strings.EqualFold(text, "null") {
			return text
		}
	case !math.IsNaN(c.Numbers[row]):
		return formatNumber(c.Numbers[row])
	}
	return ""
}

// noValue is what programs write where a number or a time is unknown.
var noValue = []string{"na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "-", `\n`}

// value is cell for a column of numbers or times.
func (c *Column) value(row int) string {
	const longest = 4
	text := c.cell(row)
	if len(text) <= longest && slices.Contains(noValue, strings.ToLower(text)) {
		return ""
	}
	return text
}

// amountIn returns a row's demand, priority or the like, or NaN if it is blank.
func (in *Input) amountIn(c *Column, row int, what string) (amount float64, err error) {
	if len(c.Numbers) > row {
		amount = c.Numbers[row]
	} else if text := c.value(row); text == "" {
		return math.NaN(), nil
	} else if amount, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(amount) {
		return 0, fault.Input("%s: the %s %q in column %q is not a number", in.Describe(row), what, c.Text[row], c.Name)
	}
	if amount < 0 {
		return 0, fault.Input("%s: the %s %g in column %q is negative", in.Describe(row), what, amount, c.Name)
	}
	return amount, nil
}

func (in *Input) badCell(c *Column, row int, complaint error) error {
	return fault.Input("%s: %q in column %q %w", in.Describe(row), c.cell(row), c.Name, complaint)
}

func parseAmount(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(value >= 0 && value <= 1e15) {
		return 0, errors.New("is not a number from 0 to 1e15, written like 1500 or 0.25")
	}
	return math.Abs(value), nil // of -0
}

// hasOnlyWords reports whether a column has text, and no digit in any of it.
func (c *Column) hasOnlyWords() (found bool) {
	for row := range c.Text {
		text := c.value(row)
		if strings.ContainsAny(text, "0123456789") {
			return false
		}
		found = found || text != ""
	}
	return found
}

// find returns the table's column with a heading or nil.
func (in *Input) find(h column.Heading) *Column {
	names := make([]string, len(in.Columns))
	for k, c := range in.Columns {
		names[k] = c.Name
	}
	at, _ := h.Find(names)
	if at < 0 {
		return nil
	}
	return &in.Columns[at]
}
