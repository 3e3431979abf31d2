package main

// #include "const_types.h"
import "C"

import "geotour/cgo_export/internal/job"

func onTable(handle C.geotour_job, name *C.const_char, call func(*job.Table) error) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		table, err := j.Table(C.GoString(name))
		if err != nil {
			return err
		}
		return call(table)
	})
}

//export geotour_get_count
func geotour_get_count(handle C.geotour_job, table *C.const_char, rows *C.int64_t) C.int32_t {
	return onTable(handle, table, func(t *job.Table) error {
		if rows == nil {
			return job.BadCall("rows is a null pointer")
		}
		*rows = C.int64_t(t.Rows)
		return nil
	})
}

//export geotour_get_integers
func geotour_get_integers(
	handle C.geotour_job, table, column *C.const_char, values *C.int64_t, capacity C.int64_t,
) C.int32_t {
	return onTable(handle, table, func(t *job.Table) error {
		cell, err := t.Integers(C.GoString(column))
		if err != nil {
			return err
		}
		return putColumn(t.Rows, func(row int) int64 { return int64(cell(row)) }, values, capacity)
	})
}

//export geotour_get_numbers
func geotour_get_numbers(
	handle C.geotour_job, table, column *C.const_char, values *C.double, capacity C.int64_t,
) C.int32_t {
	return onTable(handle, table, func(t *job.Table) error {
		cell, err := t.Numbers(C.GoString(column))
		if err != nil {
			return err
		}
		return putColumn(t.Rows, cell, values, capacity)
	})
}

//export geotour_get_text
func geotour_get_text(
	handle C.geotour_job, table, column *C.const_char, row C.int64_t, text *C.char, size C.int64_t, length *C.int64_t,
) C.int32_t {
	return onTable(handle, table, func(t *job.Table) error {
		value, err := t.Text(C.GoString(column), int(row))
		if err != nil {
			return err
		}
		return putText(value, text, size, length)
	})
}

//export geotour_get_texts
func geotour_get_texts(
	handle C.geotour_job, table, column *C.const_char, texts *C.char, size C.int64_t, length *C.int64_t,
) C.int32_t {
	return onTable(handle, table, func(t *job.Table) error {
		value, err := t.Texts(C.GoString(column))
		if err != nil {
			return err
		}
		return putBytes(value, "", texts, size, length)
	})
}

//export geotour_get_bytes
func geotour_get_bytes(
	handle C.geotour_job, table, column *C.const_char, row C.int64_t, bytes *C.uint8_t, size C.int64_t,
	length *C.int64_t,
) C.int32_t {
	return onTable(handle, table, func(t *job.Table) error {
		value, err := t.Bytes(C.GoString(column), int(row))
		if err != nil {
			return err
		}
		return putBytes(value, "", bytes, size, length)
	})
}

//export geotour_get_document
func geotour_get_document(
	handle C.geotour_job, format *C.const_char, text *C.char, size C.int64_t, length *C.int64_t,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		document, err := j.Document(C.GoString(format))
		if err != nil {
			return err
		}
		return putText(document, text, size, length)
	})
}
