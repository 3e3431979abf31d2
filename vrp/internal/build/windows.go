package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/daily"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// windowRule has the vehicles' shifts and the places' windows, which lie on one axis.
func windowRule() rule {
	return rule{
		options: map[vrp.Features]string{
			vrp.Windows: "window-field, window-start-field, window-end-field", vrp.Shifts: "shift",
		},
		implies: map[vrp.Features]vrp.Features{vrp.Windows: vrp.Shifts}, // from a depot's window
		steps:   steps{onOptions: readShiftOption, onStops: readSchedule, onUnused: checkUnusedTimes},
		fleetColumns: []fleetColumn{
			shiftColumn(column.Shift, "shift", func(s *calendar.Span, c cell) (err error) {
				*s, err = c.times.ParseShift(c.text)
				return err
			}),
			shiftColumn(column.ShiftStart, "shift start", func(s *calendar.Span, c cell) (err error) {
				s.Opens, err = c.times.ParseMoment(c.text)
				return err
			}),
			shiftColumn(column.ShiftEnd, "shift end", func(s *calendar.Span, c cell) (err error) {
				s.Closes, err = c.times.ParseMoment(c.text)
				return err
			}),
		},
		wordings: windowWordings,
	}
}

var windowWordings = map[vrp.Reason]wording{
	vrp.TooLate: {
		heading: "comes too late to ",
		broken: func(b breach) string {
			return fmt.Sprintf("%s at %s (closes at %s)",
				b.nameAt(b.at+1), b.moment(b.eval.Arrive[b.at]), b.windowEnd())
		},
		obstacle: func(b breach) string {
			return fmt.Sprintf("its window closes at %s, and a vehicle that leaves at %s arrives at %s",
				b.windowEnd(), b.moment(b.eval.Leave), b.moment(b.eval.Arrive[0]))
		},
	},
	vrp.PastShift: {
		broken: func(b breach) string {
			return fmt.Sprintf("ends at %s, but its shift ends at %s", b.moment(b.eval.Return), b.shiftEnd())
		},
		obstacle: func(b breach) string {
			return fmt.Sprintf("the route would end at %s, and the shift ends at %s",
				b.moment(b.eval.Return), b.shiftEnd())
		},
	},
}

// moment writes a time for a message.
func (m *Model) moment(at vrp.Time) string {
	if m.Clock.Style == result.Minutes {
		return "minute " + m.Clock.Format(calendar.InMinutes(at))
	}
	return m.Clock.Format(calendar.InMinutes(at))
}

func (b breach) windowEnd() string { return b.moment(b.Full.Fleet.Windows[b.stops[b.at]].Closes) }

// shiftEnd says when a shift ends, and why if the cause is a depot's window.
func (b breach) shiftEnd() string {
	end := b.moment(b.group.spec.Shift.Closes)
	if b.group.rows[0].cutShort {
		end += ", when the window of " + b.Places.Name(b.group.End) + " closes"
	}
	return end
}

func shiftColumn(heading column.Heading, role string, read func(*calendar.Span, cell) error) fleetColumn {
	return fleetColumn{heading: heading, role: role, option: "shift", read: func(v *vehicle, c cell) error {
		v.hasOwnShift = true
		return read(&v.shift, c)
	}}
}

func (v *vehicle) badShift(complaint error) error {
	if !v.hasOwnShift {
		return fault.Input("option shift: it %w", complaint)
	}
	return fault.Input("fleet: %s: the shift %w", v.where, complaint)
}
func readShiftOption(r *reader) (err error) {
	r.usual.spec.Shift = calendar.Always
	if r.usual.shift, err = r.reading(0).ParseShift(r.options.Shift); err != nil {
		return r.usual.badShift(err)
	}
	return nil
}

func readSchedule(r *reader) error {
	if r.Clock == nil {
		return nil
	}
	written, err := readWindows(r)
	if err != nil {
		return err
	}
	var spans []calendar.Span
	for _, v := range r.vehicles {
		spans = append(spans, v.shift)
	}
	for _, w := range written {
		spans = append(spans, w.Span)
	}
	shifts := len(r.vehicles)
	times, at, err := calendar.NewAxis(spans, shifts)
	switch {
	case err != nil && at < shifts:
		return r.vehicles[at].badShift(err)
	case err != nil:
		return written[at-shifts].bad(err)
	}
	r.Clock = newClock(times)
	for k := range r.vehicles {
		v := &r.vehicles[k]
		v.spec.Shift, _ = times.Place(v.shift) // NewAxis has placed all
	}
	return placeWindows(r, times, written)
}

func newClock(times *calendar.Axis) *result.Clock {
	origin, zoned := times.Origin()
	return &result.Clock{Style: result.TimeStyle(times.Style()), Origin: origin, Zoned: zoned}
}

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

// findWindows takes the columns that the options name, which a layer of depots need not have.
func findWindows(r *reader, table *ledger.Table) (*windowColumns, error) {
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
	case c.whole.Column != nil:
		c.opens.Column, c.closes.Column = nil, nil
	}
	table.Take(c.whole.Column, "window")
	table.Take(c.opens.Column, "window start")
	table.Take(c.closes.Column, "window end")
	return c, cmp.Or(errWhole, errOpens, errCloses)
}

// writtenWindow is a place's window, and where it stands.
type writtenWindow struct {
	calendar.Span
	*windowColumns
	place site.Place
	row   int
}

func (w *writtenWindow) read() (err error) {
	if w.whole.Column != nil {
		w.Span, _, err = w.whole.reading.ParseSpan(w.whole.Value(w.row))
		return w.badCell(w.whole, err)
	}
	var errCloses error
	w.Opens, err = w.opens.reading.ParseMoment(w.opens.Value(w.row))
	w.Closes, errCloses = w.closes.reading.ParseMoment(w.closes.Value(w.row))
	return cmp.Or(w.badCell(w.opens, err), w.badCell(w.closes, errCloses))
}

// badCell returns nil without a complaint.
func (w *writtenWindow) badCell(c timeColumn, complaint error) error {
	if complaint == nil {
		return nil
	}
	if ledger.HasOnlyWords(c.Column) || c.isGuessed {
		complaint = fmt.Errorf("%w, or set the column aside with the option ignore", complaint)
	}
	return w.table.Blame(w.table.BadCell(c.Column, w.row, complaint))
}

func (w *writtenWindow) bad(complaint error) error {
	switch {
	case w.whole.Column != nil:
		return w.badCell(w.whole, complaint)
	case w.closes.Value(w.row) == "":
		return w.badCell(w.opens, complaint)
	case w.opens.Value(w.row) == "":
		return w.badCell(w.closes, complaint)
	}
	return w.table.Blame(fault.Input("%s: the window from %q in column %q to %q in column %q %w",
		w.table.Describe(w.row), w.opens.Cell(w.row), w.opens.Name, w.closes.Cell(w.row), w.closes.Name, complaint))
}

// readWindows returns the windows of the stops and of the depots, which a layer of depots has itself.
func readWindows(r *reader) (written []writtenWindow, err error) {
	var atDepots *windowColumns
	own, err := findWindows(r, r.columns.Stops)
	if err == nil && r.columns.Depots != nil {
		atDepots, err = findWindows(r, r.columns.Depots)
	}
	for place := site.Place(0); err == nil && int(place) < r.places.Len(); place++ {
		w := writtenWindow{windowColumns: own, place: place, row: r.places.Row(place)}
		if at := w.row - r.places.In.OwnRows(); at >= 0 && at < r.places.In.Depots.Len() {
			w.windowColumns, w.row = atDepots, at
		}
		if err = w.read(); w.Span != (calendar.Span{}) {
			written = append(written, w)
		}
	}
	return written, err
}

// placeWindows narrows the vehicles' shifts to the windows of their depots, and then fills in those of the stops.
func placeWindows(r *reader, times *calendar.Axis, written []writtenWindow) error {
	atDepots, isOverridden := map[site.Place]calendar.Span{}, r.places.In.Stated.Speed > 0 && r.options.Shift != ""
	for _, w := range written {
		if r.Depots.Has(w.place) && !isOverridden {
			atDepots[w.place] = w.Span
		}
	}
	if err := cmp.Or(checkGuessedHours(r, times, written), narrowShifts(r.Model, times, atDepots)); err != nil {
		return err
	}
	if at := slices.IndexFunc(written, func(w writtenWindow) bool { return w.LooksSwapped() }); at >= 0 {
		r.warnings.Add("a window that ends before it starts lasts until the next day; the first is in %s",
			written[at].table.Describe(written[at].row))
	}
	shifts := allShifts(r.vehicles)
	for _, w := range written {
		if r.Depots.Has(w.place) {
			continue
		}
		if r.byPlace.Windows == nil {
			r.byPlace.Windows = slices.Repeat([]vrp.Window{calendar.Always}, r.places.Len())
			r.Recurring = daily.Windows{}
		}
		its := daily.Of(times, w.Span, shifts)
		r.byPlace.Windows[w.place] = its.Best(shifts)
		if its.Recurs() {
			r.Recurring[int(w.place)] = its
		}
	}
	return nil
}

// checkGuessedHours refuses to take an order's window for the opening hours of the depot, where that shuts a stop out.
func checkGuessedHours(r *reader, times *calendar.Axis, written []writtenWindow) error {
	at := slices.IndexFunc(written, func(w writtenWindow) bool { return r.isGuessedDepot(w.place) })
	if at < 0 {
		return nil
	}
	hours := bestDuring(times, written[at].Span, allShifts(r.vehicles))
	for _, w := range written {
		its := bestDuring(times, w.Span, hours)
		if !r.Depots.Has(w.place) && (its.Opens >= hours.Closes || its.Closes <= hours.Opens) {
			return r.errGuessedDepot("a window outside which " + r.places.Name(w.place) + " is to be served")
		}
	}
	return nil
}

func bestDuring(times *calendar.Axis, s calendar.Span, shifts vrp.Window) vrp.Window {
	return daily.Of(times, s, shifts).Best(shifts)
}

func narrowShifts(m *Model, times *calendar.Axis, atDepots map[site.Place]calendar.Span) error {
	for k := range m.vehicles {
		v, shift := &m.vehicles[k], &m.vehicles[k].spec.Shift
		shift.Opens = max(shift.Opens, bestDuring(times, atDepots[v.Start], *shift).Opens)
		closes := bestDuring(times, atDepots[v.End], *shift).Closes
		v.cutShort = closes < shift.Closes
		shift.Closes = min(shift.Closes, closes)
		if shift.Opens >= shift.Closes {
			return fault.Input("%s cannot leave before %s and has to be back by %s; "+
				"see the shift and the windows of the depots", v.label(), m.moment(shift.Opens), m.moment(shift.Closes))
		}
	}
	return nil
}

// allShifts returns the first start and the last end of any shift. If one has no end, that of another counts only
// where it lies on a later day.
func allShifts(vehicles []vehicle) vrp.Window {
	hours, endless := vrp.Window{Opens: vrp.Forever}, false
	for _, v := range vehicles {
		hours.Opens = min(hours.Opens, v.spec.Shift.Opens)
		if v.spec.Shift.Closes == vrp.Forever {
			endless = true
		} else {
			hours.Closes = max(hours.Closes, v.spec.Shift.Closes)
		}
	}
	if endless && hours.Closes <= daily.Day {
		hours.Closes = vrp.Forever
	}
	return hours
}

func checkUnusedTimes(r *reader) error {
	if r.Clock == nil {
		return nil
	}
	isSecond := func(c *input.Column) bool { return column.IsSecondWindow(c.Name) && ledger.HoldsTimes(c) }
	refuse := func(table *ledger.Table, advice string) error {
		return cmp.Or(
			table.Refuse(isSecond, "a second window, which geotour cannot plan with", "keep one window in each row"),
			table.Refuse(ledger.HoldsTimes, "times that the plan would not keep to", advice))
	}
	return cmp.Or(
		refuse(r.columns.Stops,
			"name what to use with the option window-field, window-start-field, window-end-field or service-field"),
		refuse(r.columns.Depots, "a depot has one window, in the column window or in window_start and window_end"),
		refuse(r.columns.Refuel, "a field is always open, and the time of a landing is in the column refuel_time"))
}
