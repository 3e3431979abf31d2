//go:build cuda

package gpu

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
	"unsafe"

	"gorgonia.org/cu"

	"geotour/gpu/internal/driver"
)

//go:embed kernels/*.ptx
var ptxFiles embed.FS

// The committed PTX is for compute capability 6.0, in the dialect of CUDA 12.4.
const (
	oldestCompute = 6
	oldestDriver  = 12040
)

// card is the first device, with the kernels loaded. It stays so until the process ends.
var card struct {
	sync.Mutex
	context cu.CUContext
	kernels map[string]cu.Function
}

func listDevices() ([]Device, error) {
	if err := driver.Load(); err != nil {
		return nil, err
	}
	if version := cu.Version(); version < oldestDriver {
		return nil, fmt.Errorf("the NVIDIA driver supports CUDA %d.%d, and 12.4 is needed (driver 550 or newer)", version/1000, version%1000/10)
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
		return Device{}, fmt.Errorf("the %s has compute capability %d.%d, and %d.0 is needed", name, major, minor, oldestCompute)
	}
	const float32Lanes = 128 // to a multiprocessor on most cards; some have half as many
	return Device{
		Name: name, Memory: memory, Compute: fmt.Sprintf("%d.%d", major, minor),
		Float64Rate: float64(processors*float32Lanes) * float64(kilohertz) * 1000 / float64(max(ratio, 1)),
	}, nil
}

// enter makes the card current on this thread, on top of any context that the host program uses.
func enter() error {
	card.Lock()
	defer card.Unlock()
	if card.kernels != nil {
		return cu.PushCurrentCtx(card.context)
	}
	_, err := listDevices()
	if err != nil {
		return err
	}
	if card.context, err = cu.Device(0).RetainPrimaryCtx(); err != nil {
		return fmt.Errorf("the card does not start: %w", err)
	}
	if err = cu.PushCurrentCtx(card.context); err == nil {
		if card.kernels, err = loadKernels(); err != nil {
			leave()
		}
	}
	if err != nil {
		_ = cu.Device(0).ReleasePrimaryCtx()
	}
	return err
}

func leave() { _, _ = cu.PopCurrentCtx() }

func loadKernels() (map[string]cu.Function, error) {
	entry := regexp.MustCompile(`\.entry (\w+)`)
	kernels := map[string]cu.Function{}
	files, _ := fs.Glob(ptxFiles, "kernels/*.ptx")
	for _, file := range files {
		ptx, _ := ptxFiles.ReadFile(file)
		module, err := cu.LoadData(string(ptx))
		if err != nil {
			return nil, fmt.Errorf("the driver does not load %s: %w", file, err)
		}
		for _, match := range entry.FindAllSubmatch(ptx, -1) {
			if kernels[string(match[1])], err = module.Function(string(match[1])); err != nil {
				return nil, fmt.Errorf("kernel %s: %w", match[1], err)
			}
		}
	}
	return kernels, nil
}

func launch(q queue, name string, blocks, threads int, args []int64) error {
	kernel, found := card.kernels[name]
	if !found {
		return fmt.Errorf("there is no kernel %s", name)
	}
	pointers := make([]unsafe.Pointer, len(args))
	for k := range args {
		pointers[k] = unsafe.Pointer(&args[k])
	}
	return kernel.Launch(blocks, 1, 1, threads, 1, 1, 0, q, pointers)
}

// queue orders work on the card. The others wait for what the main one holds.
type queue = cu.Stream

var mainQueue = cu.NoStream

func newQueue() (queue, error) { return cu.MakeStream(cu.DefaultStream) }

func dropQueue(q queue) { _ = q.Destroy() }

func synchronize(q queue) error { return q.Synchronize() }

func pin(bytes int64) (unsafe.Pointer, error) { return driver.Pin(bytes) }

func unpin(host unsafe.Pointer) { _ = cu.MemFreeHost(host) }

func fetch(q queue, address uint64, pinned unsafe.Pointer, bytes int64) error {
	return cu.MemcpyDtoHAsync(pinned, cu.DevicePtr(address), bytes, q)
}

func freeMemory() (uint64, error) {
	available, _, err := cu.MemInfo()
	return uint64(available), err
}

func allocate(bytes int64) (uint64, error) {
	address, err := cu.MemAlloc(bytes)
	return uint64(address), err
}

func free(address uint64) error { return cu.MemFree(cu.DevicePtr(address)) }

func zero(address uint64, bytes int64) error {
	return cu.MemsetD8Async(cu.DevicePtr(address), 0, bytes, mainQueue)
}

func upload(address uint64, host unsafe.Pointer, bytes int64) error {
	return cu.MemcpyHtoD(cu.DevicePtr(address), host, bytes)
}

func download(address uint64, host unsafe.Pointer, bytes int64) error {
	return cu.MemcpyDtoH(host, cu.DevicePtr(address), bytes)
}
