package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/solve"
)

// openFlightsHeader names the columns of OpenFlights' airports.dat, which has no header. Older
// editions end after tz.
var openFlightsHeader = header{
	"id", "name", "city", "country", "iata", "icao", "lat", "lon", "altitude", "timezone", "dst", "tz", "type", "source",
}

// csvColumns says where a table keeps what; -1 is nowhere.
type csvColumns struct {
	id, lon, lat, wkt, demand int
	conditions                []int
	kept                      []int

	point [1]orb.Point // the current row's
}

func readCSV(s *source, head []byte, into *stops) (*solve.Input, error) {
	table, err := openStopSheet(s, head, into)
	if err != nil {
		return nil, err
	}
	columns, err := findColumns(table.header, into)
	if err != nil {
		return nil, err
	}
	into.take(table.header, columns.id, "id")
	into.take(table.header, columns.lon, "lon")
	into.take(table.header, columns.lat, "lat")
	into.take(table.header, columns.wkt, "position")
	for _, at := range columns.conditions {
		into.take(table.header, at, "filter")
	}
	for _, at := range columns.kept {
		into.in.Columns = append(into.in.Columns, solve.Column{Name: table.header[at]})
	}
	for row, err := range table.rows(1 + max(columns.lon, columns.lat, columns.wkt)) {
		if err != nil {
			return nil, err
		}
		if isAside, err := into.isAside(row, columns.id >= 0); err != nil {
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
		if into.passes(func(k int) string { return row[columns.conditions[k]] }) {
			if err := columns.addRow(table.sheet, row, into); err != nil {
				return nil, err
			}
		}
	}
	if err := into.checkNoTotals(); err != nil {
		return nil, err
	}
	into.numbers = table.numbers
	in, err := into.finish("line")
	if err == nil && columns.lon < 0 && columns.wkt < 0 {
		in.Points, in.Missing = nil, nil
	}
	return in, err
}

type stopSheet struct {
	*sheet
	headerless bool
}

func openStopSheet(s *source, head []byte, into *stops) (stopSheet, error) {
	if into.isFleet {
		return openFleetSheet(s, head)
	}
	options := into.options
	table, err := openSheet(s, head, func(h header) bool {
		lon, lat := findAxes(h, options)
		return lon >= 0 && lat >= 0 || h.usual(wktNames...) >= 0 ||
			options.Costs != "" && (h.usual(idNames...) >= 0 || options.IDField != "" && h.named(options.IDField) >= 0)
	})
	if err != nil || !isOpenFlightsRow(table.header) {
		return stopSheet{sheet: table}, err
	}
	table.header = openFlightsHeader[:len(table.header)]
	return stopSheet{table, true}, nil
}

func isOpenFlightsRow(row []string) bool {
	return (len(row) == 12 || len(row) == 14) && isNumber(row[0]) && !isNumber(row[1]) && isNumber(row[6]) && isNumber(row[7]) && len(row[10]) <= 2
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// findAxes prefers names that belong together, so that a column x beside lon and lat is left alone.
func findAxes(h header, options solve.Options) (lon, lat int) {
	var lonNames, latNames []string
	folded := make(header, len(h))
	for at, name := range h {
		folded[at] = fold(name)
	}
	for _, names := range axisNames {
		if slices.Contains(folded, names[0]) && slices.Contains(folded, names[1]) {
			lonNames, latNames = names[:1], names[1:]
			break
		}
		lonNames, latNames = append(lonNames, names[0]), append(latNames, names[1])
	}
	lon, _ = h.pick("", options.LonField, lonNames...) // findColumns reports an absent column
	lat, _ = h.pick("", options.LatField, latNames...)
	return lon, lat
}

func findColumns(h header, into *stops) (*csvColumns, error) {
	options := into.options
	c := &csvColumns{wkt: -1}
	var errID error
	c.id, errID = h.pick("id-field", options.IDField, idNames...)
	c.demand = h.named(into.demandField())
	_, errDemand := h.pick("demand-field", options.DemandField)
	_, errLon := h.pick("lon-field", options.LonField)
	_, errLat := h.pick("lat-field", options.LatField)
	if err := cmp.Or(errLon, errLat, errID, errDemand); err != nil {
		return nil, err
	}
	if c.lon, c.lat = findAxes(h, options); c.lon < 0 || c.lat < 0 {
		c.lon, c.lat, c.wkt = -1, -1, h.usual(wktNames...)
		if c.wkt < 0 && !into.isFleet && (options.Costs == "" || c.id < 0) {
			return nil, fmt.Errorf("found no header with the coordinates' columns, such as lon and lat, x and y, or WKT; "+
				"add one, or name them with the options lon-field and lat-field; the columns are %s", h)
		}
	} else if c.lon == c.lat {
		return nil, fmt.Errorf("column %q cannot be both the longitude and the latitude", h[c.lon])
	}
	for _, condition := range options.Where {
		at, err := h.pick("where", condition.Column)
		if err != nil {
			return nil, err
		}
		c.conditions = append(c.conditions, at)
	}
	for at := range h {
		if at == c.demand || into.keeps(h[at]) && at != c.lon && at != c.lat && at != c.wkt {
			c.kept = append(c.kept, at)
		}
	}
	return c, h.unique(append([]int{c.id, c.lon, c.lat, c.wkt, c.demand}, c.conditions...)...)
}

func (c *csvColumns) addRow(table *sheet, row []string, into *stops) error {
	points, err := c.positions(table, row, into.options.Metric)
	if err != nil {
		return err
	}
	if c.id >= 0 {
		into.in.IDs = push(into.in.IDs, into.keep(row[c.id]))
	}
	for k, at := range c.kept {
		into.in.Columns[k].Text = push(into.in.Columns[k].Text, into.keep(row[at]))
	}
	if err := into.add(points, table.line); err != nil {
		return table.errorf("%w", err)
	}
	return nil
}

// positions returns a row's points: none, one, or the parts of a MULTIPOINT.
func (c *csvColumns) positions(table *sheet, row []string, metric geo.Metric) ([]orb.Point, error) {
	if c.wkt >= 0 {
		points, err := parseWKT(row[c.wkt])
		if err == nil && len(points) > 0 {
			err = table.source.noteSRID(row[c.wkt], points[0], metric)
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
		if isNull(row[at]) {
			points = nil
		} else if c.point[0][axis], err = table.parse(row[at], metric != geo.Plane); err != nil {
			return nil, table.errorf("column %q: %w; coordinates are decimal numbers, such as -8.57", table.header[at], err)
		}
	}
	return points, nil
}

// plainAmount respells a demand or the like as solve reads it.
func plainAmount(n *numbers, text string) (string, error) {
	if isNull(text) {
		return "", nil
	}
	value, err := n.parse(text, false)
	if err != nil || isNumber(text) {
		return text, err
	}
	return formatNumber(value), nil
}
