package sheet

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/column"
)

// ReadAreas reads the polygons of a column of well-known text.
func ReadAreas(l *gather.Areas, s *source.File) error {
	table, err := openSheet(s, func(h source.Header) bool { return h.Usual(column.WKTNames...) >= 0 })
	if err != nil {
		return err
	}
	shape := table.header.Usual(column.WKTNames...)
	named := table.header.Usual(gather.AreaNames...)
	if shape < 0 {
		return fmt.Errorf("areas come from GeoJSON, KML, or CSV with a column WKT; the columns are %s", table.header)
	}
	for row, err := range table.rows(shape + 1) {
		if err != nil {
			return err
		}
		name := ""
		if named >= 0 {
			name = strings.Clone(row[named]) // not to keep the whole row
		}
		polygons, err := source.ParseWKTPolygons(row[shape])
		if err == nil && len(polygons) > 0 {
			err = s.NoteSRID(row[shape], polygons[0][0][0], l.Metric)
		}
		if err == nil {
			err = l.Add(cmp.Or(name, "line "+strconv.Itoa(table.line)), polygons)
		}
		if err != nil {
			return table.errorf("%w", err)
		}
	}
	return nil
}
