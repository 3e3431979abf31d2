package job

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// CostLayer names the layer that holds a cost table as columns.
const CostLayer = "costs"

// furtherLayers are the tables of points and columns that go with the stops, and where each belongs.
var furtherLayers = map[string]func(stops *solve.Input) **solve.Input{
	"depots":    func(in *solve.Input) **solve.Input { return &in.Depots },
	"start":     func(in *solve.Input) **solve.Input { return &in.Start },
	"end":       func(in *solve.Input) **solve.Input { return &in.End },
	"refuel":    func(in *solve.Input) **solve.Input { return &in.Refuel },
	"fleet":     func(in *solve.Input) **solve.Input { return &in.Fleet },
	"shipments": func(in *solve.Input) **solve.Input { return &in.Shipments },
}

// layerNames has those, and the other layers.
var layerNames = slices.Sorted(slices.Values(slices.AppendSeq(
	[]string{"stops", "targets", CostLayer, "plan", "initial", avoidLayer, roadLayer}, maps.Keys(furtherLayers))))

func (j *Job) changeLayer(name string, change func(*solve.Input)) error {
	if !slices.Contains(layerNames, name) {
		return BadCall("there is no layer %q; there are %s", name, strings.Join(layerNames, ", "))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	layers, layer := map[string]solve.Input{}, j.input.layers[name]
	maps.Copy(layers, j.input.layers)
	change(&layer)
	layers[name], j.input.layers = layer, layers
	return nil
}

// Clear removes a layer's positions, shapes and columns.
func (j *Job) Clear(layer string) error {
	j.clearShapes(layer)
	return j.changeLayer(layer, func(in *solve.Input) { *in = solve.Input{} })
}

// isSet reports whether a layer has any rows.
func isSet(layer solve.Input) bool {
	return len(layer.Points) > 0 || slices.ContainsFunc(layer.Columns, func(c solve.Column) bool { return size(c) > 0 })
}

// attachLayers gives the stops the further layers that are set.
func (p *problem) attachLayers() error {
	for _, layerName := range slices.Sorted(maps.Keys(furtherLayers)) {
		layer, home := p.layers[layerName], furtherLayers[layerName](p.stops)
		if !isSet(layer) {
			continue
		}
		if *home != nil {
			return fault.Input("give the %s in one way only: as a layer or as a file", layerName)
		}
		idField := p.idFieldOf(&layer)
		if idField == featureColumn { // its numbers would pass for the stops'
			idField = ""
		}
		switch layerName {
		case "refuel":
			if p.options.RefuelWhere != nil {
				return fault.Input("option refuel-where needs fields that the option refuel names as a file")
			}
			idField = cmp.Or(p.options.RefuelIDField, idField)
		case "depots", "start", "end": // they join the stops, whose numbers their own would pass for
			isKey := func(c solve.Column) bool { return column.IsKey(c.Name) && !strings.EqualFold(c.Name, idField) }
			layer.Columns = slices.DeleteFunc(slices.Clone(layer.Columns), isKey)
		}
		if err := name(&layer, layer.Len(), idField); err != nil {
			return fmt.Errorf("%s: %w", layerName, err)
		}
		*home = &layer
	}
	return nil
}

// idFieldOf returns the column that holds the ids of another layer than the stops, or "" for the default.
func (p *problem) idFieldOf(layer *solve.Input) string {
	if layer.Column(idColumn) != nil || layer.Column(p.options.IDField) == nil {
		return ""
	}
	return p.options.IDField
}

// The columns that are no attributes of a layer.
const (
	idColumn      = "$id"
	featureColumn = "$feature"
	depotColumn   = "$depot"
)

// markDepots makes depots of the stops that the column "$depot" marks, whatever their ids.
func (p *problem) markDepots() error {
	marks := p.stops.Column(depotColumn)
	if marks == nil {
		return nil
	}
	if marks.Text != nil {
		return fault.Input("column %q must hold numbers", depotColumn)
	}
	for row, mark := range marks.Numbers {
		if mark > 0 {
			p.stops.Stated.Depots = append(p.stops.Stated.Depots, row)
		}
	}
	if p.stops.Stated.Depots != nil && (p.options.Depot != "" || isSet(p.layers["depots"])) {
		return fault.Input("give the depots in one way only: by id, as a layer or by the column %q", depotColumn)
	}
	p.stops.Columns = slices.DeleteFunc(slices.Clone(p.stops.Columns), func(c solve.Column) bool {
		return c.Name == depotColumn
	})
	return nil
}

// name gives a layer of so many rows its ids, and its names for messages.
func name(in *solve.Input, rows int, idField string) error {
	for _, c := range in.Columns {
		if size(c) != rows {
			return fault.Input("column %q has %d values for %d rows", c.Name, size(c), rows)
		}
	}
	if idField == "" {
		idField = usualID(in)
	}
	if ids := in.Column(idField); ids != nil {
		in.IDs = textsOf(ids)
		if !strings.HasPrefix(ids.Name, "$") {
			in.Taken = []input.ColumnUse{{Table: "stops", Column: ids.Name, Role: "id"}}
		}
	} else if idField != "" {
		return fault.Input("option id-field: there is no column %q", idField)
	}
	if features := in.Column(featureColumn); features != nil {
		in.RowName = func(row int) string { return "feature " + source.CellText(features, row) }
	}
	in.Columns = slices.DeleteFunc(slices.Clone(in.Columns), func(c solve.Column) bool {
		return c.Name == idColumn || c.Name == featureColumn
	})
	return nil
}

// usualID returns the column that has a layer's ids where no option names one, or "".
func usualID(in *solve.Input) string {
	if in.Column(idColumn) != nil {
		return idColumn
	}
	names := make([]string, len(in.Columns))
	for k, c := range in.Columns {
		names[k] = c.Name
	}
	if at := column.Usual(names, column.IDNames...); at >= 0 {
		return names[at]
	}
	return ""
}
