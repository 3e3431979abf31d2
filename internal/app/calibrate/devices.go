package calibrate

import (
	"errors"
	"slices"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/fault"
)

// CardRows are the workloads on one card.
type CardRows struct {
	Device    gpu.Device `json:"device"`
	Workloads []Row      `json:"workloads"`
}

// CheckDevice refuses a run whose device cannot take the workloads, as the host's time would pass for its own.
func CheckDevice(run *backend.Run) error {
	if run.Card() == nil {
		return nil
	}
	device := run.Card().Device()
	if why := device.Shortfall("calibrate"); why != "" {
		return fault.GPU("the calibration cannot run on %s: it %s", device.Name, why)
	}
	return nil
}

func (c *calibration) otherCardSteps(tasks []task) (steps []func() error) {
	if c.Device == nil || c.isNamed {
		return nil
	}
	for _, device := range c.Machine.Devices {
		if device.IsCard() && device.Number != c.Device.Number {
			steps = append(steps, func() error { return c.measureCard(device, tasks) })
		}
	}
	return steps
}

// measureCard sets a card beside the rows of the host. Its faults are only warnings, as no job takes it unasked.
func (c *calibration) measureCard(device gpu.Device, tasks []task) error {
	if why := device.Shortfall("calibrate"); why != "" {
		c.warn("%s was skipped: the calibration %s", device, why)
		return nil
	}
	other := *c
	other.ctx, other.OK = gpu.WithDevice(c.ctx, device.Number), true
	isOnCard := func(row Row) bool { return row.Backend == backend.GPU }
	other.Workloads = slices.DeleteFunc(slices.Clone(c.Workloads), isOnCard)
	onHost := len(other.Workloads)
	for _, t := range tasks {
		err := other.measureTask(t, backend.GPU)
		if errors.Is(err, fault.ErrGPU) || errors.Is(err, fault.ErrTooLarge) {
			c.warn("%s was skipped: %v", device, err)
			return nil
		} else if err != nil {
			return err
		}
	}
	if !other.OK {
		c.warn("%s gave a wrong value", device)
	}
	c.OtherCards = append(c.OtherCards, CardRows{Device: device, Workloads: other.Workloads[onHost:]})
	return nil
}

// remember keeps the sizes from which an OpenCL device won, for the back end auto. One that gave a wrong value has won
// nothing.
func (c *calibration) remember() {
	if c.Device == nil || c.Device.API != gpu.OpenCL || len(c.Crossovers) == 0 ||
		!slices.Contains(c.Backends, backend.MCPU) {
		return
	}
	wins := backend.Wins{Threads: c.Threads, Warm: map[string]int{}, Cold: map[string]int{}}
	for _, x := range c.Crossovers {
		for key, table := range map[string]map[string]int{string(backend.GPU): wins.Warm, "gpu_cold": wins.Cold} {
			if from := x.WinsFrom[key]; from != nil && c.OK {
				table[x.Job] = *from
			}
		}
	}
	if err := backend.SaveWins(*c.Device, wins); err != nil {
		c.warn("auto will not use %s, as the measurements could not be kept: %v", c.Device.Name, err)
	}
}
