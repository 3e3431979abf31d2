package format

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
)

func (l *areaList) addGeoJSON(feature *geoJSONFeature, number int) error {
	polygons, err := feature.Geometry.polygons()
	if err != nil {
		return err
	}
	return l.add(cmp.Or(feature.areaName(), "feature "+strconv.Itoa(number)), polygons)
}

func (f *geoJSONFeature) areaName() string {
	keys := header(slices.Sorted(maps.Keys(f.Properties)))
	if at := keys.usual(areaNames...); at >= 0 {
		return jsonAsText(f.Properties[keys[at]])
	}
	return jsonAsText(f.ID)
}

func (g *geoJSONGeometry) polygons() (polygons orb.MultiPolygon, err error) {
	if g == nil {
		return nil, nil
	}
	switch strings.ToLower(g.Type) {
	case "geometrycollection":
		for _, part := range g.Geometries {
			more, err := part.polygons()
			if err != nil {
				return nil, err
			}
			polygons = append(polygons, more...)
		}
		return polygons, nil
	case "polygon":
		return eachOf([]any{g.Coordinates}, geoJSONPolygon)
	case "multipolygon":
		return eachOf(g.Coordinates, geoJSONPolygon)
	default:
		return nil, fmt.Errorf("it is a %s; %s", quote(g.Type), polygonsOnly)
	}
}

func geoJSONPolygon(rings any) (orb.Polygon, error) {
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
