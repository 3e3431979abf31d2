package input

import (
	"math"
	"slices"
	"strings"

	"geotour/vrp/internal/say"
)

// Column is a named attribute of a table's rows. It has either Text or Numbers; "", "NULL" and NaN mean no
// value. Times that are no plain numbers go in as Text.
type Column struct {
	Name    string
	Text    []string
	Numbers []float64
}

// Len returns the number of rows.
func (c *Column) Len() int { return max(len(c.Text), len(c.Numbers)) }

// Cell returns a row's value as trimmed text, which is empty if it has none. The column may be nil.
func (c *Column) Cell(row int) string {
	switch {
	case c == nil:
		return ""
	case len(c.Numbers) <= row:
		if text := strings.TrimSpace(c.Text[row]); !strings.EqualFold(text, "null") {
			return text
		}
	case !math.IsNaN(c.Numbers[row]):
		return say.Number(c.Numbers[row])
	}
	return ""
}

// noValue is what programs write where a number or a time is unknown.
var noValue = []string{"na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "-", `\n`}

// Value is Cell for a column of numbers or times.
func (c *Column) Value(row int) string {
	const longest = 4
	text := c.Cell(row)
	if len(text) <= longest && slices.Contains(noValue, strings.ToLower(text)) {
		return ""
	}
	return text
}
