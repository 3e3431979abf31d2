package gpu

import (
	"encoding/binary"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// Mirror is some structs on the card together with the slices in them, for kernels that are generated from Go. The
// slices hold no pointers, and do not grow. Structs that share one go on sharing its buffer.
type Mirror[T any] struct {
	session  *Session
	values   []T
	onDevice Slice[byte]
	buffers  map[uintptr]*buffer // by the offset of their fields
}

type extent struct {
	first *byte
	size  int
}

type buffer struct {
	Slice[byte]
	source unsafe.Pointer // what was last uploaded
}

// NewMirror allocates room for structs that the host keeps using. It uploads nothing yet.
func NewMirror[T any](s *Session, values []T) *Mirror[T] {
	onDevice := As[byte](Make[T](s, len(values)))
	m := &Mirror[T]{session: s, values: values, onDevice: onDevice, buffers: map[uintptr]*buffer{}}
	known := map[extent]*buffer{} // the same slice twice has one buffer
	for offset, bytes := range slicesIn(reflect.ValueOf(values), 0) {
		key := extent{first: &bytes[0], size: len(bytes)}
		if known[key] == nil {
			known[key] = &buffer{Slice: Make[byte](s, len(bytes))}
		}
		m.buffers[offset] = known[key]
	}
	return m
}

// BytesOf returns the size of the slices in some structs.
func BytesOf[T any](values []T) (total uint64) {
	known := map[extent]bool{}
	for _, bytes := range slicesIn(reflect.ValueOf(values), 0) {
		if key := (extent{first: &bytes[0], size: len(bytes)}); !known[key] {
			known[key] = true
			total += uint64(len(bytes))
		}
	}
	return total
}

// slicesIn yields the offset and the contents of each slice in some structs that is not empty.
func slicesIn(values reflect.Value, base uintptr) iter.Seq2[uintptr, []byte] {
	return func(yield func(uintptr, []byte) bool) {
		for k := range values.Len() {
			yieldSlices(values.Index(k), base+uintptr(k)*values.Type().Elem().Size(), yield)
		}
	}
}

func yieldSlices(value reflect.Value, base uintptr, yield func(uintptr, []byte) bool) {
	for field, inner := range value.Fields() {
		switch offset := base + field.Offset; {
		case inner.Kind() == reflect.Struct:
			yieldSlices(inner, offset, yield)
		case inner.Kind() == reflect.Slice && inner.Len() > 0:
			yield(offset, unsafe.Slice((*byte)(inner.UnsafePointer()), inner.Len()*int(field.Type.Elem().Size())))
		}
	}
}

func offsetIn[T, F any](m *Mirror[T], field *F) uintptr {
	return uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&m.values[0]))
}

// Scratch gives a slice that is nil on the host so many values on the card, not cleared.
func Scratch[T, E any](m *Mirror[T], field *[]E, n int) {
	m.buffers[offsetIn(m, field)] = &buffer{Slice: As[byte](Make[E](m.session, n))}
}

// Upload copies one of the structs, and those of its slices that are not the ones which it copied last.
func (m *Mirror[T]) Upload(value *T) {
	first, size := offsetIn(m, value), unsafe.Sizeof(*value)
	for offset, bytes := range slicesIn(reflect.ValueOf(unsafe.Slice(value, 1)), first) {
		if b := m.buffers[offset]; b.source != unsafe.Pointer(&bytes[0]) {
			b.Upload(bytes)
			b.source = unsafe.Pointer(&bytes[0])
		}
	}
	image := slices.Clone(unsafe.Slice((*byte)(unsafe.Pointer(value)), size))
	for offset, b := range m.buffers {
		if offset >= first && offset < first+size {
			binary.LittleEndian.PutUint64(image[offset-first:], b.address)
		}
	}
	m.onDevice.From(int(first)).Upload(image)
}

// Arg passes the structs to Launch, as a pointer.
func (m *Mirror[T]) Arg() int64 { return m.onDevice.Arg() }

// Field waits for the queued kernels, and returns what the card has in a field without slices.
func Field[T, F any](m *Mirror[T], field *F) F {
	values := make([]F, 1)
	As[F](m.onDevice.From(int(offsetIn(m, field)))).Download(values)
	return values[0]
}

// Download waits for the queued kernels, and fills one of the slices from the card.
func Download[T, E any](m *Mirror[T], field *[]E) {
	As[E](m.buffers[offsetIn(m, field)].Slice).Download(*field)
}

// Update copies one of the slices to the card again.
func Update[T, E any](m *Mirror[T], field *[]E) {
	As[E](m.buffers[offsetIn(m, field)].Slice).Upload(*field)
}
