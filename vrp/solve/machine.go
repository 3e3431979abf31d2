package solve

import (
	"geotour/backend"
	"geotour/gpu"
)

// Machine is what the back ends can use here.
type Machine struct {
	Cores int          `json:"cores"`
	GPUs  []gpu.Device `json:"gpus"`             // the gpu back end uses the first
	NoGPU string       `json:"no_gpu,omitempty"` // why GPUs is empty
}

// Devices looks at the machine. It loads the NVIDIA driver if there is one.
func Devices() Machine {
	m := Machine{Cores: backend.Cores(), GPUs: []gpu.Device{}}
	if devices, err := gpu.Devices(); err != nil {
		m.NoGPU = err.Error()
	} else {
		m.GPUs = devices
	}
	return m
}
