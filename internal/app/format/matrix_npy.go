package format

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/vrp/solve"
)

// matrixNPY writes version 1.0 of NumPy's format, row by row.
type matrixNPY struct {
	origins, targets int
	cellBytes        int
	buffer           []byte
}

func newMatrixNPY(m *solve.Matrix) *matrixNPY {
	e := &matrixNPY{cellBytes: 8}
	if e.origins, e.targets = m.Size(); m.Options.Precision == solve.Float32 {
		e.cellBytes = 4
	}
	return e
}

// npyHeadBytes keeps the numbers aligned to 64 bytes, and has room for any shape.
const npyHeadBytes = 128

func (e *matrixNPY) size() MatrixSize {
	cells := float64(e.origins) * float64(e.targets)
	return MatrixSize{cells, npyHeadBytes + cells*float64(e.cellBytes)}
}

func (e *matrixNPY) head(w io.Writer) {
	const room = npyHeadBytes - len(npyMagic) - 4 // after the version and this length
	description := fmt.Sprintf("{'descr': '<f%d', 'fortran_order': False, 'shape': (%d, %d), }", e.cellBytes, e.origins, e.targets)
	start := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(room))
	fmt.Fprintf(w, "%s%s%s\n", start, description, strings.Repeat(" ", room-len(description)-1))
}

func (e *matrixNPY) rows(w io.Writer, batch []matrix.Row, loop geo.Loop) error {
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
