package solve

import (
	"cmp"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/result"
)

// vehicle is a row of the fleet, or the vehicles that the options put at one depot.
type vehicle struct {
	traits
	name  string
	where string // its row, for messages; empty without a table
	count int
	first int // the number of the first of them
	group int
	shift calendar.Span
	// hasOwnShift says that it comes from the fleet's table, and not from the option.
	hasOwnShift bool
	// cutShort says that the window of its end closes before its shift does.
	cutShort bool
}

// traits are all that a plan depends on. Lengths are in the task's unit, and a zero max is no limit.
type traits struct {
	start, end      int
	capacity        [vrp.MaxKinds]vrp.Load
	maxStops        int
	maxLength       float64
	maxDuration     vrp.Time
	hours           vrp.Window // the shift, within the windows of start and end
	speed           float64
	fixedCost, rate float64
}

// group is the vehicles that are alike, which the solvers know as one vrp.Vehicle.
type group struct {
	traits
	rows  []int // of the task's vehicles
	count int
}

func (v *vehicle) label() string {
	if v.where == "" {
		return "a vehicle"
	}
	return "the vehicle in " + v.where + " of the fleet"
}

func (v *vehicle) badShift(complaint error) error {
	if !v.hasOwnShift {
		return fault.Input("option shift: it %w", complaint)
	}
	return fault.Input("fleet: %s: the shift %w", v.where, complaint)
}

// readVehicles fills in the vehicles, the depots and the kinds of load.
func (t *task) readVehicles() error {
	fleet := cmp.Or(t.in.Fleet, t.in.Stated.Fleet)
	if t.Fleet != "" && t.in.Fleet == nil {
		return fault.Input("option fleet: the file %q has not been read into the input", t.Fleet)
	}
	if err := fleet.CheckFleet(); err != nil {
		return err
	}
	e, err := t.findEnds(fleet)
	if err != nil {
		return err
	}
	usual, err := t.usualVehicle()
	if err != nil {
		return err
	}
	if fleet != nil {
		if err := readFleetTable(e, fleet, usual); err != nil {
			return err
		}
		return e.listDepots()
	}
	t.counted, t.startsAtFirstRow = usual.count > 0, e.namesNone()
	for _, shape := range e.shapes() {
		usual.start, usual.end = shape[0], shape[1]
		t.vehicles = append(t.vehicles, usual)
	}
	return e.listDepots()
}

// usualVehicle returns what the options, or else the file, say of every vehicle.
func (t *task) usualVehicle() (v vehicle, err error) {
	stated, metres := t.in.Stated, t.Unit.Metres()
	v.count, v.maxStops, v.hours, v.rate = cmp.Or(t.Vehicles, stated.Vehicles), t.MaxStops, calendar.Always, 1
	v.maxLength, v.speed = cmp.Or(t.MaxLength, stated.MaxLength/metres), cmp.Or(t.Speed, stated.Speed/metres)
	if v.speed > 0 && v.speed < minSpeed {
		return v, fault.Input("option speed: %g is below %g", v.speed, minSpeed)
	}
	if v.shift, err = t.reading(0).ParseShift(t.Shift); err != nil {
		return v, v.badShift(err)
	}
	v.maxDuration = calendar.InSteps(stated.MaxDuration)
	if t.MaxDuration != "" {
		v.maxDuration, _ = calendar.ParseLimit(t.MaxDuration, 0) // the option has been checked
	}
	if t.FixedCost != nil {
		v.fixedCost, t.priced = *t.FixedCost, true
	}
	if t.CostPerDistance != nil {
		v.rate, t.priced = *t.CostPerDistance, true
	}
	return v, t.setCapacities(&v)
}

func (t *task) setCapacities(v *vehicle) error {
	for kind := range v.capacity {
		v.capacity[kind] = vrp.Ample
	}
	set := func(option, name string, capacity float64) error {
		kind, err := t.kindNamed("option "+option, name)
		if err != nil || capacity == 0 {
			return err
		}
		if v.capacity[kind] = inLoadSteps(capacity); v.capacity[kind] == 0 {
			return fault.Input("option %s: %g is below the smallest load, 0.000001", option, capacity)
		}
		return nil
	}
	if capacity := cmp.Or(t.Capacity, t.in.Stated.Capacity); capacity > 0 || t.DemandField != "" {
		if err := set("capacity", "", capacity); err != nil {
			return err
		}
	}
	for _, c := range t.Capacities {
		if err := set("capacities", c.Kind, c.Amount); err != nil {
			return err
		}
	}
	return nil
}

// countVehicles settles how many there are. Unless told, a depot has one, or with a limit as many as needed.
func (t *task) countVehicles() error {
	if !t.counted {
		for k := range t.vehicles {
			t.vehicles[k].count = 1
		}
		t.asNeeded = slices.ContainsFunc(t.vehicles, func(v vehicle) bool { return !t.servesAnyStops(v) })
		t.counted = !t.asNeeded && len(t.vehicles) > 1
	}
	for k := range t.vehicles {
		v := &t.vehicles[k]
		if v.count > input.MaxVehicles-t.fleetSize {
			return fault.TooLarge("there are more than %d vehicles; without a number there are as many as needed", input.MaxVehicles)
		}
		v.first, t.fleetSize = t.fleetSize+1, t.fleetSize+v.count
	}
	switch v := t.vehicles[0]; {
	case t.asNeeded && v.start == vrp.Nowhere && v.end == vrp.Nowhere && v.fixedCost == 0:
		return fault.Input("option open: without a start or an end, each stop would be a route of its own; give the option depot, vehicles or fixed-cost")
	case t.Balance && !t.counted:
		return fault.Input("option balance needs a number of vehicles to share the work; give the option vehicles")
	case t.Balance && t.fleetSize == 1:
		t.Balance = false
		t.warn("option balance is ignored, as there is one vehicle")
	}
	t.groupVehicles()
	return nil
}

func (t *task) groupVehicles() {
	known := map[traits]int{}
	for row := range t.vehicles {
		v := &t.vehicles[row]
		at, found := known[v.traits]
		if !found {
			at, known[v.traits] = len(t.groups), len(t.groups)
			t.groups = append(t.groups, group{traits: v.traits})
		}
		g := &t.groups[at]
		if v.group, g.rows, g.count = at, append(g.rows, row), g.count+v.count; t.asNeeded {
			g.count = t.places()
		}
	}
}

// vehicleNumbered returns the row of a vehicle in a counted fleet.
func (t *task) vehicleNumbered(number int) *vehicle {
	at, _ := slices.BinarySearchFunc(t.vehicles, number, func(v vehicle, number int) int { return cmp.Compare(v.first+v.count-1, number) })
	return &t.vehicles[at]
}

// numberRoutes returns the vehicle of each route: in a counted fleet, the first free one of its group.
func (t *task) numberRoutes(routes []vrp.Route) []int {
	type cursor struct{ row, used int }
	numbers, next := make([]int, len(routes)), make([]cursor, len(t.groups))
	for k, route := range routes {
		if numbers[k] = k + 1; !t.counted {
			continue
		}
		c, rows := &next[route.Vehicle], t.groups[route.Vehicle].rows
		if c.used == t.vehicles[rows[c.row]].count {
			*c = cursor{row: c.row + 1}
		}
		numbers[k] = t.vehicles[rows[c.row]].first + c.used
		c.used++
	}
	return numbers
}

// idle lists the vehicles of a counted fleet that are not among some, which are sorted.
func (t *task) idle(used []int) []result.IdleVehicle {
	idle := []result.IdleVehicle{}
	for _, v := range t.vehicles {
		for number := v.first; t.counted && number < v.first+v.count; number++ {
			if _, found := slices.BinarySearch(used, number); !found {
				idle = append(idle, result.IdleVehicle{Vehicle: number, Name: v.name})
			}
		}
	}
	return idle
}
