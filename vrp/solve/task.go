package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
)

// task is an input and its options, checked and with all defaults filled in. Its places are the rows that
// have a position, in their order.
type task struct {
	in *Input
	Options
	rows     []int // by place; nil if every row is one
	points   []orb.Point
	table    *geo.Table
	depot    int // a place
	demand   []vrp.Load
	warnings []string
}

func newTask(in *Input, options Options) (*task, error) {
	t, err := newPlaces(in, options)
	if err != nil {
		return nil, err
	}
	t.Method, t.Capacity = cmp.Or(t.Method, Search), cmp.Or(t.Capacity, in.Stated.Capacity)
	if err := cmp.Or(t.checkMethod(), t.findDepot()); err != nil {
		return nil, err
	}
	return t, t.readDemand()
}

// newPlaces returns a task that knows only its places and how to measure between them.
func newPlaces(in *Input, options Options) (*task, error) {
	options, err := options.checked()
	if err != nil {
		return nil, err
	}
	if err := in.checkShape(); err != nil {
		return nil, err
	}
	t := &task{in: in, Options: options, points: in.Points, table: in.Table}
	for _, step := range []func() error{t.settleMeasure, t.dropMissing, t.checkPoints} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *task) warn(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

// settleMeasure fixes metric, rounding and unit.
func (t *task) settleMeasure() error {
	stated := t.in.Stated
	if stated.Rounding != "" {
		if cmp.Or(t.Metric, geo.Plane) != geo.Plane {
			return fault.Input("option metric: the file's points lie on a plane, so %s does not apply", t.Metric)
		}
		t.Metric = geo.Plane
	}
	t.Metric = cmp.Or(t.Metric, geo.WGS84)
	if t.Metric != geo.Plane && cmp.Or(t.Rounding, geo.RoundNone) != geo.RoundNone {
		return fault.Input("option rounding: %s applies to the plane metric only", t.Rounding)
	}
	t.Rounding = cmp.Or(t.Rounding, stated.Rounding)
	if t.Metric == geo.Plane || t.table != nil {
		t.Unit = cmp.Or(t.Unit, geo.Unscaled)
	}
	t.Unit = cmp.Or(t.Unit, geo.Kilometres)
	t.MaxLength = cmp.Or(t.MaxLength, stated.MaxLength/t.Unit.Metres())
	return nil
}

func (t *task) dropMissing() error {
	if !slices.Contains(t.in.Missing, true) {
		return nil
	}
	t.points = nil
	for row, missing := range t.in.Missing {
		if missing {
			continue
		}
		t.rows = append(t.rows, row)
		if t.in.Points != nil {
			t.points = append(t.points, t.in.Points[row])
		}
	}
	if len(t.rows) == 0 {
		return fault.Input("none of the %d stops has a position", t.in.Len())
	}
	if t.table != nil {
		t.table = t.table.Select(t.rows)
	}
	t.warn("stops without a position are left out: %d, the first in %s", t.in.Len()-len(t.rows), t.in.describe(slices.Index(t.in.Missing, true)))
	return nil
}

func (t *task) places() int {
	if t.rows == nil {
		return t.in.Len()
	}
	return len(t.rows)
}

func (t *task) row(place int) int {
	if t.rows == nil {
		return place
	}
	return t.rows[place]
}

// placeOf returns the place with the id that an option names.
func (t *task) placeOf(option, id string) (int, error) {
	row, err := t.in.rowOf(option, id)
	if err != nil || t.rows == nil {
		return row, err
	}
	place, found := slices.BinarySearch(t.rows, row)
	if !found {
		return 0, fault.Input("option %s: %s has no position", option, t.in.describe(row))
	}
	return place, nil
}

func (t *task) checkPoints() error {
	for place, point := range t.points {
		if err := t.Metric.Validate(point); err != nil {
			return fmt.Errorf("%s: %w", t.in.describe(t.row(place)), err)
		}
	}
	return nil
}

func (t *task) findDepot() (err error) {
	if t.Depot != "" {
		t.depot, err = t.placeOf("depot", t.Depot)
		return err
	}
	t.depot = t.in.Stated.Depot
	if t.rows != nil {
		t.depot, _ = slices.BinarySearch(t.rows, t.depot)
		t.depot = min(t.depot, len(t.rows)-1)
	}
	return nil
}

// problem prepares the costs and states the limits in their steps.
func (t *task) problem(loop geo.Loop) (*vrp.Problem, error) {
	p := &vrp.Problem{Costs: t.table, Depot: t.depot, Demand: t.demand}
	if t.table == nil {
		var err error
		if p.Costs, err = geo.NewFormula(t.points, t.Metric, t.Rounding, loop); err != nil {
			return nil, err
		}
	}
	p.Limits = vrp.Limits{
		Capacity:  limitInSteps(t.Capacity * loadSteps),
		MaxStops:  t.MaxStops,
		MaxLength: limitInSteps(t.MaxLength * t.stepsPerUnit(p.Costs)),
	}
	if t.MaxLength > 0 && p.Limits.MaxLength == 0 {
		return nil, fault.Input("option max-length: %g is finer than the costs, which count in steps of %g", t.MaxLength, 1/t.stepsPerUnit(p.Costs))
	}
	return p, nil
}

func (t *task) stepsPerUnit(costs geo.Costs) float64 { return costs.Scale() * t.Unit.Metres() }

// limitInSteps rounds a limit down, but not by what the conversion from decimals has lost.
func limitInSteps(steps float64) int64 {
	return int64(min(math.Floor(steps+min(steps*1e-14, 0.5)), 1<<62))
}
