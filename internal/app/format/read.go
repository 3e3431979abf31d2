// Package format reads stops, cost tables and plans from files, and writes plans and matrices to them. It chooses
// the format; the packages below it have one each.
package format

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"

	"geotour/geo"
	"geotour/internal/app/format/geojson"
	"geotour/internal/app/format/gpx"
	"geotour/internal/app/format/kml"
	"geotour/internal/app/format/npy"
	"geotour/internal/app/format/osm"
	"geotour/internal/app/format/sheet"
	"geotour/internal/app/format/tsplib"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// Read reads the stops of a file in any format that geotour knows, with the filter and the cost table that
// the options name. Of the stops' attributes it keeps those that planning needs.
func Read(ctx context.Context, path string, options solve.Options) (*solve.Input, error) {
	return Reader{Options: options}.Read(ctx, path)
}

// Reader is Read with more to choose.
type Reader struct {
	Options solve.Options
	// Attributes keeps every column.
	Attributes bool
	// Warn, if not nil, is told what is doubtful in a file.
	Warn func(warning string)
}

// Read reads the stops of a file, and the other files that the options name, but for plans and targets.
func (r Reader) Read(ctx context.Context, path string) (*solve.Input, error) {
	options := r.Options
	// Roads and cost tables may give the times that windows need.
	hasRules := options.UsesFleetOptions() || options.Roads+options.Costs+options.DemandField != "" ||
		options.Capacity > 0
	into := &gather.Stops{Options: options, KeepAll: r.Attributes || hasRules || options.Ignore != nil}
	if err := CheckCostOptions(options, options.Costs != ""); err != nil {
		return nil, err
	}
	var fleet *solve.Input
	if options.Fleet != "" {
		var err error
		if fleet, err = r.ReadFleet(ctx, options.Fleet); err != nil {
			return nil, err
		}
	}
	in, err := readPlaces(ctx, r.file("stops", path), into, func(in *solve.Input) error {
		if !hasRules && in.ColumnUnder(column.Prize) == nil {
			return nil
		}
		in.Fleet = fleet
		return into.Respell(in, gather.StopNumbers(in, options))
	})
	if err != nil {
		return nil, err
	}
	if err := source.CheckPointsCRS(in, fleet); err != nil {
		return nil, fault.Input("%s: %w", options.Fleet, err)
	}
	if in.Shipments, err = r.ReadShipments(ctx); err != nil {
		return nil, err
	}
	if options.Costs != "" {
		in.Table, err = r.ReadCosts(ctx, options.Costs, in)
	}
	if err == nil {
		err = r.ReadTravel(ctx, in)
	}
	if err != nil {
		return nil, err
	}
	if in.Table != nil {
		gather.DropGarbage(in.Table.Len())
	}
	return in, nil
}

// ReadTargets reads the targets of a matrix, which the reader's options filter and name.
func (r Reader) ReadTargets(ctx context.Context, path string, origins *solve.Input) (*solve.Input, error) {
	into := &gather.Stops{Options: r.Options, KeepAll: r.Attributes}
	return readPlaces(ctx, r.file("targets", path), into, func(targets *solve.Input) error {
		return source.CheckPointsCRS(origins, targets)
	})
}

// readPlaces reads a table of stops, targets, vehicles or fields. An error of finish also names the file.
func readPlaces(
	ctx context.Context, file source.Ref, into *gather.Stops, finish func(*solve.Input) error,
) (*solve.Input, error) {
	return source.With(ctx, file, func(s *source.File) (*solve.Input, error) {
		s.Earned = func() int { return source.EarnedByStop * (len(into.Origins) + into.Filtered) }
		in, err := parseStops(s, into)
		if err != nil {
			return nil, err
		}
		in.CRS, in.PlaneUnit = s.CRS, source.PlaneUnitOf(s.CRS)
		return in, cmp.Or(source.CheckPlaneUnit(s.CRS, into.Options), finish(in))
	})
}

func parseStops(s *source.File, into *gather.Stops) (*solve.Input, error) {
	kind, err := s.Sniff()
	if err != nil {
		return nil, err
	}
	if kind != source.Delimited && kind != source.PBF && into.Options.LonField+into.Options.LatField != "" {
		return nil, errors.New("the options lon-field and lat-field apply to CSV and Excel files only")
	}
	if into.IsFleet && (kind == source.TSPLIB || kind == source.Sol || kind == source.Solomon || kind == source.LiLim) {
		return nil, errNoFleet
	}
	switch kind {
	case source.JSON:
		return geojson.ReadStops(s, into)
	case source.XML:
		return readXML(s, into)
	case source.PBF:
		return osm.ReadStops(s, into)
	case source.TSPLIB:
		return tsplib.ReadStops(s, into.Options)
	case source.Solomon:
		return tsplib.ReadSolomon(s, into)
	case source.LiLim:
		return tsplib.ReadLiLim(s, into.Options)
	case source.Sol:
		return nil, gather.ErrPlanForStops
	default:
		return sheet.ReadStops(s, into)
	}
}

// CheckCostOptions refuses the options for a cost table with ids where there is none.
func CheckCostOptions(o solve.Options, hasTable bool) error {
	if !hasTable && (o.CostField+o.FromField+o.ToField != "" || o.BothWays) {
		return fault.Input("each of the options cost-field, from-field, " +
			"to-field and both-ways needs a cost table with ids, such as the option costs names")
	}
	return nil
}

// ReadCosts reads a table of the costs between the stops: CSV, square or long, matched by id, or a .npy
// matrix in the stops' order. What the table says of its units and times goes into the stops' Legend.
func (r Reader) ReadCosts(ctx context.Context, path string, in *solve.Input) (*geo.Table, error) {
	return source.With(ctx, r.file("costs", path), func(s *source.File) (*geo.Table, error) {
		n := gather.Counted(in).Len()
		s.Earned = func() int { return source.EarnedByNumber * n * n }
		if s.StartsWith(npy.Magic) {
			if err := CheckCostOptions(r.Options, false); err != nil {
				return nil, err
			}
			return npy.ReadCosts(s, n)
		}
		switch kind, err := s.Sniff(); {
		case err != nil:
			return nil, err
		case kind != source.Delimited:
			return nil, errors.New("a cost table is CSV, Excel or .npy; export it from QGIS as CSV")
		}
		return sheet.CostReader{Options: r.Options, Warn: r.Warn}.ReadFile(s, in)
	})
}

// ReadFleet reads a table of vehicles: CSV with or without positions, or points in any format of stops. The
// options that filter stops and name their columns do not apply to it.
func (r Reader) ReadFleet(ctx context.Context, path string) (*solve.Input, error) {
	into := &gather.Stops{Options: solve.Options{Metric: r.Options.Metric}, KeepAll: true, IsFleet: true}
	return readPlaces(ctx, r.file("fleet", path), into, func(fleet *solve.Input) error {
		return into.Respell(fleet, gather.FleetNumbers(fleet, r.Options))
	})
}

// ReadShipments reads the table that the option shipments names, as a fleet's is read; or returns nil.
func (r Reader) ReadShipments(ctx context.Context) (*solve.Input, error) {
	if r.Options.Shipments == "" {
		return nil, nil //nolint:nilnil // there are none
	}
	into := &gather.Stops{KeepAll: true, IsFleet: true, AreShipments: true}
	return readPlaces(ctx, r.file("shipments", r.Options.Shipments), into, func(table *solve.Input) error {
		return into.Respell(table, gather.ShipmentNumbers(table, r.Options))
	})
}

var errNoFleet = errors.New("a fleet is a table in CSV or Excel, or a GeoJSON layer, with a row for each vehicle; " +
	"shipments likewise")

// ReadPlan reads a plan for the stops from any format that WritePlan writes. A .tour or .sol names the
// stops by their place in the input, and the others by id. The options say where routes start and end.
func ReadPlan(ctx context.Context, path string, in *solve.Input, options solve.Options) (solve.GivenPlan, error) {
	return readPlan(ctx, path, in, options, false)
}

// ReadInitial is ReadPlan for the plan that the option initial names, whose stops may have left the input.
func ReadInitial(ctx context.Context, in *solve.Input, options solve.Options) (solve.GivenPlan, error) {
	return readPlan(ctx, options.Initial, in, options, true)
}

func readPlan(ctx context.Context, path string, in *solve.Input, options solve.Options, isInitial bool) (
	solve.GivenPlan, error,
) {
	b, err := gather.NewPlan(in)
	if err != nil {
		return solve.GivenPlan{}, err
	}
	b.IsInitial = isInitial
	return source.With(ctx, Reader{Options: options}.file("plan", path), func(s *source.File) (solve.GivenPlan, error) {
		kind, err := s.Sniff()
		if err != nil {
			return b.Plan, err
		}
		s.LongRecords = kind != source.Delimited
		switch kind {
		case source.JSON:
			err = geojson.ReadPlan(b, s)
		case source.XML:
			err = readXMLPlan(b, s)
		case source.TSPLIB:
			err = tsplib.ReadTour(b, s, options)
		case source.Sol:
			err = tsplib.ReadSol(b, s)
		case source.PBF:
			err = gather.ErrNoPlan
		default:
			err = sheet.ReadPlan(b, s)
		}
		return b.Finish(), err
	})
}

func readXMLPlan(b *gather.Plan, s *source.File) error {
	switch s.Root() {
	case "gpx":
		return gpx.ReadPlan(b, s)
	case "kml":
		return kml.ReadPlan(s, b)
	case "osm":
		return osm.ReadPlan(s, b)
	}
	return gather.ErrNoPlan
}

func (r Reader) file(role, path string) source.Ref {
	return source.Ref{Path: path, Role: role, Reading: r.Options.Reading}
}

func readXML(s *source.File, into *gather.Stops) (*solve.Input, error) {
	switch root := s.Root(); root {
	case "osm":
		return osm.ReadStops(s, into)
	case "gpx":
		return gpx.ReadStops(s, into)
	case "":
		return nil, cmp.Or(source.EachElement(s, func(*source.XMLReader, *xml.StartElement) error { return nil }),
			errors.New("this is not XML"))
	default:
		return nil, fmt.Errorf("geotour reads no stops from XML of the kind %s; %s", source.Quote(root), source.UseQGIS)
	}
}
