// Package travel makes tables and paths of areas to avoid, a leg range and roads.
package travel

import (
	"fmt"
	"slices"

	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp/input"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
)

// RoadMinute is the steps of a travel time by road in a minute.
const RoadMinute = 60 * roads.TimeScale

// Means are the ways in which a job's places are travelled between, checked but not yet worked out.
type Means struct {
	// Names are the options that shape the legs. Without any, those are the metric's or the user's table's.
	Names  []string
	Fields *site.Places // for refuelling, if the input has any

	origins *site.Places
	options *option.Travel
}

// NewMeans refuses ways to travel that do not go together, and options that lack theirs.
func NewMeans(places *site.Places, o *option.Options, warnings *say.Warnings) (*Means, error) {
	in, m := places.In, &Means{Names: []string{}, origins: places, options: &o.Travel}
	if err := checkOptions(places, o); err != nil {
		return nil, err
	}
	if in.Avoid != nil {
		m.Names = append(m.Names, "avoid")
	}
	if o.LegRange > 0 {
		m.Names = append(m.Names, "leg-range")
	}
	if in.Roads != nil {
		m.Names = append(m.Names, "roads")
	}
	return m, m.readFields(in.Refuel, warnings)
}

// ShapesLegs reports whether legs have to be worked out.
func (m *Means) ShapesLegs() bool { return len(m.Names) > 0 }

func checkOptions(places *site.Places, o *option.Options) error {
	in, shaped := places.In, "avoid"
	if in.Roads != nil {
		shaped = "roads"
	}
	switch hasShapes, forRoads := in.Avoid != nil || in.Roads != nil, o.GivenForRoads(); {
	case o.Avoid != "" && in.Avoid == nil, o.Refuel != "" && in.Refuel == nil, o.Roads != "" && in.Roads == nil:
		return fault.Input("the files of the options avoid, refuel and roads have not been read into the input")
	case in.Roads != nil && in.Avoid != nil:
		return fault.Input("the options roads and avoid do not go together; " +
			"take the roads in the areas out of the network")
	case in.Roads != nil && (o.LegRange > 0 || in.Refuel != nil):
		return fault.Input("the option roads does not go with leg-range and refuel, which are for flights; " +
			"max-length limits a route")
	case hasShapes && in.Table != nil:
		return fault.Input("option %s: a cost table gives the legs already; give one of the two", shaped)
	case hasShapes && places.IsRounded():
		return fault.Input("option %s does not go with the rounding %s; give the option rounding as none",
			shaped, places.Rounding)
	case in.Refuel != nil && o.LegRange == 0:
		return fault.Input("option refuel needs the option leg-range")
	case in.Refuel != nil && in.Table != nil:
		return fault.Input("option refuel: the cost table has no costs for the fields; " +
			"without the option, hops land at the stops")
	case in.Refuel == nil && (o.RefuelIDField != "" || o.RefuelWhere != nil):
		return fault.Input("the options refuel-id-field and refuel-where need the option refuel, " +
			"which may name the stops' file again")
	case o.Clearance != nil && in.Avoid == nil:
		return fault.Input("option clearance needs areas, given by the option avoid")
	case in.Roads == nil && len(forRoads) > 0:
		return fault.Input("option %s needs the option roads", forRoads[0].Name)
	}
	if err := o.RoadVehicle().Check(); err != nil {
		return fmt.Errorf("option vehicle-height, vehicle-width, vehicle-length or vehicle-weight: %w", err)
	}
	return nil
}

func (m *Means) readFields(fields *input.Input, warnings *say.Warnings) (err error) {
	if fields == nil {
		return nil
	}
	layer := &input.Input{Points: fields.Points, Missing: fields.Missing, IDs: fields.IDs, RowName: fields.RowName}
	if len(layer.Points) == 0 || layer.Missing != nil && !slices.Contains(layer.Missing, false) {
		return fault.Input("option refuel: there are no fields with a position")
	}
	if m.Fields, err = site.New(layer, &option.Options{Metric: m.origins.Metric}, new(say.Warnings)); err != nil {
		return fmt.Errorf("option refuel: %w", err)
	}
	if left := layer.Len() - m.Fields.Len(); left > 0 {
		first := layer.Describe(slices.Index(layer.Missing, true))
		warnings.Add("refuelling fields without a position are left out: %d, the first in %s", left, first)
	}
	return nil
}
