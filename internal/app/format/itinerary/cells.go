package itinerary

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"geotour/vrp/result"
	"geotour/vrp/solve"
)

const minutesInDay = 24 * 60

// column is one of the page's tables of visits.
type column struct {
	heading  string
	isNumber bool
	spell    func(*result.Entry, *result.Day) string
}

func textColumn(heading string, text func(*result.Entry) string) column {
	return column{heading: heading, spell: func(e *result.Entry, _ *result.Day) string { return text(e) }}
}

func numberColumn(heading string, text func(*result.Entry) string) column {
	c := textColumn(heading, text)
	c.isNumber = true
	return c
}

func columnsOf(r *solve.Result, hasNames bool) []column {
	columns := []column{numberColumn("No.", orderOf), textColumn("Place", (*result.Entry).ID)}
	if hasNames {
		columns = append(columns, textColumn("Name", func(e *result.Entry) string { return e.Name }))
	}
	leg := func(e *result.Entry) string { return unlessZero(e.Leg, length) }
	columns = append(columns, textColumn("What", taskOf), numberColumn(fmt.Sprintf("Leg (%s)", r.Unit), leg))
	if r.Clock != nil {
		unit := timeUnit(r, " (min)")
		columns = append(columns,
			column{heading: "Arrive" + unit, isNumber: true, spell: func(e *result.Entry, day *result.Day) string {
				return timeOf(r, day, e.Arrival)
			}},
			numberColumn("Wait (min)", func(e *result.Entry) string { return unlessZero(math.Round(e.Wait), amount) }),
			column{heading: "Leave" + unit, isNumber: true, spell: func(e *result.Entry, day *result.Day) string {
				return timeOf(r, day, e.Departure)
			}})
	}
	for k, kind := range r.Kinds {
		moved := func(loads []float64) string {
			if loads == nil {
				return ""
			}
			return unlessZero(loads[k], amount)
		}
		columns = append(columns,
			numberColumn("Off ("+kind+")", func(e *result.Entry) string { return moved(e.Off) }),
			numberColumn("On ("+kind+")", func(e *result.Entry) string { return moved(e.On) }),
			numberColumn("Aboard ("+kind+")", func(e *result.Entry) string { return amount(e.Aboard[k]) }))
	}
	return columns
}

func orderOf(e *result.Entry) string {
	if e.IsDepot || e.Role.IsBetween() {
		return ""
	}
	return strconv.Itoa(e.Order)
}

func taskOf(e *result.Entry) string {
	switch e.Role {
	case result.Depot:
		if e.Order == 0 {
			return "Start"
		}
		return "End"
	case result.Rest:
		if math.IsNaN(e.Arrival) {
			return "Start"
		}
		return "Night"
	case result.Pickup:
		return "Pick up " + e.Shipment
	case result.Delivery:
		return "Deliver " + e.Shipment
	case result.Break:
		if e.OnRoad != nil {
			return "Break on the road"
		}
		return "Break"
	case result.Reload:
		if len(e.Result.Kinds) == 0 { // as for the night
			return "Return"
		}
		return "Reload"
	case result.Refuel:
		return "Refuel"
	default:
		return "Visit"
	}
}

func vehicleOf(route *result.Route) string {
	if route.Name == "" {
		return fmt.Sprint("Route ", route.Vehicle)
	}
	return fmt.Sprintf("Route %d (%s)", route.Vehicle, route.Name)
}

// dayOf has the day's number and its date, as far as the result has those.
func dayOf(r *solve.Result, day *result.Day) string {
	var date string
	if r.Clock != nil && r.Clock.Style == result.DateTimes && !math.IsNaN(day.Start) {
		date = r.Clock.Time(day.Start).Format("Monday 2006-01-02")
	}
	switch {
	case day.Number == 0:
		return date
	case date == "":
		return fmt.Sprint("day ", day.Number)
	}
	return fmt.Sprintf("day %d, %s", day.Number, date)
}

// timeUnit returns a text if the times are plain minutes.
func timeUnit(r *solve.Result, text string) string {
	if r.Clock.Style != result.Minutes {
		return ""
	}
	return text
}

// timeOf leaves the seconds out, as a clock does, and puts +1 after a time on the day after that of its sheet.
func timeOf(r *solve.Result, day *result.Day, minutes float64) string {
	switch {
	case r.Clock == nil || math.IsNaN(minutes):
		return ""
	case r.Clock.Style == result.Minutes:
		return humanize.Comma(int64(math.Round(minutes)))
	}
	dayAt := func(minutes float64) int { return int(math.Floor(math.Round(minutes*60) / 60 / minutesInDay)) }
	text, later := r.Clock.Time(minutes).Format("15:04"), dayAt(minutes)
	if dayOf(r, day) != "" {
		later -= dayAt(day.Start)
	}
	if later > 0 {
		text += fmt.Sprint("+", later)
	}
	return text
}

func unlessZero(value float64, spell func(float64) string) string {
	if value == 0 || math.IsNaN(value) {
		return ""
	}
	return spell(value)
}

func amount(value float64) string { return humanize.Commaf(math.Round(value*1e6) / 1e6) }

// length has one decimal, or for less than 1 three.
func length(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case value > 0 && value < 1:
		return fmt.Sprintf("%.3f", value)
	}
	return humanize.FormatFloat("#,###.#", value)
}

func andLength(r *solve.Result, value float64) string {
	if math.IsNaN(value) {
		return ""
	}
	return ", " + length(value) + " " + string(r.Unit)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}
