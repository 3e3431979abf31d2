package source

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// xlsxRow has what excelize's stream of rows does not tell of its cells. To ask excelize for that would load the
// sheet with all its empty cells, which a small file can have by the billion.
type xlsxRow struct {
	Number int `xml:"r,attr"`
	Cells  []struct {
		Name    string    `xml:"r,attr"`
		Type    string    `xml:"t,attr"`
		Style   int       `xml:"s,attr"`
		Formula *struct{} `xml:"f"`
		Value   string    `xml:"v"`
	} `xml:"c"`
}

// lineBreaks become spaces, so that the lines of messages are the rows of the sheet.
var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// sheetReader joins the values of a sheet with their formats.
type sheetReader struct {
	*workbook
	grid
	values *excelize.Rows
	row    int // that values is at
	memory MemoryGuard
}

// read returns a sheet down to a row.
func (b *workbook) read(sheet string, lastRow int) (grid, error) {
	content, err := b.xmlOf(sheet)
	r := &sheetReader{workbook: b}
	if err == nil {
		r.values, err = b.Rows(sheet)
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	for err == nil && r.row < lastRow {
		var token xml.Token
		token, err = decoder.Token()
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "row":
			var row xlsxRow
			if err = decoder.DecodeElement(&row, &start); err == nil {
				err = r.addRow(row)
			}
		case "mergeCell":
			err = r.fillDown(Attribute(&start, "ref"))
		}
		err = cmp.Or(err, b.ctx.Err(), r.memory.Check())
	}
	if _, isBroken := errors.AsType[*xml.SyntaxError](err); isBroken {
		return grid{}, fmt.Errorf("the workbook is damaged after row %d", r.row)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r.grid, err
}

func (r *sheetReader) addRow(row xlsxRow) error {
	number := cmp.Or(row.Number, r.row+1)
	if number <= r.row || number > excelize.TotalRows {
		return fmt.Errorf("the workbook is damaged: row %d follows row %d", number, r.row)
	}
	for ; r.row < number; r.row++ {
		r.values.Next()
	}
	cells, err := r.values.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return err
	}
	column := 0
	for _, cell := range row.Cells {
		column++
		if cell.Name != "" {
			column, _, _ = excelize.CellNameToCoordinates(cell.Name) // Columns has checked it
		}
		if cell.Formula != nil && r.uncalculated == nil && r.isNoResult(cell.Value, cell.Type) {
			r.uncalculated = AtLine(number, "the formula in cell %s has not been calculated; "+
				"recalculate the workbook in a spreadsheet program, and save it", cell.Name)
		}
		if cmp.Or(cell.Type, "n") == "n" && column >= 1 && column <= len(cells) {
			cells[column-1] = r.formatOf(cell.Style).spell(cells[column-1])
		}
	}
	for at, cell := range cells {
		cells[at] = lineBreaks.Replace(cell)
		r.memory.Used += uint64(len(cell)) + BytesForText
	}
	if filled := Trim(cells); filled > 0 {
		r.rows = Push(r.rows, gridRow{number: number, cells: cells[:filled]})
	}
	return nil
}

// isNoResult reports whether a formula's value is what a library leaves that does not calculate: nothing, or 0
// and the demand to calculate when the file is opened.
func (b *workbook) isNoResult(value, kind string) bool {
	calculation := b.WorkBook.CalcPr
	isDemanded := calculation != nil && calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	return value == "" && kind != "str" || value == "0" && isDemanded
}

// fillDown gives the value of merged cells, such as A2:A5, to each of their rows that has other values.
func (r *sheetReader) fillDown(merged string) error {
	first, last, _ := strings.Cut(merged, ":")
	column, top, errFirst := excelize.CellNameToCoordinates(first)
	_, bottom, errLast := excelize.CellNameToCoordinates(cmp.Or(last, first))
	if err := cmp.Or(errFirst, errLast); err != nil {
		return err
	}
	at, found := slices.BinarySearchFunc(r.rows, top, func(row gridRow, number int) int {
		return cmp.Compare(row.number, number)
	})
	if !found || column > len(r.rows[at].cells) || r.rows[at].cells[column-1] == "" {
		return nil
	}
	value := r.rows[at].cells[column-1]
	for at++; at < len(r.rows) && r.rows[at].number <= bottom; at++ {
		lacking := max(column-len(r.rows[at].cells), 0)
		r.memory.Used += BytesForText * uint64(lacking)
		if err := r.memory.Check(); err != nil {
			return err
		}
		r.rows[at].cells = append(r.rows[at].cells, make([]string, lacking)...)
		r.rows[at].cells[column-1] = value
	}
	return nil
}
