package opencl

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

const (
	programBuildLog    = 0x1183
	kernelArgCount     = 0x1191
	kernelArgSpace     = 0x1196
	kernelRequiredSize = 0x11B1
	kernelIndirect     = 0x11B6
	spaceGlobal        = 0x119B
)

// Program is source that is built for a device. It stays until the process ends.
type Program struct{ handle uintptr }

// Build compiles a source.
func (d *Device) Build(source string) (*Program, error) {
	options := fmt.Sprintf("%s -cl-kernel-arg-info -w -D MOST_THREADS=%d", d.language, MostThreads)
	if d.HasAtomics64 {
		options += " -D HAS_ATOMICS64"
	}
	if d.hasLargeBlocks {
		options += " -D HAS_LARGE_BLOCKS"
	}
	if d.ExactFloat32 {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	if d.isPoCL { // whose loops over the lanes go wrong in optimised code with barriers, as of 7.1
		options += " -cl-opt-disable"
	}
	p := &Program{}
	if err := d.watch(WorkLimit, nil, func() error { return p.build(d, source, options) }); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Program) build(d *Device, source, options string) error {
	context, err := d.context()
	if err != nil {
		return err
	}
	defer guardSignals()()
	var pinner runtime.Pinner
	defer pinner.Unpin()
	first := &cString(source)[0]
	pinner.Pin(first)
	if p.handle, err = clCreateProgramWithSource.make(context, 1, &first, nil); err != nil {
		return err
	}
	if err := clBuildProgram.do(p.handle, 1, &d.id, cString(options), nil, nil); err != nil {
		const longestLog = 1000
		log := strings.Join(strings.Fields(text(clGetProgramBuildInfo, p.handle, d.id, programBuildLog)), " ")
		_ = clReleaseProgram.do(p.handle)
		return fmt.Errorf("%w: %.*s", err, longestLog, log)
	}
	return nil
}

// kernel is a queue's own instance of one, as that holds the arguments.
type kernel struct {
	handle    uintptr
	isPointer []bool
	size      int     // of its blocks, or 0 for any
	args      []int64 // as they were set last
	slabs     int     // the queue's changes of its slabs that it has been told
}

func (p *Program) newKernel(d *Device, name string) (*kernel, error) {
	handle, err := clCreateKernel.make(p.handle, cString(name))
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", name, err)
	}
	k := &kernel{handle: handle, size: info[[3]int](clGetKernelWorkGroupInfo, handle, d.id, kernelRequiredSize)[0]}
	for index := range info[uint32](clGetKernelInfo, handle, kernelArgCount) {
		space := info[uint32](clGetKernelArgInfo, handle, index, kernelArgSpace)
		k.isPointer = append(k.isPointer, space == spaceGlobal)
	}
	return k, nil
}

func (k *kernel) set(args []int64) error {
	if len(args) != len(k.isPointer) {
		return fmt.Errorf("a kernel takes %d arguments, not %d", len(k.isPointer), len(args))
	}
	for index, arg := range args {
		var err error
		switch {
		case k.args != nil && k.args[index] == arg:
		case k.isPointer[index] && arg != 0: // NVIDIA's driver takes a null pointer only as a buffer, below
			err = clSetKernelArgSVMPointer.do(k.handle, index, arg)
		default:
			err = clSetKernelArg.do(k.handle, index, 8, &args[index])
		}
		if err != nil {
			return err
		}
	}
	k.args = slices.Clone(args)
	return nil
}

// shape turns a launch for CUDA into the threads in all and in a block; see GROUPS_UP_TO and THREADS_UP_TO in
// device.cuh. A kernel keeps its number of blocks if they have MostThreads, or a single lane.
func shape(size, blocks, threads int) (all, inBlock int) {
	switch size {
	case 0:
		return blocks * threads, min(threads, MostThreads)
	case MostThreads, 1:
		return blocks * size, size
	default:
		return blocks * threads, size
	}
}
