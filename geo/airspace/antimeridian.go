package airspace

import (
	"fmt"
	"math"

	"github.com/paulmach/orb"
)

// sameDegrees covers the rounding with which data sets write the poles and 180°.
const sameDegrees = 1e-3

// checkSpans refuses an edge of a closed ring that spans over half the longitudes. GeoJSON and QGIS take it the long way
// round the Earth, and KML and aviation's data the short way.
func checkSpans(ring orb.Ring) error {
	edges := len(ring) - 1
	for k := range edges {
		before, from, to, after := ring[(k+edges-1)%edges], ring[k], ring[k+1], ring[(k+2)%edges]
		span := math.Abs(to.Lon() - from.Lon())
		atPole := same(from.Lat(), to.Lat()) && same(math.Abs(from.Lat()), 90)
		// A cap or a belt is drawn from one side of the map to the other.
		wholeTurn := same(span, 360) && same(before.Lon(), from.Lon()) && same(to.Lon(), after.Lon())
		if span > 180+sameDegrees && !atPole && !wholeTurn {
			return errTwoWays(from, to)
		}
	}
	return nil
}

func same(a, b float64) bool { return math.Abs(a-b) <= sameDegrees }

func errTwoWays(from, to orb.Point) error {
	lower, higher := min(from.Lon(), to.Lon()), max(from.Lon(), to.Lon())
	seam, written, meant := 180, lower, lower+360
	if higher > 180+sameDegrees && lower >= 0 { // longitudes from 0 to 360
		seam, written, meant = 0, higher, higher-360
	}
	return fmt.Errorf("its edge from (%.10g, %.10g) to (%.10g, %.10g) spans %.10g degrees of longitude, and could go either way round the Earth; "+
		"to cross %d°, split the area there or write %.10g for %.10g, and so on; to go the long way, add a vertex halfway",
		from.Lon(), from.Lat(), to.Lon(), to.Lat(), higher-lower, seam, meant, written)
}
