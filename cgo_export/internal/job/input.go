package job

import (
	"cmp"
	"context"
	"slices"

	"github.com/paulmach/orb"

	"geotour/brkga"
	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/app/format/sheet"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// jobInput is what the caller has set. Its map and slices are replaced and never changed, so a copy is a snapshot.
type jobInput struct {
	layers    map[string]solve.Input
	costs     *geo.Table
	areas     []orb.MultiPolygon
	roads     []orb.MultiLineString
	own       brkga.Problem // the caller's decoders
	stopsFile string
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
	if rows == 0 {
		j.setCosts(nil)
		return nil
	}
	if rows != columns {
		return fault.Input("the cost table has %d rows and %d columns; it must be square", rows, columns)
	}
	costs, err := gather.NewTable(context.Background(), rows, values)
	if err == nil {
		j.setCosts(costs)
	}
	return err
}

func (j *Job) setCosts(costs *geo.Table) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input.costs = costs
}

// problem is a job's input, put together.
type problem struct {
	jobInput
	stops    *solve.Input // with the further layers and the costs
	targets  solve.Input
	options  solve.Options
	warnings []string
}

func (p *problem) withWarnings(more []string) []string {
	return append(append([]string{}, p.warnings...), more...)
}

// assemble puts the input together, from memory or from files.
func (given jobInput) assemble(ctx context.Context, options solve.Options) (*problem, error) {
	p := &problem{jobInput: given, options: options}
	p.stops, p.targets = new(given.layers["stops"]), given.layers["targets"]
	assemble := p.joinLayers
	if given.stopsFile != "" {
		assemble = p.readFiles
	}
	if err := assemble(ctx); err != nil {
		return nil, err
	}
	if err := p.attachShapes(ctx); err != nil || given.stopsFile != "" {
		return p, err
	}
	return p, gather.Respell(p.stops, options)
}

// joinLayers makes one table of the stops, the further layers and the costs.
func (p *problem) joinLayers(ctx context.Context) (err error) {
	if p.options.Targets != "" || p.options.Where != nil {
		return fault.Input("the options targets and where need stops that are set as a file")
	}
	if p.stops.Points == nil {
		p.stops.Table = p.costs
	}
	if err := cmp.Or(name(p.stops, p.stops.Len(), p.options.IDField), p.markDepots()); err != nil {
		return err
	}
	if p.options.Fleet != "" {
		if p.stops.Fleet, err = p.reader().ReadFleet(ctx, p.options.Fleet); err != nil {
			return err
		}
	}
	if p.stops.Shipments, err = p.reader().ReadShipments(ctx); err != nil {
		return err
	}
	if err := p.reader().ReadTravel(ctx, p.stops); err != nil {
		return err
	}
	if err := p.attachLayers(); err != nil {
		return err
	}
	if p.stops.Points != nil { // costs that come after the join cover the depots, starts and ends too
		if p.stops, err = p.stops.Joined(); err != nil {
			return err
		}
		p.stops.Table = p.costs
		if (p.costs != nil || p.hasCostsByID()) && p.hasBases() {
			return fault.Input("fleet: the cost table has no costs for the vehicles' positions; " +
				"name their depots or starts by id")
		}
	}
	return p.readCosts(ctx)
}

// hasBases reports whether the join has added rows for the positions of vehicles.
func (p *problem) hasBases() bool {
	named := len(p.layers["depots"].Points) + len(p.layers["start"].Points) + len(p.layers["end"].Points)
	return p.stops.Len() > p.stops.OwnRows()+named
}

func (p *problem) reader() format.Reader {
	warn := func(warning string) { p.warnings = append(p.warnings, warning) }
	return format.Reader{Options: p.options, Attributes: true, Warn: warn}
}

func (p *problem) hasCostsByID() bool {
	return p.layers[CostLayer].Columns != nil || p.options.Costs != ""
}

func (p *problem) readCosts(ctx context.Context) (err error) {
	reader, legs := p.reader(), p.layers[CostLayer].Columns
	switch inMemory := legs != nil; {
	case oneIf(p.costs != nil)+oneIf(inMemory)+oneIf(p.options.Costs != "") > 1:
		return fault.Input("give the costs in one way only: as an array, as a layer or as a file")
	case !p.hasCostsByID():
		return format.CheckCostOptions(p.options, false)
	case p.stops.Len()+len(p.stops.IDs) == 0:
		return fault.Input("there are no stops")
	case inMemory:
		p.stops.Table, err = sheet.CostReader{Options: p.options, Warn: reader.Warn}.ReadColumns(ctx, legs, p.stops)
	default:
		p.stops.Table, err = reader.ReadCosts(ctx, p.options.Costs, p.stops)
	}
	return err
}

// readInitial gives the stops the plan that a search starts from, if there is one.
func (p *problem) readInitial(ctx context.Context) (err error) {
	var plan solve.GivenPlan
	switch inMemory := isSet(p.layers["initial"]); {
	case inMemory && p.options.Initial != "":
		return fault.Input("give the initial plan in one way only: as a layer or as a file")
	case inMemory:
		plan, err = sheet.PlanOfColumns(ctx, p.layers["initial"].Columns, p.stops, true)
	case p.options.Initial != "":
		plan, err = format.ReadInitial(ctx, p.stops, p.options)
	default:
		return nil
	}
	p.stops.Initial = &plan
	return err
}

func size(c solve.Column) int { return max(len(c.Text), len(c.Numbers)) }

func textsOf(c *solve.Column) []string {
	if c.Text != nil {
		return c.Text
	}
	all := make([]string, len(c.Numbers))
	for row := range all {
		all[row] = source.CellText(c, row)
	}
	return all
}
