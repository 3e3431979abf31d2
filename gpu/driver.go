package gpu

import (
	"context"
	"unsafe"
)

// driver is the calls that one session makes, to CUDA or to OpenCL.
type driver interface {
	// open and close begin and end the session.
	open() error
	close()
	// enter makes the device current on this thread, until leave.
	enter() error
	leave()

	// modules names those of geotour's own that the device can run, and moduleOf the one that has a kernel.
	modules() []string
	moduleOf(kernel string) string
	loadOwn(module string, settled Settled) (program, error)
	// loadPTX also returns those of the named kernels that it finds.
	loadPTX(ptx string, names []string) (p program, found []string, unload func(), err error)
	launch(q queue, p program, kernel string, blocks, threads int, args []int64) error

	newQueue() (queue, error)
	dropQueue(q queue)
	synchronize(q queue) error

	freeMemory() (uint64, error)
	allocate(bytes int64) (uint64, error)
	free(address uint64) error
	pin(bytes int64) (unsafe.Pointer, error)
	unpin(host unsafe.Pointer)

	zero(address uint64, bytes int64) error
	duplicate(to, from uint64, bytes int64) error
	upload(address uint64, host unsafe.Pointer, bytes int64) error
	download(address uint64, host unsafe.Pointer, bytes int64) error
	fetch(q queue, address uint64, pinned unsafe.Pointer, bytes int64) error
}

// program is compiled kernels.
type program any

// queue orders work on the card. The others wait for what the main one holds.
type queue any

var mainQueue queue

func newDriver(ctx context.Context, d Device) driver {
	if d.API == OpenCL {
		return &openCLDriver{device: d.openCL, cancel: ctx.Done()}
	}
	return newCUDADriver(d.Number)
}
