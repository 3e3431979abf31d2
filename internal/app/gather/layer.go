package gather

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/result"
)

// Layer reads a plan as a GIS has it: the stops in order, in rows that a planner may have edited.
type Layer struct {
	plan *Plan
	// The columns, or -1.
	route, vehicle, order, role, shipment, oldRoute, oldOrder, locked, stopID, ownID, row int

	names map[int]string // of the vehicle in the first row of each old route
	ends  map[int]*routeEnds
}

// routeEnds are nodes, or input.NoRow.
type routeEnds struct{ start, end int }

// lastNamed returns the last column of a name, with or without a number: those before it are the stops' own.
func lastNamed(h source.Header, name string) int {
	pattern := regexp.MustCompile(`(?i)^` + name + `(_\d+)?$`)
	for at, other := range slices.Backward(h) {
		if pattern.MatchString(other) {
			return at
		}
	}
	return -1
}

// IsLayer reports whether a file's header is that of the plugin's stops in order.
func IsLayer(h source.Header) bool {
	isOfCommand := len(h) > 1 && h[0] == "vehicle" && h[1] == "order" // whose stops may have such columns too
	return !isOfCommand && HasEdits(h) && lastNamed(h, "reason") >= 0
}

// HasEdits reports whether a table has the columns that a Layer needs.
func HasEdits(h source.Header) bool {
	return min(lastNamed(h, "route"), lastNamed(h, "order"), lastNamed(h, "role")) >= 0
}

// LayerInMemory starts on a table whose columns have exact names, in any order. The column row or id names the stops.
func (b *Plan) LayerInMemory(h source.Header) *Layer {
	l := b.newLayer(h.Named)
	l.ownID, l.row = h.Named("id"), h.Named("row")
	return l
}

// LayerInFile starts on a table in which the plan's columns follow the stops' own.
func (b *Plan) LayerInFile(h source.Header) (*Layer, error) {
	first := lastNamed(h, "route") - 1
	l := b.newLayer(func(name string) int {
		if at := lastNamed(h, name); at > first || at == first && name == "stop_id" {
			return at
		}
		return -1
	})
	for _, use := range b.In.Taken {
		if use.Role == "id" {
			l.ownID = max(h.Named(use.Column), h.Named("input_"+use.Column))
		}
	}
	if b.In.IDs == nil || max(l.ownID, l.stopID) < 0 {
		return nil, errors.New("a layer names its stops by id, and it shares no column of ids with the stops; " +
			"name one with the option id-field")
	}
	return l, nil
}

func (b *Plan) newLayer(find func(name string) int) *Layer {
	l := &Layer{
		plan: b, route: find("route"), vehicle: find("vehicle"), order: find("order"), role: find("role"),
		shipment: find("shipment"), oldRoute: find("oldroute"), oldOrder: find("oldorder"), locked: find("locked"),
		stopID: find("stop_id"), ownID: -1, row: -1, names: map[int]string{0: ""}, ends: map[int]*routeEnds{},
	}
	b.Plan.Calls, b.Plan.KnowsEdits = []input.Call{}, min(l.oldRoute, l.oldOrder) >= 0
	if !b.Plan.KnowsEdits {
		l.oldRoute, l.oldOrder = l.route, l.order
	}
	return l
}

// Add reads a row.
func (l *Layer) Add(cells []string) error {
	cell := func(at int) string {
		if at < 0 || at >= len(cells) || source.IsNull(cells[at]) {
			return ""
		}
		return strings.TrimSpace(cells[at])
	}
	role := result.Role(cell(l.role))
	if role.IsBetween() {
		return l.plan.Count()
	}
	call, err := l.callOf(cell)
	if err != nil {
		return err
	}
	call.IsEnd = role == result.Depot
	isOff := call.Route == 0 && call.Vehicle == "" || call.IsTakenOut()
	if isOff && (call.IsEnd || !call.IsTakenOut()) {
		return l.plan.Count()
	}
	id := cell(l.ownID)
	if id == "" {
		id = cell(l.stopID)
	}
	isKnown := cell(l.row)+cell(l.shipment) != "" || id != "" && l.plan.Index.Row(id) != NoRow
	if (isOff || call.IsEnd) && !isKnown {
		return l.plan.Count() // It has left the input, or is an end that only the options know.
	}
	if call.Node, err = l.nodeOf(cell(l.row), id, cell(l.shipment), role); err != nil {
		return err
	}
	l.noteEnds(call)
	l.plan.Plan.Calls = append(l.plan.Plan.Calls, call)
	return nil
}

func (l *Layer) callOf(cell func(int) string) (call input.Call, err error) {
	var errs [5]error
	call.Route, errs[0] = routeNumber(cell(l.route))
	call.OldRoute, errs[1] = routeNumber(cell(l.oldRoute))
	call.Order, errs[2] = orderNumber(cell(l.order))
	call.OldOrder, errs[3] = orderNumber(cell(l.oldOrder))
	call.IsLocked, errs[4] = isTicked(cell(l.locked))
	call.Vehicle = withoutApostrophe(cell(l.vehicle))
	if _, isMet := l.names[call.OldRoute]; !isMet {
		l.names[call.OldRoute] = call.Vehicle
	}
	call.IsRenamed = call.Vehicle != "" && call.Vehicle != l.names[call.OldRoute]
	if l.vehicle >= 0 && l.plan.Plan.KnowsEdits && call.Vehicle == "" && call.Route == call.OldRoute {
		call.Route = 0
	}
	for _, err := range errs {
		if err != nil {
			return call, err
		}
	}
	return call, nil
}

func (l *Layer) nodeOf(number, id, shipment string, role result.Role) (int, error) {
	b := l.plan
	if k := b.shipments.Row(shipment); role == "unserved" && shipment != "" && k >= 0 {
		return b.In.PickupNode(k), b.Count()
	}
	if number == "" {
		return b.NodeOf(id, shipment)
	}
	row, err := b.RowNumbered(number)
	if err != nil {
		return 0, err
	}
	return b.EndAt(row, shipment)
}

func (l *Layer) noteEnds(call input.Call) {
	if call.OldRoute == 0 {
		return
	}
	if l.ends[call.OldRoute] == nil {
		l.ends[call.OldRoute] = &routeEnds{start: input.NoRow, end: input.NoRow}
	}
	if ends := l.ends[call.OldRoute]; call.IsEnd && call.OldOrder == 0 {
		ends.start = call.Node
	} else if call.IsEnd {
		ends.end = call.Node
	}
}

// Finish gives the plan its depot if all routes start there, and says whether they return.
func (l *Layer) Finish() {
	var starts []int
	for _, ends := range l.ends {
		starts = append(starts, ends.start)
		l.plan.Plan.OneWay = l.plan.Plan.OneWay || ends.start != input.NoRow && ends.end != ends.start
	}
	if len(slices.Compact(starts)) == 1 && starts[0] >= 0 {
		l.plan.Plan.Depot = &starts[0]
	}
}

// routeNumber returns 0 for a blank.
func routeNumber(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	number, err := wholeNumber("route", text)
	if err == nil && number < 1 {
		err = fmt.Errorf("the route %d is no vehicle's number; to take a stop out, leave its route blank", number)
	}
	return number, err
}

// orderNumber returns NaN for a blank.
func orderNumber(text string) (float64, error) {
	if text == "" {
		return math.NaN(), nil
	}
	order, err := new(source.Numbers).Parse(text, true)
	if err != nil {
		return 0, fmt.Errorf("the order %s is not a number", source.Quote(text))
	}
	return order, nil
}

func isTicked(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "", "0", "false", "no":
		return false, nil
	case "1", "true", "yes", "x":
		return true, nil
	}
	return false, fmt.Errorf("locked is %s, which is neither 1 nor 0", source.Quote(text))
}

// withoutApostrophe undoes what keeps a spreadsheet from running a name.
func withoutApostrophe(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.ContainsRune("=+-@", rune(text[1])) {
		return text[1:]
	}
	return text
}
