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
	"geotour/internal/app/format/geojson"
	"geotour/internal/app/format/gpx"
	"geotour/internal/app/format/itinerary"
	"geotour/internal/app/format/kml"
	"geotour/internal/app/format/osm"
	"geotour/internal/app/format/sheet"
	"geotour/internal/app/format/tsplib"
	"geotour/internal/app/source"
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
	// Write may rely on a writer that remembers its first error.
	Write func(io.Writer, *solve.Result) error

	extension string
	needs     need
	// hasOnlyPoints says that it cannot hold a visit without a position.
	hasOnlyPoints bool
	// takesBlanks says that it can hold a given plan whose figures are unknown.
	takesBlanks bool
}

// PlanFormats has the formats by their extensions.
var PlanFormats = map[string]PlanFormat{
	".geojson": {needs: positions, Write: geojson.WritePlan},
	".csv":     {Attributes: true, takesBlanks: true, Write: sheet.WritePlan},
	".gpx":     {needs: degrees, hasOnlyPoints: true, Write: gpx.WritePlan},
	".kml":     {Attributes: true, needs: degrees, Write: kml.WritePlan},
	".osm":     {Attributes: true, needs: degrees, hasOnlyPoints: true, Write: osm.WritePlan},
	".html":    {Attributes: true, takesBlanks: true, Write: itinerary.WritePage},
	".xlsx":    {Attributes: true, takesBlanks: true, Write: itinerary.WriteWorkbook},
	".tour":    {Write: tsplib.WriteTour},
	".sol":     {Write: tsplib.WriteSol},
	".json":    {Write: func(w io.Writer, r *solve.Result) error { return json.NewEncoder(w).Encode(r) }},
}

// PlanFormatOf returns the format that a file's extension names.
func PlanFormatOf(path string) (PlanFormat, error) {
	extension := strings.ToLower(filepath.Ext(path))
	format, known := PlanFormats[extension]
	if !known {
		return format, fault.Input("cannot write %s: a plan's file name ends in one of %s; "+
			"QGIS converts to other formats",
			path, strings.Join(slices.Sorted(maps.Keys(PlanFormats)), ", "))
	}
	format.extension = extension
	return format, nil
}

// Suits says why the format cannot hold a plan for these stops, or returns nil.
func (f PlanFormat) Suits(in *solve.Input, metric geo.Metric) error {
	outside := func(p orb.Point) bool { return geo.WGS84.Validate(p) != nil }
	isProjected := func() bool { return source.CRSOfPlan(in) != "" || slices.ContainsFunc(in.Points, outside) }
	switch {
	case f.needs >= positions && in.Points == nil:
		return fault.Input("a %s file needs positions, and these stops have none; write .csv, .json, .sol or .tour",
			f.extension)
	case f.hasOnlyPoints && in.Table != nil && slices.Contains(in.Missing, true):
		return fault.Input("a %s file needs a position for each visit, and %s has none; write .geojson, .kml or .csv",
			f.extension, in.Describe(slices.Index(in.Missing, true)))
	case f.needs == degrees && (in.Stated.Rounding != "" || metric == geo.Plane && isProjected()):
		return fault.Input("a %s file needs longitudes and latitudes, and these stops lie on a plane; "+
			"write .geojson or .csv", f.extension)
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
	if math.IsNaN(r.Length) && !format.takesBlanks {
		return fault.Input("cannot write %s: the plan has no length, as a leg cannot be travelled; "+
			"write .csv, .html or .xlsx", path)
	}
	return WriteFile(ctx, path, func(w io.Writer) error { return format.Write(w, r) })
}
