package source

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/paulmach/orb"
)

const PointsOnly = "stops are points, which the Centroids tool of QGIS makes from other shapes"

// wktPoints matches points in well-known text. orb's reader takes neither Z and M nor QGIS's spelling, PointZ.
var wktPoints = regexp.MustCompile(`(?i)^(?:SRID=\d+;)?\s*(?:MULTI)?POINT\s*Z?M?\s*(?:EMPTY|\((.*)\))$`)

// ParseWKT returns the points of a POINT or MULTIPOINT, and none for an empty one.
func ParseWKT(text string) ([]orb.Point, error) {
	if IsNull(text) {
		return nil, nil
	}
	match := wktPoints.FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("%s is no POINT; %s", Quote(text), PointsOnly)
	}
	var points []orb.Point
	for part := range strings.SplitSeq(match[1], ",") {
		words := strings.Fields(strings.Trim(part, " ()"))
		if len(words) == 0 || strings.EqualFold(words[0], "empty") {
			continue
		}
		if len(words) < 2 || len(words) > 4 {
			return nil, fmt.Errorf("%s is not written like POINT (8.57 50.03)", Quote(text))
		}
		point, err := ParsePoint(words[0], words[1])
		if err != nil {
			return nil, err
		}
		points = append(points, point)
	}
	return points, nil
}

// ParsePoint reads the coordinates of a format that is no table.
func ParsePoint(x, y string) (point orb.Point, err error) {
	var n Numbers
	if point[0], err = n.Parse(x, true); err == nil {
		point[1], err = n.Parse(y, true)
	}
	return point, err
}

const PolygonsOnly = "areas are polygons, which the Buffer tool of QGIS makes from other shapes"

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

func ParseWKTPolygons(text string) (polygons orb.MultiPolygon, err error) {
	if IsNull(text) {
		return nil, nil
	}
	head := wktPolygons.FindStringSubmatch(text)
	if head == nil {
		return nil, fmt.Errorf("%s is no POLYGON; %s", Quote(text), PolygonsOnly)
	}
	_, body, isFilled := strings.Cut(text, "(")
	if isFilled {
		body = "(" + body
	}
	nesting := strings.Join(strings.Fields(wktRing.ReplaceAllString(body, "r")), "")
	rings := wktRing.FindAllString(body, -1)
	if !wktNesting[head[1] != ""].MatchString(nesting) || len(rings) != strings.Count(nesting, "r") {
		return nil, fmt.Errorf("%s is not written like POLYGON ((8 50, 9 50, 9 51, 8 50)); is it cut short?", Quote(text))
	}
	for at := range nesting {
		if nesting[at] != 'r' {
			continue
		}
		if nesting[at-1] == '(' {
			polygons = append(polygons, nil)
		}
		ring, err := ParseRing(strings.Split(strings.Trim(rings[0], "()"), ","), strings.Fields)
		if err != nil {
			return nil, err
		}
		polygons[len(polygons)-1], rings = append(polygons[len(polygons)-1], ring), rings[1:]
	}
	return polygons, nil
}

func ParseRing(vertices []string, split func(string) []string) (ring orb.Ring, err error) {
	ring = make(orb.Ring, len(vertices))
	for k := 0; k < len(ring) && err == nil; k++ {
		numbers := split(vertices[k])
		if len(numbers) < 2 || len(numbers) > 4 {
			return nil, fmt.Errorf("the vertex %s is not two to four numbers", Quote(vertices[k]))
		}
		ring[k], err = ParsePoint(numbers[0], numbers[1])
	}
	return ring, err
}
