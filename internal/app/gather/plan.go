package gather

import (
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// ErrNoPlan refuses a file that holds something else.
var ErrNoPlan = errors.New("this is no plan: geotour checks what it writes itself, and .sol and .tour files; " +
	"the stops' file comes first")

// Plan gathers a plan.
type Plan struct {
	In    *solve.Input
	Index Index
	Plan  solve.GivenPlan
	named int // places, so far
	idle  int // empty routes, up to the size of a fleet
	walks int // routes that list their start
	// ListsReturns says that a round trip would end with its start, as it does in the files of geotour.
	ListsReturns bool
	// IsInitial lets it name stops that have left the input.
	IsInitial bool

	shipments Index
	ends      [2]*solve.Column // with their stops
}

// NewPlan starts a plan for the stops.
func NewPlan(in *solve.Input) (*Plan, error) {
	in, err := in.Joined()
	if err != nil {
		return nil, err
	}
	b := &Plan{In: in, Index: NewIndex(in)}
	if table := in.ShipmentTable(); table != nil {
		if err := in.CheckShipments(); err != nil {
			return nil, err
		}
		ids := make([]string, table.Len())
		for k := range ids {
			ids[k] = in.ShipmentID(k)
		}
		b.shipments = NewIndex(&solve.Input{IDs: ids})
		b.ends = [2]*solve.Column{table.ColumnUnder(column.From), table.ColumnUnder(column.To)}
	}
	return b, nil
}

// Count refuses a plan that is longer than any that geotour can make.
func (b *Plan) Count() error {
	const visitsForStop, spareVisits = 4, 100_000
	if b.named++; b.named > visitsForStop*b.In.Nodes()+spareVisits+b.idle {
		return fault.TooLarge("the plan has far more visits than the %d stops allow", b.In.Len())
	}
	return nil
}

// RowOf counts a visit to the stop with that id, and returns its row.
func (b *Plan) RowOf(id string) (int, error) {
	switch row := b.Index.Row(id); row {
	case NoRow:
		if b.IsInitial {
			return b.gone(id)
		}
		return 0, fmt.Errorf("no stop has the id %s", source.Quote(id))
	case manyRows:
		return 0, fmt.Errorf("several stops have the id %s; "+
			"use another id-field, or a .sol or .tour plan, which goes by row", source.Quote(id))
	default:
		return row, b.Count()
	}
}

func (b *Plan) gone(name string) (node int, err error) {
	b.Plan.Gone = append(b.Plan.Gone, name)
	return -len(b.Plan.Gone), b.Count()
}

// EndAt returns the node for the end of a shipment at a row. Without a shipment, or in a job that has none, that is
// the row.
func (b *Plan) EndAt(row int, shipment string) (node int, err error) {
	if shipment == "" || b.shipments == nil || row < 0 {
		return row, nil
	}
	k := b.shipments.Row(shipment)
	switch {
	case k == manyRows: // which the job refuses
		return row, nil
	case k == NoRow && b.IsInitial:
		return b.gone(shipment)
	case k == NoRow:
		return 0, fmt.Errorf("no shipment has the id %s", source.Quote(shipment))
	}
	for end, c := range b.ends {
		if id := c.Cell(k); id == b.In.ID(row) || b.Index.Row(id) == row {
			return b.In.PickupNode(k) + end, nil
		}
	}
	return 0, fmt.Errorf("the shipment %s goes neither from nor to %s",
		source.Quote(shipment), source.Quote(b.In.ID(row)))
}

// NodeOf is RowOf, and then EndAt.
func (b *Plan) NodeOf(id, shipment string) (int, error) {
	row, err := b.RowOf(id)
	if err != nil {
		return 0, err
	}
	return b.EndAt(row, shipment)
}

// Unnumbered is the vehicle of a route that has no number.
const Unnumbered = -1

// VehicleOf reads a vehicle's number where a name may stand instead.
func VehicleOf(text string) int {
	if number, err := wholeNumber("vehicle", text); err == nil {
		return number
	}
	return Unnumbered
}

// AddRoute adds a route that may have its end after its stops. That of a walk has its start before them.
func (b *Plan) AddRoute(vehicle int, rows []int, isWalk bool) {
	b.Plan.Routes = append(b.Plan.Routes, rows)
	b.Plan.Vehicles = append(b.Plan.Vehicles, vehicle)
	if len(rows) == 0 {
		b.idle = min(b.idle+1, input.MaxVehicles)
	} else if isWalk && rows[0] >= 0 && rows[0] < b.In.Len() {
		b.walks++
		b.Plan.OneWay = b.Plan.OneWay || b.ListsReturns && rows[0] != rows[len(rows)-1]
	}
}

// Finish returns the plan, with a depot if all routes start there. Vehicles may count from 0 or 1.
func (b *Plan) Finish() solve.GivenPlan {
	plan := b.Plan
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

// Visit is a row's turn on a route, in formats that may list the visits in any order.
type Visit struct{ vehicle, order, row int }

// VisitOf reads a visit from its cells.
func (b *Plan) VisitOf(vehicle, order, id, shipment string) (v Visit, err error) {
	if v.vehicle, err = wholeNumber("vehicle", vehicle); err != nil {
		return v, err
	}
	if v.order, err = wholeNumber("order", order); err != nil {
		return v, err
	}
	v.row, err = b.NodeOf(id, shipment)
	return v, err
}

func wholeNumber(what, text string) (int, error) {
	value, err := new(source.Numbers).Parse(text, true)
	if err != nil || value != float64(int32(value)) {
		return 0, fmt.Errorf("the %s %s is not a whole number", what, source.Quote(text))
	}
	return int(value), nil
}

// AddVisits adds each vehicle's visits as a route. Order 0 is its start.
func (b *Plan) AddVisits(visits []Visit) {
	slices.SortStableFunc(visits, func(a, b Visit) int {
		return slices.Compare([]int{a.vehicle, a.order}, []int{b.vehicle, b.order})
	})
	for len(visits) > 0 {
		first := visits[0]
		var rows []int
		for ; len(visits) > 0 && visits[0].vehicle == first.vehicle; visits = visits[1:] {
			rows = append(rows, visits[0].row)
		}
		b.AddRoute(first.vehicle, rows, first.order == 0)
	}
}

// RowNumbered is RowOf for the number of a row, from 0.
func (b *Plan) RowNumbered(text string) (int, error) {
	row, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || row < 0 || row >= b.In.Len() {
		return 0, fmt.Errorf("it names none of the %d stops' rows", b.In.Len())
	}
	return row, b.Count()
}

// fieldsDecoder returns an element's name, and its other fields by their names.
type fieldsDecoder func(*source.XMLReader, *xml.StartElement) (name string, field func(string) string, err error)

// ReadVisits reads a format that has no visit for the end of a round trip. A route is one way if it is no longer
// than the distance at one of its visits.
func (b *Plan) ReadVisits(s *source.File, decode fieldsDecoder, elements ...string) error {
	var visits []Visit
	lengths, reached := map[string]string{}, map[[2]string]bool{} // by vehicle
	err := source.EachElement(s, func(r *source.XMLReader, start *xml.StartElement) error {
		if !slices.Contains(elements, start.Name.Local) {
			return nil
		}
		id, field, err := decode(r, start)
		if err != nil {
			return err
		}
		vehicle := field("vehicle")
		if field("order") == "" {
			if field("length") == "" || vehicle == "" {
				return nil
			}
			lengths[vehicle] = field("length")
			return b.Count()
		}
		v, err := b.VisitOf(vehicle, field("order"), id, field("shipment"))
		visits = append(visits, v)
		reached[[2]string{vehicle, field("distance")}] = true
		return err
	})
	b.AddVisits(visits)
	for vehicle, length := range lengths {
		b.Plan.OneWay = b.Plan.OneWay || reached[[2]string{vehicle, length}]
	}
	return err
}
