package source

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"geotour/internal/fault"
	"geotour/internal/memory"
)

// workbookGrowth bounds the memory that a byte of a workbook's XML takes, once its strings and styles are parsed.
const workbookGrowth = 6

var sheetPath = regexp.MustCompile(`(?is)^(.*\.xl[st][xm])#(.+)$`)

// workbook is an Excel file. A source yields one of its sheets as CSV, with a line for each row.
type workbook struct {
	*excelize.File
	ctx     context.Context
	sheets  []string // those that may be the table: the one that is named, or else all that are not hidden
	formats map[int]cellFormat
}

func isWorkbook(members []*zip.File) bool {
	return slices.ContainsFunc(members, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" })
}

// openWorkbook returns no rows yet, as only the reader of a table can tell which sheet has it.
func (s *File) openWorkbook(members []*zip.File, size int64) (io.Reader, error) {
	limit, unpacked := max(uint64(spareBytes), maxPacking*uint64(size)), uint64(0)
	for _, member := range members {
		if unpacked += min(member.UncompressedSize64, limit+1); unpacked > limit {
			return nil, fault.TooLarge("the workbook unpacks to over %d times its size, which is the limit; "+
				"if that is right, save the sheet as CSV", maxPacking)
		}
	}
	if err := memory.Check("the workbook", uint64(size)+workbookGrowth*unpacked); err != nil {
		return nil, err
	}
	// With both limits alike, nothing goes to temporary files.
	options := excelize.Options{UnzipSizeLimit: int64(limit), UnzipXMLSizeLimit: int64(limit)}
	file, err := excelize.OpenReader(io.NewSectionReader(s.file, 0, size), options)
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	s.book = &workbook{File: file, ctx: s.Context, formats: map[int]cellFormat{}}
	for _, name := range file.GetSheetList() {
		isVisible, _ := file.GetSheetVisible(name) // false for a name that no sheet may have
		if strings.EqualFold(name, s.sheetName) || s.sheetName == "" && isVisible {
			s.book.sheets = append(s.book.sheets, name)
		}
	}
	if s.book.sheets == nil {
		return nil, fmt.Errorf("there is no sheet %s; there are %s", Quote(s.sheetName), Header(file.GetSheetList()))
	}
	top, err := s.book.topOf(s.book.sheets[0])
	return bytes.NewReader(top), err
}

// TurnToSheet makes a workbook yield the one sheet whose top fits. If there is none, that is the first with any
// rows, so that the caller can say what it lacks.
func (s *File) TurnToSheet(judge func(top []byte) (isFilled, fits bool)) error {
	if s.book == nil {
		return nil
	}
	var fitting, filled Header
	for _, name := range s.book.sheets {
		top, err := s.book.topOf(name)
		if err != nil {
			return err
		}
		if isFilled, fits := judge(top); isFilled && fits {
			fitting = append(fitting, name)
		} else if isFilled {
			filled = append(filled, name)
		}
	}
	if len(fitting) > 1 {
		return fmt.Errorf("the sheets %s could each be the table; name one, as in %s#%s",
			fitting, s.file.Name(), fitting[0])
	}
	s.sheetName = slices.Concat(fitting, filled, s.book.sheets)[0]
	grid, err := s.book.read(s.sheetName, math.MaxInt)
	if err = cmp.Or(err, grid.uncalculated); err != nil {
		return err
	}
	s.Earned = func() int { return maxFile } // openWorkbook has applied the limit
	s.yield(grid.asCSV())
	return s.asText()
}

// topOf returns as CSV the rows among which a header is looked for. It is never empty.
func (b *workbook) topOf(sheet string) ([]byte, error) {
	grid, err := b.read(sheet, MaxTitleLines+1)
	if err != nil {
		return nil, fmt.Errorf("sheet %s: %w", Quote(sheet), err)
	}
	top, err := io.ReadAll(io.LimitReader(grid.asCSV(), headSize))
	return append(top, ",\n"...), err
}

// xmlOf returns a sheet's part of the archive.
func (b *workbook) xmlOf(sheet string) ([]byte, error) {
	part := func(name string) []byte {
		stored, _ := b.Pkg.Load(name)
		content, _ := stored.([]byte) // none is no XML
		return content
	}
	var relations struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &relations); err != nil {
		return nil, err
	}
	id := b.WorkBook.Sheets.Sheet[slices.Index(b.GetSheetList(), sheet)].ID
	for _, relation := range relations.All {
		if name, isAbsolute := strings.CutPrefix(relation.Target, "/"); relation.ID == id && isAbsolute {
			return part(name), nil
		} else if relation.ID == id {
			return part(path.Join("xl", name)), nil
		}
	}
	return nil, io.ErrUnexpectedEOF
}

// grid is the rows of a sheet that have values.
type grid struct {
	rows []gridRow
	// uncalculated is the error for the first formula without a result.
	uncalculated error
}

type gridRow struct {
	number int // from 1
	cells  []string
}

// asCSV gives all rows one width, and leaves out empty columns on the left.
func (g *grid) asCSV() io.Reader {
	left, width := math.MaxInt, 0
	for _, row := range g.rows {
		left = min(left, slices.IndexFunc(row.cells, func(cell string) bool { return cell != "" }))
		width = max(width, len(row.cells))
	}
	var text bytes.Buffer
	writer, rest, line, padded := csv.NewWriter(&text), g.rows, 1, make([]string, width)
	return readerFunc(func(p []byte) (int, error) {
		for ; text.Len() < len(p) && len(rest) > 0; rest = rest[1:] {
			text.WriteString(strings.Repeat("\n", rest[0].number-line))
			clear(padded[copy(padded, rest[0].cells):])
			_ = writer.WriteAll([][]string{padded[left:]}) // a Buffer takes anything
			line = rest[0].number + 1
		}
		return text.Read(p)
	})
}

// MaxTitleLines is how far down a header is looked for.
const MaxTitleLines = 100

// Trim takes the spaces off each cell, and returns the number of cells up to the last with text.
func Trim(row []string) (filled int) {
	for at, cell := range row {
		if row[at] = strings.TrimSpace(cell); row[at] != "" {
			filled = at + 1
		}
	}
	return filled
}
