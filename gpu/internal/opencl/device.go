package opencl

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// MostThreads is the size of the largest blocks, which is the limit of many cards.
const MostThreads = 256

// A simple kernel may have large blocks where a card allows them, and has this much local memory.
const largeBlock, localForLargeBlocks = 512, 48 << 10

// The questions to clGetDeviceInfo.
const (
	deviceType          = 0x1000
	deviceComputeUnits  = 0x1002
	deviceMostThreads   = 0x1004
	deviceMegahertz     = 0x100C
	deviceAddressBits   = 0x100D
	deviceFloat32Config = 0x101B
	deviceMemory        = 0x101F
	deviceLocalMemory   = 0x1023
	deviceName          = 0x102B
	deviceVendor        = 0x102C
	deviceDriver        = 0x102D
	deviceVersion       = 0x102F
	deviceExtensions    = 0x1030
	deviceFloat64Config = 0x1032
	deviceLanguage      = 0x103D
	deviceSharedMemory  = 0x1053
	deviceHasGeneric    = 0x1069
)

// The bits of the answers.
const (
	typeCPU, typeGPU               = 1 << 1, 1 << 2
	keepsDenormals, dividesExactly = 1 << 0, 1 << 7
	coarseBuffers                  = 1 << 0
)

// Device is a card or a CPU that a driver offers.
type Device struct {
	Name, Driver       string
	IsCPU              bool
	Memory, LocalBytes int64
	// Cycles is its compute units times their clock rate.
	Cycles float64
	// Lacks names what all kernels need and it does not have, if anything.
	Lacks                      string
	HasAtomics64, ExactFloat32 bool

	id                     uintptr
	language               string // the option that selects it
	isPoCL, hasLargeBlocks bool
	context                func() (uintptr, error)
	used                   atomic.Int64 // bytes
	spares                 spares
	isLost                 atomic.Bool // it did not answer, and is not asked again
}

// Devices lists the devices of all drivers, cards first, and first of those the ones that lack nothing.
// There is at least one, or an error.
var Devices = sync.OnceValues(func() (all []*Device, _ error) {
	listed := make(chan []*Device, 1)
	err := within(startLimit, nil, func() error {
		defer guardSignals()()
		if err := load(); err != nil {
			return err
		}
		cards := devicesOfType(typeGPU)
		slices.SortStableFunc(cards, func(a, b *Device) int { return min(len(a.Lacks), 1) - min(len(b.Lacks), 1) })
		listed <- append(cards, devicesOfType(typeCPU)...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if all = <-listed; len(all) == 0 {
		return nil, errors.New("no OpenCL driver finds a device")
	}
	return all, nil
})

var signalsLock sync.Mutex

// guardSignals is keepSignals for one caller at a time, so that none keeps a driver's handlers.
func guardSignals() (restore func()) {
	signalsLock.Lock()
	putBack := keepSignals()
	return func() {
		putBack()
		signalsLock.Unlock()
	}
}

// handles returns what clGetPlatformIDs or clGetDeviceIDs lists. Both fail where there are none.
func handles(f *function, question ...any) []uintptr {
	var count uint32
	if f.do(append(question, 0, nil, &count)...) != nil || count == 0 {
		return nil
	}
	all := make([]uintptr, count)
	if f.do(append(question, count, all, nil)...) != nil {
		return nil
	}
	return all
}

func devicesOfType(kind int) (all []*Device) {
	for _, platform := range handles(clGetPlatformIDs) {
		for _, id := range handles(clGetDeviceIDs, platform, kind) {
			all = append(all, describe(id))
		}
	}
	return all
}

func describe(id uintptr) *Device {
	wide := func(question int) int64 { return info[int64](clGetDeviceInfo, id, question) }
	narrow := func(question int) uint32 { return info[uint32](clGetDeviceInfo, id, question) }
	extensions := strings.Fields(text(clGetDeviceInfo, id, deviceExtensions))
	const exact = keepsDenormals | dividesExactly
	d := &Device{
		id: id, Name: text(clGetDeviceInfo, id, deviceName), Driver: text(clGetDeviceInfo, id, deviceDriver),
		IsCPU: wide(deviceType)&typeGPU == 0, Memory: wide(deviceMemory), LocalBytes: wide(deviceLocalMemory),
		Cycles: float64(narrow(deviceComputeUnits)) * float64(narrow(deviceMegahertz)) * 1e6,
		HasAtomics64: slices.Contains(extensions, "cl_khr_int64_base_atomics") &&
			slices.Contains(extensions, "cl_khr_int64_extended_atomics"),
		ExactFloat32: wide(deviceFloat32Config)&exact == exact,
	}
	d.hasLargeBlocks = !d.IsCPU && wide(deviceMostThreads) >= largeBlock && d.LocalBytes >= localForLargeBlocks
	d.isPoCL = d.IsCPU && strings.Contains(text(clGetDeviceInfo, id, deviceVersion), "PoCL")
	switch {
	case strings.HasPrefix(text(clGetDeviceInfo, id, deviceLanguage), "OpenCL C 2."):
		d.language = "-cl-std=CL2.0"
	case narrow(deviceHasGeneric) != 0:
		d.language = "-cl-std=CL3.0"
	case strings.HasPrefix(text(clGetDeviceInfo, id, deviceVendor), "NVIDIA"):
		d.language = "-cl-std=CL2.0" // which its compiler takes, though the driver does not list it
	}
	switch {
	case wide(deviceFloat64Config) == 0:
		d.Lacks = "float64"
	case d.language == "":
		d.Lacks = "the generic address space of OpenCL 2.0"
	case wide(deviceSharedMemory)&coarseBuffers == 0 || narrow(deviceAddressBits) != 64:
		d.Lacks = "the shared virtual memory of OpenCL 2.0"
	case wide(deviceMostThreads) < MostThreads:
		d.Lacks = "work-groups of 256 items"
	}
	d.context = sync.OnceValues(func() (uintptr, error) { // it stays until the process ends
		// PoCL's usual way with barriers copies the code behind each, and never ends for the larger kernels.
		const method = "POCL_WORK_GROUP_METHOD"
		if d.isPoCL && os.Getenv(method) == "" {
			_ = os.Setenv(method, "cbs")
		}
		defer guardSignals()()
		return clCreateContext.make(nil, 1, &id, nil, nil)
	})
	return d
}

// FreeMemory returns the bytes that this process has not taken. OpenCL does not tell what others have.
func (d *Device) FreeMemory() uint64 { return uint64(max(d.Memory-d.used.Load(), 0)) }
