//go:build !cuda

package gpu

import (
	"errors"
	"unsafe"
)

var errNoCUDA = errors.New("this build of geotour has no CUDA support")

type kernelSet map[string]struct{}

type queue struct{}

var mainQueue queue

func listDevices() ([]Device, error)                   { return nil, errNoCUDA }
func sources() map[string]source                       { return nil }
func enter(int) error                                  { return errNoCUDA }
func leave()                                           {}
func synchronize(queue) error                          { return errNoCUDA }
func freeMemory() (uint64, error)                      { return 0, errNoCUDA }
func allocate(int64) (uint64, error)                   { return 0, errNoCUDA }
func free(uint64) error                                { return errNoCUDA }
func zero(uint64, int64) error                         { return errNoCUDA }
func duplicate(uint64, uint64, int64) error            { return errNoCUDA }
func upload(uint64, unsafe.Pointer, int64) error       { return errNoCUDA }
func download(uint64, unsafe.Pointer, int64) error     { return errNoCUDA }
func newQueue() (queue, error)                         { return queue{}, errNoCUDA }
func dropQueue(queue)                                  {}
func pin(int64) (unsafe.Pointer, error)                { return nil, errNoCUDA }
func unpin(unsafe.Pointer)                             {}
func fetch(queue, uint64, unsafe.Pointer, int64) error { return errNoCUDA }

func loadModule(string, []string) (kernelSet, func(), error)    { return nil, nil, errNoCUDA }
func (kernelSet) launch(queue, string, int, int, []int64) error { return errNoCUDA }
