package solve

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"

	"geotour/internal/fault"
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

// amountIn returns a row's demand, priority or the like, or NaN if it is blank.
func (in *Input) amountIn(c *Column, row int, what string) (amount float64, err error) {
	if len(c.Numbers) > row {
		amount = c.Numbers[row]
	} else if text := c.cell(row); text == "" {
		return math.NaN(), nil
	} else if amount, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(amount) {
		return 0, fault.Input("%s: the %s %q in column %q is not a number", in.describe(row), what, c.Text[row], c.Name)
	}
	if amount < 0 {
		return 0, fault.Input("%s: the %s %g in column %q is negative", in.describe(row), what, amount, c.Name)
	}
	return amount, nil
}

func (in *Input) badCell(c *Column, row int, complaint error) error {
	return fault.Input("%s: %q in column %q %w", in.describe(row), c.cell(row), c.Name, complaint)
}

func parseAmount(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(value >= 0 && value <= 1e15) {
		return 0, errors.New("is not a number from 0 to 1e15, written like 1500 or 0.25")
	}
	return math.Abs(value), nil // of -0
}

// fold reduces a name to its letters and digits in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// heading is the usual names of a column, folded, the likeliest first. A unit may follow the name.
type heading struct {
	names []string
	units map[string]float64
}

func named(names string, units map[string]float64) heading {
	return heading{strings.Fields(names), units}
}

// The units that may end a column's name, in metres, metres an hour and minutes.
var (
	lengthUnits = map[string]float64{"km": 1000, "m": 1, "nm": 1852, "mi": 1609.344, "mile": 1609.344, "miles": 1609.344}
	speedUnits  = map[string]float64{"kmh": 1000, "kph": 1000, "ms": 3600, "mph": 1609.344, "kn": 1852, "kt": 1852, "kts": 1852, "knots": 1852}
	timeUnits   = map[string]float64{
		"d": day, "day": day, "days": day, "h": 60, "hr": 60, "hrs": 60, "hour": 60, "hours": 60,
		"m": 1, "min": 1, "mins": 1, "minute": 1, "minutes": 1,
		"s": 1.0 / 60, "sec": 1.0 / 60, "secs": 1.0 / 60, "second": 1.0 / 60, "seconds": 1.0 / 60,
	}
)

// find returns a table's column with that heading or nil, and the unit that its name ends in or 0. A remark
// in brackets is passed over, unless it stands where a unit would.
func (h heading) find(in *Input) (*Column, float64) {
	for _, name := range h.names {
		for k := range in.Columns {
			c := &in.Columns[k]
			rest, found := strings.CutPrefix(fold(c.Name), name)
			if found && (rest == "" || h.units[rest] > 0) {
				return c, h.units[rest]
			}
			if at := strings.IndexAny(c.Name, "(["); at > 0 {
				rest, found = strings.CutPrefix(fold(c.Name[:at]), name)
				if found && (rest == "" && h.units == nil || h.units[rest] > 0) {
					return c, h.units[rest]
				}
			}
		}
	}
	return nil, 0
}

// pick is find, unless an option names the column.
func (h heading) pick(in *Input, option, name string) (*Column, float64, error) {
	if name == "" {
		c, unit := h.find(in)
		return c, unit, nil
	}
	c := in.Column(name)
	if c == nil {
		return nil, 0, fault.Input("option %s: there is no column %q", option, name)
	}
	if words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }); len(words) > 0 {
		return c, h.units[words[len(words)-1]], nil
	}
	return c, 0, nil
}
