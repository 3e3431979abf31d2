package solve

import (
	"cmp"
	"fmt"
	"math"

	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/option"
)

const minSpeed = 1e-6

// fleetField is a column that a fleet may have.
type fleetField struct {
	heading column.Heading
	role    string
	option  string // which gives the value for blanks
	// read takes a cell that is not blank.
	read func(v *vehicle, text string, unit columnUnit) error
}

// columnUnit says how the plain numbers of a fleet's column are meant.
type columnUnit struct {
	scale   float64 // from its unit of length to the task's
	minutes float64 // in a duration of 1, or 0 if nothing says
	times   calendar.Reading
}

var fleetFields = []fleetField{
	{column.Name, "name", "", func(v *vehicle, text string, _ columnUnit) error {
		v.name = text
		return nil
	}},
	{column.Count, "count", "vehicles", func(v *vehicle, text string, _ columnUnit) (err error) {
		v.count, err = parseCount(text, 0)
		return err
	}},
	{column.MaxStops, "most stops", "max-stops", func(v *vehicle, text string, _ columnUnit) (err error) {
		v.maxStops, err = parseCount(text, 1)
		return err
	}},
	{column.MaxLength, "longest route", "max-length", func(v *vehicle, text string, unit columnUnit) (err error) {
		v.maxLength, err = parseAbove(text, unit.scale, 0)
		return err
	}},
	{column.MaxDuration, "longest duration", "max-duration", func(v *vehicle, text string, unit columnUnit) (err error) {
		v.maxDuration, err = calendar.ParseLimit(text, unit.minutes)
		return cmp.Or(err, checkLimitLooks(text, unit.minutes))
	}},
	{column.Speed, "speed", "speed", func(v *vehicle, text string, unit columnUnit) (err error) {
		v.speed, err = parseAbove(text, unit.scale, minSpeed)
		return err
	}},
	{column.Shift, "shift", "shift", func(v *vehicle, text string, unit columnUnit) (err error) {
		v.hasOwnShift = true
		v.shift, err = unit.times.ParseShift(text)
		return err
	}},
	{column.ShiftStart, "shift start", "shift", func(v *vehicle, text string, unit columnUnit) (err error) {
		v.hasOwnShift = true
		v.shift.Opens, err = unit.times.ParseMoment(text)
		return err
	}},
	{column.ShiftEnd, "shift end", "shift", func(v *vehicle, text string, unit columnUnit) (err error) {
		v.hasOwnShift = true
		v.shift.Closes, err = unit.times.ParseMoment(text)
		return err
	}},
	{column.FixedCost, "fixed cost", "fixed-cost", func(v *vehicle, text string, _ columnUnit) (err error) {
		v.fixedCost, err = option.ParseAmount(text)
		return err
	}},
	{column.CostPerDistance, "cost per distance", "cost-per-distance",
		func(v *vehicle, text string, unit columnUnit) (err error) {
			v.rate, err = option.ParseAmount(text)
			v.rate /= unit.scale
			return err
		}},
}

func parseCount(text string, least float64) (int, error) {
	value, err := option.ParseAmount(text)
	if err != nil || value < least || value != math.Trunc(value) {
		return 0, fmt.Errorf("is not a whole number from %g on", least)
	}
	return int(min(value, math.MaxInt32)), nil
}

func parseAbove(text string, scale, floor float64) (float64, error) {
	value, err := option.ParseAmount(text)
	if err == nil && value*scale <= floor {
		err = fmt.Errorf("is not above %s; leave it blank for the default", say.Number(floor))
	}
	return value * scale, err
}
