// Package gpx reads stops and plans from GPX, and writes plans to it.
package gpx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/osm"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// xmlTree is an element with all that is in it.
type xmlTree struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []xmlTree `xml:",any"`
}

// appendLeaves adds a tag for each element within that holds text alone, and whose name is not seen yet.
func (e *xmlTree) appendLeaves(tags osm.Tags, seen map[string]bool) osm.Tags {
	for _, child := range e.Children {
		switch name := child.XMLName.Local; {
		case name == "link":
		case child.Children != nil:
			tags = child.appendLeaves(tags, seen)
		case !seen[name]:
			seen[name] = true
			tags = append(tags, osm.Tag{Key: name, Value: strings.TrimSpace(child.Text)})
		}
	}
	return tags
}

// ReadStops reads the waypoints. Their elements, extensions included, are their attributes.
func ReadStops(s *source.File, into *gather.Stops) (*solve.Input, error) {
	waypoints, found := gather.NewTagged(into, "name"), false
	err := source.EachElement(s, func(r *source.XMLReader, start *xml.StartElement) error {
		if start.Name.Local != "wpt" {
			return nil
		}
		found = true
		points, err := source.XMLPosition(start)
		if err != nil {
			return err
		}
		var waypoint xmlTree
		if err := r.DecodeElement(&waypoint, start); err != nil {
			return err
		}
		return waypoints.AddFeature(points, waypoint.appendLeaves(nil, map[string]bool{}), r.Line)
	})
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errors.New("there are no waypoints; the points of GPX routes and tracks are not stops")
	}
	in, err := waypoints.Finish("line")
	if err == nil && in.Column("time") != nil { // which GPX defines, so it is no window unless an option says so
		in.Taken = append(in.Taken, input.ColumnUse{Table: "stops", Column: "time", Role: "time of recording"})
	}
	return in, err
}

// inWords spells fields to follow other text.
func inWords(fields []any) string {
	var text []byte
	for field := range slices.Chunk(fields, 2) {
		text = fmt.Appendf(text, ", %v %v", field...)
	}
	return string(text)
}

// gpxLanding is the type of a point where a route only lands to refuel.
const gpxLanding = "refuel"

// WritePlan writes each place as a waypoint and each route as a GPX route, both in visiting order.
func WritePlan(w io.Writer, r *solve.Result) error {
	point := func(indent, element string, v solve.Visit, description string) {
		lon, lat := render.LonLat(r.Source(v).Points[v.Row])
		if math.Round(lon*1e9) == 180e9 { // which the schema leaves out
			lon = -180
		}
		if description != "" {
			description = "<desc>" + render.XMLEscaped(description) + "</desc>"
		}
		if v.IsLanding {
			description += "<type>" + gpxLanding + "</type>"
		}
		fmt.Fprintf(w, "%s<%s lat=\"%s\" lon=\"%s\"><name>%s</name>%s</%[2]s>\n",
			indent, element, render.Coordinate(lat), render.Coordinate(lon), render.XMLEscaped(r.Source(v).ID(v.Row)), description)
	}
	fmt.Fprintf(w, "%s<gpx version=\"1.1\" creator=\"geotour %s\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n", xml.Header, solve.Version)
	for _, row := range r.Depots {
		point(" ", "wpt", solve.Visit{Row: row}, "depot")
	}
	for _, route := range r.Routes {
		for v := range r.Path(route) {
			if v.IsLanding {
				point(" ", "wpt", v, fmt.Sprintf("route %d, landing to refuel", route.Vehicle))
			} else if !v.IsDepot {
				point(" ", "wpt", v, fmt.Sprintf("route %d, stop %d%s", route.Vehicle, v.Order, inWords(render.VisitDetails(r, v))))
			}
		}
	}
	for _, left := range r.Unserved {
		if render.HasPosition(r.Input, left.Row) {
			point(" ", "wpt", solve.Visit{Row: left.Row}, "unserved: "+left.Reason)
		}
	}
	for _, route := range r.Routes {
		fmt.Fprintf(w, " <rte>\n  <name>route %d</name>\n  <desc>%s %s%s</desc>\n  <number>%[1]d</number>\n",
			route.Vehicle, render.LengthText(route.Length), r.Unit, render.XMLEscaped(inWords(render.RouteDetails(r, route))))
		for v := range r.Path(route) {
			point("  ", "rtept", v, "")
		}
		fmt.Fprint(w, " </rte>\n")
	}
	_, err := fmt.Fprint(w, "</gpx>\n")
	return err
}

// ReadPlan reads each GPX route as a walk, and its number as the vehicle.
func ReadPlan(b *gather.Plan, s *source.File) error {
	var (
		walks    [][]int
		vehicles []int
	)
	err := source.EachElement(s, func(r *source.XMLReader, start *xml.StartElement) error {
		if start.Name.Local == "gpx" {
			b.ListsReturns = slices.ContainsFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "creator" && strings.HasPrefix(a.Value, "geotour") })
		}
		if start.Name.Local == "rte" {
			walks, vehicles = append(walks, nil), append(vehicles, gather.Unnumbered)
			return b.Count()
		}
		if last := len(walks) - 1; start.Name.Local == "number" && last >= 0 && walks[last] == nil {
			var number string
			err := r.DecodeElement(&number, start)
			vehicles[last] = gather.VehicleOf(number)
			return err
		}
		if start.Name.Local != "rtept" || walks == nil {
			return nil
		}
		var point struct {
			Name string `xml:"name"`
			Type string `xml:"type"`
		}
		if err := r.DecodeElement(&point, start); err != nil || point.Type == gpxLanding {
			return err
		}
		row, err := b.RowOf(point.Name)
		walks[len(walks)-1] = append(walks[len(walks)-1], row)
		return err
	})
	for k, walk := range walks {
		b.AddRoute(vehicles[k], walk, true)
	}
	return err
}
