// Package gpx reads stops and plans from GPX, and writes plans to it.
package gpx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/paulmach/osm"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/result"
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

// inWords spells the cells of a row to follow other text.
func inWords(table *result.Table, e *result.Entry) (text string) {
	for name, cell := range table.Cells(e) {
		text += ", " + name + " " + cell
	}
	return text
}

// point is a waypoint, or a point of a route.
type point struct {
	Lat         string `xml:"lat,attr"`
	Lon         string `xml:"lon,attr"`
	Name        string `xml:"name"`
	Shipment    string `xml:"cmt,omitempty"`
	Description string `xml:"desc,omitempty"`
	Type        string `xml:"type,omitempty"`
}

// WritePlan writes each place as a waypoint and each route as a GPX route, both in visiting order.
func WritePlan(w io.Writer, r *solve.Result) error {
	out := render.NewXMLWriter(w)
	write := func(element string, e *result.Entry, description string) {
		position, known := e.Point()
		if !known {
			return
		}
		lon, lat := render.LonLat(position)
		p := point{Lat: render.Coordinate(lat), Lon: render.Coordinate(lon), Name: e.ID(), Description: description}
		if p.Lon == "180" { // which the schema leaves out
			p.Lon = "-180"
		}
		if e.Role != result.Stop && e.Role != result.Depot {
			p.Type, p.Shipment = string(e.Role), e.Shipment
		}
		out.Element(element, &p)
	}
	out.Printf(`<gpx version="1.1" creator="geotour %s" xmlns="http://www.topografix.com/GPX/1/1">`, solve.Version)
	for e := range r.DepotTable(result.GPX).Rows {
		write("wpt", e, "depot")
	}
	visits, routes := r.VisitTable(result.GPX), r.RouteTable(result.GPX)
	for e := range out.While(visits.Rows) {
		switch {
		case e.IsLanding:
			write("wpt", e, fmt.Sprintf("route %d, landing to refuel", e.Route.Vehicle))
		case e.Role.IsBetween() || e.Role == result.Reload:
			write("wpt", e, fmt.Sprintf("route %d%s", e.Route.Vehicle, inWords(visits, e)))
		case !e.IsDepot:
			write("wpt", e, fmt.Sprintf("route %d, stop %d%s", e.Route.Vehicle, e.Order, inWords(visits, e)))
		}
	}
	for e := range r.UnservedTable(result.GPX).Rows {
		write("wpt", e, "unserved: "+e.Reason)
	}
	for e := range out.While(routes.Rows) {
		out.Printf("<rte>\n<name>route %d</name>", e.Route.Vehicle)
		out.Element("desc", result.SpellNumber(e.Route.Length)+" "+string(r.Unit)+inWords(routes, e))
		out.Printf("<number>%d</number>", e.Route.Vehicle)
		for e.Visit = range r.Path(*e.Route) {
			if e.Role != result.Break && e.Role != result.Rest {
				write("rtept", e, "")
			}
		}
		out.Printf("</rte>")
	}
	out.Printf("</gpx>")
	return out.Err
}

// ReadPlan reads each GPX route as a walk, and its number as the vehicle.
func ReadPlan(b *gather.Plan, s *source.File) error {
	var (
		walks    [][]int
		vehicles []int
	)
	err := source.EachElement(s, func(r *source.XMLReader, start *xml.StartElement) error {
		if start.Name.Local == "gpx" {
			b.ListsReturns = strings.HasPrefix(source.Attribute(start, "creator"), "geotour")
		}
		if start.Name.Local == "rte" {
			walks = append(walks, nil)
			vehicles = append(vehicles, gather.Unnumbered)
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
		var p point
		if err := r.DecodeElement(&p, start); err != nil || result.Role(p.Type).IsBetween() {
			return err
		}
		row, err := b.NodeOf(p.Name, p.Shipment)
		walks[len(walks)-1] = append(walks[len(walks)-1], row)
		return err
	})
	for k, walk := range walks {
		b.AddRoute(vehicles[k], walk, true)
	}
	return err
}
