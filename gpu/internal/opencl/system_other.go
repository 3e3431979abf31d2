//go:build !windows && !(linux && cgo)

package opencl

import "errors"

func openLibrary() (find func(name string) (uintptr, error), err error) {
	return nil, errors.New("this build of geotour has no OpenCL support")
}

func callC(uintptr, []uintptr) uintptr { return 0 }

func keepSignals() (restore func()) { return func() {} }
