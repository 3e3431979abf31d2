// Package osm reads stops, roads and plans from OpenStreetMap's XML and PBF, and writes plans as its XML.
package osm

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

// osmObject is a node, a way or a relation, from XML or PBF.
type osmObject struct {
	kind    osm.Type
	id      int64
	tags    osm.Tags
	points  []orb.Point // a node's position, or what Overpass adds to the others
	nodes   []int64
	ways    []int64
	course  osm.WayNodes // a way's nodes in order with their positions; may be empty if it carries none
	members []member
	line    int // 0 in PBF

	version int32 // 0 if not known
	deleted bool
}

// About what is kept of the objects.
const bytesForObject, bytesForTag, bytesForID, bytesForWay, bytesForJoint = 256, 64, 8, 256, 96

// member is a part of a relation.
type member struct {
	kind osm.Type
	id   int64
	role string
}

func (o *osmObject) kept() *osmObject {
	return &osmObject{
		kind: o.kind, id: o.id, line: o.line,
		tags: slices.Clone(o.tags), points: slices.Clone(o.points), nodes: slices.Clone(o.nodes),
		ways: slices.Clone(o.ways),
	}
}

// scan calls visit with each object of a file that is not deleted, in its last version; it may leave
// out those that are not of the kind given. The empty kind asks for all.
// The object and its lists are valid during the call only.
func scan(s *source.File, kind osm.Type, visit func(*osmObject) error) error {
	if s.Head == nil {
		if found, err := s.Sniff(); err != nil {
			return err
		} else if found == source.PBF {
			return scanPBF(s, kind, visit)
		}
	}
	return scanOSMXML(s, kind, visit)
}

// ReadStops takes the aerodromes as the stops if there are any, and else the nodes. It reads the file again
// for the parts of ways and relations, so that it need not hold a country's nodes nor have them sorted.
func ReadStops(s *source.File, into *gather.Stops) (*solve.Input, error) {
	var (
		aerodromes []*osmObject
		nodes      = gather.NewTagged(&gather.Stops{Options: into.Options, KeepAll: into.KeepAll}, "id")
		errNodes   error // counts only if the nodes turn out to be the stops
		origin     = "line"
		objects    int
	)
	err := scan(s, "", func(object *osmObject) error {
		objects++
		if object.line == 0 {
			origin, object.line = "object", objects
		}
		switch {
		case object.tags.Find("aeroway") == "aerodrome":
			aerodromes = append(aerodromes, object.kept())
			nodes = nil
			into.Memory.Used += uint64(bytesForObject + bytesForTag*len(object.tags) + bytesForID*len(object.nodes))
		case object.kind == osm.TypeNode && nodes != nil && errNodes == nil:
			errNodes = nodes.AddFeature(object.points, object.attributes(""), object.line)
		}
		return into.Memory.Check()
	})
	switch {
	case err != nil:
		return nil, err
	case nodes != nil && errNodes != nil:
		return nil, errNodes
	case nodes != nil:
		return nodes.Finish(origin)
	}
	if err := locate(s, aerodromes); err != nil {
		return nil, err
	}
	return aerodromeStops(aerodromes, gather.NewTagged(into, "id"), origin)
}

func aerodromeStops(aerodromes []*osmObject, into *gather.Tagged, origin string) (*solve.Input, error) {
	kinds := map[int64][]osm.Type{} // each kind has its own numbers
	aerodromes = slices.DeleteFunc(aerodromes, func(object *osmObject) bool {
		repeated := slices.Contains(kinds[object.id], object.kind)
		if !repeated {
			kinds[object.id] = append(kinds[object.id], object.kind)
		}
		return repeated
	})
	for _, object := range aerodromes {
		prefix := ""
		if len(kinds[object.id]) > 1 {
			prefix = fmt.Sprintf("%s/", object.kind)
		}
		if err := into.AddFeature(middle(object.points), object.attributes(prefix), object.line); err != nil {
			return nil, err
		}
	}
	return into.Finish(origin)
}

// attributes returns the object's number and kind, and then its tags.
func (o *osmObject) attributes(idPrefix string) osm.Tags {
	id := idPrefix + strconv.FormatInt(o.id, 10)
	tags := osm.Tags{{Key: "id", Value: id}, {Key: "osm_type", Value: string(o.kind)}}
	for _, tag := range o.tags {
		if tag.Key != "id" && tag.Key != "osm_type" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// locate gives ways and relations the positions of those of their nodes that the file has.
func locate(s *source.File, objects []*osmObject) error {
	for _, kind := range []osm.Type{osm.TypeWay, osm.TypeNode} {
		owners := map[int64][]*osmObject{}
		for _, object := range objects {
			parts := object.nodes
			if kind == osm.TypeWay {
				parts = object.ways
			}
			for _, id := range parts {
				owners[id] = append(owners[id], object)
			}
		}
		if len(owners) == 0 {
			continue
		}
		if err := s.Rewind(); err != nil {
			return err
		}
		err := scan(s, kind, func(part *osmObject) error {
			if part.kind == kind {
				for _, owner := range owners[part.id] {
					owner.nodes = append(owner.nodes, part.nodes...)
					owner.points = append(owner.points, part.points...)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// middle returns the centre of the points' bounding box, also across 180°; none if there are none.
func middle(points []orb.Point) []orb.Point {
	if len(points) < 2 {
		return points
	}
	first := points[0]
	bound := first.Bound()
	for _, p := range points {
		bound = bound.Extend(orb.Point{p.Lon() - 360*math.Round((p.Lon()-first.Lon())/360), p.Lat()})
	}
	lon, lat := render.LonLat(bound.Center())
	return []orb.Point{{lon, lat}}
}
