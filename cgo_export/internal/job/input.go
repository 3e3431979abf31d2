package job

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// input is what the caller has set. Its slices are replaced and never changed, so a copy is a snapshot.
type input struct {
	stops, depots solve.Input
	costs         *geo.Table
}

func (j *Job) changeLayer(name string, change func(*solve.Input)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	layers := map[string]*solve.Input{"stops": &j.input.stops, "depots": &j.input.depots}
	if layers[name] == nil {
		return BadCall("there is no layer %q; there are %s", name, names(layers))
	}
	change(layers[name])
	return nil
}

// SetPoints takes over a layer's positions, with a mark for each of whether it is missing.
func (j *Job) SetPoints(layer string, points []orb.Point, missing []bool) error {
	return j.changeLayer(layer, func(in *solve.Input) { in.Points, in.Missing = points, missing })
}

// SetColumn takes over a column of a layer.
func (j *Job) SetColumn(layer string, column solve.Column) error {
	if column.Name == "" {
		return BadCall("a column needs a name")
	}
	return j.changeLayer(layer, func(in *solve.Input) {
		in.Columns = slices.DeleteFunc(slices.Clone(in.Columns), func(c solve.Column) bool { return c.Name == column.Name })
		in.Columns = append(in.Columns, column)
	})
}

// SetArray copies an array that is given row by row.
func (j *Job) SetArray(name string, rows, columns int, values []float64) error {
	if name != "costs" {
		return BadCall("there is no array %q; there is costs", name)
	}
	if rows != columns {
		return fault.Input("the cost table has %d rows and %d columns; it must be square", rows, columns)
	}
	if err := backend.CheckMemory(fmt.Sprintf("a cost table for %d places", rows), 8*uint64(len(values))); err != nil {
		return err
	}
	costs, err := geo.NewTable(rows, values)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input.costs = costs
	return nil
}

// assemble makes one table of the layers.
func (given input) assemble(options solve.Options) (*solve.Input, error) {
	in := &given.stops
	in.Table = given.costs
	for _, c := range in.Columns {
		if values := max(len(c.Text), len(c.Numbers)); values != in.Len() {
			return nil, fault.Input("column %q has %d values for %d stops", c.Name, values, in.Len())
		}
	}
	if ids := in.Column(cmp.Or(options.IDField, "id")); ids != nil {
		in.IDs = texts(ids)
	} else if options.IDField != "" {
		return nil, fault.Input("option id-field: there is no column %q", options.IDField)
	}
	stops, features := in.Len(), in.Column("$feature")
	in.RowName = func(row int) string {
		switch {
		case row >= stops:
			return "the depot"
		case features != nil:
			return "feature " + textAt(features, row)
		default:
			return fmt.Sprintf("row %d", row+1)
		}
	}
	if len(given.depots.Points) == 0 {
		return in, nil
	}
	return in, appendDepot(in, &given.depots, options)
}

func appendDepot(in, depots *solve.Input, options solve.Options) error {
	switch {
	case len(depots.Points) > 1:
		return fault.Input("there are %d depots; give one", len(depots.Points))
	case depots.Missing[0]:
		return fault.Input("the depot has no position")
	case options.Depot != "":
		return fault.Input("option depot: the depot is also given as a point; give one of the two")
	case len(in.Points) == 0:
		return fault.Input("there are no stops")
	}
	id := "depot"
	if given := depots.Column("id"); given != nil {
		if len(texts(given)) != 1 {
			return fault.Input("there are %d ids for one depot", len(texts(given)))
		}
		id = textAt(given, 0)
	}
	ids := make([]string, in.Len()+1)
	for row := range in.Len() {
		ids[row] = in.ID(row)
	}
	ids[in.Len()] = id
	in.IDs, in.Stated.Depot = ids, in.Len()
	in.Points, in.Missing = slices.Concat(in.Points, depots.Points), slices.Concat(in.Missing, depots.Missing)
	in.Columns = slices.Clone(in.Columns)
	for k := range in.Columns {
		if c := &in.Columns[k]; c.Text != nil {
			c.Text = append(slices.Clip(c.Text), "")
		} else {
			c.Numbers = append(slices.Clip(c.Numbers), math.NaN())
		}
	}
	return nil
}

func texts(c *solve.Column) []string {
	if c.Text != nil {
		return c.Text
	}
	all := make([]string, len(c.Numbers))
	for row := range all {
		all[row] = textAt(c, row)
	}
	return all
}

func textAt(c *solve.Column, row int) string {
	switch {
	case c.Text != nil:
		return c.Text[row]
	case math.IsNaN(c.Numbers[row]):
		return ""
	default:
		return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64)
	}
}
