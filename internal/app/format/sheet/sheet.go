// Package sheet reads and writes tables: delimited text, and for reading also workbooks and columns in memory.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"geotour/internal/app/source"
)

const separators = ",;\t| "

// sheet is a table in delimited text, as spreadsheets save it and people type it.
type sheet struct {
	header source.Header
	line   int // of the current row
	source.Numbers

	source  *source.File
	reader  *csv.Reader
	skipped int // lines above the header
}

// openSheet finds the separator and the first row that isHeader accepts. If there is none, it takes the
// first of the widest rows, so that the caller can say what that lacks.
func openSheet(s *source.File, isHeader func(source.Header) bool) (*sheet, error) {
	err := s.TurnToSheet(func(top []byte) (isFilled, fits bool) {
		_, separator, names := findHeader(top, isHeader)
		return len(names) > 0, separator != ' ' && isHeader(names) // words in a cell are no columns
	})
	if err != nil {
		return nil, err
	}
	offset, separator, names := findHeader(s.Head, isHeader)
	t := &sheet{source: s, header: names, skipped: bytes.Count(s.Head[:offset], []byte{'\n'})}
	t.Semicolons, t.Tabs, t.line = separator == ';', separator != ',', t.skipped+1
	if _, err := s.Discard(offset); err != nil {
		return nil, err
	}
	t.reader = newCSVReader(s.Reader, separator)
	return t, nil
}

func findHeader(head []byte, isHeader func(source.Header) bool) (offset int, separator rune, names source.Header) {
	separator = ','
	start, lines := 0, 0
	for line := range bytes.Lines(head) {
		if lines++; lines > source.MaxTitleLines {
			break
		}
		for _, candidate := range separators {
			if len(bytes.TrimSpace(line)) == 0 || candidate != ',' && !bytes.ContainsRune(line, candidate) {
				continue
			}
			reader := newCSVReader(bytes.NewReader(head[start:]), candidate)
			row := nextFilled(reader)
			// A title may name the columns too, in a sentence or right above the header.
			if isHeader(row) && isTableTop(row, nextFilled(reader), candidate, isHeader) {
				return start, candidate, row
			}
			if len(row) > len(names) && candidate != ' ' {
				offset, separator, names = start, candidate, row
			}
		}
		start += len(line)
	}
	return offset, separator, names
}

func isTableTop(row, below source.Header, separator rune, isHeader func(source.Header) bool) bool {
	switch {
	case separator == ' ':
		return len(below) == len(row) && !strings.ContainsAny(strings.Join(row, ""), separators)
	case len(row) == 1:
		return len(below) <= 1 && !strings.ContainsAny(row[0], ";\t|")
	}
	return len(below) <= len(row) || !isHeader(below)
}

// nextFilled returns a copy of the next row that has text, without empty cells at its end; or nil.
func nextFilled(reader *csv.Reader) source.Header {
	for {
		row, err := reader.Read()
		if err != nil {
			return nil
		}
		if row = row[:source.Trim(row)]; len(row) > 0 {
			return slices.Clone(row)
		}
	}
}

func newCSVReader(from io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.LazyQuotes, reader.ReuseRecord = true, true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

// rows yields each row of data, as wide as the header and valid until the next. A row may leave out cells
// at its end if it has the first needed ones. Blank rows, comments and repeats of the header are passed over.
func (t *sheet) rows(needed int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for {
			row, err := t.reader.Read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			t.source.EndRecord()
			t.line, _ = t.reader.FieldPos(0)
			t.line += t.skipped
			if t.source.IsBook() { // cells beside its table are notes, where in CSV they have slipped
				row = row[:min(len(row), len(t.header))]
			}
			filled := source.Trim(row)
			isComment := filled < needed && len(row) != len(t.header) && strings.HasPrefix(row[0], "#")
			if filled == 0 || isComment || slices.Equal(row[:filled], t.header) {
				continue
			}
			if err := t.checkRow(row, filled, needed); err != nil {
				yield(nil, err)
				return
			}
			for len(row) < len(t.header) {
				row = append(row, "")
			}
			if !yield(row[:len(t.header)], nil) {
				return
			}
		}
	}
}

func (t *sheet) checkRow(row []string, filled, needed int) error {
	width := len(t.header)
	switch {
	case slices.ContainsFunc(row, t.swallowedRows):
		return t.errorf("a quote is opened and not closed")
	case filled > width:
		return t.errorf("there are %d cells, but the header has %d; a value with %q in it needs quotes",
			filled, width, t.reader.Comma)
	case len(row) < width && t.source.EndsWithinLine():
		return t.errorf("the file ends after %d of the row's %d cells; is it cut short?", len(row), width)
	case len(row) < needed:
		return t.errorf("the row has %d of the header's %d cells: %s", len(row), width, source.Header(row))
	}
	return nil
}

// swallowedRows reports whether a cell ran on through later rows, to the next quote or the end of the file.
func (t *sheet) swallowedRows(cell string) bool {
	at := strings.IndexByte(cell, '\n')
	if at < 0 {
		return false
	}
	return strings.Count(cell[at:], string(t.reader.Comma)) >= len(t.header)-1 &&
		(strings.Contains(cell, `"`) || t.source.AtEnd())
}

func (t *sheet) errorf(format string, args ...any) error {
	return source.AtLine(t.line, format, args...)
}

// spreadsheetText keeps a spreadsheet from running text as a formula, by an apostrophe before it.
// Numbers stay as they are.
func spreadsheetText(text string) string {
	rest := strings.TrimLeft(text, " ")
	if rest == "" || !strings.ContainsRune("=+-@\t\r\n", rune(rest[0])) || source.PlainNumber.MatchString(text) {
		return text
	}
	return "'" + text
}
