package solve

import (
	"errors"
	"slices"
	"strings"

	"geotour/vrp/internal/calendar"
)

var (
	routeEnds = []string{"ends"}
	fleets    = []string{"fleet"}
)

var fleetOptions = []Option{
	text("text", Option{
		Name: "start", Label: "Start id", Jobs: routeEnds,
		Help: "id of the stop where routes start; they end at the end or the depot if one is given, and otherwise at their last stop",
	}, func(o *Options) *string { return &o.Start }),
	text("text", Option{
		Name: "end", Label: "End id", Jobs: routeEnds,
		Help: "id of the stop where routes end; they start at the start or the depot if one is given, and otherwise at their first stop",
	}, func(o *Options) *string { return &o.End }),
	flag(Option{
		Name: "open", Label: "Do not return to the depot", Jobs: routeEnds,
		Help: "routes do not return; without a depot or a start they also begin wherever is best",
	}, func(o *Options) *bool { return &o.Open }),
	text("file", Option{
		Name: "fleet", Label: "Fleet", Jobs: []string{"fleet-file"},
		Help: "table with a row for each vehicle, or for several that are alike; the other options fill its blanks",
	}, func(o *Options) *string { return &o.Fleet }),
	integer(Option{
		Name: "vehicles", Label: "Vehicles at each depot", Jobs: fleets,
		Help: "how many vehicles each depot has; if not given, one, or with a limit or windows as many as needed",
	}, func(o *Options) *int { return &o.Vehicles }),
	amounts(Option{
		Name: "capacities", Label: "Capacities by kind, like kg=1200,seats=8", Jobs: fleets,
		Help: "capacities for several kinds of load, each named after the column with its demands, as kg=1200,seats=8",
	}, func(o *Options) *[]Capacity { return &o.Capacities }),
	number(Option{
		Name: "speed", Label: "Speed, in the unit per hour", Jobs: fleets,
		Help: "speed of a vehicle in the unit of the results per hour, which all times need unless roads or a cost table give them",
	}, func(o *Options) *float64 { return &o.Speed }),
	spelled("duration", Option{
		Name: "max-duration", Label: "Longest duration of a route, in minutes or like 8h", Jobs: fleets,
		Help: "the most time from a vehicle's departure to the end of its route, in minutes or like 7:30 or 8h",
	}, func(o *Options) *string { return &o.MaxDuration }, func(text string) error {
		_, err := parseMaxDuration(text, 0)
		return err
	}),
	spelled("span", Option{
		Name: "shift", Label: "Shift, like 08:00-17:00", Jobs: fleets,
		Help: "when vehicles may be out, like 08:00-17:00, in minutes or with dates; one time alone is the earliest departure",
	}, func(o *Options) *string { return &o.Shift }, func(text string) error {
		_, err := calendar.Unstated.ParseShift(text)
		if _, errHHMM := calendar.HHMM.ParseShift(text); errHHMM == nil { // the option time-unit may still come
			return nil
		}
		return err
	}),
	spelled("duration", Option{
		Name: "service", Label: "Service time, in minutes", Jobs: fleets,
		Help: "time spent at each stop that has none of its own, in minutes or like 0:15 or 90s",
	}, func(o *Options) *string { return &o.Service }, func(text string) error {
		_, err := calendar.ParseDuration(text, 0)
		return err
	}),
	spelled("duration", Option{
		Name: "refuel-time", Label: "Time of a landing to refuel, in minutes", Jobs: fleets,
		Help: "time on the ground at each landing to refuel whose field has none of its own, in minutes or like 0:30",
	}, func(o *Options) *string { return &o.RefuelTime }, func(text string) error {
		_, err := calendar.ParseDuration(text, 0)
		return err
	}),
	text("field", Option{
		Name: "service-field", Label: "Service time field", Jobs: fleets,
		Help: "column with each stop's service time; found by its name if not given",
	}, func(o *Options) *string { return &o.ServiceField }),
	text("field", Option{
		Name: "window-start-field", Label: "Window start field", Jobs: fleets,
		Help: "column with the earliest time at which a stop's service may begin; found by its name if not given",
	}, func(o *Options) *string { return &o.WindowStartField }),
	text("field", Option{
		Name: "window-end-field", Label: "Window end field", Jobs: fleets,
		Help: "column with the latest time at which a stop's service may begin; found by its name if not given",
	}, func(o *Options) *string { return &o.WindowEndField }),
	text("field", Option{
		Name: "window-field", Label: "Or one field for the window", Jobs: fleets,
		Help: "column with both ends of each stop's window, like 08:00-12:00; found by its name if not given",
	}, func(o *Options) *string { return &o.WindowField }),
	text("field", Option{
		Name: "priority-field", Label: "Priority field", Jobs: fleets,
		Help: "column with each stop's priority, from 0; a fleet too small for all serves the greatest sum of them; found by its name if not given",
	}, func(o *Options) *string { return &o.PriorityField }),
	price(Option{
		Name: "fixed-cost", Label: "Fixed cost of a vehicle", Jobs: fleets,
		Help: "what each vehicle that is used costs; the result's cost is then money",
	}, func(o *Options) **float64 { return &o.FixedCost }),
	price(Option{
		Name: "cost-per-distance", Label: "Cost per distance", Jobs: fleets,
		Help: "what one unit of length costs, 1 if not given; the result's cost is then money",
	}, func(o *Options) **float64 { return &o.CostPerDistance }),
	flag(Option{
		Name: "balance", Label: "Balance the routes", Jobs: fleets,
		Help: "make the longest route as short as possible, and only then the total; needs a number of vehicles",
	}, func(o *Options) *bool { return &o.Balance }),
}

// Capacity is what a vehicle holds of one kind of load.
type Capacity struct {
	Kind   string // the stops' column with the demands, with or without "demand" in its name
	Amount float64
}

func amounts(option Option, field func(*Options) *[]Capacity) Option {
	option.Type, option.bind = "amounts", bind(field, parseCapacities, func(all []Capacity) string {
		var items []string
		for _, c := range all {
			items = append(items, c.Kind+"="+formatNumber(c.Amount))
		}
		return strings.Join(items, ",")
	})
	return option
}

func parseCapacities(text string) (all []Capacity, err error) {
	for item := range strings.SplitSeq(strings.ReplaceAll(text, ";", ","), ",") {
		kind, number, _ := strings.Cut(item, "=")
		c := Capacity{Kind: strings.TrimSpace(kind)}
		if c.Amount, err = parseAmount(number); err != nil || c.Kind == "" || c.Amount == 0 {
			return nil, errors.New("is not written like kg=1200,seats=8, with numbers above 0")
		}
		if slices.ContainsFunc(all, func(other Capacity) bool { return strings.EqualFold(other.Kind, c.Kind) }) {
			return nil, errors.New("names a kind twice")
		}
		all = append(all, c)
	}
	return all, nil
}

// price binds a number for which 0 is a value like any other.
func price(option Option, field func(*Options) **float64) Option {
	option.Type, option.bind = "number", bind(field, func(text string) (*float64, error) {
		value, err := parseAmount(text)
		return &value, err
	}, func(value *float64) string {
		if value == nil {
			return ""
		}
		return formatNumber(*value)
	})
	return option
}

// spelled binds text that has to pass a check, and is kept as it was written.
func spelled(kind string, option Option, field func(*Options) *string, check func(string) error) Option {
	option.Type, option.bind = kind, bind(field, func(text string) (string, error) { return text, check(text) }, func(text string) string { return text })
	return option
}
