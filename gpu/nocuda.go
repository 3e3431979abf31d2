//go:build !cuda

package gpu

import (
	"errors"
	"unsafe"
)

var errNoCUDA = errors.New("this build of geotour has no CUDA support")

func listDevices() ([]Device, error)               { return nil, errNoCUDA }
func enter() error                                 { return errNoCUDA }
func leave()                                       {}
func synchronize() error                           { return errNoCUDA }
func freeMemory() (uint64, error)                  { return 0, errNoCUDA }
func allocate(int64) (uint64, error)               { return 0, errNoCUDA }
func free(uint64) error                            { return errNoCUDA }
func zero(uint64, int64) error                     { return errNoCUDA }
func upload(uint64, unsafe.Pointer, int64) error   { return errNoCUDA }
func download(uint64, unsafe.Pointer, int64) error { return errNoCUDA }
func launch(string, int, int, []int64) error       { return errNoCUDA }
