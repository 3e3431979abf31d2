package main

// #include "const_types.h"
import "C"

import "geotour/cgo_export/internal/job"

//export geotour_create
func geotour_create(handle *C.geotour_job) C.int32_t {
	if handle == nil {
		return C.GEOTOUR_BAD_CALL
	}
	*handle = C.geotour_job(job.Create())
	return C.GEOTOUR_OK
}

//export geotour_free
func geotour_free(handle C.geotour_job) C.int32_t {
	return status(guard(func() error { return job.Free(int64(handle)) }))
}

//export geotour_error
func geotour_error(handle C.geotour_job, text *C.char, size C.int64_t, length *C.int64_t) C.int32_t {
	return status(guard(func() error {
		if _, err := view[byte]("the buffer", text, size); err != nil {
			return err
		}
		j, err := job.Find(int64(handle))
		if err != nil {
			putMessage(err, text, size, length)
			return err
		}
		putMessage(j.Failure(), text, size, length)
		return nil
	}))
}

//export geotour_start
func geotour_start(handle C.geotour_job, kind *C.const_char) C.int32_t {
	return onJob(handle, func(j *job.Job) error { return j.Start(C.GoString(kind)) })
}

//export geotour_start_write
func geotour_start_write(handle C.geotour_job, path, part *C.const_char) C.int32_t {
	return onJob(handle, func(j *job.Job) error { return j.StartWrite(C.GoString(path), C.GoString(part)) })
}

//export geotour_wait
func geotour_wait(handle C.geotour_job, seconds C.double, fraction *C.double) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		done, err := j.Wait(float64(seconds))
		putOptional(fraction, C.double(done))
		return err
	})
}

//export geotour_cancel
func geotour_cancel(handle C.geotour_job) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		j.Cancel()
		return nil
	})
}
