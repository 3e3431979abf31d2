package sheet

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/app/source"
	"geotour/vrp/solve"
)

const (
	// A thread spells a piece at a time, and a round of pieces is written before the next is spelled.
	pieceBytes = 1 << 18
	roundBytes = 1 << 25
	// numberBytes is the room for a distance and its separator.
	numberBytes = 24
)

// Matrix writes a matrix as a table in one of its forms.
type Matrix struct {
	form             solve.Form
	origins, targets []string // ids as cells
	headings         string
	decimals         int
	steps            float64 // of the last decimal in one unit
	pieceCells       int
	pieces           [][]byte // a round's
}

// NewMatrix returns the writer of a matrix, in its form.
func NewMatrix(m *solve.Matrix) *Matrix {
	e := &Matrix{form: m.Options.Form, origins: idCells(m.Origins), decimals: decimalsOf(m.Unit())}
	ids, numbers := m.Headings(e.form)
	e.headings = strings.Join(append(ids, numbers...), ",")
	e.targets, e.steps = e.origins, math.Pow10(e.decimals)
	if m.Targets != m.Origins {
		e.targets = idCells(m.Targets)
	}
	cellBytes := longest(e.origins) + longest(e.targets) + 4*numberBytes
	e.pieceCells = max(pieceBytes/cellBytes, 1)
	e.pieces = make([][]byte, max(roundBytes/(e.pieceCells*cellBytes), 1))
	return e
}

// decimalsOf returns the decimals that show a millimetre, or a millionth of an unknown unit.
func decimalsOf(unit geo.Unit) int {
	switch unit {
	case geo.Metres:
		return 3
	case geo.NauticalMiles, geo.Miles:
		return 7
	default:
		return 6
	}
}

func idCells(in *solve.Input) []string {
	cells := make([]string, in.Len())
	for row := range cells {
		// Readers that guess the separator must find no other one outside quotes.
		if cells[row] = spreadsheetText(in.ID(row)); strings.ContainsAny(cells[row], ",;\t|\"\r\n") {
			cells[row] = quotedCell(cells[row])
		}
	}
	return cells
}

func quotedCell(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

func longest(cells []string) (bytes int) {
	for _, cell := range cells {
		bytes = max(bytes, len(cell))
	}
	return bytes
}

// Head writes the header.
func (e *Matrix) Head(w io.Writer) {
	fmt.Fprint(w, e.headings)
	for k := 0; k < len(e.targets) && e.form == solve.Square; k++ {
		id := e.targets[k]
		if source.IsNumber(id) { // GDAL would take the header for data
			id = quotedCell(id)
		}
		fmt.Fprint(w, ",", id)
	}
	fmt.Fprintln(w)
}

// Rows numbers the batch's cells through, so that a piece may be many short rows or a part of a long one.
func (e *Matrix) Rows(w io.Writer, batch []matrix.Row, loop geo.Loop) error {
	starts := make([]int, len(batch)+1)
	for k, row := range batch {
		starts[k+1] = starts[k] + len(row.Distances)
		if e.form == solve.Summary {
			starts[k+1] = k + 1
		}
	}
	total, perPiece := starts[len(batch)], e.pieceCells
	if e.form == solve.Summary { // each line has a whole row to sum up
		perPiece = min(perPiece, max(len(batch)/len(e.pieces), 1))
	}
	for first := 0; first < total; first += len(e.pieces) * perPiece {
		round := e.pieces[:min(len(e.pieces), (total-first+perPiece-1)/perPiece)]
		loop(len(round), func(lo, hi int) {
			for k := lo; k < hi; k++ {
				from := first + k*perPiece
				round[k] = e.appendCells(round[k][:0], batch, starts, from, min(from+perPiece, total))
			}
		})
		for _, piece := range round {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Matrix) appendCells(out []byte, batch []matrix.Row, starts []int, from, to int) []byte {
	after, _ := slices.BinarySearch(starts, from+1)
	for k := after - 1; starts[k] < to; k++ {
		lo, hi := max(from, starts[k])-starts[k], min(to, starts[k+1])-starts[k]
		switch e.form {
		case solve.Long:
			out = e.appendLong(out, batch[k], lo, hi)
		case solve.Square:
			out = e.appendSquare(out, batch[k], lo, hi)
		default:
			out = e.appendSummary(out, batch[k])
		}
	}
	return out
}

func (e *Matrix) appendLong(out []byte, row matrix.Row, lo, hi int) []byte {
	origin := e.origins[row.Origin]
	for k := lo; k < hi; k++ {
		target := k
		if row.Targets != nil {
			target = int(row.Targets[k])
		} else if target == row.Origin && row.HasSelf {
			continue
		}
		out = append(append(append(out, origin...), ','), e.targets[target]...)
		out = e.appendDistance(out, row.Distances[k])
		if row.Minutes != nil {
			out = e.appendDistance(out, row.Minutes[k])
		}
		out = append(out, '\n')
	}
	return out
}

func (e *Matrix) appendSquare(out []byte, row matrix.Row, lo, hi int) []byte {
	if lo == 0 {
		out = append(out, e.origins[row.Origin]...)
	}
	for _, distance := range row.Distances[lo:hi] {
		out = e.appendDistance(out, distance)
	}
	if hi == len(row.Distances) {
		out = append(out, '\n')
	}
	return out
}

func (e *Matrix) appendSummary(out []byte, row matrix.Row) []byte {
	s := row.Summary()
	out = append(out, e.origins[row.Origin]...)
	for _, distance := range [...]float64{s.Mean, s.Deviation, s.Min, s.Max} {
		out = e.appendDistance(out, distance)
	}
	return append(out, '\n')
}

// appendDistance appends a comma and the number, or nothing more for NaN.
func (e *Matrix) appendDistance(out []byte, distance float64) []byte {
	rounded := math.FMA(distance, e.steps, 0.5)
	switch {
	case math.IsNaN(distance):
		return append(out, ',')
	case rounded >= 1<<52:
		return strconv.AppendFloat(append(out, ','), distance, 'g', -1, 64)
	}
	var text [numberBytes]byte
	at, digits := len(text), uint64(int64(rounded))
	for range e.decimals {
		at--
		text[at], digits = byte('0'+digits%10), digits/10
	}
	at--
	text[at] = '.'
	for more := true; more; more = digits > 0 {
		at--
		text[at], digits = byte('0'+digits%10), digits/10
	}
	text[at-1] = ','
	return append(out, text[at-1:]...)
}
