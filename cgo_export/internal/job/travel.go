package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/geo/roads"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// The layers that have shapes in place of points.
const (
	avoidLayer = "avoid"
	roadLayer  = "roads"
)

// SetShapes takes over a ring or a line for each row of a layer.
func (j *Job) SetShapes(layer string, rows [][]orb.Point) error {
	return setShapes(j, layer, rows,
		func(ring []orb.Point) (orb.MultiPolygon, error) {
			if len(ring) < 3 {
				return nil, fault.Input("a ring has fewer than three vertices")
			}
			return orb.MultiPolygon{{ring}}, nil
		},
		func(line []orb.Point) (orb.MultiLineString, error) { return orb.MultiLineString{line}, nil })
}

// SetWKB reads the polygons or the lines of each row of a layer.
func (j *Job) SetWKB(layer string, rows [][]byte) error {
	return setShapes(j, layer, rows, source.ParseWKBPolygons, source.ParseWKBLines)
}

func setShapes[T any](
	j *Job, layer string, rows [][]T,
	area func([]T) (orb.MultiPolygon, error), road func([]T) (orb.MultiLineString, error),
) error {
	switch layer {
	case avoidLayer:
		return replaceShapes(j, &j.input.areas, layer, rows, area)
	case roadLayer:
		return replaceShapes(j, &j.input.roads, layer, rows, road)
	}
	return BadCall("the layer %q has no shapes; %s and %s have", layer, avoidLayer, roadLayer)
}

func replaceShapes[T, Shape any](
	j *Job, home *[]Shape, layer string, rows [][]T, read func([]T) (Shape, error),
) (err error) {
	shapes := make([]Shape, len(rows))
	for row := range rows {
		if len(rows[row]) == 0 {
			continue
		}
		if shapes[row], err = read(rows[row]); err != nil {
			return fmt.Errorf("%s, row %d: %w", layer, row+1, err)
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	*home = shapes
	return nil
}

func (j *Job) clearShapes(layer string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch layer {
	case avoidLayer:
		j.input.areas = nil
	case roadLayer:
		j.input.roads = nil
	}
}

// attachShapes gives the stops the areas and the roads that are set from memory.
func (p *problem) attachShapes(ctx context.Context) error {
	return cmp.Or(p.attachAreas(), p.attachRoads(ctx))
}

// columnsOf returns the columns that go with a layer's shapes, and the features' numbers if there are any.
func (p *problem) columnsOf(
	layer string, shapes int, isSet, hasFile bool,
) (table solve.Input, features *solve.Column, err error) {
	table = p.layers[layer]
	switch {
	case table.Points != nil || !isSet && table.Columns != nil:
		return table, nil, fault.Input("the layer %s needs shapes, which geotour_set_shapes and geotour_set_wkb set",
			layer)
	case isSet && hasFile:
		return table, nil, fault.Input("give the option %s in one way only: as a layer or as a file", layer)
	}
	features = table.Column(featureColumn)
	if err := name(&table, shapes, ""); err != nil {
		return table, nil, fmt.Errorf("%s: %w", layer, err)
	}
	return table, features, nil
}

func (p *problem) attachAreas() error {
	table, features, err := p.columnsOf(avoidLayer, len(p.areas), p.areas != nil, p.options.Avoid != "")
	if err != nil || p.areas == nil {
		return err
	}
	names := make([]string, len(p.areas))
	for row := range names {
		names[row] = source.CellText(table.Column("name"), row)
		if names[row] == "" && table.IDs != nil {
			names[row] = table.IDs[row]
		}
		if names[row] == "" && features != nil {
			names[row] = "feature " + source.CellText(features, row)
		}
	}
	p.stops.Avoid = &input.Areas{Shapes: p.areas, Names: names}
	return nil
}

func (p *problem) attachRoads(ctx context.Context) error {
	o := &p.options
	table, features, err := p.columnsOf(roadLayer, len(p.roads), p.roads != nil, o.Roads != "")
	if err != nil || p.roads == nil {
		return err
	}
	direction := table.Column(cmp.Or(o.DirectionField, "oneway"))
	speed := table.Column(o.SpeedField)
	switch {
	case direction == nil && o.DirectionField != "":
		return fault.Input("option direction-field: the roads have no column %q", o.DirectionField)
	case speed == nil && o.SpeedField != "":
		return fault.Input("option speed-field: the roads have no column %q", o.SpeedField)
	}
	layer, err := roads.NewLayer(o.RoadRules)
	if err != nil {
		return err
	}
	layer.UseFields(o.DirectionField, o.SpeedField)
	isNoTag := func(c solve.Column) bool { return !roads.IsTagColumn(c.Name) }
	tagged := slices.DeleteFunc(slices.Clone(table.Columns), isNoTag)
	tags := make(osm.Tags, len(tagged))
	for row, parts := range p.roads {
		if row%gather.RowsPerLook == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		first := len(layer.Lines)
		for k := range tagged {
			tags[k] = osm.Tag{Key: tagged[k].Name, Value: source.CellText(&tagged[k], row)}
		}
		layer.AddTagged(parts, source.CellText(direction, row), source.CellText(speed, row), tags)
		for k := first; k < len(layer.Lines) && features != nil; k++ {
			layer.Lines[k].Feature, _ = strconv.ParseInt(source.CellText(features, row), 10, 64) // 0 is none
		}
	}
	p.stops.Roads = layer
	return nil
}
