package formats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"geotour/internal/heading"
	"geotour/vrp/solve"
)

// respell writes the numbers in some columns as solve reads them. It leaves other text, such as times, alone.
func (b *stops) respell(in *solve.Input, columns []*solve.Column) error {
	for _, c := range columns {
		for row, text := range c.Text {
			plain, err := plainAmount(&b.numbers, text)
			if err == nil {
				c.Text[row] = plain
			} else if errors.Is(err, errTwoReadings) {
				return fmt.Errorf("%s: column %q: %w", in.RowName(row), c.Name, err)
			}
		}
	}
	return nil
}

// numberColumns gathers the columns of a table in which a job may look for numbers.
type numberColumns struct {
	in    *solve.Input
	names []string
	found []*solve.Column
}

func numbersIn(in *solve.Input) *numberColumns {
	n := &numberColumns{in: in}
	for _, c := range in.Columns {
		n.names = append(n.names, c.Name)
	}
	return n
}

// add passes over nil, as the job reports an absent column.
func (n *numberColumns) add(c *solve.Column) {
	if c != nil && !slices.Contains(n.found, c) {
		n.found = append(n.found, c)
	}
}

// column returns the one that an option names, or else the one with the heading, or nil.
func (n *numberColumns) column(h heading.Heading, name string) *solve.Column {
	if name != "" {
		return n.in.Column(name)
	}
	if at, _ := h.Find(n.names); at >= 0 {
		return &n.in.Columns[at]
	}
	return nil
}

func (n *numberColumns) demand(kind string) *solve.Column {
	return cmp.Or(n.in.Column(kind), n.column(heading.Demand(kind), ""))
}

func fleetNumbers(fleet *solve.Input) []*solve.Column {
	n := numbersIn(fleet)
	for _, h := range heading.FleetNumbers {
		n.add(n.column(h, ""))
	}
	for k, name := range n.names {
		if _, isCapacity := heading.CapacityKind(name); isCapacity {
			n.add(&fleet.Columns[k])
		}
	}
	return n.found
}

// stopNumbers returns the demands, priorities and times that a job with these options and the input's fleet may read.
func stopNumbers(in *solve.Input, options solve.Options) []*solve.Column {
	n := numbersIn(in)
	for _, c := range options.Capacities {
		n.add(n.demand(c.Kind))
	}
	for _, c := range cmp.Or(in.Fleet, &solve.Input{}).Columns {
		if kind, isCapacity := heading.CapacityKind(c.Name); isCapacity {
			named := in.Column(cmp.Or(options.DemandField, "demand"))
			if kind != "" {
				named = cmp.Or(n.demand(kind), named)
			}
			n.add(named)
		}
	}
	n.add(n.column(heading.Priority, options.PriorityField))
	if options.Speed > 0 || options.Roads != "" || in.Fleet != nil {
		n.add(n.column(heading.Service, options.ServiceField))
		n.add(n.column(heading.Window, options.WindowField))
		n.add(n.column(heading.Opens, options.WindowStartField))
		n.add(n.column(heading.Closes, options.WindowEndField))
	}
	return n.found
}
