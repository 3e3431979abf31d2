package solve

import (
	"geotour/backend"
)

// fastestHost returns the better of cpu and mcpu.
func (t *task) fastestHost() backend.Kind {
	if t.places() < 1000 {
		return backend.CPU
	}
	return backend.MCPU
}

func (t *task) gpuWouldPay() bool { return t.isDense() && t.places() > 8000 }
