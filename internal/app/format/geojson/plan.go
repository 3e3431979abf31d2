package geojson

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/stored"
	"geotour/vrp/input"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// routeProperties spells the fields of a route's feature.
func routeProperties(r *solve.Result, route solve.Route) (text []byte, err error) {
	ids := make([]string, len(route.Stops))
	for at, row := range route.Stops {
		ids[at] = r.Input.ID(row)
	}
	fields := []any{"vehicle", route.Vehicle, "depot", idOrNull(r.Input, route.Depot)}
	if r.Detailed {
		fields = append(fields, "end", idOrNull(r.Input, route.End))
	}
	if fields = append(fields, "stop_count", len(ids), "length", route.Length, "unit", r.Unit); len(r.Kinds) != 1 {
		fields = append(fields, "load", route.Load)
	}
	fields = slices.Concat(fields, render.RouteDetails(r, route), []any{"stops", ids})
	if r.Fields != nil {
		var path []string
		for v := range r.Path(route) {
			path = append(path, r.Source(v).ID(v.Row))
		}
		fields = append(fields, "path", path)
	}
	return jsonMembers(fields...)
}

func idOrNull(in *solve.Input, row int) any {
	if row == input.NoRow {
		return nil
	}
	return in.ID(row)
}

// jsonMembers spells fields, given as name and value in turn, as the inside of an object.
func jsonMembers(fields ...any) (text []byte, err error) {
	for k, field := range fields {
		spelled, err := json.Marshal(field)
		if err != nil {
			return nil, err
		}
		text = append(append(text, spelled...), ":,"[k%2])
	}
	return text[:len(text)-1], nil
}

// WritePlan writes a feature for each route and nothing else, so that it opens as one line layer. It
// leaves out the back end and the seconds, so that equal plans give equal files.
func WritePlan(w io.Writer, r *solve.Result) error {
	left := make([]result.LeftOut, len(r.Unserved))
	for k, stop := range r.Unserved {
		left[k] = result.LeftOut{ID: r.Input.ID(stop.Row), Reason: stop.Reason}
	}
	fmt.Fprint(w, `{"type":"FeatureCollection",`)
	if crs := source.CRSOfPlan(r.Input); crs != "" {
		name, err := jsonMembers("name", crs)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, `"crs":{"type":"name","properties":{%s}},`, name)
	}
	fmt.Fprintf(w, `"plan_format":%d,"metric":%q,"unit":%q,"cost":%s,"features":[`, stored.PlanFormat, r.Measure(), r.Unit, source.FormatNumber(r.Cost))
	for k, route := range r.Routes {
		properties, err := routeProperties(r, route)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\n"+`{"type":"Feature","properties":{%s},"geometry":{"type":"MultiLineString","coordinates":[`, commaBefore(k), properties)
		if err := writeCoordinates(w, r.Line(route), r.Metric); err != nil {
			return err
		}
		fmt.Fprint(w, "]}}")
	}
	fields := []any{"unserved", left}
	if r.Detailed {
		fields = append(fields, "priced", r.Priced, "length", r.Length, "longest", r.Longest, "idle", r.Idle)
	}
	if r.TravelTime != nil {
		fields = append(fields, "cost_unit", r.CostUnit, "travel_time", r.TravelTime)
	}
	rest, err := jsonMembers(fields...)
	if err == nil {
		_, err = fmt.Fprintf(w, "\n],%s}\n", rest)
	}
	return err
}

func writeCoordinates(w io.Writer, line orb.MultiLineString, metric geo.Metric) error {
	spell := render.Coordinate
	if metric == geo.Plane {
		spell = source.FormatNumber
	}
	for k, part := range line {
		fmt.Fprint(w, commaBefore(k), "[")
		for at, p := range part {
			if _, err := io.WriteString(w, commaBefore(at)+"["+spell(p[0])+","+spell(p[1])+"]"); err != nil {
				return err
			}
		}
		fmt.Fprint(w, "]")
	}
	return nil
}

func commaBefore(item int) string {
	if item == 0 {
		return ""
	}
	return ","
}

// jsonRoute is a route of the JSON result, and the properties of one in GeoJSON. Other programs may give
// ids as numbers.
type jsonRoute struct {
	Vehicle json.RawMessage   `json:"vehicle"`
	End     json.RawMessage   `json:"end"`
	Depot   json.RawMessage   `json:"depot"`
	Stops   []json.RawMessage `json:"stops"`
}

// ReadPlan reads a plan in GeoJSON, or the JSON of a result.
func ReadPlan(b *gather.Plan, s *source.File) error {
	r, found := source.NewJSONReader(s), false
	err := r.EachMember(func(key string) error {
		switch key {
		case "plan_format":
			return checkPlanFormat(r)
		case "cost":
			return r.Value(&b.Plan.Cost)
		case "routes", "features":
			found = true
			return r.EachElement(func() error { return readJSONRoute(b, r) })
		}
		return r.Value(new(json.RawMessage))
	})
	if err != nil {
		return err
	}
	if !found {
		return gather.ErrNoPlan
	}
	return r.Finish()
}

func checkPlanFormat(r source.JSONReader) error {
	var format float64
	if err := r.Value(&format); err != nil || format <= stored.PlanFormat {
		return err
	}
	return fmt.Errorf("the plan has the format %g, which needs a later geotour than %s", format, solve.Version)
}

func readJSONRoute(b *gather.Plan, r source.JSONReader) error {
	var element struct {
		jsonRoute
		Properties *jsonRoute `json:"properties"`
	}
	if err := r.Value(&element); err != nil {
		return err
	}
	route := element.jsonRoute
	if element.Properties != nil {
		route = *element.Properties
	}
	if route.Stops == nil {
		return gather.ErrNoPlan
	}
	isGiven := func(id json.RawMessage) bool { return id != nil && string(id) != "null" }
	ids := route.Stops
	b.ListsReturns = route.End != nil
	if isGiven(route.End) {
		ids = append(ids, route.End)
	}
	if isGiven(route.Depot) {
		ids = append([]json.RawMessage{route.Depot}, ids...)
	}
	rows := make([]int, len(ids))
	for k, id := range ids {
		var err error
		if rows[k], err = b.RowOf(source.JSONAsText(id)); err != nil {
			return fmt.Errorf("route %d: %w", len(b.Plan.Routes)+1, err)
		}
	}
	b.AddRoute(gather.VehicleOf(source.JSONAsText(route.Vehicle)), rows, isGiven(route.Depot))
	return b.Count()
}
