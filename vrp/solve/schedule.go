package solve

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
)

// readSchedule fills in service times, windows and the vehicles' hours, if a speed, the roads or a table give travel times.
func (t *task) readSchedule() error {
	if err := cmp.Or(t.checkSpeedUnit(), t.settleSpeeds()); err != nil {
		return err
	}
	hasSpeed := slices.ContainsFunc(t.vehicles, func(v vehicle) bool { return v.speed > 0 })
	switch {
	case hasSpeed && t.Strategy == Fastest:
		return fault.Input("option strategy: at a vehicle's own speed the fastest way is the shortest; leave the speed out, and the roads give the times")
	case !hasSpeed && t.in.Roads == nil && t.times == nil:
		return t.checkUntimed()
	}
	shifts := writtenSpans{blame: func(at int, complaint error) error { return t.vehicles[at].badShift(complaint) }}
	for _, v := range t.vehicles {
		if hasSpeed && v.speed == 0 {
			return fault.Input("%s has no speed, though others have; fill it in, or give the option speed", v.label())
		}
		shifts.spans = append(shifts.spans, v.shift)
	}
	written, err := t.readWindows()
	if err != nil {
		return err
	}
	windows := writtenSpans{blame: func(at int, complaint error) error { return written[at].columns.bad(written[at].row, complaint) }}
	for _, w := range written {
		windows.spans = append(windows.spans, w.Span)
	}
	times, err := axisOf(shifts, windows)
	if err != nil {
		return err
	}
	t.clock = newClock(times)
	for k := range t.vehicles {
		v := &t.vehicles[k]
		if v.hours, err = times.Place(v.shift); err != nil {
			return v.badShift(err)
		}
	}
	return cmp.Or(t.placeWindows(times, written), t.checkDurationOptions(), t.readService(), t.readLandings())
}

// checkUntimed refuses rules of time where no vehicle has a speed.
func (t *task) checkUntimed() error {
	advice := "give the option speed"
	if unread := t.in.Legend.Unread; unread != "" {
		advice += fmt.Sprintf(", or the unit of the cost table's column %q by the option cost-unit", unread)
	} else if t.in.Table != nil && t.tableUnit == "" {
		advice += ", or for a cost table of times the option cost-unit, such as min"
	}
	for _, name := range []string{"max-duration", "shift", "service", "refuel-time", "service-field", "window-field", "window-start-field", "window-end-field"} {
		if t.FirstGiven(name) != "" {
			return fault.Input("option %s needs travel times; %s", name, advice)
		}
	}
	for _, v := range t.vehicles {
		if v.maxDuration > 0 || v.shift != (calendar.Span{}) {
			return fault.Input("%s has a shift or a longest duration, which needs travel times; %s", v.label(), advice)
		}
	}
	headings := []column.Heading{column.Window, column.Opens, column.Closes}
	if t.listsVisits() {
		headings = append(headings, column.Service)
	}
	for _, h := range headings {
		if c, _ := t.stopColumns().find(h); c != nil && slices.ContainsFunc(sample(c), hasFigure) {
			t.warn("column %q is ignored, as there are no travel times; %s", c.Name, advice)
		}
	}
	return nil
}

// isKindOfService reports whether a column only has the name of a time, such as service with "express".
func isKindOfService(c *Column) bool {
	return column.Fold(c.Name) == "service" && hasOnlyWords(c) && !slices.ContainsFunc(sample(c), durationInWords.MatchString)
}

var durationInWords = regexp.MustCompile(`(?i)\b(hours?|minutes?|mins?)\b`)

func (t *task) readService() error {
	column, unit, err := t.stopColumns().pick(column.Service, "service-field", t.ServiceField)
	if err != nil {
		return err
	}
	if column != nil && t.ServiceField == "" && isKindOfService(column) {
		t.warn("column %q is ignored, as it holds words and no times; write durations in minutes", column.Name)
		column = nil
	}
	unit = t.durationUnit(unit)
	usual := t.in.Stated.Service
	if t.Service != "" {
		usual, _ = calendar.ParseDuration(t.Service, 0) // the option has been checked
		if t.in.Stated.Speed > 0 && t.ServiceField == "" {
			column = nil
		}
	}
	if column == nil && usual == 0 {
		return nil
	}
	t.stopColumns().take(column, "service")
	if err := cmp.Or(checkServiceLooks(column, unit), t.checkDepotCells(column, "service time")); err != nil {
		return err
	}
	t.service = make([]vrp.Time, t.places())
	total, blanks := 0.0, 0
	for place, row := range t.stops() {
		minutes := usual
		if text := column.Value(row); text == "" {
			blanks++
		} else if minutes, err = calendar.ParseDuration(text, unit); err != nil {
			return badCell(t.in, column, row, err)
		}
		if total += minutes; total > calendar.MaxMinutes {
			return fault.Input("%s: the service times add up to over 170 years", t.in.Describe(row))
		}
		t.service[place] = calendar.InSteps(minutes)
	}
	switch {
	case column != nil && blanks > 0 && t.Service == "":
		t.warn("stops with no value in column %q have a service time of %s: %d", column.Name, figure(usual), blanks)
	case column != nil && blanks == 0 && t.Service != "":
		t.warn("option service is ignored, as each stop has its own in column %q", column.Name)
	}
	return nil
}
