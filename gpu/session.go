// Package gpu runs geotour's kernels on an NVIDIA card. It loads the driver when first asked, so a program
// that imports it starts on any machine. Without the build tag cuda it reports that there is no card.
package gpu

import (
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/dustin/go-humanize"

	"geotour/internal/fault"
)

// Device describes a card.
type Device struct {
	Name    string `json:"name"`
	Memory  int64  `json:"memory"`  // bytes
	Compute string `json:"compute"` // compute capability, such as 9.0
	// Float64Rate is its peak of float64 multiply-adds a second.
	Float64Rate float64 `json:"-"`
}

// Devices lists the cards, or says why there is none. Sessions use the first.
func Devices() ([]Device, error) {
	devices, err := listDevices()
	if err != nil {
		return nil, fault.GPU("no GPU: %w", err)
	}
	return devices, nil
}

var started atomic.Bool

// Started reports whether the card's start-up, about a quarter of a second, has been paid.
func Started() bool { return started.Load() }

// Session is one goroutine's use of the card. After its first failure, which Err returns, every method
// does nothing; check Err before trusting what was downloaded.
type Session struct {
	err       error
	allocated []uint64
}

// Open starts the card if need be, and ties the calling goroutine to its thread until Close.
func Open() (*Session, error) {
	runtime.LockOSThread()
	if err := enter(); err != nil {
		runtime.UnlockOSThread()
		return nil, fault.GPU("no GPU: %w", err)
	}
	started.Store(true)
	return &Session{}, nil
}

// Close frees the session's memory.
func (s *Session) Close() {
	_ = synchronize() // Err has what mattered to the results
	for _, address := range s.allocated {
		_ = free(address)
	}
	s.allocated = nil
	leave()
	runtime.UnlockOSThread()
}

// Err returns the session's first failure.
func (s *Session) Err() error { return s.err }

func (s *Session) do(what string, call func() error) {
	if s.err != nil {
		return
	}
	if err := call(); err != nil {
		s.err = fault.GPU("the GPU failed %s: %w", what, err)
	}
}

// CheckMemory refuses work that needs more bytes than the card has free. The message begins with what.
func (s *Session) CheckMemory(what string, bytes uint64) error {
	var available uint64
	s.do("to report its memory", func() (err error) {
		available, err = freeMemory()
		return err
	})
	if available = available / 20 * 19; s.err == nil && bytes > available {
		return fault.TooLarge("%s needs %s of GPU memory, and %s are free", what, humanize.Bytes(bytes), humanize.Bytes(available))
	}
	return s.err
}

// Launch queues a kernel. Each of its parameters is 64 bits wide.
func (s *Session) Launch(kernel string, blocks, threads int, args ...int64) {
	if blocks > 0 {
		s.do("to launch a kernel", func() error { return launch(kernel, blocks, threads, args) })
	}
}

// Wait returns once the queued kernels have ended.
func (s *Session) Wait() { s.do("in a kernel", synchronize) }

// Float passes a float64 to Launch.
func Float(x float64) int64 { return int64(math.Float64bits(x)) }

// Slice is an array in the card's memory.
type Slice[T any] struct {
	session *Session
	address uint64
	len     int
}

// Make allocates n values, not cleared, which live until Free or the session's Close.
func Make[T any](s *Session, n int) Slice[T] {
	v := Slice[T]{session: s, len: n}
	s.do("to allocate "+humanize.Bytes(uint64(v.bytes(n))), func() (err error) {
		if v.address, err = allocate(v.bytes(max(n, 1))); err == nil {
			s.allocated = append(s.allocated, v.address)
		}
		return err
	})
	return v
}

// Copy allocates a slice and uploads the values into it.
func Copy[T any](s *Session, values []T) Slice[T] {
	v := Make[T](s, len(values))
	v.Upload(values)
	return v
}

// Reserve makes v hold n values at least. Its contents are lost if it has to grow.
func (v *Slice[T]) Reserve(s *Session, n int) {
	if v.session == nil || n > v.len {
		v.Free()
		*v = Make[T](s, max(n, 2*v.len))
	}
}

// Free gives back a slice that Make returned.
func (v Slice[T]) Free() {
	if s := v.session; s != nil && slices.Contains(s.allocated, v.address) {
		s.allocated = slices.DeleteFunc(s.allocated, func(address uint64) bool { return address == v.address })
		_ = free(v.address)
	}
}

// Len returns the number of values.
func (v Slice[T]) Len() int { return v.len }

// Arg passes the slice to Launch, as a pointer.
func (v Slice[T]) Arg() int64 { return int64(v.address) }

// From returns the slice without its first values.
func (v Slice[T]) From(first int) Slice[T] {
	return Slice[T]{v.session, v.address + uint64(v.bytes(first)), v.len - first}
}

// Upload copies values to the start of the slice.
func (v Slice[T]) Upload(values []T) { v.transfer(values, upload) }

// Download waits for the queued kernels and fills values from the start of the slice.
func (v Slice[T]) Download(values []T) { v.transfer(values, download) }

func (v Slice[T]) transfer(values []T, move func(address uint64, host unsafe.Pointer, bytes int64) error) {
	if len(values) > v.len {
		panic("gpu: copy past the end of a slice")
	}
	if len(values) > 0 {
		v.session.do("in a kernel or a copy", func() error { return move(v.address, unsafe.Pointer(&values[0]), v.bytes(len(values))) })
	}
}

// Clear queues setting the slice to zero.
func (v Slice[T]) Clear() {
	v.session.do("to clear memory", func() error { return zero(v.address, v.bytes(v.len)) })
}

func (Slice[T]) bytes(n int) int64 {
	var item T
	return int64(n) * int64(unsafe.Sizeof(item))
}

// As returns the slice's memory as values of another type.
func As[U, T any](v Slice[T]) Slice[U] {
	u := Slice[U]{session: v.session, address: v.address}
	u.len = int(v.bytes(v.len) / u.bytes(1))
	return u
}
