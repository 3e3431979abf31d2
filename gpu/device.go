package gpu

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"geotour/gpu/internal/opencl"
	"geotour/internal/fault"
	"geotour/internal/faultinject"
)

// The values of a Device's API and Type.
const (
	CUDA    = "cuda"
	OpenCL  = "opencl"
	TypeGPU = "gpu"
	TypeCPU = "cpu"
)

// Device describes a card, or a CPU that OpenCL offers.
type Device struct {
	Number  int    `json:"number"` // among All
	API     string `json:"api"`
	Type    string `json:"type"`
	Name    string `json:"name"`
	Memory  int64  `json:"memory"`            // bytes
	Compute string `json:"compute,omitempty"` // CUDA's compute capability, such as 9.0
	Driver  string `json:"driver,omitempty"`  // the version of OpenCL's
	// Lacks names what all kernels need and it does not have, if anything.
	Lacks string `json:"lacks,omitempty"`
	// Float64Rate is its peak of float64 multiply-adds a second; for OpenCL a low guess.
	Float64Rate float64 `json:"-"`

	openCL *opencl.Device
}

// IsCard reports whether it is a card that can run kernels. Any other device is used only when named.
func (d Device) IsCard() bool { return d.Type == TypeGPU && d.Lacks == "" }

// String tells the device from the others.
func (d Device) String() string { return fmt.Sprintf("device %d, %s (%s)", d.Number, d.Name, d.API) }

// Devices lists the cards that work goes to unless a device is named, or says why there is none. They are CUDA's, or
// else OpenCL's, and the first of All.
func Devices() ([]Device, error) {
	devices, err := find(func(found []Device) bool { return len(found) > 0 })
	cards := slices.DeleteFunc(slices.Clone(devices), func(d Device) bool { return !d.IsCard() })
	if len(cards) == 0 {
		return nil, noCard(err)
	}
	return cards, nil
}

// All lists the cards of CUDA, those of OpenCL, and OpenCL's CPUs. A card that has both drivers is there twice.
func All() []Device {
	devices, _ := find(func([]Device) bool { return false })
	return devices
}

func noCard(why error) error { return fault.GPU("no GPU: %w", why) }

// find lists CUDA's devices, and loads OpenCL only if those are not enough. It also says why no card is among them.
func find(enough func([]Device) bool) (devices []Device, whyNoCard error) {
	if faultinject.Pretends() {
		return []Device{{API: CUDA, Type: TypeGPU, Name: "pretended card", Float64Rate: math.MaxInt64}}, nil
	}
	began := time.Now()
	devices, errCUDA := listCUDA()
	bookStartUp(began)
	if enough(devices) {
		return devices, nil
	}
	if errCUDA != nil { // so that CUDA's start-up is not charged with it
		defer bookStartUp(time.Now())
	}
	others, errOpenCL := opencl.Devices()
	for _, d := range others {
		devices = append(devices, describeOpenCL(d, len(devices)))
	}
	if errCUDA == nil {
		return devices, nil
	}
	switch {
	case errOpenCL != nil:
	case others[0].Lacks != "":
		errOpenCL = fmt.Errorf("OpenCL's %s lacks %s", others[0].Name, others[0].Lacks)
	default:
		errOpenCL = errors.New("OpenCL has only a CPU, which is used if the option device names it")
	}
	return devices, fmt.Errorf("%w, and %w", errCUDA, errOpenCL)
}

func describeOpenCL(d *opencl.Device, number int) Device {
	const float64Lanes = 4 // to a compute unit of a CPU or of a card for desktops
	described := Device{
		Number: number, API: OpenCL, Type: TypeGPU, Name: d.Name, Memory: d.Memory, Driver: d.Driver, Lacks: d.Lacks,
		Float64Rate: d.Cycles * float64Lanes, openCL: d,
	}
	if d.IsCPU {
		described.Type = TypeCPU
	}
	return described
}

// choice is a device's number, and whether the user named it.
type choice struct {
	number  int
	isNamed bool
}

type choiceKey struct{}

// WithDevice names the one of All that runs under the context take.
func WithDevice(ctx context.Context, number int) context.Context {
	return context.WithValue(ctx, choiceKey{}, choice{number: number, isNamed: true})
}

func choiceOf(ctx context.Context) (choice, error) {
	const variable = "GEOTOUR_DEVICE"
	c, isNamed := ctx.Value(choiceKey{}).(choice)
	if isNamed || os.Getenv(variable) == "" {
		return c, nil
	}
	number, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		return c, fault.Input("%s is %q, and has to be the number of a device", variable, os.Getenv(variable))
	}
	return choice{number: number, isNamed: true}, nil
}

// Chosen returns the device that the context names, or else the variable GEOTOUR_DEVICE, or else the first card.
func Chosen(ctx context.Context) (Device, error) {
	c, err := choiceOf(ctx)
	if err != nil {
		return Device{}, err
	}
	return c.device()
}

func (c choice) device() (Device, error) {
	devices, whyNoCard := find(func(found []Device) bool { return c.number >= 0 && c.number < len(found) })
	switch {
	case len(devices) == 0 || !c.isNamed && !devices[0].IsCard():
		return Device{}, noCard(whyNoCard)
	case c.number < 0 || c.number >= len(devices):
		return Device{}, noCard(fmt.Errorf("there is no device %d; they count from 0 to %d", c.number, len(devices)-1))
	default:
		return devices[c.number], nil
	}
}

var opened sync.Map // of a Device by its number

// remembered is device, but asks the drivers only until it has found one.
func (c choice) remembered() (Device, error) {
	if d, isKnown := opened.Load(c.number); isKnown && (c.isNamed || d.(Device).IsCard()) {
		return d.(Device), nil
	}
	d, err := c.device()
	if err == nil {
		opened.Store(c.number, d)
	}
	return d, err
}

// Shortfall says why the device cannot run one of geotour's modules, such as "cvrp", or returns "". Any other name
// stands for a caller's own PTX.
func (d Device) Shortfall(module string) string {
	if d.API != OpenCL {
		return ""
	}
	needs, isPortable := portables[module]
	if !isPortable {
		return "needs CUDA"
	}
	if lacked := needs.lackedBy(d.openCL); lacked != "" {
		return "needs " + lacked
	}
	return ""
}

// MostThreads returns the size of its largest blocks.
func (d Device) MostThreads() int {
	const onCUDA = 1024
	if d.API == OpenCL {
		return opencl.MostThreads
	}
	return onCUDA
}
