package formats

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"geotour/geo"
	"geotour/vrp/solve"
)

// writeCSV writes a row for each visit, the depot at both ends of each route, and then the unserved stops.
func writeCSV(w io.Writer, r *solve.Result) error {
	in, out := r.Input, csv.NewWriter(w)
	names := header{"vehicle", "order", "id", "lon", "lat", "leg", "distance", "unit", "unserved"}
	if r.Metric == geo.Plane {
		names[3], names[4] = "x", "y"
	}
	attributes := slices.DeleteFunc(slices.Clone(in.Columns), func(c solve.Column) bool {
		return fold(c.Name) == "id" && slices.Equal(c.Text, in.IDs)
	})
	for _, column := range attributes {
		names = append(names, names.unused(spreadsheetText(column.Name)))
	}
	cells := make([]string, 0, len(names))
	write := func(row int, vehicle, order, leg, distance, reason string) error {
		x, y := "", ""
		if hasPosition(in, row) {
			x, y = formatNumber(in.Points[row][0]), formatNumber(in.Points[row][1])
		}
		cells = append(cells[:0], vehicle, order, spreadsheetText(in.ID(row)), x, y, leg, distance, string(r.Unit), reason)
		for _, column := range attributes {
			cells = append(cells, cellOf(column, row))
		}
		return out.Write(cells)
	}
	if err := out.Write(names); err != nil {
		return err
	}
	for _, route := range r.Routes {
		legs, distance := append([]float64{0}, route.Legs...), 0.0
		for order, row := range visits(route) {
			if distance += legs[order]; order == len(route.Legs) {
				distance = route.Length
			}
			if err := write(row, strconv.Itoa(route.Vehicle), strconv.Itoa(order), lengthText(legs[order]), lengthText(distance), ""); err != nil {
				return err
			}
		}
	}
	for _, left := range r.Unserved {
		if err := write(left.Row, "", "", "", "", left.Reason); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func cellOf(column solve.Column, row int) string {
	switch {
	case row < len(column.Text):
		return spreadsheetText(column.Text[row])
	case math.IsNaN(column.Numbers[row]):
		return ""
	}
	return formatNumber(column.Numbers[row])
}

// unused returns the name, with a number after it if the header has it already.
func (h header) unused(name string) string {
	free := name
	for n := 2; h.named(free) >= 0; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}
