package job

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/brkga"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/formats"
	"geotour/vrp/solve"
)

// CostLayer names the layer that holds a cost table as columns.
const CostLayer = "costs"

// input is what the caller has set. Its slices are replaced and never changed, so a copy is a snapshot.
type input struct {
	stops, depots, targets solve.Input
	legs, plan, initial    solve.Input // only their columns count
	costs                  *geo.Table
	own                    brkga.Problem // the caller's decoders
	stopsFile              string
}

func (j *Job) changeLayer(name string, change func(*solve.Input)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	layers := map[string]*solve.Input{
		"stops": &j.input.stops, "depots": &j.input.depots, "targets": &j.input.targets, CostLayer: &j.input.legs, "plan": &j.input.plan,
		"initial": &j.input.initial,
	}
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
		in.Columns = slices.Clone(in.Columns)
		if at := slices.IndexFunc(in.Columns, func(c solve.Column) bool { return c.Name == column.Name }); at >= 0 {
			in.Columns[at] = column
		} else {
			in.Columns = append(in.Columns, column)
		}
	})
}

// SetArray copies an array that is given row by row.
func (j *Job) SetArray(name string, rows, columns int, values []float64) error {
	if name == "known" {
		return j.setKnown(rows, columns, values)
	}
	if name != "costs" {
		return BadCall("there is no array %q; there are costs, known", name)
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

// problem is a job's input, put together.
type problem struct {
	input
	stops    *solve.Input // with the depot and the costs
	options  solve.Options
	warnings []string
}

func (p *problem) withWarnings(more []string) []string {
	return append(append([]string{}, p.warnings...), more...)
}

// assemble puts the input together, from memory or from files.
func (given input) assemble(ctx context.Context, options solve.Options) (*problem, error) {
	p := &problem{input: given, stops: &given.stops, options: options}
	gather := p.joinLayers
	if given.stopsFile != "" {
		gather = p.readFiles
	}
	return p, gather(ctx)
}

// joinLayers makes one table of the stops, the depot and the costs.
func (p *problem) joinLayers(ctx context.Context) error {
	if p.options.Targets != "" || p.options.Where != nil {
		return fault.Input("the options targets and where need stops that are set as a file")
	}
	p.stops.Table = p.costs
	rows := p.stops.Len()
	if p.stops.Points == nil && len(p.stops.Columns) > 0 && p.hasCostsByID() {
		rows = size(p.stops.Columns[0])
	}
	if err := name(p.stops, rows, p.options.IDField); err != nil {
		return err
	}
	if len(p.depots.Points) > 0 {
		if err := appendDepot(p.stops, &p.depots, p.options); err != nil {
			return err
		}
	}
	return p.readCosts(ctx)
}

func (p *problem) hasCostsByID() bool { return p.legs.Columns != nil || p.options.Costs != "" }

func (p *problem) readCosts(ctx context.Context) (err error) {
	reader := formats.Reader{Options: p.options, Warn: func(warning string) { p.warnings = append(p.warnings, warning) }}
	switch inMemory := p.legs.Columns != nil; {
	case oneIf(p.costs != nil)+oneIf(inMemory)+oneIf(p.options.Costs != "") > 1:
		return fault.Input("give the costs in one way only: as an array, as a layer or as a file")
	case !p.hasCostsByID() && p.options.CostField != "":
		return fault.Input("option cost-field needs a long cost table")
	case !p.hasCostsByID():
	case p.stops.Len()+len(p.stops.IDs) == 0:
		return fault.Input("there are no stops")
	case inMemory:
		p.stops.Table, err = reader.CostsOfColumns(ctx, p.legs.Columns, p.stops)
	default:
		p.stops.Table, err = reader.ReadCosts(ctx, p.options.Costs, p.stops)
	}
	return err
}

// readInitial gives the stops the plan that a search starts from, if there is one.
func (p *problem) readInitial(ctx context.Context) (err error) {
	var plan solve.GivenPlan
	switch inMemory := slices.ContainsFunc(p.initial.Columns, func(c solve.Column) bool { return size(c) > 0 }); {
	case inMemory && p.options.Initial != "":
		return fault.Input("give the initial plan in one way only: as a layer or as a file")
	case inMemory:
		plan, err = formats.PlanOfColumns(ctx, p.initial.Columns, p.stops)
	case p.options.Initial != "":
		plan, err = formats.ReadPlan(ctx, p.options.Initial, p.stops, p.options)
	default:
		return nil
	}
	p.stops.Initial = &plan
	p.pinDepot()
	return err
}

// pinDepot keeps a given plan from moving a depot that was set as a point.
func (p *problem) pinDepot() {
	if len(p.depots.Points) > 0 {
		p.options.Depot = p.stops.ID(p.stops.Stated.Depot)
	}
}

func size(c solve.Column) int { return max(len(c.Text), len(c.Numbers)) }

// name gives a layer of so many rows its ids, and its names for messages.
func name(in *solve.Input, rows int, idField string) error {
	for _, c := range in.Columns {
		if size(c) != rows {
			return fault.Input("column %q has %d values for %d stops", c.Name, size(c), rows)
		}
	}
	if ids := in.Column(cmp.Or(idField, "id")); ids != nil {
		in.IDs = texts(ids)
	} else if idField != "" {
		return fault.Input("option id-field: there is no column %q", idField)
	}
	features := in.Column("$feature")
	in.RowName = func(row int) string {
		switch {
		case row >= rows:
			return "the depot"
		case features != nil:
			return "feature " + textAt(features, row)
		default:
			return fmt.Sprintf("row %d", row+1)
		}
	}
	return nil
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
