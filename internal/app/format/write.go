package format

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// need is what a format asks of the stops.
type need int

const (
	nothing need = iota
	positions
	degrees
)

// PlanFormat is a way to write a plan.
type PlanFormat struct {
	// Attributes says that it carries the stops' attributes, if they were read.
	Attributes bool

	extension string
	needs     need
	// hasOnlyPoints says that it cannot hold a visit without a position.
	hasOnlyPoints bool
	write         func(io.Writer, *solve.Result) error // may rely on a writer that remembers its first error
}

var planFormats = map[string]PlanFormat{
	".geojson": {needs: positions, write: writeGeoJSON},
	".csv":     {Attributes: true, write: writeCSV},
	".gpx":     {needs: degrees, hasOnlyPoints: true, write: writeGPX},
	".kml":     {Attributes: true, needs: degrees, write: writeKML},
	".osm":     {Attributes: true, needs: degrees, hasOnlyPoints: true, write: writeOSM},
	".tour":    {write: writeTour},
	".sol":     {write: writeSol},
	".json":    {write: func(w io.Writer, r *solve.Result) error { return json.NewEncoder(w).Encode(r) }},
}

// PlanFormatOf returns the format that a file's extension names.
func PlanFormatOf(path string) (PlanFormat, error) {
	extension := strings.ToLower(filepath.Ext(path))
	format, known := planFormats[extension]
	if !known {
		return format, fault.Input("cannot write %s: a plan's file name ends in one of %s; QGIS converts to other formats",
			path, strings.Join(slices.Sorted(maps.Keys(planFormats)), ", "))
	}
	format.extension = extension
	return format, nil
}

// Suits says why the format cannot hold a plan for these stops, or returns nil.
func (f PlanFormat) Suits(in *solve.Input, metric geo.Metric) error {
	outside := func(p orb.Point) bool { return geo.WGS84.Validate(p) != nil }
	isProjected := func() bool { return crsOfPlan(in) != "" || slices.ContainsFunc(in.Points, outside) }
	switch {
	case f.needs >= positions && in.Points == nil:
		return fault.Input("a %s file needs positions, and these stops have none; write .csv, .json, .sol or .tour", f.extension)
	case f.hasOnlyPoints && in.Table != nil && slices.Contains(in.Missing, true):
		return fault.Input("a %s file needs a position for each visit, and %s has none; write .geojson, .kml or .csv",
			f.extension, in.Describe(slices.Index(in.Missing, true)))
	case f.needs == degrees && (in.Stated.Rounding != "" || metric == geo.Plane && isProjected()):
		return fault.Input("a %s file needs longitudes and latitudes, and these stops lie on a plane; write .geojson or .csv", f.extension)
	}
	return nil
}

// WritePlan writes a plan, whole or not at all, in the format that the file's extension names.
func WritePlan(ctx context.Context, path string, r *solve.Result) error {
	format, err := PlanFormatOf(path)
	if err != nil {
		return err
	}
	if err := format.Suits(r.Input, r.Metric); err != nil {
		return err
	}
	return WriteFile(ctx, path, func(w io.Writer) error { return format.write(w, r) })
}

func hasPosition(in *solve.Input, row int) bool {
	return in.Points != nil && (in.Missing == nil || !in.Missing[row])
}

// lonLat returns a position with its longitude from -180 to 180.
func lonLat(p orb.Point) (lon, lat float64) { return math.Remainder(p.Lon(), 360), p.Lat() }

// coordinate spells degrees to a tenth of a millimetre.
func coordinate(degrees float64) string { return formatNumber(math.Round(degrees*1e9) / 1e9) }

// lengthText spells a length without the noise that sums of floats gather.
func lengthText(length float64) string { return formatNumber(math.Round(length*1e6) / 1e6) }
