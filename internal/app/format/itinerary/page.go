// Package itinerary writes a plan for the crew: as a page that prints a sheet for each vehicle and day, or as a
// workbook.
package itinerary

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"geotour/vrp/result"
	"geotour/vrp/solve"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("").Parse(pageSource))

// overview is the first sheet.
type overview struct {
	Version, Totals string
	HasDays, Timed  bool
	Unit            string
	Sheets          []sheet
	Broken          []string
	Unserved        []unserved
}

// sheet is the head of a vehicle's day.
type sheet struct {
	Number                    int
	Vehicle, Day              string
	Stops, Length, Start, End string
	Totals                    string
	Headings                  []cell
}

type unserved struct{ ID, Name, Reason string }

type row struct {
	Class  string
	Cells  []cell
	Broken string
}

type cell struct {
	Text     string
	IsNumber bool
}

// pageWriter does no more work after an error.
type pageWriter struct {
	w   io.Writer
	err error
}

func (p *pageWriter) write(part string, data any) {
	if p.err == nil {
		p.err = pageTemplate.ExecuteTemplate(p.w, part, data)
	}
}

// WritePage writes HTML that needs no network and no script, a row at a time.
func WritePage(w io.Writer, r *solve.Result) error {
	table, days, out := r.ItineraryTable(), r.Days(), &pageWriter{w: w}
	columns := columnsOf(r, slices.Contains(table.Names(), "name"))
	first := newOverview(r, table, days)
	out.write("overview", first)
	at := -1
	for e := range table.Rows {
		if e.Route == nil || out.err != nil {
			break
		}
		if at < 0 || e.Route != days[at].Route || e.Day != days[at].Number {
			if at++; at > 0 {
				out.write("sheet end", nil)
			}
			head := first.Sheets[at]
			for _, c := range columns {
				head.Headings = append(head.Headings, cell{Text: c.heading, IsNumber: c.isNumber})
			}
			out.write("sheet", head)
		}
		line := row{Class: classOf(e), Broken: e.Broken()}
		for _, c := range columns {
			line.Cells = append(line.Cells, cell{Text: c.spell(e, &days[at]), IsNumber: c.isNumber})
		}
		out.write("row", line)
	}
	if at >= 0 {
		out.write("sheet end", nil)
	}
	out.write("end", nil)
	return out.err
}

func classOf(e *result.Entry) string {
	if e.IsServed() {
		return "stop"
	}
	return "other"
}

func newOverview(r *solve.Result, table *result.Table, days []result.Day) *overview {
	o := &overview{Version: solve.Version, HasDays: r.HasDays, Timed: r.Clock != nil, Unit: string(r.Unit)}
	if r.Verdict != nil {
		o.Broken = r.Verdict.Broken
	}
	stops := 0
	for k := range days {
		day := &days[k]
		stops += day.Stops
		s := sheet{
			Number: k + 1, Vehicle: vehicleOf(day.Route), Day: dayOf(r, day), Stops: amount(float64(day.Stops)),
			Length: length(day.Length), Start: timeOf(r, day, day.Start), End: timeOf(r, day, day.End),
		}
		if s.Totals = counted(day.Stops, "stop") + andLength(r, day.Length); s.Start != "" {
			s.Totals += ", " + s.Start + " to " + s.End + timeUnit(r, " min")
		}
		o.Sheets = append(o.Sheets, s)
	}
	o.Totals = counted(stops, "stop") + " on " + counted(len(r.Routes), "route") + andLength(r, r.Length)
	for e := range table.Rows {
		if e.Route == nil {
			o.Unserved = append(o.Unserved, unserved{ID: e.ID(), Name: e.Name, Reason: e.Reason})
		}
	}
	return o
}
