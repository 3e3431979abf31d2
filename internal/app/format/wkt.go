package format

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/paulmach/orb"
)

const pointsOnly = "stops are points, which the Centroids tool of QGIS makes from other shapes"

// wktPoints matches points in well-known text. orb's reader takes neither Z and M nor QGIS's spelling, PointZ.
var wktPoints = regexp.MustCompile(`(?i)^(?:SRID=\d+;)?\s*(?:MULTI)?POINT\s*Z?M?\s*(?:EMPTY|\((.*)\))$`)

// parseWKT returns the points of a POINT or MULTIPOINT, and none for an empty one.
func parseWKT(text string) ([]orb.Point, error) {
	if isNull(text) {
		return nil, nil
	}
	match := wktPoints.FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("%s is no POINT; %s", quote(text), pointsOnly)
	}
	var points []orb.Point
	for part := range strings.SplitSeq(match[1], ",") {
		words := strings.Fields(strings.Trim(part, " ()"))
		if len(words) == 0 || strings.EqualFold(words[0], "empty") {
			continue
		}
		if len(words) < 2 || len(words) > 4 {
			return nil, fmt.Errorf("%s is not written like POINT (8.57 50.03)", quote(text))
		}
		point, err := parsePoint(words[0], words[1])
		if err != nil {
			return nil, err
		}
		points = append(points, point)
	}
	return points, nil
}

// parsePoint reads the coordinates of a format that is no table.
func parsePoint(x, y string) (point orb.Point, err error) {
	var n numbers
	if point[0], err = n.parse(x, true); err == nil {
		point[1], err = n.parse(y, true)
	}
	return point, err
}
