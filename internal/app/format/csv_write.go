package format

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"geotour/geo"
	"geotour/vrp/solve"
)

// writeCSV writes a row for each visit, with each route's start, end and landings, and then the unserved stops.
func writeCSV(w io.Writer, r *solve.Result) error {
	in, out, named := r.Input, csv.NewWriter(w), hasVehicleNames(r)
	names := header{"vehicle", "order", "id", "lon", "lat", "leg", "distance", "unit", "unserved"}
	if r.Metric == geo.Plane {
		names[3], names[4] = "x", "y"
	}
	if named {
		names = append(names, "vehicle_name")
	}
	names = append(names, detailNames(r)...)
	own, cells := attributesOf(in, names, spreadsheetText), make([]string, len(names))
	for _, column := range own {
		names = append(names, column.Name)
	}
	// write completes the cells and writes them.
	write := func(in *solve.Input, row int) error {
		if cells[2], cells[7] = spreadsheetText(in.ID(row)), string(r.Unit); hasPosition(in, row) {
			cells[3], cells[4] = formatNumber(in.Points[row][0]), formatNumber(in.Points[row][1])
		}
		all := slices.Grow(cells, len(own))
		for _, column := range own {
			if all = append(all, ""); in == r.Input {
				all[len(all)-1] = spreadsheetText(cellOf(column, row))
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
			cells[0], cells[1], cells[5], cells[6] = strconv.Itoa(route.Vehicle), strconv.Itoa(v.Order), lengthText(v.Leg), lengthText(v.Distance)
			if v.IsLanding {
				cells[1] = ""
			}
			rest := cells[9:]
			if named {
				rest[0], rest = spreadsheetText(route.Name), rest[1:]
			}
			for k, details := 0, visitDetails(r, v); k < len(rest); k++ {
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
