package build

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
)

const (
	loadSteps      = 1e6 // to one unit of demand
	maxTotalDemand = 4e12
)

func inLoadSteps(amount float64) vrp.Load { return site.LimitInSteps[vrp.Load](amount * loadSteps) }

// InLoadUnits returns a load as the user wrote it.
func InLoadUnits(load vrp.Load) float64 { return float64(load) / loadSteps }

// loads are what vehicles carry.
type loads struct {
	kinds []kind
}

func loadRule() rule {
	l := &loads{}
	return rule{
		options: map[vrp.Features]string{
			vrp.Capacity: "capacity, capacities", vrp.ZeroCapacity: "fleet", vrp.LoadKinds: "capacities",
			vrp.Pickups: "pickup-field", vrp.DeliveriesFirst: "backhaul",
		},
		implies: map[vrp.Features]vrp.Features{vrp.Capacity: vrp.ZeroCapacity},
		steps: steps{
			onOptions: l.readOptions, onFleet: l.readFleet, onPlaces: l.settleKinds, onStops: l.readStops,
			onUnused: l.checkUnused,
		},
		state: func(_ Scale, t *traits, v *vrp.Vehicle) { v.Capacity = t.capacity[:len(l.kinds)] },
		wordings: map[vrp.Reason]wording{
			vrp.LateDelivery: {
				heading: "delivers after a backhaul to ",
				broken:  func(b breach) string { return b.nameAt(b.at + 1) },
			},
			vrp.OnlyCollects: {broken: func(breach) string { return "has backhauls, and no delivery before them" }},
			vrp.TooHeavy: {
				broken:   func(b breach) string { return wordLoad("carries %s, over the capacity of %s", b) },
				obstacle: func(b breach) string { return wordLoad("its demand of %s is over the capacity of %s", b) },
				closest:  largestGroup,
			},
		},
	}
}

func wordLoad(format string, b breach) string {
	load := say.Number(InLoadUnits(b.eval.Peak[b.at]))
	if len(b.Kinds) > 1 {
		load += " (" + b.Kinds[b.at] + ")"
	}
	return fmt.Sprintf(format, load, say.Number(InLoadUnits(b.group.capacity[b.at])))
}

func largestGroup(b breach) int {
	largest := b.number
	for k := range b.Groups {
		if b.Groups[k].capacity[b.at] > b.Groups[largest].capacity[b.at] {
			largest = k
		}
	}
	return largest
}

func (l *loads) readOptions(r *reader) (err error) {
	r.loads = l
	for kind := range r.usual.capacity {
		r.usual.capacity[kind] = vrp.Ample
	}
	set := func(option, name string, capacity float64) error {
		kind, err := l.kindNamed(r, "option "+option, name)
		if err != nil || capacity == 0 {
			return err
		}
		if r.usual.capacity[kind] = inLoadSteps(capacity); r.usual.capacity[kind] == 0 {
			return fault.Input("option %s: %g is below the smallest load, 0.000001", option, capacity)
		}
		return nil
	}
	capacity := cmp.Or(r.options.Capacity, r.places.In.Stated.Capacity)
	if capacity > 0 || r.options.DemandField+r.options.PickupField != "" {
		err = set("capacity", "", capacity)
	}
	for _, c := range r.options.Capacities {
		err = cmp.Or(err, set("capacities", c.Kind, c.Amount))
	}
	return err
}

func (l *loads) readFleet(r *reader) error {
	columns := r.columns.Fleet.Those(func(c *input.Column) bool {
		_, isCapacity := capacityKind(r.columns, c)
		return isCapacity
	})
	usual, _ := usualKind(r) // readOptions has asked for the columns that the options name
	demand := usual.first()
	seen := map[int]*input.Column{}
	for _, c := range columns {
		name, _ := capacityKind(r.columns, c)
		if name == "" && demand == nil && ledger.Sample(c) == nil { // as in a template: it limits nothing
			r.columns.Fleet.Take(c, "capacity")
			continue
		}
		if len(columns) == 1 && kindCalled(r.columns, name).first() == nil && demand != nil {
			if column.LoadsDiffer(name, demand.Name) {
				return fault.Input("column %q and the stops' column %q are not in one unit; convert one of them",
					c.Name, demand.Name)
			}
			name = "" // it only names the unit
		}
		kind, err := l.kindNamed(r, "column "+strconv.Quote(c.Name), name)
		if err != nil {
			return fmt.Errorf("%w; add it, or set the capacity aside with the option ignore", err)
		}
		if other := seen[kind]; other != nil {
			return fault.Input("the columns %q and %q are capacities for the same demand", other.Name, c.Name)
		}
		seen[kind] = c
		as := fleetColumn{role: "capacity", option: "capacity", read: func(v *vehicle, c cell) error {
			capacity, err := option.ParseAmount(c.text)
			v.capacity[kind] = inLoadSteps(capacity)
			return err
		}}
		isGiven := r.usual.capacity[kind] < vrp.Ample && (r.options.Capacity > 0 || len(r.options.Capacities) > 0)
		if err := r.readFleetColumn(as, c, 0, isGiven); err != nil {
			return err
		}
	}
	return nil
}

// capacityKind is column.CapacityKind, but also knows a column that is named as a load of the stops is, and a kind
// that a Shapefile has cut.
func capacityKind(book *ledger.Book, c *input.Column) (kind string, found bool) {
	if book.Fleet.IsTaken(c) {
		return "", false
	}
	if kind, found = column.CapacityKind(c.Name); !found {
		isLoad := column.MayBeLoad(c.Name) && !column.IsDemand(c.Name) && ledger.HoldsAmounts(c)
		return c.Name, isLoad && kindCalled(book, c.Name).first() != nil
	}
	if kind != "" && column.MayBeCut(c.Name) && kindCalled(book, kind).first() == nil {
		goesOn := func(name string) bool { return column.MayBeLoad(name) && strings.HasPrefix(column.Fold(name), kind) }
		if whole := book.Stops.Only(goesOn); whole != nil {
			return whole.Name, true
		}
	}
	return kind, true
}

func (l *loads) readStops(r *reader) error {
	var pickups [][]vrp.Load
	isAnyPicked := false
	for _, k := range l.kinds {
		demand, pickup, err := k.read(r)
		err = cmp.Or(err, checkEndDemands(r, k.demand), r.checkDepotCells(k.demand, "demand"),
			r.checkDepotCells(k.pickup, "pickup"))
		if err != nil {
			return err
		}
		r.byPlace.Demand, pickups = append(r.byPlace.Demand, demand), append(pickups, pickup)
		isAnyPicked = isAnyPicked || slices.Max(pickup) > 0
	}
	if isAnyPicked {
		r.byPlace.Pickup = pickups
	}
	return nil
}

// read returns the loads by place. They are rounded as the capacity is, so that what fits still does.
func (k kind) read(r *reader) (demand, pickup []vrp.Load, err error) {
	demand, pickup = make([]vrp.Load, r.places.Len()), make([]vrp.Load, r.places.Len())
	filled, total := 0, 0.0
	into := func(loads []vrp.Load) func(amount) error {
		return func(a amount) error {
			if a.place == vrp.Nowhere {
				return nil
			}
			if total += a.value; total > maxTotalDemand {
				return fault.Input("%s: the demands add up to over %g; use a larger unit",
					r.places.Describe(a.place), maxTotalDemand)
			}
			loads[a.place] = inLoadSteps(a.value)
			filled++
			return nil
		}
	}
	err = cmp.Or(r.eachAmount(k.demand, nil, "demand", into(demand)),
		r.eachAmount(k.pickup, nil, "pickup", into(pickup)),
		r.eachAmount(nil, k.shipped, "demand", into(pickup)))
	switch blanks := r.places.Len() - len(r.Depots) - filled; {
	case k.first() == nil && r.Shipments != nil:
		r.warnings.Add("there is no demand column, so each shipment counts as 1 against the capacity")
	case k.first() == nil:
		r.warnings.Add("there is no demand column, so each stop counts as 1 against the capacity")
		for place := range r.places.Stops(r.Depots) {
			demand[place] = loadSteps
		}
	case blanks > 0 && k.pickup == nil && r.Shipments == nil:
		r.warnings.Add("stops with no value in column %q have a demand of 0: %d", k.demand.Name, blanks)
	}
	for place := r.places.FirstEnd(); int(place) < len(demand); place += 2 {
		if k.first() == nil {
			pickup[place] = loadSteps
		}
		demand[place+1] = pickup[place]
	}
	return demand, pickup, err
}

// checkEndDemands refuses a demand at an end where no route starts, as it would have to be carried there.
func checkEndDemands(r *reader, c *input.Column) error {
	starts := map[site.Place]bool{}
	for _, v := range r.vehicles {
		starts[v.Start] = true
	}
	for _, v := range r.vehicles {
		if v.Start == vrp.Nowhere || v.End == vrp.Nowhere || starts[v.End] {
			continue
		}
		if text := c.Value(r.places.Row(v.End)); ledger.HasFigure(text) {
			return fault.Input("%s is the end of a route and no stop, so its demand of %s in column %q would not be "+
				"carried; empty the cell, or keep the row as a stop and add another for the end",
				r.places.Describe(v.End), text, c.Name)
		}
	}
	return nil
}

func (l *loads) checkUnused(r *reader) error {
	stops, largest := r.columns.Stops, vrp.Load(-1)
	for _, v := range r.vehicles {
		for _, capacity := range v.capacity {
			if capacity < vrp.Ample {
				largest = max(largest, capacity)
			}
		}
	}
	if largest < 0 {
		return nil
	}
	isPickup := func(c *input.Column) bool { return column.IsPickup(c.Name) && ledger.HoldsLoads(c) }
	mayBeLoad := func(c *input.Column) bool {
		return ledger.HoldsLoads(c) || column.MayBeLoad(c.Name) && ledger.HoldsAmounts(c)
	}
	hasDemand := func(k kind) bool { return k.demand != nil }
	err := cmp.Or(stops.Refuse(isPickup, "loads to pick up that no capacity limits",
		"name them like pickup_kg for the capacity of kg, or with the option pickup-field"),
		r.columns.Shipments.Refuse(mayBeLoad, "loads that no capacity limits",
			"give each kind a capacity with the option capacities, or name the column demand"))
	switch countsStops := slices.Contains(l.kinds, kind{}); {
	case err != nil || !countsStops && r.options.DemandField != "": // the user has chosen among the loads
		return err
	case !countsStops && r.Shipments == nil && !slices.ContainsFunc(l.kinds, hasDemand):
		return stops.Refuse(mayBeLoad, "what may be the loads to deliver, but only pickups would count",
			"name the loads with the option demand-field")
	case !countsStops:
		return stops.Refuse(ledger.HoldsLoads, "loads that no capacity limits", "give each kind a capacity with the "+
			"option capacities, or name the one that counts with the option demand-field")
	}
	// A capacity that takes all stops was hardly meant to count them.
	if r.Shipments == nil && len(stops.Unused(mayBeLoad)) == 0 &&
		InLoadUnits(largest) >= float64(r.places.Len()-len(r.Depots)) {
		mayBeLoad = func(c *input.Column) bool {
			isOther := column.IsRecord(c.Name) || ledger.IsCoordinate(c.Name) || ledger.HoldsTimes(c)
			return !isOther && ledger.HoldsAmounts(c)
		}
	}
	return stops.Refuse(mayBeLoad, "what may be the loads, but each stop would count as 1 against the capacity",
		"name the loads with the option demand-field")
}
