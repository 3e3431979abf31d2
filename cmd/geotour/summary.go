package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// headline sums a plan up in a line.
func headline(r *solve.Result) string {
	var starts, ends []int
	stops, shipments := 0, 0
	for _, left := range r.Unserved {
		shipments += min(len(left.Shipment), 1)
	}
	for _, route := range r.Routes {
		stops += len(route.Stops)
		starts = append(starts, route.Depot)
		ends = append(ends, route.End)
	}
	if len(r.Routes) == 0 && len(r.Depots) == 1 {
		starts, ends = r.Depots, r.Depots
	}
	isRound := slices.Equal(starts, ends)
	way := placesIn(r.Input, " from ", starts)
	if !isRound || slices.Contains(ends, input.NoRow) {
		way += placesIn(r.Input, " to ", ends)
	}
	line := fmt.Sprintf("%s (%s): %s%s through %s%s", costAndLength(r.CostUnit, r.Cost, r.Length, r.Unit),
		measure(r.Measure(), r.Travel), count(len(r.Routes), "route"),
		way, count(stops, "stop"), andUnserved(len(r.Unserved)-shipments, shipments))
	if guarantee := r.Guarantee(); guarantee != "" {
		line += "; " + guarantee
	}
	return line
}

// placesIn names the routes' one start or end after a word, or counts them.
func placesIn(in *solve.Input, word string, rows []int) string {
	switch rows = slices.Compact(slices.Sorted(slices.Values(rows))); {
	case len(rows) == 0:
		return ""
	case rows[0] == input.NoRow && len(rows) == 1:
		return word + "anywhere"
	case rows[0] == input.NoRow:
		return word + "several places"
	case len(rows) == 1:
		return word + shown(in.ID(rows[0]))
	}
	return word + count(len(rows), "depot")
}

func costAndLength(costUnit string, cost, total float64, unit geo.Unit) string {
	switch costUnit {
	case "":
		return "cost " + figure(cost) + " for " + length(total, unit)
	case string(unit):
		return length(total, unit)
	}
	return length(cost, geo.Unit(costUnit)) + " for " + length(total, unit)
}

// idsOf passes over open ends.
func idsOf(in *solve.Input, rows ...int) (ids []string) {
	for _, row := range rows {
		if row != input.NoRow {
			ids = append(ids, shown(in.ID(row)))
		}
	}
	return ids
}

func vehicleText(number int, name string) string {
	if name == "" {
		return strconv.Itoa(number)
	}
	return fmt.Sprintf("%d (%s)", number, shown(name))
}

func routeSummary(r *solve.Result, route solve.Route) string {
	name := "route " + vehicleText(route.Vehicle, route.Name)
	parts := []string{name, count(len(route.Stops), "stop"), length(route.Length, r.Unit)}
	for k := 0; k < len(r.Kinds) && r.Detailed; k++ {
		kind := "load"
		if len(r.Kinds) > 1 {
			kind = shown(r.Kinds[k])
		}
		parts = append(parts, kind+" "+figure(route.Loads[k]))
	}
	if r.Fields != nil {
		parts = append(parts, count(route.Landings, "landing")+" to refuel")
	}
	if r.HasDays {
		parts = append(parts, count(route.Days, "day"))
	}
	if r.Clock != nil {
		parts = append(parts, fmt.Sprintf("%s min from %s to %s",
			figure(route.Duration), r.Clock.Format(route.Departure), r.Clock.Format(route.Return)))
	}
	if r.Priced {
		parts = append(parts, "cost "+figure(route.Cost))
	}
	return strings.Join(parts, ", ")
}

func printIdle(out printer, idle []result.IdleVehicle) {
	var names []string
	for _, v := range idle[:min(len(idle), shownIdle)] {
		names = append(names, vehicleText(v.Vehicle, v.Name))
	}
	if len(idle) > shownIdle {
		names = append(names, "...")
	}
	if names != nil {
		out.printf("%s idle: %s\n", count(len(idle), "vehicle"), strings.Join(names, ", "))
	}
}

// printColumns says which column was taken for what, a line for each table. Ids and axes under their plain names need
// no word.
func printColumns(out printer, uses []input.ColumnUse) {
	needsWord := func(use input.ColumnUse) bool {
		isPlain := slices.Contains([]string{"id", "lon", "lat", "x", "y"}, strings.ToLower(use.Column))
		return use.Role != "filter" && !isPlain
	}
	if !slices.ContainsFunc(uses, needsWord) {
		return
	}
	for _, table := range []string{"stops", "depots", "fleet", "shipments", "refuel", "costs"} {
		var parts []string
		for _, use := range uses {
			if use.Table != table {
				continue
			}
			part := shown(use.Column)
			if column.Fold(use.Column) != column.Fold(use.Role) {
				part += " as " + use.Role
			}
			parts = append(parts, part)
		}
		if parts != nil {
			out.printf("columns of %s: %s\n", table, strings.Join(parts, ", "))
		}
	}
}
