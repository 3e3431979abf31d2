package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
)

func breakRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Breaks: "break"},
		steps:   steps{onOptions: readBreakOption, onTimes: placeAllBreaks},
		fleetColumns: []fleetColumn{{heading: column.Break, role: "break", option: "break",
			read: func(v *vehicle, c cell) (err error) {
				v.hasOwnBreaks = true
				v.breaks, err = c.times.ParseBreaks(c.text, c.minutes)
				return err
			}}},
		wordings: map[vrp.Reason]wording{vrp.NoBreak: {
			heading:  "has no place for a break that is due: ",
			broken:   func(b breach) string { return "from " + b.nameAt(b.at) + " on" },
			obstacle: func(b breach) string { return b.way() + " has no place for a break that is due" },
		}},
	}
}

func readBreakOption(r *reader) (err error) {
	if r.usual.breaks, err = r.reading(0).ParseBreaks(r.options.Break, r.durationUnit(0)); err != nil {
		return fault.Input("option break: %q %w", r.options.Break, err)
	}
	return nil
}

func (v *vehicle) badBreak(b calendar.Break, complaint error) error {
	if v.where == "" {
		return fault.Input("option break: %q %w", b.Text, complaint)
	}
	return fault.Input("fleet: %s: the break %q %w", v.where, b.Text, complaint)
}

func placeAllBreaks(r *reader) error {
	in := r.places.In
	for k := range r.vehicles {
		v := &r.vehicles[k]
		for _, b := range v.breaks {
			if err := v.addBreak(r.schedule.axis, b); err != nil {
				return v.badBreak(b, err)
			}
		}
		slices.SortStableFunc(v.spec.Breaks, func(a, b vrp.Break) int {
			return cmp.Compare(a.Start.Opens, b.Start.Opens)
		})
		slices.SortStableFunc(v.spec.DrivingLimits, func(a, b vrp.DrivingLimit) int {
			return cmp.Compare(b.Break, a.Break)
		})
		v.spec.BreaksEnRoute = v.breaks != nil && (in.Roads != nil || in.Table != nil && r.options.LegRange == 0)
	}
	return nil
}

func (v *vehicle) addBreak(axis *calendar.Axis, b calendar.Break) error {
	if !slices.ContainsFunc(v.hours, func(shift vrp.Window) bool { return shift.Closes-shift.Opens > b.Duration }) {
		return errors.New("is longer than the shift")
	}
	if b.Driving > 0 {
		if len(v.spec.DrivingLimits) == vrp.MaxDrivingLimits {
			return fmt.Errorf("is one too many; a vehicle has %d breaks after driving at most", vrp.MaxDrivingLimits)
		}
		v.spec.DrivingLimits = append(v.spec.DrivingLimits, vrp.DrivingLimit{Driving: b.Driving, Break: b.Duration})
		return nil
	}
	hours := vrp.Window{Opens: v.hours[0].Opens, Closes: v.hours[len(v.hours)-1].Closes}
	hours.Closes = min(hours.Closes, hours.Opens+(calendar.MostDays+1)*calendar.DaySteps)
	spans, _ := axis.Openings(b.Within, hours) // of no more days than it takes
	isInShift := false
	for _, span := range spans {
		start := vrp.Window{Opens: span.Opens, Closes: span.Closes - b.Duration}
		if start.Closes < start.Opens {
			return errors.New("is longer than its span")
		}
		atWork := calendar.Common([]vrp.Window{span}, v.hours)
		isInShift = isInShift || atWork != nil
		mayBeDue := func(w vrp.Window) bool { return w.Opens < start.Opens+b.Duration && w.Closes > start.Closes }
		if slices.ContainsFunc(atWork, mayBeDue) {
			v.spec.Breaks = append(v.spec.Breaks, vrp.Break{Start: start, Duration: b.Duration})
		}
	}
	if !isInShift && (v.hasOwnBreaks || v.where == "") {
		return errors.New("lies outside the shift")
	}
	return nil
}
