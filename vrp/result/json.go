package result

import (
	"encoding/json"
	"slices"

	"geotour/internal/stored"
	"geotour/vrp/input"
)

type routeJSON struct {
	Vehicle    int       `json:"vehicle"`
	Name       string    `json:"name,omitempty"`
	Depot      *string   `json:"depot"`
	End        *string   `json:"end"`
	Stops      []string  `json:"stops"`
	Length     float64   `json:"length"`
	Cost       float64   `json:"cost"`
	Load       float64   `json:"load"`
	Loads      []float64 `json:"loads,omitempty"`
	TravelTime *float64  `json:"travel_time,omitempty"`
	*routeTimes
	*pathJSON
	Visits []visitJSON `json:"visits,omitempty"`
}

type routeTimes struct {
	Duration      float64 `json:"duration"`
	Departure     float64 `json:"departure"`
	Return        float64 `json:"return"`
	DepartureTime string  `json:"departure_time"`
	ReturnTime    string  `json:"return_time"`
}

type visitJSON struct {
	ID       string    `json:"id"`
	Leg      float64   `json:"leg"`
	Distance float64   `json:"distance"`
	Load     float64   `json:"load"`
	Loads    []float64 `json:"loads,omitempty"`
	*visitTimes
}

type visitTimes struct {
	Arrival       float64 `json:"arrival"`
	Wait          float64 `json:"wait"`
	Departure     float64 `json:"departure"`
	ArrivalTime   string  `json:"arrival_time"`
	DepartureTime string  `json:"departure_time"`
}

type clockJSON struct {
	Style  TimeStyle `json:"style"`
	Origin string    `json:"origin"`
}

// MarshalJSON implements json.Marshaler.
func (r *Result) MarshalJSON() ([]byte, error) {
	type fields Result
	out := struct {
		Format int `json:"plan_format"`
		*fields
		Metric   string      `json:"metric"`
		Clock    *clockJSON  `json:"clock"`
		Routes   []routeJSON `json:"routes"`
		Unserved []LeftOut   `json:"unserved"`
	}{
		Format: stored.PlanFormat, fields: (*fields)(r), Metric: r.Measure(),
		Routes: make([]routeJSON, len(r.Routes)), Unserved: make([]LeftOut, len(r.Unserved)),
	}
	if r.Clock != nil {
		out.Clock = &clockJSON{Style: r.Clock.Style, Origin: r.Clock.Format(0)}
	}
	for k, route := range r.Routes {
		out.Routes[k] = r.routeJSON(route)
	}
	for k, left := range r.Unserved {
		out.Unserved[k] = LeftOut{ID: r.Input.ID(left.Row), Reason: left.Reason}
	}
	return json.Marshal(out)
}

func (r *Result) idOrNil(row int) *string {
	if row == input.NoRow {
		return nil
	}
	return new(r.Input.ID(row))
}

func (r *Result) routeJSON(route Route) routeJSON {
	out := routeJSON{
		Vehicle: route.Vehicle, Name: route.Name, Depot: r.idOrNil(route.Depot), End: r.idOrNil(route.End),
		Stops: make([]string, len(route.Stops)), Length: route.Length, Cost: route.Cost, Load: route.Load,
		pathJSON: r.pathJSON(route),
	}
	for k, row := range route.Stops {
		out.Stops[k] = r.Input.ID(row)
	}
	if r.TravelTime != nil {
		out.TravelTime = &route.TravelTime
	}
	if !r.Detailed {
		return out
	}
	out.Loads = route.Loads
	if r.Clock != nil {
		out.routeTimes = &routeTimes{
			Duration: route.Duration, Departure: route.Departure, Return: route.Return,
			DepartureTime: r.Clock.Format(route.Departure), ReturnTime: r.Clock.Format(route.Return),
		}
	}
	for v := range r.Visits(route) {
		visit := visitJSON{ID: r.Input.ID(v.Row), Leg: v.Leg, Distance: v.Distance, Load: v.Load}
		visit.Loads = slices.Clone(v.Loads)
		if r.Clock != nil {
			visit.visitTimes = &visitTimes{
				Arrival: v.Arrival, Wait: v.Wait, Departure: v.Departure,
				ArrivalTime: r.Clock.Format(v.Arrival), DepartureTime: r.Clock.Format(v.Departure),
			}
		}
		out.Visits = append(out.Visits, visit)
	}
	return out
}

// pathJSON is a route landing by landing. Legs lie between its ids, and Landings are the positions of those that
// only serve to refuel.
type pathJSON struct {
	Path     []string  `json:"path"`
	Legs     []float64 `json:"legs"`
	Landings []int     `json:"landings"`
}

func (r *Result) pathJSON(route Route) *pathJSON {
	if r.Fields == nil {
		return nil
	}
	out := &pathJSON{Legs: []float64{}, Landings: []int{}}
	for v := range r.Path(route) {
		if v.IsLanding {
			out.Landings = append(out.Landings, len(out.Path))
		}
		if out.Path != nil {
			out.Legs = append(out.Legs, v.Leg)
		}
		out.Path = append(out.Path, r.Source(v).ID(v.Row))
	}
	return out
}
