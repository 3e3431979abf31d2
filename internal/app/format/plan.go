package format

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// ReadPlan reads a plan for the stops from any format that WritePlan writes. A .tour or .sol names the
// stops by their place in the input, and the others by id. The options say where routes start and end.
func ReadPlan(ctx context.Context, path string, in *solve.Input, options solve.Options) (solve.GivenPlan, error) {
	b, err := newPlanBuilder(in)
	if err != nil {
		return solve.GivenPlan{}, err
	}
	return withSource(ctx, Reader{Options: options}.file("plan", path), func(s *source) (solve.GivenPlan, error) {
		head, err := s.asText()
		if err != nil {
			return b.plan, err
		}
		kind := s.syntax(head)
		s.longRecords = kind != delimited
		switch kind {
		case jsonText:
			err = b.readJSON(s)
		case xmlText:
			err = b.readXML(s, rootOf(head))
		case tsplibText:
			err = b.readTour(s, options)
		case solText:
			err = b.readSol(s)
		default:
			err = b.readCSV(s, head)
		}
		return b.finish(), err
	})
}

var errNoPlan = errors.New("this is no plan: geotour checks what it writes itself, and .sol and .tour files; the stops' file comes first")

// planBuilder gathers a plan.
type planBuilder struct {
	in    *solve.Input
	index idIndex
	plan  solve.GivenPlan
	named int // places, so far
	idle  int // empty routes, up to the size of a fleet
	walks int // routes that list their start
	// listsReturns says that a round trip would end with its start, as it does in the files of geotour.
	listsReturns bool
}

func newPlanBuilder(in *solve.Input) (*planBuilder, error) {
	in, err := in.Joined()
	if err != nil {
		return nil, err
	}
	return &planBuilder{in: in, index: newIDIndex(in)}, nil
}

// count refuses a plan that is longer than any that geotour can make.
func (b *planBuilder) count() error {
	if b.named++; b.named > 4*b.in.Len()+100_000+b.idle {
		return fault.TooLarge("the plan has far more visits than the %d stops allow", b.in.Len())
	}
	return nil
}

func (b *planBuilder) rowOf(id string) (int, error) {
	switch row := b.index.row(id); row {
	case noRow:
		return 0, fmt.Errorf("no stop has the id %s", quote(id))
	case manyRows:
		return 0, fmt.Errorf("several stops have the id %s; use another id-field, or a .sol or .tour plan, which goes by row", quote(id))
	default:
		return row, b.count()
	}
}

// unnumbered is the vehicle of a route that has no number.
const unnumbered = -1

// vehicleOf reads a vehicle's number where a name may stand instead.
func vehicleOf(text string) int {
	if number, err := wholeNumber("vehicle", text); err == nil {
		return number
	}
	return unnumbered
}

// addRoute adds a route that may have its end after its stops. That of a walk has its start before them.
func (b *planBuilder) addRoute(vehicle int, rows []int, isWalk bool) {
	b.plan.Routes, b.plan.Vehicles = append(b.plan.Routes, rows), append(b.plan.Vehicles, vehicle)
	if len(rows) == 0 {
		b.idle = min(b.idle+1, solve.MaxVehicles)
	} else if isWalk {
		b.walks++
		b.plan.OneWay = b.plan.OneWay || b.listsReturns && rows[0] != rows[len(rows)-1]
	}
}

// finish returns the plan, with a depot if all routes start there. Vehicles may count from 0 or 1.
func (b *planBuilder) finish() solve.GivenPlan {
	plan := b.plan
	if len(plan.Routes) == 0 {
		return plan
	}
	if first := slices.Min(plan.Vehicles); first < 0 {
		plan.Vehicles = nil
	} else if first == 0 {
		for k := range plan.Vehicles {
			plan.Vehicles[k]++
		}
	}
	var starts []int
	for _, rows := range plan.Routes {
		starts = append(starts, rows[:min(len(rows), 1)]...)
	}
	if b.walks < len(starts) || len(slices.Compact(starts)) != 1 {
		return plan
	}
	plan.Depot = &starts[0]
	for k, rows := range plan.Routes {
		if rows = rows[min(len(rows), 1):]; len(rows) > 0 && rows[len(rows)-1] == *plan.Depot {
			rows = rows[:len(rows)-1]
		}
		plan.Routes[k] = rows
	}
	return plan
}

// visit is a row's turn on a route, in formats that may list the visits in any order.
type visit struct{ vehicle, order, row int }

func (b *planBuilder) visitOf(vehicle, order, id string) (v visit, err error) {
	if v.vehicle, err = wholeNumber("vehicle", vehicle); err != nil {
		return v, err
	}
	if v.order, err = wholeNumber("order", order); err != nil {
		return v, err
	}
	v.row, err = b.rowOf(id)
	return v, err
}

func wholeNumber(what, text string) (int, error) {
	value, err := new(numbers).parse(text, true)
	if err != nil || value != float64(int32(value)) {
		return 0, fmt.Errorf("the %s %s is not a whole number", what, quote(text))
	}
	return int(value), nil
}

// addVisits adds each vehicle's visits as a route. Order 0 is its start.
func (b *planBuilder) addVisits(visits []visit) {
	slices.SortStableFunc(visits, func(a, b visit) int { return slices.Compare([]int{a.vehicle, a.order}, []int{b.vehicle, b.order}) })
	for len(visits) > 0 {
		first := visits[0]
		var rows []int
		for ; len(visits) > 0 && visits[0].vehicle == first.vehicle; visits = visits[1:] {
			rows = append(rows, visits[0].row)
		}
		b.addRoute(first.vehicle, rows, first.order == 0)
	}
}

func (b *planBuilder) readCSV(s *source, head []byte) error {
	columns := func(h header) []int { return []int{h.usual("vehicle", "route"), h.usual("order"), h.usual("id")} }
	isHeader := func(h header) bool { return slices.Min(columns(h)) >= 0 }
	table, err := openSheet(s, head, isHeader)
	if err != nil {
		return err
	}
	if !isHeader(table.header) {
		return fmt.Errorf("%w; a CSV plan has the columns vehicle, order and id", errNoPlan)
	}
	at := columns(table.header)
	b.listsReturns = min(table.header.usual("leg"), table.header.usual("distance"), table.header.usual("unit")) >= 0
	refuel := table.header.usual("refuel")
	isLanding := func(row []string) bool {
		return refuel >= 0 && refuel < len(row) && !isNull(row[refuel]) && row[refuel] != "0"
	}
	var visits []visit
	for row, err := range table.rows(1 + slices.Max(at)) {
		if err != nil {
			return err
		}
		if isNull(row[at[0]]) || isNull(row[at[1]]) && isLanding(row) { // unserved, or no stop
			continue
		}
		v, err := b.visitOf(row[at[0]], row[at[1]], row[at[2]])
		if err != nil {
			return table.errorf("%w", err)
		}
		visits = append(visits, v)
	}
	b.addVisits(visits)
	return nil
}
