package main

// #include <string.h>
// #include "const_types.h"
import "C"

import (
	"slices"

	"geotour/cgo_export/internal/job"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

//export geotour_set_points
func geotour_set_points(
	handle C.geotour_job, layer *C.const_char, n C.int64_t, x, y *C.const_double, missing *C.const_int8,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		points, err := readPoints(n, x, y)
		if err != nil {
			return err
		}
		absent := make([]bool, n)
		marks, _ := view[int8]("missing", missing, n) // none for a null pointer
		for row, mark := range marks {
			absent[row] = mark != 0
		}
		return j.SetPoints(C.GoString(layer), points, absent)
	})
}

//export geotour_set_numbers
func geotour_set_numbers(
	handle C.geotour_job, layer, column *C.const_char, n C.int64_t, values *C.const_double,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		numbers, err := viewColumn[float64](layer, values, n)
		if err != nil {
			return err
		}
		return j.SetColumn(C.GoString(layer), solve.Column{Name: C.GoString(column), Numbers: slices.Clone(numbers)})
	})
}

//export geotour_set_texts
func geotour_set_texts(handle C.geotour_job, layer, column *C.const_char, n C.int64_t, values *C.const_text) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		pointers, err := viewColumn[*C.char](layer, values, n)
		if err != nil {
			return err
		}
		texts, err := copyTexts(pointers)
		if err != nil {
			return err
		}
		return j.SetColumn(C.GoString(layer), solve.Column{Name: C.GoString(column), Text: texts})
	})
}

func copyTexts(pointers []*C.char) ([]string, error) {
	var bytes uint64
	for _, pointer := range pointers {
		if pointer != nil {
			bytes += uint64(C.strlen(pointer))
		}
	}
	if err := memory.Check("a copy of the texts", bytes); err != nil {
		return nil, err
	}
	texts := make([]string, len(pointers))
	for row, pointer := range pointers {
		texts[row] = C.GoString(pointer)
	}
	return texts, nil
}

//export geotour_set_array
func geotour_set_array(
	handle C.geotour_job, name *C.const_char, rows, columns C.int64_t, values *C.const_double,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		if min(rows, columns) < 0 {
			return job.BadCall("an array cannot have %d rows and %d columns", rows, columns)
		}
		if max(rows, columns) > geo.MaxPlaces {
			return fault.TooLarge("the array has %d rows and %d columns; the limit is %d", rows, columns, geo.MaxPlaces)
		}
		cells, err := view[float64]("values", values, rows*columns)
		if err != nil {
			return err
		}
		return j.SetArray(C.GoString(name), int(rows), int(columns), cells)
	})
}

//export geotour_set_file
func geotour_set_file(handle C.geotour_job, layer, path *C.const_char) C.int32_t {
	return onJob(handle, func(j *job.Job) error { return j.SetFile(C.GoString(layer), C.GoString(path)) })
}

//export geotour_clear
func geotour_clear(handle C.geotour_job, layer *C.const_char) C.int32_t {
	return onJob(handle, func(j *job.Job) error { return j.Clear(C.GoString(layer)) })
}

//export geotour_set_option
func geotour_set_option(handle C.geotour_job, name, value *C.const_char) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		return j.SetOptions(func(o *solve.Options) error { return o.Set(C.GoString(name), C.GoString(value)) })
	})
}

//export geotour_set_flags
func geotour_set_flags(handle C.geotour_job, flags *C.const_char) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		return j.SetOptions(func(o *solve.Options) error { return o.SetFlags(C.GoString(flags)) })
	})
}
