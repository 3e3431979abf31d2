// Package heading tells the columns of stops and of fleets by their names.
package heading

import (
	"slices"
	"strings"
	"unicode"
)

// Heading is the usual names of a column, folded, the likeliest first. A unit may follow the name.
type Heading struct {
	names []string
	units map[string]float64
}

func named(names string, units map[string]float64) Heading {
	return Heading{strings.Fields(names), units}
}

// The units that may end a column's name, in metres and in metres an hour.
var (
	lengthUnits = map[string]float64{"km": 1000, "m": 1, "nm": 1852, "mi": 1609.344, "mile": 1609.344, "miles": 1609.344}
	speedUnits  = map[string]float64{"kmh": 1000, "kph": 1000, "ms": 3600, "mph": 1609.344, "kn": 1852, "kt": 1852, "kts": 1852, "knots": 1852}
)

// Fold reduces a name to its letters and digits in lower case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Find returns the index of the column with that heading or -1, and the unit that its name ends in or 0. A remark
// in brackets is passed over, unless it stands where a unit would.
func (h Heading) Find(columns []string) (at int, unit float64) {
	for _, name := range h.names {
		for k, column := range columns {
			rest, found := strings.CutPrefix(Fold(column), name)
			if found && (rest == "" || h.units[rest] > 0) {
				return k, h.units[rest]
			}
			if at := strings.IndexAny(column, "(["); at > 0 {
				rest, found = strings.CutPrefix(Fold(column[:at]), name)
				if found && (rest == "" && h.units == nil || h.units[rest] > 0) {
					return k, h.units[rest]
				}
			}
		}
	}
	return -1, 0
}

// UnitOf returns the unit that a column of any name ends in, or 0.
func (h Heading) UnitOf(column string) float64 {
	words := strings.FieldsFunc(strings.ToLower(column), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return 0
	}
	return h.units[words[len(words)-1]]
}

func fitsAny(column string, headings ...Heading) bool {
	return slices.ContainsFunc(headings, func(h Heading) bool {
		at, _ := h.Find([]string{column})
		return at >= 0
	})
}
