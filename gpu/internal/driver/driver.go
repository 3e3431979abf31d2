//go:build cuda

// Package driver stands in for libcuda at link time and loads the real one on demand.
//
// gorgonia.org/cu links -lcuda and exits the process if cuInit fails. The empty libcuda.a here satisfies
// the linker, and driver.c defines each symbol as a jump that Load points at the real driver.
package driver

// #cgo LDFLAGS: -L${SRCDIR}
// #cgo linux LDFLAGS: -ldl
// #include "driver.h"
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

const noDevice = 100 // CUDA_ERROR_NO_DEVICE

// Load loads and starts the driver, once.
var Load = sync.OnceValue(func() error {
	switch status := C.driver_load(); status {
	case 0:
		return nil
	case C.DRIVER_ABSENT:
		return errors.New("the NVIDIA driver is not installed")
	case noDevice:
		return errors.New("the NVIDIA driver finds no card")
	default:
		return fmt.Errorf("the NVIDIA driver does not start (CUDA error %d)", status)
	}
})

// Pin allocates page-locked host memory, for cu.MemFreeHost to free.
func Pin(bytes int64) (unsafe.Pointer, error) {
	var host unsafe.Pointer
	if status := C.driver_pin(&host, C.size_t(bytes)); status != 0 { //nolint:gocritic // sees the code that cgo writes
		return nil, fmt.Errorf("CUDA error %d", status)
	}
	return host, nil
}
