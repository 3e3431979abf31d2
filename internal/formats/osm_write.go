package formats

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/paulmach/orb"

	"geotour/vrp/solve"
)

// maxWayNodes is OpenStreetMap's limit.
const maxWayNodes = 2000

// osmWay is a stretch of a route, through the nodes with the ids first to last.
type osmWay struct {
	route       *solve.Route
	first, last int
}

// writeOSM writes each visit as a tagged node and each route as ways. It keeps to what GDAL, and so QGIS,
// needs for a line layer: all nodes before the ways, ids that rise from 1, and ways that have tags but
// none that make an area. upload="never" keeps editors from sending those ids to OpenStreetMap.
func writeOSM(w io.Writer, r *solve.Result) error {
	fmt.Fprintf(w, "%s<osm version=\"0.6\" generator=\"geotour %s\" upload=\"never\">\n", xml.Header, solve.Version)
	out := osmWriter{w: w}
	for _, route := range r.Routes {
		for order, row := range visits(route)[:len(route.Stops)+1] {
			out.node(r.Input.Points[row], osmTags("name", r.Input.ID(row), "geotour:vehicle", route.Vehicle, "geotour:order", order))
		}
	}
	for _, left := range r.Unserved {
		if hasPosition(r.Input, left.Row) {
			out.node(r.Input.Points[left.Row], osmTags("name", r.Input.ID(left.Row), "geotour:unserved", left.Reason))
		}
	}
	var ways []osmWay
	for k := range r.Routes {
		for _, part := range r.Line(r.Routes[k]) {
			first := out.nodes + 1
			for _, p := range part {
				out.node(p, "")
			}
			for ; first < out.nodes; first += maxWayNodes - 1 {
				ways = append(ways, osmWay{&r.Routes[k], first, min(first+maxWayNodes-1, out.nodes)})
			}
		}
	}
	for k, way := range ways {
		out.printf(" <way id=\"%d\" version=\"1\">\n", k+1)
		for id := way.first; id <= way.last; id++ {
			out.printf("  <nd ref=\"%d\"/>\n", id)
		}
		out.printf("  %s\n </way>\n", osmTags("name", fmt.Sprintf("route %d", way.route.Vehicle), "geotour:vehicle", way.route.Vehicle,
			"geotour:length", lengthText(way.route.Length), "geotour:unit", r.Unit))
	}
	out.printf("</osm>\n")
	return out.err
}

// osmWriter numbers the nodes, and does no more work after an error.
type osmWriter struct {
	w     io.Writer
	nodes int
	err   error
}

func (o *osmWriter) printf(format string, args ...any) {
	if o.err == nil {
		_, o.err = fmt.Fprintf(o.w, format, args...)
	}
}

func (o *osmWriter) node(p orb.Point, tags string) {
	end := "/>"
	if o.nodes++; tags != "" {
		end = ">" + tags + "</node>"
	}
	lon, lat := lonLat(p)
	o.printf(" <node id=\"%d\" version=\"1\" lat=\"%.7f\" lon=\"%.7f\"%s\n", o.nodes, lat, lon, end)
}

// osmTags spells tags, given as key and value in turn.
func osmTags(fields ...any) string { return spellPairs(`<tag k="%s" v="%s"/>`, fields) }
