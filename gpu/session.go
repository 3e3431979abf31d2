// Package gpu runs geotour's kernels on an NVIDIA card. It loads the driver when first asked, so a program
// that imports it starts on any machine. Without the build tag cuda it reports that there is no card.
//
// For a kernel of your own, take the Session of a backend.Run from its Card, Load the PTX, put the data into Slices
// and call the Module's Launch. Session.Launch, Lane.Launch and Session.Compile serve geotour's own kernels, whose
// names and arguments may change in any release.
package gpu

import (
	"context"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/dustin/go-humanize"

	"geotour/internal/fault"
	"geotour/internal/faultinject"
	"geotour/internal/integers"
)

// Lanes is the number of threads in a warp.
const Lanes = 32

// Device describes a card.
type Device struct {
	Name    string `json:"name"`
	Memory  int64  `json:"memory"`  // bytes
	Compute string `json:"compute"` // compute capability, such as 9.0
	// Float64Rate is its peak of float64 multiply-adds a second.
	Float64Rate float64 `json:"-"`
}

// Devices lists the cards, or says why there is none.
func Devices() ([]Device, error) {
	if faultinject.Pretends() {
		return []Device{{Name: "pretended card", Float64Rate: math.MaxInt64}}, nil
	}
	began := time.Now()
	devices, err := listDevices()
	bookStartUp(began)
	if err != nil {
		return nil, fault.GPU("no GPU: %w", err)
	}
	return devices, nil
}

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
	ordinal   int
	entered   bool
	err       error
	kernels   kernelSet
	words     []int64 // the arguments of the last launch
	unloads   []func()
	allocated []uint64
	queues    []queue
	pinned    []unsafe.Pointer
}

// Open starts one of the Devices, counted from 0, and ties the calling goroutine to its thread until Close. The
// context cancels only waits for the driver's compiler.
func Open(ctx context.Context, ordinal int) (*Session, error) {
	began, s := time.Now(), &Session{ctx: ctx, ordinal: ordinal, kernels: kernelSet{}}
	if faultinject.Pretends() {
		return s, nil
	}
	s.await()
	if s.err != nil {
		return nil, s.err
	}
	runtime.LockOSThread()
	if err := faultinject.Call(func() error { return enter(ordinal) }); err != nil {
		runtime.UnlockOSThread()
		return nil, fault.GPU("no GPU: %w", err)
	}
	bookStartUp(began)
	started.Store(true)
	s.entered = true
	return s, nil
}

// Close frees the session's memory.
func (s *Session) Close() {
	if !s.entered {
		return
	}
	held := *s
	*s = Session{ctx: s.ctx, ordinal: s.ordinal, err: s.err, kernels: s.kernels}
	if s.ctx.Err() != nil && compiling.Load() > 0 { // it does not wait for the compiler
		go func() { _ = onDevice(held.ordinal, func() error { held.release(); return nil }) }()
	} else {
		held.release()
	}
	leave()
	runtime.UnlockOSThread()
}

// release ignores failures, as Err has whatever mattered to the results.
func (s *Session) release() {
	for _, q := range append(s.queues, mainQueue) {
		_ = synchronize(q)
	}
	for _, q := range s.queues {
		dropQueue(q)
	}
	for _, host := range s.pinned {
		unpin(host)
	}
	for _, address := range s.allocated {
		_ = free(address)
	}
	for _, unload := range s.unloads {
		unload()
	}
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
	if err := faultinject.Call(call); err != nil && s.err == nil {
		s.err = fault.GPU("the GPU failed %s: %w", what, err)
	}
}

// FreeMemory returns the bytes that the card has free.
func (s *Session) FreeMemory() (available uint64) {
	s.do("to report its memory", func() (err error) {
		available, err = freeMemory()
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
		_ = free(address)
		return true
	})
}

// Wait returns once the queued kernels have ended.
func (s *Session) Wait() { s.do("in a kernel", func() error { return synchronize(mainQueue) }) }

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
