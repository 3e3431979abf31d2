package option

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"geotour/geo"
	"geotour/internal/fault"
)

// Reading has the options that say how the input's tables are meant.
type Reading struct {
	// Ignore sets columns aside, by names such as weight, or fleet:weight for that table alone.
	Ignore   []string
	TimeUnit TimeUnit
	// CostUnit has a cost table's unit of length, its unit of time, or one of each.
	CostUnit []geo.Unit

	// For files.
	FromField, ToField string
	BothWays           bool
	// Encoding has names such as windows-1252, or fleet:windows-1252 for that file alone.
	Encoding []string
}

// TimeUnit says what a plain number is where a time belongs.
type TimeUnit string

// The units of plain numbers.
const (
	InMinutes TimeUnit = "min"
	InHours   TimeUnit = "h"    // 8.5 is 08:30
	InSeconds TimeUnit = "s"    // from midnight
	InHHMM    TimeUnit = "hhmm" // 830 is 08:30
	InHDotMM  TimeUnit = "h.mm" // 8.30 is 08:30
	InUnix    TimeUnit = "unix"
)

// OwnUnit is the CostUnit that lets a table that names no unit keep its own, whatever the option unit says.
const OwnUnit geo.Unit = "own"

var costUnits = []geo.Unit{
	geo.Kilometres, geo.Metres, geo.NauticalMiles, geo.Miles, geo.Feet, geo.Yards,
	geo.Hours, geo.Minutes, geo.Seconds, geo.Milliseconds, OwnUnit,
}

// CostUnits returns the unit of length and that of time which the option cost-unit gives, or "".
func (r *Reading) CostUnits() (length, time geo.Unit, err error) {
	for _, unit := range r.CostUnit {
		slot := &length
		if unit.Minutes() > 0 {
			slot = &time
		}
		switch {
		case unit == OwnUnit:
		case *slot != "":
			return "", "", fault.Input(
				"option cost-unit: give one unit of length and one of time at most, not %s and %s", *slot, unit)
		default:
			*slot = unit
		}
	}
	return length, time, nil
}

// Ignores reports whether a column of the table stops, depots, fleet, shipments, refuel or costs is set aside.
func (r *Reading) Ignores(table, column string) bool {
	return slices.ContainsFunc(r.Ignore, func(name string) bool { return NamesColumn(name, table, column) })
}

// NamesColumn reports whether an entry of Ignore means a column of a table.
func NamesColumn(name, table, column string) bool {
	return strings.EqualFold(name, column) || strings.EqualFold(name, table+":"+column)
}

// encodedFiles are the names by which the option encoding picks one file.
var encodedFiles = []string{"stops", "targets", "fleet", "shipments", "costs", "avoid", "refuel", "roads", "plan"}

// encodings adds each setting's entries to those before, or puts them in place of those for the same file.
func encodings(field *[]string) value {
	return bind("value", field, func(text string) ([]string, error) {
		entries := slices.Clone(*field)
		for entry := range strings.SplitSeq(strings.ToLower(text), ",") {
			file, name := splitEncoding(entry)
			if _, err := htmlindex.Get(name); err != nil || file != "" && !slices.Contains(encodedFiles, file) {
				return nil, fmt.Errorf("is not like windows-1252, shift_jis or fleet:iso-8859-2; the files are %s",
					strings.Join(encodedFiles, ", "))
			}
			entries = slices.DeleteFunc(entries, func(earlier string) bool {
				earlierFile, _ := splitEncoding(earlier)
				return earlierFile == file
			})
			entries = append(entries, strings.TrimSpace(entry))
		}
		return entries, nil
	}, func(entries []string) string { return strings.Join(entries, ",") })
}

func splitEncoding(entry string) (file, name string) {
	if file, name, found := strings.Cut(entry, ":"); found {
		return strings.TrimSpace(file), strings.TrimSpace(name)
	}
	return "", strings.TrimSpace(entry)
}

// EncodingOf returns the encoding of the file stops, fleet or the like, and whether it is named for that file alone.
// One for all files leaves out a plan, as geotour writes those in UTF-8.
func (r *Reading) EncodingOf(file string) (name string, isForThisFile bool) {
	for _, entry := range r.Encoding {
		switch picked, encoding := splitEncoding(entry); {
		case picked == file:
			return encoding, true
		case picked == "" && file != "plan":
			name = encoding
		}
	}
	return name, false
}

// Condition keeps the rows of a file whose column has one of the values, or with Not, none of them.
type Condition struct {
	Column string
	Values []string
	Not    bool
}

// String spells the condition as the option takes it.
func (c Condition) String() string {
	if c.Not {
		return c.Column + "!=" + joinList(c.Values)
	}
	return c.Column + "=" + joinList(c.Values)
}

func parseCondition(text string) (c Condition, err error) {
	column, values, found := strings.Cut(text, "=")
	column, not := strings.CutSuffix(column, "!")
	c = Condition{Column: strings.TrimSpace(column), Values: []string{""}, Not: not}
	if values != "" {
		c.Values, err = SplitList(values)
	}
	return c, unless(found && c.Column != "" && err == nil, "is not written like COLUMN=A,B or COLUMN!=A,B")
}

// conditions adds one more condition for each line of a setting.
func conditions(field *[]Condition) value {
	return bind("conditions", field, func(text string) ([]Condition, error) {
		all := slices.Clip(*field)
		for line := range strings.Lines(text) {
			added, err := parseCondition(strings.TrimSuffix(line, "\n"))
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(all, func(c Condition) bool { return c.String() == added.String() }) {
				all = append(all, added)
			}
		}
		return all, nil
	}, func(all []Condition) string {
		var lines []string
		for _, c := range all {
			lines = append(lines, c.String())
		}
		return strings.Join(lines, "\n")
	})
}
