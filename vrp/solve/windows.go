package solve

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/internal/calendar"
	"geotour/internal/fault"
	"geotour/internal/heading"
	"geotour/vrp"
)

// windowColumns are where a table has its windows: in one column, or in one for each end.
type windowColumns struct {
	in                   *Input
	whole, opens, closes *Column
}

func (t *task) findWindows(in *Input, whole, opens, closes string) (*windowColumns, error) {
	c := &windowColumns{in: in}
	var errWhole, errOpens, errCloses error
	c.whole, _, errWhole = t.pickTimes(heading.Window, in, "window-field", whole)
	c.opens, _, errOpens = t.pickTimes(heading.Opens, in, "window-start-field", opens)
	c.closes, _, errCloses = t.pickTimes(heading.Closes, in, "window-end-field", closes)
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

func (c *windowColumns) read(row int, times *calendar.Axis) (s calendar.Span, err error) {
	if c.whole != nil {
		if s, _, err = calendar.ParseSpan(c.whole.cell(row)); err == nil {
			err = times.NoteSpan(s)
		}
		if err != nil {
			return s, c.in.badCell(c.whole, row, err)
		}
		return s, nil
	}
	end := func(column *Column, m *calendar.Moment) (err error) {
		if *m, err = calendar.ParseMoment(column.cell(row)); err == nil {
			err = times.Note(*m)
		}
		if err != nil {
			return c.in.badCell(column, row, err)
		}
		return nil
	}
	err = cmp.Or(end(c.opens, &s.Opens), end(c.closes, &s.Closes))
	return s, err
}

func (c *windowColumns) bad(row int, complaint error) error {
	if c.whole != nil || c.closes.cell(row) == "" {
		return c.in.badCell(cmp.Or(c.whole, c.opens), row, complaint)
	}
	return fault.Input("%s: the window from %q in column %q to %q in column %q %w",
		c.in.Describe(row), c.opens.cell(row), c.opens.Name, c.closes.cell(row), c.closes.Name, complaint)
}

// writtenWindow is a place's window, and where it stands.
type writtenWindow struct {
	calendar.Span
	place, row int
	columns    *windowColumns
}

// readWindows returns the windows of the stops and of the depots, which a layer of depots has itself.
func (t *task) readWindows(times *calendar.Axis) (written []writtenWindow, err error) {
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
		if w.Span, err = w.columns.read(w.row, times); err != nil {
			return nil, fmt.Errorf("%s%w", prefix, err)
		}
		if w.Span != (calendar.Span{}) {
			written = append(written, w)
		}
	}
	return written, nil
}

// warnOfHours speaks up where windows and shifts in plain numbers look like hours of the day, as 8-12 and 8.30-12.00 do.
func (t *task) warnOfHours(written []writtenWindow) {
	if t.clock.Style != Minutes || t.in.Stated.Speed != 0 {
		return
	}
	var ofWindows, ofShifts float64
	for _, w := range written {
		ofWindows = max(ofWindows, w.Opens.Minutes, w.Closes.Minutes)
	}
	for _, v := range t.vehicles {
		ofShifts = max(ofShifts, v.shift.Opens.Minutes, v.shift.Closes.Minutes)
	}
	warn := func(what string, last float64) {
		if last > 0 && last <= 24 {
			t.warn("plain numbers in %s are minutes, and none is over 24; if they are hours of the day, write them like 8:00", what)
		}
	}
	warn("windows", ofWindows)
	warn("shifts", ofShifts)
}

// placeWindows narrows the vehicles' hours to those of their depots, and then fills in the stops' windows.
func (t *task) placeWindows(times *calendar.Axis, written []writtenWindow) error {
	ofDepots, shifts := map[int]vrp.Window{}, t.allHours()
	for _, w := range written {
		window, err := times.Place(w.Span)
		if err != nil {
			return w.columns.bad(w.row, err)
		}
		if t.isDepot(w.place) {
			ofDepots[w.place] = inNight(window, w.Span, shifts)
		}
	}
	if overridden := t.in.Stated.Speed > 0 && t.Shift != ""; overridden {
		clear(ofDepots)
	}
	if err := t.narrowHours(ofDepots); err != nil {
		return err
	}
	shifts = t.allHours()
	wrapped := slices.IndexFunc(written, func(w writtenWindow) bool { return w.Wraps() && !t.isDepot(w.place) })
	if wrapped >= 0 && shifts.Closes <= calendar.Day*calendar.Steps {
		t.warn("a window that ends before it starts lasts until the next day; the first is in %s", t.in.Describe(written[wrapped].row))
	}
	for _, w := range written {
		if t.isDepot(w.place) {
			continue
		}
		if t.windows == nil {
			t.windows = slices.Repeat([]vrp.Window{calendar.Always}, t.places())
		}
		window, _ := times.Place(w.Span) // as above
		t.windows[w.place] = inNight(window, w.Span, shifts)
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
func inNight(w vrp.Window, s calendar.Span, shifts vrp.Window) vrp.Window {
	const next = calendar.Day * calendar.Steps
	last := w.Closes
	if last == vrp.Forever {
		last = w.Opens
	}
	if cmp.Or(s.Opens.Style, s.Closes.Style) != calendar.ClockTimes || last >= shifts.Opens || w.Opens+next > shifts.Closes {
		return w
	}
	if s.Opens.Style != "" {
		w.Opens += next
	}
	w.Closes = min(w.Closes+next, vrp.Forever)
	return w
}
