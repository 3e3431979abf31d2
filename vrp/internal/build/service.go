package build

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
)

// serviceRule has the time that a vehicle spends at a stop, and on the ground to refuel.
func serviceRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Halts: "refuel-time"},
		steps: steps{onStops: func(r *reader) error {
			if r.Clock == nil {
				return nil
			}
			return cmp.Or(checkDurationOptions(r.options, r.durationUnit(0)), readService(r), readLandings(r))
		}},
	}
}

// checkDurationOptions refuses plain numbers where the option's minutes and the option time-unit disagree.
func checkDurationOptions(o *option.Options, unit float64) error {
	check := func(name, text string) error {
		if calendar.IsPlainNumber(text) && minutesOr(text, 0) > 0 && cmp.Or(unit, 1) != 1 {
			return fault.Input("option %s: %q may be minutes, or in the unit of the option time-unit; "+
				"write its unit after it, like %[2]smin", name, text)
		}
		return nil
	}
	err := cmp.Or(check("service", o.Service), check("max-duration", o.MaxDuration), check("refuel-time", o.RefuelTime),
		check("reload-time", o.ReloadTime))
	if looks := calendar.CheckLimit(o.MaxDuration, unit); err == nil && looks != nil {
		return fault.Input("option max-duration: %q %w", o.MaxDuration, looks)
	}
	return err
}

var durationInWords = regexp.MustCompile(`(?i)\b(hours?|minutes?|mins?)\b`)

// isKindOfService reports whether a column only has the name of a time, such as service with "express".
func isKindOfService(c *input.Column) bool {
	return column.Fold(c.Name) == "service" && ledger.HasOnlyWords(c) &&
		!slices.ContainsFunc(ledger.Sample(c), durationInWords.MatchString)
}

// checkServiceLooks refuses a column, which may be nil, of durations in an unstated unit that is hardly minutes.
func checkServiceLooks(c *input.Column, unit float64) error {
	if c == nil || unit > 0 {
		return nil
	}
	var numbers []float64
	for row := range c.Len() {
		if number, err := strconv.ParseFloat(c.Value(row), 64); err == nil && number > 0 {
			numbers = append(numbers, number)
		}
	}
	if looks := calendar.ServicesLookLike(numbers); looks != calendar.Unstated {
		return fault.Input("the plain numbers in column %q, such as %s, would count as minutes, but look like %s; "+
			"give the option time-unit as %s or min, or end the column's name in _%[4]s or _min",
			c.Name, say.Number(slices.Max(numbers)), calendar.DurationNames[looks], looks)
	}
	return nil
}

// readDurations returns the time at each place that is no depot, and counts the blanks, which take the usual minutes.
func readDurations(table *ledger.Table, c *input.Column, unit, usual float64, places *site.Places, depots site.Depots) (
	byPlace []vrp.Time, blanks int, err error,
) {
	byPlace = make([]vrp.Time, places.Len())
	for place, row := range places.Stops(depots) {
		minutes := usual
		if text := c.Value(row); text == "" {
			blanks++
		} else if minutes, err = calendar.ParseDuration(text, unit); err != nil {
			return nil, 0, table.BadCell(c, row, err)
		}
		byPlace[place] = calendar.InSteps(minutes)
	}
	return byPlace, blanks, nil
}

func readService(r *reader) error {
	o, stops, stated := r.options, r.columns.Stops, r.places.In.Stated
	c, unit, err := stops.Pick(column.Service, "service-field", o.ServiceField)
	switch {
	case err != nil:
		return err
	case c == nil || o.ServiceField != "":
	case isKindOfService(c):
		r.warnings.Add("column %q is ignored, as it holds words and no times; write durations in minutes", c.Name)
		c = nil
	case o.Service != "" && stated.Speed > 0: // the option overrides a benchmark file
		c = nil
	}
	unit, usual := r.durationUnit(unit), minutesOr(o.Service, stated.Service)
	if c == nil && usual == 0 {
		return nil
	}
	stops.Take(c, "service")
	service, blanks, err := readDurations(stops, c, unit, usual, r.places, r.Depots)
	if err := cmp.Or(checkServiceLooks(c, unit), r.checkDepotCells(c, "service time"), err); err != nil {
		return err
	}
	r.byPlace.Service = service
	switch {
	case c != nil && blanks > 0 && o.Service == "":
		r.warnings.Add("stops with no value in column %q have a service time of %s: %d",
			c.Name, say.Rounded(usual), blanks)
	case c != nil && blanks == 0 && o.Service != "":
		r.warnings.Add("option service is ignored, as each stop has its own in column %q", c.Name)
	}
	return checkTotalService(r)
}

func checkTotalService(r *reader) error {
	var total vrp.Time
	for place, time := range r.byPlace.Service {
		if total += time; total > calendar.MaxMinutes*calendar.Steps {
			return fault.Input("%s: the service times add up to over 170 years", r.places.Describe(site.Place(place)))
		}
	}
	return nil
}

// readLandings fills in how long a landing to refuel takes: at each field, or without fields at any stop.
func readLandings(r *reader) error {
	o, fields := r.options, r.columns.Refuel
	if o.LegRange == 0 && o.RefuelTime != "" {
		return fault.Input("option refuel-time needs the option leg-range")
	}
	usual := minutesOr(o.RefuelTime, 0)
	r.Travel.Landing = calendar.InSteps(usual)
	if fields == nil {
		return nil
	}
	c, unit := fields.Find(column.Landing)
	if c == nil || isKindOfService(c) {
		return nil
	}
	fields.Take(c, "refuel time")
	landings, blanks, err := readDurations(fields, c, r.durationUnit(unit), usual, r.fields, nil)
	r.Travel.LandingAt = landings
	if blanks == 0 && o.RefuelTime != "" {
		r.warnings.Add("option refuel-time gives way to the fields' column %q, which has no blanks", c.Name)
	}
	return fields.Blame(cmp.Or(checkServiceLooks(c, r.durationUnit(unit)), err))
}

// withHaltsInTimes returns a problem for the methods, which know a leg's time only as a pace times a way. That is
// exact for the fastest vehicles. For slower ones it draws the landings out, so that a plan keeps the true rules too.
func withHaltsInTimes(full *vrp.Problem) *vrp.Problem {
	fleet := *full.Fleet
	fleet.Halts = nil
	fleet.Vehicles = slices.Clone(fleet.Vehicles)
	fastest, slowest := math.Inf(1), 0.0
	for _, v := range fleet.Vehicles {
		fastest, slowest = min(fastest, v.Pace), max(slowest, v.Pace)
	}
	var rounding geo.Cost
	if slowest > fastest {
		rounding = 2 // steps, for the two times that a slower pace is rounded
	}
	n, ways := full.Costs.Len(), full.Costs
	if fleet.Times != nil {
		ways = fleet.Times
	}
	quickest := vrp.Vehicle{Pace: fastest}
	cells := slices.Clone(full.Fleet.Halts.Cells())
	for at, halt := range cells {
		if halt < geo.Unreachable && at/n != at%n {
			cells[at] = halt + geo.Cost(quickest.Drive(ways.Cost(at/n, at%n))) + rounding
		}
	}
	fleet.Times = geo.FilledTable(n, cells, calendar.Steps, false)
	for k := range fleet.Vehicles {
		fleet.Vehicles[k].Pace /= fastest
	}
	return &vrp.Problem{Costs: full.Costs, Fleet: &fleet}
}
