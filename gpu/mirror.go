package gpu

import (
	"encoding/binary"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// Mirror is a struct on the card together with the slices in it, for kernels that are generated from Go. The slices
// hold no pointers, and do not grow.
type Mirror[T any] struct {
	session  *Session
	value    *T
	onDevice Slice[byte]
	buffers  map[uintptr]*buffer // by the offset of their fields
}

type buffer struct {
	Slice[byte]
	source unsafe.Pointer // what was last uploaded
}

// NewMirror allocates room for a struct that the host keeps using. It uploads nothing yet.
func NewMirror[T any](s *Session, value *T) *Mirror[T] {
	image := Make[byte](s, int(unsafe.Sizeof(*value)))
	m := &Mirror[T]{session: s, value: value, onDevice: image, buffers: map[uintptr]*buffer{}}
	type extent struct {
		first *byte
		size  int
	}
	known := map[extent]*buffer{} // the same slice twice has one buffer
	for offset, bytes := range slicesIn(reflect.ValueOf(value).Elem(), 0) {
		key := extent{first: &bytes[0], size: len(bytes)}
		if known[key] == nil {
			known[key] = &buffer{Slice: Make[byte](s, len(bytes))}
		}
		m.buffers[offset] = known[key]
	}
	return m
}

// BytesOf returns the size of a struct's slices.
func BytesOf[T any](value *T) (total uint64) {
	for _, bytes := range slicesIn(reflect.ValueOf(value).Elem(), 0) {
		total += uint64(len(bytes))
	}
	return total
}

// slicesIn yields the offset and the contents of each slice in a struct that is not empty.
func slicesIn(value reflect.Value, base uintptr) iter.Seq2[uintptr, []byte] {
	return func(yield func(uintptr, []byte) bool) {
		for field, inner := range value.Fields() {
			switch offset := base + field.Offset; {
			case inner.Kind() == reflect.Struct:
				slicesIn(inner, offset)(yield)
			case inner.Kind() == reflect.Slice && inner.Len() > 0:
				yield(offset, unsafe.Slice((*byte)(inner.UnsafePointer()), inner.Len()*int(field.Type.Elem().Size())))
			}
		}
	}
}

func offsetIn[T, F any](m *Mirror[T], field *F) uintptr {
	return uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(m.value))
}

// Scratch gives a slice that is nil on the host so many values on the card, not cleared.
func Scratch[T, E any](m *Mirror[T], field *[]E, n int) {
	m.buffers[offsetIn(m, field)] = &buffer{Slice: As[byte](Make[E](m.session, n))}
}

// Upload copies the struct, and those of its slices that are not the ones which it copied last.
func (m *Mirror[T]) Upload() {
	for offset, bytes := range slicesIn(reflect.ValueOf(m.value).Elem(), 0) {
		if b := m.buffers[offset]; b.source != unsafe.Pointer(&bytes[0]) {
			b.Upload(bytes)
			b.source = unsafe.Pointer(&bytes[0])
		}
	}
	image := slices.Clone(unsafe.Slice((*byte)(unsafe.Pointer(m.value)), m.onDevice.Len()))
	for offset, b := range m.buffers {
		binary.LittleEndian.PutUint64(image[offset:], b.address)
	}
	m.onDevice.Upload(image)
}

// Arg passes the struct to Launch, as a pointer.
func (m *Mirror[T]) Arg() int64 { return m.onDevice.Arg() }

// Field waits for the queued kernels, and returns what the card has in a field without slices.
func Field[T, F any](m *Mirror[T], field *F) F {
	values := make([]F, 1)
	As[F](m.onDevice.From(int(offsetIn(m, field)))).Download(values)
	return values[0]
}

// Download waits for the queued kernels, and fills one of the struct's slices from the card.
func Download[T, E any](m *Mirror[T], field *[]E) {
	As[E](m.buffers[offsetIn(m, field)].Slice).Download(*field)
}
