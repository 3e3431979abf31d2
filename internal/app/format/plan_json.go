package format

import (
	"encoding/json"
	"fmt"

	"geotour/internal/stored"
	"geotour/vrp/solve"
)

// jsonRoute is a route of the JSON result, and the properties of one in GeoJSON. Other programs may give
// ids as numbers.
type jsonRoute struct {
	Vehicle json.RawMessage   `json:"vehicle"`
	End     json.RawMessage   `json:"end"`
	Depot   json.RawMessage   `json:"depot"`
	Stops   []json.RawMessage `json:"stops"`
}

func (b *planBuilder) readJSON(s *source) error {
	r, found := newJSONReader(s), false
	err := r.eachMember(func(key string) error {
		switch key {
		case "plan_format":
			return checkPlanFormat(r)
		case "cost":
			return r.value(&b.plan.Cost)
		case "routes", "features":
			found = true
			return r.eachElement(func() error { return b.readJSONRoute(r) })
		}
		return r.value(new(json.RawMessage))
	})
	if err != nil {
		return err
	}
	if !found {
		return errNoPlan
	}
	return r.finish()
}

func checkPlanFormat(r jsonReader) error {
	var format float64
	if err := r.value(&format); err != nil || format <= stored.PlanFormat {
		return err
	}
	return fmt.Errorf("the plan has the format %g, which needs a later geotour than %s", format, solve.Version)
}

func (b *planBuilder) readJSONRoute(r jsonReader) error {
	var element struct {
		jsonRoute
		Properties *jsonRoute `json:"properties"`
	}
	if err := r.value(&element); err != nil {
		return err
	}
	route := element.jsonRoute
	if element.Properties != nil {
		route = *element.Properties
	}
	if route.Stops == nil {
		return errNoPlan
	}
	isGiven := func(id json.RawMessage) bool { return id != nil && string(id) != "null" }
	ids := route.Stops
	b.listsReturns = route.End != nil
	if isGiven(route.End) {
		ids = append(ids, route.End)
	}
	if isGiven(route.Depot) {
		ids = append([]json.RawMessage{route.Depot}, ids...)
	}
	rows := make([]int, len(ids))
	for k, id := range ids {
		var err error
		if rows[k], err = b.rowOf(jsonAsText(id)); err != nil {
			return fmt.Errorf("route %d: %w", len(b.plan.Routes)+1, err)
		}
	}
	b.addRoute(vehicleOf(jsonAsText(route.Vehicle)), rows, isGiven(route.Depot))
	return b.count()
}
