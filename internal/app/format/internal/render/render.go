// Package render has what the writers of all formats share.
package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/internal/app/source"
	"geotour/vrp/column"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

// Attributes returns the stops' own columns for a table of places, without one that only repeats the ids. None takes
// the name of another field. Spell, if not nil, changes each name first.
func Attributes(in *solve.Input, others []string, spell func(name string) string) (own []result.Column) {
	n, taken := in.OwnRows(), namer{}
	for _, name := range others {
		taken[caseless(name)] = 1
	}
	for _, c := range in.Columns {
		if column.Bare(c.Name) == "id" && min(len(c.Text), len(in.IDs)) >= n && slices.Equal(c.Text[:n], in.IDs[:n]) {
			continue
		}
		if spell != nil {
			c.Name = spell(c.Name)
		}
		name := taken.unused(c.Name)
		own = append(own, result.Column{Name: name, Type: result.Text, Text: func(e *result.Entry) string {
			if !e.IsOfInput() {
				return ""
			}
			return source.CellText(&c, e.Row)
		}})
	}
	return own
}

// namer hands out names that differ from all before, whatever their case. It holds the last number put after each.
type namer map[string]int

func caseless(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// unused returns the name, with a number after it if it is taken.
func (taken namer) unused(name string) string {
	free, key := name, caseless(name)
	for taken[caseless(free)] > 0 {
		taken[key]++
		free = name + "_" + strconv.Itoa(taken[key])
	}
	taken[caseless(free)] = 1
	return free
}

// WriterFunc is a function as an io.Writer.
type WriterFunc func([]byte) (int, error)

func (f WriterFunc) Write(p []byte) (int, error) { return f(p) }

// MatrixSize is how large a matrix will be. Pairs is exact for a full matrix, and Bytes for a .npy file;
// the rest is estimated from a sample of rows.
type MatrixSize struct {
	Pairs, Bytes float64
}

// IsChosen reports whether a matrix keeps only some of its pairs.
func IsChosen(m *solve.Matrix) bool { return m.Options.Nearest > 0 || m.Options.Within > 0 }

// LonLat returns a position with its longitude from -180 to 180.
func LonLat(p orb.Point) (lon, lat float64) { return math.Remainder(p.Lon(), 360), p.Lat() }

// Rounded returns degrees to a tenth of a millimetre.
func Rounded(degrees float64) float64 { return math.Round(degrees*1e9) / 1e9 }

// Coordinate spells them so.
func Coordinate(degrees float64) string { return source.FormatNumber(Rounded(degrees)) }

// XMLWriter writes a document line by line, and does no more work after an error.
type XMLWriter struct {
	Err     error
	w       io.Writer
	encoder *xml.Encoder
}

// NewXMLWriter begins with the declaration.
func NewXMLWriter(w io.Writer) *XMLWriter {
	_, err := io.WriteString(w, xml.Header)
	return &XMLWriter{Err: err, w: w, encoder: xml.NewEncoder(struct{ io.Writer }{w})} // it would flush a bufio.Writer
}

// Printf writes a line that has no text of the user's.
func (x *XMLWriter) Printf(format string, args ...any) {
	if x.Err == nil {
		_, x.Err = fmt.Fprintf(x.w, format+"\n", args...)
	}
}

// Element writes a value as a line.
func (x *XMLWriter) Element(name string, value any) {
	if x.Err == nil {
		x.Err = x.encoder.EncodeElement(value, xml.StartElement{Name: xml.Name{Local: name}})
	}
	x.Printf("")
}

// While yields rows until the first error.
func (x *XMLWriter) While(rows iter.Seq[*result.Entry]) iter.Seq[*result.Entry] {
	return func(yield func(*result.Entry) bool) {
		rows(func(e *result.Entry) bool { return x.Err == nil && yield(e) })
	}
}
