package gather

import (
	"cmp"
	"errors"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/column"
)

// maxAreaVertices stops a huge file before it fills the memory.
const maxAreaVertices = 5_000_000

// AreaNames are the attributes that name an area, the best first.
var AreaNames = append([]string{"name"}, column.IDNames...)

// Areas gathers polygons and their names.
type Areas struct {
	Metric   geo.Metric
	Areas    []orb.MultiPolygon
	Names    []string
	vertices int

	BeyondDegrees bool
}

// Add checks an area and adds it, unless it is empty.
func (l *Areas) Add(name string, polygons orb.MultiPolygon) (err error) {
	before := l.vertices
	for _, polygon := range polygons {
		for _, ring := range polygon {
			l.vertices += len(ring)
			if len(ring) == 1 || len(ring) == 2 {
				err = cmp.Or(err, errors.New("a ring has fewer than three vertices"))
			}
			for _, p := range ring {
				err = cmp.Or(err, l.Metric.Validate(p))
				l.BeyondDegrees = l.BeyondDegrees || source.IsBeyondDegrees(p)
			}
		}
	}
	switch {
	case err != nil:
		return err
	case l.vertices > maxAreaVertices:
		return fault.TooLarge("the areas have over %d vertices; simplify them", maxAreaVertices)
	case l.vertices > before:
		l.Areas = append(l.Areas, polygons)
		l.Names = append(l.Names, name)
	}
	return nil
}

// CheckVertices refuses roads with too many.
func CheckVertices(count int) error {
	if count > roads.MaxVertices {
		return fault.TooLarge("the roads have over %d vertices, which is the limit; clip them to the area of the stops",
			roads.MaxVertices)
	}
	return nil
}
