//go:build cgo

package opencl

import (
	"errors"
	"sync"
	"syscall"

	"github.com/ebitengine/purego"
)

func openLibrary() (find func(name string) (uintptr, error), err error) {
	library, err := purego.Dlopen("libOpenCL.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, errors.New("the OpenCL library is not installed")
	}
	return func(name string) (uintptr, error) { return purego.Dlsym(library, name) }, nil
}

func callC(address uintptr, words []uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, words...)
	return result
}

var sigaction = sync.OnceValue(func() *function {
	address, _ := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
	return &function{name: "sigaction", address: address}
})

// keepSignals returns a function that puts the process's signal handlers back. Drivers that are built on LLVM set their
// own, which end the process at an interrupt or at a fault that Go would recover from. SIGFPE is left to them, as that
// is how a CPU device gets past a division by zero.
func keepSignals() (restore func()) {
	type action [32]uint64 // room for a struct sigaction
	var kept [syscall.SIGSYS + 1]action
	for signal := range kept {
		sigaction().call(signal, nil, &kept[signal])
	}
	return func() {
		for signal := range kept {
			if signal != int(syscall.SIGFPE) {
				sigaction().call(signal, &kept[signal], nil)
			}
		}
	}
}
