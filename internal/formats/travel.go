package formats

import (
	"context"
	"fmt"

	"geotour/geo"
	"geotour/vrp/solve"
)

// ReadTravel gives the stops the areas, the refuelling fields and the roads whose files the options name.
func (r Reader) ReadTravel(ctx context.Context, in *solve.Input) (err error) {
	o := r.Options
	if in.Stated.Rounding != "" {
		o.Metric = geo.Plane
	}
	if o.Avoid != "" {
		in.Avoid = new(solve.Areas)
		if in.Avoid.Shapes, in.Avoid.Names, err = ReadAreas(ctx, o.Avoid, o.Metric); err != nil {
			return fmt.Errorf("option avoid: %w", err)
		}
	}
	if o.Refuel != "" {
		if in.Refuel, err = readFields(ctx, o); err != nil {
			return fmt.Errorf("option refuel: %w", err)
		}
	}
	if o.Roads != "" {
		reader := RoadReader{Metric: o.Metric, Profile: o.Profile, Rules: o.RoadRules, DirectionField: o.DirectionField, SpeedField: o.SpeedField}
		if in.Roads, err = reader.Read(ctx, o.Roads); err != nil {
			return fmt.Errorf("option roads: %w", err)
		}
	}
	return nil
}

// readFields reads the refuelling fields, with the columns that may hold their times.
func readFields(ctx context.Context, o solve.Options) (*solve.Input, error) {
	into := &stops{options: solve.Options{Metric: o.Metric, IDField: o.RefuelIDField, Where: o.RefuelWhere}, keepAll: true}
	return withSource(ctx, o.Refuel, func(s *source) (*solve.Input, error) {
		fields, err := readStops(s, into)
		if err != nil {
			return nil, err
		}
		return fields, into.respell(fields, fieldNumbers(fields, o))
	})
}
