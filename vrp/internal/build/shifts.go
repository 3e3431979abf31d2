package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/option"
)

// shiftRule has the hours and the days on which vehicles work. The windowRule puts them on its axis.
func shiftRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Shifts: "shift", vrp.Days: "days"},
		implies: map[vrp.Features]vrp.Features{vrp.Days: vrp.Shifts | vrp.LaterWindows},
		steps:   steps{onOptions: readShiftOptions},
		fleetColumns: []fleetColumn{
			{heading: column.Shift, role: "shift", option: "shift", read: func(v *vehicle, c cell) (err error) {
				v.hasOwnShift = true
				v.shifts, err = c.times.ParseShifts(c.text)
				return err
			}},
			shiftEndColumn(column.ShiftStart, "shift start", func(s *calendar.Span, m calendar.Moment) { s.Opens = m }),
			shiftEndColumn(column.ShiftEnd, "shift end", func(s *calendar.Span, m calendar.Moment) { s.Closes = m }),
			{heading: column.Days, role: "days", option: "days", read: func(v *vehicle, c cell) (err error) {
				v.days, err = c.count(1)
				return cmp.Or(err, checkDays(v.days))
			}},
			{heading: column.Overnight, role: "overnight", option: "overnight", read: func(v *vehicle, c cell) error {
				v.overnight = option.Overnight(strings.ToLower(c.text))
				if v.overnight != option.Anywhere && v.overnight != option.AtDepot {
					return errors.New("is neither anywhere nor depot")
				}
				return nil
			}},
		},
		finish: startLaterDaysEarly,
		wordings: map[vrp.Reason]wording{vrp.PastShift: {
			broken: func(b breach) string {
				return fmt.Sprintf("ends at %s, but its %s", b.moment(b.today().End), b.shiftEnd())
			},
			obstacle: func(b breach) string {
				return cmp.Or(b.legOverDay(),
					fmt.Sprintf("the route would end at %s, and the %s", b.moment(b.today().End), b.shiftEnd()))
			},
		}},
	}
}

// legOverDay names a leg that is longer than each of several shifts, or returns "".
func (b breach) legOverDay() string {
	v := b.vehicle()
	if v.LaterShifts == nil || b.eval.Depart == nil {
		return ""
	}
	longest := v.Shift.Closes - v.Shift.Opens
	for _, shift := range v.LaterShifts {
		longest = max(longest, shift.Closes-shift.Opens)
	}
	for leg, arrive := range append(slices.Clone(b.eval.Arrive), b.eval.Return) {
		taken := arrive - b.eval.Depart[leg]
		if taken > longest && b.eval.Legs[leg] > 0 && b.eval.LandingsOn(leg) == nil {
			return fmt.Sprintf("the way from %s to %s takes %s minutes, which is more than a day's shift",
				b.nameAt(leg), b.nameAt(leg+1), say.Rounded(calendar.InMinutes(taken)))
		}
	}
	return ""
}

// shiftEnd says when the last shift ends, and why if the cause is a depot's window.
func (b breach) shiftEnd() string {
	end := "shift ends at " + b.moment(lastOf(b.vehicle().Shift, b.vehicle().LaterShifts).Closes)
	if b.vehicle().LaterShifts != nil {
		end = "last " + end
	}
	if b.group.rows[0].cutShort {
		end += ", when the window of " + b.Places.Name(b.group.End) + " closes"
	}
	return end
}

func lastOf(first vrp.Window, later []vrp.Window) vrp.Window {
	if later == nil {
		return first
	}
	return later[len(later)-1]
}

func shiftEndColumn(heading column.Heading, role string, set func(*calendar.Span, calendar.Moment)) fleetColumn {
	return fleetColumn{heading: heading, role: role, option: "shift", read: func(v *vehicle, c cell) error {
		moment, err := c.times.ParseMoment(c.text)
		v.hasOwnShift = true
		v.shifts = append(slices.Clone(v.shifts), make([]calendar.Span, max(1-len(v.shifts), 0))...)
		for k := range v.shifts {
			set(&v.shifts[k], moment)
		}
		return err
	}}
}

func checkDays(days int) error {
	if days > calendar.MostDays {
		return fmt.Errorf("is over the limit of %d", calendar.MostDays)
	}
	return nil
}

func (v *vehicle) badShift(complaint error) error {
	if !v.hasOwnShift {
		return fault.Input("option shift: it %w", complaint)
	}
	return fault.Input("fleet: %s: the shift %w", v.where, complaint)
}

func readShiftOptions(r *reader) (err error) {
	v := &r.usual
	v.spec.Shift, v.days, v.overnight = calendar.Always, max(r.options.Days, 1), r.options.Overnight
	if err := checkDays(v.days); err != nil {
		return fault.Input("option days: %d %w", v.days, err)
	}
	if v.shifts, err = r.reading(0).ParseShifts(r.options.Shift); err != nil {
		return v.badShift(err)
	}
	return nil
}

// placeShifts fills in the vehicles' hours, which the depots have yet to narrow.
func placeShifts(r *reader) (err error) {
	for k := range r.vehicles {
		v := &r.vehicles[k]
		if v.hours, err = r.schedule.axis.Shifts(v.shifts, v.days); err != nil {
			return v.badShift(err)
		}
		v.spec.Shift, v.spec.LaterShifts = firstAndLater(v.hours)
	}
	return nil
}

func firstAndLater(windows []vrp.Window) (first vrp.Window, later []vrp.Window) {
	switch len(windows) {
	case 0:
		return calendar.Never, nil
	case 1:
		return windows[0], nil
	}
	return windows[0], windows[1:]
}

// narrowShifts keeps each within one opening of the vehicle's ends, and drops those that have none.
func narrowShifts(r *reader, v *vehicle, atStart, atEnd []calendar.Span) error {
	var kept, away []vrp.Window
	var shift vrp.Window
	for _, whole := range v.hours {
		shift = whole
		start, errStart := r.schedule.bestDuring(atStart, shift)
		shift.Opens = max(shift.Opens, start.Opens)
		end, errEnd := r.schedule.bestDuring(atEnd, shift)
		if err := cmp.Or(errStart, errEnd); err != nil {
			return v.badShift(err)
		}
		v.cutShort = end.Closes < shift.Closes
		if shift.Closes = min(shift.Closes, end.Closes); shift.Opens < shift.Closes && start != calendar.Never {
			kept = append(kept, shift)
			away = append(away, vrp.Window{Opens: whole.Opens, Closes: shift.Closes})
		}
	}
	v.spec.Shift, v.spec.LaterShifts = firstAndLater(kept)
	v.spec.NightsAtDepot = v.overnight == option.AtDepot && len(kept) > 1
	switch {
	case kept == nil && shift.Opens >= shift.Closes && shift.Closes >= 0:
		return fault.Input("%s cannot leave before %s and has to be back by %s; "+
			"see the shift and the windows of the depots", v.label(), r.moment(shift.Opens), r.moment(shift.Closes))
	case kept == nil:
		return fault.Input("%s has no shift on a day on which its depot is open; "+
			"see the options days and first-day", v.label())
	case !slices.Equal(kept[1:], away[1:]):
		v.shiftsAway = away[1:]
	}
	return nil
}

// bestDuring returns the opening that lasts the longest during a shift, or the first if that has only a start.
func (s *schedule) bestDuring(spans []calendar.Span, shift vrp.Window) (vrp.Window, error) {
	openings, err := s.axis.Openings(spans, shift)
	if len(openings) == 0 {
		return calendar.Never, err
	}
	if shift.Closes == vrp.Forever && shift.Opens > 0 {
		return openings[0], nil
	}
	if length := shift.Closes - shift.Opens; len(openings) > 1 && length > calendar.DaySteps && length < vrp.Forever {
		return shift, errors.New("lasts over several openings of the depot, and a route keeps within one; " +
			"give the hours of one day as the shift, and their number by the option days")
	}
	overlap := func(w vrp.Window) vrp.Time { return min(w.Closes, shift.Closes) - max(w.Opens, shift.Opens) }
	return slices.MaxFunc(openings, func(a, b vrp.Window) int { return cmp.Compare(overlap(a), overlap(b)) }), nil
}

// startLaterDaysEarly lets a vehicle work in the mornings before its depot opens, if no stop keeps it from
// leaving on the first day. It then has to.
func startLaterDaysEarly(p *Problem) error {
	for k, g := range p.Groups {
		v := &p.Full.Fleet.Vehicles[k]
		if g.shiftsAway == nil || v.MayReload() || p.Features.Has(vrp.Rides|vrp.Releases) {
			continue
		}
		v.LaterShifts = g.shiftsAway
		mayLeave, never := true, func(_, _ geo.Cost) bool { return false }
		for place := range p.Places.Stops(p.Depots) {
			if p.Full.EvaluateIf(k, []int32{int32(place)}, never).Leave > v.Shift.Closes {
				v.LaterShifts, mayLeave = g.spec.LaterShifts, false
				break
			}
		}
		v.LeavesOnFirstDay = mayLeave
	}
	return nil
}

// DayAt returns the day, from 1, of the shift that a group is in at some time. It is 0 if the job has one day.
func (p *Problem) DayAt(group int, at vrp.Time) int {
	if !p.Features.Has(vrp.Days) {
		return 0
	}
	v := &p.Full.Fleet.Vehicles[group]
	shift := v.Shift
	for k := 0; k < len(v.LaterShifts) && v.LaterShifts[k].Opens <= at; k++ {
		shift = v.LaterShifts[k]
	}
	return int(shift.Opens/calendar.DaySteps) + 1
}

// allShifts returns the first start and the last end of any shift. If one has no end, that of another counts only
// where it lies on a later day.
func allShifts(vehicles []vehicle) vrp.Window {
	hours, endless := vrp.Window{Opens: vrp.Forever}, false
	for _, v := range vehicles {
		hours.Opens = min(hours.Opens, v.spec.Shift.Opens)
		if closes := lastOf(v.spec.Shift, v.spec.LaterShifts).Closes; closes == vrp.Forever {
			endless = true
		} else {
			hours.Closes = max(hours.Closes, closes)
		}
	}
	if endless && hours.Closes <= calendar.DaySteps {
		hours.Closes = vrp.Forever
	}
	return hours
}
