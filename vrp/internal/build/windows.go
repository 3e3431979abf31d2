package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/site"
)

// timeColumn is a column of times, which may be nil, and how its plain numbers are read.
type timeColumn struct {
	*input.Column
	reading calendar.Reading
	// isGuessed says that its name may also mean something else than a window.
	isGuessed bool
}

// windowColumns are where a table has its windows: in one column, or in one for each end.
type windowColumns struct {
	table                *ledger.Table
	whole, opens, closes timeColumn
}

// surestWindows are the names under which even a lone number is a window.
var surestWindows = []string{"window", "timewindow", "tw"}

// pickTimes passes over a column that only has the name, such as open with yes and no.
func pickTimes(r *reader, table *ledger.Table, h column.Heading, option, name string) (timeColumn, error) {
	c, unit, err := table.Pick(h, option, name)
	if c == nil || name != "" {
		return timeColumn{Column: c, reading: r.reading(unit)}, err
	}
	cells, folded := ledger.Sample(c), column.Fold(c.Name)
	holdsNumbers := ledger.All(cells, calendar.IsPlainNumber) && !slices.Contains(surestWindows, folded)
	if ledger.All(cells, ledger.IsYesOrNo) || column.Window.Fits(c.Name) && (option != "window-field" || holdsNumbers) {
		return timeColumn{}, nil
	}
	return timeColumn{Column: c, reading: r.reading(unit), isGuessed: !strings.Contains(folded, "window")}, nil
}

// findWindows takes the columns that the options name, which a layer of depots need not have, and then those of
// further windows.
func findWindows(r *reader, table *ledger.Table) ([]*windowColumns, error) {
	ifThere := func(name string) string {
		if table == r.columns.Depots && table.Named(name) == nil {
			return ""
		}
		return name
	}
	o, c := r.options, &windowColumns{table: table}
	whole, opens, closes := ifThere(o.WindowField), ifThere(o.WindowStartField), ifThere(o.WindowEndField)
	var errWhole, errOpens, errCloses error
	c.whole, errWhole = pickTimes(r, table, column.Window, "window-field", whole)
	c.opens, errOpens = pickTimes(r, table, column.Opens, "window-start-field", opens)
	c.closes, errCloses = pickTimes(r, table, column.Closes, "window-end-field", closes)
	switch {
	case whole != "" && opens+closes != "":
		return nil, fault.Input("option window-field: give either that, or window-start-field and window-end-field")
	case opens+closes != "":
		c.whole.Column = nil
	}
	c.take("window")
	return append([]*windowColumns{c}, findLaterWindows(r, table)...), cmp.Or(errWhole, errOpens, errCloses)
}

func findLaterWindows(r *reader, table *ledger.Table) (all []*windowColumns) {
	byNumber := map[string]*windowColumns{}
	for _, c := range table.Unused(func(c *input.Column) bool { return column.IsLaterWindow(c.Name) }) {
		number, rest := column.LaterWindow(c.Name)
		if byNumber[number] == nil {
			byNumber[number] = &windowColumns{table: table}
			all = append(all, byNumber[number])
		}
		switch w := byNumber[number]; {
		case column.Opens.Fits(rest):
			w.opens = timeColumn{Column: c, reading: r.reading(column.Opens.UnitOf(rest))}
		case column.Closes.Fits(rest):
			w.closes = timeColumn{Column: c, reading: r.reading(column.Closes.UnitOf(rest))}
		default:
			w.whole = timeColumn{Column: c, reading: r.reading(column.Window.UnitOf(rest))}
		}
	}
	for _, w := range all {
		w.take("window")
	}
	return all
}

// take books the column of whole windows if there is one, and else those of their ends.
func (w *windowColumns) take(role string) {
	if w.whole.Column != nil {
		w.opens.Column, w.closes.Column = nil, nil
	}
	w.table.Take(w.whole.Column, role)
	w.table.Take(w.opens.Column, role+" start")
	w.table.Take(w.closes.Column, role+" end")
}

func (w *windowColumns) read(row int) ([]calendar.Span, error) {
	if w.whole.Column != nil {
		spans, err := w.whole.reading.ParseWindows(w.whole.Value(row))
		return spans, w.badCell(w.whole, row, err)
	}
	opens, errOpens := w.opens.reading.ParseMoment(w.opens.Value(row))
	closes, errCloses := w.closes.reading.ParseMoment(w.closes.Value(row))
	return calendar.Span{Opens: opens, Closes: closes}.AsList(),
		cmp.Or(w.badCell(w.opens, row, errOpens), w.badCell(w.closes, row, errCloses))
}

// badCell returns nil without a complaint.
func (w *windowColumns) badCell(c timeColumn, row int, complaint error) error {
	if complaint == nil {
		return nil
	}
	if ledger.HasOnlyWords(c.Column) || c.isGuessed {
		complaint = fmt.Errorf("%w, or set the column aside with the option ignore", complaint)
	}
	return w.table.Blame(w.table.BadCell(c.Column, row, complaint))
}

func (w *windowColumns) bad(row int, complaint error) error {
	switch {
	case w.whole.Column != nil:
		return w.badCell(w.whole, row, complaint)
	case w.closes.Value(row) == "":
		return w.badCell(w.opens, row, complaint)
	case w.opens.Value(row) == "":
		return w.badCell(w.closes, row, complaint)
	}
	return w.table.Blame(fault.Input("%s: the window from %q in column %q to %q in column %q %w",
		w.table.Describe(row), w.opens.Cell(row), w.opens.Name, w.closes.Cell(row), w.closes.Name, complaint))
}

// readRow notes the spans that a row has in some columns, and gives them to a place.
func (s *schedule) readRow(to map[site.Place][]calendar.Span, place site.Place, row int, from ...*windowColumns) error {
	for _, w := range from {
		spans, err := w.read(row)
		if err != nil {
			return err
		}
		if spans == nil {
			continue
		}
		s.note(spans, func(complaint error) error { return w.bad(row, complaint) })
		to[place] = append(to[place], spans...)
		if s.swapped == "" && slices.ContainsFunc(spans, calendar.Span.LooksSwapped) {
			s.swapped = w.table.Describe(row)
		}
	}
	return nil
}

// readWindows reads those of the stops and of the depots, which a layer of depots has itself.
func readWindows(r *reader) error {
	var atDepots []*windowColumns
	s := &r.schedule
	s.own = map[site.Place][]calendar.Span{}
	own, err := findWindows(r, r.columns.Stops)
	if err == nil && r.columns.Depots != nil {
		atDepots, err = findWindows(r, r.columns.Depots)
	}
	for place := site.Place(0); err == nil && int(place) < r.places.Len(); place++ {
		columns, row := own, r.places.Row(place)
		if at := row - r.places.In.OwnRows(); at >= 0 && at < r.places.In.Depots.Len() {
			columns, row = atDepots, at
		}
		err = s.readRow(s.own, place, row, columns...)
	}
	if slices.ContainsFunc(r.vehicles, func(v vehicle) bool { return v.days > 1 }) {
		for _, spans := range s.own {
			for k := range spans {
				spans[k] = spans[k].Daily()
			}
		}
	}
	return err
}

func readShipmentWindows(r *reader) (err error) {
	s, table := &r.schedule, r.columns.Shipments
	if table == nil {
		return nil
	}
	find := func(h column.Heading) timeColumn {
		c, unit := table.Find(h)
		return timeColumn{Column: c, reading: r.reading(unit)}
	}
	pickups := &windowColumns{
		table: table, whole: find(column.PickupWindow),
		opens: find(column.PickupOpens), closes: find(column.PickupCloses),
	}
	deliveries := &windowColumns{
		table: table, whole: find(column.DeliveryWindow),
		opens: find(column.DeliveryOpens), closes: find(column.DeliveryCloses),
	}
	pickups.take("pickup window")
	deliveries.take("delivery window")
	s.shipped = map[site.Place][]calendar.Span{}
	for _, row := range r.carried {
		pickup := r.Shipments[row].Pickup
		err = cmp.Or(err, s.readRow(s.shipped, pickup, row, pickups), s.readRow(s.shipped, pickup+1, row, deliveries))
	}
	return err
}

func readReleases(r *reader) error {
	s, stops := &r.schedule, r.columns.Stops
	c, err := pickTimes(r, stops, column.Release, "release-field", r.options.ReleaseField)
	if c.Column == nil {
		return err
	}
	stops.Take(c.Column, "release")
	s.releases = map[site.Place][]calendar.Span{}
	for place, row := range r.places.Stops(r.Depots) {
		if place < r.places.FirstEnd() {
			err = cmp.Or(err, s.readRow(s.releases, place, row, &windowColumns{table: stops, opens: c}))
		}
	}
	return err
}
