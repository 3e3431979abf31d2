package solve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
)

// timeColumn is a column of times, which may be nil, and how its plain numbers are read.
type timeColumn struct {
	*Column
	reading calendar.Reading
	// isGuessed says that its name may also mean something else than a window.
	isGuessed bool
}

// windowColumns are where a table has its windows: in one column, or in one for each end.
type windowColumns struct {
	in                   *tableColumns
	whole, opens, closes timeColumn
}

// surestWindows are the names under which even a lone number is a window.
var surestWindows = []string{"window", "timewindow", "tw"}

// pickTimes passes over a column that only has the name, such as open with yes and no.
func (t *task) pickTimes(in *tableColumns, h column.Heading, option, name string) (timeColumn, error) {
	c, unit, err := in.pick(h, option, name)
	if c == nil || name != "" {
		return timeColumn{Column: c, reading: t.reading(unit)}, err
	}
	cells := sample(c)
	isNumber := func(text string) bool {
		_, isPlain := plainNumber(text)
		return isPlain
	}
	holdsNumbers := all(cells, isNumber) && !slices.Contains(surestWindows, column.Fold(c.Name))
	if all(cells, isYesOrNo) || column.Window.Fits(c.Name) && (option != "window-field" || holdsNumbers) {
		return timeColumn{}, nil
	}
	return timeColumn{Column: c, reading: t.reading(unit), isGuessed: !strings.Contains(column.Fold(c.Name), "window")}, nil
}

func (t *task) findWindows(in *tableColumns, whole, opens, closes string) (*windowColumns, error) {
	c := &windowColumns{in: in}
	var errWhole, errOpens, errCloses error
	c.whole, errWhole = t.pickTimes(in, column.Window, "window-field", whole)
	c.opens, errOpens = t.pickTimes(in, column.Opens, "window-start-field", opens)
	c.closes, errCloses = t.pickTimes(in, column.Closes, "window-end-field", closes)
	switch {
	case whole != "" && opens+closes != "":
		return nil, fault.Input("option window-field: give either that, or window-start-field and window-end-field")
	case opens+closes != "":
		c.whole.Column = nil
	case c.whole.Column != nil:
		c.opens.Column, c.closes.Column = nil, nil
	}
	in.take(c.whole.Column, "window")
	in.take(c.opens.Column, "window start")
	in.take(c.closes.Column, "window end")
	return c, cmp.Or(errWhole, errOpens, errCloses)
}

func (c *windowColumns) read(row int) (s calendar.Span, err error) {
	if c.whole.Column != nil {
		if s, _, err = c.whole.reading.ParseSpan(c.whole.Value(row)); err != nil {
			return s, c.badCell(c.whole, row, err)
		}
		return s, nil
	}
	if s.Opens, err = c.opens.reading.ParseMoment(c.opens.Value(row)); err != nil {
		return s, c.badCell(c.opens, row, err)
	}
	if s.Closes, err = c.closes.reading.ParseMoment(c.closes.Value(row)); err != nil {
		return s, c.badCell(c.closes, row, err)
	}
	return s, nil
}

func (c *windowColumns) badCell(column timeColumn, row int, complaint error) error {
	if hasOnlyWords(column.Column) || column.isGuessed {
		complaint = fmt.Errorf("%w, or set the column aside with the option ignore", complaint)
	}
	return c.inTable(badCell(c.in.Input, column.Column, row, complaint))
}

func (c *windowColumns) inTable(err error) error {
	if c.in.table == ofStops {
		return err
	}
	return fmt.Errorf("%s: %w", c.in.table, err)
}

func (c *windowColumns) bad(row int, complaint error) error {
	switch {
	case c.whole.Column != nil:
		return c.badCell(c.whole, row, complaint)
	case c.closes.Value(row) == "":
		return c.badCell(c.opens, row, complaint)
	case c.opens.Value(row) == "":
		return c.badCell(c.closes, row, complaint)
	}
	return c.inTable(fault.Input("%s: the window from %q in column %q to %q in column %q %w",
		c.in.Describe(row), c.opens.Cell(row), c.opens.Name, c.closes.Cell(row), c.closes.Name, complaint))
}

// writtenWindow is a place's window, and where it stands.
type writtenWindow struct {
	calendar.Span
	place, row int
	columns    *windowColumns
}

// readWindows returns the windows of the stops and of the depots, which a layer of depots has itself.
func (t *task) readWindows() (written []writtenWindow, err error) {
	own, err := t.findWindows(t.stopColumns(), t.WindowField, t.WindowStartField, t.WindowEndField)
	if err != nil {
		return nil, err
	}
	var atDepots *windowColumns
	if t.in.Depots != nil {
		layer := t.columnsOf(ofDepots, t.in.Depots)
		ifThere := func(name string) string {
			if layer.named(name) == nil {
				return ""
			}
			return name
		}
		if atDepots, err = t.findWindows(layer, ifThere(t.WindowField), ifThere(t.WindowStartField), ifThere(t.WindowEndField)); err != nil {
			return nil, err
		}
	}
	for place := range t.places() {
		w := writtenWindow{place: place, row: t.row(place), columns: own}
		if at := w.row - t.in.OwnRows(); at >= 0 && at < t.in.Depots.Len() {
			w.row, w.columns = at, atDepots
		}
		if w.Span, err = w.columns.read(w.row); err != nil {
			return nil, err
		}
		if w.Span != (calendar.Span{}) {
			written = append(written, w)
		}
	}
	return written, nil
}

// placeWindows narrows the vehicles' hours to those of their depots, and then fills in the stops' windows.
func (t *task) placeWindows(times *calendar.Axis, written []writtenWindow) error {
	atDepots := map[int]calendar.Span{}
	for _, w := range written {
		if _, err := times.Place(w.Span); err != nil {
			return w.columns.bad(w.row, err)
		}
		if t.isDepot(w.place) {
			atDepots[w.place] = w.Span
		}
	}
	if overridden := t.in.Stated.Speed > 0 && t.Shift != ""; overridden {
		clear(atDepots)
	}
	if err := t.checkGuessedHours(times, written); err != nil {
		return err
	}
	if err := t.narrowHours(times, atDepots); err != nil {
		return err
	}
	shifts := t.allHours()
	if at := slices.IndexFunc(written, func(w writtenWindow) bool { return w.LooksSwapped() }); at >= 0 {
		t.warn("a window that ends before it starts lasts until the next day; the first is in %s", written[at].columns.in.Describe(written[at].row))
	}
	for _, w := range written {
		its := occurrencesOf(times, w.Span, shifts)
		if t.isDepot(w.place) {
			continue
		}
		if t.windows == nil {
			t.windows, t.recurring = slices.Repeat([]vrp.Window{calendar.Always}, t.places()), map[int]occurrences{}
		}
		t.windows[w.place] = its.best(shifts)
		if its.days > 1 {
			t.recurring[w.place] = its
		}
	}
	return nil
}

func (t *task) narrowHours(times *calendar.Axis, atDepots map[int]calendar.Span) error {
	for k := range t.vehicles {
		v := &t.vehicles[k]
		v.hours.Opens = max(v.hours.Opens, occurrencesOf(times, atDepots[v.start], v.hours).best(v.hours).Opens)
		if closes := occurrencesOf(times, atDepots[v.end], v.hours).best(v.hours).Closes; closes < v.hours.Closes {
			v.hours.Closes, v.cutShort = closes, true
		}
		if v.hours.Opens >= v.hours.Closes {
			return fault.Input("%s cannot leave before %s and has to be back by %s; see the shift and the windows of the depots",
				v.label(), phrase(t.clock, v.hours.Opens), phrase(t.clock, v.hours.Closes))
		}
	}
	return nil
}

// allHours returns the first start and the last end of any shift. If one has no end, that of another counts only
// where it lies on a later day.
func (t *task) allHours() vrp.Window {
	hours, endless := vrp.Window{Opens: vrp.Forever}, false
	for _, v := range t.vehicles {
		hours.Opens = min(hours.Opens, v.hours.Opens)
		if v.hours.Closes == vrp.Forever {
			endless = true
		} else {
			hours.Closes = max(hours.Closes, v.hours.Closes)
		}
	}
	if endless && hours.Closes <= day {
		hours.Closes = vrp.Forever
	}
	return hours
}
