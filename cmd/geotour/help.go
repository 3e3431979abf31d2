package main

import (
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/pflag"

	"geotour/vrp/option"
)

const helpWidth = 110

const stopsHelp = `
FILE holds the stops: CSV or TSV, GeoJSON, GPX, OSM XML or PBF, TSPLIB or VRPLIB, also gzipped or zipped.`

const fleetHelp = `
A fleet is a CSV table or GeoJSON points, with any of the columns name, count, depot, start, end, capacity (or
capacity_kg and the like), max_stops, max_length, max_duration, speed, shift, days, overnight, break, reloads,
reload_time, skills, requires, fixed_cost, cost_per_distance and cost_per_hour.
Stops may have the columns demand, pickup, service, window (or window_start and window_end), release, skills,
priority, prize and group. Shipments have from and to, and may have id, demand, pickup_window, delivery_window,
service, max_ride, skills and priority.`

func usage(cmd *command) string {
	return strings.Join(append(append([]string{"geotour", cmd.name}, cmd.operands...), "[flags]"), " ")
}

func commandNames() string {
	var names []string
	for _, cmd := range commands {
		names = append(names, cmd.name)
	}
	return english.WordSeries(names, "and")
}

func printOverview(out printer) {
	out.printf("geotour plans tours and measures distances on one core, all cores or a GPU, " +
		"with the same answer on each.\n\nUsage:\n")
	for _, cmd := range commands {
		out.printf("  %-33s %s\n", usage(cmd), cmd.summary)
	}
	out.printf("  %-33s %s\n", "geotour COMMAND --help", "list a command's flags")
	out.printf("  %-33s %s\n", "geotour --version", "print the version")
	out.printf(`
Example:
  geotour solve airports.csv --where country=DE --depot EDDF -o tour.geojson

Exit codes: 0 done, also with unserved stops; 2 bad input or usage; 1 anything else.
`)
}

func printHelp(out printer, cmd *command, flags *pflag.FlagSet) {
	out.printf("Usage: %s\n%s\n", usage(cmd), cmd.details)
	for _, heading := range []string{generalFlags, fleetFlags, travelFlags, readingFlags} {
		group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
		group.SortFlags = false
		flags.VisitAll(func(flag *pflag.Flag) {
			if headingOf(flag) == heading {
				group.AddFlag(flag)
			}
		})
		if group.HasFlags() {
			out.printf("\n%s:\n%s", heading, group.FlagUsagesWrapped(helpWidth))
		}
	}
}

// The headings of a command's flags.
const (
	generalFlags = "Flags"
	fleetFlags   = "Ends, vehicles and times"
	travelFlags  = "Areas, range and roads"
	readingFlags = "Reading the input"
)

func headingOf(flag *pflag.Flag) string {
	value, isOption := flag.Value.(*option.Flag)
	if !isOption {
		return generalFlags
	}
	switch job, _, _ := strings.Cut(value.Option.Jobs[0], "-"); job {
	case "ends", "fleet":
		return fleetFlags
	case "travel":
		return travelFlags
	case "read":
		return readingFlags
	}
	return generalFlags
}
