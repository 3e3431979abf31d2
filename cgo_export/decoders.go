package main

// #include "const_types.h"
import "C"

import (
	"slices"
	"unsafe"

	"geotour/brkga"
	"geotour/cgo_export/internal/job"
	"geotour/internal/memory"
)

//export geotour_set_decoder
func geotour_set_decoder(handle C.geotour_job, decode C.geotour_decoder, data unsafe.Pointer) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		j.SetDecoder(callback(decode, uintptr(data)))
		return nil
	})
}

//export geotour_set_gpu_decoder
func geotour_set_gpu_decoder(
	handle C.geotour_job, ptx *C.const_char, size C.int64_t, data C.const_memory, scratch C.int64_t,
) C.int32_t {
	return onJob(handle, func(j *job.Job) error {
		if ptx == nil {
			j.SetKernel(nil)
			return nil
		}
		bytes, err := view[byte]("data", (*byte)(unsafe.Pointer(data)), size)
		if err != nil {
			return err
		}
		if err := memory.Check("the decoder's data", uint64(len(bytes))); err != nil {
			return err
		}
		j.SetKernel(&brkga.Kernel{PTX: C.GoString(ptx), Data: slices.Clone(bytes), Scratch: int(scratch)})
		return nil
	})
}
