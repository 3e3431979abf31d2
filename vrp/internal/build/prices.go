package build

import (
	"cmp"
	"math"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/option"
)

// leastRate keeps the routes short even of a vehicle whose distance costs nothing.
const leastRate = 1e-4

const hoursInDay = 24

func priceRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Prices: "fixed-cost, cost-per-distance", vrp.TimePrices: "cost-per-hour"},
		steps:   steps{onOptions: readPriceOptions},
		fleetColumns: []fleetColumn{
			{heading: column.FixedCost, role: "fixed cost", option: "fixed-cost", after: notePrices,
				read: func(v *vehicle, c cell) (err error) {
					v.fixedCost, err = option.ParseAmount(c.text)
					return err
				}},
			{heading: column.CostPerDistance, role: "cost per distance", option: "cost-per-distance", isLength: true,
				after: checkRates, read: func(v *vehicle, c cell) error {
					rate, err := option.ParseAmount(c.text)
					v.rate = rate / c.scale
					return err
				}},
			{heading: column.CostPerHour, role: "cost per hour", option: "cost-per-hour", after: notePrices,
				read: func(v *vehicle, c cell) (err error) {
					v.perHour, err = option.ParseAmount(c.text)
					return err
				}},
			{heading: column.CostPerTime, role: "cost per time", option: "cost-per-hour", after: checkOneTimePrice,
				read: func(v *vehicle, c cell) error {
					price, err := option.ParseAmount(c.text)
					v.perHour = price * minutesInHour / cmp.Or(c.minutes, 1)
					return err
				}},
		},
		state: func(s Scale, t *traits, v *vrp.Vehicle) {
			v.FixedCost = geo.Cost(math.Round(t.fixedCost * s.PerCost))
			v.Rate = min(max(s.PerCost/(s.perWay/t.rate), leastRate), 1)
			v.TimeRate = t.perHour * s.PerCost / (minutesInHour * calendar.Steps)
		},
	}
}

func readPriceOptions(r *reader) error { //nolint:unparam // as any step may fail
	r.Priced = cmp.Or(r.options.FixedCost, r.options.CostPerDistance, r.options.CostPerHour) != nil
	r.usual.perHour = *cmp.Or(r.options.CostPerHour, new(0.0))
	r.usual.fixedCost = *cmp.Or(r.options.FixedCost, new(0.0))
	r.usual.rate = *cmp.Or(r.options.CostPerDistance, new(1.0))
	return nil
}

func notePrices(r *reader, _ *input.Column, blanks int) error {
	r.Priced = r.Priced || blanks < len(r.vehicles)
	return nil
}

func checkOneTimePrice(r *reader, c *input.Column, blanks int) error {
	if other, _ := r.columns.Fleet.Find(column.CostPerHour); other != nil {
		return fault.Input("the columns %q and %q are both prices of time; keep one", other.Name, c.Name)
	}
	return notePrices(r, c, blanks)
}

func checkRates(r *reader, c *input.Column, blanks int) error {
	if r.options.CostPerDistance == nil && blanks > 0 && blanks < len(r.vehicles) {
		return fault.Input("column %q has a price for some vehicles, and none for %d; "+
			"fill it in, or give the option cost-per-distance", c.Name, blanks)
	}
	return notePrices(r, c, blanks)
}

// stepsPerCost gives the dearest distance a rate of 1, or less where a fixed cost or a day would pass geo.MaxCost.
func stepsPerCost(groups []Group, perWay float64) float64 {
	steps := math.Inf(1)
	for _, g := range groups {
		steps = min(steps, perWay/g.rate, float64(geo.MaxCost)/max(g.fixedCost, hoursInDay*g.perHour))
	}
	if math.IsInf(steps, 1) {
		return perWay
	}
	return steps
}

// Price returns what a route with such a duty costs, which without prices is its length or its time.
func (p *Problem) Price(route vrp.Route, duty vrp.Time) float64 {
	g := &p.Groups[route.Vehicle]
	price := g.fixedCost + float64(g.rate*(float64(route.Length)/p.perWay))
	if g.perHour > 0 {
		price += float64(g.perHour * (calendar.InMinutes(duty) / minutesInHour))
	}
	return price
}

// Total returns what some routes cost.
func (p *Problem) Total(routes ...vrp.Route) (cost float64) {
	if !p.Priced {
		return float64((&vrp.Plan{Routes: routes}).Cost()) / p.perWay
	}
	for _, route := range routes {
		var duty vrp.Time
		if p.Groups[route.Vehicle].perHour > 0 {
			duty = p.Full.Evaluate(route.Vehicle, route.Stops).Duty
		}
		cost += p.Price(route, duty)
	}
	return cost
}

// CostUnit returns "" for money.
func (p *Problem) CostUnit() string {
	switch {
	case p.Priced:
		return ""
	case p.ByTime:
		return string(p.Places.TimesUnit)
	}
	return string(p.Places.Unit)
}
