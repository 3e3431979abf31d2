// Package kml reads areas and plans from KML, and writes plans to it.
package kml

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/orb"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// fields are what geotour reads back of a placemark.
type fields struct {
	Name  string  `xml:"name"`
	Style string  `xml:"styleUrl,omitempty"`
	Data  []datum `xml:"ExtendedData>Data"`
}

type datum struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value"`
}

type placemark struct {
	fields
	Point *string `xml:"Point>coordinates,omitempty"`
	Shape *shape  `xml:"MultiGeometry"`
}

type shape struct {
	Lines []line `xml:"LineString"`
}

type line struct {
	Tessellate  int `xml:"tessellate"`
	Coordinates struct {
		Text []byte `xml:",innerxml"`
	} `xml:"coordinates"`
}

// WritePlan writes three folders, which a GIS opens as layers: the routes, the visits in their order, and
// any unserved stops. It writes no descriptions, as viewers take those for HTML.
func WritePlan(w io.Writer, r *solve.Result) error {
	out := render.NewXMLWriter(w)
	out.Printf(`<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<name>geotour</name>
<Style id="route"><LineStyle><color>ffb27200</color><width>3</width></LineStyle></Style>
<Folder><name>routes</name>`)
	routes := r.RouteTable(result.KML)
	for e := range out.While(routes.Rows) {
		p := placemark{Shape: shapeOf(r.Line(*e.Route))}
		p.fields = fields{Name: fmt.Sprint("route ", e.Route.Vehicle), Style: "#route", Data: dataOf(routes, e)}
		out.Element("Placemark", &p)
	}
	visits, unserved := r.VisitTable(result.KML), r.UnservedTable(result.KML)
	taken := slices.Concat([]string{"name", "description"}, visits.Names(), unserved.Names())
	own := render.Attributes(r.Input, taken, nil)
	writeFolder := func(name string, table *result.Table) {
		out.Printf("</Folder>\n<Folder><name>%s</name>", name)
		table.Columns = append(table.Columns, own...)
		for e := range out.While(table.Rows) {
			p := placemark{fields: fields{Name: e.ID(), Data: dataOf(table, e)}}
			if position, known := e.Point(); known {
				p.Point = new(spell(position))
			}
			if !e.IsReturn() {
				out.Element("Placemark", &p)
			}
		}
	}
	writeFolder("stops", visits)
	if len(r.Unserved) > 0 {
		writeFolder("unserved", unserved)
	}
	out.Printf("</Folder>\n</Document>\n</kml>")
	return out.Err
}

func dataOf(table *result.Table, e *result.Entry) []datum {
	data := make([]datum, 0, len(table.Columns))
	for name, cell := range table.Cells(e) {
		data = append(data, datum{Name: name, Value: cell})
	}
	return data
}

func shapeOf(parts orb.MultiLineString) *shape {
	lines := make([]line, len(parts))
	for k, part := range parts {
		text := []byte("\n")
		for _, p := range part {
			text = append(append(text, spell(p)...), '\n')
		}
		lines[k].Tessellate, lines[k].Coordinates.Text = 1, text
	}
	return &shape{Lines: lines}
}

func spell(p orb.Point) string {
	lon, lat := render.LonLat(p)
	return render.Coordinate(lon) + "," + render.Coordinate(lat)
}

// ReadPlan reads the placemarks that have a vehicle and an order.
func ReadPlan(s *source.File, b *gather.Plan) error {
	return b.ReadVisits(s, decodeFields, "Placemark")
}

func decodeFields(r *source.XMLReader, start *xml.StartElement) (name string, field func(string) string, err error) {
	var read fields
	err = r.DecodeElement(&read, start)
	values := map[string]string{}
	for _, d := range read.Data {
		values[d.Name] = d.Value
	}
	return read.Name, func(name string) string { return values[name] }, err
}
