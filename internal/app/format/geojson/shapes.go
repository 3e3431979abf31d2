package geojson

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/geo/roads"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

// ReadAreas adds the polygons of each feature.
func ReadAreas(s *source.File, into *gather.Areas) error {
	return eachFeature(s, into.Metric, func(feature *record, number int) error {
		polygons, err := partsOf(feature.Geometry, polygonsOf)
		if err != nil {
			return err
		}
		return into.Add(cmp.Or(feature.areaName(), "feature "+strconv.Itoa(number)), polygons)
	})
}

func (f *record) areaName() string {
	keys := source.Header(slices.Sorted(maps.Keys(f.Properties)))
	if at := keys.Usual(gather.AreaNames...); at >= 0 {
		return source.JSONAsText(f.Properties[keys[at]])
	}
	return source.JSONAsText(f.ID)
}

func polygonsOf(g *shape, kind string) ([]orb.Polygon, error) {
	switch kind {
	case "polygon":
		return eachOf([]any{g.Coordinates}, polygonOf)
	case "multipolygon":
		return eachOf(g.Coordinates, polygonOf)
	default:
		return nil, fmt.Errorf("it is a %s; %s", source.Quote(g.Type), source.PolygonsOnly)
	}
}

func polygonOf(rings any) (orb.Polygon, error) {
	return eachOf(rings, func(ring any) (orb.Ring, error) {
		return eachOf(ring, func(position any) (orb.Point, error) {
			points, err := appendPosition(nil, position)
			if err != nil || len(points) == 0 {
				return orb.Point{}, errPosition(position)
			}
			return points[0], nil
		})
	})
}

// eachOf converts the elements of a JSON list, which may be null.
func eachOf[T any](list any, convert func(any) (T, error)) (converted []T, err error) {
	elements, isList := list.([]any)
	if !isList && list != nil {
		return nil, errors.New("the coordinates are not nested deeply enough for their type")
	}
	converted = make([]T, len(elements))
	for k := 0; k < len(elements) && err == nil; k++ {
		converted[k], err = convert(elements[k])
	}
	return converted, err
}

const (
	bytesForLine, bytesForVertex = 160, 16
	// mostNames bounds the names of properties that are kept for messages.
	mostNames = 1000
)

// ReadRoads adds the lines of a file to a layer of roads. It has to share the CRS of the stops, which may be nil.
func ReadRoads(s *source.File, options solve.Options, stops *solve.Input, layer *roads.Layer) error {
	layer.UseFields(options.DirectionField, options.SpeedField)
	var (
		memory           source.MemoryGuard
		vertices, others int
		tags             osm.Tags
		names            = map[string]bool{}
	)
	err := eachFeature(s, options.Metric, func(feature *record, _ int) error {
		parts, err := partsOf(feature.Geometry, linesOf)
		if err != nil {
			return err
		}
		for _, part := range parts {
			vertices += len(part)
			memory.Used += uint64(bytesForLine + bytesForVertex*len(part))
		}
		if len(parts) == 0 {
			others++
		}
		tags = tags[:0]
		for name, value := range feature.Properties {
			if roads.IsTagColumn(name) {
				tags = append(tags, osm.Tag{Key: name, Value: source.JSONAsText(value)})
			}
			isWanted := strings.EqualFold(name, options.DirectionField) || strings.EqualFold(name, options.SpeedField)
			if isWanted || len(names) < mostNames {
				names[name] = true
			}
		}
		layer.AddTagged(parts, feature.property(cmp.Or(options.DirectionField, "oneway")),
			feature.property(options.SpeedField), tags)
		return cmp.Or(gather.CheckVertices(vertices), memory.Check())
	})
	if err != nil {
		return err
	}
	if len(layer.Lines) == 0 {
		return fmt.Errorf("there are no lines to serve as roads, and %d other features", others)
	}
	columns := source.Header(slices.Sorted(maps.Keys(names)))
	_, errDirection := columns.Pick("direction-field", options.DirectionField)
	_, errSpeed := columns.Pick("speed-field", options.SpeedField)
	errCRS := source.CheckSameCRS(stops, s.CRS, func() bool {
		return slices.ContainsFunc(layer.Lines, func(line roads.Line) bool {
			return slices.ContainsFunc(line.Points, source.IsBeyondDegrees)
		})
	})
	return cmp.Or(errCRS, errDirection, errSpeed)
}

// property returns a property's text, in any letter case if there is no exact match.
func (f *record) property(name string) string {
	if name == "" {
		return ""
	}
	if value, found := f.Properties[name]; found {
		return source.JSONAsText(value)
	}
	match := ""
	for other := range f.Properties {
		if strings.EqualFold(other, name) {
			match = max(match, other)
		}
	}
	if match == "" {
		return ""
	}
	return source.JSONAsText(f.Properties[match])
}

// linesOf passes over points and polygons.
func linesOf(g *shape, kind string) (parts []orb.LineString, _ error) {
	var lists any
	switch kind {
	case "linestring":
		lists = []any{g.Coordinates}
	case "multilinestring":
		lists = g.Coordinates
	case "point", "multipoint", "polygon", "multipolygon":
	default:
		return nil, fmt.Errorf("%s is no type of geometry", source.Quote(g.Type))
	}
	members, isList := lists.([]any)
	if !isList && lists != nil {
		return nil, errPosition(lists)
	}
	for _, positions := range members {
		points, err := positionsOf(positions)
		if err != nil {
			return nil, err
		}
		if vertices, _ := positions.([]any); len(points) < len(vertices) {
			return nil, errors.New("a vertex of the line has no position")
		}
		parts = append(parts, points)
	}
	return parts, nil
}
