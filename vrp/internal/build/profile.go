package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp/column"
)

// profileRule gives each vehicle the roads that are open to it.
func profileRule() rule {
	return rule{
		steps: steps{onOptions: readProfileOptions, onFleet: readProfiles, onPlaces: numberProfiles},
	}
}

func readProfileOptions(r *reader) error { //nolint:unparam // as any step may fail
	r.usual.road = r.options.RoadVehicle()
	return nil
}

func readProfiles(r *reader) error {
	table := r.columns.Fleet
	if r.places.In.Roads == nil {
		return nil
	}
	if c, _ := table.Find(column.Profile); c != nil {
		as := fleetColumn{role: "profile", option: "profile", read: func(v *vehicle, c cell) error {
			if v.road.Profile = roads.ProfileNamed(c.text); v.road.Profile == "" {
				return errors.New("is none of car, truck, bicycle and foot")
			}
			return nil
		}}
		if err := r.readFleetColumn(as, c, 0, r.options.Profile != ""); err != nil {
			return err
		}
	}
	height, _ := table.Find(column.Height)
	weight := column.GrossWeight
	if height != nil { // alone, a weight may as well be a capacity
		weight = column.Weight
	}
	return cmp.Or(
		r.readMeasure(column.Height, "height", roads.Metres, func(v *roads.Vehicle) *float64 { return &v.Height }),
		r.readMeasure(column.Width, "width", roads.Metres, func(v *roads.Vehicle) *float64 { return &v.Width }),
		r.readMeasure(column.Length, "length", roads.Metres, func(v *roads.Vehicle) *float64 { return &v.Length }),
		r.readMeasure(weight, "weight", roads.Tonnes, func(v *roads.Vehicle) *float64 { return &v.Weight }))
}

func (r *reader) readMeasure(
	h column.Heading, name string, parse func(string) float64, field func(*roads.Vehicle) *float64,
) error {
	c, unit := r.columns.Fleet.Find(h)
	if c == nil || r.columns.Fleet.IsTaken(c) {
		return nil
	}
	as := fleetColumn{role: "vehicle " + name, option: "vehicle-" + name, read: func(v *vehicle, c cell) error {
		value := parse(c.text)
		if value == 0 {
			return errors.New("is no measure above 0; leave it blank for the default")
		}
		if strings.Trim(c.text, "0123456789., ") == "" {
			value *= cmp.Or(unit, 1)
		}
		*field(&v.road) = value
		if err := v.road.Check(); err != nil {
			return fmt.Errorf("cannot be: %w", err)
		}
		return nil
	}}
	return r.readFleetColumn(as, c, 0, r.options.FirstGiven(as.option) != "")
}

// numberProfiles lists the vehicles that differ on the roads.
func numberProfiles(r *reader) error {
	if r.places.In.Roads == nil {
		return nil
	}
	kinds := &r.Travel.OnRoad
	for k := range r.vehicles {
		v := &r.vehicles[k]
		if v.kind = slices.Index(*kinds, v.road.Complete()); v.kind < 0 {
			v.kind, *kinds = len(*kinds), append(*kinds, v.road.Complete())
		}
		if len(*kinds) > mostKinds {
			return fault.TooLarge("vehicles may have %d different profiles and measures; round the measures up",
				mostKinds)
		}
	}
	if len(*kinds) > 1 && r.places.In.Roads.IsFixed() {
		return fault.Input("the vehicles' profiles differ, and the roads have no tags to tell them apart")
	}
	return nil
}
