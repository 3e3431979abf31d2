package format

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/orb"

	"geotour/vrp/solve"
)

// writeKML writes three folders, which a GIS opens as layers: the routes, the visits in their order, and
// any unserved stops. It writes no descriptions, as viewers take those for HTML.
func writeKML(w io.Writer, r *solve.Result) error {
	fmt.Fprint(w, xml.Header, `<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<name>geotour</name>
<Style id="route"><LineStyle><color>ffb27200</color><width>3</width></LineStyle></Style>
<Folder><name>routes</name>
`)
	for _, route := range r.Routes {
		fmt.Fprintf(w, " <Placemark><name>route %d</name><styleUrl>#route</styleUrl>%s<MultiGeometry>\n", route.Vehicle,
			kmlData([]any{"vehicle", route.Vehicle, "length", lengthText(route.Length), "unit", r.Unit}, routeDetails(r, route)))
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
	taken := header{"name", "description", "vehicle", "order", "leg", "distance", "vehicle_name", "reason"}
	own := attributesOf(r.Input, append(taken, detailNames(r)...), asItIs)
	for _, route := range r.Routes {
		for v := range r.Path(route) {
			if isReturn(route, v) {
				break
			}
			if err := writePlacemark(w, r.Source(v), v.Row, kmlData(visitFields(r, route, v), own.at(r, v))); err != nil {
				return err
			}
		}
	}
	if len(r.Unserved) > 0 {
		fmt.Fprint(w, "</Folder>\n<Folder><name>unserved</name>\n")
	}
	for _, left := range r.Unserved {
		if err := writePlacemark(w, r.Input, left.Row, kmlData([]any{"reason", left.Reason}, own.of(left.Row))); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(w, "</Folder>\n</Document>\n</kml>\n")
	return err
}

func writePlacemark(w io.Writer, in *solve.Input, row int, data string) error {
	point := ""
	if hasPosition(in, row) {
		point = "<Point><coordinates>" + kmlPosition(in.Points[row]) + "</coordinates></Point>"
	}
	_, err := fmt.Fprintf(w, " <Placemark><name>%s</name>%s%s</Placemark>\n", xmlEscaped(in.ID(row)), data, point)
	return err
}

// kmlData spells fields, given as name and value in turn.
func kmlData(fields ...[]any) string {
	return "<ExtendedData>" + spellPairs(`<Data name="%s"><value>%s</value></Data>`, slices.Concat(fields...)) + "</ExtendedData>"
}

func kmlPosition(p orb.Point) string {
	lon, lat := lonLat(p)
	return coordinate(lon) + "," + coordinate(lat)
}
