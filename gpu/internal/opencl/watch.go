package opencl

import (
	"errors"
	"fmt"
	"time"

	"geotour/internal/fault"
)

const (
	// startLimit is after how long a driver that starts counts as hung.
	startLimit = time.Minute
	// afterCancel is how long a wait goes on after a cancel, so that the best plan so far can still be fetched.
	afterCancel = 10 * time.Second
)

// WorkLimit is startLimit for compiling and for kernels, which some drivers compile only at their first launch. Tests
// shorten it.
var WorkLimit = 5 * time.Minute

var (
	errHung = errors.New("the OpenCL driver does not answer")
	// ErrGivenUp ends a wait that has gone on for long after a cancel.
	ErrGivenUp = errors.New("the wait for the OpenCL driver was cancelled")
)

// within makes calls that may never return, and gives up on them after a limit or soon after a cancel. They must touch
// nothing that the caller uses after that.
func within(limit time.Duration, cancel <-chan struct{}, calls func() error) error {
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer fault.Recover(&err)
		err = calls()
	}()
	hung := time.NewTimer(limit)
	defer hung.Stop()
	var givenUp <-chan time.Time
	for {
		select {
		case err := <-done:
			return err
		case <-cancel:
			cancel, givenUp = nil, time.After(afterCancel)
		case <-givenUp:
			return ErrGivenUp
		case <-hung.C:
			return fmt.Errorf("%w after %v", errHung, limit)
		}
	}
}

// watch is within for a device, which is not asked again once it has hung.
func (d *Device) watch(limit time.Duration, cancel <-chan struct{}, calls func() error) error {
	if d.isLost.Load() {
		return errHung
	}
	err := within(limit, cancel, calls)
	if errors.Is(err, errHung) {
		d.isLost.Store(true)
	}
	return err
}
