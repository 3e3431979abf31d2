package job

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// The errors that are the calling program's doing, for errors.Is.
var (
	ErrBadCall     = errors.New("bad call")
	ErrBadHandle   = errors.New("the job was freed or never made")
	ErrRunning     = errors.New("the job is still running")
	ErrShortBuffer = errors.New("the buffer is too short")
)

// BadCall reports a mistake in the calling program, as opposed to one in its data.
func BadCall(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadCall, fmt.Sprintf(format, args...))
}

var (
	jobs       sync.Map // int64 to *Job
	lastHandle atomic.Int64
)

// Create makes a job and returns its handle.
func Create() int64 {
	handle := lastHandle.Add(1)
	jobs.Store(handle, &Job{})
	return handle
}

// Find returns a handle's job.
func Find(handle int64) (*Job, error) {
	found, _ := jobs.Load(handle)
	if j, ok := found.(*Job); ok {
		return j, nil
	}
	return nil, ErrBadHandle
}

// Free forgets a handle, and ends its job's run.
func Free(handle int64) error {
	found, _ := jobs.LoadAndDelete(handle)
	j, ok := found.(*Job)
	if !ok {
		return ErrBadHandle
	}
	j.close()
	return nil
}
