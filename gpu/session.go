// Package gpu runs geotour's kernels through CUDA or OpenCL. It loads the drivers when first asked, so a program
// that imports it starts on any machine. CUDA needs the build tag cuda.
//
// For a CUDA kernel of your own, take the Session of a backend.Run from its Card, Load the PTX, put the data into
// Slices and call the Module's Launch. Session.Launch, Lane.Launch and Session.Compile serve geotour's own kernels,
// whose names and arguments may change in any release.
package gpu

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/dustin/go-humanize"

	"geotour/gpu/internal/opencl"
	"geotour/internal/fault"
	"geotour/internal/faultinject"
	"geotour/internal/integers"
)

// Lanes is the number of threads in a warp.
const Lanes = 32

var (
	started atomic.Bool
	startUp atomic.Int64 // nanoseconds
)

func bookStartUp(began time.Time) {
	if !Started() {
		startUp.Add(int64(time.Since(began)))
	}
}

// StartSeconds returns the time that the process has spent on loading the driver, starting the card and
// loading geotour's kernels.
func StartSeconds() float64 { return time.Duration(startUp.Load()).Seconds() }

// Started reports whether the card's start-up, about a quarter of a second, has been paid.
func Started() bool { return started.Load() || faultinject.Pretends() }

// Session is one goroutine's use of the card. After its first failure, which Err returns, every method
// does nothing; check Err before trusting what was downloaded.
type Session struct {
	// OnCompile, if not nil, is called when the session has to wait for the driver's compiler, and its result
	// afterwards.
	OnCompile func() (over func())

	ctx       context.Context
	device    Device
	isNamed   bool
	driver    driver
	entered   bool
	err       error
	programs  map[string]program // by module
	homes     map[string]program // by kernel
	words     []int64            // the arguments of the last launch
	unloads   []func()
	allocated []uint64
	queues    []queue
	pinned    []unsafe.Pointer
}

// Open starts one of All, counted from 0, and ties the calling goroutine to its thread until Close. The context
// cancels only waits for the driver's compiler, and those for an OpenCL device that go on for long.
func Open(ctx context.Context, number int) (*Session, error) {
	return open(ctx, choice{number: number, isNamed: true})
}

// OpenChosen is Open for the device that Chosen returns.
func OpenChosen(ctx context.Context) (*Session, error) {
	c, err := choiceOf(ctx)
	if err != nil {
		return nil, err
	}
	return open(ctx, c)
}

func open(ctx context.Context, c choice) (_ *Session, err error) {
	s := &Session{ctx: ctx, isNamed: c.isNamed, programs: map[string]program{}, homes: map[string]program{}}
	if faultinject.Pretends() {
		return s, nil
	}
	if s.await(); s.err != nil {
		return nil, s.err
	}
	if s.device, err = c.remembered(); err != nil {
		return nil, err
	}
	began := time.Now()
	s.driver = newDriver(ctx, s.device)
	runtime.LockOSThread()
	if err := faultinject.Call(func() error { return errors.Join(s.driver.open(), s.driver.enter()) }); err != nil {
		runtime.UnlockOSThread()
		return nil, noCard(err)
	}
	bookStartUp(began)
	started.Store(true)
	s.entered = true
	return s, nil
}

// Device returns what the session runs on.
func (s *Session) Device() Device { return s.device }

// IsNamed reports whether the device was asked for by its number.
func (s *Session) IsNamed() bool { return s.isNamed }

// Close frees the session's memory.
func (s *Session) Close() {
	if !s.entered {
		return
	}
	held := *s
	*s = Session{ctx: s.ctx, device: s.device, driver: s.driver, err: s.err, programs: s.programs, homes: s.homes}
	if s.ctx.Err() != nil && compiling.Load() > 0 { // it does not wait for the compiler
		go func() { _ = onDevice(held.driver, func() error { held.release(); return nil }) }()
	} else {
		held.release()
	}
	s.driver.leave()
	runtime.UnlockOSThread()
}

// release ignores failures, as Err has whatever mattered to the results.
func (s *Session) release() {
	for _, q := range append(s.queues, mainQueue) {
		_ = s.driver.synchronize(q)
	}
	for _, q := range s.queues {
		s.driver.dropQueue(q)
	}
	for _, host := range s.pinned {
		s.driver.unpin(host)
	}
	for _, address := range s.allocated {
		_ = s.driver.free(address)
	}
	for _, unload := range s.unloads {
		unload()
	}
	s.driver.close()
}

// Err returns the session's first failure.
func (s *Session) Err() error { return s.err }

func (s *Session) do(what string, call func() error) {
	if s.err == nil {
		s.await()
	}
	if s.err != nil {
		return
	}
	switch err := faultinject.Call(call); {
	case err == nil || s.err != nil:
	case errors.Is(err, opencl.ErrGivenUp):
		s.err = s.ctx.Err()
	default:
		s.err = fault.GPU("the GPU failed %s: %w", what, err)
	}
}

// FreeMemory returns the bytes that the card has free.
func (s *Session) FreeMemory() (available uint64) {
	s.do("to report its memory", func() (err error) {
		available, err = s.driver.freeMemory()
		return err
	})
	return available
}

// CheckMemory refuses work that needs more bytes than the card has free. The message begins with what.
func (s *Session) CheckMemory(what string, bytes uint64) error {
	if available := s.FreeMemory() / 20 * 19; s.err == nil && bytes > available {
		return fault.TooLarge("%s needs %s of GPU memory, and %s are free",
			what, humanize.Bytes(bytes), humanize.Bytes(available))
	}
	return s.err
}

// Launch queues one of geotour's own kernels. An argument is an integer, a bool, a float, a Slice or Args.
func (s *Session) Launch(kernel string, blocks, threads int, args ...any) {
	if blocks > 0 {
		s.launch(mainQueue, kernel, blocks, threads, args)
	}
}

// Scope returns a function that frees all the slices that are made until it is called.
func (s *Session) Scope() (freeAll func()) {
	older := slices.Clone(s.allocated)
	return func() { s.freeWhere(func(address uint64) bool { return !slices.Contains(older, address) }) }
}

// freeWhere leaves all to Close after a failure.
func (s *Session) freeWhere(picks func(address uint64) bool) {
	s.allocated = slices.DeleteFunc(s.allocated, func(address uint64) bool {
		if s.err != nil || !picks(address) {
			return false
		}
		_ = s.driver.free(address)
		return true
	})
}

// Wait returns once the queued kernels have ended.
func (s *Session) Wait() {
	s.do("in a kernel", func() error { return s.driver.synchronize(mainQueue) })
}

// Float passes a float64 to Module.Launch.
func Float(x float64) int64 { return int64(math.Float64bits(x)) }

// Args are several arguments of Session.Launch in one.
type Args []any

// appendWords appends the 64 bits that each argument is passed as.
func (args Args) appendWords(words []int64) []int64 {
	for _, arg := range args {
		switch arg := arg.(type) {
		case Args:
			words = arg.appendWords(words)
		case interface{ Arg() int64 }:
			words = append(words, arg.Arg())
		case bool:
			words = append(words, integers.OneIf[int64](arg))
		case float32, float64:
			words = append(words, Float(reflect.ValueOf(arg).Float()))
		default:
			words = append(words, reflect.ValueOf(arg).Convert(reflect.TypeFor[int64]()).Int())
		}
	}
	return words
}
