package build

import (
	"cmp"
	"fmt"
	"math"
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
	columns []*input.Column // of the stops, by kind; nil where each stop counts as 1
}

func loadRule() rule {
	l := &loads{}
	return rule{
		options: map[vrp.Features]string{
			vrp.Capacity: "capacity, capacities", vrp.ZeroCapacity: "fleet", vrp.LoadKinds: "capacities",
		},
		implies: map[vrp.Features]vrp.Features{vrp.Capacity: vrp.ZeroCapacity},
		steps:   steps{onOptions: l.readOptions, onFleet: l.readFleet, onStops: l.readStops, onUnused: l.checkUnused},
		state:   func(_ Scale, t *traits, v *vrp.Vehicle) { v.Capacity = t.capacity[:len(l.columns)] },
		wordings: map[vrp.Reason]wording{vrp.TooHeavy: {
			broken:   func(b breach) string { return wordLoad("carries %s, over the capacity of %s", b) },
			obstacle: func(b breach) string { return wordLoad("its demand of %s is over the capacity of %s", b) },
			closest:  largestGroup,
		}},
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
	largest := b.group.rows[0].group
	for k := range b.Groups {
		if b.Groups[k].capacity[b.at] > b.Groups[largest].capacity[b.at] {
			largest = k
		}
	}
	return largest
}

// kindNamed returns the index of a kind of load, and adds it if it is new. The kind without a name is that
// of the option capacity. Where names whoever asks, for messages.
func (l *loads) kindNamed(r *reader, where, name string) (kind int, err error) {
	var c *input.Column
	if name == "" {
		c, err = usualDemand(r)
	} else if c = demandColumn(r.columns.Stops, name); c == nil {
		err = fault.Input("%s: the stops have no column %q or %q with the demands", where, name, "demand_"+name)
	}
	if known := slices.Index(l.columns, c); err != nil || known >= 0 {
		return known, err
	}
	if len(l.columns) == vrp.MaxKinds {
		return 0, fault.TooLarge("%s: there are more than %d kinds of load", where, vrp.MaxKinds)
	}
	r.columns.Stops.Take(c, "demand")
	l.columns = append(l.columns, c)
	r.Kinds = append(r.Kinds, cmp.Or(c, &input.Column{Name: "demand"}).Name)
	return len(l.columns) - 1, nil
}

// usualDemand returns the column of the kind of load without a name, or nil if none stands out.
func usualDemand(r *reader) (c *input.Column, err error) {
	stops := r.columns.Stops
	if r.options.DemandField == "" {
		return cmp.Or(stops.Named("demand"), stops.Only(column.IsDemand)), nil
	}
	c, _, err = stops.Pick(column.Heading{}, "demand-field", r.options.DemandField)
	return c, err
}

// demandColumn returns the column for a kind of load such as kg: one of that name, or else like weight_kg or weight.
func demandColumn(stops *ledger.Table, kind string) *input.Column {
	usual, _ := stops.Find(column.Demand(kind))
	if c := cmp.Or(stops.Named(kind), usual); c != nil {
		return c
	}
	return stops.Only(func(name string) bool { return column.IsOfKind(name, kind) })
}

func (l *loads) readOptions(r *reader) (err error) {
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
	if capacity > 0 || r.options.DemandField != "" {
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
	demand, _ := usualDemand(r) // readOptions has asked for the column that the option names
	seen := map[int]*input.Column{}
	for _, c := range columns {
		name, _ := capacityKind(r.columns, c)
		if len(columns) == 1 && demandColumn(r.columns.Stops, name) == nil && demand != nil {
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
		return c.Name, isLoad && demandColumn(book.Stops, c.Name) != nil
	}
	if kind != "" && column.MayBeCut(c.Name) && demandColumn(book.Stops, kind) == nil {
		goesOn := func(name string) bool { return column.MayBeLoad(name) && strings.HasPrefix(column.Fold(name), kind) }
		if whole := book.Stops.Only(goesOn); whole != nil {
			return whole.Name, true
		}
	}
	return kind, true
}

func (l *loads) readStops(r *reader) error {
	for _, c := range l.columns {
		demand, err := readDemand(r, c)
		if err := cmp.Or(err, checkEndDemands(r, c), r.checkDepotCells(c, "demand")); err != nil {
			return err
		}
		r.byPlace.Demand = append(r.byPlace.Demand, demand)
	}
	return nil
}

func readDemand(r *reader, c *input.Column) (byPlace []vrp.Load, err error) {
	if c == nil {
		r.warnings.Add("there is no demand column, so each stop counts as 1 against the capacity")
	}
	byPlace = make([]vrp.Load, r.places.Len())
	blanks, total := 0, 0.0
	for place, row := range r.places.Stops(r.Depots) {
		demand := 1.0
		if c != nil {
			if demand, err = r.columns.Stops.Amount(c, row, "demand"); err != nil {
				return nil, err
			}
		}
		if math.IsNaN(demand) {
			blanks++
			continue
		}
		if total += demand; total > maxTotalDemand {
			return nil, fault.Input("%s: the demands add up to over %g; use a larger unit",
				r.places.Describe(place), maxTotalDemand)
		}
		byPlace[place] = inLoadSteps(demand) // as the capacity, so that what fits still does
	}
	if blanks > 0 {
		r.warnings.Add("stops with no value in column %q have a demand of 0: %d", c.Name, blanks)
	}
	return byPlace, nil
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
	err := stops.Refuse(isPickup, "loads to pick up, which geotour cannot plan with beside deliveries",
		"name them with the option demand-field if there are no others")
	switch countsStops := slices.Contains(l.columns, nil); {
	case err != nil || !countsStops && r.options.DemandField != "": // the user has chosen among the loads
		return err
	case !countsStops:
		return stops.Refuse(ledger.HoldsLoads, "loads that no capacity limits", "give each kind a capacity with the "+
			"option capacities, or name the one that counts with the option demand-field")
	}
	mayBeLoad := func(c *input.Column) bool {
		return ledger.HoldsLoads(c) || column.MayBeLoad(c.Name) && ledger.HoldsAmounts(c)
	}
	// A capacity that takes all stops was hardly meant to count them.
	if len(stops.Unused(mayBeLoad)) == 0 && InLoadUnits(largest) >= float64(r.places.Len()-len(r.Depots)) {
		mayBeLoad = func(c *input.Column) bool {
			isOther := column.IsRecord(c.Name) || ledger.IsCoordinate(c.Name) || ledger.HoldsTimes(c)
			return !isOther && ledger.HoldsAmounts(c)
		}
	}
	return stops.Refuse(mayBeLoad, "what may be the loads, but each stop would count as 1 against the capacity",
		"name the loads with the option demand-field")
}
