package format

import (
	"context"
	"fmt"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// ReadTravel gives the stops the areas, the refuelling fields and the roads whose files the options name.
func (r Reader) ReadTravel(ctx context.Context, in *solve.Input) (err error) {
	o := r.Options
	if in.Stated.Rounding != "" {
		o.Metric = geo.Plane
	}
	if o.Avoid != "" {
		list := &areaList{metric: o.Metric}
		if err := list.readFile(ctx, r.file("avoid", o.Avoid), in); err != nil {
			return fmt.Errorf("option avoid: %w", err)
		}
		in.Avoid = &solve.Areas{Shapes: list.areas, Names: list.names}
	}
	if o.Refuel != "" {
		if in.Refuel, err = readFields(ctx, o); err != nil {
			return fmt.Errorf("option refuel: %w", err)
		}
		if err := checkPointsCRS(in, in.Refuel); err != nil {
			return fault.Input("option refuel: %s: %w", o.Refuel, err)
		}
	}
	if o.Roads != "" {
		reader := RoadReader{
			Metric: o.Metric, Profile: o.Profile, Rules: o.RoadRules,
			DirectionField: o.DirectionField, SpeedField: o.SpeedField,
			stops: in, reading: o.Reading,
		}
		if in.Roads, err = reader.Read(ctx, o.Roads); err != nil {
			return fmt.Errorf("option roads: %w", err)
		}
	}
	return nil
}

// readFields reads the refuelling fields, with the columns that may hold their times.
func readFields(ctx context.Context, o solve.Options) (*solve.Input, error) {
	into := &stops{options: solve.Options{Metric: o.Metric, IDField: o.RefuelIDField, Where: o.RefuelWhere}, keepAll: true}
	return withSource(ctx, Reader{Options: o}.file("refuel", o.Refuel), func(s *source) (*solve.Input, error) {
		fields, err := readStops(s, into)
		if err != nil {
			return nil, err
		}
		return fields, into.respell(fields, fieldNumbers(fields, o))
	})
}
