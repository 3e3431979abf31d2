package itinerary

import (
	"cmp"
	"errors"
	"io"
	"math"
	"time"

	"github.com/xuri/excelize/v2"

	"geotour/internal/fault"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

const sheetName = "Itinerary"

// widths are those of the columns with longer cells than their names, in characters.
var widths = map[string]float64{"name": 34, "vehicle_name": 16, "unserved": 60, "broken": 60}

const usualWidth, dateWidth = 11, 17

// workbook is a file with one sheet, and the styles of its cells.
type workbook struct {
	file                 *excelize.File
	clock                *result.Clock
	bold, time, distance int
}

// WriteWorkbook writes the result's ItineraryTable as one sheet. Text stays text, and times are the spreadsheet's own.
func WriteWorkbook(w io.Writer, r *solve.Result) (err error) {
	table := r.ItineraryTable()
	if table.Len >= excelize.TotalRows {
		return fault.TooLarge("the itinerary has %d rows, and a sheet holds %d; write a .csv file",
			table.Len, excelize.TotalRows-1)
	}
	b := &workbook{file: excelize.NewFile(), clock: r.Clock}
	defer func() { err = errors.Join(err, b.file.Close()) }()
	out, err := b.begin(table)
	if err != nil {
		return err
	}
	cells, line := make([]any, len(table.Columns)), 1
	for e := range table.Rows {
		for k := range cells {
			cells[k] = b.cellOf(&table.Columns[k], e)
		}
		line++
		first, _ := excelize.CoordinatesToCellName(1, line) // it is within the sheet
		if err := out.SetRow(first, cells); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return b.file.Write(w)
}

// begin writes the header, which stays in view.
func (b *workbook) begin(table *result.Table) (*excelize.StreamWriter, error) {
	timeFormat, timeWidth := "0.0", float64(usualWidth)
	if b.clock != nil && b.clock.Style == result.DateTimes {
		timeFormat, timeWidth = "yyyy-mm-dd hh:mm", dateWidth
	} else if b.clock != nil && b.clock.Style == result.ClockTimes {
		timeFormat = "hh:mm"
	}
	var errBold, errTime, errDistance error
	b.bold, errBold = b.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	b.time, errTime = b.file.NewStyle(&excelize.Style{CustomNumFmt: &timeFormat})
	b.distance, errDistance = b.file.NewStyle(&excelize.Style{CustomNumFmt: new("0.0")})
	if err := cmp.Or(errBold, errTime, errDistance, b.file.SetSheetName("Sheet1", sheetName)); err != nil {
		return nil, err
	}
	out, err := b.file.NewStreamWriter(sheetName)
	if err != nil {
		return nil, err
	}
	header := make([]any, len(table.Columns))
	for k, c := range table.Columns {
		width := cmp.Or(widths[c.Name], usualWidth)
		if c.Type == result.Time {
			width = timeWidth
		}
		header[k], err = excelize.Cell{StyleID: b.bold, Value: c.Name}, cmp.Or(err, out.SetColWidth(k+1, k+1, width))
	}
	panes := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return out, cmp.Or(err, out.SetPanes(panes), out.SetRow("A1", header))
}

// cellOf returns nil for a blank.
func (b *workbook) cellOf(c *result.Column, e *result.Entry) any {
	if c.Text != nil {
		if text := c.Text(e); text != "" {
			return text
		}
		return nil
	}
	switch value := c.Number(e); {
	case math.IsNaN(value):
		return nil
	case c.Type == result.Time:
		return excelize.Cell{StyleID: b.time, Value: b.serial(value)}
	case c.Name == "leg" || c.Name == "distance" || c.Name == "wait":
		return excelize.Cell{StyleID: b.distance, Value: value}
	default:
		return math.Round(value*1e6) / 1e6
	}
}

// serial returns a time as a spreadsheet counts: in days, and a date from the end of 1899 by the clock's own zone.
func (b *workbook) serial(minutes float64) float64 {
	const secondsInDay = 60 * minutesInDay
	switch b.clock.Style {
	case result.ClockTimes:
		return math.Round(minutes*60) / secondsInDay
	case result.DateTimes:
		moment := b.clock.Time(minutes)
		_, offset := moment.Zone()
		epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
		return float64(moment.Unix()+int64(offset)-epoch.Unix()) / secondsInDay
	default:
		return minutes
	}
}
