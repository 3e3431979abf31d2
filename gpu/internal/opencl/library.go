// Package opencl runs kernels through the system's OpenCL library, which it loads on first use.
//
// It keeps buffers in shared virtual memory, so that they have addresses as in CUDA, and its kernels use pointers that
// name no address space. Both came with OpenCL 2.0.
package opencl

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// function is one of the library's. All its parameters are integers or pointers.
type function struct {
	name    string
	address uintptr
}

var functions []*function

func declare(name string) *function {
	functions = append(functions, &function{name: name})
	return functions[len(functions)-1]
}

var (
	clGetPlatformIDs           = declare("clGetPlatformIDs")
	clGetDeviceIDs             = declare("clGetDeviceIDs")
	clGetDeviceInfo            = declare("clGetDeviceInfo")
	clCreateContext            = declare("clCreateContext")
	clCreateProgramWithSource  = declare("clCreateProgramWithSource")
	clBuildProgram             = declare("clBuildProgram")
	clGetProgramBuildInfo      = declare("clGetProgramBuildInfo")
	clReleaseProgram           = declare("clReleaseProgram")
	clCreateKernel             = declare("clCreateKernel")
	clGetKernelInfo            = declare("clGetKernelInfo")
	clGetKernelArgInfo         = declare("clGetKernelArgInfo")
	clGetKernelWorkGroupInfo   = declare("clGetKernelWorkGroupInfo")
	clSetKernelArg             = declare("clSetKernelArg")
	clSetKernelArgSVMPointer   = declare("clSetKernelArgSVMPointer")
	clSetKernelExecInfo        = declare("clSetKernelExecInfo")
	clReleaseKernel            = declare("clReleaseKernel")
	clCreateCommandQueue       = declare("clCreateCommandQueue")
	clEnqueueNDRangeKernel     = declare("clEnqueueNDRangeKernel")
	clFlush                    = declare("clFlush")
	clFinish                   = declare("clFinish")
	clReleaseCommandQueue      = declare("clReleaseCommandQueue")
	clWaitForEvents            = declare("clWaitForEvents")
	clReleaseEvent             = declare("clReleaseEvent")
	clEnqueueMarker            = declare("clEnqueueMarkerWithWaitList")
	clSVMAlloc                 = declare("clSVMAlloc")
	clSVMFree                  = declare("clSVMFree")
	clEnqueueSVMMemcpy         = declare("clEnqueueSVMMemcpy")
	clEnqueueSVMMemFill        = declare("clEnqueueSVMMemFill")
	clCreateBuffer             = declare("clCreateBuffer")
	clEnqueueMapBuffer         = declare("clEnqueueMapBuffer")
	clEnqueueUnmapMemoryObject = declare("clEnqueueUnmapMemObject")
	clReleaseMemoryObject      = declare("clReleaseMemObject")
)

var load = sync.OnceValue(func() error {
	find, err := openLibrary()
	if err != nil {
		return err
	}
	for _, f := range functions {
		if f.address, err = find(f.name); err != nil {
			return fmt.Errorf("the OpenCL library lacks %s, and version 2.0 is needed", f.name)
		}
	}
	return nil
})

// call passes integers, and pointers, which stay in place until it returns.
func (f *function) call(args ...any) uintptr {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	words := make([]uintptr, len(args))
	for k, arg := range args {
		switch value := reflect.ValueOf(arg); {
		case arg == nil:
		case value.CanInt():
			words[k] = uintptr(value.Int())
		case value.CanUint():
			words[k] = uintptr(value.Uint())
		default:
			pinner.Pin(value.UnsafePointer())
			words[k] = value.Pointer()
		}
	}
	return callC(f.address, words)
}

// do calls a function that returns a status.
func (f *function) do(args ...any) error { return f.failure(int32(f.call(args...))) }

// make calls a function that returns an object, and whose last parameter takes the status.
func (f *function) make(args ...any) (uintptr, error) {
	var status int32
	object := f.call(append(args, &status)...)
	return object, f.failure(status)
}

// info asks one of the clGet…Info functions for a value. That is zero if the driver does not know the question.
func info[T any](f *function, question ...any) (value T) {
	_ = f.do(append(question, unsafe.Sizeof(value), &value, nil)...)
	return value
}

// list is info for any number of values.
func list[T any](f *function, question ...any) []T {
	var size uintptr
	var value T
	if f.do(append(question, 0, nil, &size)...) != nil || size < unsafe.Sizeof(value) {
		return nil
	}
	values := make([]T, size/unsafe.Sizeof(value))
	_ = f.do(append(question, size, values, nil)...)
	return values
}

func text(f *function, question ...any) string {
	return string(bytes.Trim(list[byte](f, question...), " \n\x00"))
}

func cString(text string) []byte { return append([]byte(text), 0) }

// statuses are those that a user can act on.
var statuses = map[int32]string{
	-2: "the device is not available", -3: "the driver has no compiler", -4: "the device is out of memory",
	-5: "the device is out of resources", -6: "the host is out of memory",
}

func (f *function) failure(status int32) error {
	switch meaning, known := statuses[status]; {
	case status == 0:
		return nil
	case known:
		return fmt.Errorf("%s (OpenCL error %d in %s)", meaning, status, f.name)
	default:
		return fmt.Errorf("OpenCL error %d in %s", status, f.name)
	}
}
