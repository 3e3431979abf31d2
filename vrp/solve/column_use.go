package solve

import (
	"cmp"
	"slices"
)

// IsFleetColumn reports whether a table of vehicles may have a column of that name.
func IsFleetColumn(name string) bool {
	table := &Input{Columns: []Column{{Name: name}}}
	has := func(h heading) bool {
		c, _ := h.find(table)
		return c != nil
	}
	_, isCapacity := capacityKind(name)
	return isCapacity || has(depotHeading) || has(startHeading) || has(endHeading) ||
		slices.ContainsFunc(fleetFields, func(field fleetField) bool { return has(field.heading) })
}

// IsWindowColumn reports whether a column of that name would hold the stops' time windows.
func IsWindowColumn(name string) bool {
	stops := &Input{Columns: []Column{{Name: name}}}
	return slices.ContainsFunc([]heading{windowHeading, opensHeading, closesHeading}, func(h heading) bool {
		c, _ := h.find(stops)
		return c != nil
	})
}

// FleetNumbers returns the columns of a table of vehicles that may hold numbers, for a reader to respell.
func (in *Input) FleetNumbers() (columns []*Column) {
	for _, field := range fleetFields {
		if c, _ := field.find(in); field.option != "" {
			columns = addColumn(columns, c)
		}
	}
	for k := range in.Columns {
		if _, isCapacity := capacityKind(in.Columns[k].Name); isCapacity {
			columns = addColumn(columns, &in.Columns[k])
		}
	}
	return columns
}

// StopNumbers is FleetNumbers for the stops' demands, priorities and times, where a job with these options
// and the input's fleet may read them.
func (in *Input) StopNumbers(options Options) (columns []*Column) {
	t := &task{in: in, Options: options}
	fleet := cmp.Or(in.Fleet, &Input{})
	for _, c := range options.Capacities {
		columns = addColumn(columns, t.demandColumn(c.Kind))
	}
	for _, c := range fleet.Columns {
		if kind, isCapacity := capacityKind(c.Name); isCapacity {
			named := in.Column(cmp.Or(options.DemandField, "demand"))
			if kind != "" {
				named = cmp.Or(t.demandColumn(kind), named)
			}
			columns = addColumn(columns, named)
		}
	}
	pick := func(h heading, name string) {
		c, _, _ := h.pick(in, "", name) // the job reports an absent column
		columns = addColumn(columns, c)
	}
	if pick(priorityHeading, options.PriorityField); options.Speed > 0 || options.Roads != "" || in.Fleet != nil {
		pick(serviceHeading, options.ServiceField)
		pick(windowHeading, options.WindowField)
		pick(opensHeading, options.WindowStartField)
		pick(closesHeading, options.WindowEndField)
	}
	return columns
}

func addColumn(columns []*Column, c *Column) []*Column {
	if c == nil || slices.Contains(columns, c) {
		return columns
	}
	return append(columns, c)
}
