package solve

import (
	"cmp"
	"math"
	"slices"

	"geotour/internal/fault"
	"geotour/internal/heading"
	"geotour/vrp"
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
	kind := loadKind{"demand", t.in.Column(cmp.Or(t.DemandField, "demand"))}
	if name != "" {
		kind.column = t.demandColumn(name)
	}
	switch {
	case kind.column != nil:
		kind.name = kind.column.Name
	case name != "":
		return 0, fault.Input("%s: the stops have no column %q or %q with the demands", where, name, "demand_"+name)
	case t.DemandField != "":
		return 0, fault.Input("option demand-field: there is no column %q", t.DemandField)
	}
	if at := slices.Index(t.kinds, kind); at >= 0 {
		return at, nil
	}
	if len(t.kinds) == vrp.MaxKinds {
		return 0, fault.TooLarge("%s: there are more than %d kinds of load", where, vrp.MaxKinds)
	}
	t.kinds = append(t.kinds, kind)
	return len(t.kinds) - 1, nil
}

func (t *task) demandColumn(kind string) *Column {
	usual, _ := t.in.find(heading.Demand(kind))
	return cmp.Or(t.in.Column(kind), usual)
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
			if demand, err = t.in.amountIn(column, row, "demand"); err != nil {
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
	return loads, nil
}

func inLoadSteps(amount float64) vrp.Load { return limitInSteps(amount * loadSteps) }
func inLoadUnits(load vrp.Load) float64   { return float64(load) / loadSteps }

// ofKind names a kind of load in a message, if there are several.
func (t *task) ofKind(kind int) string {
	if len(t.kinds) < 2 {
		return ""
	}
	return " (" + t.kinds[kind].name + ")"
}
