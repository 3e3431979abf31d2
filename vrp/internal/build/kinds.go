package build

import (
	"cmp"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/ledger"
)

// kind has the columns for one kind of load. If all are nil, each stop or shipment counts as 1.
type kind struct {
	demand, pickup *input.Column // of the stops
	shipped        *input.Column
}

// first returns the column that names the kind, or nil.
func (k kind) first() *input.Column { return cmp.Or(k.demand, k.shipped, k.pickup) }

func (k kind) is(other kind) bool {
	shares := func(a, b *input.Column) bool { return a != nil && a == b }
	return k == other || shares(k.demand, other.demand) || shares(k.pickup, other.pickup) ||
		shares(k.shipped, other.shipped)
}

// kindNamed returns the index of a kind of load, and adds it if it is new. The kind without a name is that
// of the option capacity. Where names whoever asks, for messages.
func (l *loads) kindNamed(r *reader, where, name string) (index int, err error) {
	var k kind
	if name == "" {
		k, err = usualKind(r)
	} else if k = kindCalled(r.columns, name); k.first() == nil {
		err = fault.Input("%s: the stops have no column %q or %q with the demands", where, name, "demand_"+name)
	}
	if known := slices.IndexFunc(l.kinds, k.is); err != nil || known >= 0 {
		return known, err
	}
	if len(l.kinds) == vrp.MaxKinds {
		return 0, fault.TooLarge("%s: there are more than %d kinds of load", where, vrp.MaxKinds)
	}
	r.columns.Stops.Take(k.demand, "demand")
	l.kinds = append(l.kinds, k)
	r.Kinds = append(r.Kinds, cmp.Or(k.first(), &input.Column{Name: "demand"}).Name)
	return len(l.kinds) - 1, nil
}

// usualKind returns the kind of load without a name. It has the columns that stand out.
func usualKind(r *reader) (k kind, err error) {
	stops, shipments, o := r.columns.Stops, r.columns.Shipments, r.options
	k.demand = cmp.Or(stops.Named("demand"), stops.Only(column.IsDemand))
	if len(stops.Those(holdsDemands)) == 0 {
		k.demand = cmp.Or(k.demand, stops.Only(column.IsDelivery))
	}
	if shipments != nil {
		k.shipped = cmp.Or(shipments.Named("demand"), shipments.Named("amount"), shipments.Only(column.IsDemand))
	}
	if o.DemandField != "" {
		k.demand, _, err = stops.Pick(column.Heading{}, "demand-field", o.DemandField)
		if named := demandColumn(shipments, o.DemandField); named != nil {
			k.shipped = named
			if k.demand == nil {
				err = nil
			}
		}
	}
	pickup, _, errPickup := stops.Pick(column.Pickup, "pickup-field", o.PickupField)
	if first := k.first(); pickup == nil && first != nil {
		pickup, _ = stops.Find(column.PickupOf(first.Name))
	}
	if pickup != nil && pickup != k.demand && (o.PickupField != "" || ledger.HoldsAmounts(pickup)) {
		k.pickup = pickup
	}
	return k, cmp.Or(err, errPickup)
}

// holdsDemands reports whether a column plainly holds loads, and not those to pick up.
func holdsDemands(c *input.Column) bool { return ledger.HoldsLoads(c) && !column.IsPickup(c.Name) }

func kindCalled(book *ledger.Book, name string) kind {
	k := kind{demand: demandColumn(book.Stops, name), shipped: demandColumn(book.Shipments, name)}
	if name != "" {
		k.pickup, _ = book.Stops.Find(column.PickupOf(name))
	}
	if k.pickup == nil && k.demand != nil {
		k.pickup, _ = book.Stops.Find(column.PickupOf(k.demand.Name))
	}
	return k
}

// demandColumn returns the column for a kind of load such as kg: one of that name, or else like weight_kg or weight.
// The table may be nil.
func demandColumn(table *ledger.Table, kind string) *input.Column {
	if table == nil {
		return nil
	}
	usual, _ := table.Find(column.Demand(kind))
	if c := cmp.Or(table.Named(kind), usual); c != nil {
		return c
	}
	return table.Only(func(name string) bool { return column.IsOfKind(name, kind) })
}

// settleKinds gives a lone kind the columns that name none, and takes them all.
func (l *loads) settleKinds(r *reader) error {
	f := &r.byPlace
	if f.Backhauls = r.places.In.Stated.Backhauls; r.options.Backhaul {
		f.Backhauls = max(f.Backhauls, vrp.AfterDeliveries)
	}
	if l.kinds == nil && f.Backhauls != vrp.Mixed {
		_, _ = l.kindNamed(r, "", "") // the first, of columns that no option names
	}
	if usual, _ := usualKind(r); len(l.kinds) == 1 && l.kinds[0].first() != nil {
		k := &l.kinds[0]
		orUsual := func(own, other *input.Column) *input.Column {
			if own == nil && other != nil && !column.LoadsDiffer(other.Name, k.first().Name) {
				return other
			}
			return own
		}
		*k = kind{
			demand: orUsual(k.demand, usual.demand), pickup: orUsual(k.pickup, usual.pickup),
			shipped: orUsual(k.shipped, usual.shipped),
		}
	}
	for _, k := range l.kinds {
		r.columns.Stops.Take(k.demand, "demand")
		r.columns.Stops.Take(k.pickup, "pickup")
		r.columns.Shipments.Take(k.shipped, "demand")
	}
	if r.options.Backhaul && !slices.ContainsFunc(l.kinds, func(k kind) bool { return k.pickup != nil }) {
		return fault.Input("option backhaul: the stops have no column pickup; name it with the option pickup-field")
	}
	return nil
}

// stopsWithLoads says by row which have a demand or a pickup.
func (l *loads) stopsWithLoads(r *reader) []bool {
	var columns []*input.Column
	for _, k := range l.kinds {
		columns = append(columns, k.demand, k.pickup)
	}
	if l.kinds == nil {
		usual, _ := usualKind(r) // no option names a column
		columns = append(r.columns.Stops.Those(ledger.HoldsLoads), usual.demand)
	}
	has := make([]bool, r.places.In.Len())
	for row := range has {
		has[row] = slices.ContainsFunc(columns, func(c *input.Column) bool {
			return strings.Trim(c.Value(row), "0.") != ""
		})
	}
	return has
}
