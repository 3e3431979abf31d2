package osm

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

// maxWayNodes is OpenStreetMap's limit.
const maxWayNodes = 2000

// osmPrefix begins the keys of the plan's own tags.
const osmPrefix = "geotour:"

// osmWay is a stretch of a route, through the nodes with the ids first to last.
type osmWay struct {
	route       *solve.Route
	first, last int
}

// WritePlan writes each visit as a tagged node and each route as ways. It keeps to what GDAL, and so QGIS,
// needs for a line layer: all nodes before the ways, ids that rise from 1, and ways that have tags but
// none that make an area. upload="never" keeps editors from sending those ids to OpenStreetMap.
func WritePlan(w io.Writer, r *solve.Result) error {
	fmt.Fprintf(w, "%s<osm version=\"0.6\" generator=\"geotour %s\" upload=\"never\">\n", xml.Header, solve.Version)
	out := osmWriter{w: w}
	own := render.AttributesOf(r.Input, source.Header{"name"}, func(name string) string { return strings.ReplaceAll(name, osmPrefix, "geotour_") })
	for _, route := range r.Routes {
		for v := range r.Path(route) {
			if !render.IsReturn(route, v) {
				out.node(r.Source(v).Points[v.Row], osmTags(r.Source(v).ID(v.Row), render.VisitFields(r, route, v), own.At(r, v)))
			}
		}
	}
	for _, left := range r.Unserved {
		if render.HasPosition(r.Input, left.Row) {
			out.node(r.Input.Points[left.Row], osmTags(r.Input.ID(left.Row), []any{"unserved", left.Reason}, own.Of(left.Row)))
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
		fields := append([]any{"vehicle", way.route.Vehicle, "length", render.LengthText(way.route.Length), "unit", r.Unit}, render.RouteDetails(r, *way.route)...)
		out.printf("  %s\n </way>\n", osmTags(fmt.Sprintf("route %d", way.route.Vehicle), fields, nil))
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
	lon, lat := render.LonLat(p)
	o.printf(" <node id=\"%d\" version=\"1\" lat=\"%.7f\" lon=\"%.7f\"%s\n", o.nodes, lat, lon, end)
}

// osmTags spells a name, the plan's fields and a stop's own.
func osmTags(name string, fields, own []any) string {
	const tag = `<tag k="%s" v="%s"/>`
	return render.SpellPairs(tag, []any{"name", name}) + render.SpellPairs(`<tag k="`+osmPrefix+`%s" v="%s"/>`, fields) + render.SpellPairs(tag, own)
}

// ReadPlan reads the nodes that have a vehicle and an order.
func ReadPlan(s *source.File, b *gather.Plan) error {
	return b.ReadVisits(s, decodeOSMFields, "node", "way")
}

func decodeOSMFields(r *source.XMLReader, start *xml.StartElement) (name string, field func(string) string, err error) {
	var node struct {
		Tags osm.Tags `xml:"tag"`
	}
	err = r.DecodeElement(&node, start)
	return node.Tags.Find("name"), func(name string) string { return node.Tags.Find(osmPrefix + name) }, err
}
