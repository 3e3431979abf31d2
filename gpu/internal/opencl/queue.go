package opencl

import (
	"cmp"
	"unsafe"
)

const (
	readWrite, onHost = 1 << 0, 1 << 4
	mapReadWrite      = 1<<0 | 1<<1
	blocking, queued  = 1, 0
)

// mostPending keeps a driver's queue from filling up, as a launch might then wait where nothing watches it.
const mostPending = 500

// Queue is one goroutine's work on a device, which is done in order, and its memory.
type Queue struct {
	device          *Device
	context, handle uintptr
	cancel          <-chan struct{}
	kernels         map[string]*kernel
	slabs           []*slab
	changes         int // of slabs
	pinned          map[unsafe.Pointer]uintptr
	pending         int // commands since the last Finish
	// failure is that of a wait. The device may still be at work after it, so nothing more is freed.
	failure error
}

// Open makes a queue. A cancel shortens its patience with the driver.
func (d *Device) Open(cancel <-chan struct{}) (*Queue, error) {
	q := &Queue{device: d, cancel: cancel, kernels: map[string]*kernel{}, pinned: map[unsafe.Pointer]uintptr{}}
	err := d.watch(startLimit, nil, func() (err error) {
		if q.context, err = d.context(); err == nil {
			q.handle, err = clCreateCommandQueue.make(q.context, d.id, 0)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return q, nil
}

// Close frees all that the queue still has, once the device is done with it.
func (q *Queue) Close() {
	release := func() {
		for _, k := range q.kernels {
			_ = clReleaseKernel.do(k.handle)
		}
		for host, buffer := range q.pinned {
			_ = clEnqueueUnmapMemoryObject.do(q.handle, buffer, host, 0, nil, nil)
			_ = clReleaseMemoryObject.do(buffer)
		}
		_ = clFinish.do(q.handle)
		for _, s := range q.slabs {
			q.drop(s)
		}
		_ = clReleaseCommandQueue.do(q.handle)
	}
	if q.Finish() == nil {
		release()
	} else {
		go release()
	}
}

func (q *Queue) wait(call func() error) error {
	if q.failure == nil {
		q.failure = q.device.watch(WorkLimit, q.cancel, call)
	}
	return q.failure
}

// Finish waits for all that is queued.
func (q *Queue) Finish() error {
	if q.pending == 0 {
		return q.failure
	}
	q.pending = 0
	return q.wait(func() error { return clFinish.do(q.handle) })
}

// Mark is a point in a queue. The zero value is its beginning.
type Mark struct{ event uintptr }

// Set moves a mark behind all that is queued, and lets the device begin on that.
func (q *Queue) Set(m *Mark) error {
	m.Release()
	return cmp.Or(clEnqueueMarker.do(q.handle, 0, nil, &m.event), clFlush.do(q.handle))
}

// Reach waits for what was queued before a mark.
func (q *Queue) Reach(m Mark) error {
	if m.event == 0 {
		return nil
	}
	return q.wait(func() error { return clWaitForEvents.do(1, &m.event) })
}

// Release frees the mark.
func (m *Mark) Release() {
	if m.event != 0 {
		_ = clReleaseEvent.do(m.event)
	}
	m.event = 0
}

// Launch queues a kernel with the blocks and threads that CUDA would get.
func (q *Queue) Launch(p *Program, name string, blocks, threads int, args []int64) (err error) {
	if q.pending >= mostPending {
		if err := q.Finish(); err != nil {
			return err
		}
	}
	k := q.kernels[name]
	if k == nil {
		if k, err = p.newKernel(q.device, name); err != nil {
			return err
		}
		q.kernels[name] = k
	}
	if k.slabs != q.changes && len(q.slabs) > 0 {
		// A kernel may reach any buffer through a struct. An address may now also be that of another buffer.
		all := q.addresses()
		if err := clSetKernelExecInfo.do(k.handle, kernelIndirect, 8*len(all), all); err != nil {
			return err
		}
		k.slabs, k.args = q.changes, nil
	}
	if err := k.set(args); err != nil {
		return err
	}
	all, inBlock := shape(k.size, blocks, threads)
	q.pending++
	err = clEnqueueNDRangeKernel.do(q.handle, k.handle, 1, nil, &all, &inBlock, 0, nil, nil)
	return cmp.Or(err, clFlush.do(q.handle))
}

// Pin returns host memory that the device copies into quickly. It lives until Close.
func (q *Queue) Pin(bytes int64) (unsafe.Pointer, error) {
	if err := q.Finish(); err != nil {
		return nil, err
	}
	buffer, err := clCreateBuffer.make(q.context, readWrite|onHost, bytes, nil)
	if err != nil {
		return nil, err
	}
	address, err := clEnqueueMapBuffer.make(q.handle, buffer, blocking, mapReadWrite, 0, bytes, 0, nil, nil)
	if err != nil {
		_ = clReleaseMemoryObject.do(buffer)
		return nil, err
	}
	host := *(*unsafe.Pointer)(unsafe.Pointer(&address)) // which is not Go's memory
	q.pinned[host] = buffer
	return host, nil
}

// Zero queues clearing some bytes.
func (q *Queue) Zero(address uint64, bytes int64) error {
	if bytes == 0 {
		return nil
	}
	q.pending++
	return clEnqueueSVMMemFill.do(q.handle, address, new(byte), 1, bytes, 0, nil, nil)
}

// Copy queues a copy from a buffer to another, or to memory from Pin.
func (q *Queue) Copy(to, from uint64, bytes int64) error {
	if bytes == 0 {
		return nil
	}
	q.pending++
	return clEnqueueSVMMemcpy.do(q.handle, queued, to, from, bytes, 0, nil, nil)
}

// Transfer copies between an address and a pointer to the host's memory, either way. It first waits for the queue, so
// that a kernel which hangs leaves no copy behind that might still be made.
func (q *Queue) Transfer(to, from any, bytes int64) error {
	if err := q.Finish(); err != nil {
		return err
	}
	return clEnqueueSVMMemcpy.do(q.handle, blocking, to, from, bytes, 0, nil, nil)
}
