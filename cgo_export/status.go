package main

// #include "const_types.h"
import "C"

import (
	"context"
	"errors"

	"geotour/cgo_export/internal/job"
	"geotour/internal/fault"
)

func status(err error) C.int32_t {
	switch {
	case err == nil:
		return C.GEOTOUR_OK
	case errors.Is(err, fault.ErrInput):
		return C.GEOTOUR_BAD_INPUT
	case errors.Is(err, fault.ErrTooLarge):
		return C.GEOTOUR_TOO_LARGE
	case errors.Is(err, fault.ErrGPU):
		return C.GEOTOUR_NO_GPU
	case errors.Is(err, context.Canceled):
		return C.GEOTOUR_CANCELLED
	case errors.Is(err, job.ErrRunning):
		return C.GEOTOUR_RUNNING
	case errors.Is(err, job.ErrBadCall):
		return C.GEOTOUR_BAD_CALL
	case errors.Is(err, job.ErrBadHandle):
		return C.GEOTOUR_BAD_HANDLE
	case errors.Is(err, job.ErrShortBuffer):
		return C.GEOTOUR_SHORT_BUFFER
	default:
		return C.GEOTOUR_INTERNAL
	}
}

// guard keeps a panic from reaching the caller, whose process it would end.
func guard(call func() error) (err error) {
	defer fault.Recover(&err)
	return call()
}

// onJob makes a call on a job, which keeps the error for geotour_error.
func onJob(handle C.geotour_job, call func(*job.Job) error) C.int32_t {
	j, err := job.Find(int64(handle))
	if err != nil {
		return status(err)
	}
	if err = guard(func() error { return call(j) }); err != nil {
		j.Fail(err)
	}
	return status(err)
}
