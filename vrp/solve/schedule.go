package solve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
)

// Odd names such as windowsta are what a Shapefile leaves of window_start.
var (
	serviceHeading = named("service servicetime serviceduration dwell dwelltime serviceti servicedu", timeUnits)
	windowHeading  = named("window timewindow tw", nil)
	opensHeading   = named("windowstart timewindowstart timewindowstart1 twstart twearly twopen windowopen windowfrom opens open earliest ready readytime windowsta", nil)
	closesHeading  = named("windowend timewindowend timewindowend1 twend twlate twclose windowclose windowto closes close latest due duetime duedate deadline", nil)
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
	var times calendar
	for _, v := range t.vehicles {
		if hasSpeed && v.speed == 0 {
			return fault.Input("%s has no speed, though others have; fill it in, or give the option speed", v.label())
		}
		if err := times.noteSpan(v.shift); err != nil {
			return v.badShift(err)
		}
	}
	written, err := t.readWindows(&times)
	if err != nil {
		return err
	}
	t.clock = times.clock()
	t.warnOfHours(written)
	for k := range t.vehicles {
		v := &t.vehicles[k]
		if v.hours, err = times.place(v.shift); err != nil {
			return v.badShift(err)
		}
	}
	return cmp.Or(t.placeWindows(&times, written), t.readService())
}

// warnOfHours speaks up where windows in plain numbers look like hours of the day, as 8-12 and 8.30-12.00 do.
func (t *task) warnOfHours(written []writtenWindow) {
	last := 0.0
	for _, w := range written {
		last = max(last, w.opens.minutes, w.closes.minutes)
	}
	if t.clock.Style == Minutes && t.in.Stated.Speed == 0 && last > 0 && last <= 24 {
		t.warn("plain numbers in windows are minutes, and none is over 24; if they are hours of the day, write them like 8:00")
	}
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
		if v.maxDuration > 0 || v.shift != (span{}) {
			return fault.Input("%s has a shift or a longest duration, which needs travel times; %s", v.label(), advice)
		}
	}
	headings := []heading{windowHeading, opensHeading, closesHeading}
	if t.isDetailed() {
		headings = append(headings, serviceHeading)
	}
	for _, h := range headings {
		if c, _ := h.find(t.in); c != nil && !c.hasOnlyWords() {
			t.warn("column %q is ignored, as there are no travel times; %s", c.Name, advice)
		}
	}
	return nil
}

// pickTimes is heading.pick, but passes over a column that only has the name, such as service with "express".
func (t *task) pickTimes(h heading, in *Input, option, name string) (*Column, float64, error) {
	c, unit, err := h.pick(in, option, name)
	if c != nil && name == "" && c.hasOnlyWords() {
		t.warn("column %q is ignored, as it holds words and no times; write times like 08:30, and durations in minutes", c.Name)
		return nil, 0, nil
	}
	return c, unit, err
}

// hasOnlyWords reports whether a column has text, and no digit in any of it.
func (c *Column) hasOnlyWords() (found bool) {
	for row := range c.Text {
		text := c.cell(row)
		if strings.ContainsAny(text, "0123456789") {
			return false
		}
		found = found || text != ""
	}
	return found
}

// windowColumns are where a table has its windows: in one column, or in one for each end.
type windowColumns struct {
	in                   *Input
	whole, opens, closes *Column
}

func (t *task) findWindows(in *Input, whole, opens, closes string) (*windowColumns, error) {
	c := &windowColumns{in: in}
	var errWhole, errOpens, errCloses error
	c.whole, _, errWhole = t.pickTimes(windowHeading, in, "window-field", whole)
	c.opens, _, errOpens = t.pickTimes(opensHeading, in, "window-start-field", opens)
	c.closes, _, errCloses = t.pickTimes(closesHeading, in, "window-end-field", closes)
	switch {
	case whole != "" && opens+closes != "":
		return nil, fault.Input("option window-field: give either that, or window-start-field and window-end-field")
	case opens+closes != "":
		c.whole = nil
	case c.whole != nil:
		c.opens, c.closes = nil, nil
	}
	return c, cmp.Or(errWhole, errOpens, errCloses)
}

func (c *windowColumns) read(row int, times *calendar) (s span, err error) {
	if c.whole != nil {
		if s, _, err = parseSpan(c.whole.cell(row)); err == nil {
			err = times.noteSpan(s)
		}
		if err != nil {
			return s, c.in.badCell(c.whole, row, err)
		}
		return s, nil
	}
	end := func(column *Column, m *moment) (err error) {
		if *m, err = parseMoment(column.cell(row)); err == nil {
			err = times.note(*m)
		}
		if err != nil {
			return c.in.badCell(column, row, err)
		}
		return nil
	}
	err = cmp.Or(end(c.opens, &s.opens), end(c.closes, &s.closes))
	return s, err
}

func (c *windowColumns) bad(row int, complaint error) error {
	if c.whole != nil || c.closes.cell(row) == "" {
		return c.in.badCell(cmp.Or(c.whole, c.opens), row, complaint)
	}
	return fault.Input("%s: the window from %q in column %q to %q in column %q %w",
		c.in.describe(row), c.opens.cell(row), c.opens.Name, c.closes.cell(row), c.closes.Name, complaint)
}

// writtenWindow is a place's window, and where it stands.
type writtenWindow struct {
	span
	place, row int
	columns    *windowColumns
}

// readWindows returns the windows of the stops and of the depots, which a layer of depots has itself.
func (t *task) readWindows(times *calendar) (written []writtenWindow, err error) {
	own, err := t.findWindows(t.in, t.WindowField, t.WindowStartField, t.WindowEndField)
	if err != nil {
		return nil, err
	}
	var ofDepots *windowColumns
	if layer := t.in.Depots; layer != nil {
		ifThere := func(name string) string {
			if layer.Column(name) == nil {
				return ""
			}
			return name
		}
		if ofDepots, err = t.findWindows(layer, ifThere(t.WindowField), ifThere(t.WindowStartField), ifThere(t.WindowEndField)); err != nil {
			return nil, err
		}
	}
	for place := range t.places() {
		w, prefix := writtenWindow{place: place, row: t.row(place), columns: own}, ""
		if at := w.row - t.in.OwnRows(); at >= 0 && at < t.in.Depots.rows() {
			w.row, w.columns, prefix = at, ofDepots, "depots: "
		}
		if w.span, err = w.columns.read(w.row, times); err != nil {
			return nil, fmt.Errorf("%s%w", prefix, err)
		}
		if w.span != (span{}) {
			written = append(written, w)
		}
	}
	return written, nil
}

// placeWindows narrows the vehicles' hours to those of their depots, and then fills in the stops' windows.
func (t *task) placeWindows(times *calendar, written []writtenWindow) error {
	ofDepots, shifts := map[int]vrp.Window{}, t.allHours()
	for _, w := range written {
		window, err := times.place(w.span)
		if err != nil {
			return w.columns.bad(w.row, err)
		}
		if t.isDepot(w.place) {
			ofDepots[w.place] = inNight(window, w.span, shifts)
		}
	}
	if overridden := t.in.Stated.Speed > 0 && t.Shift != ""; overridden {
		clear(ofDepots)
	}
	if err := t.narrowHours(ofDepots); err != nil {
		return err
	}
	shifts = t.allHours()
	wrapped := slices.IndexFunc(written, func(w writtenWindow) bool { return w.wraps() && !t.isDepot(w.place) })
	if wrapped >= 0 && shifts.Closes <= day*timeSteps {
		t.warn("a window that ends before it starts lasts until the next day; the first is in %s", t.in.describe(written[wrapped].row))
	}
	for _, w := range written {
		if t.isDepot(w.place) {
			continue
		}
		if t.windows == nil {
			t.windows = slices.Repeat([]vrp.Window{always}, t.places())
		}
		window, _ := times.place(w.span) // as above
		t.windows[w.place] = inNight(window, w.span, shifts)
	}
	return nil
}

func (t *task) narrowHours(ofDepots map[int]vrp.Window) error {
	for k := range t.vehicles {
		v := &t.vehicles[k]
		v.hours.Opens = max(v.hours.Opens, ofDepots[v.start].Opens)
		if window, found := ofDepots[v.end]; found && window.Closes < v.hours.Closes {
			v.hours.Closes, v.cutShort = window.Closes, true
		}
		if v.hours.Opens >= v.hours.Closes {
			return fault.Input("%s cannot leave before %s and has to be back by %s; see the shift and the windows of the depots",
				v.label(), t.clock.phrase(v.hours.Opens), t.clock.phrase(v.hours.Closes))
		}
	}
	return nil
}

// allHours returns the first start of any shift, and the last end of those that have one.
func (t *task) allHours() vrp.Window {
	all := vrp.Window{Opens: vrp.Forever}
	for _, v := range t.vehicles {
		if all.Opens = min(all.Opens, v.hours.Opens); v.hours.Closes < vrp.Forever {
			all.Closes = max(all.Closes, v.hours.Closes)
		}
	}
	return all
}

// inNight moves a window of clock times to the next day if it is over before the first shift starts, and a
// shift lasts into it there.
func inNight(w vrp.Window, s span, shifts vrp.Window) vrp.Window {
	const next = day * timeSteps
	last := w.Closes
	if last == vrp.Forever {
		last = w.Opens
	}
	if cmp.Or(s.opens.style, s.closes.style) != ClockTimes || last >= shifts.Opens || w.Opens+next > shifts.Closes {
		return w
	}
	if s.opens.style != "" {
		w.Opens += next
	}
	w.Closes = min(w.Closes+next, vrp.Forever)
	return w
}

func (t *task) readService() error {
	column, unit, err := t.pickTimes(serviceHeading, t.in, "service-field", t.ServiceField)
	if err != nil {
		return err
	}
	usual := t.in.Stated.Service
	if t.Service != "" {
		usual, _ = parseDuration(t.Service, 0) // the option has been checked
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
		} else if minutes, err = parseDuration(text, unit); err != nil {
			return t.in.badCell(column, row, err)
		}
		if total += minutes; total > maxMinutes {
			return fault.Input("%s: the service times add up to over 170 years", t.in.describe(row))
		}
		t.service[place] = inTimeSteps(minutes)
	}
	switch {
	case column != nil && blanks > 0 && t.Service == "":
		t.warn("stops with no value in column %q have a service time of %s: %d", column.Name, figure(usual), blanks)
	case column != nil && blanks == 0 && t.Service != "":
		t.warn("option service is ignored, as each stop has its own in column %q", column.Name)
	}
	return nil
}
