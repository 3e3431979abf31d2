// Command cgo_export is libgeotour, the C library that geotour.h documents. Build it with
// -buildmode=c-shared. It only moves values across the border; package job does the rest.
//
// cgo compiles every C and Fortran file of this folder into the library, so those for users lie in others.
package main

// #include "const_types.h"
import "C"

import (
	"encoding/json"
	"sync"

	"github.com/paulmach/orb"

	"geotour/cgo_export/internal/job"
	"geotour/geo/roads"
	"geotour/internal/memory"
	"geotour/vrp/column"
	"geotour/vrp/option"
	"geotour/vrp/solve"
)

func main() {}

func init() { memory.SteerCollector() }

var version = sync.OnceValue(func() *C.char { return C.CString(solve.Version) })

//export geotour_version
func geotour_version() *C.const_char { return version() }

//export geotour_describe
func geotour_describe(topic *C.const_char, text *C.char, size C.int64_t, length *C.int64_t) C.int32_t {
	return status(guard(func() error {
		var value any
		switch name := C.GoString(topic); name {
		case "options":
			value = option.Table()
		case "road-tags":
			value = roads.TagColumns
		case "devices":
			value = solve.Devices()
		default:
			return job.BadCall("there is no topic %q", name)
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return putText(string(encoded), text, size, length)
	}))
}

//export geotour_id_column
func geotour_id_column(n C.int64_t, names *C.const_text, index *C.int64_t) C.int32_t {
	return status(guard(func() error {
		pointers, err := viewRows[*C.char]("names", names, n)
		if err != nil {
			return err
		}
		texts, err := copyTexts(pointers)
		if err == nil {
			putOptional(index, C.int64_t(column.Usual(texts, column.IDNames...)))
		}
		return err
	}))
}

//export geotour_tour
func geotour_tour(
	n C.int64_t, lon, lat *C.const_double, options *C.const_char, order *C.int32_t, length *C.double, message *C.char,
	messageSize C.int64_t,
) C.int32_t {
	return oneCall(n, lon, lat, message, messageSize, func(points []orb.Point) error {
		out, err := view[int32]("order", order, n)
		if err != nil {
			return err
		}
		total, err := job.Tour(points, C.GoString(options), out)
		if err == nil {
			putOptional(length, C.double(total))
		}
		return err
	})
}

// oneCall does the work of a function that takes plain points and has no job to keep its error text.
func oneCall(
	n C.int64_t, lon, lat *C.const_double, message *C.char, messageSize C.int64_t, work func([]orb.Point) error,
) C.int32_t {
	err := guard(func() error {
		if messageSize < 0 {
			return job.BadCall("error_size is negative")
		}
		points, err := readPoints(n, lon, lat)
		if err != nil {
			return err
		}
		return work(points)
	})
	putMessage(err, message, messageSize, nil)
	return status(err)
}
