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
	"geotour/vrp/solve"
)

// WritePlan writes three folders, which a GIS opens as layers: the routes, the visits in their order, and
// any unserved stops. It writes no descriptions, as viewers take those for HTML.
func WritePlan(w io.Writer, r *solve.Result) error {
	fmt.Fprint(w, xml.Header, `<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<name>geotour</name>
<Style id="route"><LineStyle><color>ffb27200</color><width>3</width></LineStyle></Style>
<Folder><name>routes</name>
`)
	for _, route := range r.Routes {
		fmt.Fprintf(w, " <Placemark><name>route %d</name><styleUrl>#route</styleUrl>%s<MultiGeometry>\n", route.Vehicle,
			kmlData([]any{"vehicle", route.Vehicle, "length", render.LengthText(route.Length), "unit", r.Unit}, render.RouteDetails(r, route)))
		for _, part := range r.Line(route) {
			fmt.Fprint(w, "  <LineString><tessellate>1</tessellate><coordinates>\n")
			for _, p := range part {
				if _, err := fmt.Fprintln(w, kmlPosition(p)); err != nil {
					return err
				}
			}
			fmt.Fprint(w, "  </coordinates></LineString>\n")
		}
		fmt.Fprint(w, " </MultiGeometry></Placemark>\n")
	}
	fmt.Fprint(w, "</Folder>\n<Folder><name>stops</name>\n")
	taken := source.Header{"name", "description", "vehicle", "order", "leg", "distance", "vehicle_name", "reason"}
	own := render.AttributesOf(r.Input, append(taken, render.DetailNames(r)...), render.AsItIs)
	for _, route := range r.Routes {
		for v := range r.Path(route) {
			if render.IsReturn(route, v) {
				break
			}
			if err := writePlacemark(w, r.Source(v), v.Row, kmlData(render.VisitFields(r, route, v), own.At(r, v))); err != nil {
				return err
			}
		}
	}
	if len(r.Unserved) > 0 {
		fmt.Fprint(w, "</Folder>\n<Folder><name>unserved</name>\n")
	}
	for _, left := range r.Unserved {
		if err := writePlacemark(w, r.Input, left.Row, kmlData([]any{"reason", left.Reason}, own.Of(left.Row))); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(w, "</Folder>\n</Document>\n</kml>\n")
	return err
}

func writePlacemark(w io.Writer, in *solve.Input, row int, data string) error {
	point := ""
	if render.HasPosition(in, row) {
		point = "<Point><coordinates>" + kmlPosition(in.Points[row]) + "</coordinates></Point>"
	}
	_, err := fmt.Fprintf(w, " <Placemark><name>%s</name>%s%s</Placemark>\n", render.XMLEscaped(in.ID(row)), data, point)
	return err
}

// kmlData spells fields, given as name and value in turn.
func kmlData(fields ...[]any) string {
	return "<ExtendedData>" + render.SpellPairs(`<Data name="%s"><value>%s</value></Data>`, slices.Concat(fields...)) + "</ExtendedData>"
}

func kmlPosition(p orb.Point) string {
	lon, lat := render.LonLat(p)
	return render.Coordinate(lon) + "," + render.Coordinate(lat)
}

// ReadPlan reads the placemarks that have a vehicle and an order.
func ReadPlan(s *source.File, b *gather.Plan) error {
	return b.ReadVisits(s, decodeKMLFields, "Placemark")
}

func decodeKMLFields(r *source.XMLReader, start *xml.StartElement) (name string, field func(string) string, err error) {
	var placemark struct {
		Name string `xml:"name"`
		Data []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:"value"`
		} `xml:"ExtendedData>Data"`
	}
	err = r.DecodeElement(&placemark, start)
	fields := map[string]string{}
	for _, data := range placemark.Data {
		fields[data.Name] = data.Value
	}
	return placemark.Name, func(name string) string { return fields[name] }, err
}
