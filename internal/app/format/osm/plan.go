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
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// maxWayNodes is OpenStreetMap's limit.
const maxWayNodes = 2000

// osmPrefix begins the keys of the plan's own tags.
const osmPrefix = "geotour:"

// WritePlan writes each visit as a tagged node and each route as ways. It keeps to what GDAL, and so QGIS,
// needs for a line layer: all nodes before the ways, ids that rise from 1, and ways that have tags but
// none that make an area. upload="never" keeps editors from sending those ids to OpenStreetMap.
// encoding/xml cannot write an empty element as one tag, so it only escapes the text here.
func WritePlan(w io.Writer, r *solve.Result) error {
	out, nodes := render.NewXMLWriter(w), 0
	out.Printf(`<osm version="0.6" generator="geotour %s" upload="never">`, solve.Version)
	writeNode := func(p orb.Point, end string) {
		nodes++
		lon, lat := render.LonLat(p)
		out.Printf(` <node id="%d" version="1" lat="%.7f" lon="%.7f"%s`, nodes, lat, lon, end)
	}
	own := render.Attributes(r.Input, []string{"name"}, strings.NewReplacer(osmPrefix, "geotour_").Replace)
	for _, table := range []*result.Table{prefixed(r.VisitTable(result.OSM)), prefixed(r.UnservedTable(result.OSM))} {
		table.Columns = append(table.Columns, own...)
		for e := range out.While(table.Rows) {
			if p, known := e.Point(); known && !e.IsReturn() {
				writeNode(p, ">"+tagsOf(e.ID(), table, e)+"</node>")
			}
		}
	}
	type way struct {
		first, last int // the ids of its nodes
		tags        string
	}
	var ways []way
	routes := prefixed(r.RouteTable(result.OSM))
	for e := range out.While(routes.Rows) {
		tags := tagsOf(fmt.Sprint("route ", e.Route.Vehicle), routes, e)
		for _, part := range r.Line(*e.Route) {
			first := nodes + 1
			for _, p := range part {
				writeNode(p, "/>")
			}
			for ; first < nodes; first += maxWayNodes - 1 {
				ways = append(ways, way{first: first, last: min(first+maxWayNodes-1, nodes), tags: tags})
			}
		}
	}
	for k, way := range ways {
		out.Printf(` <way id="%d" version="1">`, k+1)
		for id := way.first; id <= way.last; id++ {
			out.Printf(`  <nd ref="%d"/>`, id)
		}
		out.Printf("  %s\n </way>", way.tags)
	}
	out.Printf("</osm>")
	return out.Err
}

func prefixed(table *result.Table) *result.Table {
	for k, c := range table.Columns {
		table.Columns[k].Name = osmPrefix + c.Name
	}
	return table
}

// tagsOf spells a name and the cells of a row.
func tagsOf(name string, table *result.Table, e *result.Entry) string {
	var text strings.Builder
	write := func(key, value string) bool {
		text.WriteString(`<tag k="`)
		_ = xml.EscapeText(&text, []byte(key)) // a Builder takes anything
		text.WriteString(`" v="`)
		_ = xml.EscapeText(&text, []byte(value))
		text.WriteString(`"/>`)
		return true
	}
	write("name", name)
	table.Cells(e)(write)
	return text.String()
}

// ReadPlan reads the nodes that have a vehicle and an order.
func ReadPlan(s *source.File, b *gather.Plan) error {
	return b.ReadVisits(s, decodeFields, "node", "way")
}

func decodeFields(r *source.XMLReader, start *xml.StartElement) (name string, field func(string) string, err error) {
	var node struct {
		Tags osm.Tags `xml:"tag"`
	}
	err = r.DecodeElement(&node, start)
	return node.Tags.Find("name"), func(name string) string { return node.Tags.Find(osmPrefix + name) }, err
}
