package solve

import (
	"errors"
	"fmt"
	"math"

	"geotour/internal/calendar"
	"geotour/internal/heading"
	"geotour/vrp"
)

const minSpeed = 1e-6

// fleetField is a column that a fleet may have.
type fleetField struct {
	heading heading.Heading
	option  string // which gives the value for blanks
	// read takes a cell that is not blank. Scale turns the column's unit into the task's.
	read func(v *vehicle, text string, scale float64) error
}

var fleetFields = []fleetField{
	{heading.Name, "", func(v *vehicle, text string, _ float64) error {
		v.name = text
		return nil
	}},
	{heading.Count, "vehicles", func(v *vehicle, text string, _ float64) (err error) {
		v.count, err = parseCount(text, 0)
		return err
	}},
	{heading.MaxStops, "max-stops", func(v *vehicle, text string, _ float64) (err error) {
		v.maxStops, err = parseCount(text, 1)
		return err
	}},
	{heading.MaxLength, "max-length", func(v *vehicle, text string, scale float64) (err error) {
		v.maxLength, err = parseAbove(text, scale, 0)
		return err
	}},
	{heading.MaxDuration, "max-duration", func(v *vehicle, text string, scale float64) (err error) {
		v.maxDuration, err = parseMaxDuration(text, scale)
		return err
	}},
	{heading.Speed, "speed", func(v *vehicle, text string, scale float64) (err error) {
		v.speed, err = parseAbove(text, scale, minSpeed)
		return err
	}},
	{heading.Shift, "shift", func(v *vehicle, text string, _ float64) (err error) {
		v.shift, err = calendar.ParseShift(text)
		return err
	}},
	{heading.ShiftStart, "shift", func(v *vehicle, text string, _ float64) (err error) {
		v.shift.Opens, err = calendar.ParseMoment(text)
		return err
	}},
	{heading.ShiftEnd, "shift", func(v *vehicle, text string, _ float64) (err error) {
		v.shift.Closes, err = calendar.ParseMoment(text)
		return err
	}},
	{heading.FixedCost, "fixed-cost", func(v *vehicle, text string, _ float64) (err error) {
		v.fixedCost, err = parseAmount(text)
		return err
	}},
	{heading.CostPerDistance, "cost-per-distance",
		func(v *vehicle, text string, scale float64) (err error) {
			v.rate, err = parseAmount(text)
			v.rate /= scale
			return err
		}},
}

func parseCount(text string, least float64) (int, error) {
	value, err := parseAmount(text)
	if err != nil || value < least || value != math.Trunc(value) {
		return 0, fmt.Errorf("is not a whole number from %g on", least)
	}
	return int(min(value, math.MaxInt32)), nil
}

func parseAbove(text string, scale, floor float64) (float64, error) {
	value, err := parseAmount(text)
	if err == nil && value*scale <= floor {
		err = fmt.Errorf("is not above %s; leave it blank for the default", formatNumber(floor))
	}
	return value * scale, err
}

func parseMaxDuration(text string, unit float64) (vrp.Time, error) {
	minutes, err := calendar.ParseDuration(text, unit)
	if err == nil && calendar.InSteps(minutes) == 0 {
		err = errors.New("is not above 0")
	}
	return calendar.InSteps(minutes), err
}
