package solve

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
)

const (
	loadSteps      = 1e6 // to one unit of demand
	maxTotalDemand = 4e12
)

// readDemand fills in each place's demand, if a capacity or the options ask for it.
func (t *task) readDemand() error {
	if t.Capacity == 0 && t.DemandField == "" {
		return nil
	}
	if t.Capacity > 0 && limitInSteps(t.Capacity*loadSteps) == 0 {
		return fault.Input("option capacity: %g is below the smallest load, 0.000001", t.Capacity)
	}
	column := t.in.Column(cmp.Or(t.DemandField, "demand"))
	if column == nil && t.DemandField != "" {
		return fault.Input("option demand-field: there is no column %q", t.DemandField)
	}
	if column == nil {
		t.warn("there is no demand column, so each stop counts as 1 against the capacity")
	}
	t.demand = make([]vrp.Load, t.places())
	blanks, total := 0, 0.0
	for place := range t.demand {
		if place == t.depot {
			continue
		}
		demand, err := t.demandIn(column, t.row(place))
		if err != nil {
			return err
		}
		if math.IsNaN(demand) {
			blanks++
			continue
		}
		if total += demand; total > maxTotalDemand {
			return fault.Input("%s: the demands add up to over %g; use a larger unit", t.in.describe(t.row(place)), maxTotalDemand)
		}
		t.demand[place] = limitInSteps(demand * loadSteps) // as the capacity, so that what fits still does
	}
	if blanks > 0 {
		t.warn("stops with no value in column %q have a demand of 0: %d", column.Name, blanks)
	}
	return nil
}

// demandIn returns a row's demand, or NaN if it is blank.
func (t *task) demandIn(column *Column, row int) (demand float64, err error) {
	switch {
	case column == nil:
		return 1, nil
	case len(column.Numbers) > row:
		demand = column.Numbers[row]
	case strings.TrimSpace(column.Text[row]) == "":
		return math.NaN(), nil
	default:
		if demand, err = strconv.ParseFloat(strings.TrimSpace(column.Text[row]), 64); err != nil || math.IsNaN(demand) {
			return 0, fault.Input("%s: the demand %q in column %q is not a number", t.in.describe(row), column.Text[row], column.Name)
		}
	}
	if demand < 0 {
		return 0, fault.Input("%s: the demand %g in column %q is negative", t.in.describe(row), demand, column.Name)
	}
	return demand, nil
}
