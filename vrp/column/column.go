// Package column tells the columns of stops, fleets and cost tables by their names.
package column

import (
	"slices"
	"strings"
	"unicode"
)

// Heading is the usual names of a column, folded, the likeliest first. A unit may follow the name.
type Heading struct {
	names []string
	units map[string]float64
	// takesRemarks says that what stands in brackets need not be a unit.
	takesRemarks bool
}

func named(names string, units map[string]float64) Heading {
	return Heading{names: strings.Fields(names), units: units, takesRemarks: units == nil}
}

// namedTime is a heading for times of day, whose brackets mostly hold a format or a zone.
func namedTime(names string) Heading {
	return Heading{names: strings.Fields(names), units: timeOfDayUnits, takesRemarks: true}
}

// The units that may end a column's name, in metres, metres an hour and minutes.
var (
	lengthUnits = map[string]float64{
		"km": 1000, "kms": 1000, "kilometres": 1000, "kilometers": 1000, "m": 1, "metres": 1, "meters": 1,
		"nm": 1852, "nmi": 1852, "mi": 1609.344, "mile": 1609.344, "miles": 1609.344,
	}
	speedUnits = map[string]float64{
		"kmh": 1000, "kph": 1000, "kmph": 1000, "ms": 3600, "mps": 3600, "mph": 1609.344, "kn": 1852, "kt": 1852,
		"kts": 1852, "knots": 1852,
	}
	timeOfDayUnits = map[string]float64{
		"h": 60, "hour": 60, "hours": 60, "min": 1, "mins": 1, "minutes": 1, "s": 1.0 / 60, "sec": 1.0 / 60,
		"secs": 1.0 / 60, "seconds": 1.0 / 60,
	}
)

// shapefileBytes is how much a Shapefile keeps of a name.
const shapefileBytes = 10

// MayBeCut reports whether a name may be what a Shapefile has left of a longer one.
func MayBeCut(column string) bool { return len(column) == shapefileBytes }

// Fold reduces a name to its letters and digits in lower case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Words splits a name like timeWindow_start2 into time, window, start and 2. The unit m3 is one word.
func Words(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range strings.ReplaceAll(name, "³", "3") {
		startsWord := unicode.IsUpper(r) && unicode.IsLower(last) || unicode.IsLetter(r) && unicode.IsDigit(last)
		startsNumber := unicode.IsDigit(r) && unicode.IsLetter(last) && (r != '3' || unicode.ToLower(last) != 'm')
		if startsWord || startsNumber {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Find returns the index of the column with that heading or -1, and the unit that its name ends in or 0. A remark
// in brackets is passed over, unless it stands where a unit would. A name that a Shapefile has cut comes last.
func (h Heading) Find(columns []string) (at int, unit float64) {
	at, best := -1, len(h.names)+1
	for k, column := range columns {
		if rank, its, found := h.match(column); found && rank < best {
			at, unit, best = k, its, rank
		}
	}
	return at, unit
}

// Fits reports whether a column has the heading.
func (h Heading) Fits(column string) bool {
	_, _, found := h.match(column)
	return found
}

func (h Heading) match(column string) (rank int, unit float64, found bool) {
	whole, bare := Fold(column), Bare(column)
	for rank, name := range h.names {
		if unit, found := h.unitAfter(name, whole, column); found {
			return rank, unit, true
		}
		if unit, found := h.unitAfter(name, bare, column); found && (unit > 0 || h.takesRemarks) {
			return rank, unit, true
		}
	}
	if MayBeCut(column) && !strings.HasSuffix(column, "_") { // max_total_ may go on with a distance or a time
		unit, found = h.matchCut(whole)
	}
	return len(h.names), unit, found
}

// unitAfter reports whether a column's folded name is a name with or without a unit. A unit of one letter has
// to stand apart, as windows are no window in seconds.
func (h Heading) unitAfter(name, folded, column string) (unit float64, found bool) {
	rest, found := strings.CutPrefix(folded, name)
	if !found || rest == "" {
		return 0, found
	}
	return h.units[rest], h.units[rest] > 0 && (len(rest) > 1 || slices.Contains(Words(column), rest))
}

// matchCut reports whether a folded name is the beginning of a name, or of a name and a unit that is beyond doubt.
func (h Heading) matchCut(folded string) (unit float64, found bool) {
	const leastLetters = 7
	if len(folded) < leastLetters {
		return 0, false
	}
	for _, name := range h.names {
		if strings.HasPrefix(name, folded) {
			return 0, true
		}
		for spelled, size := range h.units {
			if !strings.HasPrefix(name+spelled, folded) {
				continue
			}
			if unit > 0 && unit != size {
				return 0, false
			}
			unit = size
		}
	}
	return unit, unit > 0
}

// UnitOf returns the unit that a column of any name ends in, or 0.
func (h Heading) UnitOf(column string) float64 {
	if _, unit, found := h.match(column); found {
		return unit
	}
	words := Words(column)
	if len(words) == 0 {
		return 0
	}
	return h.units[words[len(words)-1]]
}

func fitsAny(column string, headings ...Heading) bool {
	return slices.ContainsFunc(headings, func(h Heading) bool { return h.Fits(column) })
}

// vocabulary is a set of words in names.
type vocabulary map[string]bool

func wordsOf(text string) vocabulary {
	v := vocabulary{}
	for word := range strings.FieldsSeq(text) {
		v[word] = true
	}
	return v
}

func (v vocabulary) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return v[word] })
}

// Items splits the list in a cell.
func Items(cell string) (items []string) {
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(";|,", r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
