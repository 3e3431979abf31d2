package osm

import (
	"encoding/xml"
	"errors"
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
	Tags    osm.Tags     `xml:"tag"`
	Nodes   osm.WayNodes `xml:"nd"`
	Members osm.Members  `xml:"member"`
	Center  *osm.WayNode `xml:"center"`
	Bounds  *osm.Bounds  `xml:"bounds"`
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
	var element osmElement
	if err := r.DecodeElement(&element, start); err != nil {
		if number, ok := errors.AsType[*strconv.NumError](err); ok {
			return nil, fmt.Errorf("%s %d has %s in place of a number",
				object.kind, object.id, source.Quote(number.Num))
		}
		return nil, err
	}
	object.tags, object.course = element.Tags, element.Nodes
	for _, m := range element.Members {
		object.members = append(object.members, member{kind: m.Type, id: m.Ref, role: m.Role})
	}
	switch bounds := element.Bounds; {
	case element.Center != nil:
		object.points = []orb.Point{element.Center.Point()}
	case bounds != nil:
		object.points = []orb.Point{{bounds.MinLon, bounds.MinLat}, {bounds.MaxLon, bounds.MaxLat}}
	default:
		object.addParts(element.Nodes, element.Members)
	}
	return object, nil
}

func (o *osmObject) addParts(nodes osm.WayNodes, members osm.Members) {
	for _, node := range nodes {
		if node.Lon != 0 || node.Lat != 0 {
			o.points = append(o.points, node.Point())
		} else {
			o.nodes = append(o.nodes, int64(node.ID))
		}
	}
	for _, member := range members {
		switch member.Type {
		case osm.TypeNode:
			o.nodes = append(o.nodes, member.Ref)
		case osm.TypeWay:
			o.ways = append(o.ways, member.Ref)
		}
	}
}
