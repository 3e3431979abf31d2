package solve

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"

	"geotour/geo"
)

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

var costUnits = []geo.Unit{
	geo.Kilometres, geo.Metres, geo.NauticalMiles, geo.Miles, geo.Feet, geo.Yards, geo.Hours, geo.Minutes, geo.Seconds, geo.Milliseconds, OwnUnit,
}

var readingOptions = []Option{
	columnList(Option{
		Name: "ignore", Label: "Columns to ignore", Jobs: reading,
		Help: "columns that hold no rule of the plan, between commas; stops:, depots:, fleet:, refuel: or costs: before a name picks one table",
	}, func(o *Options) *[]string { return &o.Ignore }),
	choice(Option{
		Name: "time-unit", Label: "Unit of times that are plain numbers", Jobs: stating,
		Help: "what plain numbers in windows, shifts and columns of durations are; if not given, minutes, unless they look like one of the others",
	}, []TimeUnit{InMinutes, InHours, InSeconds, InHHMM, InHDotMM, InUnix}, func(o *Options) *TimeUnit { return &o.TimeUnit }),
	choices(Option{
		Name: "cost-unit", Label: "Unit of the cost table", Jobs: reading,
		Help: "the cost table's unit of length, of time, or one of each; by the names of its columns if not given",
	}, costUnits, func(o *Options) *[]geo.Unit { return &o.CostUnit }),
	text("field", Option{
		Name: "from-field", Label: "Origin field", Jobs: reading,
		Help: "column with the origins' ids in a long cost table; found by its name if not given",
	}, func(o *Options) *string { return &o.FromField }),
	text("field", Option{
		Name: "to-field", Label: "Target field", Jobs: reading,
		Help: "column with the targets' ids in a long cost table; found by its name if not given",
	}, func(o *Options) *string { return &o.ToField }),
	flag(Option{
		Name: "both-ways", Label: "Costs hold both ways", Jobs: reading,
		Help: "a leg that a cost table leaves out, leaves empty or gives as 0 costs what the way back does",
	}, func(o *Options) *bool { return &o.BothWays }),
	encodingOption,
}

// Ignores reports whether a column of the table stops, depots, fleet, refuel or costs is set aside.
func (r *Reading) Ignores(table, column string) bool {
	return slices.ContainsFunc(r.Ignore, func(name string) bool { return namesColumn(name, table, column) })
}

func namesColumn(name, table, column string) bool {
	return strings.EqualFold(name, column) || strings.EqualFold(name, table+":"+column)
}

// columnList binds names that add up, read as a line of CSV.
func columnList(option Option, field func(*Options) *[]string) Option {
	option.Type = "fields"
	option.bind.set = func(o *Options, text string) error {
		if text == "" {
			*field(o) = nil
			return nil
		}
		reader := csv.NewReader(strings.NewReader(text))
		reader.TrimLeadingSpace = true
		names, err := reader.Read()
		if err != nil {
			return errors.New("is not names with commas between them")
		}
		for _, name := range names {
			if !slices.Contains(*field(o), name) {
				*field(o) = append(slices.Clip(*field(o)), name)
			}
		}
		return nil
	}
	option.bind.get = func(o *Options) string {
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{*field(o)}) // a Builder takes anything
		return strings.TrimSuffix(line.String(), "\n")
	}
	return option
}
