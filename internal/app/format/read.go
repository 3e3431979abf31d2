// Package format reads stops, cost tables and plans from files, and writes plans to them.
package format

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"regexp"

	"geotour/internal/fault"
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
	hasRules := options.UsesFleetOptions() || options.Roads+options.Costs+options.DemandField != "" || options.Capacity > 0
	into := &stops{options: options, keepAll: r.Attributes || hasRules || options.Ignore != nil}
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
	in, err := withSource(ctx, r.file("stops", path), func(s *source) (*solve.Input, error) {
		in, err := readStops(s, into)
		if err != nil || !hasRules {
			return in, err
		}
		in.Fleet = fleet
		return in, into.respell(in, stopNumbers(in, options))
	})
	if err != nil {
		return nil, err
	}
	if err := checkPointsCRS(in, fleet); err != nil {
		return nil, fault.Input("%s: %w", options.Fleet, err)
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
		dropGarbage(in.Table.Len())
	}
	return in, nil
}

// ReadTargets reads the targets of a matrix, which the reader's options filter and name.
func (r Reader) ReadTargets(ctx context.Context, path string, origins *solve.Input) (*solve.Input, error) {
	return withSource(ctx, r.file("targets", path), func(s *source) (*solve.Input, error) {
		targets, err := readStops(s, &stops{options: r.Options, keepAll: r.Attributes})
		if err != nil {
			return nil, err
		}
		return targets, checkPointsCRS(origins, targets)
	})
}

// syntax is what a text looks like. It is told from the content, as names such as .txt, .dat, .json and .xml
// say too little.
type syntax int

const (
	delimited syntax = iota
	jsonText
	xmlText
	tsplibText
	solText
	solomonText
)

var (
	jsonStart   = regexp.MustCompile(`^[\s\x1e]*(\{\s*["}]|\[\s*[\[{\]])`)
	xmlStart    = regexp.MustCompile(`^\s*<[?!a-zA-Z]`)
	tsplibStart = regexp.MustCompile(`(?im)^\s*(DIMENSION\s*:?\s*-?\d+|EDGE_WEIGHT_TYPE\s*:?\s*\w+|(NODE_COORD|TOUR)_SECTION\s*:?)\s*$`)
	solStart    = regexp.MustCompile(`(?im)^\s*(Route\s*#?\s*\d+\s*:|Cost\s*:?\s*[\d.]+\s*$)`)
)

// promised is what a file's extension says. It counts where the content looks like nothing else, so that a
// damaged file gets a message in the terms of its own format.
var promised = map[string]syntax{
	".geojson": jsonText, ".geojsons": jsonText, ".geojsonl": jsonText, ".geojsonseq": jsonText, ".json": jsonText,
	".osm": xmlText, ".osh": xmlText, ".gpx": xmlText, ".kml": xmlText,
	".tsp": tsplibText, ".atsp": tsplibText, ".vrp": tsplibText, ".tour": tsplibText,
}

func (s *source) syntax(head []byte) syntax {
	switch head = head[:min(len(head), 4096)]; {
	case s.book != nil:
		return delimited
	case jsonStart.Match(head):
		return jsonText
	case xmlStart.Match(head):
		return xmlText
	case tsplibStart.Match(head):
		return tsplibText
	case solStart.Match(head):
		return solText
	case solomonStart.Match(head):
		return solomonText
	}
	return promised[filepath.Ext(s.name())]
}

func readStops(s *source, into *stops) (*solve.Input, error) {
	s.earned = func() int { return earnedByStop * (len(into.origins) + into.filtered) }
	in, err := parseStops(s, into)
	if err != nil {
		return nil, err
	}
	in.CRS, in.PlaneUnit = s.crs, planeUnitOf(s.crs)
	return in, checkPlaneUnit(s.crs, into.options)
}

func parseStops(s *source, into *stops) (*solve.Input, error) {
	if head, _ := s.Peek(32); bytes.Contains(head, []byte("\x09OSMHeader")) {
		return readOSM(s, scanPBF, into)
	}
	head, err := s.asText()
	if err != nil {
		return nil, err
	}
	kind := s.syntax(head)
	if kind != delimited && into.options.LonField+into.options.LatField != "" {
		return nil, errors.New("the options lon-field and lat-field apply to CSV and Excel files only")
	}
	if into.isFleet && (kind == tsplibText || kind == solText || kind == solomonText) {
		return nil, errNoFleet
	}
	switch kind {
	case jsonText:
		return readGeoJSON(s, into)
	case xmlText:
		return readXML(s, head, into)
	case tsplibText:
		return readTSPLIB(s, into.options)
	case solomonText:
		return readSolomon(s, into)
	case solText:
		return nil, errPlanForStops
	default:
		return readCSV(s, head, into)
	}
}

var errPlanForStops = errors.New("this is a plan, not a file of stops")
