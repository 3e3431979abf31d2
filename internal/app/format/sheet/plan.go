package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"geotour/geo"
	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

// ReadPlan reads a row for each visit, in any order.
func ReadPlan(b *gather.Plan, s *source.File) error {
	columns := func(h source.Header) []int {
		return []int{h.Usual("vehicle", "route"), h.Usual("order"), h.Usual("id")}
	}
	isHeader := func(h source.Header) bool { return slices.Min(columns(h)) >= 0 }
	table, err := openSheet(s, isHeader)
	if err != nil {
		return err
	}
	if !isHeader(table.header) {
		return fmt.Errorf("%w; a CSV plan has the columns vehicle, order and id", gather.ErrNoPlan)
	}
	at := columns(table.header)
	b.ListsReturns = min(table.header.Usual("leg"), table.header.Usual("distance"), table.header.Usual("unit")) >= 0
	refuel := table.header.Usual("refuel")
	isLanding := func(row []string) bool {
		return refuel >= 0 && refuel < len(row) && !source.IsNull(row[refuel]) && row[refuel] != "0"
	}
	var visits []gather.Visit
	for row, err := range table.rows(1 + slices.Max(at)) {
		if err != nil {
			return err
		}
		if source.IsNull(row[at[0]]) || source.IsNull(row[at[1]]) && isLanding(row) { // unserved, or no stop
			continue
		}
		v, err := b.VisitOf(row[at[0]], row[at[1]], row[at[2]])
		if err != nil {
			return table.errorf("%w", err)
		}
		visits = append(visits, v)
	}
	b.AddVisits(visits)
	return nil
}

// WritePlan writes a row for each visit, with each route's start, end and landings, and then the unserved stops.
func WritePlan(w io.Writer, r *solve.Result) error {
	in, out, named := r.Input, csv.NewWriter(w), render.HasVehicleNames(r)
	names := source.Header{"vehicle", "order", "id", "lon", "lat", "leg", "distance", "unit", "unserved"}
	if r.Metric == geo.Plane {
		names[3], names[4] = "x", "y"
	}
	if named {
		names = append(names, "vehicle_name")
	}
	names = append(names, render.DetailNames(r)...)
	own, cells := render.AttributesOf(in, names, spreadsheetText), make([]string, len(names))
	for _, column := range own {
		names = append(names, column.Name)
	}
	// write completes the cells and writes them.
	write := func(in *solve.Input, row int) error {
		if cells[2], cells[7] = spreadsheetText(in.ID(row)), string(r.Unit); render.HasPosition(in, row) {
			cells[3], cells[4] = source.FormatNumber(in.Points[row][0]), source.FormatNumber(in.Points[row][1])
		}
		all := slices.Grow(cells, len(own))
		for _, column := range own {
			if all = append(all, ""); in == r.Input {
				all[len(all)-1] = spreadsheetText(source.CellText(&column, row))
			}
		}
		cells = all[:len(cells)]
		defer clear(cells)
		return out.Write(all)
	}
	if err := out.Write(names); err != nil {
		return err
	}
	for _, route := range r.Routes {
		for v := range r.Path(route) {
			cells[0], cells[1], cells[5], cells[6] = strconv.Itoa(route.Vehicle), strconv.Itoa(v.Order), render.LengthText(v.Leg), render.LengthText(v.Distance)
			if v.IsLanding {
				cells[1] = ""
			}
			rest := cells[9:]
			if named {
				rest[0], rest = spreadsheetText(route.Name), rest[1:]
			}
			for k, details := 0, render.VisitDetails(r, v); k < len(rest); k++ {
				rest[k] = fmt.Sprint(details[2*k+1])
			}
			if err := write(r.Source(v), v.Row); err != nil {
				return err
			}
		}
	}
	for _, left := range r.Unserved {
		cells[8] = left.Reason
		if err := write(in, left.Row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
