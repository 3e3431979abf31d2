package format

import (
	"context"
	"errors"
	"fmt"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/format/geojson"
	"geotour/internal/app/format/kml"
	"geotour/internal/app/format/sheet"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// ReadTravel gives the stops the areas, the refuelling fields and the roads whose files the options name.
func (r Reader) ReadTravel(ctx context.Context, in *solve.Input) (err error) {
	o := r.Options
	if in.Stated.Rounding != "" {
		o.Metric = geo.Plane
	}
	if o.Avoid != "" {
		list := &gather.Areas{Metric: o.Metric}
		if err := readAreaFile(ctx, r.file("avoid", o.Avoid), in, list); err != nil {
			return fmt.Errorf("option avoid: %w", err)
		}
		in.Avoid = &input.Areas{Shapes: list.Areas, Names: list.Names}
	}
	if o.Refuel != "" {
		if in.Refuel, err = readFields(ctx, o, in.Fleet); err != nil {
			return fmt.Errorf("option refuel: %w", err)
		}
		if err := source.CheckPointsCRS(in, in.Refuel); err != nil {
			return fault.Input("option refuel: %s: %w", o.Refuel, err)
		}
	}
	if o.Roads != "" {
		in.Roads, err = Reader{Options: o}.OpenRoads(ctx, o.Roads, in)
	}
	return err
}

// readFields reads the refuelling fields, with the columns that may hold their times.
func readFields(ctx context.Context, o solve.Options, fleet *solve.Input) (*solve.Input, error) {
	own := solve.Options{Metric: o.Metric, IDField: o.RefuelIDField, Where: o.RefuelWhere}
	into := &gather.Stops{Options: own, KeepAll: true}
	return readPlaces(ctx, Reader{Options: o}.file("refuel", o.Refuel), into, func(fields *solve.Input) error {
		return into.Respell(fields, gather.FieldNumbers(fields, fleet, o))
	})
}

// ReadAreas reads the polygons of GeoJSON, KML, KMZ or a table with a WKT column. Each area has a name:
// its own, or else its place in the file, such as "feature 7". Features without a shape are left out.
func ReadAreas(
	ctx context.Context, path string, metric geo.Metric,
) (areas []orb.MultiPolygon, names []string, err error) {
	into := &gather.Areas{Metric: metric}
	if err := readAreaFile(ctx, Reader{}.file("avoid", path), nil, into); err != nil {
		return nil, nil, err
	}
	return into.Areas, into.Names, nil
}

func readAreaFile(ctx context.Context, file source.Ref, stops *solve.Input, into *gather.Areas) error {
	_, err := source.With(ctx, file, func(s *source.File) (any, error) {
		if err := readAreas(s, into); err != nil {
			return nil, err
		}
		return nil, source.CheckSameCRS(stops, s.CRS, func() bool { return into.BeyondDegrees })
	})
	return err
}

func readAreas(s *source.File, l *gather.Areas) error {
	kind, err := s.Sniff()
	switch {
	case err != nil:
	case kind == source.PBF:
		err = errors.New("geotour reads no areas from OSM files; " + source.UseQGIS)
	case kind == source.JSON:
		err = geojson.ReadAreas(s, l)
	case kind == source.XML:
		err = kml.ReadAreas(l, s)
	default:
		err = sheet.ReadAreas(l, s)
	}
	if err == nil && len(l.Areas) == 0 {
		return errors.New("the file has no polygon; " + source.PolygonsOnly)
	}
	return err
}
