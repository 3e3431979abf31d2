package geojson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/stored"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// members spells names and values, given in turn, as members of an object that has one already.
func members(fields ...any) (text []byte) {
	for k, field := range fields {
		spelled, _ := json.Marshal(field) // a checked plan has finite numbers
		text = append(append(text, ",:"[k%2]), spelled...)
	}
	return text
}

// WritePlan writes a feature for each route and nothing else, so that it opens as one line layer. It
// leaves out the back end and the seconds, so that equal plans give equal files.
func WritePlan(w io.Writer, r *solve.Result) error {
	beginCollection(w, r.Input)
	cost := json.Number(source.FormatNumber(r.Cost))
	head := members("plan_format", r.Format(), "metric", r.Measure(), "unit", r.Unit, "cost", cost)
	fmt.Fprintf(w, `%s,"features":[`, head)
	routes, before := r.RouteTable(result.GeoJSON), "\n"
	for e := range routes.Rows {
		fmt.Fprintf(w, `%s{"type":"Feature","properties":%s,"geometry":{"type":"MultiLineString","coordinates":[`,
			before, routes.AppendObject(nil, e))
		if err := writeCoordinates(w, r.Line(*e.Route), r.Metric); err != nil {
			return err
		}
		fmt.Fprint(w, "]}}")
		before = ",\n"
	}
	tail := r.UnservedTable(result.GeoJSON).AppendList(nil)
	if r.Detailed {
		tail = append(tail, members("priced", r.Priced, "length", r.Length, "longest", r.Longest, "idle", r.Idle)...)
	}
	if r.TravelTime != nil {
		tail = append(tail, members("cost_unit", r.CostUnit, "travel_time", r.TravelTime)...)
	}
	_, err := fmt.Fprintf(w, "\n],\"unserved\":%s}\n", tail)
	return err
}

func writeCoordinates(w io.Writer, line orb.MultiLineString, metric geo.Metric) error {
	appendNumber := func(text []byte, value float64) []byte {
		if metric != geo.Plane {
			value = render.Rounded(value)
		}
		return strconv.AppendFloat(text, value, 'f', -1, 64)
	}
	var text []byte
	for k, part := range line {
		fmt.Fprint(w, commaBefore(k), "[")
		for at, p := range part {
			text = append(append(text[:0], commaBefore(at)...), '[')
			text = append(appendNumber(text, p[0]), ',')
			text = append(appendNumber(text, p[1]), ']')
			if _, err := w.Write(text); err != nil {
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
	// Trips has the stops again, and Shipments the one that each is an end of.
	Trips     [][]json.RawMessage `json:"trips"`
	Shipments []json.RawMessage   `json:"shipments"`
}

func isGiven(id json.RawMessage) bool { return id != nil && string(id) != "null" }

// calls returns the ids from the start to the end, and the shipment of each.
func (r *jsonRoute) calls() (ids, shipments []json.RawMessage, err error) {
	spell := func(ids []json.RawMessage) string { return fmt.Sprintf("%s", ids) }
	switch {
	case r.Trips == nil:
		r.Trips = [][]json.RawMessage{r.Stops}
	case spell(slices.Concat(r.Trips...)) != spell(r.Stops):
		return nil, nil, errors.New("its trips are not its stops")
	}
	if r.Shipments == nil {
		r.Shipments = make([]json.RawMessage, len(r.Stops))
	} else if len(r.Shipments) != len(r.Stops) {
		return nil, nil, errors.New("it has not as many shipments as stops")
	}
	addDepot := func(id json.RawMessage) {
		if isGiven(id) {
			ids, shipments = append(ids, id), append(shipments, nil)
		}
	}
	for k, trip := range r.Trips {
		if addDepot(r.Depot); k > 0 && !isGiven(r.Depot) {
			addDepot(r.End)
		}
		ids, shipments = append(ids, trip...), append(shipments, r.Shipments[:len(trip)]...)
		r.Shipments = r.Shipments[len(trip):]
	}
	addDepot(r.End)
	return ids, shipments, nil
}

// ReadPlan reads a plan in GeoJSON, or the JSON of a result.
func ReadPlan(b *gather.Plan, s *source.File) error {
	r, found, points := source.NewJSONReader(s), false, &layerReader{plan: b}
	err := r.EachMember(func(key string) error {
		switch key {
		case "plan_format":
			return checkPlanFormat(r)
		case "cost":
			return r.Value(&b.Plan.Cost)
		case "routes", "features":
			found = true
			return r.EachElement(func() error { return readJSONRoute(b, r, points) })
		}
		return r.Value(new(json.RawMessage))
	})
	if err != nil {
		return err
	}
	if !found {
		return gather.ErrNoPlan
	}
	if points.layer != nil {
		points.layer.Finish()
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

func readJSONRoute(b *gather.Plan, r source.JSONReader, points *layerReader) error {
	var element struct {
		jsonRoute
		Properties json.RawMessage `json:"properties"`
	}
	if err := r.Value(&element); err != nil {
		return err
	}
	route := element.jsonRoute
	if isGiven(element.Properties) {
		if isPoint, err := points.add(element.Properties); isPoint || err != nil {
			return r.Located(err)
		}
		route = jsonRoute{}
		if err := json.Unmarshal(element.Properties, &route); err != nil {
			return r.Located(err)
		}
	}
	if route.Stops == nil {
		return gather.ErrNoPlan
	}
	b.ListsReturns = route.End != nil
	ids, shipments, err := route.calls()
	rows := make([]int, len(ids))
	for k := 0; k < len(ids) && err == nil; k++ {
		rows[k], err = b.NodeOf(source.JSONAsText(ids[k]), source.JSONAsText(shipments[k]))
	}
	if err != nil {
		return fmt.Errorf("route %d: %w", len(b.Plan.Routes)+1, err)
	}
	b.AddRoute(gather.VehicleOf(source.JSONAsText(route.Vehicle)), rows, isGiven(route.Depot))
	return b.Count()
}
