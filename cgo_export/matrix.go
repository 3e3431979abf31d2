package main

// #include "const_types.h"
import "C"

import (
	"github.com/paulmach/orb"

	"geotour/cgo_export/internal/job"
	"geotour/geo/matrix"
)

//export geotour_matrix
func geotour_matrix(
	n C.int64_t, lon, lat *C.const_double, options *C.const_char, out *C.double, message *C.char, messageSize C.int64_t,
) C.int32_t {
	return oneCall(n, lon, lat, message, messageSize, func(points []orb.Point) error {
		cells, err := view[float64]("out", out, n*n)
		if err != nil {
			return err
		}
		return job.Matrix(points, C.GoString(options), cells)
	})
}

//export geotour_start_fill_doubles
func geotour_start_fill_doubles(
	handle C.geotour_job, first, rows C.int64_t, columnMajor C.int32_t, out *C.double, capacity C.int64_t,
) C.int32_t {
	return startFill[float64](handle, first, rows, columnMajor, out, capacity)
}

//export geotour_start_fill_floats
func geotour_start_fill_floats(
	handle C.geotour_job, first, rows C.int64_t, columnMajor C.int32_t, out *C.float, capacity C.int64_t,
) C.int32_t {
	return startFill[float32](handle, first, rows, columnMajor, out, capacity)
}

// startFill keeps a view past the call, as geotour.h allows for these buffers alone.
func startFill[T matrix.Number, From any](
	handle C.geotour_job, first, rows C.int64_t, columnMajor C.int32_t, out *From, capacity C.int64_t,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		cells, err := view[T]("out", out, capacity)
		if err != nil {
			return err
		}
		return job.StartFill(j, matrix.Block{First: int(first), Rows: int(rows), ColumnMajor: columnMajor != 0}, cells)
	})
}

//export geotour_start_rows
func geotour_start_rows(handle C.geotour_job, first, rows C.int64_t) C.int32_t {
	return onJob(handle, func(j *job.Job) error { return j.StartRows(int(first), int(rows)) })
}
