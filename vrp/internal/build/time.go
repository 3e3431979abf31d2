package build

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

const (
	minSpeed      = 1e-6
	minutesInHour = 60
)

// timeRule has the speeds, which give a job its Clock unless roads or a table do, and the longest duration.
func timeRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Schedule: "speed", vrp.MaxDuration: "max-duration"},
		steps:   steps{onOptions: readTimeOptions, onStops: settleTimes},
		fleetColumns: []fleetColumn{
			{heading: column.MaxDuration, role: "longest duration", option: "max-duration",
				read: func(v *vehicle, c cell) (err error) {
					v.spec.MaxDuration, err = calendar.ParseLimit(c.text, c.minutes)
					return cmp.Or(err, calendar.CheckLimit(c.text, c.minutes))
				}},
			{heading: column.Speed, role: "speed", option: "speed", isLength: true,
				read: func(v *vehicle, c cell) (err error) {
					v.speed, err = c.lengthAbove(minSpeed)
					return err
				}},
		},
		state: func(s Scale, t *traits, v *vrp.Vehicle) {
			if t.speed > 0 {
				v.Pace = minutesInHour * calendar.Steps / (t.speed * s.PerLength)
			} else if s.perMinute > 0 {
				v.Pace = calendar.Steps / s.perMinute
			}
		},
		wordings: map[vrp.Reason]wording{vrp.TooLong: {
			broken:   func(b breach) string { return wordDuration(b, "") },
			obstacle: func(b breach) string { return b.way() + " " + wordDuration(b, " with the service") },
		}},
	}
}

func wordDuration(b breach, with string) string {
	taken, limit := calendar.InMinutes(b.today().End-b.today().Start), calendar.InMinutes(b.group.spec.MaxDuration)
	return fmt.Sprintf("takes %s minutes%s, over the limit of %s",
		say.Rounded(taken), b.onDay()+with, say.Rounded(limit))
}

// reading returns how plain numbers are read in a column whose name ends in a unit of so many minutes, or in none.
func (r *reader) reading(unit float64) calendar.Reading {
	stated := cmp.Or(calendar.ReadingOf(unit), calendar.Reading(r.options.TimeUnit))
	if stated == calendar.Unstated && r.places.In.Stated.Speed > 0 {
		return calendar.Minutes
	}
	return stated
}

// durationUnit returns the minutes in a plain number of a column of durations, or 0 if nothing says.
func (r *reader) durationUnit(unit float64) float64 {
	if reading := r.reading(0); unit == 0 && reading != calendar.Unstated {
		return cmp.Or(reading.DurationUnit(), 1)
	}
	return unit
}

func readTimeOptions(r *reader) error {
	v, stated := &r.usual, r.places.In.Stated
	v.speed = cmp.Or(r.options.Speed, stated.Speed/r.places.Unit.Metres())
	if v.speed > 0 && v.speed < minSpeed {
		return fault.Input("option speed: %g is below %g", v.speed, minSpeed)
	}
	v.spec.MaxDuration = calendar.InSteps(minutesOr(r.options.MaxDuration, stated.MaxDuration))
	return nil
}

// minutesOr reads an option that is a duration, and has been checked.
func minutesOr(text string, unset float64) float64 {
	if text == "" {
		return unset
	}
	minutes, _ := calendar.ParseDuration(text, 0)
	return minutes
}

// settleTimes gives the job a Clock if a speed, the roads or a table give travel times.
func settleTimes(r *reader) error {
	if err := cmp.Or(checkSpeedUnit(r.places, r.vehicles), settleSpeeds(r.places, r.vehicles)); err != nil {
		return err
	}
	hasSpeed := slices.ContainsFunc(r.vehicles, func(v vehicle) bool { return v.speed > 0 })
	switch without := slices.IndexFunc(r.vehicles, func(v vehicle) bool { return v.speed == 0 }); {
	case hasSpeed && r.options.Strategy == option.Fastest:
		return fault.Input("option strategy: at a vehicle's own speed the fastest way is the shortest; " +
			"leave the speed out, and the roads give the times")
	case hasSpeed && without >= 0:
		return fault.Input("%s has no speed, though others have; fill it in, or give the option speed",
			r.vehicles[without].label())
	case !hasSpeed && r.places.In.Roads == nil && r.places.Times == nil:
		return checkUntimed(r)
	}
	r.Clock = &result.Clock{} // which the windows set
	return nil
}

// checkSpeedUnit refuses a speed that would count in a small unit only because the cost table does.
func checkSpeedUnit(places *site.Places, vehicles []vehicle) error {
	const slowestWalk = 1000 // metres an hour
	metres := places.Unit.Metres()
	for _, v := range vehicles {
		if places.HasTablesUnit && metres <= 1 && v.speed > 0 && v.speed*metres < slowestWalk {
			return fault.Input("%s would go %s %s an hour, as that is the cost table's unit; "+
				"give the unit of speeds and limits by the option unit", v.label(), say.Number(v.speed), places.Unit)
		}
	}
	return nil
}

// settleSpeeds lets the costs that are times be the travel times. A speed that says as much is no fault.
func settleSpeeds(places *site.Places, vehicles []vehicle) error {
	const tolerance = 1e-9
	unit := places.TableUnit
	if in := places.In; in.Table != nil && in.Legend.ByTime && in.Legend.Times != nil {
		unit = places.TimesUnit
	}
	if unit.Minutes() == 0 {
		return nil
	}
	inAnHour := float64(calendar.InSteps(minutesInHour)) / float64(calendar.InSteps(unit.Minutes()))
	for k := range vehicles {
		v := &vehicles[k]
		if v.speed != 0 && math.Abs(v.speed-inAnHour) > tolerance {
			return fault.Input("%s has a speed of %s, but the costs are travel times already; "+
				"leave the speed out, or plan by lengths with the option cost-field", v.label(), say.Number(v.speed))
		}
		v.speed = 0
		if unit == places.TableUnit {
			v.speed = inAnHour
		}
	}
	return nil
}

// checkUntimed refuses rules of time where no vehicle has a speed.
func checkUntimed(r *reader) error {
	in, advice := r.places.In, "give the option speed"
	if in.Legend.Unread != "" {
		advice += fmt.Sprintf(", or the unit of the cost table's column %q by the option cost-unit", in.Legend.Unread)
	} else if in.Table != nil && r.places.TableUnit == "" {
		advice += ", or for a cost table of times the option cost-unit, such as min"
	}
	if name := r.options.FirstGiven("max-duration", "shift", "service", "refuel-time", "service-field",
		"window-field", "window-start-field", "window-end-field", "reload-time", "release-field", "finish-in-window",
		"break", "cost-per-hour", "days", "first-day"); name != "" {
		return fault.Input("option %s needs travel times; %s", name, advice)
	}
	for _, v := range r.vehicles {
		if v.spec.MaxDuration > 0 || v.shifts != nil {
			return fault.Input("%s has a shift or a longest duration, which needs travel times; %s", v.label(), advice)
		}
		if v.breaks != nil || v.days > 1 || v.perHour > 0 || v.spec.ReloadTime > 0 {
			return fault.Input("%s has a break, days, a cost per hour or a reload time, which needs travel times; %s",
				v.label(), advice)
		}
	}
	headings := []column.Heading{column.Window, column.Opens, column.Closes, column.Release}
	if r.isDetailed() {
		headings = append(headings, column.Service)
	}
	for _, h := range headings {
		if c, _ := r.columns.Stops.Find(h); c != nil && ledger.HasFigures(c) {
			r.warnings.Add("column %q is ignored, as there are no travel times; %s", c.Name, advice)
		}
	}
	return nil
}
