package gpu

import (
	"unsafe"

	"github.com/dustin/go-humanize"
)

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
		if v.address, err = s.driver.allocate(v.bytes(max(n, 1))); err == nil {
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

// Free gives back a slice that Make returned. After a failure that is left to Close.
func (v Slice[T]) Free() {
	if v.session != nil {
		v.session.freeWhere(func(address uint64) bool { return address == v.address })
	}
}

// Len returns the number of values.
func (v Slice[T]) Len() int { return v.len }

// Arg passes the slice to Launch, as a pointer.
func (v Slice[T]) Arg() int64 { return int64(v.address) }

// From returns the slice without its first values.
func (v Slice[T]) From(first int) Slice[T] {
	return Slice[T]{session: v.session, address: v.address + uint64(v.bytes(first)), len: v.len - first}
}

// Upload copies values to the start of the slice.
func (v Slice[T]) Upload(values []T) { v.transfer(values, driver.upload) }

// Download waits for the queued kernels and fills values from the start of the slice.
func (v Slice[T]) Download(values []T) { v.transfer(values, driver.download) }

func (v Slice[T]) transfer(values []T, move func(driver, uint64, unsafe.Pointer, int64) error) {
	if len(values) > v.len {
		panic("gpu: copy past the end of a slice")
	}
	if len(values) > 0 {
		v.session.do("in a kernel or a copy", func() error {
			return move(v.session.driver, v.address, unsafe.Pointer(&values[0]), v.bytes(len(values)))
		})
	}
}

// CopyFrom queues a copy of another slice's first n values to the start of this one.
func (v Slice[T]) CopyFrom(other Slice[T], n int) {
	if n > min(v.len, other.len) {
		panic("gpu: copy past the end of a slice")
	}
	v.session.do("in a copy", func() error {
		return v.session.driver.duplicate(v.address, other.address, v.bytes(n))
	})
}

// Clear queues setting the slice to zero.
func (v Slice[T]) Clear() {
	v.session.do("to clear memory", func() error { return v.session.driver.zero(v.address, v.bytes(v.len)) })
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
