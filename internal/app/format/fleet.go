package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// ReadFleet reads a table of vehicles: CSV with or without positions, or points in any format of stops. The
// options that filter stops and name their columns do not apply to it.
func (r Reader) ReadFleet(ctx context.Context, path string) (*solve.Input, error) {
	into := &stops{options: solve.Options{Metric: r.Options.Metric}, keepAll: true, isFleet: true}
	return withSource(ctx, r.file("fleet", path), func(s *source) (*solve.Input, error) {
		fleet, err := readStops(s, into)
		if err != nil {
			return nil, err
		}
		return fleet, into.respell(fleet, fleetNumbers(fleet, r.Options))
	})
}

var errNoFleet = errors.New("a fleet is a table in CSV or Excel, or a GeoJSON layer, with a row for each vehicle")

// openFleetSheet takes a lone name for the header only if no row is wider, as a title may well be "Vehicles".
func openFleetSheet(s *source, head []byte) (stopSheet, error) {
	isHeader := func(h header) bool {
		lon, lat := findAxes(h, solve.Options{})
		return lon >= 0 && lat >= 0 || h.usual(wktNames...) >= 0 || slices.ContainsFunc(h, column.IsOfFleet)
	}
	_, _, widest := findHeader(head, func(header) bool { return false })
	table, err := openSheet(s, head, func(h header) bool { return len(h) >= min(len(widest), 2) && isHeader(h) })
	if err == nil && !isHeader(table.header) {
		err = fmt.Errorf("found no header with a fleet's columns, such as name, count, depot or capacity; the columns are %s", table.header)
	}
	return stopSheet{sheet: table}, err
}

// isRemark reports whether a row of a fleet is a comment, and no vehicle named like #1.
func isRemark(row []string) bool {
	rest, found := strings.CutPrefix(row[0], "#")
	return found && (rest == "" || rest[0] < '0' || rest[0] > '9')
}
