package solve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp"
	"geotour/vrp/input"
)

// task is an input and its options, checked and with all defaults filled in. Its places are the rows that
// have a position or costs, in their order.
type task struct {
	in *Input
	Options
	rows     []int // by place; nil if every row is one
	points   []orb.Point
	table    *geo.Table
	warnings []string

	// tableUnit and timesUnit are those of a cost table and of the times beside it, where known.
	tableUnit, timesUnit geo.Unit
	hasTablesUnit        bool // of length, as the options name none

	columns map[string]*tableColumns // by table
	uses    []input.ColumnUse

	fields *task // for refuelling, if the input has any
	// These are set once the legs of a task that travels are worked out. The table then has their lengths.
	ways   *ways
	times  *geo.Table     // by road, or beside a cost table
	halts  *geo.Table     // the time of each hop's landings; nil if they take none
	cutOff map[int]string // by row, why it is no place though it has a position
	// onLegs, if not nil, sees the task as soon as it has the legs between all places.
	onLegs func(*task) error

	depots []int // the places that are no stops, rising
	depot  int   // the first vehicle's start, or else its end, or vrp.Nowhere
	// startsAtFirstRow says that nothing names the ends of some vehicle.
	startsAtFirstRow bool

	vehicles  []vehicle
	groups    []group
	fleetSize int
	// counted says that the vehicles have fixed numbers. Otherwise there is one, or as many asNeeded.
	counted, asNeeded bool
	priced            bool // costs are money

	kinds    []loadKind
	demand   [][]vrp.Load // by kind, then by place
	clock    *Clock       // nil without travel times
	service  []vrp.Time
	windows  []vrp.Window
	priority []int64

	recurring map[int]occurrences // by place, the windows that are open more than once
	landing   vrp.Time            // to refuel
	landingAt []vrp.Time          // by field, if they have their own
}

// newTask reads a job. The plan, which may be nil, can say where the depot is.
func newTask(in *Input, options Options, plan *GivenPlan) (*task, error) {
	in, err := in.Joined()
	if err != nil {
		return nil, err
	}
	t, err := newPlaces(in.WithDepotOf(plan), options)
	if err != nil {
		return nil, err
	}
	t.Method = cmp.Or(t.Method, Search)
	if err := t.checkTravel(); err != nil {
		return nil, err
	}
	return t, t.readRules()
}

func (t *task) readRules() error {
	for _, step := range []func() error{
		t.checkIgnored, t.readVehicles, t.readDemands, t.readSchedule, t.countVehicles, t.readPriority,
		t.checkUnitsRow, t.checkUnused, t.checkMethod,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// The bytes that a place takes: to be made ready for any job, and then for savings and the result.
const bytesToPrepare, bytesToPlan = 160, 400

// newPlaces returns a task that knows only its places and how to measure between them.
func newPlaces(in *Input, options Options) (*task, error) {
	checked, err := options.Checked()
	if err != nil {
		return nil, err
	}
	if err := in.CheckShape(); err != nil {
		return nil, err
	}
	if err := memory.Check(fmt.Sprintf("a job with %d places", in.Len()), bytesToPrepare*uint64(in.Len())); err != nil {
		return nil, err
	}
	t := &task{in: in, Options: *checked, points: in.Points, table: in.Table}
	for _, step := range []func() error{t.settleTable, t.settleMeasure, t.dropMissing, t.checkPoints, t.warnOfOutliers} {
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
	if t.Metric == geo.Plane {
		t.Unit = cmp.Or(t.Unit, geo.Unscaled)
	}
	t.Unit = cmp.Or(t.Unit, geo.Kilometres)
	return nil
}

func (t *task) dropMissing() error {
	if !slices.Contains(t.in.Missing, true) {
		return nil
	}
	if t.table != nil {
		t.warn("stops without a position are planned by the cost table, and are not drawn: %d, the first in %s",
			countFunc(t.in.Missing, func(missing bool) bool { return missing }), t.in.Describe(slices.Index(t.in.Missing, true)))
		return nil
	}
	t.points = nil
	for row, missing := range t.in.Missing {
		if missing {
			continue
		}
		t.rows = append(t.rows, row)
		t.points = append(t.points, t.in.Points[row])
	}
	if len(t.rows) == t.in.Len()-t.in.OwnRows() {
		return fault.Input("none of the %d stops has a position", t.in.OwnRows())
	}
	t.warn("stops without a position are left out: %d, the first in %s", t.in.Len()-len(t.rows), t.in.Describe(slices.Index(t.in.Missing, true)))
	return nil
}

func (t *task) places() int {
	if t.rows == nil {
		return t.in.Len()
	}
	return len(t.rows)
}

// row returns a place's row, and NoRow for vrp.Nowhere.
func (t *task) row(place int) int {
	if t.rows == nil || place == vrp.Nowhere {
		return place
	}
	return t.rows[place]
}

// place returns a row's place, if it has a position.
func (t *task) place(row int) (int, bool) {
	if t.rows == nil {
		return row, true
	}
	return slices.BinarySearch(t.rows, row)
}

// placeOf returns the place with the id that an option names.
func (t *task) placeOf(option, id string) (int, error) {
	e := &ends{task: t}
	e.lookUp([]string{id})
	return e.find("option "+option, id)
}

func (t *task) checkPoints() error {
	for place, point := range t.points {
		if err := t.Metric.Validate(point); err != nil && !t.in.IsMissing(t.row(place)) {
			return fmt.Errorf("%s: %w", t.in.Describe(t.row(place)), err)
		}
	}
	return nil
}
