package sheet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// openFlightsHeader names the columns of OpenFlights' airports.dat, which has no header. Older
// editions end after tz.
var openFlightsHeader = source.Header{
	"id", "name", "city", "country", "iata", "icao", "lat", "lon", "altitude", "timezone", "dst", "tz", "type",
	"source",
}

// csvColumns says where a table keeps what; -1 is nowhere.
type csvColumns struct {
	id, lon, lat, wkt, demand int
	conditions                []int
	kept                      []int

	point [1]orb.Point // the current row's
}

// ReadStops reads a table of stops or vehicles.
func ReadStops(s *source.File, into *gather.Stops) (*solve.Input, error) {
	table, err := openStopSheet(s, into)
	if err != nil {
		return nil, err
	}
	columns, err := findColumns(table.header, into)
	if err != nil {
		return nil, err
	}
	into.Take(table.header, columns.id, "id")
	into.Take(table.header, columns.lon, "lon")
	into.Take(table.header, columns.lat, "lat")
	into.Take(table.header, columns.wkt, "position")
	for _, at := range columns.conditions {
		into.Take(table.header, at, "filter")
	}
	for _, at := range columns.kept {
		into.In.Columns = append(into.In.Columns, solve.Column{Name: table.header[at]})
	}
	for row, err := range table.rows(1 + max(columns.lon, columns.lat, columns.wkt)) {
		if err != nil {
			return nil, err
		}
		if isAside, err := isAside(into, row, columns.id >= 0); err != nil {
			return nil, table.errorf("%w", err)
		} else if isAside {
			continue
		}
		if table.headerless {
			for at := range row {
				if row[at] == `\N` {
					row[at] = ""
				}
			}
		}
		if into.Passes(func(k int) string { return row[columns.conditions[k]] }) {
			if err := columns.addRow(table.sheet, row, into); err != nil {
				return nil, err
			}
		}
	}
	if err := checkNoTotals(into); err != nil {
		return nil, err
	}
	into.Numbers = table.Numbers
	in, err := into.Finish("line")
	if err == nil && columns.lon < 0 && columns.wkt < 0 {
		in.Points, in.Missing = nil, nil
	}
	return in, err
}

type stopSheet struct {
	*sheet
	headerless bool
}

func openStopSheet(s *source.File, into *gather.Stops) (stopSheet, error) {
	if into.AreShipments {
		table, err := openSheet(s, func(h source.Header) bool {
			return slices.ContainsFunc(h, column.From.Fits) && slices.ContainsFunc(h, column.To.Fits)
		})
		return stopSheet{sheet: table}, err
	}
	if into.IsFleet {
		return openFleetSheet(s)
	}
	options := into.Options
	table, err := openSheet(s, func(h source.Header) bool {
		lon, lat := findAxes(h, options)
		return lon >= 0 && lat >= 0 || h.Usual(column.WKTNames...) >= 0 ||
			options.Costs != "" && (h.Usual(column.IDNames...) >= 0 ||
				options.IDField != "" && h.Named(options.IDField) >= 0)
	})
	if err != nil || !isOpenFlightsRow(table.header) {
		return stopSheet{sheet: table}, err
	}
	table.header = openFlightsHeader[:len(table.header)]
	return stopSheet{table, true}, nil
}

func isOpenFlightsRow(row []string) bool {
	return (len(row) == 12 || len(row) == 14) && source.IsNumber(row[0]) && !source.IsNumber(row[1]) &&
		source.IsNumber(row[6]) && source.IsNumber(row[7]) && len(row[10]) <= 2
}

// findAxes prefers names that belong together, so that a column x beside lon and lat is left alone.
func findAxes(h source.Header, options solve.Options) (lon, lat int) {
	var lonNames, latNames []string
	folded := make(source.Header, len(h))
	for at, name := range h {
		folded[at] = column.Bare(name)
	}
	for _, names := range column.AxisNames {
		if slices.Contains(folded, names[0]) && slices.Contains(folded, names[1]) {
			lonNames, latNames = names[:1], names[1:]
			break
		}
		lonNames = append(lonNames, names[0])
		latNames = append(latNames, names[1])
	}
	lon, _ = h.Pick("", options.LonField, lonNames...) // findColumns reports an absent column
	lat, _ = h.Pick("", options.LatField, latNames...)
	return lon, lat
}

func findColumns(h source.Header, into *gather.Stops) (*csvColumns, error) {
	options := into.Options
	c := &csvColumns{wkt: -1}
	var errID error
	c.id, errID = h.Pick("id-field", options.IDField, column.IDNames...)
	c.demand = h.Named(into.DemandField())
	_, errLon := h.Pick("lon-field", options.LonField)
	_, errLat := h.Pick("lat-field", options.LatField)
	if err := cmp.Or(errLon, errLat, errID, into.CheckDemandField(h)); err != nil {
		return nil, err
	}
	if c.lon, c.lat = findAxes(h, options); into.AreShipments {
		c.lon, c.lat = -1, -1
	} else if c.lon < 0 || c.lat < 0 {
		c.lon, c.lat, c.wkt = -1, -1, h.Usual(column.WKTNames...)
		if c.wkt < 0 && !into.IsFleet && (options.Costs == "" || c.id < 0) {
			return nil, fmt.Errorf("found no header with the coordinates' columns, such as lon and lat, x and y, "+
				"or WKT; "+
				"add one, or name them with the options lon-field and lat-field; the columns are %s", h)
		}
	} else if c.lon == c.lat {
		return nil, fmt.Errorf("column %q cannot be both the longitude and the latitude", h[c.lon])
	}
	for _, condition := range options.Where {
		at, err := h.Pick("where", condition.Column)
		if err != nil {
			return nil, err
		}
		c.conditions = append(c.conditions, at)
	}
	for at := range h {
		if at == c.demand || into.Keeps(h[at]) && at != c.lon && at != c.lat && at != c.wkt {
			c.kept = append(c.kept, at)
		}
	}
	return c, h.Unique(append([]int{c.id, c.lon, c.lat, c.wkt, c.demand}, c.conditions...)...)
}

func (c *csvColumns) addRow(table *sheet, row []string, into *gather.Stops) error {
	points, err := c.positions(table, row, into.Options.Metric)
	if err != nil {
		return err
	}
	if c.id >= 0 {
		into.In.IDs = source.Push(into.In.IDs, into.Keep(row[c.id]))
	}
	for k, at := range c.kept {
		into.In.Columns[k].Text = source.Push(into.In.Columns[k].Text, into.Keep(row[at]))
	}
	if err := into.Add(points, table.line); err != nil {
		return table.errorf("%w", err)
	}
	return nil
}

// positions returns a row's points: none, one, or the parts of a MULTIPOINT.
func (c *csvColumns) positions(table *sheet, row []string, metric geo.Metric) ([]orb.Point, error) {
	if c.wkt >= 0 {
		points, err := source.ParseWKT(row[c.wkt])
		if err == nil && len(points) > 0 {
			err = table.source.NoteSRID(row[c.wkt], points[0], metric)
		}
		if err != nil {
			return nil, table.errorf("column %q: %w", table.header[c.wkt], err)
		}
		return points, nil
	}
	if c.lon < 0 {
		return nil, nil
	}
	points := c.point[:]
	for axis, at := range [2]int{c.lon, c.lat} {
		var err error
		if source.IsNull(row[at]) {
			points = nil
		} else if c.point[0][axis], err = table.Parse(row[at], metric != geo.Plane); err != nil {
			return nil, table.errorf("column %q: %w; coordinates are decimal numbers, such as -8.57",
				table.header[at], err)
		}
	}
	return points, nil
}
