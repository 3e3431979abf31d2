package result

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/vrp/input"
)

// A row in one of these two lists is all that a new column needs. Every output shows it, under its name, where its
// layout has the *. For example:
//
//	{Name: "begin", Type: Time, Number: func(e *Entry) float64 { return e.Arrival + e.Wait }},
var (
	FurtherOfVisits = []Column{
		{Name: "aboard", Type: Loads, Loads: func(e *Entry) []float64 { return e.Aboard }},
		{Name: "broken", Type: Text, When: isGiven, Text: (*Entry).Broken},
	}
	FurtherOfRoutes = []Column{
		{Name: "broken", Type: Text, When: isGiven, Text: func(e *Entry) string {
			return strings.Join(e.Route.Broken, "; ")
		}},
	}
)

func isGiven(r *Result) bool { return r.Verdict != nil }

// visitColumns are those that the outputs have published under names and in places of their own.
var visitColumns = []Column{
	{Name: "vehicle", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.Vehicle) }},
	{Name: "vehicle_name", Type: Text, Text: func(e *Entry) string { return e.Route.Name }},
	{Name: "vehicle_label", Type: Text, Text: labelOf},
	{Name: "order", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Order) }},
	// Without an order, a landing or a pause is no stop to whoever reads the plan.
	{Name: "stop_order", Type: Integer, Number: func(e *Entry) float64 {
		return given(float64(e.Order), !e.Role.IsBetween())
	}},
	{Name: "id", Type: Text, Text: (*Entry).ID, JSON: func(e *Entry) any { return e.ID() }},
	{Name: "row", Type: Integer, Number: func(e *Entry) float64 { return e.rowIf(e.IsOfInput()) }},
	{Name: "field_row", Type: Integer, Number: func(e *Entry) float64 { return e.rowIf(!e.IsOfInput()) }},
	{Name: "role", Type: Text, Text: func(e *Entry) string { return cmp.Or(string(e.Role), "unserved") }},
	{Name: "shipment", Type: Text, Text: func(e *Entry) string { return e.Shipment }},
	{Name: "day", Type: Integer, Number: func(e *Entry) float64 { return given(float64(e.Day), e.Day > 0) }},
	{Name: "is_depot", Type: Integer, Number: func(e *Entry) float64 { return oneIf(e.IsDepot) }},
	{Name: "is_landing", Type: Integer, Number: func(e *Entry) float64 { return oneIf(e.IsLanding) }},
	{Name: "x", Type: Coordinate, Number: func(e *Entry) float64 { return e.along(0) }},
	{Name: "y", Type: Coordinate, Number: func(e *Entry) float64 { return e.along(1) }},
	{Name: "snap", Type: Number, Number: func(e *Entry) float64 { return given(e.Result.SnapOf(e.Row)) }},
	{Name: "leg", Type: Number, Number: func(e *Entry) float64 { return e.Leg }},
	{Name: "distance", Type: Number, Number: func(e *Entry) float64 { return e.Distance }},
	{Name: "unit", Type: Text, Text: unitOf},
	{Name: "arrival", Type: Time, Number: func(e *Entry) float64 { return e.Arrival }},
	{Name: "arrival_minutes", Type: Number, Number: func(e *Entry) float64 { return e.ifTimed(e.Arrival) }},
	{Name: "wait", Type: Number, Number: func(e *Entry) float64 { return e.ifTimed(e.Wait) }},
	{Name: "departure", Type: Time, Number: func(e *Entry) float64 { return e.Departure }},
	{Name: "load", Type: Loads, Loads: func(e *Entry) []float64 { return e.Loads }},
	{Name: "first_load", Type: Number, Number: func(e *Entry) float64 { return e.Load }},
	{Name: "known_load", Type: Number, Number: func(e *Entry) float64 { return given(e.Load, len(e.Loads) > 0) }},
	{Name: "locked", Type: Integer, Number: func(e *Entry) float64 { return given(1, e.isLocked()) }},
	{Name: "reason", Type: Text, Text: func(e *Entry) string { return e.Reason }},
}

// routeColumns are visitColumns for routes.
var routeColumns = []Column{
	{Name: "vehicle", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.Vehicle) }},
	{Name: "name", Type: Text, Text: func(e *Entry) string { return e.Route.Name }},
	{Name: "label", Type: Text, Text: labelOf},
	{Name: "depot_row", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.Depot) }},
	{Name: "end_row", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.End) }},
	endColumn("depot", func(route *Route) int { return route.Depot }),
	endColumn("end", func(route *Route) int { return route.End }),
	{Name: "stops", Type: Integer, Number: func(e *Entry) float64 { return float64(len(e.Route.Stops)) }},
	{Name: "landings", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.Landings) }},
	exactColumn("length", func(e *Entry) float64 { return e.Route.Length }),
	{Name: "unit", Type: Text, Text: unitOf},
	{Name: "cost", Type: Number, Number: func(e *Entry) float64 { return e.Route.Cost }},
	{Name: "load", Type: Loads, Loads: func(e *Entry) []float64 { return e.Route.Loads }},
	exactColumn("first_load", func(e *Entry) float64 { return e.Route.Load }),
	{Name: "known_load", Type: Number, Number: func(e *Entry) float64 {
		return given(e.Route.Load, len(e.Result.Kinds) > 0)
	}},
	{Name: "travel_time", Type: Number, Number: func(e *Entry) float64 { return e.ifTimed(e.Route.TravelTime) }},
	{Name: "duration", Type: Number, Number: func(e *Entry) float64 { return e.ifTimed(e.Route.Duration) }},
	{Name: "departure", Type: Time, Number: func(e *Entry) float64 { return e.Route.Departure }},
	{Name: "return", Type: Time, Number: func(e *Entry) float64 { return e.Route.Return }},
	{Name: "backend", Type: Text, Text: func(e *Entry) string { return string(e.Result.Backend) }},
	{Name: "days", Type: Integer, Number: func(e *Entry) float64 { return float64(e.Route.Days) }},
	{Name: "stop_ids", JSON: stopIDs},
	{Name: "trips", JSON: tripsOf},
	{Name: "shipments", JSON: alongPath(func(e *Entry, _ int) (any, bool) {
		if e.Shipment == "" {
			return nil, e.IsServed()
		}
		return e.Shipment, true
	})},
	// The path has the ids with the landings, the legs lie between those, and the landings are places in it.
	{Name: "path", JSON: alongPath(func(e *Entry, _ int) (string, bool) { return e.ID(), true })},
	{Name: "legs", JSON: alongPath(func(e *Entry, at int) (float64, bool) { return e.Leg, at > 0 })},
	{Name: "landings_at", JSON: alongPath(func(e *Entry, at int) (int, bool) { return at, e.IsLanding })},
}

// visitLayout begins with a $ the names of columns that place a layer's features, and are no fields.
func (r *Result) visitLayout(o Output) string {
	times := only(r.Clock != nil, "arrival wait departure")
	work := only(r.hasShipments(), "shipment") + only(r.HasDays, "day") + "*"
	details := times + "load" + only(r.Fields != nil, "refuel=is_landing") + only(r.Snaps != nil, "snap") +
		only(r.Itemised, "role") + work
	hasRoads := slices.Contains(r.Travel, "roads")
	// The old route and order tell a planner's edits from the rest.
	const layerEnd = " reason locked oldroute=vehicle oldorder=stop_order $row=row $x=x $y=y"
	switch o {
	case JSON:
		return "id leg distance load=first_load loads=load" + times + "role" + work
	case CSV:
		isNamed := slices.ContainsFunc(r.Routes, func(route Route) bool { return route.Name != "" })
		axes := "lon=x lat=y"
		if r.Metric == geo.Plane {
			axes = "x y"
		}
		return "vehicle order=stop_order id " + axes + " leg distance unit unserved=reason" +
			only(isNamed, "vehicle_name") + details
	case GPX:
		return details
	case Library:
		return `vehicle order row field_row id is_depot is_landing x y snap leg distance load=first_load load
			arrival wait departure role shipment day *`
	case TourLayer: // a field of another layer has none of the stops' attributes
		return only(r.Fields != nil, "stop_id=id") + "route=vehicle order=stop_order role leg distance unit" +
			only(hasRoads, "snap arrival=arrival_minutes") + work + layerEnd
	case FleetLayer:
		return "stop_id=id route=vehicle vehicle=vehicle_label order=stop_order role leg distance unit" +
			only(hasRoads, "snap") + "arrival wait departure load=known_load" + only(len(r.Kinds) > 1, "load") +
			work + layerEnd
	}
	return "vehicle order=stop_order leg distance vehicle_name" + details
}

// offRoutes has the outputs whose visits go on with the places that no route visits, and the columns that those fill.
var offRoutes = map[Output]filled{
	CSV: {unserved: "id x y unit role shipment reason"}, TourLayer: inLayers, FleetLayer: inLayers,
}

type filled struct{ unusedDepots, unserved string }

var inLayers = filled{
	unusedDepots: "id row x y role snap unit stop_order leg distance",
	unserved:     "id row role shipment snap reason locked",
}

func (r *Result) routeLayout(o Output) string {
	refuels, hasTravelTime := r.Fields != nil, r.TravelTime != nil
	times := only(r.Clock != nil, "duration departure return") + only(r.HasDays, "days")
	lists := only(r.Itemised, "trips") + only(r.hasShipments(), "shipments")
	details := " vehicle_name=name" + only(r.Detailed, "cost") + only(refuels, "landings") +
		only(hasTravelTime, "travel_time") + "load" + times + "*"
	ofLayer := " backend" + only(refuels, "landings") + only(hasTravelTime, "minutes=travel_time") +
		only(r.HasDays, "days") + "*"
	switch o {
	case JSON:
		return "vehicle name depot end stops=stop_ids length cost load=first_load" + only(r.Detailed, "loads=load") +
			only(hasTravelTime, "travel_time") + only(r.Detailed, times) +
			only(refuels, "path legs landings=landings_at") + lists + "*"
	case GeoJSON:
		return "vehicle depot" + only(r.Detailed, "end") + "stop_count=stops length unit" +
			only(len(r.Kinds) != 1, "load=first_load") + details + " stops=stop_ids" + only(refuels, "path") +
			lists
	case GPX:
		return details
	case Library:
		return `vehicle name depot_row depot end_row end stops length cost load=first_load load duration departure
			return travel_time landings days *`
	case TourLayer:
		return "route=vehicle stops length unit load=first_load" + ofLayer
	case FleetLayer:
		return "route=vehicle vehicle=label start_id=depot end_id=end stops length unit load=known_load" +
			only(len(r.Kinds) > 1, "load") + "cost duration departure return" + ofLayer
	}
	return "vehicle length unit" + details
}

var unservedLayouts = map[Output]string{
	JSON: "id reason", GeoJSON: "id reason", KML: "reason", OSM: "unserved=reason", Library: "row id reason",
	FleetLayer: "reason $row=row $x=x $y=y",
}

func (r *Result) unservedLayout(o Output) string {
	return unservedLayouts[o] + only(o == Library || r.hasShipments(), "shipment")
}

func (r *Result) hasShipments() bool { return r.Input.ShipmentTable() != nil }

const depotLayout = "row id x y"

func unitOf(e *Entry) string { return string(e.Result.Unit) }

func labelOf(e *Entry) string { return cmp.Or(e.Route.Name, strconv.Itoa(e.Route.Vehicle)) }

// exactColumn is a number that GeoJSON does not round.
func exactColumn(name string, number func(*Entry) float64) Column {
	return Column{Name: name, Type: Number, Number: number, JSON: func(e *Entry) any { return number(e) }}
}

// endColumn has the id of a route's start or end, which JSON gives as null where that is open.
func endColumn(name string, rowOf func(*Route) int) Column {
	isClosed := func(e *Entry) bool { return rowOf(e.Route) != input.NoRow }
	id := func(e *Entry) string { return e.Result.Input.ID(rowOf(e.Route)) }
	asJSON := func(e *Entry) any { return id(e) }
	return Column{Name: name, Type: Text, Text: orElse(isClosed, id, ""), JSON: orElse(isClosed, asJSON, nil)}
}

func stopIDs(e *Entry) any {
	ids := make([]string, len(e.Route.Stops))
	for k, row := range e.Route.Stops {
		ids[k] = e.Result.Input.ID(row)
	}
	return ids
}

// tripsOf lists the ids of each trip's stops, if there are several.
func tripsOf(e *Entry) any {
	if !e.Route.HasReloads() {
		return absent{}
	}
	trips := [][]string{{}}
	for _, v := range e.Route.Listed {
		if last := len(trips) - 1; v.IsServed() {
			trips[last] = append(trips[last], e.Result.Input.ID(v.Row))
		} else if v.Role == Reload {
			trips = append(trips, []string{})
		}
	}
	return trips
}

// alongPath lists what pick takes of each visit and landing of a route.
func alongPath[T any](pick func(visit *Entry, at int) (value T, isTaken bool)) func(*Entry) any {
	return func(e *Entry) any {
		list, at, leg := []T{}, 0, 0.0
		for visit := range e.Result.entriesOf(e.Route, e.Result.Path) {
			if visit.Role == Break || visit.Role == Rest {
				leg += visit.Leg
				continue
			}
			visit.Leg, leg = visit.Leg+leg, 0
			if value, isTaken := pick(visit, at); isTaken {
				list = append(list, value)
			}
			at++
		}
		return list
	}
}
