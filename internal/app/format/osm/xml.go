package osm

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/app/source"
)

// osmElement is what geotour needs of a node, way or relation in XML, with the positions that Overpass
// adds for "out center", "out bb" and "out geom".
type osmElement struct {
	object  *osmObject
	nodes   osm.WayNodes
	members []member
	points  []orb.Point // its centre, or else two corners
}

func (e *osmElement) addChild(start *xml.StartElement) (err error) {
	text := func(name string) string { return strings.TrimSpace(source.Attribute(start, name)) }
	refuse := func(name string, cause error) {
		if cause != nil && text(name) != "" {
			err = fmt.Errorf("%s %d has %s in place of a number", e.object.kind, e.object.id, source.Quote(text(name)))
		}
	}
	ref := func() int64 {
		id, cause := strconv.ParseInt(text("ref"), 10, 64)
		refuse("ref", cause)
		return id
	}
	degrees := func(name string) float64 {
		value, cause := strconv.ParseFloat(cmp.Or(text(name), "0"), 64)
		refuse(name, cause)
		return value
	}
	switch start.Name.Local {
	case "tag":
		tag := osm.Tag{Key: source.Attribute(start, "k"), Value: source.Attribute(start, "v")}
		e.object.tags = append(e.object.tags, tag)
	case "nd":
		e.nodes = append(e.nodes, osm.WayNode{ID: osm.NodeID(ref()), Lon: degrees("lon"), Lat: degrees("lat")})
	case "member":
		e.members = append(e.members, member{kind: osm.Type(text("type")), id: ref(), role: text("role")})
	case "center":
		e.points = []orb.Point{{degrees("lon"), degrees("lat")}}
	case "bounds":
		if e.points == nil {
			e.points = []orb.Point{{degrees("minlon"), degrees("minlat")}, {degrees("maxlon"), degrees("maxlat")}}
		}
	}
	return err
}

// scanOSMXML stands in for osmxml.Scanner, which tells no lines and puts a node without
// a position at (0, 0).
func scanOSMXML(s *source.File, kind osm.Type, visit func(*osmObject) error) error {
	history := &osmHistory{remembers: true, visit: func(object *osmObject) error {
		if err := visit(object); err != nil {
			return source.PlacedError{Err: source.AtLine(object.line, "%w", err)}
		}
		return nil
	}}
	err := source.EachElement(s, func(r *source.XMLReader, start *xml.StartElement) error {
		switch found := osm.Type(start.Name.Local); found {
		case "remark":
			return checkRemark(r, start)
		case osm.TypeNode, osm.TypeWay, osm.TypeRelation:
			if kind != "" && kind != found {
				return r.Skip()
			}
			object, err := decodeOSMObject(r, start)
			if err != nil {
				return err
			}
			return history.add(object)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return history.finish()
}

// checkRemark refuses what Overpass sends when a query fails half way.
func checkRemark(r *source.XMLReader, start *xml.StartElement) error {
	var remark string
	if err := r.DecodeElement(&remark, start); err != nil || !strings.Contains(remark, "error") {
		return err
	}
	return fmt.Errorf("the download is incomplete, as the server remarks %s", source.Quote(strings.TrimSpace(remark)))
}

func decodeOSMObject(r *source.XMLReader, start *xml.StartElement) (*osmObject, error) {
	object := &osmObject{kind: osm.Type(start.Name.Local), line: r.Line}
	var err error
	if object.id, err = strconv.ParseInt(source.Attribute(start, "id"), 10, 64); err != nil {
		return nil, fmt.Errorf("the id %s is no whole number of 64 bits", source.Quote(source.Attribute(start, "id")))
	}
	version, _ := strconv.ParseInt(source.Attribute(start, "version"), 10, 32) // most downloads have none
	object.version = int32(version)
	object.deleted = source.Attribute(start, "action") == "delete" || source.Attribute(start, "visible") == "false"
	if object.deleted {
		return object, r.Skip()
	}
	if object.points, err = source.XMLPosition(start); err != nil {
		return nil, err
	}
	element := osmElement{object: object}
	if err := r.EachChild(element.addChild); err != nil {
		return nil, err
	}
	if object.course, object.members = element.nodes, element.members; element.points != nil {
		object.points = element.points
	} else {
		object.addParts(element.nodes, element.members)
	}
	return object, nil
}

func (o *osmObject) addParts(nodes osm.WayNodes, members []member) {
	for _, node := range nodes {
		if node.Lon != 0 || node.Lat != 0 {
			o.points = append(o.points, node.Point())
		} else {
			o.nodes = append(o.nodes, int64(node.ID))
		}
	}
	for _, member := range members {
		switch member.kind {
		case osm.TypeNode:
			o.nodes = append(o.nodes, member.id)
		case osm.TypeWay:
			o.ways = append(o.ways, member.id)
		}
	}
}
