package kml

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/internal/app/gather"
	"geotour/internal/app/source"
)

type kmlShapes struct {
	Polygons []struct {
		Outer string   `xml:"outerBoundaryIs>LinearRing>coordinates"`
		Inner []string `xml:"innerBoundaryIs>LinearRing>coordinates"`
	} `xml:"Polygon"`
	Parts []kmlShapes `xml:"MultiGeometry"`
	Lines []struct{}  `xml:"LineString"`
	Rings []struct{}  `xml:"LinearRing"`
}

var kmlComma = regexp.MustCompile(`\s*,\s*`)

// ReadAreas passes over points, which KML files use as labels.
func ReadAreas(l *gather.Areas, s *source.File) error {
	if root := s.Root(); root != "kml" && root != "" {
		return fmt.Errorf("geotour reads no areas from XML of the kind %s; %s", source.Quote(root), source.UseQGIS)
	}
	placemarks := 0
	visit := func(r *source.XMLReader, start *xml.StartElement) error {
		if start.Name.Local == "NetworkLink" {
			return s.Follow(r, start)
		}
		if start.Name.Local != "Placemark" {
			return nil
		}
		var placemark struct {
			Name string `xml:"name"`
			kmlShapes
		}
		if err := r.DecodeElement(&placemark, start); err != nil {
			return err
		}
		placemarks++
		polygons, err := placemark.appendPolygons(nil)
		if err == nil && len(polygons) == 0 && placemark.hasLines() {
			err = fmt.Errorf("it is a line; %s", source.PolygonsOnly)
		}
		if err == nil {
			err = l.Add(cmp.Or(strings.TrimSpace(placemark.Name), "placemark "+strconv.Itoa(placemarks)), polygons)
		}
		if err != nil {
			return fmt.Errorf("placemark %d: %w", placemarks, err)
		}
		return nil
	}
	return s.EachKMLDocument(func() error { return source.EachElement(s, visit) })
}

func (k kmlShapes) hasLines() bool {
	return len(k.Lines)+len(k.Rings) > 0 || slices.ContainsFunc(k.Parts, kmlShapes.hasLines)
}

func (k kmlShapes) appendPolygons(polygons orb.MultiPolygon) (_ orb.MultiPolygon, err error) {
	for _, p := range k.Polygons {
		var polygon orb.Polygon
		for _, text := range append([]string{p.Outer}, p.Inner...) {
			ring, err := parseRing(text)
			if err != nil {
				return nil, err
			}
			polygon = append(polygon, ring)
		}
		polygons = append(polygons, polygon)
	}
	for at := 0; at < len(k.Parts) && err == nil; at++ {
		polygons, err = k.Parts[at].appendPolygons(polygons)
	}
	return polygons, err
}

func parseRing(text string) (ring orb.Ring, _ error) {
	for vertex := range strings.FieldsSeq(kmlComma.ReplaceAllString(text, ",")) {
		numbers := strings.Split(vertex, ",")
		if len(numbers) < 2 || len(numbers) > 4 {
			return nil, fmt.Errorf("the vertex %s is not two to four numbers", source.Quote(vertex))
		}
		point, err := source.ParsePoint(numbers[0], numbers[1])
		if err != nil {
			return nil, err
		}
		ring = append(ring, point)
	}
	return ring, nil
}
