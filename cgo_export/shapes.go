package main

// #include "const_types.h"
import "C"

import (
	"cmp"
	"unsafe"

	"github.com/paulmach/orb"

	"geotour/cgo_export/internal/job"
	"geotour/internal/memory"
)

//export geotour_set_shapes
func geotour_set_shapes(
	handle C.geotour_job, layer *C.const_char, n C.int64_t, sizes *C.const_int64, vertices C.int64_t,
	x, y *C.const_double,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		xs, errX := view[float64]("x", x, vertices)
		ys, errY := view[float64]("y", y, vertices)
		if err := cmp.Or(errX, errY); err != nil {
			return err
		}
		counts, err := viewSizes(n, sizes, len(xs), unsafe.Sizeof(orb.Point{}))
		if err != nil {
			return err
		}
		points := make([]orb.Point, len(xs))
		for k := range points {
			points[k] = orb.Point{xs[k], ys[k]}
		}
		return j.SetShapes(C.GoString(layer), split(points, counts))
	})
}

// bytesForWKB is what a byte of it may take, once it is read.
const bytesForWKB = 2

//export geotour_set_wkb
func geotour_set_wkb(
	handle C.geotour_job, layer *C.const_char, n C.int64_t, sizes *C.const_int64, size C.int64_t, wkb *C.const_uint8,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		data, err := view[byte]("wkb", wkb, size)
		if err != nil {
			return err
		}
		counts, err := viewSizes(n, sizes, len(data), bytesForWKB)
		if err != nil {
			return err
		}
		return j.SetWKB(C.GoString(layer), split(data, counts))
	})
}

// viewSizes returns the sizes of a layer's rows, if they add up to the items and a copy of those would fit.
func viewSizes(n C.int64_t, sizes *C.const_int64, items int, bytesForItem uintptr) ([]int64, error) {
	counts, err := viewRows[int64]("sizes", sizes, n)
	if err != nil {
		return nil, err
	}
	left := int64(items)
	for row, count := range counts {
		if count < 0 || count > left {
			return nil, job.BadCall("the size %d of row %d is negative, or passes the total of %d", count, row+1, items)
		}
		left -= count
	}
	if left > 0 {
		return nil, job.BadCall("the sizes add up to %d, not to %d", int64(items)-left, items)
	}
	return counts, memory.Check("a copy of the shapes", uint64(bytesForItem)*uint64(items))
}

func split[T any](items []T, counts []int64) [][]T {
	parts := make([][]T, len(counts))
	for row, count := range counts {
		parts[row], items = items[:count:count], items[count:]
	}
	return parts
}
