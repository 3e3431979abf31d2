//go:build cuda

package gpu

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"gorgonia.org/cu"

	libcuda "geotour/gpu/internal/driver"
	"geotour/internal/fault"
)

//go:embed kernels/*.ptx
var ptxFiles embed.FS

// The committed PTX is for compute capability 6.0, in the dialect of CUDA 12.4.
const (
	oldestCompute = 6
	oldestDriver  = 12040
)

// kernelSet holds loaded kernels by name.
type kernelSet map[string]cu.Function

var (
	contextsLock sync.Mutex
	contexts     = map[int]cu.CUContext{} // by ordinal; they stay started until the process ends
)

// source is the PTX of one of geotour's own modules.
type source struct {
	ptx     string
	kernels []string
}

// sources has geotour's own modules by the names of their files.
var sources = sync.OnceValue(func() map[string]source {
	entry, all := regexp.MustCompile(`\.entry (\w+)`), map[string]source{}
	files, _ := ptxFiles.ReadDir("kernels")
	for _, file := range files {
		ptx, _ := ptxFiles.ReadFile("kernels/" + file.Name())
		module := source{ptx: string(ptx)}
		for _, match := range entry.FindAllStringSubmatch(module.ptx, -1) {
			module.kernels = append(module.kernels, match[1])
		}
		all[strings.TrimSuffix(file.Name(), ".ptx")] = module
	}
	return all
})

func listCUDA() ([]Device, error) {
	if err := libcuda.Load(); err != nil {
		return nil, err
	}
	if version := cu.Version(); version < oldestDriver {
		return nil, fmt.Errorf("the NVIDIA driver supports CUDA %d.%d, and 12.4 is needed (driver 550 or newer)",
			version/1000, version%1000/10)
	}
	count, err := cu.NumDevices()
	if err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, errors.New("the NVIDIA driver finds no card")
	}
	devices := make([]Device, count)
	for ordinal := range devices {
		if devices[ordinal], err = describe(cu.Device(ordinal)); err != nil {
			return nil, err
		}
	}
	return devices, nil
}

func describe(device cu.Device) (Device, error) {
	name, errName := device.Name()
	memory, errMemory := device.TotalMem()
	values, err := device.Attributes(cu.ComputeCapabilityMajor, cu.ComputeCapabilityMinor,
		cu.MultiprocessorCount, cu.ClockRate, cu.SingleToDoublePrecisionPerfRatio)
	if err := errors.Join(errName, errMemory, err); err != nil {
		return Device{}, err
	}
	major, minor, processors, kilohertz, ratio := values[0], values[1], values[2], values[3], values[4]
	if major < oldestCompute && device == 0 {
		return Device{}, fmt.Errorf("the %s has compute capability %d.%d, and %d.0 is needed",
			name, major, minor, oldestCompute)
	}
	const float32Lanes = 128 // to a multiprocessor on most cards; some have half as many
	return Device{
		Number: int(device), API: CUDA, Type: TypeGPU,
		Name: name, Memory: memory, Compute: fmt.Sprintf("%d.%d", major, minor),
		Float64Rate: float64(processors*float32Lanes) * float64(kilohertz) * 1000 / float64(max(ratio, 1)),
	}, nil
}

// cudaDriver is a card's ordinal.
type cudaDriver int

func newCUDADriver(ordinal int) driver { return cudaDriver(ordinal) }

func (cudaDriver) open() error { return nil }

func (cudaDriver) close() {}

// enter makes the card current on this thread, on top of any context that the host program uses.
func (d cudaDriver) enter() error {
	ordinal := int(d)
	contextsLock.Lock()
	defer contextsLock.Unlock()
	if _, known := contexts[ordinal]; !known {
		context, err := cu.Device(ordinal).RetainPrimaryCtx()
		if err != nil {
			return fmt.Errorf("the card does not start: %w", err)
		}
		contexts[ordinal] = context
	}
	return cu.PushCurrentCtx(contexts[ordinal])
}

func (cudaDriver) leave() { _, _ = cu.PopCurrentCtx() }

func (cudaDriver) modules() []string { return slices.Collect(maps.Keys(sources())) }

func (cudaDriver) moduleOf(kernel string) string {
	for name, module := range sources() {
		if slices.Contains(module.kernels, kernel) {
			return name
		}
	}
	return ""
}

func (d cudaDriver) loadOwn(module string, settled Settled) (program, error) {
	p, _, _, err := d.loadPTX(settled.putInto(sources()[module].ptx), sources()[module].kernels)
	return p, err
}

func (cudaDriver) loadPTX(ptx string, names []string) (_ program, found []string, unload func(), err error) {
	log := &cu.JITErrorLogBuffer{Buffer: make([]byte, 1024)}
	module, err := cu.LoadDataEx(ptx, log)
	if complaint, _, _ := bytes.Cut(log.Buffer, []byte{0}); err != nil {
		if errors.Is(err, cu.InvalidPtx) || errors.Is(err, cu.InvalidImage) ||
			errors.Is(err, cu.NoBinaryForGpu) || len(complaint) > 0 {
			err = fault.Input("the driver refuses the PTX: %s",
				cmp.Or(strings.Join(strings.Fields(string(complaint)), " "), err.Error()))
		}
		return nil, nil, nil, err
	}
	kernels := kernelSet{}
	for _, name := range names {
		if kernel, err := module.Function(name); err == nil {
			kernels[name], found = kernel, append(found, name)
		}
	}
	return kernels, found, func() { _ = module.Unload() }, nil
}

func (cudaDriver) launch(q queue, p program, name string, blocks, threads int, args []int64) error {
	kernel, found := p.(kernelSet)[name]
	if !found {
		return fmt.Errorf("there is no kernel %s", name)
	}
	pointers := make([]unsafe.Pointer, len(args))
	for k := range args {
		pointers[k] = unsafe.Pointer(&args[k])
	}
	return kernel.Launch(blocks, 1, 1, threads, 1, 1, 0, streamOf(q), pointers)
}

func streamOf(q queue) cu.Stream {
	if q == mainQueue {
		return cu.NoStream
	}
	return q.(cu.Stream)
}

func (cudaDriver) newQueue() (queue, error) { return cu.MakeStream(cu.DefaultStream) }

func (cudaDriver) dropQueue(q queue) {
	stream := streamOf(q)
	_ = stream.Destroy()
}

func (cudaDriver) synchronize(q queue) error {
	stream := streamOf(q)
	return stream.Synchronize()
}

func (cudaDriver) pin(bytes int64) (unsafe.Pointer, error) { return libcuda.Pin(bytes) }

func (cudaDriver) unpin(host unsafe.Pointer) { _ = cu.MemFreeHost(host) }

func (cudaDriver) fetch(q queue, address uint64, pinned unsafe.Pointer, bytes int64) error {
	return cu.MemcpyDtoHAsync(pinned, cu.DevicePtr(address), bytes, streamOf(q))
}

func (cudaDriver) freeMemory() (uint64, error) {
	available, _, err := cu.MemInfo()
	return uint64(available), err
}

func (cudaDriver) allocate(bytes int64) (uint64, error) {
	address, err := cu.MemAlloc(bytes)
	return uint64(address), err
}

func (cudaDriver) free(address uint64) error { return cu.MemFree(cu.DevicePtr(address)) }

func (cudaDriver) zero(address uint64, bytes int64) error {
	return cu.MemsetD8Async(cu.DevicePtr(address), 0, bytes, cu.NoStream)
}

func (cudaDriver) duplicate(to, from uint64, bytes int64) error {
	return cu.MemcpyDtoDAsync(cu.DevicePtr(to), cu.DevicePtr(from), bytes, cu.NoStream)
}

func (cudaDriver) upload(address uint64, host unsafe.Pointer, bytes int64) error {
	return cu.MemcpyHtoD(cu.DevicePtr(address), host, bytes)
}

func (cudaDriver) download(address uint64, host unsafe.Pointer, bytes int64) error {
	return cu.MemcpyDtoH(host, cu.DevicePtr(address), bytes)
}
