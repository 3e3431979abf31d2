package solve

import (
	"cmp"
	"context"
	"errors"
	"math"

	"geotour/backend"
	"geotour/gpu"
	"geotour/vrp/internal/say"
)

const (
	gpuStartSeconds = 0.4
	// Below helpersPayFrom seconds of shared work, waking threads gains nothing.
	helpersPayFrom = 0.002
)

// Machine is what the back ends can use here.
type Machine struct {
	Cores   int          `json:"cores"`
	GPUs    []gpu.Device `json:"gpus"`             // the gpu back end uses the first, unless a device is named
	NoGPU   string       `json:"no_gpu,omitempty"` // why GPUs is empty
	Devices []gpu.Device `json:"devices"`          // all that the option device can name
}

// Devices looks at the machine. It loads the drivers of CUDA and OpenCL, if there are any.
func Devices() Machine {
	m := Machine{Cores: backend.Cores(), GPUs: []gpu.Device{}, Devices: append([]gpu.Device{}, gpu.All()...)}
	if devices, err := gpu.Devices(); err != nil {
		m.NoGPU = err.Error()
	} else {
		m.GPUs = devices
	}
	return m
}

// threadsFor returns how many cores work, given the option.
func threadsFor(asked int) float64 {
	return float64(min(cmp.Or(asked, backend.Cores()), backend.Cores()))
}

// onBackend does a job on the back end that is asked for, or else on the quickest. There, work that
// the GPU fails at goes to the host, with a warning.
func onBackend(
	ctx context.Context, asked backend.Kind, threads int, e effort, warnings *say.Warnings, job func(backend.Kind) error,
) error {
	if asked != "" && asked != backend.Auto {
		return job(asked)
	}
	host, start := backend.MCPU, gpuStartSeconds
	if threadsFor(threads) == 1 || e.shared < helpersPayFrom {
		host = backend.CPU
	}
	if gpu.Started() {
		start = 0
	}
	// Asking for the card takes a good part of its start-up, so first see whether any card could win.
	if !e.beatsHost(threadsFor(threads), math.Inf(1), start) {
		return job(host)
	}
	card, err := gpu.Chosen(ctx)
	isQuicker := e.beatsHost(threadsFor(threads), card.Float64Rate, start)
	if err == nil && card.API == gpu.OpenCL { // the estimates are CUDA's
		isQuicker, err = backend.MeasuredQuicker(card, e.measured, int(threadsFor(threads)))
	}
	if err != nil && e.everyday {
		return job(host)
	}
	if err == nil && isQuicker {
		if err = job(backend.GPU); !errors.Is(err, ErrGPU) && !errors.Is(err, ErrTooLarge) {
			return err
		}
	}
	if err != nil {
		warnings.Add("using %s: %v", host, err)
	}
	return job(host)
}
