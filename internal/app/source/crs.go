package source

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/solve"
)

const (
	epsgWGS84 = 4326
	// unknownPlane is what GDAL reads as a plane of no known place. A GeoJSON that names no CRS is in degrees.
	unknownPlane = `LOCAL_CS["plane"]`
)

var (
	// epsgName matches EPSG:4258, its URN and its URL, and likewise Esri's codes. Of a compound CRS it finds the
	// horizontal part.
	epsgName = regexp.MustCompile(`(?i)(?:EPSG|ESRI)(?::(?:[\d.]*:)?|/[\d.]+/|\.xml#)(\d+)`)
	// ogcDegrees matches OGC's names for WGS 84 and NAD83.
	ogcDegrees = regexp.MustCompile(`(?i)CRS:?8[34]h?$`)
)

// epsgOf returns the code of a CRS, 4326 for all that count as WGS 84, or 0 if it has none.
func epsgOf(crs string) int {
	if ogcDegrees.MatchString(crs) {
		return epsgWGS84
	}
	match := epsgName.FindStringSubmatch(crs)
	if match == nil {
		return 0
	}
	code, _ := strconv.Atoi(match[1]) // one that is too long matches no CRS
	if _, found := slices.BinarySearch(likeWGS84, code); found {
		return epsgWGS84
	}
	return code
}

func isSameCRS(a, b string) bool { return a == b || epsgOf(a) != 0 && epsgOf(a) == epsgOf(b) }

// IsBeyondDegrees reports whether a point cannot be a longitude and a latitude.
func IsBeyondDegrees(p orb.Point) bool { return math.Abs(p.Lon()) > 360 || math.Abs(p.Lat()) > 90 }

// NoteCRS takes the CRS that a file names, if any, for all of the file.
func (s *File) NoteCRS(crs string) error {
	if crs == "" || crs == s.CRS || crs == unknownPlane {
		return nil
	}
	if s.CRS != "" && !isSameCRS(crs, s.CRS) {
		return fmt.Errorf("the file has coordinates in both %s and %s; reproject them to one CRS", s.CRS, crs)
	}
	s.CRS = crs
	return nil
}

// CheckMetric refuses a CRS that the metric would misread. The sample is one of the file's positions.
func CheckMetric(crs string, sample orb.Point, metric geo.Metric) error {
	switch {
	case crs == "" || metric == geo.Plane || epsgOf(crs) == epsgWGS84:
		return nil
	case IsBeyondDegrees(sample):
		return fmt.Errorf("the coordinates are in the CRS %s; measure on its plane with the metric plane, or %s",
			Quote(crs), UseQGIS)
	}
	return fmt.Errorf("the coordinates are in the CRS %s, which geotour cannot shift to WGS 84; %s",
		Quote(crs), UseQGIS)
}

// CheckPlaneUnit refuses to put degrees into a unit of length as if they were metres.
func CheckPlaneUnit(crs string, options solve.Options) error {
	hasUnit := options.Unit != "" && options.Unit != geo.Unscaled
	if hasUnit && options.Metric == geo.Plane && options.Costs == "" && epsgOf(crs) == epsgWGS84 {
		return fmt.Errorf("option unit: the coordinates are degrees, in the CRS %s, so the plane has no %s; "+
			"leave out the option metric or the option unit",
			Quote(crs), options.Unit)
	}
	return nil
}

var ewktSRID = regexp.MustCompile(`(?i)^SRID=0*([1-9]\d*);`)

// NoteSRID takes the CRS that PostGIS puts before well-known text.
func (s *File) NoteSRID(wkt string, sample orb.Point, metric geo.Metric) error {
	match := ewktSRID.FindStringSubmatch(wkt)
	if match == nil || s.CRS == "EPSG:"+match[1] {
		return nil
	}
	return cmp.Or(s.NoteCRS("EPSG:"+match[1]), CheckMetric(s.CRS, sample, metric))
}

// CheckSameCRS refuses a further file whose coordinates are not those of the stops, which may be nil. Only the
// plane allows that: other metrics take WGS 84 alone.
func CheckSameCRS(stops *solve.Input, crs string, hasBeyondDegrees func() bool) error {
	const reproject = "reproject it, or run the geotour plugin in QGIS, which does that"
	switch {
	case stops == nil || stops.CRS == "":
	case crs != "" && !isSameCRS(crs, stops.CRS):
		return fmt.Errorf("the file is in the CRS %s, and the stops are in %s; %s", crs, stops.CRS, reproject)
	case crs == "" && slices.ContainsFunc(stops.Points, IsBeyondDegrees) && epsgOf(stops.CRS) != epsgWGS84 &&
		!hasBeyondDegrees():
		return fmt.Errorf("the file is in degrees, and the stops are in the CRS %s; %s", stops.CRS, reproject)
	}
	return nil
}

// CheckPointsCRS is checkSameCRS for a table of places, which may be nil or have no positions.
func CheckPointsCRS(stops, other *solve.Input) error {
	if other == nil || other.Points == nil || other.Missing != nil && !slices.Contains(other.Missing, false) {
		return nil
	}
	return CheckSameCRS(stops, other.CRS, func() bool { return slices.ContainsFunc(other.Points, IsBeyondDegrees) })
}

// CRSOfPlan returns what a GeoJSON plan has to name, if it is not in degrees on WGS 84.
func CRSOfPlan(in *solve.Input) string {
	switch {
	case epsgOf(in.CRS) == epsgWGS84:
		return ""
	case in.CRS == "" && (in.Stated.Rounding != "" || slices.ContainsFunc(in.Points, IsBeyondDegrees)):
		return unknownPlane
	}
	return in.CRS
}
