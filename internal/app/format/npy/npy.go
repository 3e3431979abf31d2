// Package npy reads and writes matrices in NumPy's format.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// Magic begins each file.
const Magic = "\x93NUMPY"

var (
	npyType    = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|])(\w\d+)['"]`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*(\(\s*(\d+)L?\s*,\s*(\d+)L?\s*,?\s*\))`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
)

// npyCell is a type of number that a matrix may hold.
type npyCell struct {
	size  int
	value func(binary.ByteOrder, []byte) float64
}

var npyCells = map[string]npyCell{
	"f8": {8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
	"f4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	"f2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(float16.Frombits(o.Uint16(b)).Float32()) }},
	"i8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	"i4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	"i2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	"i1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	"u8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
	"u4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	"u2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	"u1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
}

// ReadCosts reads NumPy's file of an n by n matrix, a row at a time.
func ReadCosts(s *source.File, n int) (*geo.Table, error) {
	description, err := readNPYHeader(s)
	if err != nil {
		return nil, err
	}
	kind := npyType.FindStringSubmatch(description)
	shape := npyShape.FindStringSubmatch(description)
	if kind == nil || shape == nil || npyCells[kind[2]].size == 0 {
		return nil, fmt.Errorf("this is no matrix of floats or integers, but %.100q", description)
	}
	if size := strconv.Itoa(n); shape[2] != size || shape[3] != size {
		return nil, fmt.Errorf("the matrix has the shape %s, but there are %d stops; "+
			"a .npy file has no ids, and needs a row and a column for each stop in turn", shape[1], n)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if kind[1] == ">" {
		order = binary.BigEndian
	}
	down, across := n, 1
	if npyFortran.MatchString(description) {
		down, across = 1, n
	}
	var claim memory.Claim
	defer claim.Release()
	lengths, err := gather.NewLengths(&claim, n)
	if err != nil {
		return nil, err
	}
	cell := npyCells[kind[2]]
	row := make([]byte, n*cell.size)
	for i := range n {
		if err := readFull(s, row); err != nil {
			return nil, err
		}
		for j := range n {
			lengths[i*down+j*across] = cell.value(order, row[j*cell.size:])
		}
	}
	if _, err := s.ReadByte(); err != nil && !errors.Is(err, io.EOF) { // an archive's checksum comes last
		return nil, err
	}
	if err := gather.CheckHalves(n, lengths); err != nil {
		return nil, err
	}
	return geo.NewTable(s.Context, n, lengths)
}

// readNPYHeader returns the Python dictionary that describes the array.
func readNPYHeader(s *source.File) (string, error) {
	start, size := make([]byte, len(Magic)+2), make([]byte, 4)
	if err := readFull(s, start); err != nil {
		return "", err
	}
	sizeBytes := 4
	if major := start[len(Magic)]; major == 1 {
		sizeBytes = 2
	}
	if err := readFull(s, size[:sizeBytes]); err != nil {
		return "", err
	}
	description := make([]byte, min(binary.LittleEndian.Uint32(size), math.MaxUint16))
	err := readFull(s, description)
	return string(description), err
}

func readFull(r io.Reader, into []byte) error {
	_, err := io.ReadFull(r, into)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Matrix writes version 1.0 of NumPy's format, row by row.
type Matrix struct {
	origins, targets int
	cellBytes        int
	buffer           []byte
}

// NewMatrix returns the writer of a matrix, in its precision.
func NewMatrix(m *solve.Matrix) *Matrix {
	e := &Matrix{cellBytes: 8}
	e.origins, e.targets = m.Size()
	if m.Options.Precision == solve.Float32 {
		e.cellBytes = 4
	}
	return e
}

// npyHeadBytes keeps the numbers aligned to 64 bytes, and has room for any shape.
const npyHeadBytes = 128

// Size is exact.
func (e *Matrix) Size() render.MatrixSize {
	cells := float64(e.origins) * float64(e.targets)
	return render.MatrixSize{Pairs: cells, Bytes: npyHeadBytes + cells*float64(e.cellBytes)}
}

// Head writes what comes before the numbers.
func (e *Matrix) Head(w io.Writer) {
	const room = npyHeadBytes - len(Magic) - 4 // after the version and this length
	description := fmt.Sprintf("{'descr': '<f%d', 'fortran_order': False, 'shape': (%d, %d), }",
		e.cellBytes, e.origins, e.targets)
	start := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(room))
	fmt.Fprintf(w, "%s%s%s\n", start, description, strings.Repeat(" ", room-len(description)-1))
}

// Rows writes the next rows.
func (e *Matrix) Rows(w io.Writer, batch []matrix.Row, loop geo.Loop) error {
	rowBytes := e.targets * e.cellBytes
	e.buffer = slices.Grow(e.buffer[:0], len(batch)*rowBytes)[:len(batch)*rowBytes]
	loop(len(batch), func(lo, hi int) {
		out := e.buffer[lo*rowBytes : lo*rowBytes]
		for _, row := range batch[lo:hi] {
			for _, distance := range row.Distances {
				if e.cellBytes == 4 {
					out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(distance)))
				} else {
					out = binary.LittleEndian.AppendUint64(out, math.Float64bits(distance))
				}
			}
		}
	})
	_, err := w.Write(e.buffer)
	return err
}
