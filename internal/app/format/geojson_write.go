package format

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/stored"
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
	fields = slices.Concat(fields, routeDetails(r, route), []any{"stops", ids})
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
	if row == solve.NoRow {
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

// writeGeoJSON writes a feature for each route and nothing else, so that it opens as one line layer. It
// leaves out the back end and the seconds, so that equal plans give equal files.
func writeGeoJSON(w io.Writer, r *solve.Result) error {
	left := make([]solve.LeftOut, len(r.Unserved))
	for k, stop := range r.Unserved {
		left[k] = solve.LeftOut{ID: r.Input.ID(stop.Row), Reason: stop.Reason}
	}
	fmt.Fprint(w, `{"type":"FeatureCollection",`)
	if crs := crsOfPlan(r.Input); crs != "" {
		name, err := jsonMembers("name", crs)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, `"crs":{"type":"name","properties":{%s}},`, name)
	}
	fmt.Fprintf(w, `"plan_format":%d,"metric":%q,"unit":%q,"cost":%s,"features":[`, stored.PlanFormat, r.Measure(), r.Unit, formatNumber(r.Cost))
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
	spell := coordinate
	if metric == geo.Plane {
		spell = formatNumber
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
