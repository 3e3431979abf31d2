package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"slices"

	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// ReadPlan reads a row for each visit, in any order.
func ReadPlan(b *gather.Plan, s *source.File) error {
	columns := func(h source.Header) []int {
		return []int{h.Usual("vehicle", "route"), h.Usual("order"), h.Usual("id")}
	}
	isHeader := func(h source.Header) bool { return slices.Min(columns(h)) >= 0 || gather.IsLayer(h) }
	table, err := openSheet(s, isHeader)
	if err != nil {
		return err
	}
	if !isHeader(table.header) {
		return fmt.Errorf("%w; a CSV plan has the columns vehicle, order and id", gather.ErrNoPlan)
	}
	if gather.IsLayer(table.header) {
		layer, err := b.LayerInFile(table.header)
		if err != nil {
			return err
		}
		return readLayer(layer, table.rows(0), table.errorf)
	}
	at := columns(table.header)
	b.ListsReturns = min(table.header.Usual("leg"), table.header.Usual("distance"), table.header.Usual("unit")) >= 0
	refuel, role, shipment := table.header.Usual("refuel"), table.header.Usual("role"), table.header.Usual("shipment")
	isBetween := func(row []string) bool {
		isLanding := !source.IsNull(cellAt(row, refuel)) && row[refuel] != "0"
		return isLanding || result.Role(cellAt(row, role)).IsBetween()
	}
	var visits []gather.Visit
	for row, err := range table.rows(1 + slices.Max(at)) {
		if err != nil {
			return err
		}
		if source.IsNull(row[at[0]]) || source.IsNull(row[at[1]]) && isBetween(row) { // unserved, or no stop
			continue
		}
		v, err := b.VisitOf(row[at[0]], row[at[1]], row[at[2]], cellAt(row, shipment))
		if err != nil {
			return table.errorf("%w", err)
		}
		visits = append(visits, v)
	}
	b.AddVisits(visits)
	return nil
}

func readLayer(layer *gather.Layer, rows iter.Seq2[[]string, error], errorf func(string, ...any) error) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		if err := layer.Add(row); err != nil {
			return errorf("%w", err)
		}
	}
	layer.Finish()
	return nil
}

// cellAt returns "" for a column that a row lacks.
func cellAt(row []string, at int) string {
	if at < 0 || at >= len(row) {
		return ""
	}
	return row[at]
}

// WritePlan writes a row for each visit, with each route's start, end, landings and pauses,
// and then the unserved stops.
func WritePlan(w io.Writer, r *solve.Result) error {
	table, out := r.VisitTable(result.CSV), csv.NewWriter(w)
	table.Columns = append(table.Columns, render.Attributes(r.Input, table.Names(), spreadsheetText)...)
	cells := table.Names()
	if err := out.Write(cells); err != nil {
		return err
	}
	for e := range table.Rows {
		for k := range cells {
			c := &table.Columns[k]
			cells[k] = c.Spell(e)
			if c.Type == result.Text {
				cells[k] = spreadsheetText(cells[k])
			}
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
