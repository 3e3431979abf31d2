package gpu

import (
	"embed"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unsafe"

	"geotour/gpu/internal/opencl"
)

//go:embed kernels/*.cu kernels/*.cuh kernels/*/*.cuh kernels/go
var sourceFiles embed.FS

// portable is what one of the modules in plain C needs of an OpenCL device, beyond what all do.
type portable struct {
	// prefixes are how the names of its kernels begin.
	prefixes                []string
	atomics64, exactFloat32 bool
	localKiB                int64
}

var portables = map[string]portable{
	"calibrate": {
		prefixes:  []string{"trial_", "sieve_", "trapezoid_", "schroedinger_"},
		atomics64: true, exactFloat32: true, localKiB: 34,
	},
	"lk":         {prefixes: []string{"lk_"}, atomics64: true, localKiB: 18},
	"lk_ascent":  {prefixes: []string{"lk_ascent_"}, atomics64: true, localKiB: 1},
	"matrix":     {prefixes: []string{"matrix_"}, localKiB: 1},
	"neighbours": {prefixes: []string{"neighbours_"}},
	"savings":    {prefixes: []string{"savings_"}, localKiB: 11},
	"cvrp":       {prefixes: []string{"cvrp_"}, atomics64: true, localKiB: 10},
	"sisr":       {prefixes: []string{"sisr_"}, atomics64: true, localKiB: 8},
}

func (p portable) lackedBy(d *opencl.Device) string {
	switch {
	case d.Lacks != "":
		return d.Lacks
	case p.atomics64 && !d.HasAtomics64:
		return "64-bit atomics"
	case p.exactFloat32 && !d.ExactFloat32:
		return "exactly rounded float32"
	case p.localKiB<<10 > d.LocalBytes:
		return fmt.Sprintf("%d KiB of local memory", p.localKiB)
	default:
		return ""
	}
}

var includeLine = regexp.MustCompile(`(?m)^#include "(.+)"$`)

// sourceOf returns a file of the kernels, with those that it includes in place unless they have been seen. Like a
// compiler, it looks beside the file first.
func sourceOf(file string, seen map[string]bool) string {
	if seen[file] {
		return ""
	}
	const once = "#pragma once"
	text, _ := sourceFiles.ReadFile(file)
	seen[file] = strings.Contains(string(text), once)
	plain := strings.NewReplacer("\r", "", once, "").Replace(string(text))
	return includeLine.ReplaceAllStringFunc(plain, func(line string) string {
		name := includeLine.FindStringSubmatch(line)[1]
		if _, err := sourceFiles.Open(path.Join(path.Dir(file), name)); err == nil {
			return sourceOf(path.Join(path.Dir(file), name), seen)
		}
		return sourceOf(path.Join("kernels", name), seen)
	})
}

// openCLDriver has one queue. The others are marks in it.
type openCLDriver struct {
	device *opencl.Device
	cancel <-chan struct{}
	queue  *opencl.Queue
}

func (o *openCLDriver) open() (err error) {
	o.queue, err = o.device.Open(o.cancel)
	return err
}

func (o *openCLDriver) close() { o.queue.Close() }

func (*openCLDriver) enter() error { return nil }

func (*openCLDriver) leave() {}

func (o *openCLDriver) modules() (names []string) {
	for name, needs := range portables {
		if needs.lackedBy(o.device) == "" {
			names = append(names, name)
		}
	}
	return names
}

func (*openCLDriver) moduleOf(kernel string) (module string) {
	longest := 0
	for name, p := range portables {
		for _, prefix := range p.prefixes {
			if strings.HasPrefix(kernel, prefix) && len(prefix) > longest {
				module, longest = name, len(prefix)
			}
		}
	}
	return module
}

func (o *openCLDriver) loadOwn(module string, settled Settled) (program, error) {
	source := sourceOf("kernels/"+module+".cu", map[string]bool{"kernels/cuda.cuh": true})
	if o.device.IsCPU && module == settledModule { // its compiler takes many minutes over thousands of barriers
		source = "#define LANES 1\n#define IS_GENERAL\n" + source
	}
	return o.device.Build(settled.putInto(source))
}

func (*openCLDriver) loadPTX(string, []string) (program, []string, func(), error) {
	return nil, nil, nil, errors.New("PTX needs CUDA, and the device is OpenCL's")
}

func (o *openCLDriver) launch(_ queue, p program, kernel string, blocks, threads int, args []int64) error {
	return o.queue.Launch(p.(*opencl.Program), kernel, blocks, threads, args)
}

func (*openCLDriver) newQueue() (queue, error) { return &opencl.Mark{}, nil }

func (*openCLDriver) dropQueue(q queue) { q.(*opencl.Mark).Release() }

func (o *openCLDriver) synchronize(q queue) error {
	if q == mainQueue {
		return o.queue.Finish()
	}
	return o.queue.Reach(*q.(*opencl.Mark))
}

func (o *openCLDriver) freeMemory() (uint64, error) { return o.device.FreeMemory(), nil }

func (o *openCLDriver) allocate(bytes int64) (uint64, error) { return o.queue.Allocate(bytes) }

func (o *openCLDriver) free(address uint64) error { return o.queue.Free(address) }

func (o *openCLDriver) pin(bytes int64) (unsafe.Pointer, error) { return o.queue.Pin(bytes) }

// unpin leaves that to the queue's Close.
func (*openCLDriver) unpin(unsafe.Pointer) {}

func (o *openCLDriver) zero(address uint64, bytes int64) error { return o.queue.Zero(address, bytes) }

func (o *openCLDriver) duplicate(to, from uint64, bytes int64) error {
	return o.queue.Copy(to, from, bytes)
}

func (o *openCLDriver) upload(address uint64, host unsafe.Pointer, bytes int64) error {
	return o.queue.Transfer(address, host, bytes)
}

func (o *openCLDriver) download(address uint64, host unsafe.Pointer, bytes int64) error {
	return o.queue.Transfer(host, address, bytes)
}

func (o *openCLDriver) fetch(q queue, address uint64, pinned unsafe.Pointer, bytes int64) error {
	if err := o.queue.Copy(uint64(uintptr(pinned)), address, bytes); err != nil {
		return err
	}
	return o.queue.Set(q.(*opencl.Mark))
}
