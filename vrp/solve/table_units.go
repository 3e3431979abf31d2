package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
)

// settleTable fixes the units of a cost table, and that of the results.
func (t *task) settleTable() error {
	length, time, err := t.CostUnits()
	legend := t.in.Legend
	switch {
	case err != nil:
		return err
	case t.table == nil && t.CostUnit != nil:
		return fault.Input("option cost-unit needs a cost table, named by the option costs")
	case t.table == nil:
		return nil
	case legend.Times != nil:
		t.tableUnit, t.times, t.timesUnit = cmp.Or(length, legend.Unit), legend.Times, cmp.Or(time, legend.TimesUnit)
		if t.timesUnit.Minutes() == 0 || t.tableUnit.Minutes() > 0 || t.times.Len() != t.table.Len() {
			return fault.Input("the times beside a table of lengths need as many places, and a unit of time")
		}
	case length != "" && time != "":
		return fault.Input("option cost-unit: the table has one column of costs, so give either %s or %s", length, time)
	default:
		t.tableUnit = cmp.Or(length, time, legend.Unit)
	}
	if t.hasLengths() {
		t.hasTablesUnit, t.Unit = t.Unit == "", cmp.Or(t.Unit, t.tableUnit)
		return nil
	}
	if t.Unit != "" && !slices.Contains(t.CostUnit, OwnUnit) {
		return t.errNoLengths(fmt.Sprintf("option unit is %s", t.Unit), "keep its own unit by the option cost-unit as own")
	}
	t.Unit = cmp.Or(t.tableUnit, geo.Unscaled)
	return nil
}

// hasLengths reports whether the legs can be put into a unit of length.
func (t *task) hasLengths() bool {
	return t.in.Table == nil || t.tableUnit != "" && t.tableUnit.Minutes() == 0
}

// errNoLengths explains why something that has a unit of length does not go with the cost table.
func (t *task) errNoLengths(what, otherwise string) error {
	if t.tableUnit != "" {
		return fault.Input("%s, but the cost table holds times in %s and no lengths; give it a column of lengths, or %s", what, t.tableUnit, otherwise)
	}
	return fault.Input("%s, but the cost table names no unit; give the option cost-unit, such as km or m, or %s", what, otherwise)
}

// metresPerCost returns the length of the unit in which legs are measured: a table's, the plane's or the metre.
func (t *task) metresPerCost() float64 {
	if t.in.Table == nil && t.Metric == geo.Plane {
		return cmp.Or(t.in.PlaneUnit, 1)
	}
	return t.tableUnit.Metres()
}

// metresPerUnit returns the length of one unit of the results.
func (t *task) metresPerUnit() float64 {
	if t.Unit == geo.Unscaled {
		return t.metresPerCost()
	}
	return t.Unit.Metres()
}

// costsPerUnit returns how many of the units in which legs are measured make one unit of the results.
func (t *task) costsPerUnit() float64 { return t.metresPerUnit() / t.metresPerCost() }

// stepsPerTimeUnit returns the steps of the task's times in their timeCostUnit.
func (t *task) stepsPerTimeUnit() float64 {
	if t.in.Roads != nil {
		return perMinute
	}
	return t.times.Scale()
}

func (t *task) stepsPerMinute() float64 { return t.stepsPerTimeUnit() / t.timeCostUnit().Minutes() }

// timeCostUnit returns the unit of a cost that is travel time.
func (t *task) timeCostUnit() geo.Unit { return cmp.Or(t.timesUnit, geo.Minutes) }

// checkSpeedUnit refuses a speed that would count in a small unit only because the cost table does.
func (t *task) checkSpeedUnit() error {
	const slowestWalk = 1000 // metres an hour
	metres := t.Unit.Metres()
	for _, v := range t.vehicles {
		if t.hasTablesUnit && metres <= 1 && v.speed > 0 && v.speed*metres < slowestWalk {
			return fault.Input("%s would go %s %s an hour, as that is the cost table's unit; give the unit of speeds and limits by the option unit",
				v.label(), say.Number(v.speed), t.Unit)
		}
	}
	return nil
}

// settleSpeeds lets the costs that are times be the travel times. A speed that says as much is no fault.
func (t *task) settleSpeeds() error {
	unit := t.tableUnit
	if t.in.Legend.ByTime && t.in.Legend.Times != nil {
		unit = t.timesUnit
	}
	if unit.Minutes() == 0 {
		return nil
	}
	inAnHour := float64(calendar.InSteps(60)) / float64(calendar.InSteps(unit.Minutes()))
	for k := range t.vehicles {
		v := &t.vehicles[k]
		if v.speed != 0 && math.Abs(v.speed-inAnHour) > 1e-9 {
			return fault.Input("%s has a speed of %s, but the costs are travel times already; leave the speed out, or plan by lengths with the option cost-field",
				v.label(), say.Number(v.speed))
		}
		v.speed = 0
		if unit == t.tableUnit {
			v.speed = inAnHour
		}
	}
	return nil
}
