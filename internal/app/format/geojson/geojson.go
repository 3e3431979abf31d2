// Package geojson reads stops, areas, roads and plans from GeoJSON, and writes plans to it.
package geojson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// record keeps values as they are spelled, where orb's reader would round long ids to floats.
type record struct {
	ID         json.RawMessage            `json:"id"`
	Geometry   *shape                     `json:"geometry"`
	Properties map[string]json.RawMessage `json:"properties"`
	CRS        *namedCRS                  `json:"crs"`
}

type shape struct {
	Type        string    `json:"type"`
	Coordinates any       `json:"coordinates"`
	Geometries  []shape   `json:"geometries"`
	CRS         *namedCRS `json:"crs"` // where PostGIS puts it
}

// namedCRS is a CRS by its name or a link, as in GeoJSON 2008, or by its code, as in the drafts before.
type namedCRS struct {
	Properties struct {
		Name string          `json:"name"`
		Href string          `json:"href"`
		Code json.RawMessage `json:"code"`
	} `json:"properties"`
}

var crsLink = regexp.MustCompile(`(?i)/ref/epsg/(\d+)`)

func (c *namedCRS) name() string {
	if c == nil {
		return ""
	}
	code := source.JSONAsText(c.Properties.Code)
	if match := crsLink.FindStringSubmatch(c.Properties.Href); match != nil {
		code = match[1]
	}
	if code != "" {
		return "EPSG:" + code
	}
	return cmp.Or(c.Properties.Name, c.Properties.Href)
}

type reader struct {
	source.JSONReader
	metric   geo.Metric
	visit    func(feature *record, number int) error
	features int
	sample   []orb.Point // the first position, once there is one
	checked  string      // the CRS that suits the metric
}

// ReadStops reads points, with their properties as attributes.
func ReadStops(s *source.File, into *gather.Stops) (*solve.Input, error) {
	tagged := gather.NewTagged(into, column.IDNames...)
	add := func(feature *record, number int) error { return addStop(tagged, feature, number) }
	if err := eachFeature(s, into.Options.Metric, add); err != nil {
		return nil, err
	}
	return tagged.Finish("feature")
}

// eachFeature reads a collection, a feature, a geometry, or several of them one after another. Features are
// numbered from 1.
func eachFeature(s *source.File, metric geo.Metric, visit func(feature *record, number int) error) error {
	r := &reader{JSONReader: source.NewJSONReader(s), metric: metric, visit: visit}
	for r.More() {
		if err := r.readObject(); err != nil {
			return err
		}
	}
	return r.Finish()
}

func (r *reader) readObject() error {
	var (
		feature    record
		geometry   shape
		collection bool
	)
	members := map[string]any{
		"type": &geometry.Type, "coordinates": &geometry.Coordinates, "geometries": &geometry.Geometries,
		"id": &feature.ID, "geometry": &feature.Geometry, "properties": &feature.Properties,
	}
	err := r.EachMember(func(key string) error {
		if key == "features" {
			collection = true
			return r.EachElement(r.readFeature)
		}
		if key == "crs" {
			return r.readCRS()
		}
		if member, known := members[key]; known {
			return r.Value(member)
		}
		return r.Value(new(json.RawMessage))
	})
	switch {
	case err != nil:
		return err
	case collection:
		return r.checkCRS()
	case geometry.Coordinates != nil || geometry.Geometries != nil:
		feature.Geometry = &geometry
	case !strings.EqualFold(geometry.Type, "Feature"):
		return errors.New("this JSON is no GeoJSON, as it has neither features nor a geometry")
	}
	return r.add(&feature)
}

func (r *reader) readCRS() error {
	var crs namedCRS
	if err := r.Value(&crs); err != nil {
		return err
	}
	return r.Located(r.File.NoteCRS(crs.name()))
}

// checkCRS waits for a position, which tells degrees from the coordinates of a projection.
func (r *reader) checkCRS() error {
	if len(r.sample) == 0 || r.checked == r.File.CRS {
		return nil
	}
	r.checked = r.File.CRS
	return source.CheckMetric(r.File.CRS, r.sample[0], r.metric)
}

func (r *reader) readFeature() error {
	var feature record
	if err := r.Value(&feature); err != nil {
		return err
	}
	return r.add(&feature)
}

func (r *reader) add(feature *record) error {
	r.features++
	err := r.File.NoteCRS(feature.CRS.name())
	if geometry := feature.Geometry; geometry != nil {
		err = cmp.Or(err, r.File.NoteCRS(geometry.CRS.name()))
		if len(r.sample) == 0 {
			r.sample = geometry.firstPosition()
		}
	}
	if errCRS := r.checkCRS(); errCRS != nil {
		return errCRS
	}
	if err == nil {
		err = r.visit(feature, r.features)
	}
	if err != nil {
		return r.Located(fmt.Errorf("feature %d: %w", r.features, err))
	}
	return nil
}

// firstPosition returns one point, or none.
func (g *shape) firstPosition() []orb.Point {
	for _, part := range g.Geometries {
		if points := part.firstPosition(); len(points) > 0 {
			return points
		}
	}
	return firstPositionIn(g.Coordinates)
}

func firstPositionIn(coordinates any) []orb.Point {
	if points, err := appendPosition(nil, coordinates); err == nil {
		return points
	}
	parts, _ := coordinates.([]any) // anything else has no positions
	for _, part := range parts {
		if points := firstPositionIn(part); len(points) > 0 {
			return points
		}
	}
	return nil
}

func addStop(b *gather.Tagged, feature *record, number int) error {
	tags := make(osm.Tags, 0, len(feature.Properties)+1)
	for _, name := range slices.Sorted(maps.Keys(feature.Properties)) {
		tags = append(tags, osm.Tag{Key: name, Value: source.JSONAsText(feature.Properties[name])})
	}
	isID := func(tag osm.Tag) bool { return strings.EqualFold(tag.Key, "id") }
	if feature.ID != nil && !slices.ContainsFunc(tags, isID) {
		tags = append(tags, osm.Tag{Key: "id", Value: source.JSONAsText(feature.ID)})
	}
	points, errShape := partsOf(feature.Geometry, pointsOf)
	filtered := b.Filtered
	err := b.AddFeature(points, tags, number)
	if b.Filtered == filtered { // a feature that is left out may have any shape
		err = cmp.Or(errShape, err)
	}
	return err
}

// partsOf joins what read finds in a geometry, which may be nil, or in each member of a collection.
func partsOf[T any](g *shape, read func(g *shape, kind string) ([]T, error)) (all []T, _ error) {
	if g == nil {
		return nil, nil
	}
	if kind := strings.ToLower(g.Type); kind != "geometrycollection" {
		return read(g, kind)
	}
	for k := range g.Geometries {
		parts, err := partsOf(&g.Geometries[k], read)
		if err != nil {
			return nil, err
		}
		all = append(all, parts...)
	}
	return all, nil
}

func pointsOf(g *shape, kind string) ([]orb.Point, error) {
	switch {
	case g.Coordinates == nil || kind == "point":
		return appendPosition(nil, g.Coordinates)
	case kind == "multipoint":
		return positionsOf(g.Coordinates)
	}
	return nil, fmt.Errorf("it is a %s; %s", source.Quote(g.Type), source.PointsOnly)
}

// positionsOf reads a list, which may be null.
func positionsOf(list any) (points []orb.Point, err error) {
	positions, isList := list.([]any)
	if !isList && list != nil {
		return nil, errPosition(list)
	}
	for k := 0; k < len(positions) && err == nil; k++ {
		points, err = appendPosition(points, positions[k])
	}
	return points, err
}

// appendPosition adds a GeoJSON position, unless it is null or empty. Its numbers may be in quotes.
func appendPosition(points []orb.Point, position any) ([]orb.Point, error) {
	values, isList := position.([]any)
	if position != nil && !isList || len(values) == 1 {
		return nil, errPosition(position)
	}
	if len(values) == 0 || values[0] == nil || values[1] == nil {
		return points, nil
	}
	var texts [2]string
	for axis := range texts {
		switch value := values[axis].(type) {
		case json.Number:
			texts[axis] = string(value)
		case string:
			texts[axis] = value
		default:
			return nil, errPosition(position)
		}
	}
	point, err := source.ParsePoint(texts[0], texts[1])
	return append(points, point), err
}

func errPosition(position any) error {
	spelled, _ := json.Marshal(position) // it came from JSON
	return fmt.Errorf("the coordinates %.60s are not like [8.57, 50.03]", spelled)
}
