package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// maxAreaVertices stops a huge file before it fills the memory.
const maxAreaVertices = 5_000_000

const polygonsOnly = "areas are polygons, which the Buffer tool of QGIS makes from other shapes"

// areaNames are the attributes that name an area, the best first.
var areaNames = append([]string{"name"}, idNames...)

// ReadAreas reads the polygons of GeoJSON, KML, KMZ or a table with a WKT column. Each area has a name:
// its own, or else its place in the file, such as "feature 7". Features without a shape are left out.
func ReadAreas(ctx context.Context, path string, metric geo.Metric) (areas []orb.MultiPolygon, names []string, err error) {
	into := &areaList{metric: metric}
	if err := into.readFile(ctx, Reader{}.file("avoid", path), nil); err != nil {
		return nil, nil, err
	}
	return into.areas, into.names, nil
}

type areaList struct {
	metric   geo.Metric
	areas    []orb.MultiPolygon
	names    []string
	vertices int

	beyondDegrees bool
}

func (l *areaList) readFile(ctx context.Context, file inputFile, stops *solve.Input) error {
	_, err := withSource(ctx, file, func(s *source) (any, error) {
		if err := l.read(s); err != nil {
			return nil, err
		}
		return nil, checkSameCRS(stops, s.crs, func() bool { return l.beyondDegrees })
	})
	return err
}

func (l *areaList) read(s *source) error {
	if head, _ := s.Peek(32); bytes.Contains(head, []byte("\x09OSMHeader")) {
		return errors.New("geotour reads no areas from OSM files; " + useQGIS)
	}
	head, err := s.asText()
	if err != nil {
		return err
	}
	switch s.syntax(head) {
	case jsonText:
		err = eachFeature(s, l.metric, l.addGeoJSON)
	case xmlText:
		err = l.readKML(s, head)
	default:
		err = l.readCSV(s, head)
	}
	if err == nil && len(l.areas) == 0 {
		return errors.New("the file has no polygon; " + polygonsOnly)
	}
	return err
}

func (l *areaList) add(name string, polygons orb.MultiPolygon) (err error) {
	before := l.vertices
	for _, polygon := range polygons {
		for _, ring := range polygon {
			if l.vertices += len(ring); len(ring) == 1 || len(ring) == 2 {
				err = cmp.Or(err, errors.New("a ring has fewer than three vertices"))
			}
			for _, p := range ring {
				err = cmp.Or(err, l.metric.Validate(p))
				l.beyondDegrees = l.beyondDegrees || isBeyondDegrees(p)
			}
		}
	}
	switch {
	case err != nil:
		return err
	case l.vertices > maxAreaVertices:
		return fault.TooLarge("the areas have over %d vertices; simplify them", maxAreaVertices)
	case l.vertices > before:
		l.areas, l.names = append(l.areas, polygons), append(l.names, name)
	}
	return nil
}

func (l *areaList) readCSV(s *source, head []byte) error {
	table, err := openSheet(s, head, func(h header) bool { return h.usual(wktNames...) >= 0 })
	if err != nil {
		return err
	}
	shape, named := table.header.usual(wktNames...), table.header.usual(areaNames...)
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
		polygons, err := parseWKTPolygons(row[shape])
		if err == nil && len(polygons) > 0 {
			err = s.noteSRID(row[shape], polygons[0][0][0], l.metric)
		}
		if err == nil {
			err = l.add(cmp.Or(name, "line "+strconv.Itoa(table.line)), polygons)
		}
		if err != nil {
			return table.errorf("%w", err)
		}
	}
	return nil
}
