package build

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

func vehicleRule() rule {
	return rule{
		options: map[vrp.Features]string{
			vrp.FleetSize: "vehicles, fleet", vrp.SeveralVehicles: "vehicles, fleet, depot", vrp.VehicleTypes: "fleet",
			vrp.Depots: "depot", vrp.OpenRoutes: "open, start, end",
		},
		implies: map[vrp.Features]vrp.Features{
			vrp.Depots: vrp.FleetSize | vrp.VehicleTypes, vrp.SeveralVehicles: vrp.VehicleTypes,
		},
		fleetColumns: []fleetColumn{
			{heading: column.Name, role: "name", read: func(v *vehicle, c cell) error {
				v.name = c.text
				return nil
			}},
			{heading: column.Count, role: "count", option: "vehicles", read: func(v *vehicle, c cell) (err error) {
				v.count, err = c.count(0)
				return err
			}},
		},
	}
}

// Fleet is a job's vehicles and their ends.
type Fleet struct {
	Depots site.Depots
	Depot  site.Place // the first vehicle's start, or else its end, or vrp.Nowhere
	// StartsAtFirstRow says that nothing names the ends of some vehicle.
	StartsAtFirstRow bool

	Groups []Group
	Size   int
	// Counted says that the vehicles have fixed numbers. Otherwise there is one, or as many AsNeeded.
	Counted, AsNeeded bool
	// HasRoomForAll says that some vehicle could serve any stops at all.
	HasRoomForAll bool

	// StandIns has a group for each vehicle of a given plan that the fleet lacks.
	StandIns map[int]int

	vehicles []vehicle
	singles  map[int]int // the group of each vehicle that has one of its own, by its number
}

// traits are all that a plan depends on. Vehicles are alike if theirs are equal, field by field.
type traits struct {
	site.Ends
	// spec takes whatever does not depend on the steps of the costs. Its Shift lies within the windows of the ends.
	spec     vrp.Vehicle
	capacity [vrp.MaxKinds]vrp.Load
	// These are in the unit of the results.
	maxLength, speed, fixedCost, rate, perHour float64
	// shiftsAway, if not nil, are the LaterShifts of the spec before the window of its start has put them off.
	shiftsAway []vrp.Window
	kind       int // among those of the Travel
}

// vehicle is a row of the fleet, or the vehicles that the options put at one depot.
type vehicle struct {
	traits
	name  string
	where string // its row, for messages; empty without a table
	count int
	first int // the number of the first of them
	group int

	// These are as they were written.
	shifts    []calendar.Span
	days      int
	overnight option.Overnight
	breaks    []calendar.Break
	requires  []condition
	road      roads.Vehicle
	// hours are its shifts, whatever the windows of its ends.
	hours []vrp.Window
	// hasOwnShift and hasOwnBreaks say that those come from the fleet's table, and not from the option.
	hasOwnShift, hasOwnBreaks bool
	// cutShort says that the window of its end closes before its shift does.
	cutShort bool
}

// Group is the vehicles that are alike, which the methods know as one vrp.Vehicle.
type Group struct {
	traits
	Count  int
	rows   []*vehicle
	number int // of its one vehicle, if stops are locked to that
}

func (v *vehicle) label() string {
	if v.where == "" {
		return "a vehicle"
	}
	return "the vehicle in " + v.where + " of the fleet"
}

// readVehicles fills in the vehicles and the depots.
func (r *reader) readVehicles() error {
	in, table := r.places.In, r.columns.Fleet
	if r.options.Fleet != "" && in.Fleet == nil {
		return fault.Input("option fleet: the file %q has not been read into the input", r.options.Fleet)
	}
	if err := cmp.Or(in.Fleet, in.Stated.Fleet).CheckFleet(); err != nil {
		return err
	}
	e, err := findEnds(r.places, r.options, table, r.warnings)
	if err != nil {
		return err
	}
	r.usual.count = cmp.Or(r.options.Vehicles, in.Stated.Vehicles)
	if err := r.run(onOptions)(); err != nil {
		return err
	}
	r.Counted = r.usual.count > 0 || table != nil
	if table == nil {
		r.StartsAtFirstRow = e.namesNone()
		for _, r.usual.Ends = range e.shapes() {
			r.vehicles = append(r.vehicles, r.usual)
		}
	} else if err := r.readFleetTable(e); err != nil {
		return err
	}
	if r.Depots, err = e.listDepots(r.vehicles, r.warnings); err != nil {
		return err
	}
	for _, depot := range r.Depots {
		r.byPlace.Depots = append(r.byPlace.Depots, int(depot))
	}
	if r.Depot = r.vehicles[0].Start; r.Depot == vrp.Nowhere {
		r.Depot = r.vehicles[0].End
	}
	return nil
}

// noLimits are the features under which one vehicle can serve all stops.
const noLimits = vrp.AnyOrder | vrp.Pickups | vrp.DeliveriesFirst | vrp.Shipments | vrp.Rides | vrp.Reloads |
	vrp.Releases | vrp.TimePrices

// countVehicles settles how many there are. Unless told, a depot has one, or with a limit as many as needed.
func (r *reader) countVehicles() error {
	unlimited := say.Count(r.vehicles, func(v vehicle) bool {
		_, features := r.outline(v)
		return features.Within(noLimits)
	})
	r.HasRoomForAll = unlimited > 0
	r.AsNeeded = !r.Counted && unlimited < len(r.vehicles)
	r.Counted = r.Counted || !r.AsNeeded && len(r.vehicles) > 1
	for k := range r.vehicles {
		v := &r.vehicles[k]
		v.count = max(v.count, 1)
		if v.count > input.MaxVehicles-r.Size {
			return fault.TooLarge("there are more than %d vehicles; without a number there are as many as needed",
				input.MaxVehicles)
		}
		v.first = r.Size + 1
		r.Size += v.count
	}
	if r.AsNeeded && r.Depot == vrp.Nowhere && r.vehicles[0].fixedCost == 0 {
		return fault.Input("option open: without a start or an end, each stop would be a route of its own; " +
			"give the option depot, vehicles or fixed-cost")
	}
	return nil
}

func (f *Fleet) groupVehicles(places int) {
	known := map[string]int{}
	for row := range f.vehicles {
		v := &f.vehicles[row]
		key := fmt.Sprintf("%#v", v.traits) // which has any field of a vrp.Vehicle, lists too
		if _, found := known[key]; !found {
			known[key] = len(f.Groups)
			f.Groups = append(f.Groups, Group{traits: v.traits})
		}
		v.group = known[key]
		g := &f.Groups[v.group]
		g.rows = append(g.rows, v)
		g.Count += v.count
		if f.AsNeeded {
			g.Count = places
		}
	}
}

func (f *Fleet) rowOf(number int) *vehicle {
	byLast := func(v vehicle, number int) int { return cmp.Compare(v.first+v.count-1, number) }
	at, _ := slices.BinarySearchFunc(f.vehicles, number, byLast)
	return &f.vehicles[at]
}

// Numbered returns the group and the name of a vehicle in a counted fleet.
func (f *Fleet) Numbered(number int) (group int, name string) {
	v := f.rowOf(number)
	if own, isSingle := f.singles[number]; isSingle {
		return own, v.name
	}
	return v.group, v.name
}

// NumberRoutes returns the vehicle of each route: the one that it is locked to, or the one that has served most of its
// stops in the Given plan, or else the first free one of its group.
func (p *Problem) NumberRoutes(routes []vrp.Route) []int {
	numbers, taken := make([]int, len(routes)), map[int]bool{}
	for number := range p.singles {
		taken[number] = true
	}
	for k, route := range routes {
		numbers[k] = p.Groups[route.Vehicle].number
	}
	for _, o := range p.Overlaps(routes) {
		given := &p.Given[o.Given]
		suits := p.AsNeeded || p.Counted && given.Vehicle == routes[o.Route].Vehicle
		if suits && numbers[o.Route] == 0 && !taken[given.Number] {
			numbers[o.Route], taken[given.Number] = given.Number, true
		}
	}
	type cursor struct{ row, used int }
	next, last := make([]cursor, len(p.Groups)), 0
	firstFree := func(group int) int {
		if !p.Counted {
			last++
			return last
		}
		c, rows := &next[group], p.Groups[group].rows
		if c.used == rows[c.row].count {
			*c = cursor{row: c.row + 1}
		}
		c.used++
		return rows[c.row].first + c.used - 1
	}
	for k, route := range routes {
		for numbers[k] == 0 {
			if number := firstFree(route.Vehicle); !taken[number] {
				numbers[k] = number
			}
		}
	}
	return numbers
}

// Overlap is how many stops a route shares with one of the Given.
type Overlap struct{ Route, Given, Stops int }

// Overlaps returns them, the largest first.
func (p *Problem) Overlaps(routes []vrp.Route) (all []Overlap) {
	if p.Given == nil {
		return nil
	}
	given := slices.Repeat([]int{-1}, p.Places.Len())
	for k, route := range p.Given {
		for _, stop := range WithoutReloads(route.Stops) {
			given[stop] = k
		}
	}
	for k, route := range routes {
		shared := map[int]int{}
		for _, stop := range WithoutReloads(route.Stops) {
			shared[given[stop]]++
		}
		delete(shared, -1)
		for other, stops := range shared {
			all = append(all, Overlap{Route: k, Given: other, Stops: stops})
		}
	}
	slices.SortFunc(all, func(a, b Overlap) int { return cmp.Or(b.Stops-a.Stops, a.Route-b.Route, a.Given-b.Given) })
	return all
}

// WithoutReloads returns a copy of a route's stops.
func WithoutReloads(stops []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(stops), func(stop int32) bool { return stop == vrp.Reload })
}

// Idle lists the vehicles of a counted fleet that are not among some, which are sorted.
func (f *Fleet) Idle(used []int) []result.IdleVehicle {
	idle := []result.IdleVehicle{}
	for _, v := range f.vehicles {
		for number := v.first; f.Counted && number < v.first+v.count; number++ {
			if _, found := slices.BinarySearch(used, number); !found {
				idle = append(idle, result.IdleVehicle{Vehicle: number, Name: v.name})
			}
		}
	}
	return idle
}
