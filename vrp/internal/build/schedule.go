package build

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// mostWindows bounds those of all places after their first, where equal lists count once.
const mostWindows = 10_000_000

// schedule is all that a job has on its axis of time.
type schedule struct {
	axis *calendar.Axis
	// spans are all that were written, and each one's blame says where.
	spans  []calendar.Span
	blames []func(complaint error) error
	// By place: the windows of its row and of its shipment, and its release.
	own, shipped, releases map[site.Place][]calendar.Span
	swapped                string // the first row with a window that looks so
}

func (s *schedule) note(spans []calendar.Span, blame func(error) error) {
	for _, span := range spans {
		s.spans, s.blames = append(s.spans, span), append(s.blames, blame)
	}
}

// windowRule puts shifts, breaks, windows and releases on one axis.
func windowRule() rule {
	return rule{
		options: map[vrp.Features]string{
			vrp.Windows: "window-field, window-start-field, window-end-field", vrp.LaterWindows: "window-field",
			vrp.Releases: "release-field",
		},
		implies: map[vrp.Features]vrp.Features{vrp.Windows: vrp.Shifts}, // from a depot's window
		steps:   steps{onStops: readSchedule, onTimes: placeWindows, onUnused: checkUnusedTimes},
		wordings: map[vrp.Reason]wording{
			vrp.TooLate: {heading: "comes too late to ", broken: wordLateness, obstacle: wordClosure},
			vrp.TooEarly: {broken: func(breach) string {
				return "has no timetable that waits for each release, and has time for each leg and service"
			}},
		},
	}
}

const neverOpen = "no window has room for it during the shifts"

func (b breach) lastWindow() vrp.Window {
	place := int(b.stops[b.at])
	return lastOf(b.Full.Fleet.WindowOf(place), b.Full.Fleet.LaterWindowsOf(place))
}

func (b breach) closing() string {
	if b.finishesInWindow {
		return "closes for its service at " + b.moment(b.lastWindow().Closes)
	}
	return "closes at " + b.moment(b.lastWindow().Closes)
}

func wordLateness(b breach) string {
	if b.lastWindow() == calendar.Never {
		return fmt.Sprintf("%s (%s)", b.nameAt(b.at+1), neverOpen)
	}
	return fmt.Sprintf("%s at %s (%s)", b.nameAt(b.at+1), b.moment(b.eval.Begin[b.at]), b.closing())
}

func wordClosure(b breach) string {
	whose := "its window"
	if len(b.stops) > 1 {
		whose = "the window at " + b.Places.Name(site.Place(b.stops[b.at]))
	}
	if b.lastWindow() == calendar.Never {
		return neverOpen
	}
	return fmt.Sprintf("%s %s, and a vehicle that leaves at %s arrives at %s",
		whose, b.closing(), b.moment(b.eval.Leave), b.moment(b.eval.Begin[b.at]))
}

// moment writes a time for a message.
func (m *Model) moment(at vrp.Time) string {
	if m.Clock.Style == result.Minutes {
		return "minute " + m.Clock.Format(calendar.InMinutes(at))
	}
	return m.Clock.Format(calendar.InMinutes(at))
}

func readSchedule(r *reader) error {
	if r.Clock == nil {
		return nil
	}
	s := &r.schedule
	for k := range r.vehicles {
		s.note(r.vehicles[k].shifts, r.vehicles[k].badShift)
	}
	shifts := len(s.spans)
	for k := range r.vehicles {
		for _, b := range r.vehicles[k].breaks {
			s.note(b.Within, func(complaint error) error { return r.vehicles[k].badBreak(b, complaint) })
		}
	}
	if err := cmp.Or(readWindows(r), readShipmentWindows(r), readReleases(r)); err != nil {
		return err
	}
	axis, blamed, err := calendar.NewAxis(s.spans, shifts)
	if err != nil {
		return s.blames[blamed](err)
	}
	if s.axis = axis; r.options.FirstDay != "" {
		if err := axis.BeginOn(r.options.FirstDay); err != nil {
			return fault.Input("option first-day: %q %w", r.options.FirstDay, err)
		}
	} else if axis.Style() != calendar.DateTimes && slices.ContainsFunc(s.spans, hasWeekdays) {
		r.warnings.Add("day 1 is taken for a Monday; the option first-day names another weekday, or a date")
	}
	r.Clock = newClock(axis)
	return inTurn(func() error { return placeShifts(r) }, r.checkGuessedHours, r.keepToDepots)
}

func hasWeekdays(s calendar.Span) bool { return s.On != 0 }

func newClock(times *calendar.Axis) *result.Clock {
	origin, zoned := times.Origin()
	return &result.Clock{Style: result.TimeStyle(times.Style()), Origin: origin, Zoned: zoned}
}

// keepToDepots narrows the shifts, unless the option overrides those of a benchmark file.
func (r *reader) keepToDepots() error {
	atDepots := r.schedule.own
	if r.places.In.Stated.Speed > 0 && r.options.Shift != "" {
		atDepots = nil
	}
	for k := range r.vehicles {
		v := &r.vehicles[k]
		if err := narrowShifts(r, v, atDepots[v.Start], atDepots[v.End]); err != nil {
			return err
		}
	}
	if r.schedule.swapped != "" {
		r.warnings.Add("a window that ends before it starts lasts until the next day; the first is in %s",
			r.schedule.swapped)
	}
	return nil
}

// checkGuessedHours refuses to take an order's window for the opening hours of the depot, where that shuts a stop out.
func (r *reader) checkGuessedHours() error {
	s := &r.schedule
	if s.own[r.Depot] == nil || !r.isGuessedDepot(r.Depot) {
		return nil
	}
	shifts := allShifts(r.vehicles)
	hours, _ := s.axis.Openings(s.own[r.Depot], shifts) // too many are refused later
	for place := range r.places.Stops(r.Depots) {
		its, _ := s.axis.Openings(s.own[place], shifts)
		lasts := func(w vrp.Window) bool { return w.Opens < w.Closes || slices.Contains(its, w) }
		if s.own[place] != nil && its != nil && !slices.ContainsFunc(calendar.Common(hours, its), lasts) {
			return r.errGuessedDepot("a window outside which " + r.places.Name(place) + " is to be served")
		}
	}
	return nil
}

// placeWindows fills in the windows and the releases of the stops, once their service times are known.
func placeWindows(r *reader) error {
	s, f, hours := &r.schedule, &r.byPlace, allShifts(r.vehicles)
	r.finishesInWindow = r.options.FinishInWindow
	lists, count := map[string][]vrp.Window{}, 0
	for place := range r.places.Stops(r.Depots) {
		if release := s.releases[place]; release != nil {
			openings, _ := s.axis.Openings(release, hours) // one moment does not recur
			setAt(&f.Release, r.places, place, openings[0].Opens, 0)
		}
		if s.own[place] == nil && s.shipped[place] == nil {
			continue
		}
		openings, err := r.openingsOf(place, hours)
		if err != nil {
			return fault.Input("%s: its window %w", r.places.Describe(place), err)
		}
		first, later := firstAndLater(openings)
		if setAt(&f.Windows, r.places, place, first, calendar.Always); later == nil {
			continue
		}
		key, _ := binary.Append(nil, binary.LittleEndian, later) // of a fixed size
		if lists[string(key)] == nil {
			lists[string(key)] = later
			count += len(later)
		}
		if count > mostWindows {
			return fault.TooLarge("the stops have over %d different windows; plan for fewer days", mostWindows)
		}
		setAt(&f.LaterWindows, r.places, place, lists[string(key)], nil)
	}
	return nil
}

// setAt gives a place its value, and on the first call all others the usual one.
func setAt[T any](byPlace *[]T, places *site.Places, place site.Place, value, usual T) {
	if *byPlace == nil {
		*byPlace = slices.Repeat([]T{usual}, places.Len())
	}
	(*byPlace)[place] = value
}

// openingsOf returns when a place's service may begin.
func (r *reader) openingsOf(place site.Place, hours vrp.Window) (openings []vrp.Window, err error) {
	s := &r.schedule
	shipped, errShipped := s.axis.Openings(s.shipped[place], hours)
	if s.shipped[place] != nil && shipped != nil && hours.Closes == vrp.Forever { // which may lie on a later day
		hours.Closes = min(shipped[len(shipped)-1].Opens, calendar.MostDays*calendar.DaySteps) + calendar.DaySteps
	}
	if openings, err = s.axis.Openings(s.own[place], hours); s.shipped[place] != nil {
		openings = calendar.Common(openings, shipped)
	}
	for k := range openings {
		if r.finishesInWindow && openings[k].Closes < vrp.Forever {
			openings[k].Closes -= r.byPlace.ServiceOf(int(place))
		}
	}
	return slices.DeleteFunc(openings, func(w vrp.Window) bool { return w.Closes < w.Opens }), cmp.Or(err, errShipped)
}

func checkUnusedTimes(r *reader) error {
	const what = "times that the plan would not keep to"
	if r.Clock == nil {
		return r.columns.Shipments.Refuse(ledger.HoldsTimes, what, "give the option speed")
	}
	return cmp.Or(
		r.columns.Stops.Refuse(ledger.HoldsTimes, what, "name what to use with the option window-field, "+
			"window-start-field, window-end-field or service-field"),
		r.columns.Shipments.Refuse(ledger.HoldsTimes, what, "name them pickup_window, delivery_window or max_ride"),
		r.columns.Depots.Refuse(ledger.HoldsTimes, what,
			"a depot's hours are in the column window, or in window_start and "+
				"window_end"),
		r.columns.Refuel.Refuse(ledger.HoldsTimes, what,
			"a field is always open, and the time of a landing is in the column refuel_time"))
}
