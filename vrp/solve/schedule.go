package solve

import (
	"cmp"
	"slices"

	"geotour/internal/calendar"
	"geotour/internal/fault"
	"geotour/internal/heading"
	"geotour/vrp"
)

// readSchedule fills in service times, windows and the vehicles' hours, if a speed or the roads give travel times.
func (t *task) readSchedule() error {
	hasSpeed := slices.ContainsFunc(t.vehicles, func(v vehicle) bool { return v.speed > 0 })
	switch {
	case hasSpeed && t.Strategy == Fastest:
		return fault.Input("option strategy: at a vehicle's own speed the fastest way is the shortest; leave the speed out, and the roads give the times")
	case !hasSpeed && t.in.Roads == nil:
		return t.checkUntimed()
	}
	var times calendar.Axis
	for _, v := range t.vehicles {
		if hasSpeed && v.speed == 0 {
			return fault.Input("%s has no speed, though others have; fill it in, or give the option speed", v.label())
		}
		if err := times.NoteSpan(v.shift); err != nil {
			return v.badShift(err)
		}
	}
	written, err := t.readWindows(&times)
	if err != nil {
		return err
	}
	t.clock = newClock(&times)
	t.warnOfHours(written)
	for k := range t.vehicles {
		v := &t.vehicles[k]
		if v.hours, err = times.Place(v.shift); err != nil {
			return v.badShift(err)
		}
	}
	return cmp.Or(t.placeWindows(&times, written), t.readService())
}

// checkUntimed refuses rules of time where no vehicle has a speed.
func (t *task) checkUntimed() error {
	advice := "give the option speed"
	if t.table != nil {
		advice += ", which is 60 for a cost table of minutes"
	}
	for _, name := range []string{"max-duration", "shift", "service", "service-field", "window-field", "window-start-field", "window-end-field"} {
		if t.isSet(name) {
			return fault.Input("option %s needs travel times; %s", name, advice)
		}
	}
	for _, v := range t.vehicles {
		if v.maxDuration > 0 || v.shift != (calendar.Span{}) {
			return fault.Input("%s has a shift or a longest duration, which needs travel times; %s", v.label(), advice)
		}
	}
	headings := []heading.Heading{heading.Window, heading.Opens, heading.Closes}
	if t.isDetailed() {
		headings = append(headings, heading.Service)
	}
	for _, h := range headings {
		if c, _ := t.in.find(h); c != nil && !c.hasOnlyWords() {
			t.warn("column %q is ignored, as there are no travel times; %s", c.Name, advice)
		}
	}
	return nil
}

// pickTimes is Input.pick, but passes over a column that only has the name, such as service with "express".
func (t *task) pickTimes(h heading.Heading, in *Input, option, name string) (*Column, float64, error) {
	c, unit, err := in.pick(h, option, name)
	if c != nil && name == "" && c.hasOnlyWords() {
		t.warn("column %q is ignored, as it holds words and no times; write times like 08:30, and durations in minutes", c.Name)
		return nil, 0, nil
	}
	return c, unit, err
}

func (t *task) readService() error {
	column, unit, err := t.pickTimes(heading.Service, t.in, "service-field", t.ServiceField)
	if err != nil {
		return err
	}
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
	t.service = make([]vrp.Time, t.places())
	total, blanks := 0.0, 0
	for place, row := range t.stops() {
		minutes := usual
		if text := column.cell(row); text == "" {
			blanks++
		} else if minutes, err = calendar.ParseDuration(text, unit); err != nil {
			return t.in.badCell(column, row, err)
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
