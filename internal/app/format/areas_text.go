package format

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
)

// Polygons in well-known text, in the spellings that wktPoints takes.
var (
	wktPolygons = regexp.MustCompile(`(?i)^(?:SRID=\d+;)?\s*(MULTI)?POLYGON\s*Z?M?\s*(?:EMPTY$|\()`)
	ringList    = `\(r(,r)*\)`
	wktNesting  = map[bool]*regexp.Regexp{
		false: regexp.MustCompile(`^(` + ringList + `)?$`),
		true:  regexp.MustCompile(`^(\(` + ringList + `(,` + ringList + `)*\))?$`),
	}
	wktRing = regexp.MustCompile(`\([^()]*\)`)
)

func parseWKTPolygons(text string) (polygons orb.MultiPolygon, err error) {
	if isNull(text) {
		return nil, nil
	}
	head := wktPolygons.FindStringSubmatch(text)
	if head == nil {
		return nil, fmt.Errorf("%s is no POLYGON; %s", quote(text), polygonsOnly)
	}
	_, body, isFilled := strings.Cut(text, "(")
	if isFilled {
		body = "(" + body
	}
	nesting := strings.Join(strings.Fields(wktRing.ReplaceAllString(body, "r")), "")
	rings := wktRing.FindAllString(body, -1)
	if !wktNesting[head[1] != ""].MatchString(nesting) || len(rings) != strings.Count(nesting, "r") {
		return nil, fmt.Errorf("%s is not written like POLYGON ((8 50, 9 50, 9 51, 8 50)); is it cut short?", quote(text))
	}
	for at := range nesting {
		if nesting[at] != 'r' {
			continue
		}
		if nesting[at-1] == '(' {
			polygons = append(polygons, nil)
		}
		ring, err := parseRing(strings.Split(strings.Trim(rings[0], "()"), ","), strings.Fields)
		if err != nil {
			return nil, err
		}
		polygons[len(polygons)-1], rings = append(polygons[len(polygons)-1], ring), rings[1:]
	}
	return polygons, nil
}

func parseRing(vertices []string, split func(string) []string) (ring orb.Ring, err error) {
	ring = make(orb.Ring, len(vertices))
	for k := 0; k < len(ring) && err == nil; k++ {
		numbers := split(vertices[k])
		if len(numbers) < 2 || len(numbers) > 4 {
			return nil, fmt.Errorf("the vertex %s is not two to four numbers", quote(vertices[k]))
		}
		ring[k], err = parsePoint(numbers[0], numbers[1])
	}
	return ring, err
}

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

// readKML passes over points, which KML files use as labels.
func (l *areaList) readKML(s *source, head []byte) error {
	if root := rootOf(head); root != "kml" && root != "" {
		return fmt.Errorf("geotour reads no areas from XML of the kind %s; %s", quote(root), useQGIS)
	}
	placemarks := 0
	visit := func(r *xmlReader, start *xml.StartElement) error {
		if start.Name.Local == "NetworkLink" {
			return s.kmz.follow(r, start)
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
			err = fmt.Errorf("it is a line; %s", polygonsOnly)
		}
		if err == nil {
			err = l.add(cmp.Or(strings.TrimSpace(placemark.Name), "placemark "+strconv.Itoa(placemarks)), polygons)
		}
		if err != nil {
			return fmt.Errorf("placemark %d: %w", placemarks, err)
		}
		return nil
	}
	return s.eachKMLDocument(func() error { return eachElement(s, visit) })
}

func (k kmlShapes) hasLines() bool {
	return len(k.Lines)+len(k.Rings) > 0 || slices.ContainsFunc(k.Parts, kmlShapes.hasLines)
}

func (k kmlShapes) appendPolygons(polygons orb.MultiPolygon) (_ orb.MultiPolygon, err error) {
	for _, p := range k.Polygons {
		var polygon orb.Polygon
		for _, text := range append([]string{p.Outer}, p.Inner...) {
			ring, err := parseRing(strings.Fields(kmlComma.ReplaceAllString(text, ",")), func(vertex string) []string { return strings.Split(vertex, ",") })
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
