package opencl

import (
	"errors"
	"syscall"

	"golang.org/x/sys/windows"
)

func openLibrary() (find func(name string) (uintptr, error), err error) {
	library, err := windows.LoadLibraryEx("OpenCL.dll", 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return nil, errors.New("the OpenCL library is not installed")
	}
	return func(name string) (uintptr, error) { return windows.GetProcAddress(library, name) }, nil
}

func callC(address uintptr, words []uintptr) uintptr {
	result, _, _ := syscall.SyscallN(address, words...)
	return result
}

func keepSignals() (restore func()) { return func() {} }
