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
		fields := Reader{Options: solve.Options{Metric: o.Metric, IDField: o.RefuelIDField, Where: o.RefuelWhere}, Warn: r.Warn}
		if in.Refuel, err = fields.Read(ctx, o.Refuel); err != nil {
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
