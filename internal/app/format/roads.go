package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// RoadReader reads a road network from OpenStreetMap XML or PBF, or from lines in GeoJSON.
type RoadReader struct {
	Metric geo.Metric
	// Profile is for OpenStreetMap alone, and the rest for GeoJSON alone.
	Profile roads.Profile
	Rules   roads.Rules
	// DirectionField is oneway if empty, where a layer has that. There is no usual SpeedField.
	DirectionField, SpeedField string

	stops   *solve.Input // whose CRS the roads have to share; may be nil
	reading solve.Reading
}

// Read reads the roads of a file.
func (r RoadReader) Read(ctx context.Context, path string) (*roads.Layer, error) {
	layer, err := roads.NewLayer(r.Rules)
	if err != nil {
		return nil, err
	}
	return withSource(ctx, inputFile{path: path, role: "roads", reading: r.reading}, func(s *source) (*roads.Layer, error) {
		if head, _ := s.Peek(32); bytes.Contains(head, []byte("\x09OSMHeader")) {
			return layer, r.readOSM(s, scanPBF, layer)
		}
		head, err := s.asText()
		switch {
		case err != nil:
			return nil, err
		case s.syntax(head) == jsonText:
			return layer, r.readLines(s, layer)
		case s.syntax(head) == xmlText && cmp.Or(rootOf(head), "osm") == "osm":
			return layer, r.readOSM(s, scanOSMXML, layer)
		}
		return nil, errors.New("roads are read from OpenStreetMap XML or PBF, or from lines in GeoJSON; for other line layers, run the geotour plugin in QGIS")
	})
}

func (r RoadReader) readLines(s *source, layer *roads.Layer) error {
	if err := CheckLayerProfile(r.Profile); err != nil {
		return err
	}
	var (
		memory           memoryGuard
		vertices, others int
		names            = map[string]bool{}
	)
	err := eachFeature(s, r.Metric, func(feature *geoJSONFeature, _ int) error {
		parts, err := feature.Geometry.lines()
		if err != nil {
			return err
		}
		for _, part := range parts {
			vertices, memory.used = vertices+len(part), memory.used+uint64(160+16*len(part))
		}
		if len(parts) == 0 {
			others++
		}
		for name := range feature.Properties {
			if len(names) < 1000 || strings.EqualFold(name, r.DirectionField) || strings.EqualFold(name, r.SpeedField) {
				names[name] = true
			}
		}
		layer.Add(parts, feature.property(cmp.Or(r.DirectionField, "oneway")), feature.property(r.SpeedField))
		return cmp.Or(checkVertices(vertices), memory.check())
	})
	if err != nil {
		return err
	}
	if len(layer.Lines) == 0 {
		return fmt.Errorf("there are no lines to serve as roads, and %d other features", others)
	}
	columns := header(slices.Sorted(maps.Keys(names)))
	_, errDirection := columns.pick("direction-field", r.DirectionField)
	_, errSpeed := columns.pick("speed-field", r.SpeedField)
	errCRS := checkSameCRS(r.stops, s.crs, func() bool {
		return slices.ContainsFunc(layer.Lines, func(line roads.Line) bool { return slices.ContainsFunc(line.Points, isBeyondDegrees) })
	})
	return cmp.Or(errCRS, errDirection, errSpeed)
}

func checkVertices(count int) error {
	if count > roads.MaxVertices {
		return fault.TooLarge("the roads have over %d vertices, which is the limit; clip them to the area of the stops", roads.MaxVertices)
	}
	return nil
}

// property returns a property's text, in any letter case if there is no exact match.
func (f *geoJSONFeature) property(name string) string {
	if name == "" {
		return ""
	}
	if value, found := f.Properties[name]; found {
		return jsonAsText(value)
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
	return jsonAsText(f.Properties[match])
}

// lines returns the lines of a geometry, and passes over its points and polygons.
func (g *geoJSONGeometry) lines() (parts orb.MultiLineString, err error) {
	if g == nil {
		return nil, nil
	}
	var lists any
	switch strings.ToLower(g.Type) {
	case "geometrycollection":
		for _, member := range g.Geometries {
			more, err := member.lines()
			if err != nil {
				return nil, err
			}
			parts = append(parts, more...)
		}
	case "linestring":
		lists = []any{g.Coordinates}
	case "multilinestring":
		lists = g.Coordinates
	case "point", "multipoint", "polygon", "multipolygon":
	default:
		return nil, fmt.Errorf("%s is no type of geometry", quote(g.Type))
	}
	members, isList := lists.([]any)
	if !isList && lists != nil {
		return nil, errPosition(lists)
	}
	for _, positions := range members {
		points, err := (&geoJSONGeometry{Type: "MultiPoint", Coordinates: positions}).points()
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

// CheckLayerProfile refuses a profile that a line layer, which has no tags, cannot follow.
func CheckLayerProfile(p roads.Profile) error {
	if cmp.Or(p, roads.Car) != roads.Car {
		return fault.Input("the profile %s needs OpenStreetMap data; a line layer takes its speeds from the options speed-field and default-speed", p)
	}
	return nil
}
