package main

// #include "const_types.h"
import "C"

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/paulmach/orb"

	"geotour/cgo_export/internal/job"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
)

// maxValues is more than any machine holds, and keeps sizes in bytes from overflowing.
const maxValues = 1 << 44

// view returns the caller's memory as a slice, which must not outlive the call. T has the size of From.
func view[T, From any](name string, first *From, n C.int64_t) ([]T, error) {
	switch {
	case n < 0:
		return nil, job.BadCall("the size of %s is negative: %d", name, n)
	case n > 0 && first == nil:
		return nil, job.BadCall("%s is a null pointer", name)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(first)), min(n, maxValues)), nil
}

// viewRows is view for a column of a layer, of which a copy is to be made.
func viewRows[T, From any](name string, first *From, n C.int64_t) ([]T, error) {
	if n > geo.MaxPlaces {
		return nil, fault.TooLarge("there are %d rows; the limit is %d", n, geo.MaxPlaces)
	}
	return viewToCopy[T](name, first, n)
}

// viewColumn is viewRows, but lets a long cost table have a row for each pair.
func viewColumn[T, From any](layer *C.const_char, first *From, n C.int64_t) ([]T, error) {
	if C.GoString(layer) != job.CostLayer {
		return viewRows[T]("values", first, n)
	}
	return viewToCopy[T]("values", first, n)
}

func viewToCopy[T, From any](name string, first *From, n C.int64_t) ([]T, error) {
	const bytesForCell = 32
	values, err := view[T](name, first, n)
	return values, cmp.Or(err, memory.Check("a copy of "+name, bytesForCell*uint64(len(values))))
}

func readPoints(n C.int64_t, x, y *C.const_double) ([]orb.Point, error) {
	xs, err := viewRows[float64]("the array of longitudes or x", x, n)
	if err != nil {
		return nil, err
	}
	ys, err := viewRows[float64]("the array of latitudes or y", y, n)
	if err != nil {
		return nil, err
	}
	points := make([]orb.Point, n)
	for row := range points {
		points[row] = orb.Point{xs[row], ys[row]}
	}
	return points, nil
}

func putOptional[T any](to *T, value T) {
	if to != nil {
		*to = value
	}
}

func putText(text string, buffer *C.char, size C.int64_t, length *C.int64_t) error {
	return putBytes(text, "\x00", buffer, size, length)
}

// putBytes copies the value and an ending that the length does not count.
func putBytes[Byte any](value, ending string, buffer *Byte, size C.int64_t, length *C.int64_t) error {
	putOptional(length, C.int64_t(len(value)))
	out, err := view[byte]("the buffer", buffer, size)
	if err != nil || buffer == nil {
		return err
	}
	if needed := len(value) + len(ending); needed > len(out) {
		return fmt.Errorf("%w: it has %d bytes and needs %d", job.ErrShortBuffer, len(out), needed)
	}
	copy(out[copy(out, value):], ending)
	return nil
}

// putMessage copies as many whole characters of an error as there is room for.
func putMessage(err error, buffer *C.char, size C.int64_t, length *C.int64_t) {
	message := ""
	if err != nil {
		message = strings.ToValidUTF8(err.Error(), "?")
	}
	putOptional(length, C.int64_t(len(message)))
	if out, _ := view[byte]("", buffer, size); len(out) > 0 {
		copy(out, strings.ToValidUTF8(message[:min(len(message), len(out)-1)], "")+"\x00")
	}
}

// putColumn copies a column of a result.
func putColumn[T, To any](rows int, cell func(row int) T, values *To, capacity C.int64_t) error {
	out, err := view[T]("values", values, capacity)
	if err != nil {
		return err
	}
	if rows > len(out) {
		return fmt.Errorf("%w: it has room for %d values and needs %d", job.ErrShortBuffer, len(out), rows)
	}
	for row := range rows {
		out[row] = cell(row)
	}
	return nil
}
