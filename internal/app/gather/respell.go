package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/app/source"
	"geotour/internal/fault"
	"geotour/vrp/column"
	"geotour/vrp/solve"
)

// Respell reads the numbers in the text columns of stops in memory, and of their tables, as those of a file.
// It replaces the columns, and changes none.
func Respell(in *solve.Input, options solve.Options) error {
	respell := func(table *solve.Input, columns func(*solve.Input, solve.Options) []*solve.Column) error {
		if table == nil {
			return nil
		}
		table.Columns = slices.Clone(table.Columns)
		found := columns(table, options)
		for _, c := range found {
			c.Text = slices.Clone(c.Text)
		}
		return new(Stops).Respell(table, found)
	}
	if err := respell(in, StopNumbers); err != nil {
		return fault.Input("%w", err)
	}
	return cmp.Or(InTable("fleet", respell(in.Fleet, FleetNumbers)),
		InTable("shipments", respell(in.Shipments, ShipmentNumbers)),
		InTable("refuel", respell(in.Refuel, func(fields *solve.Input, o solve.Options) []*solve.Column {
			return FieldNumbers(fields, in.Fleet, o)
		})))
}

// Respell writes the numbers in some columns as solve reads them. It leaves other text, such as times, alone.
func (b *Stops) Respell(in *solve.Input, columns []*solve.Column) error {
	var (
		c   *solve.Column
		row int
	)
	b.Numbers.Locate = func(err error) error {
		if in.RowName == nil {
			return fmt.Errorf("row %d: column %q: %w", row+1, c.Name, err)
		}
		return fmt.Errorf("%s: column %q: %w", in.RowName(row), c.Name, err)
	}
	for _, c = range columns {
		for row = range c.Text {
			plain, err := source.PlainAmount(&b.Numbers, c.Text[row])
			if err == nil {
				c.Text[row] = plain
			} else if errors.Is(err, source.ErrTwoReadings) {
				return b.Numbers.Locate(err)
			}
		}
	}
	return b.Numbers.Settle()
}

// numberColumns gathers the columns of a table in which a job may look for numbers.
type numberColumns struct {
	in    *solve.Input
	names []string // blank for those that are set aside
	found []*solve.Column
}

func numbersIn(in *solve.Input, table string, options solve.Options) *numberColumns {
	n := &numberColumns{in: in, names: make([]string, len(in.Columns))}
	for k, c := range in.Columns {
		if !options.Ignores(table, c.Name) {
			n.names[k] = c.Name
		}
	}
	return n
}

func (n *numberColumns) addAll(fits func(name string) bool) {
	for k, name := range n.names {
		if name != "" && fits(name) {
			n.add(&n.in.Columns[k])
		}
	}
}

// add passes over nil, as the job reports an absent column.
func (n *numberColumns) add(c *solve.Column) {
	if c != nil && !slices.Contains(n.found, c) {
		n.found = append(n.found, c)
	}
}

// headed returns the one that an option names, or else the one with the heading, or nil.
func (n *numberColumns) headed(h column.Heading, name string) *solve.Column {
	if name != "" {
		return n.in.Column(name)
	}
	if at, _ := h.Find(n.names); at >= 0 {
		return &n.in.Columns[at]
	}
	return nil
}

// addKind adds the columns that may hold the demands for a kind of load.
func (n *numberColumns) addKind(kind string) {
	n.addAll(func(name string) bool { return column.Demand(kind).Fits(name) || column.IsOfKind(name, kind) })
}

// FleetNumbers returns the limits, prices and times of a fleet.
func FleetNumbers(fleet *solve.Input, options solve.Options) []*solve.Column {
	n := numbersIn(fleet, "fleet", options)
	for _, h := range column.FleetNumbers {
		n.add(n.headed(h, ""))
	}
	n.addAll(isCapacity)
	return n.found
}

func isCapacity(header string) bool {
	_, found := column.CapacityKind(header)
	return found || column.MayBeLoad(header)
}

// ShipmentNumbers returns their loads, times and priorities.
func ShipmentNumbers(shipments *solve.Input, options solve.Options) []*solve.Column {
	n := numbersIn(shipments, "shipments", options)
	for _, h := range column.ShipmentNumbers {
		n.add(n.headed(h, ""))
	}
	n.addAll(func(name string) bool {
		return column.MayBeLoad(name) && !column.From.Fits(name) && !column.To.Fits(name)
	})
	return n.found
}

// addRequired adds the columns that the conditions of a fleet, which may be nil, or of the option compare in size.
func (n *numberColumns) addRequired(fleet *solve.Input, options solve.Options) {
	lists := []string{options.Requires}
	if c := cmp.Or(fleet, &solve.Input{}).ColumnUnder(column.Requires); c != nil {
		lists = append(lists, c.Text...)
	}
	for _, item := range column.Items(strings.Join(lists, ";")) {
		if at := strings.IndexAny(item, "<>≤≥"); at > 0 {
			n.add(n.in.Column(strings.Trim(item[:at], ` "'`)))
		}
	}
}

// FieldNumbers returns the times on the ground of refuelling fields, and what a fleet requires of them.
func FieldNumbers(fields, fleet *solve.Input, options solve.Options) []*solve.Column {
	n := numbersIn(fields, "refuel", options)
	n.add(n.headed(column.Landing, ""))
	n.addRequired(fleet, options)
	return n.found
}

// StopNumbers returns the demands, priorities and times that a job with these options and the input's fleet may read.
func StopNumbers(in *solve.Input, options solve.Options) []*solve.Column {
	n, hasCapacity := numbersIn(in, "stops", options), options.Capacity > 0
	for _, c := range options.Capacities {
		n.addKind(c.Kind)
	}
	for _, c := range cmp.Or(in.Fleet, &solve.Input{}).Columns {
		if kind, _ := column.CapacityKind(c.Name); isCapacity(c.Name) {
			hasCapacity = true
			n.addKind(cmp.Or(kind, c.Name))
		}
	}
	if options.DemandField != "" {
		n.add(in.Column(options.DemandField))
	} else if hasCapacity {
		n.addAll(column.IsDemand)
		n.addAll(column.IsDelivery)
	}
	if hasCapacity || options.Capacities != nil || options.Backhaul {
		n.addAll(column.IsPickup)
	}
	n.add(n.headed(column.Heading{}, options.PickupField))
	n.add(n.headed(column.Priority, options.PriorityField))
	n.add(n.headed(column.Prize, options.PrizeField))
	n.addRequired(in.Fleet, options)
	if options.Speed > 0 || options.Roads+options.Costs != "" || in.Fleet != nil || in.Table != nil || in.Roads != nil {
		n.add(n.headed(column.Service, options.ServiceField))
		n.add(n.headed(column.Window, options.WindowField))
		n.add(n.headed(column.Opens, options.WindowStartField))
		n.add(n.headed(column.Closes, options.WindowEndField))
		n.add(n.headed(column.Release, options.ReleaseField))
		n.addAll(column.IsLaterWindow)
	}
	return n.found
}

// InTable names the table in an error, which is bad input unless it has a kind already.
func InTable(name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, fault.ErrTooLarge) {
		return err
	}
	return fault.Input("%s: %w", name, err)
}
