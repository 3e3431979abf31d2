package formats

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/solve"
)

// routeProperties are the fields of a route's feature.
type routeProperties struct {
	Vehicle   int      `json:"vehicle"`
	Depot     string   `json:"depot"`
	StopCount int      `json:"stop_count"`
	Length    float64  `json:"length"`
	Unit      geo.Unit `json:"unit"`
	Load      float64  `json:"load"`
	Stops     []string `json:"stops"`
}

// writeGeoJSON writes a feature for each route and nothing else, so that it opens as one line layer. It
// leaves out the back end and the times, so that equal plans give equal files.
func writeGeoJSON(w io.Writer, r *solve.Result) error {
	type unserved struct {
		ID     string `json:"id"`
		Reason string `json:"reason"`
	}
	left := make([]unserved, len(r.Unserved))
	for k, stop := range r.Unserved {
		left[k] = unserved{r.Input.ID(stop.Row), stop.Reason}
	}
	fmt.Fprintf(w, `{"type":"FeatureCollection","metric":%q,"unit":%q,"cost":%s,"features":[`, r.Measure(), r.Unit, formatNumber(r.Cost))
	for k, route := range r.Routes {
		ids := make([]string, len(route.Stops))
		for at, row := range route.Stops {
			ids[at] = r.Input.ID(row)
		}
		properties, err := json.Marshal(routeProperties{route.Vehicle, r.Input.ID(route.Depot), len(ids), route.Length, r.Unit, route.Load, ids})
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\n"+`{"type":"Feature","properties":%s,"geometry":{"type":"MultiLineString","coordinates":[`, commaBefore(k), properties)
		if err := writeCoordinates(w, r.Line(route), r.Metric); err != nil {
			return err
		}
		fmt.Fprint(w, "]}}")
	}
	list, err := json.Marshal(left)
	if err == nil {
		_, err = fmt.Fprintf(w, "\n],\"unserved\":%s}\n", list)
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
