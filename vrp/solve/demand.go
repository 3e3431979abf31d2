package solve

import (
	"cmp"
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
)

const (
	loadSteps      = 1e6 // to one unit of demand
	maxTotalDemand = 4e12
)

// loadKind is something that vehicles carry.
type loadKind struct {
	name   string
	column *Column // nil where each stop counts as 1
}

// kindNamed returns the index of a kind of load, and adds it if it is new. The kind without a name is that
// of the option capacity. Where names whoever asks, for messages.
func (t *task) kindNamed(where, name string) (int, error) {
	kind := loadKind{name: "demand"}
	var err error
	if name == "" {
		kind.column, err = t.usualDemand()
	} else if kind.column = t.demandColumn(name); kind.column == nil {
		err = fault.Input("%s: the stops have no column %q or %q with the demands", where, name, "demand_"+name)
	}
	if err != nil {
		return 0, err
	}
	if kind.column != nil {
		kind.name = kind.column.Name
	}
	t.stopColumns().take(kind.column, "demand")
	if at := slices.Index(t.kinds, kind); at >= 0 {
		return at, nil
	}
	if len(t.kinds) == vrp.MaxKinds {
		return 0, fault.TooLarge("%s: there are more than %d kinds of load", where, vrp.MaxKinds)
	}
	t.kinds = append(t.kinds, kind)
	return len(t.kinds) - 1, nil
}

// usualDemand returns the column of the kind of load without a name, or nil if none stands out.
func (t *task) usualDemand() (*Column, error) {
	stops := t.stopColumns()
	if t.DemandField != "" {
		return stops.require("demand-field", t.DemandField)
	}
	return cmp.Or(stops.named("demand"), stops.only(column.IsDemand)), nil
}

// demandColumn returns the column for a kind of load such as kg: one of that name, or else like weight_kg or weight.
func (t *task) demandColumn(kind string) *Column {
	stops := t.stopColumns()
	usual, _ := stops.find(column.Demand(kind))
	if c := cmp.Or(stops.named(kind), usual); c != nil {
		return c
	}
	return stops.only(func(name string) bool { return column.IsOfKind(name, kind) })
}

// readDemands fills in each stop's demand of each kind.
func (t *task) readDemands() error {
	for _, kind := range t.kinds {
		demand, err := t.readDemand(kind.column)
		if err != nil {
			return err
		}
		t.demand = append(t.demand, demand)
	}
	return nil
}

func (t *task) readDemand(column *Column) (loads []vrp.Load, err error) {
	if column == nil {
		t.warn("there is no demand column, so each stop counts as 1 against the capacity")
	}
	loads = make([]vrp.Load, t.places())
	blanks, total := 0, 0.0
	for place, row := range t.stops() {
		demand := 1.0
		if column != nil {
			if demand, err = amountIn(t.in, column, row, "demand"); err != nil {
				return nil, err
			}
		}
		if math.IsNaN(demand) {
			blanks++
			continue
		}
		if total += demand; total > maxTotalDemand {
			return nil, fault.Input("%s: the demands add up to over %g; use a larger unit", t.in.Describe(row), maxTotalDemand)
		}
		loads[place] = inLoadSteps(demand) // as the capacity, so that what fits still does
	}
	if blanks > 0 {
		t.warn("stops with no value in column %q have a demand of 0: %d", column.Name, blanks)
	}
	return loads, cmp.Or(t.checkEndDemands(column), t.checkDepotCells(column, "demand"))
}

func inLoadSteps(amount float64) vrp.Load { return limitInSteps[vrp.Load](amount * loadSteps) }
func inLoadUnits(load vrp.Load) float64   { return float64(load) / loadSteps }

// ofKind names a kind of load in a message, if there are several.
func (t *task) ofKind(kind int) string {
	if len(t.kinds) < 2 {
		return ""
	}
	return " (" + t.kinds[kind].name + ")"
}
